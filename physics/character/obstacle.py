"""One convex part that may be in a mover's way during a step, whose time runs from 0 to 1."""

from typing import Final

from mypy_extensions import i64

from physics.body import Body
from physics.character.minkowski import MinkowskiSum
from physics.character.outline import Outline, Point
from physics.character.shapes import MoverShape

# As for dynamic bodies, a one-way body is solid to what comes from within 60 degrees of its direction.
FACING: Final = 0.5


class Obstacle:
    """The hull is built at the part's pose at the end of the step, and slides to that place in a straight line."""

    def __init__(self, body: Body, shape: MoverShape) -> None:
        self.body = body
        self.corners: Final = Outline([])
        self.radius = 0.0
        self.hull: Final = MinkowskiSum()
        # How far the hull is shifted at time 0, and how far it goes from there.
        self.x = 0.0
        self.y = 0.0
        self.dx = 0.0
        self.dy = 0.0
        # How far the body's surface really goes, which is what a mover that stands on it follows.
        self.carry_x = 0.0
        self.carry_y = 0.0
        self.static = False
        # A soft obstacle stops a mover, but gives way rather than crush it.
        self.soft = False
        self.gave_way = False
        # Whether a mover that starts inside a soft obstacle has to get out. Otherwise the solver parts the two.
        self.expels = False
        # A one-way obstacle's direction, and whether the mover is passing through it.
        self.facing: Point | None = None
        self.open = False
        self._shape = shape

    def reset(self, body: Body, radius: float, shape: MoverShape) -> None:
        """Become a part of another body, at the `corners` that it has been given."""
        self.body, self.radius, self._shape, self.facing = body, radius, shape, None
        self.gave_way = self.expels = self.open = False
        self.hull.build(self.corners, shape.reflected, radius + shape.rounding)

    def travel(self, dx: float, dy: float) -> None:
        """Set how far the obstacle moves during the step."""
        self.x, self.y = -dx, -dy
        self.dx = self.carry_x = dx
        self.dy = self.carry_y = dy

    def distance(self, x: float, y: float, time: float) -> float:
        """The signed distance to a mover at (x, y). The normal is left in `hull.nx` and `hull.ny`."""
        self.hull.measure(x - (self.x + self.dx * time), y - (self.y + self.dy * time))
        return self.hull.distance

    def is_solid_side(self) -> bool:
        """Whether the obstacle blocks from the direction last measured."""
        facing = self.facing
        return facing is None or self.hull.nx * facing[0] + self.hull.ny * facing[1] >= FACING

    def back_off(self) -> None:
        """Undo the overlap just measured by starting further back, so that the obstacle pushes the mover out."""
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
        self.gave_way = True
        self.open = self.facing is not None

    def contact(self, x: float, y: float, time: float, nx: float, ny: float) -> Point:
        """The contact point with a mover at (x, y), for a normal. Where two faces are flush it is their middle."""
        shift_x, shift_y, margin = self.x + self.dx * time, self.y + self.dy * time, self._shape.margin
        low, high = self.corners.span(nx, ny, margin)
        own_low, own_high = self._shape.corners.span(-nx, -ny, margin)
        middle = (y - shift_y) * nx - (x - shift_x) * ny
        along = 0.5 * (min(max(middle - own_high, low), high) + min(max(middle - own_low, low), high))
        height = self.corners.extent(nx, ny) + self.radius
        return shift_x + height * nx - along * ny, shift_y + height * ny + along * nx


class ObstaclePool:
    """The obstacles that a world's movers use in turn, since to make them anew would take most of a step's time."""

    def __init__(self) -> None:
        self._obstacles: Final[list[Obstacle]] = []
        self._taken: i64 = 0

    def take(self, body: Body, shape: MoverShape) -> Obstacle:
        """An obstacle to `reset`, which is the caller's until `take_back`."""
        if self._taken == len(self._obstacles):
            self._obstacles.append(Obstacle(body, shape))
        self._taken += 1
        return self._obstacles[self._taken - 1]

    def take_back(self) -> None:
        self._taken = 0

    def forget(self, body: Body | None) -> None:
        """Let go of a body that has been removed."""
        if any(obstacle.body is body for obstacle in self._obstacles):
            self._obstacles.clear()
            self._taken = 0


class Neighbour:
    """How a part of a dynamic body lies to a mover at the start of a step. The normal points at the mover."""

    def __init__(self, obstacle: Obstacle, x: float, y: float) -> None:
        self.obstacle: Final = obstacle
        self.distance: Final = obstacle.distance(x, y, 0.0)
        self.normal: Final = obstacle.hull.nx, obstacle.hull.ny
        self.point: Final = obstacle.contact(x, y, 0.0, obstacle.hull.nx, obstacle.hull.ny)
        # Whether the part is coming at the mover, can carry it, and is overhead and light enough to lift.
        self.approaching = False
        self.underfoot = False
        self.liftable = False


class ObstacleHit:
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
        # The `advance` of a body that pushes, as it was before any crush.
        self.thrust: Final = 0.0 if obstacle.soft else self.advance()
        self.point: Final = obstacle.contact(x, y, time, obstacle.hull.nx, obstacle.hull.ny)

    def advance(self) -> float:
        """How far the surface advances along its normal in a whole step."""
        return self.obstacle.dx * self.nx + self.obstacle.dy * self.ny
