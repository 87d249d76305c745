"""Turn a caller's values into floats, or refuse them with a message that names the argument.

Public functions take the protocol types below rather than `float` and `tuple`, because compiled code checks those
itself, more strictly and with a message that names nothing.
"""

import math
from collections.abc import Iterable
from typing import Any, Final, SupportsFloat

Number = SupportsFloat
Pair = Iterable[SupportsFloat]

# Within these bounds, the products of several quantities that the sweeps and the solver form stay finite and non-zero.
LARGEST: Final = 1e30
SMALLEST: Final = 1e-30


def number(name: str, value: object) -> float:
    """Return `value` as a finite float."""
    if isinstance(value, float) and -LARGEST <= value <= LARGEST:
        return float(value)
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    convertible: Any = value
    try:
        result = float(convertible)
    except OverflowError:
        result = math.inf
    if not -LARGEST <= result <= LARGEST:
        raise ValueError(f"{name} must be finite (at most {LARGEST:g} in size), not {value!r}")
    return result


def positive(name: str, value: object) -> float:
    """Return `value` as a float above zero."""
    result = number(name, value)
    if result < SMALLEST:
        raise ValueError(f"{name} must be positive (at least {SMALLEST:g}), not {value!r}")
    return result


def non_negative(name: str, value: object) -> float:
    """Return `value` as a float that is zero or more."""
    result = number(name, value)
    if result < 0.0:
        raise ValueError(f"{name} must not be negative, but is {value!r}")
    return result


def fraction(name: str, value: object) -> float:
    """Return `value` as a float from 0 to 1."""
    result = number(name, value)
    if not 0.0 <= result <= 1.0:
        raise ValueError(f"{name} must be from 0 to 1, not {value!r}")
    return result


def pair(name: str, value: object) -> tuple[float, float]:
    """Return any two numbers (a tuple, a list, a vector, an array) as finite floats."""
    if isinstance(value, tuple) and len(value) == 2:
        return number(name, value[0]), number(name, value[1])
    iterable: Any = value
    try:
        x, y = iterable
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair of numbers such as (3, 4), not {value!r}") from None
    return number(name, x), number(name, y)


def direction(name: str, value: object) -> tuple[float, float]:
    """Return a pair that is not (0, 0), scaled to length 1."""
    x, y = pair(name, value)
    length = math.sqrt(x * x + y * y)
    if length < SMALLEST:
        raise ValueError(f"{name} must be a direction such as (0, -1), not {value!r}")
    return x / length, y / length


def limit(name: str, value: object) -> float:
    """Return `value` as a float above zero, which may be infinity."""
    return math.inf if isinstance(value, float) and value == math.inf else positive(name, value)


def points(name: str, value: object) -> list[tuple[float, float]]:
    """Return a sequence of pairs as a list."""
    if not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a sequence of pairs such as [(0, 0), (4, 0), (0, 3)], not {value!r}")
    return [pair(f"each of {name}", point) for point in value]
