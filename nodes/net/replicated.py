"""The node that exists on the server, with a copy on each client."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import msgspec

from nodes.bodies.physics_node import PhysicsNode
from nodes.core.channels import Values
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.net.deltas import Record
from physics import Motion, World
from reactor import Pair
from reactor.net import Peer
from render import ROTATION, SCALE_X, X

if TYPE_CHECKING:
    from nodes.net.schema import RecordLayout

FLAGS, OWNER, PARENT, KIND = range(-4, 0)
"""The last slots of a record."""
HIDDEN, DISABLED, ON_FLOOR, JUMP = 1, 2, 4, 8
"""The flags. From `JUMP` up they count teleports."""
ARRIVED = 1e-9


class Replicator(Protocol):
    """The server's or a client's half of a networked scene."""

    def check_entry(self, node: "Replicated", /) -> None:
        """Raise if the node may not enter."""

    def register(self, node: "Replicated", /) -> None: ...

    def unregister(self, node: "Replicated", /) -> None: ...

    def set_owner(self, node: "Replicated", peer: Peer | None, /) -> None: ...

    def broadcast(self, node: "Replicated", signal: str, value: bytes, /) -> None: ...

    def request(self, node: "Replicated", signal: str, value: bytes, /) -> None: ...


class Replicated(Node):
    """Put it first among a node's bases, as in `class Coin(Replicated, Sprite)`, and list that in `NetScene.replicas`.

    A client makes its copy by calling the class with no arguments, and sets what is replicated before `awake`.
    """

    replicates: ClassVar[Sequence[str]] = ("position", "rotation")
    """Which of those two, "scale", "opacity" and "tint" are sent. `visible`, `enabled` and the parent always are."""
    precision: ClassVar[float | None] = None
    """The pixels to which its position is sent. The default is 1/800 of the scene's `unit`, which is 1/8."""
    net_id = 0
    """The same on every machine, from when it enters a networked scene. The scene's own is 0."""

    _record_layout_: "RecordLayout"
    _replicator_: Replicator | None = None
    _peer_: Peer | None = None
    _cached_record_: Record | None = None  # on the server, its record while that is sure to hold
    _parent_path_: bytes | None = None
    _teleports_ = 0
    _is_replica_ = _is_mine_ = _stepping_ = False
    _ramps_: Mapping[str, tuple[float, float, Any]] = MappingProxyType({})
    """On a client, for each smooth attribute that is changing: since when, for how long, and to what."""

    _reserved_ = "is_server is_mine time"

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        ahead = [base for base in cls.__mro__[1 : cls.__mro__.index(Replicated)] if issubclass(base, Node)]
        if other := next((base for base in ahead if not issubclass(base, Replicated)), None):
            raise TypeError(f"Replicated has to come first: class {cls.__name__}(Replicated, {other.__name__})")

    @property
    def is_server(self) -> bool:
        """Whether it is the real one, and not a client's copy. With no network it is."""
        return not self._is_replica_

    @property
    def is_mine(self) -> bool:
        """Whether this machine works it: on a client, one that is that client's; on the server, one with no `peer`."""
        return self._is_mine_ if self._is_replica_ else self._peer_ is None

    @property
    def peer(self) -> Peer | None:
        """On the server, the client whose it is. It is destroyed when that client leaves."""
        return self._peer_

    @peer.setter
    def peer(self, peer: Peer | None) -> None:
        if not isinstance(peer, Peer | None):
            raise TypeError(f"peer is what the scene's `joined` gives, or None, not {peer!r}")
        if self._replicator_ is not None:
            self._replicator_.set_owner(self, peer)
        self._peer_, self._cached_record_ = peer, None

    def teleport(self, position: Pair) -> None:
        self._teleports_ += 1
        super().teleport(position)

    # On the server

    def _record_(self) -> Record:
        if self._cached_record_ is not None:
            return self._cached_record_
        kind, own = self._record_layout_, vars(self)
        values = self._sent_channels_()
        slots: list[Any] = [round(values[channel] / precision) for channel, precision in kind.channels]
        for field, _ in kind.fields:
            slots += field.pack(own.get(field.name, field.default))
        if self._parent_path_ is None:
            self._parent_path_ = self._find_parent_path_()
        record = (*slots, self._flags_(), self._peer_.id if self._peer_ else 0, self._parent_path_, kind.number)
        if not self._tweens_ and not isinstance(self, PhysicsNode):
            self._cached_record_ = record
        return record

    def _sent_channels_(self) -> Sequence[float]:
        """A body's pose is sent as it is in the world, where shots are judged. Any other is within its parent."""
        if not isinstance(self, PhysicsNode):
            return self._values_at_(None)
        return (*self._pose_at_(None), *Node._values_at_(self, None)[SCALE_X:])

    def _flags_(self) -> int:
        return HIDDEN * (not self.visible) + DISABLED * (not self.enabled) + JUMP * (self._teleports_ % 16)

    def _find_parent_path_(self) -> bytes:
        """The nearest replicated node above it, and the path from there to its parent."""
        if self._parent_ is None or self._parent_._is_scene_:
            return b""
        anchor = next(node for node in lineage(self._parent_) if isinstance(node, Replicated))
        return msgspec.msgpack.encode((anchor.net_id, path_of(self._parent_).removeprefix(path_of(anchor)).lstrip("/")))

    # Moving it for the network

    def _set_channels_(self, channel: int, values: Values) -> None:
        """Have channels jump to what `_sent_channels_` gave."""
        if isinstance(self, PhysicsNode) and channel == X:
            values = self._parent_at_(None).inverse_point((values[0], values[1]))
        elif isinstance(self, PhysicsNode) and channel == ROTATION:
            above, sense = self._parent_angle_at_(None)
            values = ((values[0] - above) * sense,)
        super()._write_(channel, values)

    def _glide_body_(self, x: float | None, y: float | None, rotation: float | None, seconds: float) -> bool:
        """Set its body going, to be at a pose in so many seconds, and say whether it moves. It does not stop there."""
        assert isinstance(self, PhysicsNode)
        if (body := self._body_) is None:
            return False
        (now_x, now_y), vx, vy, spin = body.position, 0.0, 0.0, 0.0
        if x is not None and y is not None and abs(x - now_x) + abs(y - now_y) > ARRIVED:
            vx, vy = (x - now_x) / seconds, (y - now_y) / seconds
        if rotation is not None and abs(turn := math.remainder(rotation - body.rotation, math.tau)) > ARRIVED:
            spin = turn / seconds
        moves = bool(vx or vy or spin)
        if body.motion is Motion.STATIC:
            if not moves:
                return False
            body.motion = Motion.KINEMATIC
        if body.velocity != (vx, vy):
            body.velocity = vx, vy
        if body.angular_velocity != spin:
            if not (spin and body.angular_velocity):
                self.queue_repaint()
            body.angular_velocity = spin
        return moves

    # Following the node's life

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
            if scene._world_ is world and isinstance(scene, Replicated) and scene._replicator_ is not None:
                scene._replicator_.check_entry(self)

    def _change_scene_(self, scene: Scene | None) -> None:
        super()._change_scene_(scene)
        if isinstance(scene, Replicated) and scene is not self:
            assert scene._replicator_ is not None
            scene._replicator_.check_entry(self)  # for those that are in it as it begins
            scene._replicator_.register(self)

    def _leave_(self) -> None:
        if self._replicator_ is not None and self._scene_ is not None:
            self._replicator_.unregister(self)
        super()._leave_()

    def _own_state_(self) -> object:
        fields = self._record_layout_.fields if self._replicator_ is not None else ()
        return super()._own_state_(), [field.pack(vars(self).get(field.name, field.default)) for field, _ in fields]


def require_replicated(node: object, attribute: str) -> None:
    if not isinstance(node, Replicated):
        name, base = type(node).__name__, type(node).__bases__[0].__name__
        bases = "NetScene" if isinstance(node, Scene) else f"Replicated, {base}"
        raise TypeError(f"{name}.{attribute} crosses the network, so its node has to: write class {name}({bases})")
