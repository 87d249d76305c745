"""Sine, cosine and tangent: whole quarter turns are taken off the angle, and polynomials do the rest."""

import math
from typing import Final, SupportsFloat

from exactmath import constants as c
from exactmath.arithmetic import DOMAIN_ERROR, quotient, real, two_product, two_sum

_TINY: Final = 7e-9  # below this, sin(x) and tan(x) round to x, and cos(x) to 1
_QUARTER_PI: Final = 0.5 * c.HALF_PI
_LONG_ANGLE: Final = 1e6  # fewer than 2**20 quarter turns
_CANCELLED: Final = 4e-18  # a remainder below this share of its angle needs more of π than three floats hold


def sin(x: SupportsFloat) -> float:
    """The sine of an angle in radians."""
    return sincos(x)[0]


def cos(x: SupportsFloat) -> float:
    """The cosine of an angle in radians."""
    return sincos(x)[1]


def sincos(x: SupportsFloat) -> tuple[float, float]:
    """`(sin(x), cos(x))`, in the time of one of them."""
    return sincos_of_float(real(x))


def sincos_of_float(angle: float) -> tuple[float, float]:
    """`sincos` for compiled callers, which can then pass the angle without making an object of it."""
    if abs(angle) < _TINY:
        return angle, 1.0
    if abs(angle) <= _QUARTER_PI:
        return _kernel(angle, 0.0)
    quarters, head, tail = _reduced(abs(angle))
    sine, cosine = _kernel(head, tail)
    if quarters & 1:
        sine, cosine = cosine, -sine
    if quarters & 2:
        sine, cosine = -sine, -cosine
    return -sine if angle < 0.0 else sine, cosine


def tan(x: SupportsFloat) -> float:
    """The tangent of an angle in radians."""
    angle = real(x)
    if abs(angle) < _TINY:
        return angle
    quarters, head, tail = _reduced(abs(angle))
    # The kernel's sums, with the tails kept for the division.
    z, z_tail = two_product(head, head)
    cube, cube_tail = two_product(head, z)
    series = _sine_series(z)
    sine, sine_tail = two_sum(head, cube * series + ((cube_tail + head * z_tail) * series + tail * (1.0 - 0.5 * z)))
    rough, rough_tail = two_sum(1.0, -0.5 * z)
    cosine, cosine_tail = two_sum(rough, rough_tail - 0.5 * z_tail + (z * z * _cosine_series(z) - sine * tail))
    if quarters & 1:
        head, tail = quotient(-cosine, -cosine_tail, sine, sine_tail)
    else:
        head, tail = quotient(sine, sine_tail, cosine, cosine_tail)
    return -(head + tail) if angle < 0.0 else head + tail


def _sine_series(z: float) -> float:
    return c.SIN_1 + z * (c.SIN_2 + z * (c.SIN_3 + z * (c.SIN_4 + z * (c.SIN_5 + z * c.SIN_6))))


def _cosine_series(z: float) -> float:
    return c.COS_1 + z * (c.COS_2 + z * (c.COS_3 + z * (c.COS_4 + z * (c.COS_5 + z * c.COS_6))))


def _kernel(x: float, tail: float) -> tuple[float, float]:
    """The sine and cosine of `x + tail`, from -π/4 to π/4."""
    z = x * x
    rough = 1.0 - 0.5 * z
    sine = x + (x * z * _sine_series(z) + tail * rough)
    cosine = rough + ((1.0 - rough - 0.5 * z) + (z * z * _cosine_series(z) - x * tail))
    return sine, cosine


def _reduced(angle: float) -> tuple[int, float, float]:
    """The nearest count of quarter turns to a positive angle, and the head and tail of the remainder.

    This is Cody and Waite's method: π/2 comes in pieces, whose multiples are exact.
    """
    if angle < _LONG_ANGLE:
        quarters = int(angle / c.HALF_PI + 0.5)
        count = float(quarters)
        head, tail = two_sum(angle - count * c.HALF_PI_1, -count * c.HALF_PI_2)
        if abs(head) > angle * _CANCELLED:
            head, tail = two_sum(head, tail - count * c.HALF_PI_3)
            return quarters, head, tail
    if math.isinf(angle):
        raise ValueError(DOMAIN_ERROR)
    if math.isnan(angle):
        return 0, angle, angle
    return _reduced_in_integers(angle)


def _reduced_in_integers(angle: float) -> tuple[int, float, float]:
    half = c.LONG_HALF_PI >> 1
    quarters, excess = divmod(_fixed_point(angle) + half, c.LONG_HALF_PI)
    remainder, one = excess - half, _fixed_point(1.0)
    head = remainder / one
    return quarters & 3, head, (remainder - _fixed_point(head)) / one


def _fixed_point(x: float) -> int:
    numerator, denominator = x.as_integer_ratio()
    return (numerator << c.PI_BITS) // denominator
