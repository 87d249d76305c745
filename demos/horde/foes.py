"""The five kinds of foe, which are one crowd, and what they share with the Dowager."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import trio

from demos.horde.diver import Diver
from demos.horde.lagoon import Points, distances
from demos.horde.style import CORAL, LIME, MIST, PINK, VIOLET, Color
from nodes import Crowd, CrowdColumn, Members, NavGrid
from reactor import Pair, Signal, script

STEPS = 4  # frames for each kind


class Kind(NamedTuple):
    health: int
    radius: float
    speed: float
    weight: float
    bite: int
    worth: int
    color: Color


KINDS = {
    "nipper": Kind(health=10, radius=5.5, speed=34, weight=1, bite=5, worth=1, color=CORAL),
    "jelly": Kind(health=16, radius=5, speed=28, weight=0.7, bite=6, worth=1, color=PINK),
    "darter": Kind(health=7, radius=4.5, speed=56, weight=0.8, bite=4, worth=1, color=LIME),
    "urchin": Kind(health=60, radius=7.5, speed=24, weight=2.5, bite=8, worth=4, color=VIOLET),
    "angler": Kind(health=300, radius=11, speed=36, weight=6, bite=12, worth=20, color=MIST),
}
HEALTHS, RADII, SPEEDS, WEIGHTS, BITES, WORTHS, COLORS = map(np.array, zip(*KINDS.values(), strict=True))


class Wound(NamedTuple):
    damage: int
    places: Points
    color: Color


class Enemies(Crowd):
    """All that weapons hurt."""

    flinch = 1.0
    """How brightly a wound flashes."""

    health = CrowdColumn(1)
    weight = CrowdColumn(1.0)
    bite = CrowdColumn(0)
    wounded = Signal[Wound]()
    felled = Signal[Members]()

    def wound(self, struck: Members, damage: int, color: Color, source: Pair, knock: float) -> None:
        if not len(struck := struck.living()):
            return
        struck.health -= damage
        struck.flashes = self.flinch
        self.throw_back(struck, source, knock)
        self.wounded.emit(Wound(damage, struck.positions, color))
        if len(dead := self.remove(struck[struck.health <= 0])):
            self.felled.emit(dead)

    def throw_back(self, some: Members, source: Pair, knock: float) -> None:
        places = some.positions
        some.push((places - source) * (knock / some.weight / (distances(places, source) + 1))[:, None])


class Foes(Enemies):
    kind = CrowdColumn(0)

    def __init__(self, diver: Diver, grid: NavGrid) -> None:
        super().__init__(
            "foes.png", frames=(STEPS, len(KINDS)), filter="nearest", cycle=STEPS, fps=7, facing="flip",
            keep_apart=True, walls=("walls", "diver"),
        )  # fmt: skip
        self.diver, self.grid = diver, grid
        self.field = grid.flow(diver.position)

    def hatch(self, places: Points, mix: Mapping[str, float], toughness: float) -> None:
        """Each is of a kind that is chosen by the shares in `mix`."""
        shares = [mix.get(name, 0) for name in KINDS]
        kinds = np.array(self.game.random.choices(range(len(KINDS)), shares, k=len(places)), int)
        self.insert(
            places, kind=kinds, frame_numbers=kinds * STEPS, health=(HEALTHS[kinds] * toughness).astype(int),
            radii=RADII[kinds], speeds=SPEEDS[kinds], weight=WEIGHTS[kinds], bite=BITES[kinds],
        )  # fmt: skip

    @script
    async def chase(self) -> None:
        async for _ in self.game.tick:
            self.follow(self.field, acceleration=160)
            self.within(self.diver.position, 40).seek(self.diver.position)

    @script
    async def find_the_way(self) -> None:
        while True:
            await trio.sleep(0.2)
            self.field = await self.grid.flow_in_slices(self.diver.position, steps=1500)
