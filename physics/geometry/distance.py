"""The signed distance between two convex parts, and the direction in which it grows.

The sweeps need one property of it: the distance is a convex function of the parts' offset, and the normal is its
gradient.
"""

from math import copysign, inf, sqrt
from typing import Final

from mypy_extensions import i64

from physics.geometry.placed import Placed

NO_FACE: Final = -1
# Between two faces that are this near to equally good, as a share of the parts' distance, the first stays chosen.
HABIT: Final = 1e-12


class Distance:
    """The result of the latest measurement, kept in fields so that measuring allocates nothing."""

    def __init__(self) -> None:
        # Negative for an overlap. Off two sharp corners it is the distance between faces, which is a lower bound.
        self.distance = 0.0
        # From b at a.
        self.nx = 0.0
        self.ny = 0.0
        # The part that the normal turns with, and for two polygons the face that it belongs to, if any.
        self.on_a = False
        self.face: i64 = NO_FACE
        # Whether a subclass measures some pairs its own way, so that no short cut may go round it.
        self.replaced = False

    def measure(self, a: Placed, b: Placed) -> None:
        if a.round:
            self.from_point(b, a.x, a.y)
            self.on_a = False
        elif b.round:
            self.from_point(a, b.x, b.y)
            self.nx = -self.nx
            self.ny = -self.ny
            self.on_a = True
        elif a.part.box and b.part.box:
            self._between_boxes(a, b)
        else:
            self._between_polygons(a, b)
        self.distance -= a.radius + b.radius

    def from_point(self, placed: Placed, world_x: float, world_y: float) -> None:
        """Measure from a part, without its rounding, to a point."""
        dx, dy = world_x - placed.x, world_y - placed.y
        self.face = NO_FACE
        if placed.round:
            self._along(dx, dy)
            return
        c, s = placed.cos, placed.sin
        x, y = c * dx + s * dy, c * dy - s * dx
        if placed.part.box:
            beside, above = abs(x) - placed.part.half_width, abs(y) - placed.part.half_height
            if beside > 0.0 and above > 0.0:
                self._along(copysign(beside, x), copysign(above, y))
            elif beside > above:
                self._set(beside, 1.0 if x > 0.0 else -1.0, 0.0)
            else:
                self._set(above, 0.0, 1.0 if y > 0.0 else -1.0)
        else:
            self._from_polygon(placed, x, y)
        self.nx, self.ny = c * self.nx - s * self.ny, s * self.nx + c * self.ny

    def across(self, owner: Placed, face: i64, other: Placed) -> float:
        """How far the other's corners are beyond one face."""
        local_x, local_y = owner.part.normal_xs[face], owner.part.normal_ys[face]
        nx, ny = owner.cos * local_x - owner.sin * local_y, owner.sin * local_x + owner.cos * local_y
        height = owner.part.xs[face] * local_x + owner.part.ys[face] * local_y
        return (other.x - owner.x) * nx + (other.y - owner.y) * ny - height - other.extent(-nx, -ny)

    def _set(self, distance: float, nx: float, ny: float) -> None:
        self.distance = distance
        self.nx = nx
        self.ny = ny

    def _along(self, x: float, y: float) -> None:
        length = sqrt(x * x + y * y)
        if length > 0.0:
            self._set(length, x / length, y / length)
        else:
            self._set(0.0, 0.0, -1.0)

    def _from_polygon(self, placed: Placed, x: float, y: float) -> None:
        """Measure to a point of the part's own frame."""
        part = placed.part
        self.distance = -inf
        face: i64 = 0
        for i in range(part.count):
            distance = (x - part.xs[i]) * part.normal_xs[i] + (y - part.ys[i]) * part.normal_ys[i]
            if distance > self.distance:
                self._set(distance, part.normal_xs[i], part.normal_ys[i])
                face = i
        if self.distance < 0.0 and part.count > 2:
            return
        # Past either end of the face, which runs along (-ny, nx), the corner is the nearest point.
        end = part.following(face)
        if (y - part.ys[face]) * self.nx < (x - part.xs[face]) * self.ny:
            self._along(x - part.xs[face], y - part.ys[face])
        elif (y - part.ys[end]) * self.nx > (x - part.xs[end]) * self.ny:
            self._along(x - part.xs[end], y - part.ys[end])

    def _between_boxes(self, a: Placed, b: Placed) -> None:
        """The best of the four axes. Along each, the other box reaches its half sides times |cos| and |sin|."""
        dx, dy = a.x - b.x, a.y - b.y
        cos, sin = abs(a.cos * b.cos + a.sin * b.sin), abs(a.sin * b.cos - a.cos * b.sin)
        aw, ah, bw, bh = a.part.half_width, a.part.half_height, b.part.half_width, b.part.half_height
        bx, by = b.cos * dx + b.sin * dy, b.cos * dy - b.sin * dx
        ax, ay = a.cos * dx + a.sin * dy, a.cos * dy - a.sin * dx
        beside_b, above_b = abs(bx) - bw - (aw * cos + ah * sin), abs(by) - bh - (aw * sin + ah * cos)
        beside_a, above_a = abs(ax) - aw - (bw * cos + bh * sin), abs(ay) - ah - (bw * sin + bh * cos)
        self.on_a = max(beside_a, above_a) > max(beside_b, above_b) + HABIT * (aw + ah)
        if self.on_a:
            self._box_face(a, beside_a, above_a, ax, ay)
            self.face ^= 2
        else:
            self._box_face(b, beside_b, above_b, bx, by)

    def _box_face(self, box: Placed, beside: float, above: float, x: float, y: float) -> None:
        if beside > above:
            sign = 1.0 if x > 0.0 else -1.0
            self._set(beside, sign * box.cos, sign * box.sin)
            self.face = 0 if x > 0.0 else 2
        else:
            sign = 1.0 if y > 0.0 else -1.0
            self._set(above, -sign * box.sin, sign * box.cos)
            self.face = 1 if y > 0.0 else 3

    def _between_polygons(self, a: Placed, b: Placed) -> None:
        self.distance = -inf
        for face in range(b.part.count):
            distance = self.across(b, face, a)
            if distance > self.distance:
                self.distance, self.face, self.on_a = distance, face, False
        habit = HABIT * (a.part.half_width + a.part.half_height)
        for face in range(a.part.count):
            distance = self.across(a, face, b)
            if distance > self.distance + habit:
                self.distance, self.face, self.on_a = distance, face, True
        owner = a if self.on_a else b
        sign = -1.0 if self.on_a else 1.0
        x, y = sign * owner.part.normal_xs[self.face], sign * owner.part.normal_ys[self.face]
        self.nx, self.ny = owner.cos * x - owner.sin * y, owner.sin * x + owner.cos * y
        # Faces alone cannot tell how far apart rounded corners are, or two segments on one line.
        if a.radius + b.radius > 0.0 or a.part.count + b.part.count == 4:
            self._between_corners(a, b, habit)

    def _between_corners(self, a: Placed, b: Placed, habit: float) -> None:
        """Take the line through the nearest two corners, if the parts are further apart along it."""
        nearest, nx, ny = inf, 0.0, 0.0
        for i in range(a.part.count):
            x = a.x - b.x + a.cos * a.part.xs[i] - a.sin * a.part.ys[i]
            y = a.y - b.y + a.sin * a.part.xs[i] + a.cos * a.part.ys[i]
            for j in range(b.part.count):
                dx = x - (b.cos * b.part.xs[j] - b.sin * b.part.ys[j])
                dy = y - (b.sin * b.part.xs[j] + b.cos * b.part.ys[j])
                if dx * dx + dy * dy < nearest:
                    nearest, nx, ny = dx * dx + dy * dy, dx, dy
        if nearest == 0.0:
            return
        length = sqrt(nearest)
        nx /= length
        ny /= length
        distance = (a.x - b.x) * nx + (a.y - b.y) * ny - a.extent(-nx, -ny) - b.extent(nx, ny)
        if distance > self.distance + habit:
            self._set(distance, nx, ny)
            self.face = NO_FACE
