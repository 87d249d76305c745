"""Vectors go in as any pair, and come back as pyglm vectors that cannot be changed in place.

pyglm reads the numbers of a tuple or a list as 32-bit floats, even for a `dvec2`, so the operators here convert them
first. Its functions may fuse a multiply and an add, so the methods here work in Python's floats.
"""

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, SupportsFloat, SupportsInt

from pyglm.glm import dvec2

import exactmath

Pair = Iterable[float]
"""Two numbers: a tuple, a list, a pyglm vector, a numpy array."""

_Number = SupportsFloat | SupportsInt
_SEQUENCES = (tuple, list)


class _TakesPairs(type):
    """Converts a pair for `Vector`'s constructor. An `__init__` could, but would slow `vector_of` down as well."""

    def __call__(cls, x: Any = 0.0, y: float | None = None) -> Any:
        if y is not None:
            return type.__call__(cls, x, y)
        return type.__call__(cls, *x[:2]) if isinstance(x, _SEQUENCES) else type.__call__(cls, x)


class Vector(dvec2, metaclass=_TakesPairs):
    """A `glm.dvec2` whose arithmetic and methods take any pair, and give the same bits on every platform.

    It is often a copy of some state, and so refuses writes that would be lost. `node.position += (1, 0)` works, because
    it assigns a new vector to the node. `node.position.x += 1` raises. The result of an operator or a method is a
    `Vector` that can be changed in place. Angles are in radians, clockwise from the x axis, as a node's rotation is.
    """

    __slots__ = ()
    __hash__ = dvec2.__hash__

    if TYPE_CHECKING:

        def __init__(self, x: Pair | float = 0.0, y: float | None = None) -> None:
            """From two numbers, from a pair, or from one number for both parts."""

        def __add__(self, other: "Iterable[_Number] | _Number") -> "Vector": ...
        def __mul__(self, other: "Iterable[_Number] | _Number") -> "Vector": ...  # type: ignore[override]
        def __neg__(self) -> "Vector": ...

        __radd__ = __iadd__ = __sub__ = __rsub__ = __isub__ = __add__
        __truediv__ = __rtruediv__ = __itruediv__ = __floordiv__ = __rfloordiv__ = __ifloordiv__ = __add__
        __mod__ = __rmod__ = __imod__ = __pow__ = __rpow__ = __ipow__ = __add__
        __rmul__ = __imul__ = __mul__  # type: ignore[assignment]
        __pos__ = __abs__ = __neg__

    def length(self) -> float:
        return math.hypot(self.x, self.y)

    def length_squared(self) -> float:
        x, y = self.x, self.y
        return x * x + y * y

    def normalized(self) -> "Vector":
        """The same direction, with a length of 1. (0, 0) stays as it is."""
        length = self.length() or 1.0
        return _result(self.x / length, self.y / length)

    def limit_length(self, length: float = 1.0) -> "Vector":
        """Shortened to `length`, if it is longer."""
        limit, own = not_negative(length, "length"), self.length()
        return _result(self.x / own * limit, self.y / own * limit) if own > limit else _result(self.x, self.y)

    def distance_to(self, to: Pair) -> float:
        x, y = pair(to, "the other point")
        return math.hypot(x - self.x, y - self.y)

    def distance_squared_to(self, to: Pair) -> float:
        x, y = pair(to, "the other point")
        x, y = x - self.x, y - self.y
        return x * x + y * y

    def direction_to(self, to: Pair) -> "Vector":
        """Towards another point, with a length of 1. It is (0, 0) if the points are the same."""
        x, y = pair(to, "the other point")
        x, y = x - self.x, y - self.y
        length = math.hypot(x, y) or 1.0
        return _result(x / length, y / length)

    def dot(self, other: Pair) -> float:
        x, y = pair(other, "the other vector")
        return self.x * x + self.y * y

    def cross(self, other: Pair) -> float:
        """The signed area of the two vectors' parallelogram, which is positive if `other` is clockwise from this."""
        x, y = pair(other, "the other vector")
        return self.x * y - self.y * x

    def angle(self) -> float:
        """From -π to π. It is 0 for (0, 0)."""
        return _angle(self.x, self.y)

    def angle_to(self, to: Pair) -> float:
        """The turn from this vector's direction to the other's, from -π to π."""
        other = pair(to, "the other vector")
        return _angle(self.dot(other), self.cross(other))

    def angle_to_point(self, to: Pair) -> float:
        """The rotation with which a node at this point faces the other."""
        x, y = pair(to, "the other point")
        return _angle(x - self.x, y - self.y)

    def rotated(self, angle: float) -> "Vector":
        sin, cos = exactmath.sincos(number(angle, "angle"))
        x, y = self.x, self.y
        return _result(x * cos - y * sin, x * sin + y * cos)

    def orthogonal(self) -> "Vector":
        """Turned anticlockwise by exactly a quarter: `(y, -x)`."""
        return _result(self.y, -self.x)

    def lerp(self, to: Pair, weight: float) -> "Vector":
        """The point that share of the way to another. It is exactly this at 0 and `to` at 1, and goes on past both."""
        (x, y), share = pair(to, "the other point"), number(weight, "weight")
        if share == 1.0:
            return _result(x, y)
        return _result(self.x + (x - self.x) * share, self.y + (y - self.y) * share)

    def move_toward(self, to: Pair, delta: float) -> "Vector":
        """Moved by `delta` towards another point, and never past it. A negative `delta` moves away."""
        (x, y), step = pair(to, "the other point"), number(delta, "delta")
        across, down = x - self.x, y - self.y
        gap = math.hypot(across, down)
        if gap <= step or not gap:
            return _result(x, y)
        return _result(self.x + across / gap * step, self.y + down / gap * step)

    def project(self, onto: Pair) -> "Vector":
        """The part of it that lies along another vector, of any length. Nothing lies along (0, 0)."""
        x, y = pair(onto, "the other vector")
        share = (self.x * x + self.y * y) / (x * x + y * y or 1.0)
        return _result(x * share, y * share)

    def slide(self, normal: Pair) -> "Vector":
        """The part of it that runs along a surface with that normal."""
        return self - self.project(normal)

    def bounce(self, normal: Pair) -> "Vector":
        """As it leaves a surface with that normal, at the same speed."""
        return self - self.project(normal) * 2.0

    def reflect(self, line: Pair) -> "Vector":
        """Its mirror image in a line of that direction. For a surface's normal, use `bounce`."""
        return self.project(line) * 2.0 - self

    def clamp(self, low: Pair, high: Pair) -> "Vector":
        """The nearest point of the rectangle between two corners."""
        (left, top), (right, bottom) = pair(low, "low"), pair(high, "high")
        if left > right or top > bottom:
            raise ValueError(f"low must not be above high in either part: ({left}, {top}) and ({right}, {bottom})")
        return _result(min(max(self.x, left), right), min(max(self.y, top), bottom))

    def snapped(self, step: Pair | float) -> "Vector":
        """Each part at its nearest multiple of `step`, with halves going up. A step of 0 leaves its part alone."""
        across, down = pair(step if isinstance(step, Iterable) else (step, step), "step")
        return _result(_snapped(self.x, abs(across)), _snapped(self.y, abs(down)))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            "this vector is a copy, so changing it would do nothing. Assign a whole one, "
            "as in `node.position += (1, 0)` or `body.velocity = (body.velocity.x, -300)`, or set `node.x`."
        )

    def __setitem__(self, index: int, value: object) -> None:
        self.__setattr__("", value)

    def __repr__(self) -> str:
        return f"Vector({self.x!r}, {self.y!r})"

    __str__ = __repr__


