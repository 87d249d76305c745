"""What the engine's other parts may know of any node.

These are functions, and not members of `Node`, so that they take no name from a game's subclasses.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from nodes.core.affine import Affine
from nodes.core.lifecycle import walk
from nodes.core.node import Node
from nodes.core.queries import LazyNode
from nodes.core.scene import Scene
from nodes.core.spatial import Solved, Spatial
from nodes.core.tweens.tween import ChannelTween
from physics import Body, Shape
from reactor import Change
from render import ROTATION, SCALE_X

if TYPE_CHECKING:
    from nodes.core.context import GameContext


def scene_of(node: Node) -> Scene | None:
    """The running scene that it is in. A destroyed node remembers its last."""
    return node._scene_


def is_active(node: Node) -> bool:
    """Whether it is in a running scene, and it and all above it are enabled. A paused node is active."""
    return node._active_


time_of: Callable[[Node], float] = vars(Node)["_time_"].fget
"""`node.time`, whatever a game's subclass has done with that name. Each mixed clip calls it for each picture."""


def children_of(node: Node) -> dict[Node, None]:
    """Its keys are the children. It is the node's own, and only to be read, where `node.children` is a copy."""
    return node._children_


def sibling_rank(node: Node) -> int:
    """A number that rises from each child to the next."""
    return node._rank_


def entry_number(node: Node) -> int:
    """A number that rises in the order in which nodes entered their scene."""
    return node._entry_


def next_entry(scene: Scene) -> int:
    """A number between the entry numbers of the nodes that are in the scene and of those that are yet to come."""
    return next(scene._entries_)


def join_group(scene: Scene, group: str, member: LazyNode) -> None:
    """Keep a place in a group for a node that has yet to be made. `scene.group` makes it."""
    scene._members_.setdefault(group, {})[member] = None
    scene._lazy_groups_.add(group)


def leave_group(scene: Scene, group: str, member: LazyNode) -> None:
    if not scene._gone_:  # a destroyed scene keeps its groups
        scene._forget_member_(group, member)


def channel_tweens(node: Node) -> Mapping[int, ChannelTween]:
    """The tween of each of its channels that has one."""
    return node._tweens_


def is_constrained(node: Node) -> bool:
    """Whether its rotation depends on other nodes, as under inverse kinematics."""
    return node._is_constrained_


def drawn_rotation(node: Node, solved: Solved) -> float:
    """The rotation of a constrained node. `solved` starts empty for each picture."""
    rotation = node._constrained_rotation_(None, solved)
    return Node._values_at_(node, None)[ROTATION] if rotation is None else rotation


def carries_bodies(node: Node) -> bool:
    """Whether it is a body, or something below it has to hear of its moves."""
    return node._is_body_ or bool(node._riders_)


def report_new_course(node: Spatial) -> None:
    """Say that the clips that are mixed in its channels are going to move it in another way."""
    node._course_changed_()


def channel_values(node: Node, time: float | None = None) -> Sequence[float]:
    """Its position, rotation, scale, opacity, tint and flash: now, or at a later game time if nothing intervenes."""
    return node._values_at_(time)


def appearance_values(node: Node) -> Sequence[float]:
    """The end of its `channel_values`, from the scale on. For a body this spares working out the pose."""
    return Node._values_at_(node, None)[SCALE_X:]


def world_transform(node: Node, time: float | None = None) -> Affine:
    return node._world_at_(time)


def parent_transform(node: Node, time: float | None = None) -> Affine:
    """The world transform of its parent."""
    return node._parent_at_(time)


def world_angle(node: Node) -> tuple[float, float]:
    """Its angle in the world, whole turns included, and -1 if it is mirrored, or else 1."""
    return node._angle_at_(None)


def parent_angle(node: Node) -> tuple[float, float]:
    """Its parent's angle in the world, whole turns included, and -1 if the parent is mirrored, or else 1."""
    return node._parent_angle_at_(None)


def tell_file_changed(node: Node, change: Change) -> Iterable[Callable[[], None]] | None:
    """Call the node's `_file_changed_` hook."""
    return node._file_changed_(change)


def retranslate(scenes: Iterable[Scene]) -> None:
    """Call the `_language_changed_` hook of every node in the scenes."""
    for node in [node for scene in scenes for node in walk(scene)]:
        node._language_changed_()


def is_paused_itself(node: Node) -> bool:
    return node._pauses_ > 0


def collision_shape(node: Node) -> Shape | None:
    return node._collision_shape_()


def is_body(node: Node) -> bool:
    return node._is_body_


def joined_to(node: Node) -> Iterable[Node]:
    """A body's joints, or a joint's bodies."""
    return node._joined_to_()


def begin_preview(scene: Scene, game: "GameContext") -> None:
    """Show a scene without playing it: it is paused, and no hook or script of its nodes ever runs."""
    scene._is_preview_ = True
    Node.pause(scene)
    scene._begin_(game, None)


def physics_bodies(node: Node) -> list[Body]:
    """The bodies of the world that stand for it."""
    return list(node._bodies_in_queries_())


def is_selection_base(node: Node) -> bool:
    return node._is_selection_base_


def readings_of(cls: type[Node]) -> list[str]:
    """The names in its bases' `_readings_`, without those to which a game's class has given its own meaning."""
    offered = ((base, name) for base in cls.__mro__ for name in vars(base).get("_readings_", "").split())
    return [name for base, name in offered if getattr(cls, name) is getattr(base, name)]


def scene_serial(scene: Scene) -> int:
    """How many scenes of the run began before it."""
    return scene._serial_


def covered_scene(scene: Scene) -> Scene | None:
    """The scene that is paused until this one ends, because a script of its own is playing this one."""
    return scene._covered_


def making_of(scene: Scene) -> Callable[[], object] | None:
    """The call that made a scene which is just beginning."""
    return scene._making_


def note_making(scene: Scene, call: partial[Any]) -> None:
    scene._making_ = call
