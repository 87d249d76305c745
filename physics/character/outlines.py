"""Shapes as a mover reads them: its own, and the parts of others that are near it."""

from functools import lru_cache
from math import cos, nan, sin, sqrt
from typing import Final

from physics.broad.tree import Tree
from physics.character.hull import Point, extent
from physics.geometry.shapes import Compound, Shape, checked_shape

# The share of its half thickness by which a mover may sink into a surface unnoticed, so that joins do not catch it.
GIVE: Final = 1e-3
# A shape with more parts than this gets an index.
FEW_PARTS: Final = 12


class Figure(Compound):
    """The shape of a mover's body, by which movers know each other."""

    def __init__(self, shape: Shape) -> None:
        parts = checked_shape(shape).parts
        if len(parts) != 1 or shape.area == 0.0:
            raise ValueError(
                f"a mover's shape must be one convex piece, such as a Box, Capsule or Circle, not {shape!r}"
            )
        super().__init__(shape)
        corners, radius = parts[0]
        width = extent(corners, 1.0, 0.0) + extent(corners, -1.0, 0.0) + 2.0 * radius
        height = extent(corners, 0.0, 1.0) + extent(corners, 0.0, -1.0) + 2.0 * radius
        self.rounding: Final = radius
        self.half_thickness: Final = 0.5 * min(width, height)
        self.give: Final = GIVE * 0.5 * min(width, height)
        # No part of it is further than this from its origin.
        self.bound: Final = max([sqrt(x * x + y * y) for x, y in corners]) + radius
        # As it is turned, and the same mirrored through its origin.
        self.corners = corners
        self.reflected = placed(corners, 0.0, 0.0, -1.0, 0.0)
        # The world's time at its latest step. At any other time, its body's velocity is about to be replaced.
        self.stepped_at = nan
        self._unturned: Final = corners
        self._rotation = 0.0

    def turn_to(self, rotation: float) -> None:
        if rotation != self._rotation:
            self._rotation = rotation
            self.corners = placed(self._unturned, 0.0, 0.0, cos(rotation), sin(rotation))
            self.reflected = placed(self.corners, 0.0, 0.0, -1.0, 0.0)


class Outline:
    """One convex part of a shape and its box, in the body's frame."""

    def __init__(self, corners: list[Point], radius: float) -> None:
        self.corners: Final = corners
        self.radius: Final = radius
        self.left: Final = -extent(corners, -1.0, 0.0) - radius
        self.top: Final = -extent(corners, 0.0, -1.0) - radius
        self.right: Final = extent(corners, 1.0, 0.0) + radius
        self.bottom: Final = extent(corners, 0.0, 1.0) + radius


class Outlines:
    """The parts of one shape. A whole level may be one, so finding those near a point must not take them all."""

    def __init__(self, shape: Shape) -> None:
        self._all: Final = [Outline(corners, radius) for corners, radius in shape.parts]
        self._tree: Tree | None = None
        if len(self._all) > FEW_PARTS:
            tree = self._tree = Tree()
            for key, part in enumerate(self._all):
                tree.move(key, part.left, part.top, part.right, part.bottom)

    def near(self, x: float, y: float, distance: float) -> list[Outline]:
        """Those whose boxes are within a distance of a point of the body's frame, in the shape's order."""
        left, top, right, bottom = x - distance, y - distance, x + distance, y + distance
        tree, parts = self._tree, self._all
        if tree is not None:
            parts = [parts[key] for key in sorted(tree.query(left, top, right, bottom))]
        return [p for p in parts if p.left <= right and p.right >= left and p.top <= bottom and p.bottom >= top]


@lru_cache(maxsize=1024)
def outlines_of(shape: Shape) -> Outlines:
    """Shapes are immutable, so all movers share the work of reading one."""
    return Outlines(shape)


def placed(corners: list[Point], x: float, y: float, c: float, s: float) -> list[Point]:
    """The corners turned by the angle whose cosine and sine are given, and then shifted."""
    return [(x + (c * px - s * py), y + (s * px + c * py)) for px, py in corners]
