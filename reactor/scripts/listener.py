"""Subscriptions that keep every value of a signal until a script takes it."""

import types
import weakref
from collections import deque
from collections.abc import Generator
from typing import Any, Generic, Self, TypeVar

from trio.lowlevel import checkpoint

from reactor.errors import Gone, Overflow
from reactor.scripts.awaited import Awaited, Wait
from reactor.scripts.owner import Belonging, acting
from reactor.scripts.script import running
from reactor.time.trio_internals import WOKEN, Suspension, run_context, wake

T = TypeVar("T")

BUFFER_LIMIT = 65_536
"""How many values a subscription keeps for a script that is busy."""


class NextValue(Awaited[None]):
    """What a loop over a signal waits for while its inbox is empty."""

    def __init__(self, signal: Awaited[Any]) -> None:
        super().__init__()
        self.signal = signal


class Inbox(Belonging, Generic[T]):
    """The part of a subscription that the signal holds."""

    def __init__(self, source: Awaited[T], reader: object) -> None:
        self.source = source
        self.values: deque[T] = deque()
        self.changed = NextValue(source)
        self.open = True
        self.overflowed = False
        # Nothing tells an iterator of a `break`. Once it is unreachable nobody can see its values, so they are let go.
        self._reader = weakref.ref(reader)
        self.owner = acting.get()
        script = running.get()
        self._script = script if script is not None and script.owner is self.owner else None
        if self._script is not None:
            for earlier in [inbox for inbox in self._script.inboxes if inbox._reader() is None]:
                earlier.unsubscribe()
            self._script.inboxes.append(self)
        elif self.owner is not None:
            self.owner._belongings_[self] = None
        source._tap(self)

    def take(self, value: T) -> None:
        if len(self.values) >= BUFFER_LIMIT or self._reader() is None:
            self.overflowed = True
            self.values.clear()
            self.unsubscribe()
        else:
            self.values.append(value)
            if readers := self.changed._waiters:
                for task in readers:
                    wake(task)
                readers.clear()

    def source_gone(self, error: Gone) -> None:
        self.unsubscribe()

    def unsubscribe(self) -> None:
        if not self.open:
            return
        self.open = False
        self.source._untap(self)
        if self._script is not None:
            self._script.inboxes.remove(self)
        elif self.owner is not None:
            self.owner._belongings_.pop(self, None)
        self.changed._deliver(None)

    def _close(self) -> None:
        self.unsubscribe()


class Listener(Generic[T]):
    """Iterates over every value of a signal, and ends when the signal's owner is destroyed."""

    def __init__(self, source: Awaited[T]) -> None:
        self._inbox = Inbox(source, self)
        self._wait: Wait | None = None  # it and its suspension serve again and again, while the same task reads
        self._suspension: object = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._inbox.unsubscribe()

    def __aiter__(self) -> Self:
        return self

    @types.coroutine
    def __anext__(self) -> Generator[Any, Any, T]:
        """This is `await inbox.changed` written out, because it is how most scripts wait for each tick."""
        inbox = self._inbox
        if inbox.values or not inbox.open:
            yield from checkpoint().__await__()
        while inbox.open and not inbox.values:
            task, wait, changed = run_context.task, self._wait, inbox.changed
            if wait is None or wait.task is not task:
                wait = self._wait = Wait(changed, task)
                self._suspension = Suspension(wait.abort)
            changed._waiters[task], task.custom_sleep_data = wait, changed
            wait.outcome = yield self._suspension
            if wait.outcome is not WOKEN:
                wait.fail()
        if inbox.overflowed:
            raise Overflow(
                f"more than {BUFFER_LIMIT:,} values of {inbox.source._label()} piled up while this loop was busy. "
                "To skip those that come meanwhile, write `while True: await signal`."
            )
        if not inbox.values:
            raise StopAsyncIteration
        return inbox.values.popleft()
