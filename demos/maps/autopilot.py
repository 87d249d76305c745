"""A tour of the map, given with the keys."""

import trio

from nodes import Game
from reactor import ExactRandom


async def autopilot(game: Game) -> None:
    random = ExactRandom(game.seed)

    async def hold(action: str, seconds: float) -> None:
        game.input[action].press()
        await trio.sleep(seconds)
        game.input[action].release()

    async def tap(*actions: str) -> None:
        for action in actions:
            game.input[action].tap()
            await trio.sleep(0.6)

    await trio.sleep(1)
    while True:
        await tap("colliders", "objects")
        await hold("closer", random.uniform(0.4, 0.8))
        await hold("down", 0.2)
        there, back = random.sample(["left", "right"], 2)
        await hold(there, 0.6)
        await hold(back, 1.2)
        await tap("colliders", "objects", "fit")
        for _ in range(random.randint(2, 5)):
            await tap("toggle", "toggle", "next")
