"""Joints between a point on each of two bodies."""

import math
from typing import Any, Unpack

import physics
from nodes.bodies.body import Body
from nodes.bodies.physics_node import mirrored_with
from nodes.bodies.relay import Relayed
from nodes.core.affine import Point
from nodes.core.checks import positive
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.joints.joint import Joint, JointOptions, on_body
from reactor import Pair, not_negative, pair

SHORTEST = 1e-3
"""In pixels: the length of a link whose anchors start at one point, since a link needs a direction."""
ROUNDING = 1e-6
"""In pixels: an anchor that is this near to its place is there."""
_LENGTH = "Unless it is given, it is the distance between the anchors when it first holds, and None until then."


class _Link(Joint):
    """A joint between a point on each body."""

    anchor_a = Property((0, 0), check=pair, fixed=MAKE_ANEW, doc="In the axes of `a`.")
    anchor_b = Property((0, 0), check=pair, fixed=MAKE_ANEW, doc="In the axes of `b`, or of the joint node.")
    length = Relayed(None, check=not_negative, doc=_LENGTH)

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
        self.anchor_a, self.anchor_b = anchor_a, anchor_b
        super().__init__(a, b, **options)
        if length is not None:
            self.length = length

    def _anchors_now_(self, a: physics.Body, b: physics.Body | None) -> tuple[Point, Point]:
        """Where its anchors belong in the world. Those on bodies are mirrored as the bodies are."""
        on_a = on_body(a, mirrored_with(self.a, self.anchor_a))
        if b is not None and self.b is not None:
            return on_a, on_body(b, mirrored_with(self.b, self.anchor_b))
        return on_a, self._made_().anchors[1] if self.holding else self._world_at_(None).point(self.anchor_b)

    def _body_mirrored_(self) -> None:
        if self.holding:
            old = self._made_()
            b = None if self.b is None else old.b
            if max(map(math.dist, old.anchors, self._anchors_now_(old.a, b))) > ROUNDING:
                self._joint_ = self._make_(self.scene.world, old.a, b)
                self._joint_.user = self
                self.scene.world.remove_joint(old)

    def _take_charge_(self) -> None:
        super()._take_charge_()
        self._body_mirrored_()

    def _keywords_(self, a: physics.Body, b: physics.Body | None) -> dict[str, Any]:
        on_a, on_b = self._anchors_now_(a, b)
        if self._settings_.get("length") is None:
            self._settings_["length"] = max(math.dist(on_a, on_b), SHORTEST)
        return {"anchor_a": on_a, "anchor_b": on_b, **self._keywords_now_()}


@register
class DistanceJoint(_Link):
    """A rod."""

    length = Relayed(None, check=positive, doc=_LENGTH)

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.distance_joint(a, b, **self._keywords_(a, b))


@register
class RopeJoint(_Link):
    """Keeps the anchors no further apart than `length`."""

    length = Relayed(None, check=positive, doc=_LENGTH)

    def _make_(self, world: physics.World, a: physics.Body, b: physics.Body | None) -> physics.Joint:
        return world.rope_joint(a, b, **self._keywords_(a, b))


@register
class SpringJoint(_Link):
    """Swings `frequency` times a second about `length`. With a `damping_ratio` of 1 it just does not overshoot."""

    frequency = Relayed(4.0, check=positive, doc="Its swings a second.")
    damping_ratio = Relayed(0.5, check=not_negative, doc="At 1 it just does not overshoot.")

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
