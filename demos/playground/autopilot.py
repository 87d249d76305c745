"""A tour of the playground, given with the mouse and the keys."""

import trio

from demos.playground.yard import Yard
from nodes import Game
from reactor import ExactRandom, Pair, Vector


async def autopilot(game: Game) -> None:
    random = ExactRandom(game.seed)
    game.input.pointer.move((640, 300))
    while True:
        await trio.sleep(1)
        yard = game.scenes[-1]
        assert isinstance(yard, Yard)
        await tour(game, yard, random)
        game.input["reset"].tap()


async def tour(game: Game, yard: Yard, random: ExactRandom) -> None:
    keys = game.input

    # Knock the pyramid down, the second time in slow motion, and then undo it.
    for slowly in (False, True):
        await point_at(game, yard.pyramid.position + Vector(-60, -random.uniform(60, 150)), 0.5)
        keys["shoot"].tap()
        await trio.sleep(0.7)
        await (hold(game, "slow", 3) if slowly else trio.sleep(0.6))
    await trio.sleep(1)
    await hold(game, "rewind", 1.5)

    # Drive over the bridge into it, with a look at the physics on the way.
    keys["right"].press()
    await trio.sleep(1)
    keys["debug"].tap()
    await trio.sleep(1.2)
    keys["debug"].tap()
    await trio.sleep(0.6)
    keys["right"].release()

    # Tear the banner.
    knot = yard.banner.cloth.knot(random.randint(13, 16), -3)
    await drag(game, knot.world_position, knot.world_position + Vector(90, 110))

    # Draw the last ball of the cradle back, and back the car over the bridge.
    ball = yard.cradle.balls[-1]
    await point_at(game, ball.world_position, 0.6)
    keys.pointer.move(ball.world_position)
    keys["grab"].press()
    await point_at(game, yard.cradle.to_world((180, 68)), 0.8)
    keys["grab"].release()
    await hold(game, "left", 2)
    await trio.sleep(2)


async def hold(game: Game, action: str, seconds: float) -> None:
    game.input[action].press()
    await trio.sleep(seconds)
    game.input[action].release()


async def point_at(game: Game, place: Pair, seconds: float) -> None:
    start, end, steps = game.input.pointer.position, Vector(*place), round(60 * seconds)
    for step in range(1, steps + 1):
        await game.tick
        share = step / steps
        game.input.pointer.move(start.lerp(end, share * share * (3 - 2 * share)))


async def drag(game: Game, start: Pair, end: Pair) -> None:
    await point_at(game, start, 0.6)
    game.input["grab"].press()
    await point_at(game, end, 1.2)
    game.input["grab"].release()
