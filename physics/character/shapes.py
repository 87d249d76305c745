"""Shapes as a mover reads them: its own, and the parts of others that are near it."""

from functools import lru_cache
from math import nan, sqrt
from typing import Final

from exactmath import sincos
from physics.broad_phase.tree import Tree
from physics.character.minkowski import Point, extent
from physics.geometry.shapes import Compound, Shape, checked_shape

# The share of its half thickness by which a mover may sink into a surface unnoticed, so that joins do not catch it.
MARGIN: Final = 1e-3
# The share of its half thickness by which two floors may be out of line, and a mover still walk from one to the other.
LEAST_STEP: Final = 0.05
# A shape with more parts than this gets an index.
FEW_PARTS: Final = 12


class MoverShape(Compound):
    """The shape of a mover's body, with the measures that a step needs."""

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
        self.given: Final = shape
        self.rounding: Final = radius
        self.half_thickness: Final = 0.5 * min(width, height)
        self.margin: Final = MARGIN * 0.5 * min(width, height)
        # How much further than a move its obstacles are looked for.
        self.clearance: Final = 4.0 * self.margin
        self.least_step: Final = LEAST_STEP * 0.5 * min(width, height)
        # The radius of a circle about the origin that holds the shape.
        self.bound: Final = max([sqrt(x * x + y * y) for x, y in corners]) + radius
        # The corners at the body's rotation, and the same reflected through the origin.
        self.corners = corners
        self.reflected = placed(corners, 0.0, 0.0, -1.0, 0.0)
        # The time of the mover's latest step. Until it steps on this tick, other movers cannot trust its velocity.
        self.stepped_at = nan
        self._unturned: Final = corners
        self._rotation = 0.0

    def growth_from(self, old: "MoverShape") -> float:
        """The most by which it reaches beyond another shape along an axis."""
        growth = 0.0
        for x, y in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]:
            growth = max(growth, extent(self.corners, x, y) + self.rounding - extent(old.corners, x, y) - old.rounding)
        return growth

    def turn_to(self, rotation: float) -> None:
        if rotation != self._rotation:
            self._rotation = rotation
            s, c = sincos(rotation)
            self.corners = placed(self._unturned, 0.0, 0.0, c, s)
            self.reflected = placed(self.corners, 0.0, 0.0, -1.0, 0.0)


class PartBounds:
    """One convex part of a shape and its box, in the body's frame."""

    def __init__(self, corners: list[Point], radius: float) -> None:
        self.corners: Final = corners
        self.radius: Final = radius
        self.left: Final = -extent(corners, -1.0, 0.0) - radius
        self.top: Final = -extent(corners, 0.0, -1.0) - radius
        self.right: Final = extent(corners, 1.0, 0.0) + radius
        self.bottom: Final = extent(corners, 0.0, 1.0) + radius


class PartIndex:
    """Finds the parts of a shape that are near a point, without visiting them all: one shape may be a whole level."""

    def __init__(self, shape: Shape) -> None:
        self._all: Final = [PartBounds(corners, radius) for corners, radius in shape.parts]
        self._tree: Tree | None = None
        if len(self._all) > FEW_PARTS:
            tree = self._tree = Tree()
            for key, part in enumerate(self._all):
                tree.move(key, part.left, part.top, part.right, part.bottom)

    def near(self, x: float, y: float, distance: float) -> list[PartBounds]:
        """The parts whose boxes are within a distance of a point of the body's frame, in the shape's order."""
        left, top, right, bottom = x - distance, y - distance, x + distance, y + distance
        tree, parts = self._tree, self._all
        if tree is not None:
            parts = [parts[key] for key in sorted(tree.query(left, top, right, bottom))]
        return [p for p in parts if p.left <= right and p.right >= left and p.top <= bottom and p.bottom >= top]


@lru_cache(maxsize=1024)
def part_index(shape: Shape) -> PartIndex:
    """Shapes are immutable, so all movers share the work of reading one."""
    return PartIndex(shape)


def placed(corners: list[Point], x: float, y: float, c: float, s: float) -> list[Point]:
    """The corners turned by the angle whose cosine and sine are given, and then shifted."""
    return [(x + (c * px - s * py), y + (s * px + c * py)) for px, py in corners]
