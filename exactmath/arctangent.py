"""The inverse trigonometric functions, each as the angle of a point."""

import math
from typing import Final, SupportsFloat

from exactmath import constants as c
from exactmath.arithmetic import DOMAIN_ERROR, quotient, real, two_product, two_sum

_TINY: Final = 1e-9  # below this, atan(x) rounds to x
_SCALE: Final = 4.149515568880993e180  # 2**600


def atan(x: SupportsFloat) -> float:
    """The angle whose tangent is `x`, from -π/2 to π/2."""
    return atan2(x, 1.0)


def atan2(y: SupportsFloat, x: SupportsFloat) -> float:
    """The angle of the point `(x, y)`, from -π to π."""
    rise, run = real(y), real(x)
    if math.isnan(rise) or math.isnan(run):
        return math.nan
    height, width = abs(rise), abs(run)
    if math.isinf(height) or math.isinf(width):
        height, width = 1.0 if math.isinf(height) else 0.0, 1.0 if math.isinf(width) else 0.0
    elif height == 0.0:
        width = 1.0
    return math.copysign(_angle(height, 0.0, width, 0.0, math.copysign(1.0, run) < 0.0), rise)


def asin(x: SupportsFloat) -> float:
    """The angle whose sine is `x`, from -π/2 to π/2."""
    sine = real(x)
    if math.isnan(sine):
        return sine
    cosine, tail = _other_leg(sine)
    return math.copysign(_angle(abs(sine), 0.0, cosine, tail, False), sine)


def acos(x: SupportsFloat) -> float:
    """The angle whose cosine is `x`, from 0 to π."""
    cosine = real(x)
    if math.isnan(cosine):
        return cosine
    sine, tail = _other_leg(cosine)
    return _angle(sine, tail, abs(cosine), 0.0, cosine < 0.0)


def _other_leg(x: float) -> tuple[float, float]:
    """The head and tail of `sqrt(1 - x * x)`. The tail is a step of Newton's method."""
    if abs(x) > 1.0:
        raise ValueError(DOMAIN_ERROR)
    if abs(x) == 1.0:
        return 0.0, 0.0
    square, square_tail = two_product(x, x)
    rest, rest_tail = two_sum(1.0, -square)
    rest, rest_tail = two_sum(rest, rest_tail - square_tail)
    root = math.sqrt(rest)
    square, square_tail = two_product(root, root)
    return root, (rest - square - square_tail + rest_tail) / (2.0 * root)


def _angle(height: float, height_tail: float, width: float, width_tail: float, leftward: bool) -> float:
    """The angle of a point above the x axis, measured from the nearest axis."""
    if height > width:
        head, tail = _first_octant(width, width_tail, height, height_tail)
        quarters, sign = 1.0, 1.0 if leftward else -1.0
    else:
        head, tail = _first_octant(height, height_tail, width, width_tail)
        quarters, sign = 2.0 if leftward else 0.0, -1.0 if leftward else 1.0
    total, total_tail = two_sum(quarters * c.HALF_PI, sign * head)
    return total + (total_tail + (quarters * c.HALF_PI_TAIL + sign * tail))


def _first_octant(a: float, a_tail: float, b: float, b_tail: float) -> tuple[float, float]:
    """Two floats that add up to `atan(a / b)`, for `a` from 0 to `b`."""
    if a / b < _TINY:
        return a / b, 0.0
    if b > 1e150:  # only `atan2` gets this far out, and it has no tails to scale
        a, b = a / _SCALE, b / _SCALE
    elif b < 1e-150:
        a, b = a * _SCALE, b * _SCALE
    slope, tail = quotient(a, a_tail, b, b_tail)
    tail /= 1.0 + slope * slope
    if slope < 0.25:
        return slope, tail + _beyond_linear(slope)
    # atan(s) = atan(k) + atan((s - k) / (1 + s * k)), for the nearest k in the table.
    index = int(16.0 * slope + 0.5)
    knot = float(index) / 16.0
    rest = (slope - knot) / (1.0 + slope * knot)
    known, known_tail = c.ARCTANGENTS[index]
    return known, rest + (known_tail + tail + _beyond_linear(rest))


def _beyond_linear(x: float) -> float:
    """`atan(x) - x`, from -1/4 to 1/4."""
    z = x * x
    high = c.ATAN_5 + z * (c.ATAN_6 + z * (c.ATAN_7 + z * (c.ATAN_8 + z * c.ATAN_9)))
    return x * z * (c.ATAN_1 + z * (c.ATAN_2 + z * (c.ATAN_3 + z * (c.ATAN_4 + z * high))))
