"""Input that is still to happen."""

import heapq
import itertools
import math
from collections.abc import Callable

from reactor.input.events import ExternalEvent
from reactor.scripts.signal import Signal
from reactor.time.loop import Loop
from reactor.time.systems import Phase
from reactor.vectors import number


class InputQueue:
    """The system that emits input, one event at a time, in the order it was sent.

    Input comes after the game's rules in a tie. A device or a bot sends it when all else at that instant has happened,
    and a replay has to put it in the same place.
    """

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.due = Signal[ExternalEvent]()
        self.preface: Callable[[ExternalEvent], ExternalEvent | None] = lambda event: None
        """May give an event to emit just before one that is due. A replay has that already, and does not ask."""
        self.sealed = False
        """Set once a replay has sent its recording's input. Any further event is dropped."""
        self._heap: list[tuple[float, bool, int, Callable[[], None]]] = []
        self._counter = itertools.count()
        loop.add_system(self, Phase.INPUT)

    def stamp(self, at: float | None) -> float:
        """The time of an event that is wanted at `at`, or now."""
        now = self.loop.now
        if at is None:
            return now
        if number(at, "at") < now - 1e-9:
            raise ValueError(f"cannot send input at game time {at}, which has passed: it is now {now}")
        return max(now, self.loop.ticks.snap(float(at)))

    def send(self, event: ExternalEvent, *, ahead: bool = False) -> None:
        """Queue an event. With `ahead`, it comes before the others that have been sent for its time."""
        if not self.sealed:
            turn = -next(self._counter) if ahead else next(self._counter)
            heapq.heappush(self._heap, (event.time, True, turn, lambda: self._emit(event)))

    def follow(self, step: Callable[[], None], after: float = 0.0) -> None:
        """Add a consequence of an event, such as the press that a tilted stick makes. It comes before all that is sent.

        It is not recorded, because a replay derives it again.
        """
        when = self.stamp(self.loop.now + after) if after else self.loop.now
        heapq.heappush(self._heap, (when, False, next(self._counter), step))

    def _emit(self, event: ExternalEvent) -> None:
        if not self.sealed and (preface := self.preface(event)) is not None:
            self.due.emit(preface)
        self.due.emit(event)

    def next_event(self, limit: float) -> float:
        return self._heap[0][0] if self._heap else math.inf

    def emit(self, now: float) -> None:
        heapq.heappop(self._heap)[-1]()
