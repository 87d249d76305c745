"""The loop's protocol for sources of events, and the two that it always has besides timed activities."""

from enum import IntEnum, auto
from typing import Protocol

from reactor.scripts.signal import Signal
from reactor.time.trio_internals import Scheduler

SNAP = 1e-9
"""A deadline this close to a tick, in seconds, counts as on it."""


class Phase(IntEnum):
    """The order of events that are due at the same time. The systems of one phase go in the order they were added."""

    PHYSICS = auto()
    """Has one system. The loop asks it last, with the final limit, so it may simulate that far in order to answer."""
    CHARACTER_ARRIVALS = auto()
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

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self.count = 0
        self.next_time = 1 / rate
        self.signal = Signal[float](transient=True)

    def snap(self, time: float) -> float:
        """Return the time of the tick that `time` is on, or else `time`."""
        nearest = (time * self.rate + 0.5) // 1 / self.rate  # several times as quick as `round`
        return nearest if abs(nearest - time) <= SNAP else time

    def next_event(self, limit: float) -> float:
        return self.next_time

    def emit(self, now: float) -> None:
        self.count += 1
        self.next_time = (self.count + 1) / self.rate
        self.signal.emit(1 / self.rate)


class Deadlines:
    """trio's own timers: `sleep`, `move_on_after` and the like."""

    def __init__(self, scheduler: Scheduler, ticks: Ticks) -> None:
        self._scheduler = scheduler
        self._ticks = ticks

    def next_event(self, limit: float) -> float:
        deadline = self._scheduler.next_deadline()
        return deadline if deadline > limit + 2 * SNAP else self._ticks.snap(deadline)

    def emit(self, now: float) -> None:
        on_tick = now == self._ticks.count / self._ticks.rate
        self._scheduler.expire(max(now + SNAP if on_tick else now, self._scheduler.next_deadline()))
