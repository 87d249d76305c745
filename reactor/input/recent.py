"""Input as a state to poll: what came since the tick before."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Generic, TypeVar

from reactor.scripts.owner import acting
from reactor.scripts.signal import Reaches
from reactor.time.loop import Loop

T = TypeVar("T")

KEPT_FOR = 2
"""Seconds. The slowest reader, a networked scene of one tick a second, looks back by less."""

_span = ContextVar("span", default=1)


@contextmanager
def looking_back(ticks: int) -> Iterator[None]:
    """Within this, `just_pressed` and the like cover the last `ticks` ticks, for a reader that skips some."""
    token = _span.set(ticks)
    try:
        yield
    finally:
        _span.reset(token)


class Recent(Generic[T]):
    """Values that can be read during the one tick that follows them, on the reader's clock."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._by_tick: dict[int, list[tuple[int, T, Reaches]]] = {}
        """By the game's ticks. Each value has the loop's `moments` when it came, and the owners that may read it."""

    def add(self, value: T, reaches: Reaches) -> None:
        ticks = self._loop.ticks
        while self._by_tick and (oldest := next(iter(self._by_tick))) < ticks.count - KEPT_FOR * ticks.rate:
            del self._by_tick[oldest]
        self._loop.moments += 1
        self._by_tick.setdefault(ticks.count + 1, []).append((self._loop.moments, value, reaches))

    def __bool__(self) -> bool:
        return bool(self._by_tick) and bool(self._since(0))

    def seen(self) -> list[T]:
        """The values, except those that came while the asking node was paused or had yet to start."""
        owner = acting.get()
        return self._since(0 if owner is None else owner._thaw_number_)

    def _since(self, thaw_number: int) -> list[T]:
        first, last = thaw_number, self._loop.moments
        ticks: Iterable[int] = self._readable()
        if (clock := self._loop.acting_clock()) is not self._loop:
            before, last = clock.ticks.moments
            first, ticks = max(first, before + 1), self._by_tick
        entries = (entry for tick in ticks for entry in self._by_tick.get(tick, ()))
        return [value for moment, value, reaches in entries if first <= moment <= last and reaches(acting.get())]

    def _readable(self) -> range:
        ticks = self._loop.ticks
        return range(ticks.count + 1 - min(_span.get(), KEPT_FOR * ticks.rate), ticks.count + 1)
