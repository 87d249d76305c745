"""The world: the public face of the simulation."""

from collections.abc import Iterable, Mapping
from typing import Final

from physics import arguments
from physics.arguments import Number, Pair
from physics.body import (
    Body,
    checked_field,
    checked_inertia,
    checked_mass,
    checked_motion,
    checked_one_way,
    checked_restitution,
    live_state_of,
)
from physics.broad_phase.grid import Grid
from physics.broad_phase.index import BroadPhase, adopt
from physics.deferred_errors import DeferredErrors
from physics.dynamics.body_state import BodyState
from physics.dynamics.contact_set import between
from physics.dynamics.simulation import Simulation
from physics.dynamics.step_alone import step_alone
from physics.events import Event
from physics.field import Field
from physics.geometry.distance import Distance
from physics.geometry.pair_tests import PairTest, ReplacedDistance
from physics.geometry.shapes import Shape, checked_shape
from physics.integrators import ForceLaw, Integrator, verlet
from physics.joints.joint_factory import JointFactory
from physics.layers import Layers, LayerTable
from physics.motion import Motion
from physics.movement import checked_angular_velocity, checked_law, checked_velocity
from physics.snapshot import Snapshot, digest
from physics.tolerances import Tolerances

# A compiled function has no byte code.
COMPILED: Final = not hasattr(digest, "__code__")

# Beyond this many ticks from time zero, floats can no longer tell one tick from the next with any precision.
LAST_TICK: Final = 1e13


