"""Flappy for reinforcement learning: `gymnasium.make("demos.flappy.environment:Flappy-v0")`."""

from typing import Any

import gymnasium
import numpy as np

from demos.flappy import game
from demos.flappy.rules import BIRD_RADIUS, PIPE, Gate, Round, Scores
from nodes import Session
from nodes.gym import GameEnv


def new_round() -> Round:
    """A round whose bird has taken off."""
    game.input["flap"].tap()
    return Round(game.saves.open("scores", Scores))


def observe(run: Session) -> tuple[float, ...]:
    """The bird's fall, and the way to the bottom of the next gap and its height, in hundreds of pixels."""
    bird = run.scene.bird
    x, y = bird.position
    for gate in run.scene.group("gates", Gate):
        left, middle = gate.position
        if left + PIPE.width / 2 + BIRD_RADIUS > x:
            break
    return bird.velocity.y / 400, (left - x) / 100, (middle + gate.gap / 2 - y) / 100, gate.gap / 100


def make(**options: Any) -> GameEnv:
    """The reward is 1 for each gate, and 1 for each 10 seconds in the air. A crash ends the episode."""
    return GameEnv(
        game,
        [(), "flap"],
        tapped="flap",
        scene=new_round,
        observe=observe,
        observation_space=gymnasium.spaces.Box(-8, 8, (4,), np.float32),
        score=lambda run: run.scene.points + run.time / 10,
        terminated=lambda run: not run.scene.bird.wings.alive,
        **options,
    )


gymnasium.register("Flappy-v0", f"{__name__}:make")
