"""The world: the public face of the simulation."""

from collections.abc import Iterable
from typing import Final

from librt.vecs import vec

from physics import arguments
from physics.arguments import Number, Pair
from physics.body import Body, checked_motion, checked_restitution, checked_velocity
from physics.dynamics.simulation import Simulation
from physics.dynamics.state import State
from physics.events import Event, Hit
from physics.geometry.outline import Outline
from physics.geometry.shapes import Shape
from physics.layers import Layers
from physics.motion import Motion
from physics.queries import RayCaster, fill_positions
from physics.snapshot import Snapshot, digest

# A compiled function has no byte code.
COMPILED: Final = not hasattr(digest, "__code__")

# Beyond this many ticks from time zero, floats can no longer tell one tick from the next with any precision.
LAST_TICK: Final = 1e13


class World:
    """Bodies, and the time that they have reached.

    Lengths are in any unit: `unit` says how many of them make a metre, and scales the tolerances and the default
    masses. `gravity` is in lengths a second squared and `time` is the starting time in seconds. Lasting contacts are
    solved at the times `k / tick_rate`, and with `sleep` they cost nothing once they have come to rest.
    """

    def __init__(
        self,
        gravity: Pair = (0.0, 0.0),
        *,
        sleep: object = True,
        tick_rate: Number = 60.0,
        unit: Number = 1.0,
        time: Number = 0.0,
    ) -> None:
        rate = arguments.positive("tick_rate", tick_rate)
        self._layers: Final = Layers(self._refilter_layer)
        self._simulation: Final = Simulation(
            self._layers, arguments.positive("unit", unit), rate, bool(sleep), _checked_time("time", time, rate)
        )
        self._rays: Final = RayCaster(self._simulation)
        self._positions = vec[float]()
        x, y = arguments.pair("gravity", gravity)
        self._simulation.set_gravity(x, y)

    @property
    def time(self) -> float:
        """The present, in seconds."""
        return self._simulation.now

    @property
    def next_time(self) -> float:
        """No event comes before this time. It is `time` while something is pending, and infinite if nothing moves."""
        return self._simulation.next_time()

    @property
    def gravity(self) -> tuple[float, float]:
        """In lengths a second squared."""
        return self._simulation.gravity_x, self._simulation.gravity_y

    @gravity.setter
    def gravity(self, value: Pair) -> None:
        x, y = arguments.pair("gravity", value)
        self._simulation.set_gravity(x, y)

    @property
    def layers(self) -> Layers:
        return self._layers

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
        mass: Number | None = None,
        restitution: Number | None = None,
        friction: Number = 0.6,
        gravity_scale: Number = 1.0,
        trigger: object = False,
        report: object = False,
        layer: str = "default",
    ) -> Body:
        """Add a body. The keywords are its properties; the default mass is a kilogram for each square metre."""
        simulation = self._simulation
        angle = arguments.number("rotation", rotation)
        state = State(Outline(_checked_shape(shape), angle))
        state.rotation = angle
        state.motion = checked_motion(motion)
        state.x, state.y = arguments.pair("position", position)
        state.ux, state.uy = checked_velocity(velocity, motion)
        square_metres = shape.area / (simulation.unit * simulation.unit)
        state.mass = arguments.positive("mass", square_metres if mass is None else mass)
        state.restitution = checked_restitution(restitution)
        state.friction = arguments.non_negative("friction", friction)
        state.gravity_scale = arguments.number("gravity_scale", gravity_scale)
        state.trigger = bool(trigger)
        state.report = bool(report)
        state.layer = self._layers._index(layer)
        body = Body(simulation, state, shape)
        state.body = body
        simulation.add(state)
        return body

    def remove(self, body: Body) -> None:
        """Take a body out for good. The exits of its contacts come from the next `advance`."""
        state = self._state_of(body)
        if state.body is None:
            raise RuntimeError(f"{body!r} has already been removed from its world")
        self._simulation.remove(state)

    def advance(self, until: Number) -> list[Event]:
        """Run to the time `until` (seconds), events at exactly that time included, or stop early and return events.

        A reported impact stops the world at first touch, and the next call resolves it from the state that it then
        finds. So one instant can take several calls. The list is empty only once nothing is left to do up to `until`.
        """
        simulation = self._simulation
        time = _checked_time("until", until, simulation.response.tick_rate)
        if time < simulation.now:
            raise ValueError(f"cannot advance to {time} s: the world is already at {simulation.now} s")
        return simulation.advance(time)

    def raycast(
        self,
        start: Pair,
        end: Pair,
        *,
        layers: Iterable[str] | None = None,
        triggers: object = False,
        ignore: Body | None = None,
    ) -> Hit | None:
        """The first surface that the segment from `start` to `end` enters, or None.

        A ray does not hit a shape that it starts inside. `layers` is a name or names to keep to, `triggers` makes
        triggers count, and `ignore` is a body to leave out.
        """
        return self._rays.cast(
            arguments.pair("start", start),
            arguments.pair("end", end),
            self._layers._mask(layers),
            bool(triggers),
            None if ignore is None else self._state_of(ignore),
        )

    def positions(self) -> vec[float]:
        """x and y for each slot in turn, with zeros for an empty slot. The next call overwrites them.

        `numpy.frombuffer(world.positions()).reshape(-1, 2)` views them without a copy.
        """
        size = 2 * len(self._simulation.slots)
        if len(self._positions) != size:
            self._positions = vec[float]([0.0] * size)
        fill_positions(self._simulation, self._positions)
        return self._positions

    def snapshot(self) -> Snapshot:
        """Save the whole state: time, gravity, the collision matrix, bodies, contacts and pending events."""
        return Snapshot(self._simulation)

    def restore(self, saved: Snapshot) -> None:
        """Go back to a snapshot, with no events. Bodies removed since come back, and bodies added since are removed.

        Each body's `report` and `user` stay as they are now, and layers stay declared.
        """
        given: object = saved
        if not isinstance(given, Snapshot):
            raise TypeError(f"restore takes what snapshot() returned, not {given!r}")
        if saved._simulation is not self._simulation:
            raise ValueError("this snapshot was taken of another world")
        saved._restore()

    def digest(self) -> str:
        """A string that is equal only for bit-identical states. `report` and `user` are no part of it."""
        return digest(self._simulation)

    def _refilter_layer(self, layer: int) -> None:
        self._simulation.refilter_layer(layer)

    def _state_of(self, body: object) -> State:
        if not isinstance(body, Body):
            raise TypeError(f"expected a Body, not {body!r}")
        if body._simulation is not self._simulation:
            raise ValueError(f"{body!r} belongs to another world")
        return body._state


def _checked_shape(shape: object) -> Shape:
    if not isinstance(shape, Shape):
        raise TypeError(f"a body's shape must be a Circle or a Box, not {shape!r}")
    return shape


def _checked_time(name: str, value: object, tick_rate: float) -> float:
    time = arguments.number(name, value)
    if abs(time) * tick_rate > LAST_TICK:
        raise ValueError(f"{name} must be within {LAST_TICK / tick_rate:g} s of zero, not {time:g}")
    return time
