"""A step that is under way. It steers the mover's body, and answers what the step could not foresee."""

from math import inf
from typing import Final

from physics.body import Body
from physics.character.dynamic_contacts import DynamicContacts
from physics.character.floor_rules import FloorRules
from physics.character.kinematic_paths import KinematicPaths, PathChange
from physics.character.minkowski import norm
from physics.character.move_and_slide import MoveAndSlide
from physics.character.obstacle_query import MAX_TURN, SEARCH_MARGIN, ObstacleQuery
from physics.character.outline import Point
from physics.character.rows import is_loose
from physics.character.state import MoverState, Touch
from physics.character.substeps import Substeps, merged
from physics.character.weight import Weight
from physics.motion import Motion
from physics.world import World

# A share of a tick that is only rounding.
MOMENT: Final = 1e-6


class ActiveMove:
    """Two things can change a step after it has begun.

    When a kinematic body nearby changes course, or a dynamic one strikes, the step is cut in two. The part so far is
    taken as things were, and the rest is planned again.

    What the solver does to a dynamic floor, or to the mover's own body through its joints, is known only afterwards.
    The mover is displaced by that much at the end of the step.

    The solver keeps a jointed body out of no wall or floor. So its answer is checked at once, and if that leads into an
    obstacle, the body is kinematic for the rest of the step and goes only as far as it can.
    """

    def __init__(
        self, world: World, body: Body, query: ObstacleQuery, contacts: DynamicContacts, paths: KinematicPaths
    ) -> None:
        # The state at the end of the step.
        self.state = MoverState(body.position)
        # The time until which the step can be planned again.
        self.open_until = -inf
        self._world: Final = world
        self._simulation: Final = world._simulation
        self._body: Final = body
        self._query: Final = query
        self._contacts: Final = contacts
        self._substeps: Final = Substeps(query)
        self._weight: Final = Weight(world, body)
        self._paths: Final = paths
        self._tick: Final = 1.0 / world.tick_rate
        self._rules = FloorRules(None, 1.0, 0.0)
        self._drop = False
        self._ends_at = 0.0
        # The times at which the body is to leave its first line for the end, and to be displaced.
        self._bends_at = inf
        self._displaced_at = inf
        # The instants at which the solver's answer is awaited: to the mover's weight, and for its jointed body.
        self._weighs_at = inf
        self._checks_at = inf
        # Whether an obstacle has made a jointed body kinematic until the end of the step.
        self._held_back = False
        # The present part of the step: when and how it began, the velocity wanted, and the state after earlier parts.
        self._since = 0.0
        self._start = self.state
        self._vx = 0.0
        self._vy = 0.0
        self._earlier: MoverState | None = None
        # How far from the start a body matters, and how many path changes the plan knew of.
        self._reach = 0.0
        self._known = 0
        # The dynamic body that is striking the mover at this instant.
        self._striker: Body | None = None
        # The point of a dynamic floor, in its own frame, on which the step is to end.
        self._foothold = (0.0, 0.0)
        # Where the body was sent, its velocity on arrival, and when that is. A kinematic body that is off this line has
        # been taken over by the caller.
        self._target = (0.0, 0.0)
        self._velocity = (0.0, 0.0)
        self._aimed_at = 0.0
        self._fastest = inf

    def due(self) -> float:
        """The next time at which `update` has something to do."""
        return min(min(self._bends_at, self._displaced_at), min(self._weighs_at, self._checks_at))

    def begin(self, start: MoverState, vx: float, vy: float, drop: bool, rules: FloorRules) -> None:
        now = self._simulation.now
        self._since, self._ends_at, self.open_until = now, now + self._tick, now + (1.0 - MOMENT) * self._tick
        self._start, self._vx, self._vy, self._drop, self._rules, self._earlier = start, vx, vy, drop, rules, None
        self._weighs_at, self._checks_at, self._held_back = inf, inf, False
        self._plan(self._tick, now, False)

    def press(self) -> None:
        """Put the mover's weight on the floor of the step that has just begun, if that is dynamic."""
        floor, start, rules = self.state.floor, self._start, self._rules
        if self._contacts.has_weight and floor is not None and is_loose(floor.body):
            gravity = self._contacts.gravity_per_tick(rules)
            falling = start._falling + gravity if start.on_floor else -rules.rise(self._vx, self._vy)
            if self._weight.press(floor, falling, gravity, rules):
                self._weighs_at = self._simulation.now
                self._paths.follow(self._body._state, self)
            self.state._falling = self._weight.falling

    def abandon(self) -> None:
        self.open_until, self._bends_at, self._displaced_at, self._striker = -inf, inf, inf, None
        self._weighs_at = self._checks_at = inf

    def note_impact(self, other: Body) -> bool:
        """Say whether an impact with a dynamic body calls for a new plan. A light body only bounces off."""
        if self._is_jointed() and self._simulation.now < self.open_until:
            self._checks_at = self._simulation.now
            self._paths.follow(self._body._state, self)
            return True
        matters = self._query.pushable or other.mass >= self._body.mass
        if matters and self._simulation.now < self.open_until:
            self._striker = other
        return self._striker is not None

    def cut(self, changes: list[PathChange]) -> bool:
        """End the present part of the step if this instant's changes bear on it, and say whether to `replan`."""
        now = self._simulation.now
        if now >= self.open_until or (self._is_jointed() and not self._body.frozen):
            return False
        if not self._is_on_course(now):
            self.abandon()
        elif self._body.frozen:
            # Nobody knows when the body will thaw, so it is left on one line to the end.
            if self._bends_at != inf:
                self._aim(self.state.position, self._ends_at - now, inf)
            self.abandon()
        elif self._striker is not None or self._is_affected(changes):
            if now - self._since > MOMENT * self._tick:
                began = self._query.shape.stepped_at
                self._query.prepare(self._since - now, began, self._paths.changes_from(self._known), None)
                so_far = self._take(now - self._since)
                self._since, self._start, self._earlier = now, so_far, so_far
                self._vx, self._vy = so_far.velocity
            return True
        return False

    def replan(self) -> None:
        falling = self.state._falling
        self._plan(self._ends_at - self._simulation.now, self._query.shape.stepped_at, True)
        self.state._falling = falling

    def update(self) -> None:
        now = self._simulation.now
        if now >= self._weighs_at:
            self._weigh(now)
        elif now >= self._checks_at:
            self._checks_at = inf
            if self._is_jointed() and not self._body.frozen and now < self.open_until:
                self._hold_back(now)
        if now >= self._bends_at:
            self._bends_at = inf
            if self._is_on_course(now):
                self._aim(self.state.position, self._ends_at - now, self._fastest)
        if now >= self._displaced_at:
            self._displaced_at = inf
            if self._held_back:
                self._held_back = False
                if self._body._state.links:
                    self._body.motion = Motion.DYNAMIC
            elif self._is_jointed():
                self._follow_joints(now)
            elif self._is_on_course(now):
                self._follow_floor(now)

    def _weigh(self, now: float) -> None:
        on_time = now == self._weighs_at and not self._body.frozen
        again = on_time and self._weight.correct()
        self.state._falling, self._weighs_at = self._weight.falling, now if again else inf
        # The step was planned for the floor's path without the weight, which may even have led upward.
        is_stale = on_time and not again and self._start.on_floor and self._weight.sag() > self._query.shape.margin
        if is_stale and (self._is_jointed() or self._is_on_course(now)):
            self.replan()

    def _is_jointed(self) -> bool:
        return self._body._state.dynamic

    def _take(self, seconds: float) -> MoverState:
        state = self._substeps.take(self._start, self._vx, self._vy, self._drop, self._rules, seconds)
        return merged(self._earlier, state)

    def _plan(self, seconds: float, began: float, again: bool) -> None:
        substeps, now, jointed = self._substeps, self._simulation.now, self._is_jointed()
        striker, self._striker = self._striker, None
        self._query.prepare(0.0, began, None, striker)
        self.state = self._take(seconds)
        if self._query.pushable and not jointed and self._take_knockback():
            self._query.prepare(0.0, began, None, striker)
            self.state = self._take(seconds)
        self._contacts.update_exceptions(self._start, self.state, seconds, self._rules)
        self._reach, self._known = substeps.reach, self._paths.counted
        # A step up or down in the last moment of a tick would take an absurd speed, and hurl whatever it touched.
        carry_x, carry_y = self._start.carry
        own = norm(self._vx, self._vy) + norm(carry_x, carry_y) + self._query.shape.bound / self._tick
        self._fastest = 2.0 * (own + substeps.fastest)
        fastest = self._fastest if again else inf
        if jointed:
            self._bends_at, self._checks_at = inf, now
            self._throw(seconds)
        elif now + substeps.struck_after < self.open_until:
            self._bends_at = now + substeps.struck_after
            self._aim(substeps.struck_at, substeps.struck_after, fastest)
        else:
            self._bends_at = inf
            self._aim(self.state.position, seconds, fastest)
        floor, self._displaced_at = self.state.floor, inf
        if floor is not None and is_loose(floor.body):
            self._foothold = self._foothold_on(floor, now)
        if jointed or (floor is not None and is_loose(floor.body)):
            # The end of a step that began on a tick is the next tick, but for rounding.
            tick = self._simulation.tolerances.tick_after(self.open_until)
            self._displaced_at = tick if tick - self._ends_at < MOMENT * self._tick else self._ends_at
        self._paths.follow(self._body._state, self)

    def _foothold_on(self, floor: Touch, now: float) -> Point:
        path, (x, y), end = floor.body._state, floor.point, self._ends_at
        if abs(path.spin * (end - now)) <= MAX_TURN:
            return path.to_local(floor.point, end)
        # The query takes a body that turns this fast not to turn at all.
        return path.to_local((x - (path.x_at(end) - path.x_at(now)), y - (path.y_at(end) - path.y_at(now))), now)

    def _take_knockback(self) -> bool:
        """Add what the bodies that strike the mover give it to the velocity wanted, and say whether there is any."""
        start, rules = self._start, self._rules
        carry_x, carry_y = start.carry
        x, y = self._contacts.knockback(self._vx + carry_x, self._vy + carry_y)
        if x == 0.0 and y == 0.0:
            return False
        if rules.up is not None and not start.on_floor:
            # In the air the sideways part is carried, as a platform's speed is, so that walking does not replace it.
            side_x, side_y = rules.vector(rules.side(x, y), 0.0)
            self._start = start._changed(start.position, start.velocity, False, (carry_x + side_x, carry_y + side_y))
            x, y = x - side_x, y - side_y
        self._vx, self._vy = self._vx + x, self._vy + y
        return True

    def _follow_joints(self, now: float) -> None:
        """Take over what the solver has done to the body's position and velocity, as far as obstacles allow."""
        shift, gain = self._pull_at(now)
        self._displace(shift, gain, None)

    def _hold_back(self, now: float) -> None:
        """Take the body from the solver if the path that it has been given leads into an obstacle."""
        body, shape, left, instant = self._body, self._query.shape, self._ends_at - now, MOMENT * self._tick
        x, y = body._state.to_world(0.0, 0.0, self._ends_at)
        if norm(x - self._target[0], y - self._target[1]) <= shape.margin:
            return
        self._query.prepare(0.0, shape.stepped_at, None, None)
        self._query.begin_substep(self.state, left, instant)
        trial = MoveAndSlide(self._query, self._rules, instant)
        if trial.is_blocked(self.state, (x - self._target[0], y - self._target[1])):
            shift, gain = self._pull_at(self._ends_at)
            self.state = trial.displace(self.state, shift, gain, None)
            body.motion, self._held_back, self.open_until = Motion.KINEMATIC, True, -inf
            self._aim(self.state.position, left, inf)

    def _pull_at(self, time: float) -> tuple[Point, Point]:
        """What the solver's path adds to the planned position and velocity, by the end of the step."""
        path, rules, late = self._body._state, self._rules, time - self._aimed_at
        x, y = path.to_world(0.0, 0.0, time)
        vx, vy = self._body.velocity if path.frozen else (path.ux_at(time), path.uy_at(time))
        dx, dy = x - self._target[0] - self._velocity[0] * late, y - self._target[1] - self._velocity[1] * late
        gain_x, gain_y = vx - self._velocity[0], vy - self._velocity[1]
        if self.state.on_floor and rules.rise(gain_x, gain_y) <= self._contacts.gravity_per_tick(rules):
            # The floor bears the mover's weight, so a weaker pull does not lift it.
            dx, dy = rules.vector(rules.side(dx, dy), 0.0)
            gain_x, gain_y = rules.vector(rules.side(gain_x, gain_y), 0.0)
        return (dx, dy), (gain_x, gain_y)

    def _follow_floor(self, now: float) -> None:
        """Lift the mover by as much as its dynamic floor has risen beyond the plan. The next step finds a lower one."""
        floor, rules, shape = self.state.floor, self._rules, self._query.shape
        if floor is None or floor.body.removed:
            return
        x, y = floor.body._state.to_world(self._foothold[0], self._foothold[1], now)
        (nx, ny), (point_x, point_y) = floor.normal, floor.point
        rise = ((x - point_x) * nx + (y - point_y) * ny) / rules.rise(nx, ny)
        # A floor that has gone further than this has been teleported.
        if shape.margin < rise <= SEARCH_MARGIN * shape.bound and not floor.body.shape.round:
            self._displace(rules.vector(0.0, rise), (0.0, 0.0), floor.body)
            if self._contacts.has_weight:
                return  # the floor has yet to share its momentum with the mover's mass, which the next step does
            state, (more_x, more_y) = self.state, rules.vector(0.0, rise / self._tick)
            carry = state.carry[0] + more_x, state.carry[1] + more_y
            self.state = state._changed(state.position, state.velocity, state.on_floor, carry)

    def _displace(self, shift: Point, gain: Point, lifter: Body | None) -> None:
        instant = MOMENT * self._tick
        self._query.prepare(0.0, self._query.shape.stepped_at, None, None)
        self._query.begin_substep(self.state, 0.0, instant)
        self.state = MoveAndSlide(self._query, self._rules, instant).displace(self.state, shift, gain, lifter)
        (x, y), (body_x, body_y) = self.state.position, self._body.position
        if norm(x - body_x, y - body_y) > 0.01 * self._query.shape.margin:
            self._body.position = x, y

    def _aim(self, target: Point, seconds: float, fastest: float) -> None:
        """Send the body to a point. It jumps the part of the way that it cannot cover at the greatest speed."""
        x, y = self._body.position
        dx, dy = target[0] - x, target[1] - y
        length = norm(dx, dy)
        if length > fastest * seconds:
            dx, dy = dx * (fastest * seconds / length), dy * (fastest * seconds / length)
            self._body.position = target[0] - dx, target[1] - dy
        self._target, self._velocity = target, (dx / seconds, dy / seconds)
        self._aimed_at = self._simulation.now + seconds
        self._body.velocity = self._velocity

    def _throw(self, seconds: float) -> None:
        """Send a jointed body to the end of the step. In the air it falls there, so that joints feel its weight."""
        body, (x, y), (gravity_x, gravity_y) = self._body, self._body.position, self._world.gravity
        scale = body.gravity_scale = 0.0 if self.state.on_floor else self._contacts.gravity_scale
        fall_x, fall_y = 0.5 * gravity_x * scale * seconds, 0.5 * gravity_y * scale * seconds
        vx, vy = (self.state.position[0] - x) / seconds, (self.state.position[1] - y) / seconds
        self._target, self._velocity = self.state.position, (vx + fall_x, vy + fall_y)
        self._aimed_at = self._simulation.now + seconds
        # A mover that only hangs has the right velocity already, and a write would disturb the solver for nothing.
        old_vx, old_vy = body.velocity
        if norm(vx - fall_x - old_vx, vy - fall_y - old_vy) > self._simulation.tolerances.still_speed:
            body.velocity = vx - fall_x, vy - fall_y

    def _is_on_course(self, now: float) -> bool:
        x, y = self._body.position
        vx, vy = self._velocity
        left = self._aimed_at - now
        astray = norm(x + vx * left - self._target[0], y + vy * left - self._target[1])
        return self._body.velocity == self._velocity and astray <= self._query.shape.margin

    def _is_affected(self, changes: list[PathChange]) -> bool:
        x, y = self._start.position
        for change in changes:
            if change.number >= self._known and self._query.is_near(change, x, y, self._reach, self._ends_at):
                return True
        return False
