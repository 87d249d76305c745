"""Clocks. The game's is the loop, and any other runs within a parent, at a rate of its own.

Each clock has its own ticks, timers and endings, which are kept in its own time. So a change of rate touches none of
them, and what runs on a clock does the same at any rate.
"""

import heapq
import itertools
import math
from typing import TYPE_CHECKING

from reactor.time.activity import Endings
from reactor.time.systems import Deadlines, Phase, System, Ticks
from reactor.time.trio_internals import Timers

if TYPE_CHECKING:
    from reactor.time.loop import Loop

Entry = tuple[float, Phase, int, "ScaledClock"]
"""A clock's next event: its time on the parent clock, its phase, and the clock's serial number."""

TOGETHER = (Phase.TICK, Phase.TIMERS)
"""The phases whose events on all clocks are emitted at once, so that their scripts run in the order they started."""
_NEVER = math.inf, max(Phase)


class Clock:
    """A line of time, with the events that are due on it."""

    now: float
    loop: "Loop"
    parent: "Clock | None" = None
    scale = 1.0
    """Its seconds to one of its parent's."""
    is_closed = False

    def __init__(self, tick_rate: int) -> None:
        self.ticks = Ticks(self, tick_rate)
        self.endings = Endings(self.touch)
        self.timers = Timers(self.touch)
        self.inner = InnerClocks()
        self.add_system(self.ticks, Phase.TICK)
        self.add_system(self.endings, Phase.ENDINGS)
        self.add_system(Deadlines(self.timers, self.ticks), Phase.TIMERS)

    def add_system(self, system: System, phase: Phase) -> None:
        """Add a source of events, which deals in this clock's times. Its phase decides ties with other systems."""
        raise NotImplementedError

    def remove_system(self, system: System) -> None:
        raise NotImplementedError

    def touch(self) -> None:
        """Note that its next event may have changed. A system of a `ScaledClock` has to call this."""

    def time_at(self, game_time: float) -> float:
        """What it would show if the loop moved to a game time, which is not past the next event."""
        return game_time

    def game_time_at(self, time: float) -> float:
        """When it will show `time`, if no rate changes."""
        return time

    def stop_at(self, time: float) -> float:
        """Have the loop's next move take it no further than exactly `time`, and return the game time of that."""
        return time

    def rate_against(self, other: "Clock") -> float:
        """Its seconds to one of another clock's, leaving out the rates that they share. It is 0 if either stands."""
        mine, theirs = self._lineage(), other._lineage()
        divisor = math.prod(clock.scale for clock in theirs if clock not in mine)
        return math.prod(clock.scale for clock in mine if clock not in theirs) / divisor if divisor else 0.0

    def time_when(self, other: "Clock", time: float) -> float:
        """What it will show when another clock shows `time`, if no rate changes."""
        return time if other is self else self.now + (time - other.now) * self.rate_against(other)

    def _lineage(self) -> "list[Clock]":
        return [self] if self.parent is None else [self, *self.parent._lineage()]


