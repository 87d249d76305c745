"""Items that show the frames of an animation by the clock, without being repainted."""

import math
from bisect import bisect_left, bisect_right
from typing import final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from render.tree.items import RenderItem


@final
class Schedule:
    """Each of `frames` is shown from its time in `starts`. The last of `starts` ends a lap, and the next begins.

    At `time` the playhead is `place` into a lap. It moves at `speed`, which is not 0, for `seconds` of its own.
    """

    def __init__(
        self, frames: list[int], starts: list[float], time: float, place: float, speed: float, seconds: float
    ) -> None:
        self.frames = frames
        self.starts = starts
        self.time = time
        self.place = place
        self.speed = speed
        self.seconds = seconds


@final
class Flipbook:
    """An animated item. `quads_by_frame` has the frames painted so far, and is shared by all that look alike."""

    def __init__(self, owner: object, item: RenderItem, quads_by_frame: dict[int, object], schedule: Schedule) -> None:
        self.owner = owner
        self.item = item
        self.quads_by_frame = quads_by_frame
        self.schedule = schedule
        self.index: i64 = 0


@final
class Flipbooks:
    def __init__(self) -> None:
        self._flipbooks: list[Flipbook] = []
        self._due: vec[float] = vec[float]()

    def add(self, flipbook: Flipbook) -> None:
        flipbook.index = len(self._flipbooks)
        self._flipbooks.append(flipbook)
        self._due = append(self._due, -math.inf)

    def remove(self, flipbook: Flipbook) -> None:
        """The last flipbook takes the place of this one."""
        last, index = len(self._flipbooks) - 1, flipbook.index
        self._flipbooks[index], self._due[index] = self._flipbooks[last], self._due[last]
        self._flipbooks[index].index = index
        self._flipbooks.pop()
        self._due = pop(self._due)[0]

    def advance_all(self, now: float) -> list[Flipbook]:
        """Return the flipbooks that have come to a frame that has not been painted."""
        due, unpainted = self._due, []
        for index in range(len(due)):
            if due[index] <= now and not self.advance(self._flipbooks[index], now):
                unpainted.append(self._flipbooks[index])
        return unpainted

    def advance(self, flipbook: Flipbook, now: float) -> bool:
        """Show the flipbook's present frame, or return False if that has not been painted."""
        schedule = flipbook.schedule
        starts, speed = schedule.starts, schedule.speed
        gone = (now - schedule.time) * speed
        place = (schedule.place + gone) % starts[-1]
        if abs(gone) >= schedule.seconds:
            index, left = (len(starts) - 2 if speed > 0.0 else 0), math.inf
        elif speed > 0.0:
            index = min(bisect_right(starts, place), len(starts) - 1) - 1
            left = (starts[index + 1] - place) / speed
        else:
            place = place if place > 0.0 else starts[-1]
            index = bisect_left(starts, place) - 1
            left = (starts[index] - place) / speed
        quads = flipbook.quads_by_frame.get(schedule.frames[index])
        if quads is None:
            return False
        flipbook.item.set_quads(quads)
        self._due[flipbook.index] = now + left
        return True
