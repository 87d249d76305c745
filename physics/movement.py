"""The part of `Body` that says where it is, how it moves and what pushes it."""

from __future__ import annotations

from typing import Final

from physics import arguments
from physics.arguments import Number, Pair
from physics.dynamics.body_state import BodyState
from physics.dynamics.simulation import Simulation
from physics.integrators import ForceLaw


class Movement:
    def __init__(self, simulation: Simulation, state: BodyState) -> None:
        self._simulation: Final = simulation
        self._state: Final = state

    @property
    def position(self) -> tuple[float, float]:
        """The origin of its shape, in lengths. Setting it is a teleport: nothing on the way is met."""
        return self._state.to_world(0.0, 0.0, self._time())

    @position.setter
    def position(self, value: Pair) -> None:
        state = self._writable()
        x, y = arguments.pair("position", value)
        old_x, old_y = self.position
        if x != old_x or y != old_y:
            self._simulation.relocate(state, x, y, self.rotation)

    @property
    def center(self) -> tuple[float, float]:
        """Its centre of mass, in the world."""
        return self._state.to_world(self._state.shape._x, self._state.shape._y, self._time())

    @property
    def rotation(self) -> float:
        """In radians, from the x axis toward the y axis, and not wrapped. Setting it is a teleport about the origin."""
        return self._state.angle_at(self._time())

    @rotation.setter
    def rotation(self, value: Number) -> None:
        state = self._writable()
        angle = arguments.number("rotation", value)
        if angle != self.rotation:
            x, y = self.position
            self._simulation.relocate(state, x, y, angle)

    @property
    def velocity(self) -> tuple[float, float]:
        """In lengths a second: of a dynamic body's centre of mass, or of a kinematic one's origin."""
        state = self._state
        elapsed = self._time() - state.base
        return state.ux + state.wx * elapsed, state.uy + state.wy * elapsed

    @velocity.setter
    def velocity(self, value: Pair) -> None:
        state = self._writable()
        vx, vy = checked_velocity(value, state.static)
        old_vx, old_vy = self.velocity
        if vx != old_vx or vy != old_vy:
            state.rebase(self._simulation.now)
            self._simulation.kick(state, vx, vy, state.omega)

    @property
    def angular_velocity(self) -> float:
        """In radians a second. A dynamic body turns about its centre of mass, and a kinematic one about its origin."""
        return self._state.omega + self._state.alpha * (self._time() - self._state.base)

    @angular_velocity.setter
    def angular_velocity(self, value: Number) -> None:
        state = self._writable()
        omega = checked_angular_velocity(value, state.static)
        if omega != self.angular_velocity:
            state.rebase(self._simulation.now)
            self._simulation.kick(state, state.ux, state.uy, omega)

    def velocity_at(self, point: Pair) -> tuple[float, float]:
        """The velocity of the body's matter at a point of the world, in lengths a second, without `surface_speed`."""
        x, y = self._lever("point", point)
        (vx, vy), omega = self.velocity, self.angular_velocity
        return vx - omega * y, vy + omega * x

    @property
    def acceleration(self) -> tuple[float, float]:
        """In lengths a second squared, the effect of lasting contacts included: zero for a body at rest."""
        return self._state.wx, self._state.wy

    @property
    def force(self) -> tuple[float, float]:
        """A force that lasts until it is changed, in kilogram lengths a second squared. Only dynamic bodies feel it."""
        return self._state.force_x, self._state.force_y

    @force.setter
    def force(self, value: Pair) -> None:
        x, y = arguments.pair("force", value)
        self._set_push(x, y, self._state.torque)

    @property
    def torque(self) -> float:
        """A torque that lasts until it is changed, in kilogram square lengths a second squared."""
        return self._state.torque

    @torque.setter
    def torque(self, value: Number) -> None:
        self._set_push(self._state.force_x, self._state.force_y, arguments.number("torque", value))

    @property
    def force_law(self) -> ForceLaw | None:
        """A function from the centre's position, its velocity and the time to a further force, or None.

        The world's integrator steps the body under it on each tick. Such a body never sleeps.
        """
        return self._state.law

    @force_law.setter
    def force_law(self, value: ForceLaw | None) -> None:
        state = self._writable()
        if checked_law(value) is not state.law:
            state.law = value
            self._simulation.restart(state)

    def apply_force(self, force: Pair, at: Pair | None = None) -> None:
        """Add to the lasting `force`, and to `torque` the turning effect that it has now at a point of the world."""
        state = self._state
        x, y = arguments.pair("force", force)
        lever_x, lever_y = (0.0, 0.0) if at is None else self._lever("at", at)
        self._set_push(state.force_x + x, state.force_y + y, state.torque + (lever_x * y - lever_y * x))

    def apply_impulse(self, impulse: Pair, at: Pair | None = None) -> None:
        """Strike a dynamic body at a point of the world, or at its centre of mass, in kilogram lengths a second."""
        x, y = arguments.pair("impulse", impulse)
        lever_x, lever_y = (0.0, 0.0) if at is None else self._lever("at", at)
        self._strike(x, y, lever_x * y - lever_y * x)

    def apply_angular_impulse(self, impulse: Number) -> None:
        """Add `impulse / inertia` to a dynamic body's angular velocity. It is in kilogram square lengths a second."""
        self._strike(0.0, 0.0, arguments.number("impulse", impulse))

    def wake(self) -> None:
        """Wake the body, if it is asleep, and all that sleep with it."""
        self._simulation.stepper.wake(self._writable(), self._simulation.now)

    def _set_push(self, x: float, y: float, torque: float) -> None:
        state = self._writable()
        if x != state.force_x or y != state.force_y or torque != state.torque:
            state.force_x, state.force_y, state.torque = x, y, torque
            self._simulation.restart(state)

    def _strike(self, x: float, y: float, twist: float) -> None:
        state = self._writable()
        if not state.dynamic and not state.static:
            raise ValueError(f"{self!r} is kinematic, so an impulse cannot move it: set its velocity instead")
        turn = 0.0 if state.fixed_rotation else twist / state.moment_of_inertia()
        if state.dynamic and (x != 0.0 or y != 0.0 or turn != 0.0):
            state.rebase(self._simulation.now)
            self._simulation.kick(state, state.ux + x / state.mass, state.uy + y / state.mass, state.omega + turn)

    def _lever(self, name: str, point: object) -> tuple[float, float]:
        """From the point that the body turns about to a point of the world."""
        x, y = arguments.pair(name, point)
        return x - self._state.x_at(self._time()), y - self._state.y_at(self._time())

    def _time(self) -> float:
        return self._state.base if self._state.removed else self._simulation.now

    def _writable(self) -> BodyState:
        if self._state.removed:
            raise RuntimeError(f"{self!r} has been removed from its world: it can be read, but not changed")
        self._simulation.check_idle()
        return self._state


def checked_velocity(value: object, static: bool) -> tuple[float, float]:
    vx, vy = arguments.pair("velocity", value)
    if static and (vx != 0.0 or vy != 0.0):
        raise ValueError("a static body cannot have a velocity: make it Motion.KINEMATIC")
    return vx, vy


def checked_angular_velocity(value: object, static: bool) -> float:
    omega = arguments.number("angular_velocity", value)
    if static and omega != 0.0:
        raise ValueError("a static body cannot have an angular_velocity: make it Motion.KINEMATIC")
    return omega


def checked_law(value: ForceLaw | None) -> ForceLaw | None:
    given: object = value
    if given is not None and not callable(given):
        raise TypeError(f"force_law must be a function of position, velocity and time, or None, not {given!r}")
    return value