class ScaledClock(Clock):
    """A clock within another. It starts with the time and the ticks of the clock `like`, and at its parent's rate."""

    parent: Clock
    _serials = itertools.count()

    def __init__(self, parent: Clock, like: Clock) -> None:
        self.loop, self.parent = parent.loop, parent
        self.entry: Entry | None = None
        """Its place among its parent's inner clocks."""
        self._now, self._moves = like.now, self.loop.moves
        self._anchor = parent.now, self._now  # the parent's time and its own, when the scale was last set
        self._due = self._due_above = math.inf  # its next event, in its own time and in its parent's
        self._systems: list[tuple[Phase, System]] = []
        self._serial = next(self._serials)
        super().__init__(like.ticks.rate)
        self.ticks.go_on_from(like.ticks)
        self._source: System = self.ticks
        self.loop.sort_subscribers()

    @property
    def now(self) -> float:  # type: ignore[override]
        """Worked out when it is read, so that a clock costs nothing at the instants of others."""
        if self._moves != self.loop.moves:
            self._now, self._moves = self._from_parent(self.parent.now), self.loop.moves
        return self._now

    def set_scale(self, scale: float) -> None:
        if scale != self.scale:
            self._anchor, self.scale = (self.parent.now, self.now), scale
            self.touch()

    def set_parent(self, parent: Clock) -> None:
        """Go on from its present time within another clock."""
        if (old := self.parent) is not parent:
            self._now, self._anchor = self.now, (self._anchor[0] + (parent.now - old.now), self._anchor[1])
            old.inner.stale.pop(self, None)
            old.touch()
            self.parent, self.entry = parent, None
            self.touch()

    def close(self) -> None:
        """End its ticks, and let the timers of any clean-up run out. Its parent then forgets it."""
        self.is_closed = True
        self.set_scale(1.0)
        self._systems = [pair for pair in self._systems if pair[0] in (Phase.ENDINGS, Phase.TIMERS)]
        self.touch()
        for signal in self.loop.clock_signals:
            signal.forget(self)

    def add_system(self, system: System, phase: Phase) -> None:
        self._systems = sorted([*self._systems, (phase, system)], key=lambda pair: pair[0])
        self.touch()

    def remove_system(self, system: System) -> None:
        self._systems = [pair for pair in self._systems if pair[1] is not system]
        self.touch()

    def touch(self) -> None:
        if self not in (stale := self.parent.inner.stale):
            stale[self] = None
            self.parent.touch()

    def time_at(self, game_time: float) -> float:
        return max(self.now, self._from_parent(self.parent.time_at(game_time)))

    def game_time_at(self, time: float) -> float:
        return self.parent.game_time_at(self._to_parent(time))

    def stop_at(self, time: float) -> float:
        above = self._to_parent(time)
        if time < self._due:
            self._due, self._due_above = time, above
            self.touch()  # so that it holds for one move only
            self.loop.lags |= self.lags
        return self.parent.stop_at(above)

    @property
    def lags(self) -> bool:
        """Whether its next event, or that of a clock within it, is later only by less than the parent can tell."""
        now = self.now
        if self._due > now:
            return self._due_above <= self.parent.now
        return self._source is self.inner and self.inner.lags

    def find_next_event(self) -> tuple[float, Phase]:
        """Return the time of its next event on the parent clock, and the phase."""
        now, (due, phase) = self.now, _NEVER
        for its_phase, system in self._systems:
            if (time := system.next_event(due)) < due:
                due, phase, self._source = float(time), its_phase, system  # it may be numpy's
                if due <= now:
                    due = now
                    break
        if (self.inner.stale or self.inner.heap) and (first := self.inner.first()) < (due, phase):
            (due, phase), self._source = first, self.inner
        self._due, self._due_above = due, self._to_parent(due)
        return self._due_above, phase

    def emit(self) -> None:
        self.touch()
        if self._due <= (now := self.now):
            self._source.emit(now)

    def _to_parent(self, time: float) -> float:
        parent, (parent_start, start) = self.parent, self._anchor
        if time <= self.now:
            return parent.now
        if not self.scale:
            return math.inf
        return max(parent.now, parent.ticks.snap(parent_start + (time - start) / self.scale))

    def _from_parent(self, time: float) -> float:
        """Whatever the rounding, it reaches its next event exactly when the parent does, and never goes back."""
        if time >= self._due_above:
            return self._due
        parent_start, start = self._anchor
        own = start + (time - parent_start) * self.scale
        return max(self._now, own if own < self._due else math.nextafter(self._due, -math.inf))


class InnerClocks:
    """The system that emits the events of the clocks within one clock. In a tie of phases the oldest goes first."""

    def __init__(self) -> None:
        self.stale: dict[ScaledClock, None] = {}
        """The clocks that have to be asked again for their next event."""
        self.heap: list[Entry] = []
        self._limit = 64

    def first(self) -> tuple[float, Phase]:
        """The time and the phase of the next event."""
        heap = self.heap
        while self.stale:
            clock = self.stale.popitem()[0]
            time, phase = clock.find_next_event()
            if time == math.inf:
                clock.entry = None
            elif clock.entry is None or clock.entry[:2] != (time, phase):
                clock.entry = time, phase, clock._serial, clock
                heapq.heappush(heap, clock.entry)
        if len(heap) > self._limit:
            heap[:] = sorted(entry for entry in heap if entry is entry[3].entry)
            self._limit = 2 * len(heap) + 64
        while heap and heap[0] is not heap[0][3].entry:
            heapq.heappop(heap)
        return heap[0][:2] if heap else _NEVER

    @property
    def lags(self) -> bool:
        return bool(self.heap) and self.heap[0][3].lags

    def next_event(self, limit: float) -> float:
        return self.first()[0]

    def emit(self, now: float) -> None:
        """Emit the next event, and any others that go together with it."""
        heap, (time, phase) = self.heap, self.first()
        clocks: list[ScaledClock] = []
        while time <= now and heap and heap[0][:2] == (time, phase) and (phase in TOGETHER or not clocks):
            if (entry := heapq.heappop(heap)) is entry[3].entry:
                entry[3].entry = None
                clocks.append(entry[3])
        for clock in clocks:
            clock.emit()
