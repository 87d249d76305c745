"""A ray against one outline."""

import math

from physics.geometry.outline import Outline


class Ray:
    """The segment from (x, y) to (x + dx, y + dy), cut short at the nearest hit so far."""

    def __init__(self) -> None:
        self.x = 0.0
        self.y = 0.0
        self.dx = 0.0
        self.dy = 0.0
        self.fraction = 1.0
        self.nx = 0.0
        self.ny = 0.0

    def cut(self, outline: Outline, centre_x: float, centre_y: float, wins_ties: bool) -> bool:
        """Cut the ray where it enters the outline, and say whether it did. A ray that starts inside never enters."""
        x, y = self.x - centre_x, self.y - centre_y
        if outline.round:
            fraction, nx, ny = self._enter_circle(outline.radius, x, y)
        else:
            fraction, nx, ny = self._enter_polygon(outline, x, y)
        if fraction < 0.0 or fraction > self.fraction or (fraction == self.fraction and not wins_ties):
            return False
        self.fraction = fraction
        self.nx = nx
        self.ny = ny
        return True

    def _enter_circle(self, radius: float, x: float, y: float) -> tuple[float, float, float]:
        # |p + d f| = radius, with the discriminant (d.d) radius^2 - (p x d)^2
        excess = x * x + y * y - radius * radius
        approach = x * self.dx + y * self.dy
        cross = x * self.dy - y * self.dx
        discriminant = (self.dx * self.dx + self.dy * self.dy) * radius * radius - cross * cross
        if excess < 0.0 or approach >= 0.0 or discriminant < 0.0:
            return -1.0, 0.0, 0.0
        fraction = excess / (math.sqrt(discriminant) - approach)
        return fraction, (x + self.dx * fraction) / radius, (y + self.dy * fraction) / radius

    def _enter_polygon(self, polygon: Outline, x: float, y: float) -> tuple[float, float, float]:
        # The ray is inside from its last crossing of a face inward until its first crossing outward.
        enter, leave = -1.0, self.fraction
        enter_nx, enter_ny = 0.0, 0.0
        for i in range(polygon.count):
            nx, ny = polygon.normal_xs[i], polygon.normal_ys[i]
            height = (x - polygon.xs[i]) * nx + (y - polygon.ys[i]) * ny
            descent = -(self.dx * nx + self.dy * ny)
            if descent > 0.0:
                if height / descent > enter:
                    enter, enter_nx, enter_ny = height / descent, nx, ny
            elif height > 0.0:
                return -1.0, 0.0, 0.0
            elif descent < 0.0:
                leave = min(leave, height / descent)
        return (enter if enter <= leave else -1.0), enter_nx, enter_ny
