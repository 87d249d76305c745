"""A client's replicas of the server's nodes."""

import math

from nodes.bodies.physics_node import PhysicsNode
from nodes.core.channels import Values
from nodes.core.node import Node
from nodes.core.state import scene_of
from nodes.core.tweens.tween import ChannelTween
from nodes.net.avatar import Avatar
from nodes.net.deltas import Record, Table
from nodes.net.replicated import CLASS, DISABLED, FLAGS, HIDDEN, ON_FLOOR, OWNER, PARENT, TELEPORT, Replicated
from nodes.net.schema import NetSchema
from reactor import is_frozen
from reactor.net import Malformed, decoder_of, unpack
from render import ROTATION, SCALE_X, X

_PARENT_PATH = decoder_of(tuple[int, str])


class ReplicaSet:
    """Makes the replicas agree with one table of records, and starts them moving toward the next."""

    def __init__(self, nodes: dict[int, Replicated], schema: NetSchema) -> None:
        self.predicted: Replicated | None = None
        """The client's own avatar, whose pose and predicted properties are left to the predictor."""
        self.peer_id: int | None = None
        self.targets: Table = {}
        """The record toward which each moving replica is heading."""
        self._nodes, self._scene, self._schema = nodes, nodes[0], schema
        self._shown: Table = {}
        self._paused: set[int] = set()  # the replicas that have missed a new pose during a pause

    def show(self, table: Table) -> bool:
        """Make or update the replicas of these records, and return whether any is new."""
        created, moved = [], []
        for id, record in table.items():
            if (old := self._shown.get(id)) == record:
                continue
            if id not in self._nodes:
                if old is not None:  # this client's own code has destroyed the replica
                    continue
                created.append(self._make_replica(id, record))
            elif old is not None and old[PARENT] != record[PARENT]:
                moved.append(self._nodes[id])
                Node.reparent(self._nodes[id], self._scene)  # for now, since a parent and its child may have swapped
            self._apply_record(self._nodes[id], old, record)
        waiting = dict.fromkeys(moved + created)
        while waiting:
            self._put_in_tree(next(iter(waiting)), waiting)
        return bool(created)

    def drop_all_but(self, table: Table, *, hide_only: bool) -> None:
        """Destroy the replicas of nodes that are gone. `hide_only` is for when their signals may still come."""
        for id in [id for id in self._shown if id not in table]:
            replica = self._nodes.get(id)
            if not hide_only:
                del self._shown[id]
                self._paused.discard(id)
            if replica is not None and hide_only:
                replica.visible = False
            elif replica is not None:
                replica.destroy()

    def glide(self, table: Table, seconds: float) -> None:
        """Start the replicas moving toward these records. A replica that has no record stands still."""
        was_moving, self.targets = self.targets, {}
        for id, replica in self._nodes.items():
            now, goal = self._shown[id], table.get(id)
            if id in self._paused and not is_frozen(replica):
                self._paused.remove(id)
                self._set_pose(replica, now, replica.parent)
            if goal is not None and goal != now and not is_frozen(replica) and not _is_a_jump(now, goal):
                self.targets[id] = goal
                self._start_glide(replica, now, goal, seconds)
            elif id in was_moving and replica is not self.predicted:
                replica._glide_body_(None, None)

    def _make_replica(self, id: int, record: Record) -> Replicated:
        if record[CLASS] == 0:
            raise Malformed("a second scene")
        layout = self._schema.layouts[record[CLASS]]
        replica = self._nodes[id] = layout.cls()
        replica._become_replica_(id, layout)
        return replica

    def _apply_record(self, replica: Replicated, old: Record | None, record: Record) -> None:
        layout, is_predicted = replica._record_layout_, replica is self.predicted
        if record[CLASS] != layout.number:
            raise Malformed("a node that changes its kind")
        self._shown[replica.net_id] = record
        replica._ramps_ = Replicated._ramps_
        has_new_fields = old is None or old[len(layout.channels) : FLAGS] != record[len(layout.channels) : FLAGS]
        for field, slots in layout.fields if has_new_fields else ():
            if (old is None or old[slots] != record[slots]) and not (is_predicted and field.predicted):
                field.load(replica, record[slots])
        if self.targets.get(replica.net_id) != record or is_frozen(replica):
            for group in layout.appearance:
                if old is None or old[group.slots] != record[group.slots]:
                    replica._set_channels_(group.channel, group.read(record), None)
            self._set_pose(replica, record, replica.parent)
        replica._is_mine_ = record[OWNER] == self.peer_id
        if old is None or old[FLAGS] != record[FLAGS]:
            is_stepping = is_predicted and isinstance(replica, Avatar) and not replica._suspended_
            replica.visible, replica.enabled = not record[FLAGS] & HIDDEN, is_stepping or not record[FLAGS] & DISABLED
            if isinstance(replica, Avatar) and not is_predicted:
                replica._on_floor_ = bool(record[FLAGS] & ON_FLOOR)

    def _set_pose(self, replica: Replicated, record: Record, parent: Node | None) -> None:
        if is_frozen(replica) and scene_of(replica) is not None:
            self._paused.add(replica.net_id)
        elif replica is not self.predicted:
            for group in replica._record_layout_.pose:
                replica._set_channels_(group.channel, group.read(record), parent)

    def _put_in_tree(self, replica: Replicated, waiting: dict[Replicated, None]) -> None:
        del waiting[replica]
        record, is_new = self._shown[replica.net_id], scene_of(replica) is None
        parent = self._find_parent(replica, record[PARENT], waiting) if record[PARENT] else self._scene
        if is_new:  # so that its `awake` finds it in place
            self._set_pose(replica, record, parent)
        Node.reparent(replica, parent, keep_world=False)
        if not is_new:
            self._set_pose(replica, record, parent)

    def _find_parent(self, replica: Replicated, parent_path: bytes, waiting: dict[Replicated, None]) -> Node:
        anchor_id, path = unpack(_PARENT_PATH, parent_path)
        if (anchor := self._nodes.get(anchor_id)) in waiting:
            self._put_in_tree(anchor, waiting)
        try:
            return self._scene if anchor is None else Node.find(anchor, path)
        except LookupError as error:
            raise LookupError(
                f"the server has put a {type(replica).__name__} under {path!r}, which this client has not "
                "built. Add that parent in `awake`, on both sides, or replicate it too."
            ) from error

    def _start_glide(self, replica: Replicated, now: Record, goal: Record, seconds: float) -> None:
        layout, body_pose = replica._record_layout_, dict[int, Values]()
        for group in layout.groups:
            values = group.read(goal)
            if group.channel < SCALE_X and isinstance(replica, PhysicsNode):
                body_pose[group.channel] = values
            elif now[group.slots] != goal[group.slots]:
                if group.channel == ROTATION:  # by the shorter way round
                    values = (replica.rotation + math.remainder(values[0] - replica.rotation, math.tau),)
                ChannelTween(replica, replica, group.channel, values, seconds, "linear")
        if replica is not self.predicted:
            replica._glide_body_(body_pose.get(X), body_pose.get(ROTATION, (None,))[0], seconds)
        if layout.smooth:
            changing = [(field, goal[slots]) for field, slots in layout.smooth if now[slots] != goal[slots]]
            replica._ramps_ = {field.name: (replica.time, seconds, field.unpack(slots)) for field, slots in changing}


def _is_a_jump(now: Record, goal: Record) -> bool:
    """Whether the node has teleported, been enabled or disabled, or changed its parent or its class."""
    return bool((now[FLAGS] ^ goal[FLAGS]) & (-TELEPORT | DISABLED)) or now[PARENT:] != goal[PARENT:]
