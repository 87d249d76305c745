"""Input that is still to happen."""

import heapq
import itertools
import math

from reactor.input.events import InputEvent
from reactor.scripts.signal import Signal
from reactor.time.loop import Loop
from reactor.vectors import number


class InputQueue:
    """The system that emits input, one event at a time, in the order it was sent.

    Input loses every tie. A device or a bot sends it when all else at that instant has happened, and a replay has
    to put it in the same place.
    """

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.due = Signal[InputEvent]()
        self.sealed = False
        """A replay has sent all the input that there will be."""
        self._heap: list[tuple[float, int, InputEvent]] = []
        self._counter = itertools.count()

    def stamp(self, at: float | None) -> float:
        """The time of an event that is wanted at `at`, or now."""
        now = self.loop.now
        if at is None:
            return now
        if number(at, "at") < now - 1e-9:
            raise ValueError(f"cannot send input at game time {at}, which has passed: it is now {now}")
        return max(now, self.loop.ticks.snap(float(at)))

    def send(self, event: InputEvent) -> None:
        if not self.sealed:
            heapq.heappush(self._heap, (event.time, next(self._counter), event))

    def next_event(self, limit: float) -> float:
        return self._heap[0][0] if self._heap else math.inf

    def emit(self, now: float) -> None:
        self.due.emit(heapq.heappop(self._heap)[2])
