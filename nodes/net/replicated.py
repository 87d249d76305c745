"""The node that exists on the server, with a replica on each client."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec

from nodes.bodies.physics_node import PhysicsNode, drive_from_outside
from nodes.core.channels import Values
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.properties import Property
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.core.state import appearance_values, world_angle, world_transform
from nodes.net.deltas import Record
from nodes.net.replicator import Replicator
from physics import Motion, World
from reactor import Pair
from reactor.net import Peer
from render import ROTATION, X

if TYPE_CHECKING:
    from nodes.net.schema import RecordLayout

FLAGS, OWNER, PARENT, CLASS = range(-4, 0)
"""The last slots of a record."""
HIDDEN, DISABLED, ON_FLOOR, TELEPORT = 1, 2, 4, 8
"""The bits of the flags. Those from `TELEPORT` up count teleports."""
ARRIVAL_TOLERANCE = 1e-9


def _peer(value: Peer | None, name: str) -> Peer | None:
    if not isinstance(value, Peer | None):
        raise TypeError(f"{name} is what the scene's `joined` gives, or None, not {value!r}")
    return value


class Replicated(Node):
    """Put it first among a node's bases, as in `class Coin(Replicated, Sprite)`, and list that in `NetScene.replicas`.

    A client makes its copy by calling the class with no arguments, and sets what is replicated before `awake`.
    """

    replicates: ClassVar[Sequence[str]] = ("position", "rotation")
    """Which of "position", "rotation", "scale", "opacity" and "tint" are sent, besides `visible` and `enabled`."""
    precision: ClassVar[float | None] = None
    """Its position is rounded to this many pixels when sent. The default is 1/800 of the scene's `unit`, or 1/8."""
    net_id: int = 0
    """A number that is the same on every machine, from when it enters a networked scene. The scene's own is 0."""

    _reserved_ = "is_server is_mine time"
    _record_layout_: "RecordLayout"
    _replicator_: Replicator | None = None
    _peer_: Peer | None = None
    _cached_record_: Record | None = None
    _parent_path_: bytes | None = None
    _teleports_ = 0
    _is_replica_ = _is_mine_ = _stepping_ = False
    _ramps_: Mapping[str, tuple[float, float, Any]] = MappingProxyType({})
    """On a client, the start time, the duration and the goal of each smooth property that is changing."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        ahead = [base for base in cls.__mro__[1 : cls.__mro__.index(Replicated)] if issubclass(base, Node)]
        if other := next((base for base in ahead if not issubclass(base, Replicated)), None):
            raise TypeError(f"Replicated has to come first: class {cls.__name__}(Replicated, {other.__name__})")

    def _get_peer_(self) -> Peer | None:
        return self._peer_

    def _set_peer_(self, peer: Peer | None) -> None:
        if self._replicator_ is not None:
            self._replicator_.set_owner(self, peer)
        self._peer_, self._cached_record_ = peer, None

    peer = Property(
        None,
        check=_peer,
        get=_get_peer_,
        set=_set_peer_,
        saved=False,
        doc="On the server, the client that owns the node, which is destroyed when that client leaves.",
    )

    @property
    def is_server(self) -> bool:
        """Whether this is the real node, and not a client's copy. With no network it is true."""
        return not self._is_replica_

    @property
    def is_mine(self) -> bool:
        """Whether this machine controls the node. A client controls those it owns, and the server all the rest."""
        return self._is_mine_ if self._is_replica_ else self._peer_ is None

    def teleport(self, position: Pair) -> None:
        self._teleports_ += 1
        super().teleport(position)

    # On the server

    def _record_(self) -> Record:
        if self._cached_record_ is not None:
            return self._cached_record_
        layout, values = self._record_layout_, self._sent_channels_()
        slots: list[Any] = [round(values[channel] / precision) for channel, precision in layout.channels]
        for field, _ in layout.fields:
            slots += field.pack(field.stored(self))
        if self._parent_path_ is None:
            self._parent_path_ = self._find_parent_path_()
        record = (*slots, self._flags_(), self._peer_.id if self._peer_ else 0, self._parent_path_, layout.number)
        if not self._tweens_ and not isinstance(self, PhysicsNode):  # which move without a write
            self._cached_record_ = record
        return record

    def _sent_channels_(self) -> Sequence[float]:
        """A body's pose is in world coordinates, in which shots are judged. Any other is relative to the parent."""
        if not isinstance(self, PhysicsNode):
            return self._values_at_(None)
        appearance = appearance_values(self) if self._record_layout_.appearance else ()
        return (*self._pose_at_(None), *appearance)

    def _flags_(self) -> int:
        return HIDDEN * (not self.visible) + DISABLED * (not self.enabled) + TELEPORT * (self._teleports_ % 16)

    def _find_parent_path_(self) -> bytes:
        """The id of the nearest replicated node above this one, and the path from there to the parent."""
        anchor = next((node for node in lineage(self._parent_) if isinstance(node, Replicated)), None)
        if anchor is None or self._parent_ is None or isinstance(self._parent_, Scene):
            return b""
        return msgspec.msgpack.encode((anchor.net_id, path_of(self._parent_).removeprefix(path_of(anchor)).lstrip("/")))

    # On a client

    def _become_replica_(self, net_id: int, layout: "RecordLayout") -> None:
        self.net_id, self._record_layout_, self._is_replica_ = net_id, layout, True
        if isinstance(self, PhysicsNode) and layout.pose:
            drive_from_outside(self)

    def _set_channels_(self, channel: int, values: Values, parent: Node | None) -> None:
        """Write values as `_sent_channels_` gives them, for a node that is under `parent`, or is about to be."""
        if isinstance(self, PhysicsNode) and parent is not None and channel == X:
            values = world_transform(parent).inverse_point((values[0], values[1]))
        elif isinstance(self, PhysicsNode) and parent is not None and channel == ROTATION:
            above, sense = world_angle(parent)
            values = ((values[0] - above) * sense,)
        super()._write_(channel, values)

    def _glide_body_(self, position: Sequence[float] | None, rotation: float | None, seconds: float = 1) -> None:
        """Give a driven body the velocity that takes it to a pose in `seconds`. None stops that part of its motion."""
        if not isinstance(self, PhysicsNode) or not self._driven_ or (body := self._body_) is None:
            return
        (now_x, now_y), vx, vy, spin = body.position, 0.0, 0.0, 0.0
        if position is not None and abs(dx := position[0] - now_x) + abs(dy := position[1] - now_y) > ARRIVAL_TOLERANCE:
            vx, vy = dx / seconds, dy / seconds
        if rotation is not None and abs(turn := math.remainder(rotation - body.rotation, math.tau)) > ARRIVAL_TOLERANCE:
            spin = turn / seconds
        if body.motion is Motion.STATIC and (vx or vy or spin):
            body.motion = Motion.KINEMATIC
        if body.velocity != (vx, vy):
            body.velocity = vx, vy
        if body.angular_velocity != spin:
            if not (spin and body.angular_velocity):
                self.queue_repaint()
            body.angular_velocity = spin

    # Hooks of `Node`

    def _write_(self, first: int, values: Values) -> None:
        self._cached_record_ = None
        if first < ROTATION and isinstance(self, PhysicsNode):
            self._teleports_ += 1
        super()._write_(first, values)

    def _tween_changed_(self, tween: Any) -> None:
        self._cached_record_ = None
        super()._tween_changed_(tween)

    def _resync_(self) -> None:
        self._cached_record_ = None
        super()._resync_()

    def _attach_(self) -> None:
        self._cached_record_ = self._parent_path_ = None
        super()._attach_()

    def _check_entry_(self, world: World) -> None:
        super()._check_entry_(world)
        for scene in self.game.services[SceneStack].scenes:
            if isinstance(scene, Replicated) and scene._replicator_ is not None and scene.world is world:
                scene._replicator_.check_entry(self)

    def _change_scene_(self, scene: Scene | None) -> None:
        super()._change_scene_(scene)
        if isinstance(scene, Replicated) and scene is not self and (replicator := scene._replicator_) is not None:
            replicator.check_entry(self)  # `_check_entry_` cannot find a scene that is only now beginning
            self._replicator_ = replicator
            replicator.register(self)

    def _leave_(self) -> None:
        if self._replicator_ is not None and self._scene_ is not None:
            self._replicator_.unregister(self)
            self._replicator_ = None
        super()._leave_()

    def _own_state_(self) -> object:
        fields = self._record_layout_.fields if self._replicator_ is not None else ()
        return super()._own_state_(), [field.pack(field.stored(self)) for field, _ in fields]


def require_replicated(node: object, attribute: str) -> None:
    if not isinstance(node, Replicated):
        name, base = type(node).__name__, type(node).__bases__[0].__name__
        bases = "NetScene" if isinstance(node, Scene) else f"Replicated, {base}"
        raise TypeError(f"{name}.{attribute} crosses the network, so its node has to: write class {name}({bases})")
