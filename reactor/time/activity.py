"""Things that take a known time: tweens, sounds, animations."""

import heapq
import itertools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from reactor.scripts.awaited import Completion
from reactor.scripts.owner import Owner

if TYPE_CHECKING:
    from reactor.time.clock import Clock


class Activity(Completion[bool]):
    """Runs for `seconds` of its owner's time. Awaiting it gives true if it ran to its end, false if it was stopped.

    It waits while the owner is paused or not yet in a game. Subclasses call `_begin` when they are set up.
    """

    clock: "Clock"
    """Once the activity has begun to run, the clock that it runs on."""

    def __init__(self, owner: Owner, seconds: float) -> None:
        if not seconds >= 0:
            raise ValueError(f"seconds must be 0 or more, not {seconds!r}")
        super().__init__(owner)
        self.owner = owner
        self.seconds = float(seconds)
        self.origin: float | None = None
        """While the activity runs, the time on its clock at which `elapsed` was, or would have been, 0."""
        self.ends_at = math.inf
        """While the activity runs, the time of its end on its clock."""
        self._elapsed = 0.0

    @property
    def elapsed(self) -> float:
        """Seconds for which it has run."""
        if self.origin is None:
            return self._elapsed
        now = self.clock.now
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

    def _choose_clock(self) -> "Clock":
        return self.owner._running_clock_

    def _retimed(self) -> None:
        """Called when the activity starts, pauses, resumes or changes its clock."""

    def _ended(self) -> None:
        """Called when the activity is over, for whatever reason. `elapsed` is final."""

    def _thaw(self) -> None:
        self.clock = clock = self._choose_clock()
        self.origin = clock.now - self._elapsed
        self.ends_at = clock.ticks.snap(self.origin + self.seconds)
        clock.endings.add(self)
        self._retimed()

    def _change_clock(self, old: "Clock") -> None:
        if self.origin is not None and (clock := self._choose_clock()) is not self.clock:
            shift, rank = clock.now - self.clock.now, self.clock.endings.discard(self)
            self.clock, self.origin, self.ends_at = clock, self.origin + shift, clock.ticks.snap(self.ends_at + shift)
            clock.endings.add(self, rank)
            self._retimed()

    def _freeze(self) -> None:
        self._halt()
        self._retimed()

    def _halt(self) -> None:
        if self.origin is not None:
            self._elapsed, self.origin, self.ends_at = self.elapsed, None, math.inf
            self.clock.endings.discard(self)

    def _finish(self, reached_end: bool) -> None:
        if not self.over:
            self._halt()
            self._ended()
            self.complete(reached_end)

    def _close(self) -> None:
        self._halt()
        self._ended()
        super()._close()


class RealTimer(Activity):
    """Runs for so many real seconds, whatever the time scales and the game's speed are. It pauses with its owner."""

    def __init__(self, owner: Owner, seconds: float) -> None:
        super().__init__(owner, seconds)
        self._begin()

    def _label(self) -> str:
        return "a timer"

    def _choose_clock(self) -> "Clock":
        return self.owner._running_loop_.loop.real


class Expiring(Protocol):
    """An activity, or anything else that is to be told when its time has come."""

    ends_at: float

    def _finish(self, reached_end: bool, /) -> None: ...


class Endings:
    """The system that ends activities on time. In a tie, the first to have started or resumed ends first."""

    _counter = itertools.count()

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._heap: list[tuple[float, int, int]] = []  # the end, the rank in ties, and a key of `_due`
        self._due: dict[int, Expiring] = {}
        self._entries: dict[Expiring, tuple[float, int, int]] = {}

    def add(self, activity: Expiring, rank: int | None = None) -> None:
        """With the `rank` that another clock's `discard` gave, the activity keeps its place in ties."""
        if activity.ends_at != math.inf:
            ticket = next(self._counter)
            entry = self._entries[activity] = activity.ends_at, ticket if rank is None else rank, ticket
            self._due[ticket] = activity
            heapq.heappush(self._heap, entry)
            self._changed()

    def discard(self, activity: Expiring) -> int | None:
        if (entry := self._entries.pop(activity, None)) is None:
            return None
        del self._due[entry[2]]
        if len(self._heap) > 2 * len(self._due) + 64:
            self._heap = sorted(self._entries.values())
        self._changed()
        return entry[1]

    def next_event(self, limit: float) -> float:
        heap = self._heap
        while heap and heap[0][2] not in self._due:
            heapq.heappop(heap)
        return heap[0][0] if heap else math.inf

    def emit(self, now: float) -> None:
        self.next_event(now)
        if self._heap and self._heap[0][0] <= now:  # unless a listener of the clock's move has just stopped it
            self._due[self._heap[0][2]]._finish(True)
