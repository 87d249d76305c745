"""The shapes that a body can have. They are immutable, so bodies can share one."""

import math
from typing import Final

from physics.arguments import Number, positive


class Shape:
    """A convex shape, centred on its body: the points within `rounding` of the polygon `corners`.

    The corners are in order of increasing angle. Make a `Circle` or a `Box` rather than one of these.
    """

    def __init__(self, corners: tuple[tuple[float, float], ...], rounding: float, area: float) -> None:
        self._corners: Final = corners
        self._rounding: Final = rounding
        self._area: Final = area

    @property
    def area(self) -> float:
        """In square lengths."""
        return self._area


class Circle(Shape):
    """A disc of the given radius, in lengths."""

    def __init__(self, radius: Number) -> None:
        r = positive("a circle's radius", radius)
        super().__init__(((0.0, 0.0),), r, math.pi * r * r)

    @property
    def radius(self) -> float:
        return self._rounding

    def __repr__(self) -> str:
        return f"Circle({self.radius:g})"


class Box(Shape):
    """A rectangle of the given full width and height, in lengths."""

    def __init__(self, width: Number, height: Number) -> None:
        x = positive("a box's width", width) / 2.0
        y = positive("a box's height", height) / 2.0
        super().__init__(((x, y), (-x, y), (-x, -y), (x, -y)), 0.0, 4.0 * x * y)

    @property
    def width(self) -> float:
        return 2.0 * self._corners[0][0]

    @property
    def height(self) -> float:
        return 2.0 * self._corners[0][1]

    def __repr__(self) -> str:
        return f"Box({self.width:g}, {self.height:g})"
