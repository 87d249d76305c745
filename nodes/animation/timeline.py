"""The course that a playhead runs: its laps, and the marks that it passes in each."""

import bisect
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from reactor import did_you_mean

AtEnd = Literal["stop", "reset", "loop", "ping_pong"]
Position = tuple[int, float]
"""A lap, and the seconds into it. The end of one lap and the start of the next are two places."""

START: Position = (0, 0.0)


class Marker(NamedTuple):
    """A moment at which something happens."""

    time: float
    forwards: tuple[str, ...] = ()
    """The events to emit when the playhead passes forwards."""
    backwards: tuple[str, ...] = ()


class Timeline:
    """Marks are numbered on through all the laps, so that passing each once is a matter of counting, not of rounding.

    A lap of a ping-pong is the way there and back, and has the marks at its two turns once each.
    """

    def __init__(self, seconds: float, marks: Sequence[Marker], at_end: AtEnd, repeat: int | None) -> None:
        """`marks` are in order of time."""
        if at_end not in get_args(AtEnd):
            hint = did_you_mean(str(at_end), get_args(AtEnd))
            raise ValueError(f'at_end is "stop", "reset", "loop" or "ping_pong", not {at_end!r}{hint}')
        repeats = at_end in ("loop", "ping_pong")
        if repeat is not None and not (repeats and isinstance(repeat, int) and repeat >= 1):
            raise ValueError(f'repeat is a whole number from 1, and needs at_end="loop" or "ping_pong": {repeat!r}')
        if repeats and seconds == 0:
            raise ValueError("what takes no time cannot loop: give it a later key, or `seconds`")
        self.seconds = self.lap = seconds
        self.resets = at_end == "reset"
        self.endless = repeats and repeat is None
        self.names = {name for mark in marks for name in mark.forwards}
        self._marks = list(marks)
        self._offsets = [mark.time for mark in marks]
        passes = repeat or 1
        self.end: Position = (passes - 1, seconds)
        """Where playing ends. For an endless timeline, this is the end of the first pass."""
        if at_end == "ping_pong":
            way_back = [mark for mark in reversed(marks) if 0 < mark.time < seconds]
            self.lap = 2 * seconds
            self._marks += way_back
            self._offsets += [self.lap - mark.time for mark in way_back]
            self.end = (passes // 2, seconds * (passes % 2))
        self._exact = {offset: mark.time for offset, mark in zip(self._offsets, self._marks, strict=True)}
        self._last = self.around(self.end)[0]

    def has(self, number: int) -> bool:
        return bool(self._marks) and (self.endless or 0 <= number <= self._last)

    def mark(self, number: int) -> Marker:
        return self._marks[number % len(self._marks)]

    def place_of(self, number: int) -> Position:
        lap, index = divmod(number, len(self._marks))
        return lap, self._offsets[index]

    def around(self, place: Position) -> tuple[int, int]:
        """The numbers of the first marks to be met from `place`, backwards and forwards. One that is there counts."""
        lap, offset = place
        first = lap * len(self._marks)
        return first + bisect.bisect_right(self._offsets, offset) - 1, first + bisect.bisect_left(self._offsets, offset)

    def time_at(self, place: Position) -> float:
        offset = place[1]
        return offset if offset <= self.seconds else self._exact.get(offset, self.lap - offset)

    def place_for(self, time: float, present: Position) -> Position:
        """Where `time` is, in the same pass as `present`."""
        lap, offset = present
        if self.lap > self.seconds:
            if present == self.end and offset == 0 and not self.endless:  # the end of a way back
                lap, offset = lap - 1, self.lap
            if offset > self.seconds:
                return (lap, self.lap - time) if time > 0 else (lap + 1, 0.0)
        return lap, time

    def between(self, start: Position, end: Position) -> float:
        return (end[0] - start[0]) * self.lap + (end[1] - start[1])

    def after(self, start: Position, seconds: float) -> Position:
        laps, offset = divmod(start[1] + seconds, self.lap)
        return start[0] + int(laps), offset
