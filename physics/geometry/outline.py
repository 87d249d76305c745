"""A shape at its body's rotation, in the form that the geometry routines read."""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from physics.geometry.shapes import Shape

INFINITY: Final = math.inf


class Outline:
    """A circle or a convex polygon, relative to its body's position. Face i runs from corner i to the next."""

    def __init__(self, shape: Shape, rotation: float) -> None:
        cos, sin = math.cos(rotation), math.sin(rotation)
        corners = list(shape._corners)
        xs = [cos * x - sin * y for x, y in corners]
        ys = [sin * x + cos * y for x, y in corners]
        normal_xs: list[float] = []
        normal_ys: list[float] = []
        # The distance from the centre to the nearest face.
        nearest = 0.0 if len(corners) == 1 else INFINITY
        for i in range(len(corners) if len(corners) > 1 else 0):
            x, y = corners[i]
            next_x, next_y = corners[(i + 1) % len(corners)]
            length = math.sqrt((next_x - x) * (next_x - x) + (next_y - y) * (next_y - y))
            nx, ny = (next_y - y) / length, (x - next_x) / length
            normal_xs.append(cos * nx - sin * ny)
            normal_ys.append(sin * nx + cos * ny)
            nearest = min(nearest, nx * x + ny * y)

        self.count: Final[i64] = len(corners)
        self.radius: Final = shape._rounding
        self.xs: Final = vec[float](xs)
        self.ys: Final = vec[float](ys)
        self.normal_xs: Final = vec[float](normal_xs)
        self.normal_ys: Final = vec[float](normal_ys)
        self.round: Final = len(corners) == 1
        # A box along the axes, for which there are short cuts.
        self.upright: Final = len(corners) == 4 and all(n == 0.0 or abs(n) == 1.0 for n in normal_xs + normal_ys)
        self.half_width: Final = max([abs(x) for x in xs]) + shape._rounding
        self.half_height: Final = max([abs(y) for y in ys]) + shape._rounding
        self.inner_radius: Final = nearest + shape._rounding

    def extent(self, nx: float, ny: float) -> float:
        """How far the shape reaches from its centre along a unit vector."""
        furthest = -INFINITY
        for i in range(self.count):
            furthest = max(furthest, self.xs[i] * nx + self.ys[i] * ny)
        return furthest + self.radius
