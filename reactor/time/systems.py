"""The loop's protocol for sources of events, and the two that it always has besides timed activities."""

from enum import IntEnum, auto
from typing import TYPE_CHECKING, Protocol

from reactor.time.trio_internals import Timers

if TYPE_CHECKING:
    from reactor.time.clock import Clock

SNAP = 1e-9
"""A deadline this close to a tick, in seconds, counts as on it."""


class Phase(IntEnum):
    """The order of events that are due at the same time. The systems of one phase go in the order they were added."""

    PHYSICS = auto()
    """Has one system. The loop asks it last, with the final limit, so it may simulate that far in order to answer."""
    CHARACTER_ARRIVALS = auto()
    CROWDS = auto()
    GAME = auto()
    """The game's own systems."""
    TICK = auto()
    ENDINGS = auto()
    """The ends of tweens, animations and sounds."""
    AUDIO = auto()
    TIMERS = auto()
    NETWORK = auto()
    """Here the newest system goes first, so that a client has its turn before the server that it joined."""
    PARTICLES = auto()
    CHARACTER_STEPS = auto()
    CHECKS = auto()
    """The digests of a recording, which so see the same state in a run and in its replay."""
    INPUT = auto()
    TEST = auto()
    """A test goes on here, when all that the game does at the instant has happened."""
    CAMERAS = auto()


class System(Protocol):
    """A source of timed events."""

    def next_event(self, limit: float, /) -> float:
        """Return the game time of the next event, or anything above `limit` if there is none by then."""

    def emit(self, now: float, /) -> None:
        """Emit that one event. The scripts that it wakes run before any system is asked again."""


class DebugHook(Protocol):
    """A tool that watches the loop, and may hold it for as long as it likes."""

    async def before_frame(self, target: float, /) -> float:
        """Return the game time of the frame that is about to begin, which would be `target`."""

    def next_event(self, system: System, limit: float, /) -> float:
        """Return `system.next_event(limit)`."""

    def emit(self, source: System, now: float, /) -> None:
        """Call `source.emit(now)`."""

    async def after_event(self) -> None:
        """Called before each event, when all scripts are waiting."""


class Ticks:
    """The fixed tick. Tick `k` is at `k / rate`, and the first is tick 1."""

    def __init__(self, clock: "Clock", rate: int) -> None:
        self.rate = rate
        self.count = 0
        self.next_time = 1 / rate
        self.moments = 0, 0
        """The loop's `moments` at the tick before the latest, and at the latest."""
        self._clock = clock

    def go_on_from(self, other: "Ticks") -> None:
        self.count, self.next_time, self.moments = other.count, other.next_time, other.moments

    def snap(self, time: float) -> float:
        """Return the time of the tick that `time` is on, or else `time`."""
        nearest = (time * self.rate + 0.5) // 1 / self.rate  # several times as quick as `round`
        return nearest if abs(nearest - time) <= SNAP else time

    def next_event(self, limit: float) -> float:
        return self.next_time

    def emit(self, now: float) -> None:
        self.count += 1
        self.next_time = (self.count + 1) / self.rate
        loop = self._clock.loop
        self.moments = self.moments[1], loop.moments
        loop.tick.emit_on(self._clock, 1 / self.rate)


class Deadlines:
    """trio's own timers: `sleep`, `move_on_after` and the like."""

    def __init__(self, timers: Timers, ticks: Ticks) -> None:
        self._timers = timers
        self._ticks = ticks

    def next_event(self, limit: float) -> float:
        deadline = self._timers.next_deadline()
        return deadline if deadline > limit + 2 * SNAP else self._ticks.snap(deadline)

    def emit(self, now: float) -> None:
        if self.next_event(now) <= now:  # unless a listener of the clock's move has just taken the timer away
            on_tick = now == self._ticks.count / self._ticks.rate
            self._timers.expire(max(now + SNAP if on_tick else now, self._timers.next_deadline()))
