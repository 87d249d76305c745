"""Vectors go in as any pair, and come back as pyglm vectors that cannot be changed in place.

pyglm reads the numbers of a tuple or a list as 32-bit floats, even for a `dvec2`. The classes here convert them first.
"""

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn

from pyglm.glm import dvec2

Pair = Iterable[float]
"""Two numbers: a tuple, a list, a pyglm vector, a numpy array."""

_SEQUENCES = (tuple, list)


class ExactVector(dvec2):
    """The `glm.dvec2` that arithmetic on a `Vector` gives. It can be changed in place, and keeps a pair's 64 bits."""

    __slots__ = ()
    __hash__ = dvec2.__hash__

    def __repr__(self) -> str:
        return repr(dvec2(self))


def _binary(operator: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(vector: dvec2, operand: Any) -> Any:
        if isinstance(operand, _SEQUENCES) and len(operand) == 2:
            try:
                operand = dvec2(*operand)
            except TypeError:  # such as (None, None), which is simply unequal
                return NotImplemented
        result = operator(vector, operand)
        return ExactVector(result) if type(result) is dvec2 else result

    return apply


def _unary(operator: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda vector: ExactVector(operator(vector))


_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
for _name in ("eq", "ne", *(side + name for name in _ARITHMETIC for side in ("", "r", "i"))):
    setattr(ExactVector, f"__{_name}__", _binary(getattr(dvec2, f"__{_name}__")))
for _name in ("neg", "pos", "abs"):
    setattr(ExactVector, f"__{_name}__", _unary(getattr(dvec2, f"__{_name}__")))


class _TakesPairs(type):
    """Converts a pair for `Vector`'s constructor. An `__init__` could, but would slow `vector_of` down as well."""

    def __call__(cls, x: Any = 0.0, y: float | None = None) -> Any:
        if y is not None:
            return type.__call__(cls, x, y)
        return type.__call__(cls, *x[:2]) if isinstance(x, _SEQUENCES) else type.__call__(cls, x)


class Vector(ExactVector, metaclass=_TakesPairs):
    """A `glm.dvec2` that is a copy of some state, and so refuses writes that would be lost.

    `node.position += (1, 0)` works, because it assigns a new vector to the node. `node.position.x += 1` raises.
    """

    __slots__ = ()

    if TYPE_CHECKING:

        def __init__(self, x: Pair | float = 0.0, y: float | None = None) -> None:
            """From two numbers, from a pair, or from one number for both parts."""

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            "this vector is a copy, so changing it would do nothing. Assign a whole one, "
            "as in `node.position += (1, 0)` or `body.velocity = (body.velocity.x, -300)`, or set `node.x`."
        )

    def __setitem__(self, index: int, value: object) -> NoReturn:
        self.__setattr__("", value)

    def __repr__(self) -> str:
        return f"Vector({self.x!r}, {self.y!r})"

    __str__ = __repr__


for _name in (*_ARITHMETIC, "matmul"):
    setattr(Vector, f"__i{_name}__", getattr(ExactVector, f"__{_name}__"))


vector_of: Callable[[float, float], Vector] = vars(type)["__call__"].__get__(Vector)
"""`Vector(x, y)` in half the time, for the engine's most frequent reads."""


def pair(value: Pair, what: str) -> tuple[float, float]:
    """Check that `value` is two finite numbers. `what` names it in the error."""
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError):
        raise TypeError(f"{what} must be a pair of numbers, such as (10, 20), not {value!r}") from None
    raise ValueError(f"{what} must be finite, not ({x}, {y})")


def number(value: float, what: str) -> float:
    """Check that `value` is a finite number. `what` names it in the error."""
    try:
        if math.isfinite(value):
            return float(value)
    except TypeError:
        raise TypeError(f"{what} must be a number, not {value!r}") from None
    raise ValueError(f"{what} must be finite, not {value}")


def not_negative(value: float, what: str) -> float:
    """Check that `value` is a finite number, 0 or more. `what` names it in the error."""
    if number(value, what) < 0:
        raise ValueError(f"{what} must be 0 or more, not {value}")
    return float(value)
