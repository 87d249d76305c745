"""The mover: the public face of a character's motion."""

from collections.abc import Iterable
from math import nan, radians, sqrt
from typing import Final

from physics import arguments
from physics.arguments import Number, Pair
from physics.body import Body
from physics.character.hull import norm
from physics.character.legs import Legs
from physics.character.outlines import Figure
from physics.character.passage import Passage
from physics.character.stance import Stance
from physics.character.state import MoverState, Touch
from physics.character.survey import Survey
from physics.character.traffic import traffic_of
from physics.geometry.shapes import Shape
from physics.motion import Motion
from physics.world import World

FLOOR_LIMIT: Final = radians(46.0)
# By default a mover pushes with the force that would give its own mass this many metres a second squared.
STRENGTH: Final = 100.0


class Mover:
    """A convex shape that goes where it is told, as far as the world lets it. Call `step` once on every tick.

    It adds a kinematic `body` to the world. `up` is the direction of jumps in a side view, or None for a view from
    above. The other keywords are its properties.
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
        layer: str = "default",
        blocked_by: Iterable[str] | None = None,
    ) -> None:
        given: object = world
        if not isinstance(given, World):
            raise TypeError(f"world must be a World, not {given!r}")
        figure, layers = Figure(shape), _checked_layers(world, blocked_by)
        height = arguments.non_negative("step_height", step_height)
        self._stance = Stance(_checked_up(up), _checked_floor_limit(floor_limit), height)
        self._push_force = _checked_force(push_force)
        body = world.add(figure, motion=Motion.KINEMATIC, position=arguments.pair("position", position), layer=layer)
        self.body: Final[Body] = body
        """What triggers, queries and dynamic bodies meet. Remove it from the world to be done with the mover."""
        self._world: Final = world
        self._figure: Final = figure
        self._tick: Final = 1.0 / world.tick_rate
        traffic = traffic_of(world._simulation)
        self._survey: Final = Survey(world, body, figure, traffic)
        self._passage: Final = Passage(world, body, figure, self._survey, traffic)
        self._survey.layers = layers

    @property
    def state(self) -> MoverState:
        """As of the end of the latest step. Setting it is a teleport, after which the body stands until the next.

        If a kinematic body nearby changes course during the step, the world's next `advance` brings it up to date.
        """
        return self._passage.state

    @state.setter
    def state(self, value: MoverState) -> None:
        self.body.position = _checked_state(value).position
        self.body.velocity = (0.0, 0.0)
        self._passage.state = value
        self._passage.abandon()

    @property
    def up(self) -> tuple[float, float] | None:
        """Of length 1. With None there are no floors or ceilings, only walls."""
        return self._stance.up

    @up.setter
    def up(self, value: Pair | None) -> None:
        self._stance = Stance(_checked_up(value), self.floor_limit, self.step_height)

    @property
    def floor_limit(self) -> float:
        """The steepest slope that is a floor, in radians."""
        return self._stance.floor_limit

    @floor_limit.setter
    def floor_limit(self, value: Number) -> None:
        self._stance = Stance(self.up, _checked_floor_limit(value), self.step_height)

    @property
    def step_height(self) -> float:
        """The highest step that it walks up, and keeps to the floor walking down, in lengths."""
        return self._stance.step_height

    @step_height.setter
    def step_height(self, value: Number) -> None:
        self._stance = Stance(self.up, self.floor_limit, arguments.non_negative("step_height", value))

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
    def blocked_by(self) -> tuple[str, ...] | None:
        """The layers that stop it, or None for all that its own meets. The rest still give its body events."""
        return self._survey.layers

    @blocked_by.setter
    def blocked_by(self, value: Iterable[str] | None) -> None:
        self._survey.layers = _checked_layers(self._world, value)

    @property
    def ignored(self) -> tuple[Body, ...]:
        """Bodies that neither stop it nor push it, such as those that it carries."""
        return self._survey.ignored

    @ignored.setter
    def ignored(self, value: Iterable[Body]) -> None:
        self._survey.ignored = _checked_bodies(value)

    def step(self, velocity: Pair, *, drop: object = False) -> MoverState:
        """Send the body to where it will be in one tick, and return its state there.

        `velocity` is what it wants, in lengths a second, on top of its floor's. Gravity is the caller's to add. With
        `drop` it falls through a one-way platform that it stands on.
        """
        vx, vy = arguments.pair("velocity", velocity)
        body, state = self.body, self._passage.state
        x, y = body.position
        # The state's position is preferred, since the body's has been rounded in a way that depends on the time.
        astray = norm(x - state.position[0], y - state.position[1])
        if astray > 0.01 * self._figure.give:
            is_near = astray <= self._figure.bound
            state = MoverState((x, y), state.velocity, state.on_floor, state.carry) if is_near else MoverState((x, y))
        self._get_ready()
        self._passage.set_out(state, vx, vy, bool(drop), self._stance)
        state = self._passage.state
        self._figure.stepped_at = self._world._simulation.now
        for touch in state.touches:
            if touch.body.motion is Motion.DYNAMIC and self._stance.is_wall(touch.normal[0], touch.normal[1]):
                self._push(touch, vx, vy)
        return state

    def predict(
        self, state: MoverState, velocity: Pair, *, drop: object = False, at: Number | None = None
    ) -> MoverState:
        """The state that a `step` from `state` would give. It changes nothing, so any number can be taken at once.

        `at` is the time, in seconds, at which the step starts. Kinematic bodies are put where their present velocity
        has them then.
        """
        vx, vy = arguments.pair("velocity", velocity)
        ahead = 0.0 if at is None else arguments.number("at", at) - self._world.time
        self._survey.prepare(ahead, nan if ahead else self._world._simulation.now, None)
        self._get_ready()
        return Legs(self._survey, self._figure).take(
            _checked_state(state), vx, vy, bool(drop), self._stance, self._tick
        )

    def _get_ready(self) -> None:
        self._survey.strength = self.push_force
        self._figure.turn_to(self.body.rotation)

    def _push(self, touch: Touch, vx: float, vy: float) -> None:
        """Bring a body toward the mover's own speed. The solver does the rest, so walls and friction have their say."""
        (nx, ny), (body_vx, body_vy) = touch.normal, touch.body.velocity
        x, y = self._stance.deflection(nx, ny)
        if x * nx + y * ny > 0.0:
            x, y = -x, -y
        carry_x, carry_y = self._passage.state.carry
        lag = (vx + carry_x - body_vx) * x + (vy + carry_y - body_vy) * y
        if lag > 0.0 and vx * x + vy * y > 0.0 and not self._is_too_heavy(touch.body):
            impulse = min(lag * touch.body.mass, self.push_force * self._tick)
            touch.body.apply_impulse((x * impulse, y * impulse))

    def _is_too_heavy(self, body: Body) -> bool:
        """Whether friction holds a body at rest against the push. A series of impulses would make it creep."""
        if self.up is None or body.shape.round or body.velocity != (0.0, 0.0):
            return False
        grips = [other.friction for other in body.touching() if other is not self.body and not other.trigger]
        gravity_x, gravity_y = self._world.gravity
        weight = body.mass * abs(body.gravity_scale * self._stance.rise(gravity_x, gravity_y))
        return len(grips) > 0 and sqrt(body.friction * min(grips)) * weight > self.push_force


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