class World(JointFactory):
    """Bodies and joints, and the time that they have reached.

    Lengths are in any unit: `unit` says how many of them make a metre, and scales the tolerances and the default
    masses. `gravity` is in lengths a second squared and `time` is the starting time in seconds. Lasting contacts are
    solved at the times `k / tick_rate`, and with `sleep` they cost nothing once they have come to rest. Queries can
    look up to `history` seconds into the past. `layers` is given to `Layers.declare`. The last three keywords replace
    parts of the engine.
    """

    def __init__(
        self,
        gravity: Pair = (0.0, 0.0),
        *,
        layers: Iterable[str] | LayerTable = (),
        sleep: object = True,
        tick_rate: Number = 60.0,
        unit: Number = 1.0,
        time: Number = 0.0,
        history: Number = 0.0,
        integrator: Integrator = verlet,
        broad_phase: BroadPhase | None = None,
        pair_tests: Mapping[tuple[type[Shape], type[Shape]], PairTest] | None = None,
    ) -> None:
        x, y = arguments.pair("gravity", gravity)
        tolerances = Tolerances(arguments.positive("unit", unit), arguments.positive("tick_rate", tick_rate))
        now = _checked_time("time", time, tolerances)
        seconds = arguments.non_negative("history", history)
        stepper: object = integrator
        if not callable(stepper):
            raise TypeError(f"integrator must be a function such as rk4, not {stepper!r}")
        errors, matrix = DeferredErrors(), Layers()
        matrix.declare(layers)
        gap = Distance() if pair_tests is None else ReplacedDistance(pair_tests, errors)
        index = Grid() if broad_phase is None else adopt(broad_phase, errors)
        simulation = Simulation(matrix, tolerances, index, gap, integrator, errors, bool(sleep), now, seconds)
        super().__init__(simulation)
        matrix._on_change = simulation.refilter_layer
        simulation.set_gravity(x, y)

    @property
    def time(self) -> float:
        """The present, in seconds."""
        return self._simulation.clock.shown(self._simulation.now)

    @property
    def next_time(self) -> float:
        """No event comes before this time. It is `time` while something is pending, and infinite if nothing moves."""
        return self._simulation.clock.shown(self._simulation.next_time())

    @property
    def unit(self) -> float:
        """How many lengths make a metre."""
        return self._simulation.tolerances.unit

    @property
    def tick_rate(self) -> float:
        """Ticks a second."""
        return self._simulation.tolerances.tick_rate

    @property
    def gravity(self) -> tuple[float, float]:
        """In lengths a second squared."""
        return self._simulation.forces.gravity_x, self._simulation.forces.gravity_y

    @gravity.setter
    def gravity(self, value: Pair) -> None:
        x, y = arguments.pair("gravity", value)
        self._simulation.check_idle()
        self._simulation.set_gravity(x, y)

    @property
    def layers(self) -> Layers:
        return self._simulation.layers

    @property
    def bodies(self) -> list[Body]:
        """A new list of the bodies in the world, by slot."""
        return [state.body for state in self._simulation.states() if state.body is not None]

    def add(
        self,
        shape: Shape,
        *,
        motion: Motion = Motion.DYNAMIC,
        position: Pair = (0.0, 0.0),
        velocity: Pair = (0.0, 0.0),
        rotation: Number = 0.0,
        angular_velocity: Number = 0.0,
        mass: Number | None = None,
        inertia: Number | None = None,
        fixed_rotation: object = False,
        restitution: Number | None = None,
        friction: Number = 0.6,
        surface_speed: Number = 0.0,
        one_way: Pair | None = None,
        gravity_scale: Number = 1.0,
        damping: Number = 0.0,
        angular_damping: Number = 0.0,
        drag: Number = 0.0,
        force_law: ForceLaw | None = None,
        trigger: object = False,
        field: Field | None = None,
        report: object = False,
        report_stay: object = False,
        layer: str = "default",
    ) -> Body:
        """Add a body. The keywords are its properties; the default mass is a kilogram for each square metre."""
        simulation, unit = self._simulation, self.unit
        simulation.check_idle()
        state = BodyState(checked_shape(shape))
        state.static, state.dynamic = checked_motion(motion) is Motion.STATIC, motion is Motion.DYNAMIC
        x, y = arguments.pair("position", position)
        state.put(x, y, arguments.number("rotation", rotation))
        state.ux, state.uy = checked_velocity(velocity, state.static)
        state.omega = checked_angular_velocity(angular_velocity, state.static)
        state.mass = checked_mass(mass, shape, unit)
        state.inertia = checked_inertia(inertia)
        state.fixed_rotation = bool(fixed_rotation)
        state.restitution = checked_restitution(restitution)
        state.friction = arguments.non_negative("friction", friction)
        state.surface_speed = arguments.number("surface_speed", surface_speed)
        state.one_way = one_way is not None
        state.one_way_x, state.one_way_y = checked_one_way(one_way)
        state.gravity_scale = arguments.number("gravity_scale", gravity_scale)
        state.damping = arguments.non_negative("damping", damping)
        state.angular_damping = arguments.non_negative("angular_damping", angular_damping)
        state.drag = arguments.non_negative("drag", drag)
        state.law = checked_law(force_law)
        state.trigger = bool(trigger)
        state.field = checked_field(field, state.trigger)
        state.report, state.report_stay = bool(report), bool(report_stay)
        state.layer = simulation.layers._index(layer)
        body = state.body = Body(simulation, state)
        simulation.add(state)
        return body

    def remove(self, body: Body) -> None:
        """Take a body out for good, with its joints. The exits of its contacts come from the next `advance`."""
        self._simulation.remove(live_state_of(body, self._simulation))

    def advance(self, until: Number, *, snap: object = True) -> list[Event]:
        """Run to the time `until` (seconds), events at exactly that time included, or stop early and return events.

        A reported impact stops the world at first touch, and the next call resolves it from the state that it then
        finds. So one instant can take several calls. The list is empty only once nothing is left to do up to `until`.

        With `snap`, a time that rounding has left less than a nanosecond short of a tick counts as that tick. Otherwise
        `steps * dt` would now and then leave a tick for the next call, which then takes twice as long.
        """
        simulation = self._simulation
        time = _checked_time("until", until, simulation.tolerances)
        clock, before = simulation.clock, self.time
        if snap and time != before and time != self.next_time:
            time = simulation.tolerances.snapped(time)
        if time < before:
            raise ValueError(f"cannot advance to {time} s: the world is already at {before} s")
        if clock.ticks == 0:
            return simulation.advance(time)
        goal = max(clock.simulated(time), simulation.now)
        events = simulation.advance(goal)
        reached = time if simulation.now == goal and not events else min(max(self.time, before), time)
        clock.set(clock.ticks, simulation.now, reached)
        return [event._at(reached) for event in events]

    def pass_through(self, a: Body, b: Body) -> None:
        """Let two bodies that touch, such as those of an impact just reported, through each other until they part."""
        one, other = live_state_of(a, self._simulation), live_state_of(b, self._simulation)
        if one is other or not between(one, other):
            raise ValueError(f"{a!r} and {b!r} do not touch: call pass_through when their enter is reported")
        self._simulation.wave_through(one, other)

    def step_alone(self, body: Body, seconds: Number) -> None:
        """Move one body as it would in so many seconds if all others stood still. The world's time does not change.

        It ignores the body's joints and whether it is frozen. Nothing on the way is reported or pushed: to the rest
        of the world the step is a teleport.
        """
        state, duration = live_state_of(body, self._simulation), arguments.non_negative("seconds", seconds)
        if duration > 0.0 and not state.static:
            step_alone(self._simulation, state, _checked_time("seconds", duration, self._simulation.tolerances))

    def snapshot(self) -> Snapshot:
        """Save the whole state: time, gravity, the collision matrix, bodies, contacts, joints and pending events."""
        self._simulation.check_idle()
        return Snapshot(self._simulation)

    def restore(self, saved: Snapshot, *, time: Number | None = None) -> None:
        """Go back to a snapshot, with no events. Bodies and joints removed since come back, and newer ones are removed.

        With `time`, which must be a whole number of ticks from the snapshot's, the saved state is put at that time
        instead, and goes on from there bit for bit as it did. `report`, `report_stay` and `user` stay as they are now,
        and layers stay declared.
        """
        given: object = saved
        if not isinstance(given, Snapshot):
            raise TypeError(f"restore takes what snapshot() returned, not {given!r}")
        if saved._simulation is not self._simulation:
            raise ValueError("this snapshot was taken of another world")
        then = saved.time if time is None else _checked_time("time", time, self._simulation.tolerances)
        ticks = (then - saved.time) * self.tick_rate
        if abs(ticks - round(ticks)) > 1e-4:
            raise ValueError(f"time must be a whole number of ticks from the snapshot's, but is {ticks:g} from it")
        self._simulation.check_idle()
        saved._restore(then, round(ticks))

    def digest(self) -> str:
        """A string that is equal only for bit-identical states. What is reported, and `user`, are no part of it."""
        return digest(self._simulation)


def _checked_time(name: str, value: object, tolerances: Tolerances) -> float:
    time = arguments.number(name, value)
    if abs(time) * tolerances.tick_rate > LAST_TICK:
        raise ValueError(f"{name} must be within {LAST_TICK * tolerances.tick:g} s of zero, not {time:g}")
    return time
