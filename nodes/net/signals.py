"""Signals that cross the network."""

from typing import Any, Self, TypeVar, get_args, overload

import msgspec

from nodes.net.replicated import Replicated, require_replicated
from reactor import Signal, is_muted
from reactor.net import decoder_of, encode

T = TypeVar("T")


class NetSignal(Signal[T]):
    """A class attribute of a replicated node, whose value is of a type that msgspec knows, or a `Vector`."""

    _declared: "NetSignal[T]"
    _node: Replicated
    payload: Any

    def __set_name__(self, cls: type, name: str) -> None:
        super().__set_name__(cls, name)
        if "__orig_class__" not in vars(self):
            raise TypeError(f"{cls.__name__}.{name} needs the type of its value, as in {type(self).__name__}[int]()")
        (self.payload,) = get_args(vars(self)["__orig_class__"])
        self._decoder = decoder_of(self.payload)
        self._declared = self

    def _for_instance(self, node: Any) -> Self:
        require_replicated(node, self._name)
        own = type(self)(owner=node, transient=self._transient)
        own._declared, own._node = self, node
        return own

    def _pack(self, value: T) -> bytes:
        """It is unpacked again, so that a wrong value fails here and not on another machine."""
        try:
            self._declared._decoder.decode(packed := encode(value))
        except (msgspec.ValidationError, TypeError) as error:
            hint = ". For a node, send its net_id." if isinstance(value, Replicated) else ""
            raise TypeError(f"{self._label()} cannot carry {value!r}: {error}{hint}") from None
        return packed

    def _unpack(self, packed: msgspec.Raw) -> Any:
        return self._declared._decoder.decode(packed)

    def _emit_here(self, value: T) -> None:
        Signal.emit(self, value)


class Broadcast(NetSignal[T]):
    """A signal that the server emits, and each client's copy of the node emits once too: `scored = Broadcast[int]()`.

    One that an avatar's step emits reaches the owner at once, by prediction, and not a second time from the server.
    """

    @overload
    def emit(self: "Signal[None]", /) -> None: ...
    @overload
    def emit(self, value: T, /) -> None: ...
    def emit(self, value: Any = None, /) -> None:
        if self._node._replicator_ is not None and not is_muted():
            self._node._replicator_.broadcast(self._node, self._name, self._pack(value))
        self._emit_here(value)


class Request(NetSignal[T]):
    """A signal that a node's owner emits and the server alone hears: `said = Request[Line]()`. It needs limits."""

    @overload
    def emit(self: "Signal[None]", /) -> None: ...
    @overload
    def emit(self, value: T, /) -> None: ...
    def emit(self, value: Any = None, /) -> None:
        packed = self._pack(value)
        if not self._node._is_replica_:
            self._emit_here(value)
        elif self._node._replicator_ is not None and not is_muted():
            self._node._replicator_.request(self._node, self._name, packed)
