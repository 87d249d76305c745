"""Typed signals."""

from collections.abc import Callable, Generator
from types import NoneType
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeVar, get_args, overload

from reactor.scripts.awaited import Awaited
from reactor.scripts.connection import Connection, takes_value
from reactor.scripts.listener import Inbox, Listener
from reactor.scripts.muting import hush
from reactor.scripts.owner import Owner, acting
from reactor.scripts.script import script_of
from reactor.time.trio_internals import wake

T = TypeVar("T")
Reaches = Callable[[Owner | None], bool]
"""Says whether an emit is meant for the scripts and listeners of an owner."""
EmitObserver = Callable[["Signal[Any]", object], None]
emit_observers: list[EmitObserver] = []


class Signal(Awaited[T]):
    """Something that happens, with a value of type `T`: `died = Signal[None]()`, `scored = Signal[int]()`.

    As a class attribute it gives each instance a signal of its own, which a node owns.
    """

    def __init__(
        self,
        *,
        owner: Owner | None = None,
        transient: bool = False,
        farewell: bool = False,
        on_listen: Callable[[Any], None] | None = None,
        replaceable: bool = False,
    ) -> None:
        """
        `owner`: the node with which it ends.
        `transient`: paused nodes miss its values, as they do ticks and key presses, rather than get them later.
        `farewell`: it is emitted while its owner is being destroyed, and the owner's own listeners still hear it.
        `on_listen`: called with the owner whenever something connects, waits or subscribes.
        `replaceable`: a subclass may use its name for something else, so whoever emits it checks that first.
        """
        super().__init__(owner)
        self.replaceable = replaceable
        self._transient = transient
        self._farewell = farewell
        self._on_listen = on_listen
        self._connections: dict[Connection, None] = {}
        self._name = ""

    def __set_name__(self, cls: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, cls: type | None = None) -> Self:
        if instance is None or not self._name:
            return self
        attributes: dict[str, Self] = instance.__dict__
        if self._name not in attributes:
            own = attributes[self._name] = self._for_instance(instance)
            own._name = self._name
            vars(own)["__orig_class__"] = vars(self).get("__orig_class__")
        return attributes[self._name]

    def __set__(self, instance: object, value: "Signal[T]") -> None:
        if not (isinstance(value, Signal) or self.replaceable):
            kind = type(instance).__name__
            raise AttributeError(
                f'"{self._name}" is a signal of {kind}, and cannot be set to {value!r}: use another name'
            )
        vars(instance)[self._name] = value

    def _for_instance(self, instance: Any) -> Self:
        owner = instance if isinstance(instance, Owner) else None
        return type(self)(owner=owner, transient=self._transient, farewell=self._farewell, on_listen=self._on_listen)

    @property
    def waiters(self) -> int:
        """How many scripts are awaiting it or subscribed to it."""
        return len(self._waiters) + len(self._taps)

    @property
    def has_listeners(self) -> bool:
        """Whether an emit would reach anything."""
        return bool(self._waiters or self._taps or self._connections)

    @overload
    def emit(self: "Signal[None]", /) -> None: ...
    @overload
    def emit(self, value: T, /) -> None: ...
    def emit(self, value: Any = None, /) -> None:
        """Wake the scripts that wait, and call the listeners now, in the order they were connected."""
        if (self._waiters or self._taps or self._connections or emit_observers) and not hush.get():
            for connection in self._announce(value):
                connection._call(value)

    @overload
    def connect(self, handler: "Callable[[T], object] | Signal[T]", /, *, owner: Owner | None = None) -> Connection: ...
    @overload
    def connect(
        self: "Signal[None]", handler: Callable[[], object], /, *, owner: Owner | None = None
    ) -> Connection: ...
    def connect(self, handler: Any, /, *, owner: Owner | None = None) -> Connection:
        """Call `handler` with each value, or pass the values on to another signal.

        The connection ends with `owner`, else with the node that `handler` is a method or a signal of, else with the
        node whose code is making it. A handler of a `Signal[None]` may leave out its parameter.
        """
        if isinstance(handler, Signal):
            bound_to, function, with_value = handler._owner, handler.emit, True
        else:
            payload = get_args(vars(self).get("__orig_class__"))
            may_ignore_value = payload in ((), (None,), (NoneType,))
            bound_to, function = getattr(handler, "__self__", None), handler
            with_value = takes_value(handler, self._label(), may_ignore_value)
        if owner is None:
            owner = bound_to if isinstance(bound_to, Owner) else acting.get()
        connection = Connection(self._connections, function, with_value, owner)
        if self._gone or (owner is not None and owner._ending_):
            connection.disconnect()
        elif self._farewell and owner is not None and owner is self._owner:
            del owner._belongings_[connection]  # it ends with the signal instead, a moment later
        self._listened()
        return connection

    def listen(self) -> Listener[T]:
        """Subscribe from now on: `with signal.listen() as values`, then `async for value in values`."""
        return Listener(self)

    def __aiter__(self) -> Listener[T]:
        return Listener(self)

    if not TYPE_CHECKING:  # so that a type checker still refuses it

        def __iter__(self) -> NoReturn:
            raise TypeError("a signal's values come over time: write `async for`, in an `async def` that is a @script")

    def __await__(self) -> Generator[Any, None, T]:
        if self._on_listen is not None:
            self._listened()
        return Awaited.__await__(self)

    def _tap(self, tap: Any) -> None:
        super()._tap(tap)
        self._listened()

    def _listened(self) -> None:
        if self._on_listen is not None:
            self._on_listen(self._owner)

    def _announce(self, value: T, reaches: Reaches | None = None) -> list[Connection]:
        """Wake the scripts that wait, and return the listeners to call."""
        for observer in emit_observers:
            observer(self, value)
        if reaches is None and not self._transient:
            if self._waiters or self._taps:
                self._deliver(value)
            return list(self._connections)
        # The test of each owner is written out, since thousands of scripts may be waiting for a tick.
        skips_paused, (waiters, self._waiters) = self._transient, (self._waiters, {})
        for task, wait in waiters.items():
            owner = None if (script := script_of(task)) is None else script.owner
            if (skips_paused and owner is not None and owner._frozen_) or (reaches and not reaches(owner)):
                self._waiters[task] = wait
            else:
                wait.value = value
                wake(task)
        for tap in tuple(self._taps):
            owner = tap.owner
            if not ((skips_paused and owner is not None and owner._frozen_) or (reaches and not reaches(owner))):
                tap.take(value)
        connections = [each for each in self._connections if not (skips_paused and each._paused)]
        return connections if reaches is None else [each for each in connections if reaches(each._owner)]

    def _label(self) -> str:
        return f'the signal "{self._name}"' if self._name else "a signal"

    def _close(self) -> None:
        super()._close()
        for connection in tuple(self._connections):
            connection.disconnect()


def backlog_of(signal: Signal[Any]) -> int:
    """The most values that one of the signal's `async for` loops has yet to take."""
    return max((len(tap.values) for tap in signal._taps if isinstance(tap, Inbox)), default=0)


Emits = list[tuple[Signal[Any], object, Reaches | None]]
"""Signals, each with its value and with the owners that it is meant for, or None for all."""


def emit_together(emits: Emits) -> None:
    """Emit several signals for one event. A node that a listener of one resumes does not then hear the others."""
    calls = [(connection, value) for signal, value, reaches in emits for connection in signal._announce(value, reaches)]
    for connection, value in calls:
        connection._call(value)
