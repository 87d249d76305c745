"""Functions that see input before the game does, and may take it."""

import inspect
from collections.abc import Callable

from reactor.input.audience import EVERYONE, NOBODY, Audience
from reactor.input.events import InputEvent, Release, TouchMove, TouchUp
from reactor.scripts.connection import Connection
from reactor.scripts.owner import Owner, acting

InputFilter = Callable[[InputEvent], bool | Audience | None]


class Filters:
    def __init__(self) -> None:
        self._by_priority: dict[float, dict[Connection, None]] = {}

    def add(self, function: InputFilter, priority: float, owner: Owner | None) -> Connection:
        if not callable(function) or inspect.iscoroutinefunction(function):
            raise TypeError(f"a filter is a plain function that returns True to take an event, not {function!r}")
        if owner is None:
            bound_to = getattr(function, "__self__", None)
            owner = bound_to if isinstance(bound_to, Owner) else acting.get()
        connection = Connection(self._by_priority.setdefault(priority, {}), function, True, owner)
        if owner is not None and owner._ending_:
            connection.disconnect()
        return connection

    def offer(self, event: InputEvent) -> Audience:
        """Offer an event to each filter in turn, and return its audience, which is nobody if a filter took it.

        A filter that returns an `Audience` confines the event to that, for the later filters too.
        """
        audience = EVERYONE
        for connection in self._in_order():
            if not connection._paused and audience.includes(connection._owner):
                if isinstance(answer := _ask(connection, event), Audience):
                    audience &= answer
                elif answer:
                    return NOBODY
        return audience

    def tell(self, event: Release | TouchMove | TouchUp) -> None:
        """Show every filter, paused or not, an event that goes to whoever got its press and so cannot be taken."""
        for connection in self._in_order():
            _ask(connection, event)

    def _in_order(self) -> list[Connection]:
        return [each for priority in sorted(self._by_priority) for each in self._by_priority[priority]][::-1]


def _ask(connection: Connection, event: InputEvent) -> object:
    owner, function = connection._owner, connection._function
    return connection.connected and (function(event) if owner is None else owner._act_(function, event))
