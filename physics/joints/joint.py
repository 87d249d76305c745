"""The caller's handle on a joint."""

from __future__ import annotations

from math import inf
from typing import Final

from exactmath.trigonometry import sincos_of_float
from physics import arguments
from physics.arguments import Number, Pair
from physics.body import Body
from physics.dynamics.simulation import Simulation
from physics.joints.links import Link, Point, SliderLink

# What each kind has, beside what all have.
PROPERTIES: Final = {
    "distance": ["length"],
    "spring": ["length", "frequency", "damping_ratio"],
    "rope": ["length"],
    "revolute": ["angle", "limits", "motor_speed", "motor_strength"],
    "prismatic": ["translation", "limits", "motor_speed", "motor_strength"],
    "wheel": ["angle", "translation", "limits", "frequency", "damping_ratio", "motor_speed", "motor_strength"],
    "weld": ["angle"],
    "mouse": ["target", "frequency", "damping_ratio", "strength"],
}


class Joint:
    """A tie between two bodies, or between a body and the world, made by one of the world's `..._joint` methods.

    Angles, translations and motor speeds are those of `b` relative to `a`, or of `a` if `b` is the world. A property
    that this `kind` of joint lacks raises `AttributeError`. A removed joint can still be read.
    """

    def __init__(self, simulation: Simulation, link: Link, kind: str, a: Body, b: Body | None) -> None:
        self.kind: Final = kind
        """One of "distance", "spring", "rope", "revolute", "prismatic", "wheel", "weld" or "mouse"."""
        self.a: Final = a
        self.b: Final = b
        self.user: object = None
        """Free for the caller. The world never looks at it."""
        self._simulation: Final = simulation
        self._link: Final = link

    def __repr__(self) -> str:
        return f"<{self.kind} joint between {self.a!r} and {'the world' if self.b is None else repr(self.b)}>"

    @property
    def removed(self) -> bool:
        """Whether it has left its world: by `remove_joint`, with one of its bodies, or by breaking."""
        return self._link.removed

    @property
    def broken(self) -> bool:
        return self._link.broken

    @property
    def force(self) -> float:
        """The size of its latest reaction, averaged over a tick, in kilogram lengths a second squared."""
        return self._link.force

    @property
    def anchors(self) -> tuple[Point, Point]:
        """Where it holds `a` and where it holds `b`, in the world. A mouse joint's second anchor is its target."""
        link = self._link
        if self.b is None:
            return link.a.to_world(link.local_ax, link.local_ay, self.a._time()), (link.target_x, link.target_y)
        on_a = link.b.to_world(link.local_bx, link.local_by, self.a._time())
        return on_a, link.a.to_world(link.local_ax, link.local_ay, self.b._time())

    @property
    def angle(self) -> float:
        """How far it has turned since it was made, in radians."""
        rest = self._having("angle").rest_angle
        return (self.a.rotation if self.b is None else self.b.rotation - self.a.rotation) - rest

    @property
    def translation(self) -> float:
        """How far it has slid along its axis since it was made, in lengths."""
        link = self._having("translation")
        assert isinstance(link, SliderLink)
        (ax, ay), (bx, by) = self.anchors
        if self.b is None:
            return (ax - bx) * link.axis_x + (ay - by) * link.axis_y
        s, c = sincos_of_float(self.a.rotation)
        return (bx - ax) * (c * link.axis_x - s * link.axis_y) + (by - ay) * (s * link.axis_x + c * link.axis_y)

    @property
    def break_force(self) -> float:
        """The `force` above which it breaks. Infinity for never."""
        return self._link.break_force

    @break_force.setter
    def break_force(self, value: Number) -> None:
        link, number = self._writable(None), arguments.limit("break_force", value)
        if number != link.break_force:
            link.break_force = number
            self._disturb()

    @property
    def collide(self) -> bool:
        """Whether its two bodies meet."""
        return self._link.collide

    @collide.setter
    def collide(self, value: object) -> None:
        link = self._writable(None)
        if bool(value) != link.collide:
            link.collide = bool(value)
            self._simulation.refilter(link.a)

    @property
    def limits(self) -> tuple[float, float] | None:
        """The least and the greatest `angle` of a revolute joint, or `translation` of another. None for no limits."""
        link = self._having("limits")
        return None if link.lower == -inf else (link.lower, link.upper)

    @limits.setter
    def limits(self, value: Pair | None) -> None:
        link, (lower, upper) = self._writable("limits"), checked_limits(value)
        if lower != link.lower or upper != link.upper:
            link.lower, link.upper, link.displaced = lower, upper, True
            self._disturb()

    @property
    def target(self) -> tuple[float, float]:
        """The point of the world that a mouse joint pulls its anchor to."""
        link = self._having("target")
        return link.target_x, link.target_y

    @target.setter
    def target(self, value: Pair) -> None:
        link, (x, y) = self._writable("target"), arguments.pair("target", value)
        if x != link.target_x or y != link.target_y:
            link.target_x, link.target_y = x, y
            self._disturb()

    @property
    def length(self) -> float:
        """Between the anchors, in lengths: a rod's own, a spring's at rest, or a rope's at most."""
        return self._having("length").length

    @length.setter
    def length(self, value: Number) -> None:
        link, number = self._writable("length"), checked_length(value, self.kind)
        if number != link.length:
            link.length, link.displaced = number, True
            self._disturb()

    @property
    def frequency(self) -> float:
        """In cycles a second, at which its two bodies alone would swing on the spring."""
        return self._having("frequency").frequency

    @frequency.setter
    def frequency(self, value: Number) -> None:
        link, number = self._writable("frequency"), arguments.non_negative("frequency", value)
        if number != link.frequency:
            link.frequency = number
            self._disturb()

    @property
    def damping_ratio(self) -> float:
        """0 for a spring that swings on, and 1 for one that just fails to overshoot."""
        return self._having("damping_ratio").damping_ratio

    @damping_ratio.setter
    def damping_ratio(self, value: Number) -> None:
        link, number = self._writable("damping_ratio"), arguments.non_negative("damping_ratio", value)
        if number != link.damping_ratio:
            link.damping_ratio = number
            self._disturb()

    @property
    def motor_speed(self) -> float:
        """In lengths a second for a prismatic joint, and otherwise in radians a second."""
        return self._having("motor_speed").motor_speed

    @motor_speed.setter
    def motor_speed(self, value: Number) -> None:
        link, number = self._writable("motor_speed"), arguments.number("motor_speed", value)
        if number != link.motor_speed:
            link.motor_speed = number
            self._disturb()

    @property
    def motor_strength(self) -> float:
        """The most force, for a prismatic joint, or torque that the motor gives. At 0 it runs free."""
        return self._having("motor_strength").strength

    @motor_strength.setter
    def motor_strength(self, value: Number) -> None:
        link, number = self._writable("motor_strength"), checked_strength("motor_strength", value)
        if number != link.strength:
            link.strength = number
            self._disturb()

    @property
    def strength(self) -> float:
        """The most force that a mouse joint pulls with."""
        return self._having("strength").strength

    @strength.setter
    def strength(self, value: Number) -> None:
        link, number = self._writable("strength"), checked_strength("strength", value)
        if number != link.strength:
            link.strength = number
            self._disturb()

    def _having(self, name: str) -> Link:
        if name not in PROPERTIES[self.kind]:
            raise AttributeError(f"a {self.kind} joint has no {name}: it has {', '.join(PROPERTIES[self.kind])}")
        return self._link

    def _writable(self, name: str | None) -> Link:
        if self._link.removed:
            raise RuntimeError(f"{self!r} has been removed from its world: it can be read, but not changed")
        self._simulation.check_idle()
        return self._link if name is None else self._having(name)

    def _disturb(self) -> None:
        self._simulation.stepper.queue(self._link.a)
        self._simulation.stepper.queue(self._link.b)


def checked_limits(value: object) -> tuple[float, float]:
    if value is None:
        return -inf, inf
    lower, upper = arguments.pair("limits", value)
    if lower > upper:
        raise ValueError(f"limits must be (least, greatest), not {value!r}")
    return lower, upper


def checked_length(value: object, kind: str) -> float:
    length = arguments.non_negative("length", value)
    if length == 0.0 and kind != "spring":
        raise ValueError(f"a {kind} joint's length must be positive: use a revolute joint to hold two points together")
    return length


def checked_strength(name: str, value: object) -> float:
    return inf if isinstance(value, float) and value == inf else arguments.non_negative(name, value)
