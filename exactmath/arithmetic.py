"""Sums, products and quotients that keep their rounding errors.

A result is a *head*, which is the rounded value, and a *tail*, which is what the head lacks.
"""

import math
from typing import Final, SupportsFloat

DOMAIN_ERROR: Final = "math domain error"
RANGE_ERROR: Final = "math range error"
_SPLITTER: Final = 134217729.0  # 2**27 + 1


def real(value: SupportsFloat) -> float:
    """Convert an argument as `math` does. Compiled code refuses a numpy float32, and Python computes in it."""
    if isinstance(value, float):
        return float(value)
    return math.ldexp(value, 0)


def two_sum(a: float, b: float) -> tuple[float, float]:
    """Knuth's exact sum."""
    head = a + b
    from_b = head - a
    return head, (a - (head - from_b)) + (b - from_b)


def two_product(a: float, b: float) -> tuple[float, float]:
    """Dekker's exact product, which splits each factor into halves of 26 bits. Both must be below 1e300."""
    scaled_a, scaled_b = a * _SPLITTER, b * _SPLITTER
    high_a, high_b = scaled_a - (scaled_a - a), scaled_b - (scaled_b - b)
    low_a, low_b = a - high_a, b - high_b
    head = a * b
    return head, high_a * high_b - head + high_a * low_b + low_a * high_b + low_a * low_b


def quotient(a: float, a_tail: float, b: float, b_tail: float) -> tuple[float, float]:
    """One step of long division beyond `a / b`."""
    head = a / b
    product, product_tail = two_product(head, b)
    return head, (a - product - product_tail + a_tail - head * b_tail) / b
