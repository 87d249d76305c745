"""The shapes that a body can have. They are immutable, so bodies can share one."""

from __future__ import annotations

from collections.abc import Iterable
from math import fsum
from typing import Final

from physics import arguments
from physics.arguments import SMALLEST, Number, Pair
from physics.geometry.part import Part, Point
from physics.geometry.splitting import convex_pieces


class Shape:
    """Convex parts in a body's frame, in lengths. Make one of the subclasses rather than one of these."""

    def __init__(self, parts: list[Part], description: str) -> None:
        area = fsum([part.area for part in parts])
        # A shape that is all segments has its matter along them.
        weights = [part.area if area > 0.0 else part.lengths[0] for part in parts]
        total = fsum(weights)
        x = y = moment = 0.0
        for i, part in enumerate(parts):
            x += part.x * (weights[i] / total)
            y += part.y * (weights[i] / total)
        for i, part in enumerate(parts):
            moment += (part.moment + (part.x - x) * (part.x - x) + (part.y - y) * (part.y - y)) * (weights[i] / total)
        self._parts: Final = parts
        self._description: Final = description
        self._area: Final[float] = area
        self._wire_length: Final[float] = 0.0 if area > 0.0 else total
        self._x: Final = x
        self._y: Final = y
        # Inertia for each kilogram.
        self._moment: Final = moment
        # What movers have worked out about its parts, once one has come near.
        self._part_index: object = None

    def __repr__(self) -> str:
        return self._description

    @property
    def area(self) -> float:
        """In square lengths. Parts that overlap each count in full."""
        return self._area

    @property
    def parts(self) -> list[tuple[list[tuple[float, float]], float]]:
        """The convex pieces in the body's frame, each as its vertices and the radius by which they are rounded."""
        return [(part.corners.copy(), part.radius) for part in self._parts]

    @property
    def round(self) -> bool:
        """Whether turning it changes nothing, as for a circle centred on its body."""
        return all(part.count == 1 and part.x == 0.0 and part.y == 0.0 for part in self._parts)

    def moved(self, offset: Pair, rotation: Number = 0.0) -> Shape:
        """The same shape turned by `rotation` (radians) about the body's origin, and then shifted by `offset`."""
        x, y = arguments.pair("offset", offset)
        angle = arguments.number("rotation", rotation)
        try:
            parts = [part.moved(x, y, angle) for part in self._parts]
        except ZeroDivisionError:
            raise ValueError(f"offset {offset!r} is too far for floats to tell the corners of {self!r} apart") from None
        return Shape(parts, f"{self!r}.moved(({x:g}, {y:g}), {angle:g})")

    def mirrored(self, *, x: object = True, y: object = False) -> Shape:
        """Its mirror image, with x, y or both negated. A shape that this leaves as it is gives itself."""
        parts = [part.mirrored(-1.0 if x else 1.0, -1.0 if y else 1.0) for part in self._parts]
        if all(sorted(parts[i].corners) == sorted(self._parts[i].corners) for i in range(len(parts))):
            return self
        return Shape(parts, f"{self!r}.mirrored(x={bool(x)}, y={bool(y)})")


class Circle(Shape):
    """A disc of the given radius, in lengths."""

    def __init__(self, radius: Number) -> None:
        r = arguments.positive("a circle's radius", radius)
        super().__init__([Part(Circle, [(0.0, 0.0)], r)], f"Circle({r:g})")

    @property
    def radius(self) -> float:
        return self._parts[0].radius


class Box(Shape):
    """A rectangle of the given full width and height, in lengths."""

    def __init__(self, width: Number, height: Number) -> None:
        x = arguments.positive("a box's width", width) / 2.0
        y = arguments.positive("a box's height", height) / 2.0
        super().__init__([Part(Box, [(x, -y), (x, y), (-x, y), (-x, -y)], 0.0)], f"Box({2.0 * x:g}, {2.0 * y:g})")

    @property
    def width(self) -> float:
        return 2.0 * self._parts[0].corners[1][0]

    @property
    def height(self) -> float:
        return 2.0 * self._parts[0].corners[1][1]


