"""What all joint nodes share."""

import math
from typing import Any, Unpack, cast

import physics
from exactmath import sincos
from nodes.bodies.attachment import Attachment
from nodes.bodies.body import Body, physics_body
from nodes.bodies.relay import Relayed, pass_on, relayed_values
from nodes.core.affine import Point
from nodes.core.checks import flag
from nodes.core.node import NodeOptions
from nodes.core.registry import connectable
from nodes.core.state import scene_of
from reactor import Vector, describe_owner, is_destroyed, not_negative


def force_limit(value: float, name: str) -> float:
    return value if value == math.inf else float(not_negative(value, name))


class JointOptions(NodeOptions, total=False):
    break_force: float
    collide: bool


class Joint(Attachment):
    """Holds while it and both of its bodies are enabled in one scene, and is destroyed with either body.

    `b` may be None, for the world itself.
    """

    break_force = Relayed(math.inf, check=force_limit, doc="It breaks when it has to hold with more force than this.")
    collide = Relayed(False, check=flag, doc="Whether its two bodies collide with each other.")

    _reserved_ = "a b broken holding"
    _readings_ = "holding"
    _joint_: physics.Joint | None = None
    _snapped_: physics.Joint | None = None
    _made_at_ = (0.0, 0.0)
    _offset_ = 0.0
    """Each time that it holds again the world makes a new joint, which measures its travel from here."""

    def __init__(self, a: Body, b: Body | None, **options: Unpack[JointOptions]) -> None:
        if not isinstance(a, Body) or not isinstance(b, Body | None) or a is b:
            raise TypeError(f"a joint takes two bodies, or a body and None, not {a!r} and {b!r}")
        self._a_, self._b_ = a, b
        self._settings_: dict[str, Any] = {}
        super().__init__(**cast(NodeOptions, options))

    @property
    def a(self) -> Body:
        return self._a_

    @property
    def b(self) -> Body | None:
        return self._b_

    @property
    def broken(self) -> bool:
        joint = self._joint_
        return joint is not None and (joint.broken or (joint is self._snapped_ and joint.removed))

    def _belongs_in_file_(self) -> bool:
        return not self.broken

    @connectable
    def snap(self) -> None:
        """Break it now, as a knife would. It does not emit `broke`."""
        if self.holding:
            self._snapped_ = self._joint_
            self._let_go_()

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

    def _joined_to_(self) -> tuple[Body, ...]:
        return self._bodies_()

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        raise NotImplementedError

    def _counterpart_(self) -> physics.Joint | None:
        return self._joint_ if self.holding else None

    def _attach_(self) -> None:
        super()._attach_()
        for body in self._bodies_():
            self._attach_to_(body)
        self._activity_changed_()

    def _check_entry_(self, world: physics.World) -> None:
        for body in self._bodies_():
            if is_destroyed(body):
                raise ValueError(f"{self._describe_()} cannot hold {describe_owner(body)}, which has been destroyed")

    def _activity_changed_(self) -> None:
        if not self._active_:
            self._let_go_()
        elif not self.holding and not self.broken:
            bodies = [physics_body(body) for body in self._bodies_() if scene_of(body) is self._scene_]
            if len(bodies) == len(self._bodies_()) and None not in bodies:
                a, b, *_ = (*bodies, None)
                self._joint_ = self._make_(self.scene.world, cast(physics.Body, a), b)
                self._joint_.user, self._made_at_ = self, self._world_at_(None)[4:]

    def _follow_jump_(self) -> None:
        """One of its bodies has jumped. If the joint node went along, so does its anchor in the world."""
        if self._b_ is None and self.holding and math.dist(self._made_at_, self._world_at_(None)[4:]) > 1e-9:
            self._let_go_()
            self._activity_changed_()

    def _save_motion_(self) -> float:
        return self._offset_

    def _adopt_(self, joint: physics.Joint, saved: object) -> None:
        self._joint_, self._offset_ = joint, cast(float, saved)

    def _take_charge_(self) -> None:
        self._activity_changed_()
        if self.holding:
            pass_on(self._keywords_now_(), self._joint_)

    def _keywords_now_(self) -> dict[str, Any]:
        return relayed_values(self)

    def _let_go_(self) -> None:
        if self._joint_ is not None and self.holding:
            self.scene.world.remove_joint(self._joint_)

    def _leave_(self) -> None:
        super()._leave_()
        self._let_go_()

    def _say_goodbye_(self) -> None:
        for body in self._bodies_():
            self._detach_from_(body)
        super()._say_goodbye_()


def on_body(body: physics.Body, point: Point) -> Point:
    """Convert a point from a body's own axes to the world's."""
    (x, y), (sin, cos) = body.position, sincos(body.rotation)
    return x + point[0] * cos - point[1] * sin, y + point[0] * sin + point[1] * cos
