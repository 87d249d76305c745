"""A path through time, and a convex part that rides on one."""

from __future__ import annotations

from typing import Final

from exactmath.trigonometry import sincos_of_float
from physics.geometry.part import Part, Point


class Path:
    """At s = time - base, the pivot is at (x, y) + (vx, vy) s + (ax, ay) s^2 / 2 and the rotation is angle + spin s."""

    def __init__(self) -> None:
        self.base = 0.0
        self.x = 0.0
        self.y = 0.0
        self.vx = 0.0
        self.vy = 0.0
        self.ax = 0.0
        self.ay = 0.0
        self.angle = 0.0
        self.spin = 0.0

    def x_at(self, time: float) -> float:
        elapsed = time - self.base
        return self.x + (self.vx + 0.5 * self.ax * elapsed) * elapsed

    def y_at(self, time: float) -> float:
        elapsed = time - self.base
        return self.y + (self.vy + 0.5 * self.ay * elapsed) * elapsed

    def vx_at(self, time: float) -> float:
        return self.vx + self.ax * (time - self.base)

    def vy_at(self, time: float) -> float:
        return self.vy + self.ay * (time - self.base)

    def angle_at(self, time: float) -> float:
        return self.angle + self.spin * (time - self.base)

    def is_still(self) -> bool:
        return self.vx == 0.0 and self.vy == 0.0 and self.ax == 0.0 and self.ay == 0.0 and self.spin == 0.0

    def copy_path(self, other: Path) -> None:
        self.base, self.x, self.y, self.angle = other.base, other.x, other.y, other.angle
        self.vx, self.vy, self.ax, self.ay, self.spin = other.vx, other.vy, other.ax, other.ay, other.spin


class Placed:
    """A part on a path. `go` puts it where it is at some time, for the geometry routines to read."""

    def __init__(self, part: Part, path: Path) -> None:
        self.path: Final = path
        self.part: Final = part
        # Copied from the part, since a circle needs no more of it.
        self.radius: Final = part.radius
        self.round: Final = part.count == 1
        self.chained: Final = part.chained
        # The centroid relative to the pivot, in the body's frame.
        self.offset_x = 0.0
        self.offset_y = 0.0
        # How far the furthest corner is from the pivot. It is zero for a circle that turning does not move.
        self.lever = 0.0
        # Where `go` put the centroid, and how it turned the part.
        self.x = 0.0
        self.y = 0.0
        self.cos = 1.0
        self.sin = 0.0
        self._angle = 0.0

    def pivot_on(self, x: float, y: float) -> None:
        """Say which point of the body's frame the path is that of."""
        self.offset_x = self.part.x - x
        self.offset_y = self.part.y - y
        self.lever = self.part.lever(x, y)

    def go(self, time: float, later: float) -> None:
        """Go to the pose at `time + later`. The two are kept apart since late in a game their sum would round."""
        elapsed = (time - self.path.base) + later
        self.x = self.path.x + (self.path.vx + 0.5 * self.path.ax * elapsed) * elapsed
        self.y = self.path.y + (self.path.vy + 0.5 * self.path.ay * elapsed) * elapsed
        if self.lever == 0.0:
            return
        angle = self.path.angle + self.path.spin * elapsed
        if angle != self._angle:
            self._turn_to(angle)
        self.x += self.cos * self.offset_x - self.sin * self.offset_y
        self.y += self.sin * self.offset_x + self.cos * self.offset_y

    def _turn_to(self, angle: float) -> None:
        # Adding zero turns -0.0 into 0.0, so that equal angles give the same bits whichever came first.
        self._angle = angle
        sin, self.cos = sincos_of_float(angle)
        self.sin = sin + 0.0

    def extent(self, nx: float, ny: float) -> float:
        """How far the corners reach from the centroid along a unit vector of the world."""
        return self.part.extent(self.cos * nx + self.sin * ny, self.cos * ny - self.sin * nx)

    def corners(self) -> list[Point]:
        """In the world."""
        part, c, s = self.part, self.cos, self.sin
        return [
            (self.x + c * part.xs[i] - s * part.ys[i], self.y + s * part.xs[i] + c * part.ys[i])
            for i in range(part.count)
        ]
