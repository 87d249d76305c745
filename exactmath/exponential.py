"""Exponentials, logarithms and powers: a table gives a nearby value, and a polynomial the rest."""

import math
from typing import Final, SupportsFloat

from exactmath import constants as c
from exactmath.arithmetic import DOMAIN_ERROR, RANGE_ERROR, quotient, real, two_product, two_sum

_OUT_OF_RANGE: Final = 750.0  # exp(x) overflows above this, and is 0 below its negative


def exp(x: SupportsFloat) -> float:
    """e to the power of `x`."""
    power = real(x)
    if math.isnan(power) or power == math.inf:
        return power
    return _exp(power, 0.0)


def expm1(x: SupportsFloat) -> float:
    """`exp(x) - 1`, without the loss of digits near 0."""
    power = real(x)
    if power == 0.0:
        return power
    if abs(power) < 0.25:
        return power + _beyond_linear(power)
    if not abs(power) < 50.0:
        return exp(power) - 1.0
    twos, head, tail = _exp_parts(power, 0.0)
    scale = math.ldexp(1.0, twos)
    total, total_tail = two_sum(head * scale, -1.0)
    return total + (total_tail + tail * scale)


def log(x: SupportsFloat, base: SupportsFloat | None = None) -> float:
    """The natural logarithm. With a `base` it is `log(x) / log(base)`, which `log2` and `log10` improve on."""
    natural = _scaled_log(x, 1.0, 0.0)
    return natural if base is None else natural / _scaled_log(base, 1.0, 0.0)


def log2(x: SupportsFloat) -> float:
    """The logarithm to base 2, which is exact for a power of 2."""
    return _scaled_log(x, c.LOG2_E, c.LOG2_E_TAIL)


def log10(x: SupportsFloat) -> float:
    """The logarithm to base 10, which is exact for a power of 10."""
    return _scaled_log(x, c.LOG10_E, c.LOG10_E_TAIL)


def pow(x: SupportsFloat, y: SupportsFloat) -> float:
    """`x` to the power of `y`, in place of `x ** y`. It is exact wherever a float can hold the true result."""
    base, power = real(x), real(y)
    if power == 0.0 or base == 1.0:
        return 1.0
    if math.isnan(base) or math.isnan(power):
        return math.nan
    size = abs(base)
    if math.isinf(power):
        return 1.0 if size == 1.0 else math.inf if (size > 1.0) == (power > 0.0) else 0.0
    sign = 1.0
    if math.copysign(1.0, base) < 0.0:
        parity = abs(power) % 2.0
        if parity == 1.0:
            sign = -1.0
        elif parity != 0.0 and 0.0 < size < math.inf:
            raise ValueError(DOMAIN_ERROR)
    if size == 0.0 and power < 0.0:
        raise ValueError(DOMAIN_ERROR)
    if size == 0.0 or math.isinf(size):
        return sign * (size if power > 0.0 else 0.0)
    return sign * _positive_pow(size, power)


def _positive_pow(base: float, power: float) -> float:
    if base == 1.0:
        return 1.0
    # Where one operation gives the power, that is correctly rounded.
    if power == 2.0:
        return _in_range(base * base)
    if power == -1.0:
        return _in_range(1.0 / base)
    if power == 0.5:
        return math.sqrt(base)
    fraction, twos = math.frexp(base)
    head, tail = _log(fraction, twos)
    product, product_tail = two_product(head, power)  # the tail overflows only where `_exp` ignores it
    return _exp(product, product_tail + tail * power)


def _in_range(result: float) -> float:
    if math.isinf(result):
        raise OverflowError(RANGE_ERROR)
    return result


def _exp(x: float, x_tail: float) -> float:
    if abs(x) > _OUT_OF_RANGE:
        return _in_range(math.inf if x > 0.0 else 0.0)
    twos, head, tail = _exp_parts(x, x_tail)
    if twos > -1022:
        return math.ldexp(head + tail, twos)  # which raises on overflow
    # A multiplication rounds to a subnormal number correctly, and some systems' `ldexp` does not.
    return math.ldexp(head + tail, twos + 100) * math.ldexp(1.0, -100)


def _exp_parts(x: float, x_tail: float) -> tuple[int, float, float]:
    """`(n, a, b)` such that `exp(x + x_tail)` is `2**n * (a + b)`."""
    steps = math.floor(x * (32.0 * c.LOG2_E) + 0.5)
    twos = float(steps) / 32.0
    rest, rest_tail = two_sum(x - twos * c.LN2_1, x_tail - twos * c.LN2_2)
    known, known_tail = c.POWERS_OF_TWO[steps & 31]
    linear, linear_tail = two_product(known, rest)
    head, tail = two_sum(known, linear)
    return steps >> 5, head, tail + linear_tail + known_tail * (1.0 + rest) + known * (rest_tail + _beyond_linear(rest))


def _beyond_linear(x: float) -> float:
    """`exp(x) - 1 - x`, from -1/4 to 1/4."""
    high = c.EXP_6 + x * (c.EXP_7 + x * (c.EXP_8 + x * (c.EXP_9 + x * (c.EXP_10 + x * c.EXP_11))))
    return x * x * (c.EXP_1 + x * (c.EXP_2 + x * (c.EXP_3 + x * (c.EXP_4 + x * (c.EXP_5 + x * high)))))


def _scaled_log(x: SupportsFloat, factor: float, factor_tail: float) -> float:
    shift = 0
    if isinstance(x, int) and x.bit_length() > 1000:  # as in `math`, an integer may be too large for a float
        shift = x.bit_length() - 1000
        x = x >> shift
    value = real(x)
    if value <= 0.0:
        raise ValueError(DOMAIN_ERROR)
    if not value < math.inf:
        return value
    fraction, twos = math.frexp(value)
    head, tail = _log(fraction, twos + shift)
    product, product_tail = two_product(head, factor)
    return product + (product_tail + (tail * factor + head * factor_tail))


def _log(fraction: float, twos: int) -> tuple[float, float]:
    """The head and tail of `log(fraction * 2**twos)`, to the 66 bits that `pow` needs, for what `frexp` gives."""
    if fraction < 0.71:
        fraction, twos = 2.0 * fraction, twos - 1
    # f / k = (1 + s) / (1 - s) where s = (f - k) / (f + k), for the nearest k in the table.
    index = int(32.0 * fraction + 0.5)
    knot = float(index) / 32.0
    total, total_tail = two_sum(fraction, knot)
    s, s_tail = quotient(fraction - knot, 0.0, total, total_tail)
    z = s * s
    series = s * z * (c.LOG_1 + z * (c.LOG_2 + z * (c.LOG_3 + z * c.LOG_4)))
    known, known_tail = c.LOGARITHMS[index - 23]
    coarse, coarse_tail = two_sum(float(twos) * c.LN2_1, known)
    head, tail = two_sum(coarse, 2.0 * s)
    small = coarse_tail + tail + known_tail + float(twos) * c.LN2_2 + 2.0 * s_tail * (1.0 + z)
    return two_sum(head, small + series)
