"""The part of `World` that makes and removes joints."""

from math import inf, sqrt
from typing import Final

from mypy_extensions import i64

from physics import arguments
from physics.arguments import Number, Pair
from physics.body import Body, live_state_of
from physics.dynamics.body_state import BodyState
from physics.joints.joint import Joint, checked_length, checked_limits, checked_strength
from physics.joints.links import DistanceLink, Link, MouseLink, PinLink, Point, SliderLink
from physics.queries.space import Space
from physics.solver.row import LIMIT, RIGID, SPRING

# By default a mouse joint can give its body this many metres a second squared.
MOUSE_ACCELERATION: Final = 1000.0


class JointFactory(Space):
    """Anchors and axes are given in the world as it is now, and from then on move with the bodies.

    `b` may be None for the world itself. An anchor is by default at its body's position, and a joint with one anchor
    has it at `b`'s, or at `a`'s if `b` is None. A joint breaks when its force exceeds `break_force`, and its two
    bodies meet only with `collide`. `Joint` gives the units of the other keywords.
    """

    @property
    def joints(self) -> list[Joint]:
        """A new list of the joints in the world, oldest first."""
        return [link.joint for link in self._simulation.stepper.links if link.joint is not None]

    def distance_joint(
        self,
        a: Body,
        b: Body | None,
        *,
        anchor_a: Pair | None = None,
        anchor_b: Pair | None = None,
        length: Number | None = None,
        break_force: Number = inf,
        collide: object = False,
    ) -> Joint:
        """A rod that keeps two anchors `length` apart: by default, as far as they are now."""
        link = self._line("distance", RIGID, a, b, anchor_a, anchor_b, length)
        return self._add(link, "distance", a, b, break_force, collide)

    def spring_joint(
        self,
        a: Body,
        b: Body | None,
        *,
        anchor_a: Pair | None = None,
        anchor_b: Pair | None = None,
        length: Number | None = None,
        frequency: Number = 4.0,
        damping_ratio: Number = 0.5,
        break_force: Number = inf,
        collide: object = False,
    ) -> Joint:
        """A damped spring between two anchors, at rest at `length`."""
        link = self._line("spring", SPRING, a, b, anchor_a, anchor_b, length)
        _set_spring(link, frequency, damping_ratio)
        return self._add(link, "spring", a, b, break_force, collide)

    def rope_joint(
        self,
        a: Body,
        b: Body | None,
        *,
        anchor_a: Pair | None = None,
        anchor_b: Pair | None = None,
        length: Number | None = None,
        break_force: Number = inf,
        collide: object = False,
    ) -> Joint:
        """A rope that keeps two anchors at most `length` apart."""
        link = self._line("rope", LIMIT, a, b, anchor_a, anchor_b, length)
        return self._add(link, "rope", a, b, break_force, collide)

    def revolute_joint(
        self,
        a: Body,
        b: Body | None,
        *,
        anchor: Pair | None = None,
        limits: Pair | None = None,
        motor_speed: Number = 0.0,
        motor_strength: Number = 0.0,
        break_force: Number = inf,
        collide: object = False,
    ) -> Joint:
        """A hinge."""
        mover, frame = self._ends(a, b)
        link = PinLink(mover, frame, self._anchor("anchor", anchor, mover), self._simulation.now, False)
        _set_motor(link, limits, motor_speed, motor_strength)
        return self._add(link, "revolute", a, b, break_force, collide)

    def prismatic_joint(
        self,
        a: Body,
        b: Body | None,
        *,
        axis: Pair,
        anchor: Pair | None = None,
        limits: Pair | None = None,
        motor_speed: Number = 0.0,
        motor_strength: Number = 0.0,
        break_force: Number = inf,
        collide: object = False,
    ) -> Joint:
        """A slide along `axis`, which does not turn."""
        link = self._slide(a, b, axis, anchor, False)
        _set_motor(link, limits, motor_speed, motor_strength)
        return self._add(link, "prismatic", a, b, break_force, collide)

    def wheel_joint(
        self,
        a: Body,
        b: Body | None,
        *,
        axis: Pair,
        anchor: Pair | None = None,
        frequency: Number = 4.0,
        damping_ratio: Number = 0.7,
        limits: Pair | None = None,
        motor_speed: Number = 0.0,
        motor_strength: Number = 0.0,
        break_force: Number = inf,
        collide: object = False,
    ) -> Joint:
        """A suspension: the wheel `b` rides on a spring along an `axis` of the chassis `a`, and the motor turns it."""
        link = self._slide(a, b, axis, anchor, True)
        _set_spring(link, frequency, damping_ratio)
        _set_motor(link, limits, motor_speed, motor_strength)
        return self._add(link, "wheel", a, b, break_force, collide)

    def weld_joint(
        self,
        a: Body,
        b: Body | None,
        *,
        anchor: Pair | None = None,
        break_force: Number = inf,
        collide: object = False,
    ) -> Joint:
        """Holds two bodies together as they are."""
        mover, frame = self._ends(a, b)
        link = PinLink(mover, frame, self._anchor("anchor", anchor, mover), self._simulation.now, True)
        return self._add(link, "weld", a, b, break_force, collide)

    def mouse_joint(
        self,
        body: Body,
        *,
        anchor: Pair | None = None,
        frequency: Number = 5.0,
        damping_ratio: Number = 0.7,
        strength: Number | None = None,
        break_force: Number = inf,
        collide: object = False,
    ) -> Joint:
        """A spring that draws a point of a body to the joint's `target`. By default it can lift a hundred such."""
        state, ground = self._ends(body, None)
        link = MouseLink(state, ground, self._anchor("anchor", anchor, state), self._simulation.now)
        _set_spring(link, frequency, damping_ratio)
        usual = MOUSE_ACCELERATION * self._simulation.tolerances.unit * state.mass
        link.strength = usual if strength is None else checked_strength("strength", strength)
        return self._add(link, "mouse", body, None, break_force, collide)

    def remove_joint(self, joint: Joint) -> None:
        """Take a joint out for good, with no event."""
        given: object = joint
        if not isinstance(given, Joint):
            raise TypeError(f"expected a Joint, not {given!r}")
        if joint._simulation is not self._simulation:
            raise ValueError(f"{joint!r} belongs to another world")
        if joint.removed:
            raise RuntimeError(f"{joint!r} has already been removed from its world")
        self._simulation.check_idle()
        self._simulation.stepper.unlink(joint._link)

    def _ends(self, a: object, b: object) -> tuple[BodyState, BodyState]:
        """The body whose motion the joint measures, and the one that it measures from."""
        first = live_state_of(a, self._simulation)
        if b is None:
            return first, self._simulation.ground
        second = live_state_of(b, self._simulation)
        if first is second:
            raise ValueError(f"a joint needs two different bodies, but a and b are both {a!r}")
        return second, first

    def _anchor(self, name: str, anchor: object, state: BodyState) -> Point:
        return state.to_world(0.0, 0.0, self._simulation.now) if anchor is None else arguments.pair(name, anchor)

    def _line(
        self, name: str, kind: i64, a: object, b: object, anchor_a: object, anchor_b: object, length: object
    ) -> Link:
        mover, frame = self._ends(a, b)
        on_a = self._anchor("anchor_a", anchor_a, mover if b is None else frame)
        on_b = on_a if b is None and anchor_b is None else self._anchor("anchor_b", anchor_b, mover)
        now, dx, dy = self._simulation.now, on_a[0] - on_b[0], on_a[1] - on_b[1]
        link = (
            DistanceLink(mover, frame, on_a, on_b, now, kind)
            if b is None
            else DistanceLink(mover, frame, on_b, on_a, now, kind)
        )
        link.length = checked_length(sqrt(dx * dx + dy * dy) if length is None else length, name)
        return link

    def _slide(self, a: object, b: object, axis: object, anchor: object, wheel: bool) -> Link:
        mover, frame = self._ends(a, b)
        direction = arguments.direction("axis", axis)
        return SliderLink(mover, frame, self._anchor("anchor", anchor, mover), direction, self._simulation.now, wheel)

    def _add(self, link: Link, kind: str, a: Body, b: Body | None, break_force: object, collide: object) -> Joint:
        link.break_force = arguments.limit("break_force", break_force)
        link.collide = bool(collide)
        joint = link.joint = Joint(self._simulation, link, kind, a, b)
        self._simulation.stepper.link(link)
        self._simulation.refilter(link.a)
        return joint


def _set_spring(link: Link, frequency: object, damping_ratio: object) -> None:
    link.frequency = arguments.non_negative("frequency", frequency)
    link.damping_ratio = arguments.non_negative("damping_ratio", damping_ratio)


def _set_motor(link: Link, limits: object, speed: object, strength: object) -> None:
    link.lower, link.upper = checked_limits(limits)
    link.motor_speed = arguments.number("motor_speed", speed)
    link.strength = checked_strength("motor_strength", strength)
