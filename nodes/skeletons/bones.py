"""Bones, and the skeletons that hold them."""

import math
from collections.abc import Iterator, Sequence
from typing import Protocol, Unpack

from nodes.core.affine import IDENTITY, Affine
from nodes.core.channels import Values
from nodes.core.checks import between
from nodes.core.draw_list import DrawList
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import connectable, register
from nodes.core.scene import Scene
from nodes.core.spatial import Solved
from nodes.core.state import children_of
from reactor import did_you_mean, number
from render import OPACITY, ROTATION, SCALE_X, X

SHOWN_COLOR = (1.0, 0.85, 0.4, 0.8)


class Constraint(Protocol):
    """Something that turns bones, after their clips and tweens."""

    _is_solving_: bool

    def _solve_(self, time: float | None) -> "dict[Bone, float]":
        """The rotations of the bones that it turns. Meanwhile they are read as they would be without it."""


def _pose(value: Sequence[float], name: str) -> Values:
    if not isinstance(value, Sequence) or len(value) not in (3, 5):
        raise TypeError(f"{name} is (x, y, rotation), or those and a scale along x and along y, not {value!r}")
    return (*(number(part, f"each part of {name}") for part in value), 1.0, 1.0)[:OPACITY]


@register
class Bone(Node):
    """A node that reaches along its own x axis. The next bone's position is usually `(length, 0)`."""

    _rest_: Values | None = None
    _skeleton_: "Skeleton | None" = None
    _constraints_: tuple[Constraint, ...] = ()

    def _get_rest_(self) -> Values:
        return self._rest_ or tuple(self._values_[:OPACITY])

    def _set_rest_(self, rest: Values) -> None:
        self._rest_ = rest

    def _reshaped_(self) -> None:
        self.queue_repaint()
        if self._skeleton_ is not None:
            self._skeleton_._bones_changed_()

    def _renamed_(self) -> None:
        super()._renamed_()
        self._reshaped_()

    length = Property(16.0, check=between(0), changed=_reshaped_, doc="How far along its x axis its tip is.")
    rest = Property(
        check=_pose,
        get=_get_rest_,
        set=_set_rest_,
        changed=_reshaped_,
        doc="Its x, y, rotation and two scales in the pose for which skins are drawn. "
        "The default is its pose as it first enters a scene or is animated.",
    )
    rotation = Node.rotation.saved_as(lambda bone: Node._values_at_(bone, None)[ROTATION])

    def __init__(
        self, length: float = 16, *, rest: Sequence[float] | None = None, **options: Unpack[NodeOptions]
    ) -> None:
        super().__init__(**options)
        self.length = length
        if rest is not None:
            self.rest = rest

    @connectable
    def reset_pose(self) -> None:
        """Put it back in its rest pose, which stops its clips as any write does."""
        rest = self._get_rest_()
        for first, end in ((X, ROTATION), (ROTATION, SCALE_X), (SCALE_X, OPACITY)):
            self._write_(first, rest[first:end])

    def on_paint(self, canvas: DrawList) -> None:
        if self._skeleton_ is not None and self._skeleton_.show_bones and (length := self.length):
            side = min(length / 8, math.sqrt(length) / 2)
            canvas.polygon([(0, 0), (2 * side, -side), (length, 0), (2 * side, side)], SHOWN_COLOR)

    def _values_at_(self, time: float | None) -> list[float]:
        values = super()._values_at_(time)
        if self._constraints_ and (rotation := self._constrained_rotation_(time, {})) is not None:
            return [*values[:ROTATION], rotation, *values[SCALE_X:]]
        return values

    def _pose_before_(self, constraint: Constraint, time: float | None) -> list[float]:
        """Its position, rotation and scale as a constraint that is being solved finds them."""
        is_first = self._constraints_[0] is constraint
        return (super()._values_at_(time) if is_first else self._values_at_(time))[:OPACITY]

    def _constrained_rotation_(self, time: float | None, solved: Solved) -> float | None:
        last = None
        for constraint in self._constraints_:
            if constraint._is_solving_:
                break
            last = constraint
        if last is None:
            return None
        if last not in solved:
            solved[last] = last._solve_(time)
        return solved[last].get(self)

    def _constrain_(self, constraints: tuple[Constraint, ...]) -> None:
        self._constraints_, self._is_constrained_ = constraints, bool(constraints)
        self._resync_()
        self._course_changed_()

    def _take_over_(self, channels: range) -> None:
        self._rest_ = self._get_rest_()

    def _change_scene_(self, scene: Scene | None) -> None:
        super()._change_scene_(scene)
        self._rest_ = self._get_rest_()

    def _detach_(self) -> None:
        super()._detach_()
        self._reshaped_()
        self._skeleton_ = None

    def _attach_(self) -> None:
        super()._attach_()
        parent = self._parent_
        self._skeleton_ = (
            parent if isinstance(parent, Skeleton) else parent._skeleton_ if isinstance(parent, Bone) else None
        )
        self._reshaped_()


@register
class Skeleton(Node):
    """The root of some bones: its children that are bones, theirs, and so on. Clips and skins find those by name."""

    _reserved_ = "bone bones"
    _bones_: tuple[Bone, ...] | None = None

    def _show_bones_changed_(self) -> None:
        for bone in self.bones:
            bone.queue_repaint()

    show_bones = Property(False, changed=_show_bones_changed_, doc="Draws the bones, as a help in building it.")

    def __init__(self, *, show_bones: bool = False, **options: Unpack[NodeOptions]) -> None:
        self._skins_: dict[Node, None] = {}
        super().__init__(**options)
        self.show_bones = show_bones

    @property
    def bones(self) -> tuple[Bone, ...]:
        """In tree order."""
        if self._bones_ is None:
            self._bones_ = tuple(_bones_below(self))
        return self._bones_

    def bone(self, name: str) -> Bone:
        """Its one bone of that name, at any depth."""
        found = [bone for bone in self.bones if bone.name == name]
        if len(found) > 1:
            raise LookupError(f'{self._describe_()} has {len(found)} bones called "{name}": give each its own name')
        if not found:
            hint = did_you_mean(str(name), [bone.name for bone in self.bones])
            raise LookupError(f'{self._describe_()} has no bone "{name}"{hint}')
        return found[0]

    @connectable
    def reset_pose(self) -> None:
        """Put every bone back in its rest pose, which stops their clips as any write does."""
        for bone in self.bones:
            bone.reset_pose()

    def _bones_changed_(self) -> None:
        self._bones_ = None
        for skin in self._skins_:
            skin.queue_repaint()


def _bones_below(node: Node) -> Iterator[Bone]:
    for child in children_of(node):
        if isinstance(child, Bone):
            yield child
            yield from _bones_below(child)


def rest_transforms(skeleton: Skeleton) -> dict[Bone, Affine]:
    """From each bone's coordinates to the skeleton's, in the rest pose."""
    found: dict[Node | None, Affine] = {}
    for bone in skeleton.bones:
        found[bone] = found.get(bone.parent, IDENTITY).child(bone.rest)
    return {bone: found[bone] for bone in skeleton.bones}


def skins_of(skeleton: Skeleton) -> dict[Node, None]:
    """Its keys are the nodes that are painted again when a bone comes, goes, or gets another name, length or rest."""
    return skeleton._skins_
