"""The Minkowski sum of an obstacle and a reflected mover, against which the mover can be treated as a point."""

from math import inf, sqrt
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from physics.character.outline import Outline, Point

# A graze halves its distance with each step, so this many get as near as matters.
MAX_APPROACH_STEPS: Final = 60
# The sine below which a motion runs along a surface, and the cosine above which two faces are one.
GRAZING: Final = 1e-9
FLUSH: Final = 0.999
# An edge is x, y, nx, ny and a length. It has the outward normal (nx, ny), and runs from (x, y) along (-ny, nx).
EDGE: Final = 5


class MinkowskiSum:
    """The Minkowski sum of two convex outlines, in order of increasing angle, rounded by `radius`.

    `build` makes it that of other outlines. `measure` leaves its result in fields: the signed distance, and the
    direction in which that grows.
    """

    def __init__(self) -> None:
        self.radius = 0.0
        self.distance = 0.0
        self.nx = 0.0
        self.ny = 0.0
        # Whether the nearest point is on a rounded corner.
        self.on_arc = False
        self._edges = vec[float]()
        self._count: i64 = 0
        self._x = 0.0
        self._y = 0.0

    def build(self, one: Outline, other: Outline, radius: float) -> None:
        """The sum has the edges of both outlines, merged by their direction."""
        i, j = one.first_corner(), other.first_corner()
        x, y = one.xys[2 * i] + other.xys[2 * j], one.xys[2 * i + 1] + other.xys[2 * j + 1]
        self.radius, self._x, self._y, self._count = radius, x, y, 0
        if len(self._edges) < EDGE * (one.count + other.count):
            self._edges = vec[float]([0.0] * (EDGE * (one.count + other.count)))
        i_end, j_end = i + (one.count if one.count > 1 else 0), j + (other.count if other.count > 1 else 0)
        edges, a, b = self._edges, one.side(i), other.side(j)
        while i < i_end or j < j_end:
            if j == j_end or (i < i_end and _comes_first(a, b)):
                dx, dy = a
                i += 1
                a = one.side(i)
            else:
                dx, dy = b
                j += 1
                b = other.side(j)
            if dx * dx + dy * dy > 0.0:
                at, length = EDGE * self._count, norm(dx, dy)
                edges[at], edges[at + 1] = x, y
                edges[at + 2], edges[at + 3], edges[at + 4] = dy / length, -dx / length, length
                self._count += 1
            x += dx
            y += dy

    def measure(self, x: float, y: float) -> None:
        """Find the distance and the normal for a point.

        Off a sharp corner the distance is that from a face's line, which is a lower bound and convex too.
        """
        furthest, edges = -inf, self._edges
        for i in range(self._count):
            nx, ny = edges[EDGE * i + 2], edges[EDGE * i + 3]
            height = (x - edges[EDGE * i]) * nx + (y - edges[EDGE * i + 1]) * ny
            if height > furthest:
                furthest, self.nx, self.ny = height, nx, ny
        self.on_arc = False
        if self._count == 0:
            furthest = self._from_corner(x - self._x, y - self._y)
        elif self.radius > 0.0 and furthest > -GRAZING * self.radius:
            furthest = self._from_outline(x, y)
        self.distance = furthest - self.radius

    def enter(self, x: float, y: float, dx: float, dy: float, depth: float, precision: float) -> float:
        """The share of a move after which the point is `depth` inside and going deeper, or infinity.

        The distance is convex, so a step to its tangent plane cannot overshoot: this is Newton's method.
        """
        t, grazing = 0.0, GRAZING * (abs(dx) + abs(dy))
        for _ in range(MAX_APPROACH_STEPS):
            self.measure(x + dx * t, y + dy * t)
            closing = -(dx * self.nx + dy * self.ny)
            if closing <= grazing:
                return inf
            if self.distance + depth <= precision:
                break
            t += (self.distance + depth) / closing
            if t > 1.0:
                return inf
        return t

    def cover(self, x: float, y: float) -> float:
        """How far the point just measured is from the ends of its face."""
        least, edges = inf, self._edges
        for i in range(self._count):
            nx, ny = edges[EDGE * i + 2], edges[EDGE * i + 3]
            if abs(nx * self.nx + ny * self.ny) < FLUSH:
                least = min(least, (edges[EDGE * i] - x) * nx + (edges[EDGE * i + 1] - y) * ny)
        return least

    def _from_outline(self, x: float, y: float) -> float:
        nearest, edges = inf, self._edges
        for i in range(self._count):
            dx, dy, nx, ny = x - edges[EDGE * i], y - edges[EDGE * i + 1], edges[EDGE * i + 2], edges[EDGE * i + 3]
            height, along = dx * nx + dy * ny, dy * nx - dx * ny
            beyond = along - min(max(along, 0.0), edges[EDGE * i + 4])
            distance = sqrt(height * height + beyond * beyond)
            if distance < nearest and height > -GRAZING * self.radius:
                nearest = distance
                if beyond == 0.0:
                    self.nx, self.ny, self.on_arc = nx, ny, False
                else:
                    self._from_corner(height * nx - beyond * ny, height * ny + beyond * nx)
        return nearest

    def _from_corner(self, dx: float, dy: float) -> float:
        distance = sqrt(dx * dx + dy * dy)
        self.nx = dx / distance if distance > 0.0 else 0.0
        self.ny = dy / distance if distance > 0.0 else -1.0
        self.on_arc = True
        return distance


def norm(x: float, y: float) -> float:
    """The length of a vector. `math.hypot` would be a call into Python from compiled code."""
    return sqrt(x * x + y * y)


def _comes_first(a: Point, b: Point) -> bool:
    a_is_early, b_is_early = a[1] > 0.0 or (a[1] == 0.0 and a[0] > 0.0), b[1] > 0.0 or (b[1] == 0.0 and b[0] > 0.0)
    return a_is_early if a_is_early != b_is_early else a[0] * b[1] - a[1] * b[0] >= 0.0
