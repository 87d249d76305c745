"""When cosmetic emitters are looked at, and where their luck comes from."""

import math
from random import Random
from typing import TYPE_CHECKING

from nodes.core.context import GameContext
from reactor import Phase

if TYPE_CHECKING:
    from nodes.particles.tracker import Tracker


class ParticleSampler:
    """The system that has a run's trackers take a sample on each tick, once its scripts have run."""

    def __init__(self, game: GameContext) -> None:
        self.trackers: dict[Tracker, None] = {}
        self.due = math.inf
        self._loop = game.runtime.loop
        self._seeded_at: float | None = None
        self._seeds = 0

    def seed(self, game_seed: int) -> int:
        """A script can await a burst, so its luck must not depend on what frames have drawn or made before."""
        now = self._loop.now
        if self._seeded_at is None:  # a game with no particles does not pay for the system
            self._loop.add_system(self, Phase.PARTICLES)
        self._seeded_at, self._seeds = now, self._seeds + 1 if now == self._seeded_at else 0
        return Random(f"particles {game_seed} {now} {self._seeds}").getrandbits(64)

    def next_event(self, limit: float) -> float:
        return self.due

    def emit(self, now: float) -> None:
        ticks = self._loop.ticks
        for tracker in list(self.trackers):
            tracker.on_round(now == ticks.count / ticks.rate)
        self.due = ticks.next_time if self.trackers else math.inf
