"""Finds the obstacles that a mover could meet in one step, and foretells how each will move."""

from math import ceil, cos, sin
from typing import Final

from physics.body import Body
from physics.character.hull import norm
from physics.character.obstacle import Obstacle
from physics.character.outlines import Figure, outlines_of, placed
from physics.character.stance import Stance
from physics.character.state import MoverState
from physics.character.traffic import Change, Traffic, comes_near
from physics.geometry.placed import Path
from physics.geometry.shapes import Circle
from physics.motion import Motion
from physics.world import World

# Bodies are looked for this many times the mover's own radius further off than it can go. The traffic knows of those
# that cover more in a step.
LOOKOUT: Final = 3.0
# A mover follows a dynamic body for this share of its way. Any closer, and it would shove it with endless strength.
FOLLOW: Final = 0.75
FURTHEST: Final = 1e15


class Survey:
    def __init__(self, world: World, body: Body, figure: Figure, traffic: Traffic) -> None:
        self.layers: tuple[str, ...] | None = None
        self.ignored: tuple[Body, ...] = ()
        self.tick: Final = 1.0 / world.tick_rate
        # The most force with which the mover pushes.
        self.strength = 0.0
        # Set by a search: the longest move for which its obstacles are all that there are, how far off they may be,
        # the speed of the fastest, and the most that one turns, in radians.
        self.longest = 0.0
        self.reach = 0.0
        self.fastest = 0.0
        self.sharpest = 0.0
        self._start = 0.0
        self._ahead = 0.0
        self._soft_ahead = 0.0
        self._seconds = self.tick
        self._began = 0.0
        self._past: list[Change] | None = None
        self._floor: Body | None = None
        self._move = 0.0
        self._traffic: Final = traffic
        self._world: Final = world
        self._body: Final = body
        self._figure: Final = figure
        self._probe = Circle(figure.bound)

    def prepare(self, ahead: float, began: float, past: list[Change] | None) -> None:
        """Say of a stretch of a step how long after the world's present it starts, and when the step began.

        One that is over has as its `past` the changes since it started, and sees the courses that those ended.
        """
        self._start, self._began, self._past = ahead, began, past

    def begin_leg(self, start: MoverState, after: float, seconds: float) -> None:
        """Say how far into the stretch a leg starts, and how long it lasts."""
        floor = start.floor
        self._floor = None if floor is None else floor.body
        self._ahead, self._seconds = self._start + after, seconds
        # A prediction does not know where soft bodies will be.
        self._soft_ahead = after if self._past is None else self._ahead

    def search(self, x: float, y: float, move: float, stance: Stance) -> list[Obstacle]:
        """The obstacles for a mover at (x, y) that means to go a distance, and may be pushed, step up and snap down."""
        figure, self._move = self._figure, move
        own = self.longest = stance.stretch * move + figure.give
        seen = self._reach(stance) + LOOKOUT * figure.bound
        bodies = pushers = self._bodies(x, y, seen, self._coming(x, y, seen))
        push = self.fastest = self.sharpest = 0.0
        while True:
            for body in pushers:
                push = max(push, self._push(body, x, y))
            self.longest = own + stance.stretch * push
            self.reach = self._reach(stance)
            if self.reach <= seen:
                break
            # One body may push it into the way of a faster one.
            seen = self.reach
            pushers = self._coming(x, y, seen)
            bodies = self._bodies(x, y, seen, pushers)
        obstacles: list[Obstacle] = []
        for body in bodies:
            self._add(obstacles, body, x, y, self.reach, stance)
        return obstacles

    def is_near(self, change: Change, x: float, y: float, distance: float, until: float) -> bool:
        """Whether a body that stops the mover comes within a distance of (x, y), on its old course or its new."""
        state, before, now = change.state, change.before, self._world._simulation.now
        near = before is not None and comes_near(state, before, x, y, distance, until - self.tick, until)
        return (near or comes_near(state, state, x, y, distance, now, until)) and self._stops(state.body)

    def _stops(self, body: Body | None) -> bool:
        if body is None or body is self._body or body.trigger or not (self.layers is None or body.layer in self.layers):
            return False
        return body not in self.ignored and self._world.layers.collides(self._body.layer, body.layer)

    def _coming(self, x: float, y: float, distance: float) -> list[Body]:
        """The bodies that may come within a distance during the leg, although they are far from it now."""
        start = self._world._simulation.now + self._ahead
        end = start + self._seconds
        longest = max(abs(self._ahead), abs(self._ahead + self._seconds))
        states = self._traffic.swift(LOOKOUT * self._figure.bound / longest)
        found = [state.body for state in states if comes_near(state, state, x, y, distance, start, end)]
        if self._past is not None:
            for change in self._past:
                if change.before is not None and comes_near(change.state, change.before, x, y, distance, start, end):
                    found.append(change.state.body)
        return [body for body in found if body is not None and self._stops(body)]

    def _change_of(self, body: Body) -> Change | None:
        """How a kinematic body went during a past leg, if not as it goes now."""
        if self._past is not None and body.motion is not Motion.DYNAMIC:
            for change in self._past:
                if change.state is body._state:
                    return change
        return None

    def _reach(self, stance: Stance) -> float:
        travel = self.longest if stance.up is None else 2.0 * (self.longest + stance.step_height)
        return min(1.1 * self._figure.bound + travel, FURTHEST)

    def _bodies(self, x: float, y: float, distance: float, coming: list[Body]) -> list[Body]:
        # In whole multiples, so that one circle serves for many steps.
        radius = self._figure.bound * ceil(distance / self._figure.bound)
        if radius != self._probe.radius:
            self._probe = Circle(radius)
        bodies = self._world.overlap(self._probe, (x, y), layers=self.layers, ignore=self._body)
        if coming:
            by_serial = {int(body._state.serial): body for body in bodies + coming}
            bodies = [by_serial[serial] for serial in sorted(by_serial)]
        floor = self._floor
        if self._ahead != 0.0 and floor is not None and not (floor.removed or floor.trigger or floor in bodies):
            bodies.append(floor)
        return [body for body in bodies if body not in self.ignored] if self.ignored else bodies

    def _push(self, body: Body, x: float, y: float) -> float:
        """The furthest that a body can move the mover in a step, with room for squeezing it out of an overlap."""
        belt, before = abs(body.surface_speed) * self._seconds, _path_before(self._change_of(body))
        if body.motion is Motion.STATIC and before is None:
            return belt
        vx, vy = body.velocity if before is None else (before.vx, before.vy)
        spin, (body_x, body_y) = body.angular_velocity if before is None else before.spin, body.position
        speed = norm(vx, vy) + abs(spin) * (norm(x - body_x, y - body_y) + self._figure.bound)
        self.fastest = max(self.fastest, speed)
        return belt + 2.0 * speed * self._seconds + self._figure.bound

    def _add(self, obstacles: list[Obstacle], body: Body, x: float, y: float, reach: float, stance: Stance) -> None:
        (body_x, body_y), angle, motion, shape = body.position, body.rotation, body.motion, body.shape
        soft = motion is Motion.DYNAMIC or isinstance(shape, Figure)
        dx = dy = turn = 0.0
        change = self._change_of(body)
        if change is not None:
            before, start = change.before, self._world._simulation.now + self._ahead
            if before is None:
                return
            body_x, body_y, angle = before.x_at(start), before.y_at(start), before.angle_at(start)
            dx, dy, turn = before.vx * self._seconds, before.vy * self._seconds, before.spin * self._seconds
            motion = Motion.KINEMATIC
        elif motion is not Motion.STATIC and not body.frozen:
            vx, vy = body.velocity
            dx, dy = vx * self._seconds, vy * self._seconds
            body_x += vx * (self._soft_ahead if soft else self._ahead)
            body_y += vy * (self._soft_ahead if soft else self._ahead)
            if not soft:
                turn = body.angular_velocity * self._seconds
                angle += body.angular_velocity * self._ahead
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
        if turn != 0.0 and not shape.round:
            self.sharpest = max(self.sharpest, abs(turn))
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
            share = 1.0 if shape.stepped_at == self._began else 0.0
        else:
            share = FOLLOW if obstacle.dx * hull.nx + obstacle.dy * hull.ny < 0.0 else 0.0
        obstacle.dx *= share
        obstacle.dy *= share


def _path_before(change: Change | None) -> Path | None:
    return None if change is None else change.before


def _follow_turn(obstacle: Obstacle, x: float, y: float, pivot_x: float, pivot_y: float, turn: float) -> None:
    """Have a part of a turning body slide as its point nearest to the mover does."""
    dx, dy, c, s = obstacle.dx, obstacle.dy, cos(turn), sin(turn)
    # Where the nearest point starts depends on how the part slides, so the first answer is refined once.
    for _ in range(2):
        obstacle.distance(x, y, 0.0)
        point_x, point_y = obstacle.contact(x, y, 0.0, obstacle.hull.nx, obstacle.hull.ny)
        arm_x, arm_y = point_x - pivot_x, point_y - pivot_y
        obstacle.travel(dx + (c * arm_x - s * arm_y - arm_x), dy + (s * arm_x + c * arm_y - arm_y))
