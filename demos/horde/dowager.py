"""The boss, and her stings."""

import itertools
import math

import numpy as np
import trio
from numpy.typing import NDArray

from demos.horde.diver import Diver
from demos.horde.effects import bursts
from demos.horde.foes import Enemies
from demos.horde.lagoon import Points
from nodes import Crowd, CrowdColumn, Sound, unit_vectors
from reactor import Pair, script

HEALTH = 24_000
PINK, RED, VIOLET = range(3)  # the stings' frames
LASTS = 9  # seconds, in which she looses over 3,000


def evenly(count: int) -> NDArray[np.float64]:
    """Angles round a circle."""
    return np.arange(count, dtype=np.float64) * (math.tau / count)


class Stings(Crowd):
    bite = CrowdColumn(8)
    curl = CrowdColumn(0.0)
    """Radians a second, by which a sting turns at first."""

    def __init__(self) -> None:
        super().__init__("stings.png", frames=3, filter="nearest", radius=1.5, lifetime=LASTS, flash_seconds=0.5)

    @script
    async def fly(self) -> None:
        async for seconds in self.game.tick:
            self.scales = np.minimum(1, 3 * (LASTS - self.ages))
            self.turn(self.curl * seconds / (1 + self.ages))


class Dowager(Enemies):
    """A crowd of one, so that weapons, damage numbers and saves treat her as they do any foe."""

    flinch = 0.4

    def __init__(self, diver: Diver, stings: Stings) -> None:
        super().__init__(
            "dowager.png", frames=8, cycle=8, fps=8, pivot=(0.5, 0.4), filter="nearest", radius=28, speed=300,
        )  # fmt: skip
        self.diver, self.stings = diver, stings

    @script
    async def go_out_with_a_bang(self) -> None:
        blasts = self.add(bursts("blast.png", 8, seconds=0.5))
        places = (await self.felled).positions + self.game.cosmetic_random.uniforms(-40, 40, (12, 2))
        for place in places:
            blasts.insert(place, tints=(1, 0.75, 1))
            Sound("blast.wav").play()
            await trio.sleep(0.06)

    def rise(self, place: Pair) -> None:
        self.insert(place, health=HEALTH, weight=400, bite=20)

    async def fight(self) -> None:
        for pattern in itertools.cycle((self.blossom, self.whirlpool, self.lashes)):
            with trio.move_on_after(1.5):
                await self.swoop()
            self.velocities = (0, 0)
            with trio.move_on_after(7):
                await pattern()

    async def swoop(self) -> None:
        """To a place beside the diver."""
        side = self.game.random.choice((-150, 150))
        async for _ in self.game.tick:
            self.seek(self.diver.position - (side, 30))

    def loose(self, velocities: Points, frame: int, curl: float = 0) -> None:
        for place in self.positions:
            self.stings.insert(
                place + velocities * 0.4, velocities=velocities, frame_numbers=frame, curl=curl, flashes=1
            )
            Sound("sting.wav", pitch=1 + frame / 4).play()

    async def blossom(self) -> None:
        """Flowers of six petals, with a way through between each two."""
        angles = evenly(360)
        swell = unit_vectors(6 * angles)[:, 0]
        petals, speeds = angles[swell > -0.2], 46 + 16 * swell[swell > -0.2]
        for ring in itertools.count():
            self.loose(unit_vectors(petals + 0.06 * ring) * speeds[:, None], (PINK, VIOLET)[ring % 2])
            await trio.sleep(0.5)

    async def whirlpool(self) -> None:
        """Eight arms, which curl."""
        angles = (evenly(8)[:, None] + np.arange(9) * 0.035).ravel()
        speeds = np.tile(52 + 0.6 * np.arange(9), 8)
        for volley in itertools.count():
            self.loose(unit_vectors(angles + 0.03 * volley) * speeds[:, None], VIOLET, curl=-0.25)
            await trio.sleep(0.17)

    async def lashes(self) -> None:
        """Twelve waving lines, which turn against the clock."""
        angles = (evenly(12)[:, None] + 0.05 * unit_vectors(np.arange(26) * 0.5)[:, 1]).ravel()
        speeds = np.tile(44 + 1.5 * np.arange(26), 12)
        start = self.game.random.uniform(0, math.tau)
        for volley in itertools.count():
            self.loose(unit_vectors(angles + start - 0.05 * volley) * speeds[:, None], RED)
            await trio.sleep(0.75)
