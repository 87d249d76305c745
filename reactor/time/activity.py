"""Things that take a known time: tweens, sounds, animations."""

import heapq
import itertools
import math
from typing import Protocol

from reactor.scripts.awaited import Completion
from reactor.scripts.owner import Owner


class Activity(Completion[bool]):
    """Runs for `seconds` of its owner's time. Awaiting it gives true if it ran to its end, false if it was stopped.

    It waits while the owner is paused or not yet in a game. Subclasses call `_begin` when they are set up.
    """

    def __init__(self, owner: Owner, seconds: float) -> None:
        if not seconds >= 0:
            raise ValueError(f"seconds must be 0 or more, not {seconds!r}")
        super().__init__(owner)
        self.owner = owner
        self.seconds = float(seconds)
        self.origin: float | None = None
        """While the activity runs, the game time at which `elapsed` was, or would have been, 0."""
        self.ends_at = math.inf
        """While the activity runs, the game time of its end."""
        self._elapsed = 0.0

    @property
    def elapsed(self) -> float:
        """Seconds for which it has run."""
        if self.origin is None:
            return self._elapsed
        now = self.owner._running_loop_.now
        return self.seconds if now >= self.ends_at else min(now - self.origin, self.seconds)

    @property
    def over(self) -> bool:
        """Whether it has ended, been stopped, or lost its owner."""
        return self.done or self._gone

    def stop(self) -> None:
        """End it where it is. Does nothing if it has ended."""
        self._finish(False)

    def _begin(self) -> None:
        if self._gone:
            self._ended()
        elif not self.owner._frozen_:
            self._thaw()

    def _retimed(self) -> None:
        """Called when the activity starts, pauses or resumes."""

    def _ended(self) -> None:
        """Called when the activity is over, for whatever reason. `elapsed` is final."""

    def _thaw(self) -> None:
        loop = self.owner._running_loop_
        self.origin = loop.now - self._elapsed
        self.ends_at = loop.ticks.snap(self.origin + self.seconds)
        loop.endings.add(self)
        self._retimed()

    def _freeze(self) -> None:
        self._halt()
        self._retimed()

    def _halt(self) -> None:
        if self.origin is not None:
            self._elapsed, self.origin, self.ends_at = self.elapsed, None, math.inf
            self.owner._running_loop_.endings.discard(self)

    def _finish(self, reached_end: bool) -> None:
        if not self.over:
            self._halt()
            self._ended()
            self.complete(reached_end)

    def _close(self) -> None:
        self._halt()
        self._ended()
        super()._close()


class Expiring(Protocol):
    """An activity, or anything else that is to be told when its time has come."""

    ends_at: float

    def _finish(self, reached_end: bool, /) -> None: ...


class Endings:
    """The system that ends activities on time. In a tie, the first to have started or resumed ends first."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int]] = []
        self._due: dict[int, Expiring] = {}
        self._tickets: dict[Expiring, int] = {}
        self._counter = itertools.count()

    def add(self, activity: Expiring) -> None:
        if activity.ends_at != math.inf:
            ticket = self._tickets[activity] = next(self._counter)
            self._due[ticket] = activity
            heapq.heappush(self._heap, (activity.ends_at, ticket))

    def discard(self, activity: Expiring) -> None:
        if activity in self._tickets:
            del self._due[self._tickets.pop(activity)]
            if len(self._heap) > 2 * len(self._due) + 64:
                self._heap = sorted(entry for entry in self._heap if entry[1] in self._due)

    def next_event(self, limit: float) -> float:
        heap = self._heap
        while heap and heap[0][1] not in self._due:
            heapq.heappop(heap)
        return heap[0][0] if heap else math.inf

    def emit(self, now: float) -> None:
        self.next_event(now)
        if self._heap and self._heap[0][0] <= now:  # unless a listener of the clock's move has just stopped it
            self._due[self._heap[0][1]]._finish(True)
