"""The attributes that a node declares to be replicated."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from numbers import Integral, Real
from typing import Any, Generic, Self, TypeVar, cast, overload

from nodes.net.deltas import Slot
from nodes.net.replicated import Replicated, require_replicated
from reactor import Vector, number, pair
from reactor.net import UNREADABLE, Malformed, decoder_of, encode

T = TypeVar("T")

LARGEST = 2**60
"""Of a slot, so that the difference between two still fits in 64 bits."""


class Synced(Generic[T]):
    """An attribute that the server sets and every client sees: `health = Synced(100)`.

    It has the type of its default, or else `kind`, which is any immutable type that msgspec knows. A pair of numbers is
    a vector. Floats and vectors are sent to the nearest `precision`, and with `smooth` clients see them change evenly.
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
        is_pair = (
            isinstance(default, tuple | Vector) and len(default) == 2 and all(isinstance(v, Real) for v in default)
        )
        self.kind = kind or (Vector if is_pair else type(default))
        self.is_continuous = self.kind in (float, Vector)
        if not number(precision, "precision") > 0:
            raise ValueError(f"precision must be above 0, not {precision}")
        if smooth and not self.is_continuous:
            raise TypeError(f"only a float or a vector can be smooth, and not {default!r}")
        self.name = "a synced attribute"
        self.precision = precision
        self.smooth = smooth
        self.width = 2 if self.kind is Vector else 1
        self._decoder = None if self.is_continuous or self.kind in (int, bool) else decoder_of(self.kind)
        self.default = self._checked(default)

    def __set_name__(self, cls: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, node: None, cls: type | None = None) -> Self: ...
    @overload
    def __get__(self, node: Replicated, cls: type | None = None) -> T: ...
    def __get__(self, node: Replicated | None, cls: type | None = None) -> Any:
        if node is None:
            return self
        value = vars(node).get(self.name, self.default)
        if self.smooth and (ramp := node._ramps_.get(self.name)) is not None:
            start, seconds, goal = ramp
            between = value + (goal - value) * min(1.0, (node.time - start) / seconds)
            return Vector(between) if self.kind is Vector else between
        return value

    def __set__(self, node: Replicated, value: T) -> None:
        require_replicated(node, self.name)
        if node._is_replica_ and not (self.predicted and node._stepping_):
            where = "in its step" if self.predicted else "on the server"
            raise RuntimeError(
                f"{type(node).__name__}.{self.name} can be changed only {where}, and this is a client. "
                "Put the change in a @server_script, or under `if self.is_server:`."
            )
        vars(node)[self.name] = self._checked(value)
        node._cached_record_ = None

    def pack(self, value: Any) -> tuple[Slot, ...]:
        if self.is_continuous:
            return tuple(round(part / self.precision) for part in (value if self.width == 2 else (value,)))
        return (int(value) if self._decoder is None else encode(value),)

    def unpack(self, slots: Sequence[Any]) -> Any:
        if self.is_continuous:
            return self.kind(*(slot * self.precision for slot in slots))
        try:
            return self.kind(slots[0]) if self._decoder is None else self._decoder.decode(slots[0])
        except UNREADABLE as error:
            raise Malformed(f"{self.name}: {error}") from None

    def _checked(self, value: Any) -> Any:
        if self.is_continuous:
            value = Vector(*pair(value, self.name)) if self.width == 2 else number(value, self.name)
            size = (max(map(abs, value)) if self.width == 2 else abs(value)) / self.precision
        elif self.kind is bool:
            return bool(value)
        elif self.kind is int:
            if not isinstance(value, Integral):
                raise TypeError(
                    f"{self.name} is a whole number, not {value!r}: for a float, give it a float as default"
                )
            size = abs(value := int(value))
        else:
            return self._checked_whole(value)
        if size > LARGEST:
            raise ValueError(f"{self.name} cannot be sent: {value} is too large")
        # Both machines have to go on from the very value that is sent.
        return self.unpack(self.pack(value)) if self.predicted and self.is_continuous else value

    def _checked_whole(self, value: Any) -> Any:
        try:
            hash(cast(Hashable, value))
        except TypeError:
            raise TypeError(
                f"{self.name} cannot be {value!r}, whose changes would not be noticed. Use tuples and frozen structs, "
                "and name the type, as in Synced((), kind=tuple[str, ...])."
            ) from None
        with suppress(TypeError, Malformed):
            if self.unpack(self.pack(value)) == value:
                return value
        raise TypeError(
            f"{self.name} takes an immutable {getattr(self.kind, '__name__', self.kind)}, not {value!r}. Name the "
            "type if it is not that of the default, as in Synced(None, kind=str | None)."
        )


class Predicted(Synced[T]):
    """An attribute of an avatar that its `step` changes, and which is therefore rewound: `cooldown = Predicted(0)`.

    A float or a vector is rounded to `precision` whenever it is set. A `private` one is sent to the owner alone.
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
