"""A pilot who sees what a player sees, and has the same keys."""

import trio

from demos.flappy.rules import BIRD_RADIUS, PIPE, Gate, Round
from nodes import Game

CLEARANCE = 18  # how close it lets the bird's belly come to the lower pipe


async def autopilot(game: Game) -> None:
    while True:
        await trio.sleep(0.4)
        scene = game.scenes[-1]
        if isinstance(scene, Round) and scene.bird.wings.alive:
            game.input["flap"].tap()
            await fly(game, scene)
        else:
            game.input.key("enter").tap()


async def fly(game: Game, flight: Round) -> None:
    """Flap whenever the bird is about to sink below the next gap."""
    bird = flight.bird
    while bird.wings.alive:
        ahead = (gate for gate in flight.group("gates", Gate) if gate.x + PIPE.width / 2 + BIRD_RADIUS > bird.x)
        floor = next((gate.y + gate.gap / 2 for gate in ahead), 360) - BIRD_RADIUS - CLEARANCE
        if bird.y + bird.velocity.y / 60 > floor and bird.velocity.y > -250 and not flight.paused:
            game.input["flap"].tap()
        await game.tick
