"""Flat geometries, as Tiled draws them and before they become physics shapes."""

import contextlib
import functools
import itertools
import math
from typing import NamedTuple

from exactmath import atan2, sincos
from nodes.core.affine import IDENTITY, Affine, Area, Point, Rectangle, bounds_of
from nodes.core.polygons.delaunay import triangles
from nodes.core.polygons.rings import area, union
from nodes.core.polygons.sweep import on_grid, scale_for, sides, sweep
from physics import Box, Capsule, Chain, Circle, Compound, Polygon, Shape
from reactor import Vector, direction

MOST_CORNERS = 1_000
_SIDES_OF_A_CIRCLE = 24
_DIGITS = 9  # to which points are rounded, so that a quarter turn leaves a rectangle a rectangle


class Geometry(NamedTuple):
    """A polygon, or a line if it is not `closed`. With a `radius` it is a circle or a capsule, of one point or two."""

    points: tuple[Point, ...]
    closed: bool = True
    radius: float = 0.0

    def mapped(self, to: Affine) -> "Geometry":
        across, down = math.hypot(to.a, to.b), math.hypot(to.c, to.d)
        keeps_circles = math.isclose(across, down) and math.isclose(across * down, abs(to.determinant))
        points = map(to.point, self.points if keeps_circles else self.outline)
        rounded = tuple((round(x, _DIGITS) + 0.0, round(y, _DIGITS) + 0.0) for x, y in points)
        return Geometry(rounded, self.closed, self.radius * across if keeps_circles else 0.0)

    @property
    def outline(self) -> tuple[Point, ...]:
        """Its corners, with short sides in place of curves."""
        if not self.radius:
            return self.points
        first, last = self.points[0], self.points[-1]
        spoke = (direction(first, last) if last != first else Vector(1, 0)) * self.radius
        turns = [math.pi * (2 * side / _SIDES_OF_A_CIRCLE - 0.5) for side in range(_SIDES_OF_A_CIRCLE // 2 + 1)]
        half = [spoke.rotated(turn) for turn in turns[: -1 if last == first else None]]
        return *((last[0] + x, last[1] + y) for x, y in half), *((first[0] - x, first[1] - y) for x, y in half)

    @property
    def middle(self) -> Point:
        left, top, right, bottom = bounds_of(self.points)
        return (left + right) / 2, (top + bottom) / 2

    @property
    def box(self) -> Area | None:
        """Its bounds, if it fills them."""
        if self.radius or not self.closed or len(self.points) != 4:
            return None
        pairs = zip(self.points, self.points[1:] + self.points[:1], strict=True)
        upright = all((x == next_x) != (y == next_y) for (x, y), (next_x, next_y) in pairs)
        return bounds_of(self.points) if upright and len(set(self.points)) == 4 else None


def rectangle(left: float, top: float, right: float, bottom: float) -> Geometry:
    return Geometry(((left, top), (right, top), (right, bottom), (left, bottom)))


def capsule(width: float, height: float) -> Geometry:
    """A capsule with the top-left corner of its box at the origin."""
    radius = min(abs(width), abs(height)) / 2
    x, y = math.copysign(radius, width), math.copysign(radius, height)
    return Geometry(tuple(dict.fromkeys([(x, y), (width - x, height - y)])), radius=radius)


def ellipse(width: float, height: float) -> Geometry:
    return capsule(1, 1).mapped(Affine(a=width, d=height))


def as_rectangle(bounds: Area) -> Rectangle:
    left, top, right, bottom = bounds
    return left, top, right - left, bottom - top


def then(first: Affine, second: Affine) -> Affine:
    """One transform after the other."""
    across, down = second.direction((first.a, first.b)), second.direction((first.c, first.d))
    return Affine(*across, *down, *second.point((first.x, first.y)))


def turn(angle: float, origin: Point = (0.0, 0.0)) -> Affine:
    """The transform that turns by an angle, and then shifts to `origin`."""
    sin, cos = sincos(angle)
    return Affine(cos, sin, -sin, cos, *origin)


@functools.lru_cache(maxsize=4096)
def shape_of(geometries: tuple[Geometry, ...], to: Affine) -> Shape | None:
    """The geometries as one physics shape, or None if they are mere points."""
    shapes = [shape for geometry in geometries if (shape := _shape(geometry.mapped(to))) is not None]
    return None if not shapes else shapes[0] if len(shapes) == 1 else Compound(*shapes)


def convex_parts(geometry: Geometry) -> int:
    """How many convex parts a geometry's physics shape has. A mere point has none."""
    shape = shape_of((geometry,), IDENTITY)
    return 0 if shape is None else len(shape.parts)


def _shape(geometry: Geometry) -> Shape | None:
    given = geometry.points
    points = [point for i, point in enumerate(given) if i == 0 or math.dist(point, given[i - 1]) > 1e-6]
    if geometry.radius:
        (x, y), (end_x, end_y), thickness = points[0], points[-1], 2 * geometry.radius
        if len(points) == 1:
            return _placed(Circle(geometry.radius), x, y)
        lying = Capsule(math.dist(points[0], points[-1]) + thickness, thickness)
        return lying.moved(((x + end_x) / 2, (y + end_y) / 2), atan2(end_y - y, end_x - x))
    if len(points) < 2:
        return None
    if (box := geometry.box) is not None and len(points) == 4:
        left, top, right, bottom = box
        return _placed(Box(right - left, bottom - top), (left + right) / 2, (top + bottom) / 2)
    if geometry.closed:
        if len(points) <= MOST_CORNERS:
            with contextlib.suppress(ValueError):
                return Polygon(points)
            if pieces := _enclosed(points):
                return Compound(*pieces)
        # The editor allows a polygon that is flat. That, and one with too many corners, collides as its sides.
        points += points[:1] * (math.dist(points[0], points[-1]) > 1e-6)
    loop = len(points) > 3 and points[0] == points[-1]
    return Chain(points, loop=loop)


def _enclosed(points: list[Point]) -> list[Polygon]:
    """The areas within a polygon that crosses or touches itself, unless they have too many corners."""
    exact = sides(on_grid(points, scale_for([points])))
    if next(itertools.islice(sweep(exact), len(points) + 2 * MOST_CORNERS, None), None):  # a crossing adds two pieces
        return []
    rings = union([points])
    pieces = []
    for corners in rings if all(area(ring) > 0 for ring in rings) else triangles(rings):
        with contextlib.suppress(ValueError):  # a sliver
            pieces.append(Polygon(corners))
    return pieces


def _placed(shape: Shape, x: float, y: float) -> Shape:
    return shape.moved((x, y)) if x or y else shape
