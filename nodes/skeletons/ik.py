"""Inverse kinematics. A bone's rotation is solved whenever it is read, so rules and pictures always agree on it."""

import math
from typing import ClassVar, Unpack

from exactmath import atan2, sincos
from nodes.core.affine import Point
from nodes.core.checks import between, fraction, vector
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.state import carries_bodies, channel_values, parent_transform, world_transform
from nodes.skeletons.bones import Bone
from reactor import Pair, Vector, is_destroyed
from render import ROTATION

MOST_ROUNDS = 32
"""Under a bone that is stretched along one axis, the next one's length depends on the bend, and is found in rounds."""


def _target(target: Node | Pair | None, name: str) -> Node | Vector | None:
    return target if target is None or isinstance(target, Node) else vector(target, f"{name}, if it is not a node,")


class _IK(Node):
    """Turns its parent, which is a bone, and perhaps those above that."""

    target = Property(None, check=_target, doc="A node, or a point of the world. With None it has no effect.")
    weight = Property(1.0, check=fraction, doc="From 0, which leaves the bones as their clips have them, to 1.")

    _count_: ClassVar[int]
    _place_: ClassVar[str]
    _chain_: tuple[Bone, ...] = ()
    """The bones that it turns, from the top."""
    _is_solving_ = False
    _held_: Point | None = None
    """While it is paused, where the target was for the parent of the chain."""

    def _turns_(self, goal: Point, poses: list[list[float]]) -> tuple[float, ...]:
        """The rotations that serve for a goal, which is measured from the first bone, along its parent's axes."""
        raise NotImplementedError

    def _solve_(self, time: float | None) -> dict[Bone, float]:
        """This runs for each picture, so it has plain loops, which cost less than comprehensions of two items."""
        chain, weight, poses = self._chain_, self.weight, []
        self._is_solving_ = True
        try:
            if not (weight and self.enabled) or (goal := self._held_ or self._goal_(time)) is None:
                return {}
            for bone in chain:
                pose = bone._pose_before_(self, time)
                if not (pose[3] and pose[4]):
                    return {}
                poses.append(pose)
        finally:
            self._is_solving_ = False
        goal = goal[0] - poses[0][0], goal[1] - poses[0][1]
        if goal == (0, 0):
            return {}
        solved = {}
        for index, turned in enumerate(self._turns_(goal, poses)):
            rotation = poses[index][ROTATION]
            solved[chain[index]] = rotation + weight * math.remainder(turned - rotation, math.tau)
        return solved

    def _goal_(self, time: float | None) -> Point | None:
        if (target := self.target) is None or (isinstance(target, Node) and is_destroyed(target)):
            return None
        top = self._chain_[0]
        space = parent_transform(top, time)
        if not isinstance(target, Node):
            return space.inverse_point((target.x, target.y))
        if target.parent is top.parent and not carries_bodies(target):  # which spares a second way down the tree
            values = channel_values(target, time)
            return space.inverse_point(space.point((values[0], values[1])))
        return space.inverse_point(world_transform(target, time)[4:])

    def _activity_changed_(self) -> None:
        if not (self._chain_ and self._active_ and self._frozen_):
            self._held_ = None
        elif self._held_ is None:
            self._held_ = self._goal_(None)

    def _attach_(self) -> None:
        super()._attach_()
        chain: list[Bone] = []
        above = self._parent_
        while isinstance(above, Bone) and len(chain) < self._count_:
            chain, above = [above, *chain], above.parent
        if len(chain) == self._count_ and not self._chain_:
            self._chain_ = tuple(chain)
            for bone in chain:
                bone._constrain_((*bone._constraints_, self))
        self._activity_changed_()

    def _detach_(self) -> None:
        super()._detach_()
        chain, self._chain_ = self._chain_, ()
        for bone in chain:
            bone._constrain_(tuple(other for other in bone._constraints_ if other is not self))

    def awake(self) -> None:
        if not self._chain_:
            raise TypeError(f"{self._describe_()} has no bones to turn: add it to {self._place_}")


@register
class TwoBoneIK(_IK):
    """Add it to a forearm or a shin. It turns that bone and the one above, so that the tip is at the target.

    A target that is out of reach is pointed at.
    """

    _count_, _place_ = 2, "a Bone whose parent is a Bone too"

    flip_bend = Property(False, doc="The joint bends clockwise, or with this the other way. A mirror swaps the two.")

    def __init__(
        self,
        target: Node | Pair | None = None,
        *,
        flip_bend: bool = False,
        weight: float = 1,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.target, self.flip_bend, self.weight = target, flip_bend, weight

    def _turns_(self, goal: Point, poses: list[list[float]]) -> tuple[float, ...]:
        """By the law of cosines, in the upper bone's axes before they are scaled."""
        (_, _, upper, across, down), (x, y, lower, stretch, _) = poses
        x, y, reach = x * across, y * down, self._chain_[1].length * stretch
        first, second, span = math.hypot(x, y), abs(reach * across), math.hypot(*goal)
        if not (first and second):
            return upper, lower
        side = -1 if self.flip_bend != (across * down < 0) else 1
        for _ in range(MOST_ROUNDS):
            cos = (span * span - first * first - second * second) / (2 * first * second)
            cos = -1 if cos < -1 else 1 if cos > 1 else cos
            sin = side * math.sqrt(1 - cos * cos)
            along_x, along_y = (x * cos - y * sin) / first, (x * sin + y * cos) / first
            before, second = second, abs(reach) / math.hypot(along_x / across, along_y / down)
            if abs(second - before) < 1e-9:
                break
        tip = x + second * along_x, y + second * along_y
        return _angle_between(tip, goal), atan2(along_y / down / reach, along_x / across / reach)


@register
class LookAtIK(_IK):
    """Add it to a bone, which it turns to face the target."""

    _count_, _place_ = 1, "a Bone"

    forward = Property(0.0, doc="The way that the bone faces, in radians clockwise from its own x axis.").edited_as(
        "angle"
    )
    limit = Property(
        math.pi, check=between(0), doc="The most, in radians, that it turns the bone either way."
    ).edited_as("angle")

    def __init__(
        self,
        target: Node | Pair | None = None,
        *,
        forward: float = 0,
        limit: float = math.pi,
        weight: float = 1,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.target, self.forward, self.limit, self.weight = target, forward, limit, weight

    def _turns_(self, goal: Point, poses: list[list[float]]) -> tuple[float, ...]:
        (_, _, rotation, across, down), (sin, cos) = poses[0], sincos(self.forward)
        turn = math.remainder(_angle_between((cos * across, sin * down), goal) - rotation, math.tau)
        return (rotation + min(max(turn, -self.limit), self.limit),)


def _angle_between(start: Point, end: Point) -> float:
    return atan2(start[0] * end[1] - start[1] * end[0], start[0] * end[0] + start[1] * end[1])
