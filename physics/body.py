"""The caller's handle on a body."""

from __future__ import annotations

from typing import Final

from physics import arguments
from physics.arguments import Number, Pair
from physics.dynamics.body_state import DEFAULT, BodyState
from physics.dynamics.simulation import Simulation
from physics.field import Field
from physics.geometry.shapes import Shape, checked_shape
from physics.motion import Motion
from physics.movement import Movement

# By default a shape that is all segments weighs as much as a strip this many metres wide.
WIRE_WIDTH: Final = 0.1


class Body(Movement):
    """A shape in a world, made by `World.add`.

    Reads give the state at `world.time`, and writes take effect at that time. Writing the value that is already there
    changes nothing. A removed body can still be read, and shows its state at the moment of removal.
    """

    def __init__(self, simulation: Simulation, state: BodyState) -> None:
        super().__init__(simulation, state)
        self.user: object = None
        """Free for the caller. The world never looks at it."""

    def __repr__(self) -> str:
        x, y = self.position
        return f"<{'removed' if self.removed else self.motion.name.lower()} {self.shape!r} at ({x:g}, {y:g})>"

    @property
    def shape(self) -> Shape:
        """Setting it keeps the origin, the velocity, the mass, the joints and each contact that still touches."""
        return self._state.shape

    @shape.setter
    def shape(self, value: Shape) -> None:
        state = self._writable()
        if checked_shape(value) is not state.shape:
            self._simulation.reshape(state, value)

    @property
    def slot(self) -> int:
        """The body's row in `World.poses()`. It is fixed while the body is in the world, and reused afterwards."""
        return self._state.slot

    @property
    def removed(self) -> bool:
        """Whether the body has left its world."""
        return self._state.removed

    @property
    def asleep(self) -> bool:
        """Whether the body has been at rest for so long that the solver leaves it alone."""
        return self._state.asleep

    @property
    def motion(self) -> Motion:
        """What moves the body. A change keeps the velocity, except that a static body has none."""
        return Motion.DYNAMIC if self._state.dynamic else Motion.STATIC if self._state.static else Motion.KINEMATIC

    @motion.setter
    def motion(self, value: Motion) -> None:
        state, simulation = self._writable(), self._simulation
        if checked_motion(value) is self.motion:
            return
        x, y = self.position
        simulation.stepper.wake(state, simulation.now)
        state.rebase(simulation.now)
        state.static, state.dynamic = value is Motion.STATIC, value is Motion.DYNAMIC
        state.put(x, y, state.angle)
        if state.static:
            state.ux = state.uy = state.omega = 0.0
        simulation.restart(state)
        simulation.refilter(state)

    @property
    def frozen(self) -> bool:
        """A frozen body holds still and cannot be pushed. It keeps its velocity and its contacts for when it thaws."""
        return self._state.frozen

    @frozen.setter
    def frozen(self, value: object) -> None:
        state = self._writable()
        if bool(value) != state.frozen:
            state.frozen = bool(value)
            self._simulation.restart(state)

    @property
    def mass(self) -> float:
        """In kilograms. Set None for one a square metre. The inertia keeps in proportion, unless it has been given."""
        return self._state.mass

    @mass.setter
    def mass(self, value: Number | None) -> None:
        state = self._writable()
        number = checked_mass(value, state.shape, self._simulation.tolerances.unit)
        if number != state.mass:
            state.mass = number
            self._simulation.restart(state)

    @property
    def inertia(self) -> float:
        """About the centre of mass, in kilogram square lengths. Set None for that of an even spread of the mass."""
        return self._state.moment_of_inertia()

    @inertia.setter
    def inertia(self, value: Number | None) -> None:
        state = self._writable()
        inertia = checked_inertia(value)
        if inertia != state.inertia:
            state.inertia = inertia
            self._simulation.restart(state)

    @property
    def fixed_rotation(self) -> bool:
        """Whether no impulse or torque can turn the body. Setting it also stops the body's spin."""
        return self._state.fixed_rotation

    @fixed_rotation.setter
    def fixed_rotation(self, value: object) -> None:
        state = self._writable()
        if bool(value) != state.fixed_rotation:
            state.fixed_rotation = bool(value)
            state.rebase(self._simulation.now)
            if state.fixed_rotation:
                state.omega = state.alpha = state.spin = 0.0
            self._simulation.restart(state)

    @property
    def gravity_scale(self) -> float:
        """What gravity, the world's or a field's, is multiplied by for this body."""
        return self._state.gravity_scale

    @gravity_scale.setter
    def gravity_scale(self, value: Number) -> None:
        state = self._writable()
        number = arguments.number("gravity_scale", value)
        if number != state.gravity_scale:
            state.gravity_scale = number
            self._simulation.restart(state)

    @property
    def damping(self) -> float:
        """Per second: left alone, the velocity falls as exp(-damping t)."""
        return self._state.damping

    @damping.setter
    def damping(self, value: Number) -> None:
        state = self._writable()
        number = arguments.non_negative("damping", value)
        if number != state.damping:
            state.damping = number
            self._simulation.restart(state)

    @property
    def angular_damping(self) -> float:
        """Per second: left alone, the angular velocity falls as exp(-angular_damping t)."""
        return self._state.angular_damping

    @angular_damping.setter
    def angular_damping(self, value: Number) -> None:
        state = self._writable()
        number = arguments.non_negative("angular_damping", value)
        if number != state.angular_damping:
            state.angular_damping = number
            self._simulation.restart(state)

    @property
    def drag(self) -> float:
        """Per length: the body slows by `drag` times the square of its speed."""
        return self._state.drag

    @drag.setter
    def drag(self, value: Number) -> None:
        state = self._writable()
        number = arguments.non_negative("drag", value)
        if number != state.drag:
            state.drag = number
            self._simulation.restart(state)

    @property
    def restitution(self) -> float:
        """From 0 to 1; a pair uses the product. Set None for the default: 0 while the body is dynamic, otherwise 1."""
        return self._state.bounciness()

    @restitution.setter
    def restitution(self, value: Number | None) -> None:
        state = self._writable()
        state.restitution = checked_restitution(value)

    @property
    def friction(self) -> float:
        """Coulomb's coefficient; a pair uses the geometric mean."""
        return self._state.friction

    @friction.setter
    def friction(self, value: Number) -> None:
        state = self._writable()
        number = arguments.non_negative("friction", value)
        if number != state.friction:
            state.friction = number
            self._resurface()

    @property
    def surface_speed(self) -> float:
        """In lengths a second, how fast the surface runs round the body as a conveyor's: toward +x on its -y side."""
        return self._state.surface_speed

    @surface_speed.setter
    def surface_speed(self, value: Number) -> None:
        state = self._writable()
        number = arguments.number("surface_speed", value)
        if number != state.surface_speed:
            state.surface_speed = number
            self._resurface()

    @property
    def one_way(self) -> tuple[float, float] | None:
        """The direction, in the body's frame, that its one solid side faces. None if it is solid all round."""
        return (self._state.one_way_x, self._state.one_way_y) if self._state.one_way else None

    @one_way.setter
    def one_way(self, value: Pair | None) -> None:
        state = self._writable()
        x, y = checked_one_way(value)
        if x != state.one_way_x or y != state.one_way_y:
            state.one_way, state.one_way_x, state.one_way_y = value is not None, x, y
            self._simulation.reopen(state)

    @property
    def trigger(self) -> bool:
        """A trigger notices what overlaps it, and neither pushes nor is pushed."""
        return self._state.trigger

    @trigger.setter
    def trigger(self, value: object) -> None:
        state = self._writable()
        if bool(value) != state.trigger:
            state.trigger = bool(value)
            self._simulation.refilter(state)
            self._simulation.refresh_field(state)

    @property
    def field(self) -> Field | None:
        """What the body, while it is a trigger, does to the dynamic bodies that overlap it."""
        return self._state.field

    @field.setter
    def field(self, value: Field | None) -> None:
        state = self._writable()
        if checked_field(value, state.trigger) is not state.field:
            state.field = value
            self._simulation.refresh_field(state)

    @property
    def layer(self) -> str:
        """The name of one of `world.layers`."""
        return self._simulation.layers._names[self._state.layer]

    @layer.setter
    def layer(self, value: str) -> None:
        state = self._writable()
        layer = self._simulation.layers._index(value)
        if layer != state.layer:
            state.layer = layer
            self._simulation.refilter(state)

    @property
    def report(self) -> bool:
        """Whether `World.advance` returns this body's enters and exits. It has no effect on the motion."""
        return self._state.report

    @report.setter
    def report(self, value: object) -> None:
        self._writable().report = bool(value)

    @property
    def report_stay(self) -> bool:
        """Whether `World.advance` returns an event on each tick for each body that this one touches."""
        return self._state.report_stay

    @report_stay.setter
    def report_stay(self, value: object) -> None:
        state = self._writable()
        if bool(value) != state.report_stay:
            state.report_stay = bool(value)
            self._simulation.contact_set.note_stayer(state, self._simulation.now)

    def touching(self) -> list[Body]:
        """The bodies that have entered and not yet exited this one, reported or not, oldest body first."""
        state = self._state
        others = [contact.other(state) for contact in state.contacts if not contact.silent]
        bodies = {int(other.serial): other.body for other in others if other.body is not None}
        return [bodies[serial] for serial in sorted(bodies)]

    def _resurface(self) -> None:
        for contact in self._state.contacts:
            contact.combine_surfaces()
        if self._state.holds > 0:
            self._simulation.stepper.disturb(self._state)


