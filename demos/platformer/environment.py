"""Tallow for reinforcement learning: `gymnasium.make("demos.platformer.environment:Tallow-v0")`."""

from functools import partial
from typing import Any

import gymnasium

from demos.platformer import game
from demos.platformer.foes import Foe
from demos.platformer.level import Level
from demos.platformer.story import LEVELS
from demos.platformer.tally import Tally
from nodes import Session
from nodes.gym import GameEnv
from physics import Box

TILE = 16
SIGHT = 8 * TILE
ACTIONS = [(), "left", "right", "jump", ("left", "jump"), ("right", "jump"), ("right", "run"), ("right", "run", "jump")]
RAYS = [(0, -SIGHT), (SIGHT, -SIGHT), (SIGHT, 0), (SIGHT, SIGHT / 4), (SIGHT, SIGHT / 2), (SIGHT, SIGHT), (0, SIGHT)]
FOES_SEEN = 2


def new_level(number: int) -> Level:
    return Level(LEVELS[number][1], Tally())


def observe(run: Session) -> list[float]:
    """The hero's velocity and footing, how far each ray gets, and where the nearest foes are. All are from -1 to 1."""
    level, hero = run.scene, run.scene.hero
    eye = hero.position - (0, TILE / 2)
    seen = [*(hero.velocity / 1000), hero.on_floor]
    for ray in RAYS:
        hit = level.raycast(eye, eye + ray, layers="default")
        seen.append(1 if hit is None else hit.fraction)
    near = level.overlap(Box(1.5 * SIGHT, 1.5 * SIGHT), eye, layers="foes")
    ways = sorted(((foe.position - eye) / SIGHT for foe in near if isinstance(foe, Foe)), key=lambda way: way.length())
    return seen + [side for way in [*ways, *[(1, 1)] * FOES_SEEN][:FOES_SEEN] for side in way]


def progress(run: Session) -> float:
    """1 for each tile to the right, and for each 100 points."""
    return float(run.scene.hero.x / TILE + run.scene.tally.score / 100)


def make(level: int = 1, **options: Any) -> GameEnv:
    """An episode is one life, which ends as the hero goes out or reaches the beacon."""
    return GameEnv(
        game,
        ACTIONS,
        scene=partial(new_level, level),
        observe=observe,
        observation_space=gymnasium.spaces.Box(-1, 1, (3 + len(RAYS) + 2 * FOES_SEEN,)),
        score=progress,
        terminated=lambda run: not run.scene.hero.controls.alive,
        **options,
    )


gymnasium.register("Tallow-v0", f"{__name__}:make")
