"""Rows that show frames in turn, by the clock."""

import math
from bisect import bisect_left, bisect_right
from typing import final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from render.tree.items import RenderItem


@final
class Schedule:
    """`frames` are shown from their `starts`, of which the last is the end of a lap, and then again.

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
    """`pages` has the quads of the frames that have been painted, and is shared by all that look alike."""

    def __init__(self, owner: object, row: RenderItem, pages: dict[int, object], schedule: Schedule) -> None:
        self.owner = owner
        self.row = row
        self.pages = pages
        self.schedule = schedule
        self.index: i64 = 0


@final
class Flipbooks:
    def __init__(self) -> None:
        self._books: list[Flipbook] = []
        self._due: vec[float] = vec[float]()

    def add(self, book: Flipbook) -> None:
        book.index = len(self._books)
        self._books.append(book)
        self._due = append(self._due, -math.inf)

    def remove(self, book: Flipbook) -> None:
        """The last takes its place."""
        last, index = len(self._books) - 1, book.index
        self._books[index], self._due[index] = self._books[last], self._due[last]
        self._books[index].index = index
        self._books.pop()
        self._due = pop(self._due)[0]

    def turn_all(self, now: float) -> list[Flipbook]:
        """Return those that have come to a page that is missing."""
        due, stuck = self._due, []
        for index in range(len(due)):
            if due[index] <= now and not self.turn(self._books[index], now):
                stuck.append(self._books[index])
        return stuck

    def turn(self, book: Flipbook, now: float) -> bool:
        """Show its present page, if there is one."""
        schedule = book.schedule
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
        page = book.pages.get(schedule.frames[index])
        if page is None:
            return False
        book.row.set_quads(page)
        self._due[book.index] = now + left
        return True
