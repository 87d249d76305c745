"""The mover: the public face of a character's motion."""

from collections.abc import Iterable
from math import nan, radians
from typing import Final

from physics import arguments
from physics.arguments import Number, Pair
from physics.body import Body
from physics.character.active_move import ActiveMove
from physics.character.dynamic_contacts import DynamicContacts
from physics.character.floor_rules import FloorRules
from physics.character.kinematic_paths import kinematic_paths_of
from physics.character.minkowski import norm
from physics.character.obstacle_query import ObstacleQuery
from physics.character.obstacle_set import ObstacleSet
from physics.character.shapes import MoverShape
from physics.character.state import MoverState
from physics.character.substeps import Substeps
from physics.geometry.shapes import Shape
from physics.motion import Motion
from physics.world import World

FLOOR_LIMIT: Final = radians(46.0)
# By default a mover pushes with the force that would give its own mass this many metres a second squared.
STRENGTH: Final = 100.0


class Mover:
    """A convex shape that goes where it is told, as far as the world lets it. Call `step` once on every tick.

    It adds a `body` to the world, which is kinematic unless a joint holds it. `up` is the direction of jumps in a side
    view, or None for a view from above. The other keywords are its properties.
    """

    def __init__(
        self,
        world: World,
        shape: Shape,
        *,
        position: Pair = (0.0, 0.0),
        up: Pair | None = (0.0, -1.0),
        floor_limit: Number = FLOOR_LIMIT,
        step_height: Number = 0.0,
        push_force: Number | None = None,
        has_weight: object = False,
        pushable: object = False,
        layer: str = "default",
        blocked_by: Iterable[str] | None = None,
    ) -> None:
        given: object = world
        if not isinstance(given, World):
            raise TypeError(f"world must be a World, not {given!r}")
        own, layers = MoverShape(shape), _checked_layers(world, blocked_by)
        height = arguments.non_negative("step_height", step_height)
        self._rules = FloorRules(_checked_up(up), _checked_floor_limit(floor_limit), height)
        self._push_force = _checked_force(push_force)
        body = world.add(own, motion=Motion.KINEMATIC, position=arguments.pair("position", position), layer=layer)
        body._state.character = True
        self.body: Final[Body] = body
        """What triggers, queries and dynamic bodies meet. Remove it from the world to be done with the mover."""
        self._world: Final = world
        self._tick: Final = 1.0 / world.tick_rate
        paths = kinematic_paths_of(world._simulation)
        self._query: Final = ObstacleQuery(world, body, own, paths)
        self._contacts: Final = DynamicContacts(world, body, self._query)
        self._move: Final = ActiveMove(world, body, self._query, self._contacts, paths)
        self._blocked_by, self._query.layers = layers, world.layers._mask(layers)
        self._query.pushable, self._contacts.has_weight = bool(pushable), bool(has_weight)

    @property
    def state(self) -> MoverState:
        """As of the end of the latest step. Setting it is a teleport, after which the body stands until the next.

        If a body or a joint does what the step did not foresee, the world's `advance` brings it up to date.
        """
        return self._move.state

    @state.setter
    def state(self, value: MoverState) -> None:
        self.body.position = _checked_state(value).position
        if self.body.motion is not Motion.DYNAMIC:  # a jointed body goes on swinging
            self.body.velocity = (0.0, 0.0)
        self._move.state = value
        self._move.abandon()

    @property
    def shape(self) -> Shape:
        """One convex piece. A new one keeps the body's joints and overlaps, and counts from the next step.

        That step makes room by moving no further than the shape has grown. If that is not enough, it is crushed.
        """
        return self._fitted_shape().given

    @shape.setter
    def shape(self, value: Shape) -> None:
        if value is not self.shape:
            self.body.shape = MoverShape(value)
            self._fitted_shape()

    @property
    def up(self) -> tuple[float, float] | None:
        """Of length 1. With None there are no floors or ceilings, only walls."""
        return self._rules.up

    @up.setter
    def up(self, value: Pair | None) -> None:
        self._rules = FloorRules(_checked_up(value), self.floor_limit, self.step_height)

    @property
    def floor_limit(self) -> float:
        """The steepest slope that is a floor, in radians."""
        return self._rules.floor_limit

    @floor_limit.setter
    def floor_limit(self, value: Number) -> None:
        self._rules = FloorRules(self.up, _checked_floor_limit(value), self.step_height)

    @property
    def step_height(self) -> float:
        """The highest step that it walks up, and keeps to the floor walking down, in lengths."""
        return self._rules.step_height

    @step_height.setter
    def step_height(self, value: Number) -> None:
        self._rules = FloorRules(self.up, self.floor_limit, arguments.non_negative("step_height", value))

    @property
    def push_force(self) -> float:
        """The most with which it pushes a dynamic body, in kilogram lengths a second squared.

        Set None for the default, which is about ten times its body's weight on Earth.
        """
        force = self._push_force
        return STRENGTH * self._world.unit * self.body.mass if force is None else force

    @push_force.setter
    def push_force(self, value: Number | None) -> None:
        self._push_force = _checked_force(value)

    @property
    def has_weight(self) -> bool:
        """Whether its body's mass weighs on a dynamic floor."""
        return self._contacts.has_weight

    @has_weight.setter
    def has_weight(self, value: object) -> None:
        self._contacts.has_weight = bool(value)

    @property
    def pushable(self) -> bool:
        """Whether a dynamic body that runs into it knocks it back, and a rising floor that stops throws it."""
        return self._query.pushable

    @pushable.setter
    def pushable(self, value: object) -> None:
        self._query.pushable = bool(value)

    @property
    def gravity_scale(self) -> float:
        """The multiple of the world's gravity that the caller adds. Its weight on floors and joints follows from it."""
        return self._contacts.gravity_scale

    @gravity_scale.setter
    def gravity_scale(self, value: Number) -> None:
        self._contacts.gravity_scale = arguments.number("gravity_scale", value)

    @property
    def blocked_by(self) -> tuple[str, ...] | None:
        """The layers that stop it, or None for all that its own meets. The rest still give its body events."""
        return self._blocked_by

    @blocked_by.setter
    def blocked_by(self, value: Iterable[str] | None) -> None:
        self._blocked_by = _checked_layers(self._world, value)
        self._query.layers = self._world.layers._mask(self._blocked_by)

    @property
    def ignored(self) -> tuple[Body, ...]:
        """Bodies that neither stop it nor push it, such as those that it carries."""
        return self._query.ignored

    @ignored.setter
    def ignored(self, value: Iterable[Body]) -> None:
        self._query.ignored = _checked_bodies(value)

    def step(self, velocity: Pair, *, drop: object = False) -> MoverState:
        """Send the body to where it will be in one tick, and return its state there.

        `velocity` is what it wants, in lengths a second, on top of its floor's. Gravity is the caller's to add. With
        `drop` it falls through a one-way platform that it stands on.
        """
        vx, vy = arguments.pair("velocity", velocity)
        shape = self._get_ready()
        self._move.update()
        self._fit_motion()
        start = self._move.state
        x, y = self.body.position
        # The state's position is preferred, since the body's has been rounded in a way that depends on the time.
        astray = norm(x - start.position[0], y - start.position[1])
        if astray > 0.01 * shape.margin:
            is_near = astray <= shape.bound
            start = MoverState((x, y), start.velocity, start.on_floor, start.carry) if is_near else MoverState((x, y))
        self._move.begin(start, vx, vy, bool(drop), self._rules)
        shape.stepped_at = self._world._simulation.now
        end = self._move.state
        self._contacts.push(end, vx, vy, self._rules)
        self._move.press()
        return end

    def predict(
        self, state: MoverState, velocity: Pair, *, drop: object = False, at: Number | None = None
    ) -> MoverState:
        """The state that a `step` from `state` would give. It changes nothing, so any number can be taken at once.

        `at` is the time, in seconds, at which the step starts. Kinematic bodies are put where their present velocity
        has them then.
        """
        vx, vy = arguments.pair("velocity", velocity)
        ahead = 0.0 if at is None else arguments.number("at", at) - self._world.time
        self._query.prepare(ahead, nan if ahead else self._world._simulation.now, None, None)
        self._get_ready()
        return Substeps(self._query).take(_checked_state(state), vx, vy, bool(drop), self._rules, self._tick)

    def push(self, state: MoverState, velocity: Pair) -> MoverState:
        """A `predict` that also pushes dynamic bodies as a `step` does, for a caller that moves the body itself."""
        vx, vy = arguments.pair("velocity", velocity)
        end = self.predict(state, velocity)
        self._contacts.update_exceptions(state, end, self._tick, self._rules)
        self._contacts.push(end, vx, vy, self._rules)
        return end

    def fits(self, shape: Shape) -> bool:
        """Whether there is room for another shape where its body is now, as for standing up under a low roof."""
        query, present, other, (x, y) = self._query, self._get_ready(), MoverShape(shape), self.body.position
        other.turn_to(self.body.rotation)
        query.prepare(0.0, self._world._simulation.now, None, None)
        query.begin_substep(self.state, 0.0, self._tick)
        query.shape = other
        try:
            obstacles = query.search(x, y, other.clearance, self._rules)
        finally:
            query.shape = present
        return ObstacleSet(obstacles, other, self._rules, 0.0).has_room(x, y)

    def _get_ready(self) -> MoverShape:
        shape = self._fitted_shape()
        shape.turn_to(self.body.rotation)
        self._query.push_force = self.push_force
        return shape

    def _fitted_shape(self) -> MoverShape:
        """The body's shape, which a write to the body or a restore may have replaced."""
        shape, query = self.body.shape, self._query
        if shape is not query.shape:
            own = shape if isinstance(shape, MoverShape) else MoverShape(shape)
            own.stepped_at = query.shape.stepped_at
            own.turn_to(self.body.rotation)
            self.body.shape = query.shape = own
        return query.shape

    def _fit_motion(self) -> None:
        """A joint has to be able to move the body, so while it has one it is dynamic, and the mover follows it."""
        body = self.body
        if body._state.links:
            body.fixed_rotation, body.motion = True, Motion.DYNAMIC
        elif body._state.dynamic:
            body.motion = Motion.KINEMATIC


