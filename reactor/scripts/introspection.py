"""What tools, such as the inspector and scene files, may know of scripts and signals."""

from collections.abc import Callable, Sequence
from typing import Any

from trio.lowlevel import Task

from reactor.scripts.awaited import Awaited, stated_waits
from reactor.scripts.gather import Gathering
from reactor.scripts.listener import Listener, NextValue
from reactor.scripts.owner import Owner
from reactor.scripts.script import Script
from reactor.scripts.signal import EmitObserver, Signal, emit_observers
from reactor.time.trio_internals import Sleep, parked_in


def awaited_by(task: Task) -> Awaited[Any] | Sleep | str | None:
    """What a task is waiting for: one of the engine's awaitables, a sleep, or a phrase. None if it is due to run."""
    if task in stated_waits:
        return stated_waits[task]
    return task.custom_sleep_data if isinstance(task.custom_sleep_data, Awaited) else parked_in(task)


def sources_awaited_by(task: Task) -> Sequence[object]:
    """As `awaited_by`, but for a `first` or an `all_of` it gives each of the arguments."""
    awaited = awaited_by(task)
    return awaited.sources if isinstance(awaited, Gathering) else [awaited]


def sleep_of(task: Task) -> Sleep | None:
    """The sleep that a task is in, even one that is part of a longer wait."""
    return parked if isinstance(parked := parked_in(task), Sleep) else None


def awaited_until(cancellation: BaseException) -> Awaited[Any] | str | None:
    """The wait that a cancellation ended, if that was one of the engine's."""
    awaited: Awaited[Any] | str | None = vars(cancellation).get("awaited")
    return awaited


def describe(source: object) -> str:
    """How messages name an awaitable, as in `the signal "died" of /Level`."""
    if isinstance(source, Listener):
        source = source._inbox.changed
    if isinstance(source, NextValue):
        source = source.signal
    if isinstance(source, Gathering):
        return source.conjunction.join(map(describe, source.sources))
    if isinstance(source, Awaited):
        return source._label() + ("" if source._owner is None else f" of {source._owner._describe_()}")
    return source if isinstance(source, str) else f"{getattr(source, '__qualname__', type(source).__name__)}()"


def label_of(awaited: Awaited[Any]) -> str:
    """Such as "a tween"."""
    return awaited._label()


def owner_of(awaited: Awaited[Any]) -> Owner | None:
    return awaited._owner


def name_of(thing: Script | Signal[Any]) -> str:
    """A signal that is not a class's attribute has an empty name."""
    return thing._name


def scripts_of(owner: Owner) -> list[Script]:
    """The owner's scripts that have started and not ended."""
    return [each for each in owner._belongings_ if isinstance(each, Script) and each._started]


def watch_emits(observer: EmitObserver) -> Callable[[], None]:
    """Call `observer` with each signal that is emitted and its value, heard or not. Returns what stops that."""
    emit_observers.append(observer)
    return lambda: emit_observers.remove(observer)


def listeners_of(signal: Signal[Any]) -> list[tuple[Callable[..., object], Owner | None]]:
    """Each function that is connected to the signal, with the owner whose code connected it, until that is freed."""
    return [(each._function, None if each._maker is None else each._maker()) for each in signal._connections]


def audience_size(signal: Signal[Any]) -> int:
    """How many scripts and listeners an emit would reach."""
    return signal.waiters + len(signal._connections)
