"""A function's connection to a signal."""

import inspect
import weakref
from collections.abc import Callable

from reactor.annotations import signature_of
from reactor.scripts.owner import Belonging, Owner, acting


def _nothing(*_: object) -> None:
    pass


class Connection(Belonging):
    """What `Signal.connect` returns. It lasts until it is cut, or its owner or its signal's owner is destroyed."""

    __slots__ = ("_function", "_maker", "_owner", "_siblings", "_with_value")

    def __init__(
        self, siblings: "dict[Connection, None]", function: Callable[..., object], with_value: bool, owner: Owner | None
    ) -> None:
        self._siblings = siblings
        self._function = function
        self._with_value = with_value
        self._owner = owner
        maker = acting.get()
        self._maker = None if maker is None else weakref.ref(maker)  # which the connection may long outlive
        siblings[self] = None
        if owner is not None:
            owner._belongings_[self] = None

    @property
    def connected(self) -> bool:
        return self in self._siblings

    def disconnect(self) -> None:
        """Cut it, also from within an emit that has yet to reach it."""
        self._siblings.pop(self, None)
        self._function = _nothing  # a method's object may hold this connection, which would be a cycle
        if self._owner is not None:
            self._owner._belongings_.pop(self, None)

    def _cut(self) -> None:
        self.disconnect()

    @property
    def _paused(self) -> bool:
        return self._owner is not None and self._owner._frozen_

    def _call(self, value: object) -> None:
        if self not in self._siblings:
            return
        if (owner := self._owner) is None:
            self._function(value) if self._with_value else self._function()
            return
        token = acting.set(owner)  # `owner._act_` written out, since a signal may have thousands of listeners
        try:
            self._function(value) if self._with_value else self._function()
        except Exception as error:
            owner._blame_(error)
            raise
        finally:
            acting.reset(token)


def takes_value(handler: Callable[..., object], signal: str, may_ignore_value: bool) -> bool:
    """Whether to call `handler` with a signal's value or with nothing. Raises `TypeError` if neither will do."""
    name = getattr(handler, "__qualname__", None) or repr(handler)
    if not callable(handler):
        raise TypeError(f"cannot connect {signal} to {name}: pass the function itself, without calling it")
    if inspect.iscoroutinefunction(handler):
        raise TypeError(f"cannot connect {signal} to {name}, which is async: await the signal in a script instead")
    try:
        signature = signature_of(handler)
    except ValueError:  # some built-in functions do not say
        return True
    # With no value to give, an optional parameter keeps its default.
    for args in [(), (None,)] if may_ignore_value else [(None,)]:
        try:
            signature.bind(*args)
        except TypeError:
            continue
        return bool(args)
    raise TypeError(f"cannot connect {signal} to {name}{signature}: a handler takes one argument, the signal's value")
