"""One convex piece of a shape, in the form that the geometry routines read."""

from __future__ import annotations

from math import fsum, inf, pi, sqrt
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from exactmath.trigonometry import sincos_of_float

Point = tuple[float, float]


class Part:
    """The points within `radius` of a point, a segment or a convex polygon, in its body's frame.

    Corners are in order of increasing angle, and face i runs from corner i to the next. A segment has two faces.
    """

    def __init__(
        self, kind: object, corners: list[Point], radius: float, before: Point | None = None, after: Point | None = None
    ) -> None:
        count = len(corners)
        x, y, area, moment = _mass_of(corners, radius)
        xs = [corner[0] - x for corner in corners]
        ys = [corner[1] - y for corner in corners]
        normal_xs: list[float] = []
        normal_ys: list[float] = []
        lengths: list[float] = []
        nearest = inf if count > 2 else 0.0
        for i in range(count if count > 1 else 0):
            dx, dy = corners[(i + 1) % count][0] - corners[i][0], corners[(i + 1) % count][1] - corners[i][1]
            lengths.append(sqrt(dx * dx + dy * dy))
            normal_xs.append(dy / lengths[i])
            normal_ys.append(-dx / lengths[i])
            nearest = min(nearest, max(normal_xs[i] * xs[i] + normal_ys[i] * ys[i], 0.0))

        self.count: Final[i64] = count
        self.radius: Final = radius
        self.inner_radius: Final = nearest + radius
        # A link of a chain knows the chain's points `before` its first corner and `after` its second.
        self.chained: Final = before is not None or after is not None
        # A rectangle whose faces look along +x, +y, -x and -y in that order, for which there are short cuts.
        self.box: Final = normal_xs == [1.0, 0.0, -1.0, 0.0] and normal_ys == [0.0, 1.0, 0.0, -1.0]
        self.half_width: Final = max([abs(value) for value in xs])
        self.half_height: Final = max([abs(value) for value in ys])
        # Relative to the centroid, which is (x, y).
        self.xs: Final = vec[float](xs)
        self.ys: Final = vec[float](ys)
        self.normal_xs: Final = vec[float](normal_xs)
        self.normal_ys: Final = vec[float](normal_ys)
        self.lengths: Final = vec[float](lengths)
        self.x: Final = x
        self.y: Final = y
        self.area: Final = area
        # The mean square distance of its matter from the centroid.
        self.moment: Final = moment
        # The class of the shape that it was made for.
        self.kind: Final = kind
        self.corners: Final = corners
        self.before: Final = before
        self.after: Final = after

    def extent(self, nx: float, ny: float) -> float:
        """How far the corners reach from the centroid along a unit vector."""
        if self.box:
            return self.half_width * abs(nx) + self.half_height * abs(ny)
        furthest = -inf
        for i in range(self.count):
            furthest = max(furthest, self.xs[i] * nx + self.ys[i] * ny)
        return furthest

    def corner(self, index: i64) -> Point:
        if self.box:
            x, y = self.half_width, self.half_height
            return (x if index < 2 else -x), (y if index == 1 or index == 2 else -y)
        return self.xs[index], self.ys[index]

    def face(self, index: i64) -> tuple[float, float, float]:
        """A face's outward normal, and its length."""
        if not self.box:
            return self.normal_xs[index], self.normal_ys[index], self.lengths[index]
        sign = 1.0 if index < 2 else -1.0
        return (0.0, sign, 2.0 * self.half_width) if index & 1 else (sign, 0.0, 2.0 * self.half_height)

    def corner_toward(self, nx: float, ny: float) -> i64:
        best: i64 = 0
        for i in range(1, self.count):
            if (self.xs[i] - self.xs[best]) * nx + (self.ys[i] - self.ys[best]) * ny > 0.0:
                best = i
        return best

    def face_toward(self, nx: float, ny: float) -> i64:
        if self.box:
            if abs(nx) > abs(ny):
                return 0 if nx > 0.0 else 2
            return 1 if ny > 0.0 else 3
        best: i64 = 0
        for i in range(1, self.count):
            if (self.normal_xs[i] - self.normal_xs[best]) * nx + (self.normal_ys[i] - self.normal_ys[best]) * ny > 0.0:
                best = i
        return best

    def following(self, index: i64) -> i64:
        return index + 1 if index + 1 < self.count else 0

    def lever(self, x: float, y: float) -> float:
        """The distance from a point of the body's frame to the furthest corner."""
        furthest = 0.0
        for i in range(self.count):
            dx, dy = self.xs[i] + (self.x - x), self.ys[i] + (self.y - y)
            furthest = max(furthest, dx * dx + dy * dy)
        return sqrt(furthest)

    def moved(self, x: float, y: float, rotation: float) -> Part:
        before, after = self.before, self.after
        return Part(
            self.kind,
            [_move(corner, x, y, rotation) for corner in self.corners],
            self.radius,
            None if before is None else _move(before, x, y, rotation),
            None if after is None else _move(after, x, y, rotation),
        )

    def mirrored(self, x: float, y: float) -> Part:
        """Its image when the coordinates are multiplied by these, each 1 or -1."""
        corners = [(x * corner[0] + 0.0, y * corner[1] + 0.0) for corner in self.corners]
        before, after = _mirror(self.before, x, y), _mirror(self.after, x, y)
        if x == y:
            return Part(self.kind, corners, self.radius, before, after)
        return Part(self.kind, corners[::-1], self.radius, after, before)


def _mirror(point: Point | None, x: float, y: float) -> Point | None:
    return None if point is None else (x * point[0] + 0.0, y * point[1] + 0.0)


def _move(point: Point, x: float, y: float, rotation: float) -> Point:
    s, c = sincos_of_float(rotation)
    return x + c * point[0] - s * point[1], y + s * point[0] + c * point[1]


def _mass_of(corners: list[Point], radius: float) -> tuple[float, float, float, float]:
    """The centroid, the area, and the mean square distance from the centroid."""
    count = len(corners)
    x, y = fsum([corner[0] for corner in corners]) / count, fsum([corner[1] for corner in corners]) / count
    if count <= 2:
        dx, dy = corners[0][0] - x, corners[0][1] - y
        half = sqrt(dx * dx + dy * dy)
        if radius == 0.0:
            return x, y, 0.0, half * half / 3.0
        # A rectangle, and two half discs whose own centroids lie 4 r / 3 pi beyond its ends.
        middle, ends = 4.0 * half * radius, pi * radius * radius
        of_middle = (half * half + radius * radius) / 3.0
        of_ends = radius * radius / 2.0 + half * half + 8.0 * half * radius / (3.0 * pi)
        return x, y, middle + ends, (middle * of_middle + ends * of_ends) / (middle + ends)
    # A fan of triangles (0, p, q) about the mean of the corners. Each has the area p x q / 2, the centroid
    # (p + q) / 3 and the mean square distance (p.p + p.q + q.q) / 6.
    area = shift_x = shift_y = moment = 0.0
    for i in range(count):
        px, py, qx, qy = corners[i - 1][0] - x, corners[i - 1][1] - y, corners[i][0] - x, corners[i][1] - y
        share = (px * qy - py * qx) / 2.0
        area += share
        shift_x += share * (px + qx) / 3.0
        shift_y += share * (py + qy) / 3.0
        moment += share * (px * px + py * py + px * qx + py * qy + qx * qx + qy * qy) / 6.0
    shift_x /= area
    shift_y /= area
    return x + shift_x, y + shift_y, area, moment / area - shift_x * shift_x - shift_y * shift_y
