"""Points, rectangles and transforms of the plane."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from exactmath import atan2, sincos
from render import Floats

Point = tuple[float, float]
Area = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Rectangle = tuple[float, float, float, float]
"""Left, top, width and height."""


def in_area(area: Area, point: Point) -> bool:
    return area[0] <= point[0] < area[2] and area[1] <= point[1] < area[3]


def bounds_of(points: Iterable[Point]) -> Area:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


class Affine(NamedTuple):
    """Takes (u, v) to (a u + c v + x, b u + d v + y)."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    x: float = 0.0
    y: float = 0.0

    def child(self, values: Sequence[float]) -> "Affine":
        """The transform of a child whose position, rotation and scale start `values`."""
        x, y, rotation, scale_x, scale_y = values[:5]
        if self is IDENTITY and not (x or y or rotation) and scale_x == scale_y == 1.0:  # as scenes and layers are
            return self
        a, b, c, d, left, top = self
        sin, cos = sincos(rotation)
        parts = (
            (a * cos + c * sin) * scale_x,
            (b * cos + d * sin) * scale_x,
            (c * cos - a * sin) * scale_y,
            (d * cos - b * sin) * scale_y,
            a * x + c * y + left,
            b * x + d * y + top,
        )
        return tuple.__new__(Affine, parts)  # in half the time of a named tuple's own constructor

    def after(self, first: "Affine") -> "Affine":
        """The transform that does `first`, and then this."""
        a, b, c, d, x, y = first
        return Affine(*self.direction((a, b)), *self.direction((c, d)), *self.point((x, y)))

    def direction(self, vector: Point) -> Point:
        return self.a * vector[0] + self.c * vector[1], self.b * vector[0] + self.d * vector[1]

    def directions(self, vectors: Floats) -> Floats:
        """`direction` for each row of an array."""
        x, y = vectors.T
        return np.column_stack([self.a * x + self.c * y, self.b * x + self.d * y])

    def point(self, point: Point) -> Point:
        a, b, c, d, x, y = self
        return a * point[0] + c * point[1] + x, b * point[0] + d * point[1] + y

    def bounds(self, area: Area) -> Area:
        """The upright box round what an area becomes."""
        return bounds_of(self.point((x, y)) for x in area[::2] for y in area[1::2])

    @property
    def determinant(self) -> float:
        return self.a * self.d - self.b * self.c

    @property
    def angle(self) -> float:
        return atan2(self.b, self.a)

    def inverse_direction(self, vector: Point) -> Point:
        """A transform with a scale of zero has no inverse, and gives (0, 0)."""
        a, b, c, d, _, _ = self
        if not (determinant := a * d - b * c):
            return 0.0, 0.0
        x, y = vector
        return (d * x - c * y) / determinant, (a * y - b * x) / determinant

    def inverse(self) -> "Affine":
        return Affine(*self.inverse_direction((1, 0)), *self.inverse_direction((0, 1)), *self.inverse_point((0, 0)))

    def inverse_point(self, point: Point) -> Point:
        return self.inverse_direction((point[0] - self.x, point[1] - self.y))

    def values_of(self, child: "Affine") -> tuple[float, float, float, float, float]:
        """The position, rotation and scale that put a child at `child`. Any shear is lost."""
        local = Affine(*self.inverse_direction((child.a, child.b)), *self.inverse_direction((child.c, child.d)))
        scale_x = math.hypot(local.a, local.b)
        scale_y = local.determinant / scale_x if scale_x else math.hypot(local.c, local.d)
        return *self.inverse_point((child.x, child.y)), local.angle, scale_x, scale_y


IDENTITY = Affine()