def _checked_floor_limit(value: object) -> float:
    angle = arguments.number("floor_limit", value)
    if not radians(1.0) <= angle <= radians(89.0):
        raise ValueError(f"floor_limit must be from 1 to 89 degrees, in radians as in math.radians(50), not {value!r}")
    return angle


def _checked_up(value: object) -> tuple[float, float] | None:
    return None if value is None else arguments.direction("up", value)


def _checked_force(value: object) -> float | None:
    return None if value is None else arguments.non_negative("push_force", value)


def _checked_state(value: object) -> MoverState:
    if not isinstance(value, MoverState):
        raise TypeError(f"state must be a MoverState, such as MoverState((3, 4)), not {value!r}")
    return value


def _checked_bodies(value: object) -> tuple[Body, ...]:
    given = list(value) if isinstance(value, Iterable) else [value]
    bodies = [body for body in given if isinstance(body, Body)]
    if len(bodies) != len(given):
        raise TypeError(f"ignored must be bodies of the physics world, not {value!r}")
    return tuple(bodies)


def _checked_layers(world: World, value: object) -> tuple[str, ...] | None:
    if value is None:
        return None
    if not isinstance(value, Iterable):
        raise TypeError(f"blocked_by must be the names of layers, or None, not {value!r}")
    names: list[str] = []
    for name in [value] if isinstance(value, str) else list(value):
        if not isinstance(name, str):
            raise TypeError(f"blocked_by must be the names of layers, or None, not {value!r}")
        world.layers.collides(name, name)  # which refuses one that has not been declared
        names.append(name)
    return tuple(names)
