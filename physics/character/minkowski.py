"""The Minkowski sum of an obstacle and a reflected mover, against which the mover can be treated as a point."""

from math import inf, sqrt
from typing import Final

Point = tuple[float, float]

# A graze halves its distance with each step, so this many get as near as matters.
MAX_APPROACH_STEPS: Final = 60
# The sine below which a motion runs along a surface, and the cosine above which two faces are one.
GRAZING: Final = 1e-9
FLUSH: Final = 0.999


class Edge:
    """An edge with the outward normal (nx, ny), which runs from (x, y) along (-ny, nx)."""

    def __init__(self, x: float, y: float, dx: float, dy: float) -> None:
        length = sqrt(dx * dx + dy * dy)
        self.x: Final = x
        self.y: Final = y
        self.nx: Final = dy / length
        self.ny: Final = -dx / length
        self.length: Final = length


class MinkowskiSum:
    """The Minkowski sum of two convex outlines, in order of increasing angle, rounded by `radius`.

    `measure` leaves its result in fields: the signed distance, and the direction in which that grows.
    """

    def __init__(self, one: list[Point], other: list[Point], radius: float) -> None:
        self.radius: Final = radius
        self.distance = 0.0
        self.nx = 0.0
        self.ny = 0.0
        # Whether the nearest point is on a rounded corner.
        self.on_arc = False
        self._edges: Final[list[Edge]] = []
        # The sum has the edges of both, merged by their direction.
        i, j = _first_corner(one), _first_corner(other)
        x, y = one[i][0] + other[j][0], one[i][1] + other[j][1]
        self._x: Final = x
        self._y: Final = y
        i_end, j_end = i + (len(one) if len(one) > 1 else 0), j + (len(other) if len(other) > 1 else 0)
        while i < i_end or j < j_end:
            a, b = _side(one, i), _side(other, j)
            if j == j_end or (i < i_end and _comes_first(a, b)):
                dx, dy = a
                i += 1
            else:
                dx, dy = b
                j += 1
            if dx * dx + dy * dy > 0.0:
                self._edges.append(Edge(x, y, dx, dy))
            x += dx
            y += dy

    def measure(self, x: float, y: float) -> None:
        """Find the distance and the normal for a point.

        Off a sharp corner the distance is that from a face's line, which is a lower bound and convex too.
        """
        furthest = -inf
        for edge in self._edges:
            height = (x - edge.x) * edge.nx + (y - edge.y) * edge.ny
            if height > furthest:
                furthest, self.nx, self.ny = height, edge.nx, edge.ny
        self.on_arc = False
        if not self._edges:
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
        least = inf
        for edge in self._edges:
            if abs(edge.nx * self.nx + edge.ny * self.ny) < FLUSH:
                least = min(least, (edge.x - x) * edge.nx + (edge.y - y) * edge.ny)
        return least

    def _from_outline(self, x: float, y: float) -> float:
        nearest = inf
        for edge in self._edges:
            height = (x - edge.x) * edge.nx + (y - edge.y) * edge.ny
            along = (y - edge.y) * edge.nx - (x - edge.x) * edge.ny
            beyond = along - min(max(along, 0.0), edge.length)
            distance = sqrt(height * height + beyond * beyond)
            if distance < nearest and height > -GRAZING * self.radius:
                nearest = distance
                if beyond == 0.0:
                    self.nx, self.ny, self.on_arc = edge.nx, edge.ny, False
                else:
                    self._from_corner(height * edge.nx - beyond * edge.ny, height * edge.ny + beyond * edge.nx)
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


def extent(corners: list[Point], nx: float, ny: float) -> float:
    """How far the corners reach along a unit vector."""
    furthest = -inf
    for x, y in corners:
        furthest = max(furthest, x * nx + y * ny)
    return furthest


def span(corners: list[Point], nx: float, ny: float, tolerance: float) -> Point:
    """From where to where, along (-ny, nx), lie the corners that reach furthest along (nx, ny)."""
    level, low, high = extent(corners, nx, ny) - tolerance, inf, -inf
    for x, y in corners:
        if x * nx + y * ny >= level:
            low, high = min(low, y * nx - x * ny), max(high, y * nx - x * ny)
    return low, high


def _first_corner(corners: list[Point]) -> int:
    """The index of the corner from which the edges' angles run from 0 to a full turn."""
    best = 0
    for i in range(1, len(corners)):
        x, y = corners[i]
        best_x, best_y = corners[best]
        if y < best_y or (y == best_y and x < best_x):
            best = i
    return best


def _side(corners: list[Point], index: int) -> Point:
    start, end = corners[index % len(corners)], corners[(index + 1) % len(corners)]
    return end[0] - start[0], end[1] - start[1]


def _comes_first(a: Point, b: Point) -> bool:
    a_is_early, b_is_early = a[1] > 0.0 or (a[1] == 0.0 and a[0] > 0.0), b[1] > 0.0 or (b[1] == 0.0 and b[0] > 0.0)
    return a_is_early if a_is_early != b_is_early else a[0] * b[1] - a[1] * b[0] >= 0.0
