"""The pixels of a light map, and the tables that its shaders read."""

import math
from typing import final

from librt.vecs import append, vec

from render.tree.draw_run import DrawRun

Point = tuple[float, float]


@final
class LightMapGrid:
    """Converts from the world to the light map's pixels, in which x is to the right and y up, as in GL."""

    def __init__(self, width: float, height: float, to_clip: tuple[float, ...], centre: Point, parallax: bool) -> None:
        """`to_clip`, `centre` and `parallax` are those of a view."""
        self.width, self.height = width, height
        self._a, self._b = to_clip[0] * width / 2.0, to_clip[1] * height / 2.0
        self._c, self._d = to_clip[3] * width / 2.0, to_clip[4] * height / 2.0
        self._area = self._a * self._d - self._b * self._c
        self.density = math.sqrt(abs(self._area))
        """The light map's pixels to a unit of the world."""
        self._centre, self._parallax = centre, parallax

    def vector(self, x: float, y: float) -> Point:
        """From the world's units to pixels."""
        return self._a * x + self._c * y, self._b * x + self._d * y

    def point(self, run: DrawRun, x: float, y: float) -> Point:
        """Where a point of a batch's run is seen."""
        centre_x, centre_y = run.style.seen_from(self._centre[0], self._centre[1]) if self._parallax else self._centre
        x, y = self.vector(x + (run.origin_x - centre_x), y + (run.origin_y - centre_y))
        return x + self.width / 2.0, y + self.height / 2.0

    def reach_of(self, x: float, y: float, radius: float) -> Point:
        """How far from the view's centre a circle of pixels goes, along the world's axes."""
        a, b, c, d = self._d / self._area, -self._b / self._area, -self._c / self._area, self._a / self._area
        x, y = x - self.width / 2.0, y - self.height / 2.0
        return abs(a * x + c * y) + radius * length(a, c), abs(b * x + d * y) + radius * length(b, d)


def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


def with_four(table: vec[float], a: float, b: float, c: float, d: float) -> vec[float]:
    return append(append(append(append(table, a), b), c), d)
