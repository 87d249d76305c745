"""Shapes as a mover reads them: its own, and the parts of others that are near it."""

from math import nan, sqrt
from typing import Final

from exactmath import sincos
from physics.broad_phase.tree import Tree
from physics.character.outline import Outline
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
        outline = Outline(corners)
        width = outline.extent(1.0, 0.0) + outline.extent(-1.0, 0.0) + 2.0 * radius
        height = outline.extent(0.0, 1.0) + outline.extent(0.0, -1.0) + 2.0 * radius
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
        self.corners: Final = Outline(corners)
        self.reflected: Final = Outline(corners)
        self.reflected.place(outline, 0.0, 0.0, -1.0, 0.0)
        # The time of the mover's latest step. Until it steps on this tick, other movers cannot trust its velocity.
        self.stepped_at = nan
        self._unturned: Final = outline
        self._rotation = 0.0

    def growth_from(self, old: "MoverShape") -> float:
        """The most by which it reaches beyond another shape along an axis."""
        growth = 0.0
        for x, y in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]:
            growth = max(growth, self.corners.extent(x, y) + self.rounding - old.corners.extent(x, y) - old.rounding)
        return growth

    def turn_to(self, rotation: float) -> None:
        if rotation != self._rotation:
            self._rotation = rotation
            s, c = sincos(rotation)
            self.corners.place(self._unturned, 0.0, 0.0, c, s)
            self.reflected.place(self.corners, 0.0, 0.0, -1.0, 0.0)


class PartBounds:
    """One convex part of a shape and its box, in the body's frame."""

    def __init__(self, corners: Outline, radius: float) -> None:
        self.corners: Final = corners
        self.radius: Final = radius
        self.left: Final = -corners.extent(-1.0, 0.0) - radius
        self.top: Final = -corners.extent(0.0, -1.0) - radius
        self.right: Final = corners.extent(1.0, 0.0) + radius
        self.bottom: Final = corners.extent(0.0, 1.0) + radius

    def is_near(self, x: float, y: float, distance: float) -> bool:
        """Whether the box is within a distance of a point, along each axis."""
        across = self.left <= x + distance and self.right >= x - distance
        return across and self.top <= y + distance and self.bottom >= y - distance


class PartIndex:
    """Finds the parts of a shape that are near a point, without visiting them all: one shape may be a whole level."""

    def __init__(self, shape: Shape) -> None:
        self.parts: Final = [PartBounds(Outline(corners), radius) for corners, radius in shape.parts]
        self._tree: Tree | None = None
        if len(self.parts) > FEW_PARTS:
            tree = self._tree = Tree()
            for key, part in enumerate(self.parts):
                tree.move(key, part.left, part.top, part.right, part.bottom)

    def candidates(self, x: float, y: float, distance: float) -> list[PartBounds]:
        """The parts that may be near a point of the body's frame, in the shape's order. The list is only to be read."""
        tree = self._tree
        if tree is None:
            return self.parts
        return [self.parts[key] for key in sorted(tree.query(x - distance, y - distance, x + distance, y + distance))]


def part_index(shape: Shape) -> PartIndex:
    """Shapes are immutable, so all movers share the work of reading one."""
    index = shape._part_index
    if not isinstance(index, PartIndex):
        index = shape._part_index = PartIndex(shape)
    return index
