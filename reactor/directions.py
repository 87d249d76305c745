"""Between vectors and angles. An angle is in radians, clockwise from the x axis, as a node's rotation is."""

import math

from exactmath import sincos
from reactor.vectors import Pair, Vector, number, pair, vector_of


def direction(start: Pair, end: Pair) -> Vector:
    """From one point towards another, of length 1. It is (0, 0) if they are the same."""
    if isinstance(start, Vector) and isinstance(end, Vector):  # which need no checks, unless the gap is not finite
        across, down = end.x - start.x, end.y - start.y
        if 0.0 < (gap := math.hypot(across, down)) < math.inf:
            return vector_of(across / gap, down / gap)
    (from_x, from_y), (to_x, to_y) = pair(start, "start"), pair(end, "end")
    gap = math.hypot(to_x - from_x, to_y - from_y) or 1
    return vector_of((to_x - from_x) / gap, (to_y - from_y) / gap)


def angle_of(vector: Pair) -> float:
    """From -π to π. It is 0 for (0, 0)."""
    return vector_of(*pair(vector, "the vector")).angle()


def polar(angle: float, length: float = 1) -> Vector:
    """The vector of that angle and length."""
    (sin, cos), length = sincos(number(angle, "angle")), number(length, "length")
    return vector_of(length * cos, length * sin)