class MutableVector(Vector):
    """What an operator or a method gives. It is nobody's state, so it can be changed in place."""

    __slots__ = ()


vector_of: Callable[[float, float], Vector] = vars(type)["__call__"].__get__(Vector)
"""`Vector(x, y)` in half the time, for the engine's most frequent reads."""
_result: Callable[..., Vector] = vars(type)["__call__"].__get__(MutableVector)


def _angle(x: float, y: float) -> float:
    return exactmath.atan2(y, x) if x or y else 0.0


def _snapped(value: float, step: float) -> float:
    return math.floor(value / step + 0.5) * step if step else value


def _remainder(left: Any, right: Any) -> Any:
    return left - right * (left // right)


def _power(left: Any, right: Any) -> Any:
    return dvec2(exactmath.pow(left.x, right.x), exactmath.pow(left.y, right.y))


def _binary(operator: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(vector: dvec2, operand: Any) -> Any:
        if isinstance(operand, _SEQUENCES) and len(operand) == 2:
            try:
                operand = dvec2(*operand)
            except TypeError:  # such as (None, None), which is simply unequal
                return NotImplemented
        result = operator(vector, operand)
        return _result(result) if type(result) is dvec2 else result

    return apply


def _scaling(multiply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Most products are with a plain number, and those are quicker without pyglm's operator."""

    def apply(vector: dvec2, operand: Any) -> Any:
        if type(operand) is float or type(operand) is int:
            x, y = vector
            return _result(x * operand, y * operand)
        return multiply(vector, operand)

    return apply


def _unary(operator: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda vector: _result(operator(vector))


def _forms_of(name: str, operation: Callable[[dvec2, dvec2], Any]) -> dict[str, Callable[[Any, Any], Any]]:
    """The plain, reflected and in-place methods of an operator that pyglm does not work out exactly."""

    def apply(left: Any, right: Any) -> Any:
        try:
            left, right = dvec2(left), dvec2(right)
        except TypeError:
            return NotImplemented
        return operation(left, right)

    def in_place(vector: dvec2, operand: Any) -> Any:
        if type(result := apply(vector, operand)) is not dvec2:
            return result
        vector.x, vector.y = result
        return vector

    return {name: apply, f"r{name}": lambda vector, operand: apply(operand, vector), f"i{name}": in_place}


def _install_operators() -> None:
    exact = (side + name for name in ("add", "sub", "mul", "truediv", "floordiv") for side in ("", "r", "i"))
    operators = {name: getattr(dvec2, f"__{name}__") for name in ("eq", "ne", *exact)}
    operators |= _forms_of("mod", _remainder) | _forms_of("pow", _power)
    operators |= _forms_of("matmul", lambda left, right: left.x * right.x + left.y * right.y)
    operators |= _forms_of("divmod", lambda left, right: (_result(left // right), _result(_remainder(left, right))))
    del operators["idivmod"]
    for name, operator in operators.items():
        # Without an in-place form of its own, `Vector` would inherit pyglm's.
        setattr(Vector, f"__{name}__", _binary(operators[name.removeprefix("i")]))
        if name.startswith("i"):
            setattr(MutableVector, f"__{name}__", _binary(operator))
    for name in "__mul__", "__rmul__":
        setattr(Vector, name, _scaling(getattr(Vector, name)))
    for name in "neg", "pos", "abs":
        setattr(Vector, f"__{name}__", _unary(getattr(dvec2, f"__{name}__")))
    for name in "__setattr__", "__setitem__":
        setattr(MutableVector, name, getattr(dvec2, name))


_install_operators()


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
