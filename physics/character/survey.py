"""Finds the obstacles that a mover could meet in one step, and foretells how each will move."""

from math import ceil, cos, sin
from typing import Final

from physics.body import Body
from physics.character.hull import norm
from physics.character.obstacle import Obstacle
from physics.character.outlines import Figure, outlines_of, placed
from physics.character.stance import Stance
from physics.geometry.shapes import Circle
from physics.motion import Motion
from physics.world import World

# Moving bodies are seen coming from this many times the mover's own radius away.
LOOKOUT: Final = 3.0
# A mover follows a dynamic body for this share of its way. Any closer, and it would shove it with endless strength.
FOLLOW: Final = 0.75
FURTHEST: Final = 1e15


class Survey:
    def __init__(self, world: World, body: Body, figure: Figure) -> None:
        self.layers: tuple[str, ...] | None = None
        # Set before a search: the seconds from the world's present to the step's start, the body last stood on,
        # and the most force with which the mover pushes.
        self.ahead = 0.0
        self.floor: Body | None = None
        self.strength = 0.0
        # Set by it: the longest move for which its obstacles are all that there are.
        self.longest = 0.0
        self._move = 0.0
        self._world: Final = world
        self._body: Final = body
        self._figure: Final = figure
        self._tick: Final = 1.0 / world.tick_rate
        self._probe = Circle(figure.bound)

    def search(self, x: float, y: float, move: float, stance: Stance) -> list[Obstacle]:
        """The obstacles for a mover at (x, y) that means to go a distance, and may be pushed, step up and snap down."""
        figure, self._move = self._figure, move
        self.longest = stance.stretch * move + figure.give
        seen = self._reach(stance) + LOOKOUT * figure.bound
        bodies = self._bodies(x, y, seen)
        push = 0.0
        for body in bodies:
            push = max(push, self._push(body, x, y))
        self.longest += stance.stretch * push
        reach = self._reach(stance)
        if reach > seen:
            bodies = self._bodies(x, y, reach)
        obstacles: list[Obstacle] = []
        for body in bodies:
            self._add(obstacles, body, x, y, reach, stance)
        return obstacles

    def _reach(self, stance: Stance) -> float:
        travel = self.longest if stance.up is None else 2.0 * (self.longest + stance.step_height)
        return min(1.1 * self._figure.bound + travel, FURTHEST)

    def _bodies(self, x: float, y: float, distance: float) -> list[Body]:
        # In whole multiples, so that one circle serves for many steps.
        radius = self._figure.bound * ceil(distance / self._figure.bound)
        if radius != self._probe.radius:
            self._probe = Circle(radius)
        bodies = self._world.overlap(self._probe, (x, y), layers=self.layers, ignore=self._body)
        floor = self.floor
        if self.ahead != 0.0 and floor is not None and not (floor.removed or floor.trigger or floor in bodies):
            bodies.append(floor)
        return bodies

    def _push(self, body: Body, x: float, y: float) -> float:
        """The furthest that a body can move the mover in a step, with room for squeezing it out of an overlap."""
        belt = abs(body.surface_speed) * self._tick
        if body.motion is Motion.STATIC:
            return belt
        (vx, vy), (body_x, body_y) = body.velocity, body.position
        whirl = abs(body.angular_velocity) * (norm(x - body_x, y - body_y) + self._figure.bound)
        return belt + 2.0 * (norm(vx, vy) + whirl) * self._tick + self._figure.bound

    def _add(self, obstacles: list[Obstacle], body: Body, x: float, y: float, reach: float, stance: Stance) -> None:
        (body_x, body_y), angle, motion, shape = body.position, body.rotation, body.motion, body.shape
        soft = motion is Motion.DYNAMIC or isinstance(shape, Figure)
        dx = dy = turn = 0.0
        if motion is not Motion.STATIC and not body.frozen:
            vx, vy = body.velocity
            dx, dy = vx * self._tick, vy * self._tick
            if not soft:
                turn = body.angular_velocity * self._tick
                body_x += vx * self.ahead
                body_y += vy * self.ahead
                angle += body.angular_velocity * self.ahead
        c, s = cos(angle + turn), sin(angle + turn)
        far_x, far_y = x - body_x - dx, y - body_y - dy
        distance = reach + norm(dx, dy) + abs(turn) * norm(far_x, far_y)
        parts = outlines_of(shape).near(c * far_x + s * far_y, c * far_y - s * far_x, distance)
        if not parts or not self._world.layers.collides(self._body.layer, body.layer):
            return
        if motion is Motion.DYNAMIC and (dx != 0.0 or dy != 0.0):
            end = body_x + dx, body_y + dy
            hit = self._world.shape_cast(shape, (body_x, body_y), end, angle, ignore=(body, self._body))
            if hit is not None and hit.body.motion is not Motion.KINEMATIC:
                dx, dy = dx * hit.fraction, dy * hit.fraction
        facing = body.one_way
        for part in parts:
            obstacle = Obstacle(body, placed(part.corners, body_x + dx, body_y + dy, c, s), part.radius, self._figure)
            obstacle.static, obstacle.soft = motion is Motion.STATIC, soft
            if facing is not None:
                obstacle.facing = c * facing[0] - s * facing[1], s * facing[0] + c * facing[1]
            obstacle.travel(dx, dy)
            if turn != 0.0:
                _follow_turn(obstacle, x, y, body_x, body_y, turn)
            elif soft:
                self._soften(obstacle, x, y, stance)
            if motion is Motion.DYNAMIC and self._can_lift(obstacle, x, y, stance):
                continue
            obstacles.append(obstacle)

    def _can_lift(self, obstacle: Obstacle, x: float, y: float, stance: Stance) -> bool:
        """Whether a dynamic body is overhead, loose, light enough, and has room. The solver then does the lifting."""
        body, hull = obstacle.body, obstacle.hull
        obstacle.distance(x, y, 0.0)
        if stance.up is None or stance.is_wall(hull.nx, hull.ny) or stance.is_floor(hull.nx, hull.ny):
            return False
        gravity_x, gravity_y = self._world.gravity
        weight = body.mass * abs(stance.rise(gravity_x, gravity_y))
        if body.frozen or body._state.links or weight > self.strength:
            return False
        (from_x, from_y), (up_x, up_y) = body.position, stance.vector(0.0, self._move)
        start, end = (from_x, from_y), (from_x + up_x, from_y + up_y)
        return self._world.shape_cast(body.shape, start, end, body.rotation, ignore=(body, self._body)) is None

    def _soften(self, obstacle: Obstacle, x: float, y: float, stance: Stance) -> None:
        """Dynamic bodies and other movers carry a mover that stands on them, but do not push one."""
        distance, hull, shape = obstacle.distance(x, y, 0.0), obstacle.hull, obstacle.body.shape
        if distance < self._figure.half_thickness and stance.is_floor(hull.nx, hull.ny):
            return
        if isinstance(shape, Figure):
            share = 1.0 if shape.stepped_at == self._world.time and self.ahead == 0.0 else 0.0
        else:
            share = FOLLOW if obstacle.dx * hull.nx + obstacle.dy * hull.ny < 0.0 else 0.0
        obstacle.dx *= share
        obstacle.dy *= share


def _follow_turn(obstacle: Obstacle, x: float, y: float, pivot_x: float, pivot_y: float, turn: float) -> None:
    """Have a part of a turning body slide as its point nearest to the mover does."""
    dx, dy, c, s = obstacle.dx, obstacle.dy, cos(turn), sin(turn)
    # Where the nearest point starts depends on how the part slides, so the first answer is refined once.
    for _ in range(2):
        obstacle.distance(x, y, 0.0)
        point_x, point_y = obstacle.contact(x, y, 0.0, obstacle.hull.nx, obstacle.hull.ny)
        arm_x, arm_y = point_x - pivot_x, point_y - pivot_y
        obstacle.travel(dx + (c * arm_x - s * arm_y - arm_x), dy + (s * arm_x + c * arm_y - arm_y))
