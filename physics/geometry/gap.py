"""The signed distance between two outlines, and the direction in which it grows.

This is the only test for a pair of shapes. The sweeps need one property of it: the distance is a convex function of
the shapes' offset, and the normal is its gradient. Throughout, (dx, dy) is a's position minus b's.
"""

import math
from typing import Final

from mypy_extensions import i64

from physics.geometry.outline import INFINITY, Outline

# The cosine above which two normals are the same but for rounding.
PARALLEL: Final = 1.0 - 1e-12


class Gap:
    """The result of the latest measurement, kept in fields so that measuring allocates nothing."""

    def __init__(self) -> None:
        # Negative for an overlap. Off two polygons' corners it is the distance between faces, which is a lower bound.
        self.distance = 0.0
        # From b at a.
        self.nx = 0.0
        self.ny = 0.0
        # Set by `glance`: whether it had a choice of faces.
        self.cornered = False

    def measure(self, a: Outline, b: Outline, dx: float, dy: float) -> None:
        if a.round and b.round:
            self._from_point(dx, dy)
            self.distance -= a.radius + b.radius
        elif a.round:
            self._from_polygon(b, dx, dy)
            self.distance -= a.radius
        elif b.round:
            self._from_polygon(a, -dx, -dy)
            self._set(self.distance - b.radius, -self.nx, -self.ny)
        elif a.upright and b.upright:
            self._from_sides(dx, dy, abs(dx) - a.half_width - b.half_width, abs(dy) - a.half_height - b.half_height)
        else:
            self.distance = -INFINITY
            for face in range(a.count + b.count):
                distance, nx, ny = _across_face(a, b, dx, dy, face)
                if distance > self.distance:
                    self._set(distance, nx, ny)

    def glance(self, a: Outline, b: Outline, dx: float, dy: float, vx: float, vy: float, slop: float) -> None:
        """Measure, but where corner meets corner choose the face that least opposes the relative velocity (vx, vy).

        Faces within `slop` of the best count as a tie. This is what lets a box slide over the join of two others.
        """
        self.measure(a, b, dx, dy)
        self.cornered = False
        if a.round or b.round:
            return
        tied = self.distance - slop
        if a.upright and b.upright:
            beside = abs(dx) - a.half_width - b.half_width
            above = abs(dy) - a.half_height - b.half_height
            if beside < tied or above < tied:
                return
        for face in range(a.count + b.count):
            distance, nx, ny = _across_face(a, b, dx, dy, face)
            if distance < tied:
                continue
            self.cornered = self.cornered or nx * self.nx + ny * self.ny < PARALLEL
            if nx * vx + ny * vy > self.nx * vx + self.ny * vy:
                self._set(distance, nx, ny)

    def _set(self, distance: float, nx: float, ny: float) -> None:
        self.distance = distance
        self.nx = nx
        self.ny = ny

    def _from_point(self, x: float, y: float) -> None:
        length = math.sqrt(x * x + y * y)
        if length > 0.0:
            self._set(length, x / length, y / length)
        else:
            self._set(0.0, 0.0, -1.0)

    def _from_sides(self, x: float, y: float, beside: float, above: float) -> None:
        if beside > above:
            self._set(beside, 1.0 if x > 0.0 else -1.0, 0.0)
        else:
            self._set(above, 0.0, 1.0 if y > 0.0 else -1.0)

    def _from_polygon(self, polygon: Outline, x: float, y: float) -> None:
        """Measure from a polygon to the point (x, y)."""
        if polygon.upright:
            beside, above = abs(x) - polygon.half_width, abs(y) - polygon.half_height
            if beside > 0.0 and above > 0.0:
                self._from_point(math.copysign(beside, x), math.copysign(above, y))
            else:
                self._from_sides(x, y, beside, above)
            return
        self.distance = -INFINITY
        face: i64 = 0
        for i in range(polygon.count):
            nx, ny = polygon.normal_xs[i], polygon.normal_ys[i]
            distance = (x - polygon.xs[i]) * nx + (y - polygon.ys[i]) * ny
            if distance > self.distance:
                self._set(distance, nx, ny)
                face = i
        if self.distance <= 0.0:
            return
        # Past either end of the face, which runs along (-ny, nx), the corner is the nearest point.
        end = (face + 1) % polygon.count
        if (y - polygon.ys[face]) * self.nx < (x - polygon.xs[face]) * self.ny:
            self._from_point(x - polygon.xs[face], y - polygon.ys[face])
        elif (y - polygon.ys[end]) * self.nx > (x - polygon.xs[end]) * self.ny:
            self._from_point(x - polygon.xs[end], y - polygon.ys[end])


def _across_face(a: Outline, b: Outline, dx: float, dy: float, face: i64) -> tuple[float, float, float]:
    """The distance between two polygons along the normal of one face (b's are numbered first), and that normal."""
    if face < b.count:
        nx, ny = b.normal_xs[face], b.normal_ys[face]
        extents = b.xs[face] * nx + b.ys[face] * ny + a.extent(-nx, -ny)
    else:
        face -= b.count
        nx, ny = -a.normal_xs[face], -a.normal_ys[face]
        extents = b.extent(nx, ny) - a.xs[face] * nx - a.ys[face] * ny
    return dx * nx + dy * ny - extents, nx, ny


def touch_point(a: Outline, b: Outline, dx: float, dy: float, nx: float, ny: float, slop: float) -> tuple[float, float]:
    """Where two outlines touch along the normal (nx, ny), relative to b: for two faces, the middle of the overlap."""
    if a.round:
        return dx - nx * a.radius, dy - ny * a.radius
    if b.round:
        return nx * b.radius, ny * b.radius
    # In the frame of the normal and its tangent (-ny, nx). Seen from a, both are reversed.
    shift = dy * nx - dx * ny
    a_low, a_high = _leading_span(a, -nx, -ny, slop)
    b_low, b_high = _leading_span(b, nx, ny, slop)
    along = (max(shift - a_high, b_low) + min(shift - a_low, b_high)) / 2.0
    out = b.extent(nx, ny)
    return out * nx - along * ny, out * ny + along * nx


def _leading_span(polygon: Outline, nx: float, ny: float, slop: float) -> tuple[float, float]:
    """The range, along the tangent (-ny, nx), of the corners that are furthest along the normal."""
    front = polygon.extent(nx, ny) - slop
    low, high = INFINITY, -INFINITY
    for i in range(polygon.count):
        x, y = polygon.xs[i], polygon.ys[i]
        if x * nx + y * ny >= front:
            low = min(low, y * nx - x * ny)
            high = max(high, y * nx - x * ny)
    return low, high
