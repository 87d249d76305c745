"""What signals and one-off results share: waiting tasks, and an owner whose end they have to hear of."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeVar

from outcome import Error
from trio import Cancelled
from trio.lowlevel import Abort, Task, checkpoint, current_task, reschedule

from reactor.errors import Gone
from reactor.scripts.owner import Belonging, Owner
from reactor.time.trio_internals import WOKEN, Suspension, run_context, wake

T = TypeVar("T")


class Tap(Protocol):
    """Takes values on a script's behalf, at the moment they come."""

    @property
    def owner(self) -> Owner | None: ...

    def take(self, value: Any, /) -> None: ...

    def source_gone(self, error: Gone, /) -> None: ...


class Wait:
    """One task's wait for something, in which a value is left for the task."""

    __slots__ = ("awaited", "outcome", "task", "value")
    outcome: Any
    value: Any

    def __init__(self, awaited: "Awaited[Any]", task: Task) -> None:
        self.awaited, self.task = awaited, task

    def abort(self, _: object) -> Abort:
        del self.awaited._waiters[self.task]
        return Abort.SUCCEEDED

    def fail(self) -> None:
        """Raise the error that has ended the wait."""
        try:
            self.outcome.unwrap()
        except Cancelled as cancellation:
            vars(cancellation)["awaited"] = self.awaited
            raise
        finally:
            self.outcome = None  # or it would be in a cycle with the error's traceback


class Awaited(Belonging, Generic[T]):
    """Can be awaited, alone or through `first` and `all_of`."""

    def __init__(self, owner: Owner | None = None) -> None:
        self._owner = owner
        self._gone = owner is not None and owner._gone_
        self._waiters: dict[Task, Wait] = {}
        self._taps: dict[Tap, None] = {}
        if owner is not None and not self._gone:
            owner._belongings_[self] = None

    def __await__(self) -> Generator[Any, Any, T]:
        if self._gone:
            yield from checkpoint().__await__()  # a dying script is cancelled here, and never sees Gone
            raise self._gone_error()
        task = run_context.task
        wait = self._waiters[task] = Wait(self, task)
        task.custom_sleep_data = self  # for tools. It is cleared as the task wakes.
        wait.outcome = yield Suspension(wait.abort)
        if wait.outcome is not WOKEN:
            wait.fail()
        value: T = wait.value
        return value

    def _tap(self, tap: Tap) -> None:
        if self._gone:
            tap.source_gone(self._gone_error())
        else:
            self._taps[tap] = None

    def _untap(self, tap: Tap) -> None:
        self._taps.pop(tap, None)

    def _deliver(self, value: T) -> None:
        waiters, self._waiters = self._waiters, {}
        for task, wait in waiters.items():
            wait.value = value
            wake(task)
        for tap in tuple(self._taps):
            tap.take(value)

    def _label(self) -> str:
        return f"a {type(self).__name__.lower()}"

    def _gone_error(self) -> Gone:
        assert self._owner is not None
        return Gone(f"waited for {self._label()} of {self._owner._describe_()}, which has been destroyed")

    def _close(self) -> None:
        self._gone = True
        waiters, self._waiters = self._waiters, {}
        taps, self._taps = self._taps, {}
        for task in waiters:
            reschedule(task, Error(self._gone_error()))
        for tap in taps:
            tap.source_gone(self._gone_error())


class Completion(Awaited[T]):
    """A result that comes once. Awaiting it afterwards gives it again, at the same instant."""

    _value: T

    def __init__(self, owner: Owner | None = None) -> None:
        super().__init__(owner)
        self.done = False

    def complete(self, value: T) -> None:
        """Set the result, unless there is one or the owner has been destroyed."""
        if self.done or self._gone:
            return
        self.done, self._value = True, value
        if self._owner is not None:
            self._owner._belongings_.pop(self, None)
        self._deliver(value)

    def _restart(self) -> None:
        """Forget the result, for something that can be played again."""
        self.done = False
        if self._owner is not None:
            self._owner._belongings_[self] = None

    def __await__(self) -> Generator[Any, None, T]:
        if not self.done:
            return (yield from super().__await__())
        yield from checkpoint().__await__()
        return self._value

    def _tap(self, tap: Tap) -> None:
        if self.done:
            tap.take(self._value)
        else:
            super()._tap(tap)


stated_waits: dict[Task, Awaited[Any] | str] = {}


@contextmanager
def waiting_for(what: Awaited[Any] | str) -> Iterator[None]:
    """Have tools show this task's waits inside the block as one wait, such as "the player to answer a dialog"."""
    task = current_task()
    is_outermost = task not in stated_waits
    stated_waits.setdefault(task, what)
    try:
        yield
    except (Cancelled, BaseExceptionGroup) as cancellation:
        vars(cancellation)["awaited"] = what
        raise
    finally:
        if is_outermost:
            del stated_waits[task]
