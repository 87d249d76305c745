"""Waiting for the first, or for all, of several things."""

import inspect
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, overload

import trio

from reactor.errors import Gone
from reactor.scripts.awaited import Awaited, Completion
from reactor.scripts.owner import Owner, acting

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")
U = TypeVar("U")
V = TypeVar("V")


@dataclass(frozen=True)
class Winner(Generic[T_co]):
    """What `first` returns: which of its arguments came first, and with what value."""

    index: int
    source: Awaitable[T_co]
    value: T_co


@overload
async def first(a: Awaitable[T], b: Awaitable[U], /) -> Winner[T | U]: ...
@overload
async def first(a: Awaitable[T], b: Awaitable[U], c: Awaitable[V], /) -> Winner[T | U | V]: ...
@overload
async def first(*sources: Awaitable[T]) -> Winner[T]: ...
async def first(*sources: Awaitable[Any]) -> Winner[Any]:
    """Wait for whichever signal, tween, sound or coroutine comes first, and stop waiting for the rest.

    Coroutines that lose are cancelled. Raises `Gone` only when all of the sources are gone.
    """
    if not sources:
        raise ValueError("first() needs something to wait for")
    ((index, value),) = (await _Gathering(sources, 1).wait()).items()
    return Winner(index, sources[index], value)


@overload
async def all_of(a: Awaitable[T], b: Awaitable[U], /) -> tuple[T, U]: ...
@overload
async def all_of(a: Awaitable[T], b: Awaitable[U], c: Awaitable[V], /) -> tuple[T, U, V]: ...
@overload
async def all_of(*sources: Awaitable[T]) -> tuple[T, ...]: ...
async def all_of(*sources: Awaitable[Any]) -> tuple[Any, ...]:
    """Wait until each source has come once, in any order, and return their values in the order of the arguments.

    Raises `Gone` as soon as one that is still to come is gone.
    """
    values = await _Gathering(sources, len(sources)).wait()
    return tuple(values[index] for index in range(len(sources)))


class _Gathering:
    """Waits until `needed` sources have given a value, or until that can no longer happen."""

    def __init__(self, sources: Sequence[Awaitable[Any]], needed: int) -> None:
        self.sources = sources
        self.needed = needed
        self.spare = len(sources) - needed
        self.values: dict[int, Any] = {}
        self.decided = Completion[Exception | None]()
        self.owner = acting.get()

    async def wait(self) -> dict[int, Any]:
        entries = [_Entry(self, index) for index in range(len(self.sources))]
        try:
            for source in self.sources:
                if not inspect.isawaitable(source):
                    raise TypeError(f"cannot wait for {source!r}: pass a signal, a tween or a call like trio.sleep(2)")
            if not self.needed:
                self.decided.complete(None)
            # Signals are tapped before anything else can run, so that the one emitted first wins.
            others = [entry for entry in entries if not entry.tap()]
            if others and not self.decided.done:
                async with trio.open_nursery() as nursery:
                    for entry in others:
                        nursery.start_soon(entry.follow)
                    error = await self.decided
                    nursery.cancel_scope.cancel()
                await trio.lowlevel.checkpoint_if_cancelled()
            else:
                error = await self.decided
        finally:
            for entry in entries:
                entry.let_go()
        if error is not None:
            raise error
        return self.values


class _Entry:
    """One source of a gathering."""

    def __init__(self, gathering: _Gathering, index: int) -> None:
        self._gathering = gathering
        self._index = index
        self._source = gathering.sources[index]

    @property
    def owner(self) -> Owner | None:
        return self._gathering.owner

    def tap(self) -> bool:
        if not isinstance(self._source, Awaited):
            return False
        self._source._tap(self)
        return True

    async def follow(self) -> None:
        await trio.lowlevel.checkpoint_if_cancelled()
        if self._gathering.decided.done:
            return
        try:
            value = await self._source
        except Gone as error:
            self.source_gone(error)
        except Exception as error:
            if self._gathering.decided.done:
                raise
            self._gathering.decided.complete(error)
        else:
            self.take(value)

    def take(self, value: Any) -> None:
        gathering = self._gathering
        if isinstance(self._source, Awaited):
            self._source._untap(self)
        if not gathering.decided.done:
            gathering.values[self._index] = value
            if len(gathering.values) == gathering.needed:
                gathering.decided.complete(None)

    def source_gone(self, error: Gone) -> None:
        self._gathering.spare -= 1
        if self._gathering.spare < 0:
            self._gathering.decided.complete(error)

    def let_go(self) -> None:
        if isinstance(self._source, Awaited):
            self._source._untap(self)
        elif inspect.iscoroutine(self._source):
            self._source.close()  # or one that never got to start would warn
