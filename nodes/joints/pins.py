"""Joints that hold at one point."""

import math
from typing import Any, Unpack, cast

import physics
from nodes.bodies.body import Body, physics_body
from nodes.bodies.relay import Relayed
from nodes.core.affine import Point
from nodes.core.checks import direction, optional, positive, vector
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.joints.joint import Joint, JointOptions, force_limit, on_body
from reactor import Pair, Vector, not_negative, number, pair


def _limits(value: Pair, name: str) -> Point:
    low, high = pair(value, name)
    if low > high:
        raise ValueError(f"{name} must be the lower and then the upper, not ({low}, {high})")
    return low, high


class MotorOptions(JointOptions, total=False):
    limits: Pair | None
    motor_speed: float
    motor_strength: float


class _Pin(Joint):
    """A joint that holds at one point: where the joint node is when it first holds."""

    _on_a_: Point | None = None

    def _place_to_save_(self) -> Pair:
        """A joint holds where its node is, and the node has stayed behind if the bodies have moved."""
        if self._on_a_ is None or (a := physics_body(self.a)) is None:
            return self.position
        place = self._parent_at_(None).inverse_point(on_body(a, self._on_a_))
        return self.position if math.dist(place, self.position) < 1e-9 else place

    position = Joint.position.saved_as(_place_to_save_)

    def _anchor_(self, a: physics.Body) -> Point:
        if self._on_a_ is None:
            self._on_a_ = (self.world_position - a.position).rotated(-a.rotation).to_tuple()
        return on_body(a, self._on_a_)


@register
class WeldJoint(_Pin):
    """Makes two bodies move as one."""

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.weld_joint(a, b, anchor=self._anchor_(a), **self._keywords_now_())


class _Motorised(_Pin):
    def __init__(self, a: Body, b: Body | None, **options: Unpack[MotorOptions]) -> None:
        self._travelled_ = 0.0
        super().__init__(a, b, **cast(JointOptions, options))

    def _limits_changed_(self) -> None:
        if self.holding:
            self._made_().limits = self._limits_left_()

    def _limits_left_(self) -> Point | None:
        """The limits as a joint that is made now measures them."""
        offset = self._offset_ if self.holding else self._travelled_
        return self.limits and (self.limits[0] - offset, self.limits[1] - offset)

    motor_speed = Relayed(0.0, check=number, doc="In radians or pixels a second.")
    motor_strength = Relayed(
        0.0, check=force_limit, doc="The most torque or force that the motor gives. At 0 it is off."
    )
    limits = Property(
        None,
        check=optional(_limits),
        changed=_limits_changed_,
        saved=_limits_left_,
        doc="The least and the greatest angle or translation, from where it first held.",
    )

    def _reading_(self, joint: physics.Joint) -> float:
        raise NotImplementedError

    def _travel_(self) -> float:
        joint = self._made_()
        return self._offset_ + self._reading_(joint) if self.holding else self._travelled_

    def _keywords_now_(self) -> dict[str, Any]:
        return super()._keywords_now_() | {"limits": self._limits_left_()}

    def _activity_changed_(self) -> None:
        before = self._joint_
        super()._activity_changed_()
        if self._joint_ is not before:
            self._offset_ = self._travelled_

    def _let_go_(self) -> None:
        if self.holding:
            self._travelled_ = self._travel_()
        super()._let_go_()


@register
class RevoluteJoint(_Motorised):
    """A hinge. `limits` are angles, from where it starts."""

    limits = _Motorised.limits.edited_as("angle")
    motor_speed = _Motorised.motor_speed.edited_as("angle")

    @property
    def angle(self) -> float:
        return self._travel_()

    def _reading_(self, joint: physics.Joint) -> float:
        return joint.angle

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.revolute_joint(a, b, anchor=self._anchor_(a), **self._keywords_now_())


@register
class PrismaticJoint(_Motorised):
    """A slider, along `axis` in the joint node's own axes. `limits` are distances, from where it starts."""

    _a_angle_: float | None = None
    _along_ = Vector()

    def _angle_to_save_(self) -> float:
        if self.b is None or self._a_angle_ is None or (a := physics_body(self.a)) is None:
            return self.rotation
        return self.rotation + a.rotation - self._a_angle_

    axis = Property(check=direction, fixed=MAKE_ANEW, doc="The direction of travel, in the joint node's axes.")
    rotation = Joint.rotation.saved_as(_angle_to_save_)

    def __init__(self, a: Body, b: Body | None, *, axis: Pair, **options: Unpack[MotorOptions]) -> None:
        self.axis = axis
        super().__init__(a, b, **options)

    @property
    def translation(self) -> float:
        return self._travel_()

    def _reading_(self, joint: physics.Joint) -> float:
        return joint.translation

    def _axis_(self, a: physics.Body, b: physics.Body | None) -> Point:
        """The direction of travel in the world, which turns with `a` unless the joint has no `b`."""
        if b is None or self._a_angle_ is None:
            self._along_, self._a_angle_ = Vector(*self._world_at_(None).direction(self.axis)), a.rotation
        return self._along_.rotated(a.rotation - self._a_angle_).to_tuple()

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.prismatic_joint(a, b, axis=self._axis_(a, b), anchor=self._anchor_(a), **self._keywords_now_())


@register
class WheelJoint(PrismaticJoint):
    """A car's suspension: the wheel `b` rides a spring along `axis`, and the motor turns it."""

    frequency = Relayed(4.0, check=positive, doc="The swings a second of its spring.")
    damping_ratio = Relayed(0.7, check=not_negative, doc="At 1 the spring just does not overshoot.")
    motor_speed = _Motorised.motor_speed.edited_as("angle")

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
        return world.wheel_joint(a, b, axis=self._axis_(a, b), anchor=self._anchor_(a), **self._keywords_now_())


@register
class MouseJoint(_Pin):
    """Pulls the point of `body` that is under the joint node towards `target`, a point of the world."""

    body = Property[Body, Body](get=lambda joint: joint.a, fixed=MAKE_ANEW, doc="The body that it pulls.")
    target = Relayed(None, check=vector, doc="It starts at the point that it holds, and reads as None before that.")
    frequency = Relayed(5.0, check=positive, doc="The swings a second of the spring by which it pulls.")
    damping_ratio = Relayed(0.7, check=not_negative, doc="At 1 the body just does not overshoot.")
    strength = Relayed(None, check=optional(force_limit), doc="The most force with which it pulls.")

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
        settings = self._keywords_now_()
        target = settings.pop("target")
        joint = world.mouse_joint(a, anchor=self._anchor_(a), **settings)
        if target is not None:
            joint.target = target
        return joint
