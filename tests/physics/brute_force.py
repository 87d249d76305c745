"""Slow geometry on complex numbers, which shares no code with the package, to check it against."""

import cmath
import math

from physics import Body, Circle


def _dot(p: complex, q: complex) -> float:
    return (p.conjugate() * q).real


def _cross(p: complex, q: complex) -> float:
    return (p.conjugate() * q).imag


def _corners(box: Body) -> list[complex]:
    x, y = box.shape.width / 2, box.shape.height / 2
    turn = cmath.rect(1, box.rotation)
    return [complex(*box.position) + turn * complex(*corner) for corner in [(x, y), (-x, y), (-x, -y), (x, -y)]]


def _distance_to(body: Body, point: complex) -> float:
    """Negative inside."""
    local = (point - complex(*body.position)) * cmath.rect(1, -body.rotation)
    if isinstance(body.shape, Circle):
        return abs(local) - body.shape.radius
    x, y = abs(local.real) - body.shape.width / 2, abs(local.imag) - body.shape.height / 2
    return math.hypot(x, y) if x > 0 and y > 0 else max(x, y)


def separation(a: Body, b: Body) -> float:
    """Positive for bodies that are apart and negative for ones that overlap."""
    for circle, other in ((a, b), (b, a)):
        if isinstance(circle.shape, Circle):
            return _distance_to(other, complex(*circle.position)) - circle.shape.radius
    axes = [cmath.rect(1, body.rotation) * 1j**quarter for body in (a, b) for quarter in range(4)]
    ours, theirs = _corners(a), _corners(b)
    return max(min(_dot(axis, p) for p in ours) - max(_dot(axis, p) for p in theirs) for axis in axes)


def ray_fraction(body: Body, start: tuple[float, float], end: tuple[float, float]) -> float:
    """How far along a segment it enters a body, or infinity."""
    origin = complex(*start)
    along = complex(*end) - origin
    if along == 0 or _distance_to(body, origin) < 0:
        return math.inf
    fractions = []
    if isinstance(body.shape, Circle):
        centre = (complex(*body.position) - origin) / along
        half_chord_squared = (body.shape.radius / abs(along)) ** 2 - centre.imag**2
        if half_chord_squared >= 0:
            fractions.append(centre.real - math.sqrt(half_chord_squared))
    else:
        corners = _corners(body)
        for i in range(4):
            edge, offset = corners[i] - corners[i - 1], corners[i - 1] - origin
            if _cross(along, edge) != 0 and 0 <= _cross(offset, along) / _cross(along, edge) <= 1:
                fractions.append(_cross(offset, edge) / _cross(along, edge))
    return min((f for f in fractions if 0 <= f <= 1), default=math.inf)
