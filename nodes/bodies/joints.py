"""Nodes that hold bodies together."""

import math
from typing import Any, ClassVar, Unpack, cast

import physics
from nodes.bodies.body import Body
from nodes.bodies.settings import Setting, flag, non_negative, optional, positive
from nodes.tree.node import Node, NodeOptions
from reactor import Pair, Signal, Vector, number, pair

Point = tuple[float, float]


def _strength(value: float, name: str) -> float:
    return value if value == math.inf else float(non_negative(value, name))


def _limits(value: Pair, name: str) -> Point:
    low, high = pair(value, name)
    if low > high:
        raise ValueError(f"{name} must be the lower and then the upper, not ({low}, {high})")
    return low, high


class JointOptions(NodeOptions, total=False):
    break_force: float
    collide: bool


class MotorOptions(JointOptions, total=False):
    limits: Pair | None
    motor_speed: float
    motor_strength: float


class Joint(Node):
    """Holds while it and both of its bodies are enabled in one scene, and is destroyed with either body.

    `b` may be None, for the world itself.
    """

    broke = Signal[None]()

    break_force = Setting[float](_strength)
    collide = Setting[bool](flag)

    _options_ = JointOptions.__optional_keys__
    _defaults_: ClassVar[dict[str, Any]] = {"break_force": math.inf, "collide": False}
    _joint_: physics.Joint | None = None

    def __init__(self, a: Body, b: Body | None, **options: Unpack[JointOptions]) -> None:
        if not isinstance(a, Body) or not isinstance(b, Body | None) or a is b:
            raise TypeError(f"a joint takes two bodies, or a body and None, not {a!r} and {b!r}")
        self._a_, self._b_ = a, b
        self._settings_: dict[str, Any] = dict(self._defaults_)
        super().__init__(**cast(NodeOptions, options))
        for body in self._bodies_():
            body._joints_ += (self,)
        if not all(body.alive for body in self._bodies_()):
            self.destroy()

    @property
    def a(self) -> Body:
        return self._a_

    @property
    def b(self) -> Body | None:
        return self._b_

    @property
    def broken(self) -> bool:
        return self._joint_ is not None and self._joint_.broken

    @property
    def holding(self) -> bool:
        """Whether it is in the world, and whole."""
        return self._joint_ is not None and not self._joint_.removed

    @property
    def force(self) -> float:
        """The size of the force with which it last held."""
        return self._joint_.force if self._joint_ is not None and self.holding else 0.0

    @property
    def anchors(self) -> tuple[Vector, Vector]:
        """Where it holds `a` and `b`, in the world."""
        on_a, on_b = self._made_().anchors
        return Vector(*on_a), Vector(*on_b)

    def _made_(self) -> physics.Joint:
        if self._joint_ is None:
            raise RuntimeError(f"{self._describe_()} has yet to hold: it and its bodies have to be in a running scene")
        return self._joint_

    def _bodies_(self) -> tuple[Body, ...]:
        return (self._a_,) if self._b_ is None else (self._a_, self._b_)

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        raise NotImplementedError

    def _counterpart_(self) -> physics.Joint | None:
        return self._joint_ if self.holding else None

    def _attach_(self) -> None:
        super()._attach_()
        self._activity_changed_()

    def _activity_changed_(self) -> None:
        if not self._active_:
            self._let_go_()
        elif not self.holding and not self.broken:
            bodies = [body._body_ for body in self._bodies_() if body._scene_ is self._scene_]
            if len(bodies) == len(self._bodies_()) and None not in bodies:
                a, b, *_ = (*bodies, None)
                self._joint_ = self._make_(self.scene.world, cast(physics.Body, a), b)
                self._joint_.user = self

    def _let_go_(self) -> None:
        if self._joint_ is not None and self.holding:
            self.scene.world.remove_joint(self._joint_)

    def _leave_(self) -> None:
        super()._leave_()
        self._let_go_()

    def _say_goodbye_(self) -> None:
        for body in self._bodies_():
            body._joints_ = tuple(joint for joint in body._joints_ if joint is not self)
        super()._say_goodbye_()


def _on_body(body: physics.Body, point: Point) -> Point:
    """From a body's own axes into the world."""
    (x, y), cos, sin = body.position, math.cos(body.rotation), math.sin(body.rotation)
    return x + point[0] * cos - point[1] * sin, y + point[0] * sin + point[1] * cos


class _Link(Joint):
    """Between a point on each body, given in that body's own axes. With no `b`, `anchor_b` is in the joint node's."""

    length = Setting[float](optional(non_negative))
    """The default is the distance between the anchors when it first holds."""

    def __init__(
        self,
        a: Body,
        b: Body | None,
        *,
        anchor_a: Pair = (0, 0),
        anchor_b: Pair = (0, 0),
        length: float | None = None,
        **options: Unpack[JointOptions],
    ) -> None:
        self._anchors_ = pair(anchor_a, "anchor_a"), pair(anchor_b, "anchor_b")
        super().__init__(a, b, **options)
        self.length = length

    def _keywords_(self, a: physics.Body, b: physics.Body | None) -> dict[str, Any]:
        on_a = _on_body(a, self._anchors_[0])
        on_b = self._world_at_(None).point(self._anchors_[1]) if b is None else _on_body(b, self._anchors_[1])
        if self._settings_["length"] is None:
            self._settings_["length"] = math.dist(on_a, on_b)
        return {"anchor_a": on_a, "anchor_b": on_b, **self._settings_}


