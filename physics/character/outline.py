"""The corners of a convex part, in storage that can be used again."""

from __future__ import annotations

from math import inf

from librt.vecs import vec
from mypy_extensions import i64

Point = tuple[float, float]


class Outline:
    """Corners in order of increasing angle. The first `2 * count` numbers of `xys` are their x and y in turn."""

    def __init__(self, corners: list[Point]) -> None:
        self.count: i64 = len(corners)
        self.xys = vec[float]([coordinate for corner in corners for coordinate in corner])

    def place(self, source: Outline, x: float, y: float, c: float, s: float) -> None:
        """Become another outline, turned by the angle whose cosine and sine are given, and then shifted."""
        count = self.count = source.count
        if len(self.xys) < 2 * count:
            self.xys = vec[float]([0.0] * (2 * count))
        xys, given = self.xys, source.xys
        for i in range(count):
            px, py = given[2 * i], given[2 * i + 1]
            xys[2 * i] = x + (c * px - s * py)
            xys[2 * i + 1] = y + (s * px + c * py)

    def extent(self, nx: float, ny: float) -> float:
        """How far the corners reach along a unit vector."""
        furthest, xys = -inf, self.xys
        for i in range(self.count):
            furthest = max(furthest, xys[2 * i] * nx + xys[2 * i + 1] * ny)
        return furthest

    def span(self, nx: float, ny: float, tolerance: float) -> Point:
        """From where to where, along (-ny, nx), lie the corners that reach furthest along (nx, ny)."""
        level, low, high, xys = self.extent(nx, ny) - tolerance, inf, -inf, self.xys
        for i in range(self.count):
            x, y = xys[2 * i], xys[2 * i + 1]
            if x * nx + y * ny >= level:
                low, high = min(low, y * nx - x * ny), max(high, y * nx - x * ny)
        return low, high

    def first_corner(self) -> i64:
        """The index of the corner from which the sides' angles run from 0 to a full turn."""
        best: i64 = 0
        xys = self.xys
        for i in range(1, self.count):
            y, best_y = xys[2 * i + 1], xys[2 * best + 1]
            if y < best_y or (y == best_y and xys[2 * i] < xys[2 * best]):
                best = i
        return best

    def side(self, index: i64) -> Point:
        """From a corner to the next. The index may have gone round once."""
        start = index if index < self.count else index - self.count
        end = start + 1 if start + 1 < self.count else 0
        xys = self.xys
        return xys[2 * end] - xys[2 * start], xys[2 * end + 1] - xys[2 * start + 1]
