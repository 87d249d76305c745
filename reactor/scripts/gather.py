"""Waiting for the first, or for all, of several things."""

import inspect
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, overload

import trio
from trio.lowlevel import Task, current_task

from reactor.errors import Gone
from reactor.scripts.awaited import Awaited, Completion, waiting_for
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
    ((index, value),) = (await Gathering(sources, 1).wait()).items()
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
    values = await Gathering(sources, len(sources)).wait()
    return tuple(values[index] for index in range(len(sources)))


class Gathering(Completion[Exception | None]):
    """Waits until `needed` sources have given a value, or until that can no longer happen."""

    def __init__(self, sources: Sequence[Awaitable[Any]], needed: int) -> None:
        super().__init__()
        self.sources = sources
        self.needed = needed
        self.spare = len(sources) - needed
        self.values: dict[int, Any] = {}
        self.followers: dict[int, Task] = {}
        """The task that awaits each source that is a coroutine."""
        self.owner = acting.get()

    @property
    def conjunction(self) -> str:
        """The word between the names of its sources."""
        return " or " if self.needed < len(self.sources) else " and "

    async def wait(self) -> dict[int, Any]:
        entries = [_Entry(self, index) for index in range(len(self.sources))]
        try:
            for source in self.sources:
                if not inspect.isawaitable(source):
                    raise TypeError(f"cannot wait for {source!r}: pass a signal, a tween or a call like trio.sleep(2)")
            if not self.needed:
                self.complete(None)
            # Signals are tapped before anything else can run, so that the one emitted first wins.
            others = [entry for entry in entries if not entry.tap()]
            if others and not self.done:
                with waiting_for(self):
                    async with trio.open_nursery() as nursery:
                        for entry in others:
                            nursery.start_soon(entry.follow)
                        error = await self
                        nursery.cancel_scope.cancel()
                await trio.lowlevel.checkpoint_if_cancelled()
            else:
                error = await self
        finally:
            self.followers.clear()
            for entry in entries:
                entry.let_go()
        if error is not None:
            raise error
        return self.values


class _Entry:
    """One source of a gathering."""

    def __init__(self, gathering: Gathering, index: int) -> None:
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
        if self._gathering.done:
            return
        self._gathering.followers[self._index] = current_task()
        try:
            value = await self._source
        except Gone as error:
            self.source_gone(error)
        except Exception as error:
            if self._gathering.done:
                raise
            self._gathering.complete(error)
        else:
            self.take(value)

    def take(self, value: Any) -> None:
        gathering = self._gathering
        if isinstance(self._source, Awaited):
            self._source._untap(self)
        if not gathering.done:
            gathering.values[self._index] = value
            if len(gathering.values) == gathering.needed:
                gathering.complete(None)

    def source_gone(self, error: Gone) -> None:
        self._gathering.spare -= 1
        if self._gathering.spare < 0:
            self._gathering.complete(error)

    def let_go(self) -> None:
        if isinstance(self._source, Awaited):
            self._source._untap(self)
        elif inspect.iscoroutine(self._source):
            self._source.close()  # or one that never got to start would warn