class Capsule(Shape):
    """A rectangle of the given full width and height, in lengths, with half discs for the ends of its longer side."""

    def __init__(self, width: Number, height: Number) -> None:
        w = arguments.positive("a capsule's width", width)
        h = arguments.positive("a capsule's height", height)
        radius = min(w, h) / 2.0
        x, y = w / 2.0 - radius, h / 2.0 - radius
        corners = [(0.0, 0.0)] if w == h else [(0.0 - x, 0.0 - y), (x, y)]
        super().__init__([Part(Capsule, corners, radius)], f"Capsule({w:g}, {h:g})")
        self.width: Final = w
        self.height: Final = h


class Polygon(Shape):
    """The inside of an outline of either winding that does not cross itself. A concave one is split into parts."""

    def __init__(self, points: Iterable[Pair]) -> None:
        outline = arguments.points("a polygon's points", points)
        for i in range(len(outline)):
            if outline[i - 1] != outline[i]:
                _check_apart("a polygon's points", outline[i - 1], outline[i])
        parts = [Part(Polygon, piece, 0.0) for piece in convex_pieces(outline) if len(piece) >= 3]
        super().__init__(parts, f"Polygon(<{len(outline)} points>)")
        self.points: Final[tuple[Point, ...]] = tuple(outline)


class Segment(Shape):
    """A line from `a` to `b` with no thickness, solid from both sides."""

    def __init__(self, a: Pair, b: Pair) -> None:
        start, end = arguments.pair("a segment's a", a), arguments.pair("a segment's b", b)
        _check_apart("a segment's ends", start, end)
        super().__init__([Part(Segment, [start, end], 0.0)], f"Segment({start}, {end})")
        self.a: Final = start
        self.b: Final = end


class Chain(Shape):
    """Segments through the points, and back to the first if `loop`. Bodies slide over the joins without snagging."""

    def __init__(self, points: Iterable[Pair], *, loop: object = False) -> None:
        line = arguments.points("a chain's points", points)
        closed = bool(loop)
        if closed and len(line) > 1 and line[0] == line[-1]:
            line.pop()
        count = len(line)
        if count < (3 if closed else 2):
            raise ValueError(f"a chain's points must number at least 2, or 3 for a loop, not {count}")
        parts: list[Part] = []
        for i in range(count if closed else count - 1):
            start, end = line[i], line[(i + 1) % count]
            _check_apart("a chain's points", start, end)
            before = line[i - 1] if closed or i > 0 else None
            after = line[(i + 2) % count] if closed or i + 2 < count else None
            parts.append(Part(Chain, [start, end], 0.0, before, after))
        super().__init__(parts, f"Chain(<{count} points>{', loop=True' if closed else ''})")
        self.points: Final[tuple[Point, ...]] = tuple(line)
        self.loop: Final = closed


class Compound(Shape):
    """Several shapes on one body. Place each with `moved`."""

    def __init__(self, *shapes: Shape) -> None:
        given: tuple[object, ...] = shapes
        if not given:
            raise ValueError("a compound needs at least one shape")
        parts = [part for shape in given for part in checked_shape(shape)._parts]
        super().__init__(parts, f"Compound({', '.join([repr(shape) for shape in given])})")


def checked_shape(shape: object) -> Shape:
    if not isinstance(shape, Shape):
        raise TypeError(f"expected a shape such as Circle(1) or Box(2, 1), not {shape!r}")
    return shape


def _check_apart(name: str, one: Point, next_one: Point) -> None:
    if abs(one[0] - next_one[0]) + abs(one[1] - next_one[1]) < SMALLEST:
        raise ValueError(f"{name} must differ from one to the next, but {one} is followed by {next_one}")
