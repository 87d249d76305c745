"""Finds the obstacles that a mover could meet in one step, and predicts how each will move."""

from math import ceil
from typing import Final

from mypy_extensions import i64

from exactmath.trigonometry import sincos_of_float
from physics.body import Body
from physics.character.floor_rules import FloorRules
from physics.character.kinematic_paths import KinematicPaths, PathChange, comes_near
from physics.character.minkowski import norm
from physics.character.obstacle import Neighbour, Obstacle
from physics.character.rows import BodyRow, cast_body, is_loose
from physics.character.shapes import MoverShape, part_index
from physics.character.state import MoverState
from physics.geometry.placed import Path
from physics.layers import EVERY_LAYER
from physics.world import World

# Bodies are looked for this many times the mover's own radius further off than it can go. `KinematicPaths` finds
# those that cover more in a step.
SEARCH_MARGIN: Final = 3.0
# A turning body is taken to slide as its nearest point does. That holds for up to this many radians.
MAX_TURN: Final = 0.25
# A dynamic body that comes at a mover more slowly than this many times the speed for sleep only trembles.
TREMOR: Final = 5.0
FURTHEST: Final = 1e15


class ObstacleQuery:
    def __init__(self, world: World, body: Body, shape: MoverShape, paths: KinematicPaths) -> None:
        # A bit for each layer that stops the mover.
        self.layers: i64 = EVERY_LAYER
        self.ignored: tuple[Body, ...] = ()
        self.tick: Final = 1.0 / world.tick_rate
        self.shape = shape
        self.push_force = 0.0
        self.pushable = False
        # The parts of dynamic bodies that the searches since `prepare` have found.
        self.neighbours: Final[list[Neighbour]] = []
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
        self._past: list[PathChange] | None = None
        self._floor: Body | None = None
        self._carry = (0.0, 0.0)
        self._striker: Body | None = None
        self._move = 0.0
        self._paths: Final = paths
        self._world: Final = world
        self._simulation: Final = world._simulation
        self._body: Final = body

    def prepare(self, ahead: float, began: float, past: list[PathChange] | None, striker: Body | None) -> None:
        """Get ready for a move that starts `ahead` seconds from now, as part of a step that `began` at a time.

        For a move that is already over, `past` has the path changes since it started, and the search sees the paths
        from before them. `striker` is a dynamic body that is striking the mover now. The obstacles that any
        mover of the world has found so far are void from here on.
        """
        self._start, self._began, self._past, self._striker = ahead, began, past, striker
        self.neighbours.clear()
        self._paths.obstacles.take_back()

    def begin_substep(self, start: MoverState, after: float, seconds: float) -> None:
        """Say how far into the move a substep starts, and how long it lasts."""
        floor = start.floor
        self._floor, self._carry = None if floor is None else floor.body, start.carry
        self._ahead, self._seconds = self._start + after, seconds
        # A prediction does not know where soft bodies will be.
        self._soft_ahead = after if self._past is None else self._ahead

    def search(self, x: float, y: float, move: float, rules: FloorRules) -> list[Obstacle]:
        """The obstacles for a mover at (x, y) that means to go a distance, and may be pushed, step up and snap down."""
        shape, self._move = self.shape, move
        own = self.longest = rules.stretch * move + shape.margin
        seen = self._reach(rules) + SEARCH_MARGIN * shape.bound
        bodies = pushers = self._bodies(x, y, seen, self._coming(x, y, seen))
        push = self.fastest = self.sharpest = 0.0
        while True:
            for body in pushers:
                push = max(push, self._push(body, x, y))
            self.longest = own + rules.stretch * push
            self.reach = self._reach(rules)
            if self.reach <= seen:
                break
            # One body may push it into the way of a faster one.
            seen = self.reach
            pushers = self._coming(x, y, seen)
            bodies = self._bodies(x, y, seen, pushers)
        obstacles: list[Obstacle] = []
        for body in bodies:
            if self._simulation.toi.can_meet(self._body._state, body._state):
                self._add(obstacles, body, x, y, self.reach, rules)
        return obstacles

    def is_near(self, change: PathChange, x: float, y: float, distance: float, until: float) -> bool:
        """Whether a body that stops the mover comes within a distance of (x, y), on its old course or its new."""
        state, before, now = change.state, change.before, self._simulation.now
        near = before is not None and comes_near(state, before, x, y, distance, until - self.tick, until)
        return (near or comes_near(state, state, x, y, distance, now, until)) and self._stops(state.body)

    def _stops(self, body: Body | None) -> bool:
        if body is None or body is self._body or body.trigger or self.layers >> body._state.layer & 1 == 0:
            return False
        return body not in self.ignored and self._simulation.toi.can_meet(self._body._state, body._state)

    def _coming(self, x: float, y: float, distance: float) -> list[Body]:
        """The bodies that may come within a distance during the substep, although they are far from it now."""
        start = self._simulation.now + self._ahead
        end = start + self._seconds
        longest = max(abs(self._ahead), abs(self._ahead + self._seconds))
        states = self._paths.faster_than(SEARCH_MARGIN * self.shape.bound / longest)
        if not states and self._past is None:
            return []
        found = [state.body for state in states if comes_near(state, state, x, y, distance, start, end)]
        if self._past is not None:
            for change in self._past:
                if change.before is not None and comes_near(change.state, change.before, x, y, distance, start, end):
                    found.append(change.state.body)
        return [body for body in found if body is not None and self._stops(body)]

    def _change_of(self, body: Body) -> PathChange | None:
        """How a kinematic body went during a past substep, if not as it goes now."""
        if self._past is not None and not body._state.dynamic:
            for change in self._past:
                if change.state is body._state:
                    return change
        return None

    def _reach(self, rules: FloorRules) -> float:
        travel = self.longest if rules.up is None else 2.0 * (self.longest + rules.step_height)
        return min(1.1 * self.shape.bound + travel, FURTHEST)

    def _bodies(self, x: float, y: float, distance: float, coming: list[Body]) -> list[Body]:
        radius = self.shape.bound * float(ceil(distance / self.shape.bound))
        bodies = self._paths.nearby.within(x, y, radius, self.layers, self._body._state)
        if coming:
            by_serial = {int(body._state.serial): body for body in bodies + coming}
            bodies = [by_serial[serial] for serial in sorted(by_serial)]
        floor = self._floor
        if self._ahead != 0.0 and floor is not None and not (floor.removed or floor.trigger or floor in bodies):
            bodies.append(floor)
        return [body for body in bodies if body not in self.ignored] if len(self.ignored) > 0 else bodies

    def _push(self, body: Body, x: float, y: float) -> float:
        """The furthest that a body can move the mover in a step, with room for squeezing it out of an overlap."""
        belt, before = abs(body.surface_speed) * self._seconds, _path_before(self._change_of(body))
        if body._state.static and before is None:
            return belt
        vx, vy = body.velocity if before is None else (before.vx, before.vy)
        spin = body.angular_velocity if before is None else before.spin
        body_x, body_y = body.position
        speed = norm(vx, vy) + abs(spin) * (norm(x - body_x, y - body_y) + self.shape.bound)
        self.fastest = max(self.fastest, speed)
        return belt + 2.0 * speed * self._seconds + self.shape.bound

    def _add(self, obstacles: list[Obstacle], body: Body, x: float, y: float, reach: float, rules: FloorRules) -> None:
        body_x, body_y = body.position
        angle, static, outline = body.rotation, body._state.static, body.shape
        loose, seconds = is_loose(body), self._seconds
        soft = body._state.dynamic or isinstance(outline, MoverShape)
        dx = dy = turn = 0.0
        change = self._change_of(body)
        if change is not None:
            before, start = change.before, self._simulation.now + self._ahead
            if before is None:
                return
            body_x, body_y, angle = before.x_at(start), before.y_at(start), before.angle_at(start)
            dx, dy, turn = before.vx * seconds, before.vy * seconds, before.spin * seconds
            static = False
        elif loose:
            # Its path is where it will really go. Its velocity leaves out gravity and the push out of overlaps.
            path, start = body._state, self._simulation.now + self._soft_ahead
            dx, dy = path.x_at(start + seconds) - path.x_at(start), path.y_at(start + seconds) - path.y_at(start)
            body_x, body_y = path.to_world(0.0, 0.0, start)
            angle = path.angle_at(start)
            if not outline.round and 0.0 < abs(path.spin * seconds) <= MAX_TURN:
                end_x, end_y = path.to_world(0.0, 0.0, start + seconds)
                dx, dy, turn = end_x - body_x, end_y - body_y, path.spin * seconds
        elif not static and not body.frozen:
            vx, vy = body.velocity
            dx, dy = vx * seconds, vy * seconds
            body_x += vx * (self._soft_ahead if soft else self._ahead)
            body_y += vy * (self._soft_ahead if soft else self._ahead)
            if not soft:
                turn = body.angular_velocity * seconds
                angle += body.angular_velocity * self._ahead
        s, c = sincos_of_float(angle + turn)
        far_x, far_y = x - body_x - dx, y - body_y - dy
        distance = reach + norm(dx, dy) + abs(turn) * norm(far_x, far_y)
        local_x, local_y, facing = c * far_x + s * far_y, c * far_y - s * far_x, body.one_way
        for part in part_index(outline).candidates(local_x, local_y, distance):
            if not part.is_near(local_x, local_y, distance):
                continue
            if turn != 0.0 and not outline.round:
                self.sharpest = max(self.sharpest, abs(turn))
            obstacle = self._paths.obstacles.take(body, self.shape)
            obstacle.corners.place(part.corners, body_x + dx, body_y + dy, c, s)
            obstacle.reset(body, part.radius, self.shape)
            obstacle.static, obstacle.soft = static, soft
            if facing is not None:
                obstacle.facing = c * facing[0] - s * facing[1], s * facing[0] + c * facing[1]
            obstacle.travel(dx, dy)
            if turn != 0.0:
                _follow_turn(obstacle, x, y, body_x, body_y, turn)
            if loose and self._add_neighbour(obstacle, x, y, rules).liftable:
                continue
            if isinstance(outline, MoverShape) and outline.stepped_at != self._began:
                # That mover has yet to step. Its last velocity is trusted only to carry this one.
                gap, hull = obstacle.distance(x, y, 0.0), obstacle.hull
                if not (gap < self.shape.half_thickness and rules.is_floor(hull.nx, hull.ny)):
                    obstacle.dx = obstacle.dy = 0.0
            obstacles.append(obstacle)

    def _add_neighbour(self, obstacle: Obstacle, x: float, y: float, rules: FloorRules) -> Neighbour:
        """Classify a dynamic body's part. It may carry the mover or be followed by it, but does not push it."""
        body, neighbour = obstacle.body, Neighbour(obstacle, x, y)
        (nx, ny), (vx, vy) = neighbour.normal, body.velocity_at(neighbour.point)
        retreat = max(self._carry[0] * nx + self._carry[1] * ny, 0.0)
        neighbour.approaching = vx * nx + vy * ny - retreat > TREMOR * self._simulation.tolerances.sleep_speed
        # What is lighter than the mover and flies at its feet bounces off, rather than carry it away.
        can_carry = body is self._floor or body.mass >= self._body.mass or not neighbour.approaching
        neighbour.underfoot = can_carry and neighbour.distance < self.shape.half_thickness and rules.is_floor(nx, ny)
        neighbour.liftable = rules.is_ceiling(nx, ny) and self._can_lift(body, rules)
        obstacle.expels = body is self._striker or body._state in self._body._state.exceptions
        advance = obstacle.dx * nx + obstacle.dy * ny
        if advance > retreat * self._seconds and not neighbour.underfoot:
            share = retreat * self._seconds / advance
            obstacle.dx, obstacle.dy = obstacle.dx * share, obstacle.dy * share
            if not can_carry:
                obstacle.carry_x = obstacle.carry_y = 0.0
        if neighbour.distance < self._move and not rules.is_floor(nx, ny):
            # A row that hits a wall is compressed for a moment. The mover leaves it the room to spring back.
            ahead_x, ahead_y = rules.into(nx, ny)
            way = (obstacle.dx * nx + obstacle.dy * ny) / (ahead_x * nx + ahead_y * ny)
            excess = way - BodyRow(self._world, self._body, body, ahead_x, ahead_y, max(way, 0.0), rules).room
            if excess > 0.0:
                obstacle.dx, obstacle.dy = obstacle.dx - ahead_x * excess, obstacle.dy - ahead_y * excess
        self.neighbours.append(neighbour)
        return neighbour

    def _can_lift(self, body: Body, rules: FloorRules) -> bool:
        """Whether a dynamic body overhead is unjointed, light enough, and has room. The solver does the lifting."""
        gravity_x, gravity_y = self._world.gravity
        if body._state.links or body.mass * abs(rules.rise(gravity_x, gravity_y)) > self.push_force:
            return False
        up_x, up_y = rules.vector(0.0, self._move)
        return cast_body(self._world, body, body.position, up_x, up_y, [body, self._body]) is None


def _path_before(change: PathChange | None) -> Path | None:
    return None if change is None else change.before


def _follow_turn(obstacle: Obstacle, x: float, y: float, pivot_x: float, pivot_y: float, turn: float) -> None:
    """Have a part of a turning body slide as its point nearest to the mover does."""
    dx, dy, (s, c) = obstacle.dx, obstacle.dy, sincos_of_float(turn)
    # Where the nearest point starts depends on how the part slides, so the first answer is refined once.
    for _ in range(2):
        obstacle.distance(x, y, 0.0)
        point_x, point_y = obstacle.contact(x, y, 0.0, obstacle.hull.nx, obstacle.hull.ny)
        arm_x, arm_y = point_x - pivot_x, point_y - pivot_y
        obstacle.travel(dx + (c * arm_x - s * arm_y - arm_x), dy + (s * arm_x + c * arm_y - arm_y))
