"""The caller's handle on a body."""

from __future__ import annotations

from typing import Final

from physics import arguments
from physics.arguments import Number, Pair
from physics.dynamics.simulation import Simulation
from physics.dynamics.state import BY_MOTION, State
from physics.geometry.outline import Outline
from physics.geometry.shapes import Shape
from physics.motion import Motion


class Body:
    """A shape in a world, made by `World.add`.

    Reads give the state at `world.time`, and writes take effect at that time. Writing the value that is already there
    changes nothing. A removed body can still be read, and shows its state at the moment of removal.
    """

    def __init__(self, simulation: Simulation, state: State, shape: Shape) -> None:
        self._simulation: Final = simulation
        self._state: Final = state
        self._shape: Final = shape
        self.user: object = None
        """Free for the caller. The world never looks at it."""

    def __repr__(self) -> str:
        x, y = self.position
        return f"<{'removed' if self.removed else self.motion.name.lower()} {self._shape!r} at ({x:g}, {y:g})>"

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def slot(self) -> int:
        """The body's row in `World.positions()`. It is fixed while the body is in the world, and reused afterwards."""
        return self._state.slot

    @property
    def removed(self) -> bool:
        """Whether the body has left its world."""
        return self._state.body is None

    @property
    def asleep(self) -> bool:
        """Whether the body has been at rest for so long that the solver leaves it alone."""
        return self._state.asleep

    @property
    def position(self) -> tuple[float, float]:
        """The centre, in lengths. Setting it is a teleport: nothing on the way is met."""
        time = self._time()
        return self._state.x_at(time), self._state.y_at(time)

    @position.setter
    def position(self, value: Pair) -> None:
        state = self._writable()
        x, y = arguments.pair("position", value)
        now = self._simulation.now
        if x != state.x_at(now) or y != state.y_at(now):
            state.rebase(now)
            state.x = x
            state.y = y
            self._simulation.relocate(state)

    @property
    def rotation(self) -> float:
        """In radians, from the x axis toward the y axis. Bodies do not spin: setting it is a teleport."""
        return self._state.rotation

    @rotation.setter
    def rotation(self, value: Number) -> None:
        state = self._writable()
        rotation = arguments.number("rotation", value)
        if rotation == state.rotation:
            return
        state.rotation = rotation
        if not state.outline.round:
            state.rebase(self._simulation.now)
            state.outline = Outline(self._shape, rotation)
            self._simulation.relocate(state)

    @property
    def velocity(self) -> tuple[float, float]:
        """In lengths a second. A static body's is zero."""
        state = self._state
        elapsed = self._time() - state.base
        return state.ux + state.wx * elapsed, state.uy + state.wy * elapsed

    @velocity.setter
    def velocity(self, value: Pair) -> None:
        state = self._writable()
        vx, vy = checked_velocity(value, state.motion)
        old_vx, old_vy = self.velocity
        if vx != old_vx or vy != old_vy:
            state.rebase(self._simulation.now)
            state.ux = vx
            state.uy = vy
            self._simulation.restart(state)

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
        state = self._writable()
        x, y = arguments.pair("force", value)
        if x != state.force_x or y != state.force_y:
            state.force_x = x
            state.force_y = y
            self._restart()

    def apply_impulse(self, impulse: Pair) -> None:
        """Add `impulse / mass` to a dynamic body's velocity. The impulse is in kilogram lengths a second."""
        state = self._writable()
        x, y = arguments.pair("impulse", impulse)
        if state.motion is Motion.DYNAMIC and (x != 0.0 or y != 0.0):
            state.rebase(self._simulation.now)
            state.ux += x / state.mass
            state.uy += y / state.mass
            self._simulation.restart(state)

    @property
    def motion(self) -> Motion:
        """What moves the body. A change keeps the velocity, except that a static body has none."""
        return self._state.motion

    @motion.setter
    def motion(self, value: Motion) -> None:
        state = self._writable()
        if checked_motion(value) is state.motion:
            return
        state.rebase(self._simulation.now)
        state.motion = value
        if value is Motion.STATIC:
            state.ux = state.uy = 0.0
        self._simulation.restart(state)
        self._simulation.refilter(state)

    @property
    def frozen(self) -> bool:
        """A frozen body holds still and cannot be pushed. It keeps its velocity and its contacts for when it thaws."""
        return self._state.frozen

    @frozen.setter
    def frozen(self, value: object) -> None:
        state = self._writable()
        if bool(value) != state.frozen:
            state.frozen = bool(value)
            self._restart()

    @property
    def mass(self) -> float:
        """In kilograms."""
        return self._state.mass

    @mass.setter
    def mass(self, value: Number) -> None:
        state = self._writable()
        mass = arguments.positive("mass", value)
        if mass != state.mass:
            state.mass = mass
            self._restart()

    @property
    def gravity_scale(self) -> float:
        """What the world's gravity is multiplied by for this body."""
        return self._state.gravity_scale

    @gravity_scale.setter
    def gravity_scale(self, value: Number) -> None:
        state = self._writable()
        scale = arguments.number("gravity_scale", value)
        if scale != state.gravity_scale:
            state.gravity_scale = scale
            self._restart()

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
        friction = arguments.non_negative("friction", value)
        if friction != state.friction:
            state.friction = friction
            if state.contacts:
                self._simulation.response.disturb(state)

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
        """Whether `World.advance` returns this body's events. It has no effect on the motion."""
        return self._state.report

    @report.setter
    def report(self, value: object) -> None:
        self._writable().report = bool(value)

    def touching(self) -> list[Body]:
        """The bodies that have entered and not yet exited this one, reported or not, oldest body first."""
        state = self._state
        others = sorted([contact.other(state) for contact in state.contacts], key=lambda other: other.serial)
        return [other.body for other in others if other.body is not None]

    def _time(self) -> float:
        return self._state.base if self._state.body is None else self._simulation.now

    def _writable(self) -> State:
        if self._state.body is None:
            raise RuntimeError(f"{self!r} has been removed from its world: it can be read, but not changed")
        return self._state

    def _restart(self) -> None:
        self._state.rebase(self._simulation.now)
        self._simulation.restart(self._state)


def checked_motion(value: object) -> Motion:
    if not isinstance(value, Motion):
        raise TypeError(f"motion must be Motion.STATIC, Motion.KINEMATIC or Motion.DYNAMIC, not {value!r}")
    return value


def checked_velocity(value: object, motion: Motion) -> tuple[float, float]:
    vx, vy = arguments.pair("velocity", value)
    if motion is Motion.STATIC and (vx != 0.0 or vy != 0.0):
        raise ValueError("a static body cannot have a velocity: make it Motion.KINEMATIC")
    return vx, vy


def checked_restitution(value: object) -> float:
    return BY_MOTION if value is None else arguments.fraction("restitution", value)
