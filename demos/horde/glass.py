"""What foes leave behind: sea glass, and now and then a bubble of air."""

import numpy as np
import trio

from demos.horde.diver import Diver
from demos.horde.foes import WORTHS
from nodes import Crowd, CrowdColumn, Members, Sound
from reactor import Signal, script

AIR, BUBBLE, ONE_BUBBLE_IN = 15, 3, 200  # what a bubble restores, its frame, and how rare it is


class Glass(Crowd):
    worth = CrowdColumn(0)
    drawn = CrowdColumn(False)
    gathered = Signal[None]()

    def __init__(self, diver: Diver) -> None:
        super().__init__("gems.png", frames=4, filter="nearest", radius=6, speed=420, lifetime=45)
        self.diver, self.progress = diver, diver.progress

    def drop(self, dead: Members) -> None:
        worths, bubbles = WORTHS[dead.kind], dead.ids % ONE_BUBBLE_IN == ONE_BUBBLE_IN - 1
        frames = np.where(bubbles, BUBBLE, np.searchsorted([1, 4], worths))
        self.insert(dead.positions, worth=worths, frame_numbers=frames, pushes=dead.pushes / 2)

    @script
    async def drift_to_the_diver(self) -> None:
        async for _ in self.game.tick:
            self.within(self.diver.position, 40 + 20 * self.progress.rank("Lodestone")).drawn = True
            self[self.drawn].seek(self.diver.position, acceleration=900)

    @script
    async def be_gathered(self) -> None:
        async for hits in self.touches(self.diver):
            taken = self.remove(hits.members)
            self.progress.glass += int(taken.worth.sum())
            if bubbles := int((taken.frame_numbers == BUBBLE).sum()):
                self.diver.breathe(AIR * bubbles)
            self.gathered.emit()

    @script
    async def chime(self) -> None:
        """Higher as the next level comes nearer."""
        while True:
            await self.gathered
            Sound("gem.wav", pitch=0.75 + 0.75 * min(1, self.progress.glass / self.progress.glass_needed)).play()
            await trio.sleep(0.06)
