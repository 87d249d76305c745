"""One convex part that may be in a mover's way during a step, whose time runs from 0 to 1."""

from typing import Final

from physics.body import Body
from physics.character.hull import Hull, Point, extent, span
from physics.character.outlines import Figure

# As for dynamic bodies, a one-way body is solid to what comes from within 60 degrees of its direction.
FACING: Final = 0.5


class Obstacle:
    """Its hull is made at the pose that it has at the end of the step, and slides there in a straight line."""

    def __init__(self, body: Body, corners: list[Point], radius: float, figure: Figure) -> None:
        self.body: Final = body
        self.corners: Final = corners
        self.radius: Final = radius
        self.hull: Final = Hull(corners, figure.reflected, radius + figure.rounding)
        # How far the hull is shifted at time 0, and how far it goes from there.
        self.x = 0.0
        self.y = 0.0
        self.dx = 0.0
        self.dy = 0.0
        # How far its matter really goes, which is what a rider follows.
        self.carry_x = 0.0
        self.carry_y = 0.0
        self.static = False
        # A soft obstacle stops a mover, but gives way rather than crush it.
        self.soft = False
        # A one-way obstacle's direction, and whether the mover is passing through it.
        self.facing: Point | None = None
        self.open = False
        self._figure: Final = figure

    def travel(self, dx: float, dy: float) -> None:
        """Say how far it comes to reach its hull."""
        self.x, self.y = -dx, -dy
        self.dx = self.carry_x = dx
        self.dy = self.carry_y = dy

    def distance(self, x: float, y: float, time: float) -> float:
        """From a mover at (x, y). The hull is left holding the normal."""
        self.hull.measure(x - (self.x + self.dx * time), y - (self.y + self.dy * time))
        return self.hull.distance

    def is_solid_side(self) -> bool:
        """Whether it blocks from the direction last measured."""
        facing = self.facing
        return facing is None or self.hull.nx * facing[0] + self.hull.ny * facing[1] >= FACING

    def back_off(self) -> None:
        """Start clear of the mover just measured inside it, so that it pushes the mover out as it comes back."""
        dx, dy = -self.hull.distance * self.hull.nx, -self.hull.distance * self.hull.ny
        self.x -= dx
        self.y -= dy
        self.dx += dx
        self.dy += dy

    def give_way(self) -> None:
        """Stop pushing a mover that has nowhere to go."""
        self.x += self.dx
        self.y += self.dy
        self.dx = self.dy = 0.0
        self.open = self.facing is not None

    def contact(self, x: float, y: float, time: float, nx: float, ny: float) -> Point:
        """Its point that faces a mover at (x, y) across the normal. Of two flush faces it is the middle."""
        shift_x, shift_y, give = self.x + self.dx * time, self.y + self.dy * time, self._figure.give
        low, high = span(self.corners, nx, ny, give)
        own_low, own_high = span(self._figure.corners, -nx, -ny, give)
        middle = (y - shift_y) * nx - (x - shift_x) * ny
        along = 0.5 * (min(max(middle - own_high, low), high) + min(max(middle - own_low, low), high))
        height = extent(self.corners, nx, ny) + self.radius
        return shift_x + height * nx - along * ny, shift_y + height * ny + along * nx


class Meeting:
    """A mover at (x, y) touches an obstacle at `time`, `fraction` of the way along a cast."""

    def __init__(self, obstacle: Obstacle, x: float, y: float, time: float, fraction: float) -> None:
        self.obstacle: Final = obstacle
        self.x = x
        self.y = y
        self.time: Final = time
        self.fraction: Final = fraction
        self.nx: Final = obstacle.hull.nx + 0.0
        self.ny: Final = obstacle.hull.ny + 0.0
        self.on_arc: Final = obstacle.hull.on_arc
        # The `pace` of a body that pushes, as it was before any crush.
        self.thrust: Final = 0.0 if obstacle.soft else self.pace()
        self.point: Final = obstacle.contact(x, y, time, obstacle.hull.nx, obstacle.hull.ny)

    def pace(self) -> float:
        """How far the surface advances along its normal in a whole step."""
        return self.obstacle.dx * self.nx + self.obstacle.dy * self.ny