class DistanceJoint(_Link):
    """A rod."""

    length = Setting[float](optional(positive))

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.distance_joint(a, b, **self._keywords_(a, b))


class RopeJoint(_Link):
    """Keeps the anchors no further apart than `length`."""

    length = Setting[float](optional(positive))

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.rope_joint(a, b, **self._keywords_(a, b))


class SpringJoint(_Link):
    """Swings `frequency` times a second about `length`. With a `damping_ratio` of 1 it just does not overshoot."""

    frequency = Setting[float](positive)
    damping_ratio = Setting[float](non_negative)

    def __init__(
        self,
        a: Body,
        b: Body | None,
        *,
        anchor_a: Pair = (0, 0),
        anchor_b: Pair = (0, 0),
        length: float | None = None,
        frequency: float = 4,
        damping_ratio: float = 0.5,
        **options: Unpack[JointOptions],
    ) -> None:
        super().__init__(a, b, anchor_a=anchor_a, anchor_b=anchor_b, length=length, **options)
        self.frequency, self.damping_ratio = frequency, damping_ratio

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.spring_joint(a, b, **self._keywords_(a, b))


class _Pin(Joint):
    """At one point: where the joint node is when it first holds."""

    _on_a_: Point | None = None

    def _anchor_(self, a: physics.Body) -> Point:
        if self._on_a_ is None:
            (x, y), cos, sin = self.world_position - a.position, math.cos(a.rotation), math.sin(a.rotation)
            self._on_a_ = x * cos + y * sin, y * cos - x * sin
        return _on_body(a, self._on_a_)


class WeldJoint(_Pin):
    """Makes two bodies move as one."""

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.weld_joint(a, b, anchor=self._anchor_(a), **self._settings_)


class _Motorised(_Pin):
    limits = Setting[Point | None](optional(_limits))
    motor_speed = Setting[float](number)
    motor_strength = Setting[float](_strength)
    """The most torque, or force, that the motor gives. At 0 it is off."""

    _options_ = MotorOptions.__optional_keys__
    _defaults_: ClassVar = Joint._defaults_ | {"limits": None, "motor_speed": 0.0, "motor_strength": 0.0}

    def __init__(self, a: Body, b: Body | None, **options: Unpack[MotorOptions]) -> None:
        super().__init__(a, b, **cast(JointOptions, options))

    def _axis_(self, axis: Point) -> Point:
        return self._world_at_(None).direction(axis)


class RevoluteJoint(_Motorised):
    """A hinge. `limits` are angles, from where it starts."""

    @property
    def angle(self) -> float:
        return self._made_().angle

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.revolute_joint(a, b, anchor=self._anchor_(a), **self._settings_)


class PrismaticJoint(_Motorised):
    """A slider, along `axis` in the joint node's own axes. `limits` are distances, from where it starts."""

    def __init__(self, a: Body, b: Body | None, *, axis: Pair, **options: Unpack[MotorOptions]) -> None:
        self._slide_ = pair(axis, "axis")
        if not any(self._slide_):
            raise ValueError("axis is a direction, and cannot be (0, 0)")
        super().__init__(a, b, **options)

    @property
    def translation(self) -> float:
        return self._made_().translation

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.prismatic_joint(a, b, axis=self._axis_(self._slide_), anchor=self._anchor_(a), **self._settings_)


class WheelJoint(PrismaticJoint):
    """A car's suspension: the wheel `b` rides a spring along `axis`, and the motor turns it."""

    frequency = Setting[float](positive)
    damping_ratio = Setting[float](non_negative)

    def __init__(
        self,
        a: Body,
        b: Body,
        *,
        axis: Pair = (0, 1),
        frequency: float = 4,
        damping_ratio: float = 0.7,
        **options: Unpack[MotorOptions],
    ) -> None:
        super().__init__(a, b, axis=axis, **options)
        self.frequency, self.damping_ratio = frequency, damping_ratio

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.wheel_joint(a, b, axis=self._axis_(self._slide_), anchor=self._anchor_(a), **self._settings_)


class MouseJoint(_Pin):
    """Pulls the point of `body` that is under the joint node towards `target`, a point of the world."""

    target = Setting[Vector](pair)
    frequency = Setting[float](positive)
    damping_ratio = Setting[float](non_negative)
    strength = Setting[float](optional(_strength))

    def __init__(
        self,
        body: Body,
        *,
        frequency: float = 5,
        damping_ratio: float = 0.7,
        strength: float | None = None,
        **options: Unpack[JointOptions],
    ) -> None:
        super().__init__(body, None, **options)
        self.frequency, self.damping_ratio, self.strength = frequency, damping_ratio, strength

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        settings = dict(self._settings_)
        target = settings.pop("target", None)
        joint = world.mouse_joint(a, anchor=self._anchor_(a), **settings)
        if target is not None:
            joint.target = target
        return joint
