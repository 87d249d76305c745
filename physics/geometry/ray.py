"""A ray against one convex part."""

from math import inf, sqrt

from physics.geometry.part import Part
from physics.geometry.placed import Placed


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

    def cut(self, placed: Placed, wins_ties: bool) -> bool:
        """Cut the ray where it enters the part, and say whether it did. A ray that starts inside never enters."""
        c, s = placed.cos, placed.sin
        x, y = self.x - placed.x, self.y - placed.y
        if placed.round:
            c, s = 1.0, 0.0
            fraction, nx, ny = enter_circle(placed.radius, x, y, self.dx, self.dy)
        else:
            x, y, dx, dy = c * x + s * y, c * y - s * x, c * self.dx + s * self.dy, c * self.dy - s * self.dx
            if placed.part.count == 2:
                fraction, nx, ny = _enter_capsule(placed.part, x, y, dx, dy)
            else:
                fraction, nx, ny = _enter_polygon(placed.part, x, y, dx, dy)
        if fraction > self.fraction or (fraction == self.fraction and not wins_ties):
            return False
        self.fraction = fraction
        self.nx = c * nx - s * ny
        self.ny = s * nx + c * ny
        return True


def enter_circle(radius: float, x: float, y: float, dx: float, dy: float) -> tuple[float, float, float]:
    """The fraction at which a ray from (x, y) enters a circle at the origin, and the normal there."""
    # |p + d f| = radius, with the discriminant (d.d) radius^2 - (p x d)^2
    excess = x * x + y * y - radius * radius
    approach = x * dx + y * dy
    cross = x * dy - y * dx
    discriminant = (dx * dx + dy * dy) * radius * radius - cross * cross
    if excess < 0.0 or approach >= 0.0 or discriminant < 0.0:
        return inf, 0.0, 0.0
    fraction = excess / (sqrt(discriminant) - approach)
    return fraction, (x + dx * fraction) / radius, (y + dy * fraction) / radius


def _enter_capsule(part: Part, x: float, y: float, dx: float, dy: float) -> tuple[float, float, float]:
    """Through the side that faces the ray's start, or else through the disc at the end that the ray passes."""
    face = part.face_toward(x, y)
    nx, ny = part.normal_xs[face], part.normal_ys[face]
    half = part.lengths[0] / 2.0
    height, descent = x * nx + y * ny - part.radius, -(dx * nx + dy * ny)
    along = y * nx - x * ny
    if height >= 0.0:
        if descent <= 0.0:
            return inf, 0.0, 0.0
        along += (dy * nx - dx * ny) * (height / descent)
        # The margin keeps a ray from slipping between two links of a chain.
        if abs(along) <= half * (1.0 + 1e-9):
            return height / descent, nx, ny
    if abs(along) <= half or part.radius == 0.0:
        return inf, 0.0, 0.0
    end = part.following(face) if along > 0.0 else face
    return enter_circle(part.radius, x - part.xs[end], y - part.ys[end], dx, dy)


def _enter_polygon(part: Part, x: float, y: float, dx: float, dy: float) -> tuple[float, float, float]:
    # The ray is inside from its last crossing of a face inward until its first crossing outward.
    enter, leave = -1.0, inf
    enter_nx, enter_ny = 0.0, 0.0
    for i in range(part.count):
        nx, ny = part.normal_xs[i], part.normal_ys[i]
        height = (x - part.xs[i]) * nx + (y - part.ys[i]) * ny
        descent = -(dx * nx + dy * ny)
        if descent > 0.0:
            if height / descent > enter:
                enter, enter_nx, enter_ny = height / descent, nx, ny
        elif height > 0.0:
            return inf, 0.0, 0.0
        elif descent < 0.0:
            leave = min(leave, height / descent)
    return (enter if 0.0 <= enter <= leave else inf), enter_nx, enter_ny
