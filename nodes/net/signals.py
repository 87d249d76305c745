"""Signals that cross the network."""

from typing import Any, Self, TypeVar, get_args, overload

import msgspec

from nodes.net.replicated import Replicated, require_replicated
from reactor import Signal, is_muted
from reactor.net import decoder_of, encode

T = TypeVar("T")


class NetSignal(Signal[T]):
    """A class attribute of a replicated node, whose value is a `Vector` or of a type that msgspec knows."""

    decoder: msgspec.msgpack.Decoder[Any]

    def __set_name__(self, cls: type, name: str) -> None:
        super().__set_name__(cls, name)
        if "__orig_class__" not in vars(self):
            raise TypeError(f"{cls.__name__}.{name} needs the type of its value, as in {type(self).__name__}[int]()")
        self.decoder = decoder_of(get_args(vars(self)["__orig_class__"])[0])

    def _for_instance(self, node: Any) -> Self:
        require_replicated(node, self._name)
        own = super()._for_instance(node)
        own.decoder = self.decoder
        return own

    def _pack(self, value: T) -> bytes:
        """Encode a value and decode it again, so that a wrong one fails here and not on another machine."""
        try:
            self.decoder.decode(packed := encode(value))
        except (msgspec.ValidationError, TypeError) as error:
            hint = ". For a node, send its net_id." if isinstance(value, Replicated) else ""
            raise TypeError(f"{self._label()} cannot carry {value!r}: {error}{hint}") from None
        return packed


class Broadcast(NetSignal[T]):
    """A signal that the server emits, and each client's copy of the node emits once too: `scored = Broadcast[int]()`.

    If an avatar's step emits it, the owner hears it at once, by prediction, and not a second time from the server.
    """

    @overload
    def emit(self: "Signal[None]", /) -> None: ...
    @overload
    def emit(self, value: T, /) -> None: ...
    def emit(self, value: Any = None, /) -> None:
        if isinstance(node := self._owner, Replicated) and node._replicator_ is not None and not is_muted():
            node._replicator_.broadcast(node, node._record_layout_.signals.index(self._name), self._pack(value))
        super().emit(value)


class Request(NetSignal[T]):
    """A signal that a node's owner emits and the server alone hears: `said = Request[Line]()`. It needs limits."""

    @overload
    def emit(self: "Signal[None]", /) -> None: ...
    @overload
    def emit(self, value: T, /) -> None: ...
    def emit(self, value: Any = None, /) -> None:
        packed = self._pack(value)
        if not isinstance(node := self._owner, Replicated) or node.is_server:
            super().emit(value)
        elif node._replicator_ is not None and not is_muted():
            node._replicator_.request(node, node._record_layout_.signals.index(self._name), packed)