def state_of(body: object, simulation: Simulation) -> BodyState:
    """The inside of a body that is, or was, in this simulation."""
    if not isinstance(body, Body):
        raise TypeError(f"expected a Body, not {body!r}")
    if body._simulation is not simulation:
        raise ValueError(f"{body!r} belongs to another world")
    return body._state


def live_state_of(body: object, simulation: Simulation) -> BodyState:
    state = state_of(body, simulation)
    if state.removed:
        raise RuntimeError(f"{body!r} has already been removed from its world")
    simulation.check_idle()
    return state


def checked_motion(value: object) -> Motion:
    if not isinstance(value, Motion):
        raise TypeError(f"motion must be Motion.STATIC, Motion.KINEMATIC or Motion.DYNAMIC, not {value!r}")
    return value


def checked_mass(value: object, shape: Shape, unit: float) -> float:
    square_metres = shape.area / (unit * unit) + shape._wire_length / unit * WIRE_WIDTH
    return arguments.positive("mass", square_metres if value is None else value)


def checked_restitution(value: object) -> float:
    return DEFAULT if value is None else arguments.fraction("restitution", value)


def checked_inertia(value: object) -> float:
    return DEFAULT if value is None else arguments.positive("inertia", value)


def checked_one_way(value: object) -> tuple[float, float]:
    return (0.0, 0.0) if value is None else arguments.direction("one_way", value)


def checked_field(value: object, trigger: bool) -> Field | None:
    if value is None:
        return None
    if not isinstance(value, Field):
        raise TypeError(f"field must be a Field or None, not {value!r}")
    if not trigger:
        raise ValueError("only a trigger can have a field: give the body trigger=True")
    return value
