"""The properties that a node declares to be replicated."""

from collections.abc import Sequence
from contextlib import suppress
from numbers import Integral, Real
from operator import attrgetter
from typing import Any, TypeVar, overload

from nodes.core.checks import positive
from nodes.core.properties import Property
from nodes.net.deltas import LARGEST_SLOT, Slot
from nodes.net.replicated import Replicated, require_replicated
from reactor import Pair, Vector, number, pair
from reactor.net import Malformed, decoder_of, encode, unpack

T = TypeVar("T")


class Synced(Property[T, T]):
    """A property that the server sets and every client sees: `health = Synced(100)`.

    Its type is that of its default, or else `kind`, which is any immutable type that msgspec knows. A pair of numbers
    is a vector. Floats and vectors are sent to the nearest `precision`. With `smooth`, clients see them change evenly.
    """

    predicted = False
    private = False

    @overload
    def __init__(
        self: "Synced[Vector]", default: tuple[float, float], *, precision: float = ..., smooth: bool = ...
    ) -> None: ...
    @overload
    def __init__(self, default: T, *, kind: Any = ..., precision: float = ..., smooth: bool = ...) -> None: ...
    def __init__(self, default: Any, *, kind: Any = None, precision: float = 1 / 1024, smooth: bool = False) -> None:
        is_pair = isinstance(default, tuple | Vector) and [isinstance(part, Real) for part in default] == [True, True]
        self.kind = kind or (Vector if is_pair else type(default))
        self.is_continuous = self.kind in (float, Vector)
        positive(precision, "precision")
        if smooth and not self.is_continuous:
            raise TypeError(f"only a float or a vector can be smooth, and not {default!r}")
        self.name = "a synced attribute"
        self.precision = precision
        self.smooth = smooth
        self.width = 2 if self.kind is Vector else 1
        self._decoder = None if self.is_continuous or self.kind in (int, bool) else decoder_of(self.kind)
        super().__init__(self._sendable(default, self.name), check=self._sendable)
        self.given_type, self.kept_type = Pair if self.kind is Vector else self.kind, self.kind

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.stored = attrgetter(self._storage)
        """Reads a node's value as it was set or received, without smoothing."""
        if self.smooth:
            property.__init__(self, self._interpolated, self.fset)

    def load(self, node: Replicated, slots: Sequence[Slot]) -> None:
        """Give a replica the value that the server has sent."""
        setattr(node, self._storage, self.unpack(slots))

    def pack(self, value: Any) -> tuple[Slot, ...]:
        if self.is_continuous:
            return tuple(round(part / self.precision) for part in (value if self.width == 2 else (value,)))
        return (int(value) if self._decoder is None else encode(value),)

    def unpack(self, slots: Sequence[Any]) -> Any:
        if self.is_continuous:
            return self.kind(*(slot * self.precision for slot in slots))
        try:
            return self.kind(slots[0]) if self._decoder is None else unpack(self._decoder, slots[0])
        except Malformed as error:
            raise Malformed(f"{self.name}: {error}") from None

    def _interpolated(self, node: Replicated) -> Any:
        value = self.stored(node)
        if (ramp := node._ramps_.get(self.name)) is None:
            return value
        start, seconds, goal = ramp
        return self.kind(value + (goal - value) * min(1.0, (node.time - start) / seconds))

    def _write(self, node: Replicated, value: Any) -> None:
        require_replicated(node, self.name)
        if node._is_replica_ and not (self.predicted and node._stepping_):
            where = "in its step" if self.predicted else "on the server"
            raise RuntimeError(
                f"{type(node).__name__}.{self.name} can be changed only {where}, and this is a client. "
                "Put the change in a @server_script, or under `if self.is_server:`."
            )
        setattr(node, self._storage, value)
        node._cached_record_ = None

    def _sendable(self, value: Any, name: str) -> Any:
        if self.is_continuous:
            value = Vector(*pair(value, name)) if self.width == 2 else number(value, name)
            size = (max(map(abs, value)) if self.width == 2 else abs(value)) / self.precision
        elif self.kind is bool:
            return bool(value)
        elif self.kind is int:
            if not isinstance(value, Integral):
                raise TypeError(f"{name} is a whole number, not {value!r}: for a float, give it a float as default")
            size = abs(value := int(value))
        else:
            return self._encodable(value, name)
        if size > LARGEST_SLOT:
            raise ValueError(f"{name} cannot be sent: {value} is too large")
        # The server and the owner have to continue from exactly the value that is sent.
        return self.unpack(self.pack(value)) if self.predicted and self.is_continuous else value

    def _encodable(self, value: Any, name: str) -> Any:
        try:
            hash(value)
        except TypeError:
            raise TypeError(
                f"{name} cannot be {value!r}, whose changes would not be noticed. Use tuples and frozen structs, "
                "and name the type, as in Synced((), kind=tuple[str, ...])."
            ) from None
        with suppress(TypeError, Malformed):
            if self.unpack(self.pack(value)) == value:
                return value
        raise TypeError(
            f"{name} takes an immutable {getattr(self.kind, '__name__', self.kind)}, not {value!r}. Name the "
            "type if it is not that of the default, as in Synced(None, kind=str | None)."
        )


class Predicted(Synced[T]):
    """A property of an avatar that its `step` changes, and which is therefore rewound: `cooldown = Predicted(0)`.

    A float or a vector is rounded to `precision` whenever it is set. A `private` property is sent to the owner alone.
    """

    predicted = True

    @overload
    def __init__(
        self: "Predicted[Vector]", default: tuple[float, float], *, precision: float = ..., private: bool = ...
    ) -> None: ...
    @overload
    def __init__(self, default: T, *, kind: Any = ..., precision: float = ..., private: bool = ...) -> None: ...
    def __init__(self, default: Any, *, kind: Any = None, precision: float = 1 / 1024, private: bool = False) -> None:
        super().__init__(default, kind=kind, precision=precision)
        self.private = private
