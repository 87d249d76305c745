"""The signals that each owner hears by its own clock: ticks and frames."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from trio.lowlevel import Task, current_task

from reactor.scripts.awaited import Tap
from reactor.scripts.connection import Connection
from reactor.scripts.owner import Owner
from reactor.scripts.script import script_of
from reactor.scripts.signal import Signal, emit_observers
from reactor.time.trio_internals import wake

if TYPE_CHECKING:
    from reactor.time.clock import Clock

Subscriber = Task | Tap | Connection


def _owner_of(subscriber: Subscriber) -> Owner | None:
    if isinstance(subscriber, Task):
        return None if (script := script_of(subscriber)) is None else script.owner
    return subscriber._owner if isinstance(subscriber, Connection) else subscriber.owner


class ClockSignal(Signal[float]):
    """One signal for all clocks, so that a script which waits for it can change its clock meanwhile.

    Until a run has a second clock it is a plain transient signal. From then on it keeps its subscribers by clock.
    """

    def __init__(self, game_clock: "Clock") -> None:
        super().__init__(transient=True)
        self.__orig_class__ = Signal[float]
        self._game_clock = game_clock
        self._by_clock: dict[Clock, dict[Subscriber, Owner | None]] | None = None
        self._unsorted: list[Subscriber] = []
        self._has_to_regroup = False

    def split(self) -> None:
        """Keep the subscribers by clock, and sort them again, since an owner may have changed its clock."""
        self._by_clock, self._has_to_regroup = {}, True

    def forget(self, clock: "Clock") -> None:
        if self._by_clock is not None:
            self._by_clock.pop(clock, None)

    def emit_on(self, clock: "Clock", seconds: float) -> None:
        """Emit it to the owners that run on one clock."""
        if self._by_clock is None:
            self.emit(seconds)
            return
        if clock is self._game_clock:
            for observer in emit_observers:
                observer(self, seconds)
        group: dict[Any, Owner | None] = self._groups().get(clock, {})
        taps, waiters, connections = self._taps, self._waiters, []
        for subscriber, owner in group.copy().items():
            hears = owner is None or not owner._frozen_
            if subscriber in taps:
                if hears:
                    subscriber.take(seconds)
            elif subscriber in waiters:
                if hears:
                    waiters.pop(subscriber).value = seconds
                    wake(subscriber)
            elif subscriber not in self._connections:
                del group[subscriber]
            elif hears:
                connections.append(subscriber)
        for connection in connections:
            connection._call(seconds)

    def connect(self, handler: Any, /, *, owner: Owner | None = None) -> Connection:
        connection = super().connect(handler, owner=owner)
        if self._by_clock is not None:
            self._unsorted.append(connection)
        return connection

    def __await__(self) -> Generator[Any, None, float]:
        if self._by_clock is not None:
            self._unsorted.append(current_task())
        return super().__await__()

    def _tap(self, tap: Tap) -> None:
        super()._tap(tap)
        if self._by_clock is not None:
            self._unsorted.append(tap)

    def _groups(self) -> "dict[Clock, dict[Subscriber, Owner | None]]":
        assert self._by_clock is not None
        if self._has_to_regroup:
            self._unsorted, self._has_to_regroup = [*self._waiters, *self._taps, *self._connections], False
        if self._unsorted:
            newcomers, self._unsorted = self._unsorted, []
            for subscriber in newcomers:
                owner = _owner_of(subscriber)
                if (clock := self._game_clock if owner is None else owner._clock_) is not None:
                    self._by_clock.setdefault(clock, {})[subscriber] = owner
                elif subscriber in self._connections or subscriber in self._taps:  # of a node yet to enter a scene
                    self._unsorted.append(subscriber)
        return self._by_clock


class FrameSignal(ClockSignal):
    """Gives each owner the seconds that its own clock has run since the frame before."""

    def __init__(self, game_clock: "Clock") -> None:
        super().__init__(game_clock)
        self._last: tuple[float, dict[Clock, float]] = (0.0, {})  # the last frame's game time, and each clock's

    def emit_frame(self, start: float) -> None:
        """Emit it for the frame that began at the game time `start`."""
        game_clock = self._game_clock
        seconds = game_clock.now - start
        if self._by_clock is None:
            self.emit(seconds)
            return
        clocks = dict.fromkeys([game_clock, *(clock for clock, group in self._groups().items() if group)])
        before = self._last[1] if self._last[0] == start else {}
        self._last = game_clock.now, {clock: clock.now for clock in clocks}
        for clock in clocks:
            passed = clock.now - before[clock] if clock in before else seconds * clock.rate_against(game_clock)
            self.emit_on(clock, passed)
