"""Slow geometry on complex numbers, which shares no code with the package, to check it against."""

import cmath
import math

from physics import Body, Shape

Convex = tuple[list[complex], float]


def _dot(p: complex, q: complex) -> float:
    return (p.conjugate() * q).real


def _cross(p: complex, q: complex) -> float:
    return (p.conjugate() * q).imag


def placed(shape: Shape, position: tuple[float, float], rotation: float = 0) -> list[Convex]:
    origin, turn = complex(*position), cmath.rect(1, rotation)
    return [([origin + turn * complex(*corner) for corner in corners], radius) for corners, radius in shape.parts]


def parts_of(body: Body) -> list[Convex]:
    return placed(body.shape, body.position, body.rotation)


def _edges(corners: list[complex]) -> list[tuple[complex, complex]]:
    return [(corners[i - 1], corners[i]) for i in range(len(corners)) if corners[i - 1] != corners[i]]


def _between(a: Convex, b: Convex) -> float:
    """The widest gap between the two along any edge's normal or any line through a corner of each."""
    (ours, our_radius), (theirs, their_radius) = a, b
    axes = [(q - p) * turn for p, q in _edges(ours) + _edges(theirs) for turn in (1j, -1j)]
    axes += [p - q for p in ours for q in theirs if p != q]
    gaps = [(min(_dot(n, p) for p in ours) - max(_dot(n, q) for q in theirs)) / abs(n) for n in axes]
    return max(gaps, default=0) - our_radius - their_radius


def distance(ours: list[Convex], theirs: list[Convex]) -> float:
    """Positive for shapes that are apart and negative for ones that overlap."""
    return min(_between(a, b) for a in ours for b in theirs)


def separation(a: Body, b: Body) -> float:
    return distance(parts_of(a), parts_of(b))


def ray_fraction(body: Body, start: tuple[float, float], end: tuple[float, float]) -> float:
    """How far along a segment it enters a body, or infinity."""
    origin = complex(*start)
    along = complex(*end) - origin
    if along == 0 or distance([([origin], 0)], parts_of(body)) < 0:
        return math.inf
    fractions = []
    for corners, radius in parts_of(body):
        for corner in corners if radius else []:
            centre = (corner - origin) / along
            half_chord_squared = (radius / abs(along)) ** 2 - centre.imag**2
            if half_chord_squared >= 0:
                fractions.append(centre.real - math.sqrt(half_chord_squared))
        for p, q in _edges(corners):
            edge = q - p
            offset = p - 1j * radius * edge / abs(edge) - origin
            if _cross(along, edge) != 0 and 0 <= _cross(offset, along) / _cross(along, edge) <= 1:
                fractions.append(_cross(offset, edge) / _cross(along, edge))
    return min((f for f in fractions if 0 <= f <= 1), default=math.inf)
