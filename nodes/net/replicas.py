"""A client's copies of the server's nodes."""

import math
from typing import TYPE_CHECKING, Any

import msgspec

from nodes.bodies.physics_node import PhysicsNode
from nodes.core.channels import Values
from nodes.core.node import Node
from nodes.core.state import scene_of
from nodes.core.tweens.tween import ChannelTween
from nodes.net.avatar import Avatar
from nodes.net.deltas import Record, Table
from nodes.net.replicated import DISABLED, FLAGS, HIDDEN, JUMP, KIND, ON_FLOOR, OWNER, PARENT, Replicated
from nodes.net.schema import ChannelSlots, NetSchema
from physics import Motion
from reactor import is_frozen
from reactor.net import UNREADABLE, Malformed
from render import ROTATION, SCALE_X

if TYPE_CHECKING:
    from nodes.net.scene import NetScene


class ReplicaSet:
    """It makes the copies agree with a table of records, and sets them gliding toward the next."""

    def __init__(self, scene: "NetScene", schema: NetSchema) -> None:
        self.copies: dict[int, Replicated] = {0: scene}
        self.shown: Table = {}
        """The record that each copy has been given."""
        self.predicted: Replicated | None = None
        """The one whose pose and predicted attributes it leaves alone."""
        self.peer_id: int | None = None
        self._scene, self._catalogue = scene, schema
        self._paused: set[int] = set()  # those that have stood still for a pause
        self.targets: Table = {}
        """The record toward which each copy that is moving has been sent."""

    def show(self, table: Table) -> bool:
        """Make or change the copies of these nodes, and say whether any is new."""
        newcomers, moved = [], []
        for id, record in table.items():
            if (old := self.shown.get(id)) == record:
                continue
            if id not in self.copies:
                if old is not None:  # this client's own code has destroyed it
                    continue
                newcomers.append(self._make(id, record))
            elif old is not None and old[PARENT] != record[PARENT]:
                moved.append(self.copies[id])
                Node.reparent(self.copies[id], self._scene)  # on the way, since two may have changed places
            self._apply_record(self.copies[id], old, record)
        waiting = dict.fromkeys(moved + newcomers)
        while waiting:
            self._put_in_tree(next(iter(waiting)), waiting)
        return bool(newcomers)

    def drop_all_but(self, table: Table, *, for_now: bool) -> None:
        """Destroy the copies of nodes that are gone. `for_now` only hides them, as signals of theirs may yet come."""
        for id in [id for id in self.shown if id not in table]:
            copy = self.copies.get(id)
            if not for_now:
                del self.shown[id]
                self._paused.discard(id)
            if copy is not None and for_now:
                copy.visible = False
            elif copy is not None:
                copy.destroy()

    def glide(self, table: Table, seconds: float) -> None:
        """Send the copies toward their next records. Those that have none stand still."""
        targets, self.targets = self.targets, {}
        for id, copy in self.copies.items():
            now, goal = self.shown[id], table.get(id)
            if id in self._paused and not is_frozen(copy):
                self._paused.remove(id)
                self._pose(copy, now)
            if goal is None or goal == now or goal[KIND] != now[KIND] or is_frozen(copy) or _is_a_jump(now, goal):
                if id in targets:
                    self._halt(copy)
            else:
                self.targets[id] = goal
                self._start_glide(copy, now, goal, seconds)

    def _make(self, id: int, record: Record) -> Replicated:
        if record[KIND] == 0:
            raise Malformed("a second scene")
        kind = self._catalogue.kinds[record[KIND]]
        copy = self.copies[id] = kind.cls()
        copy.net_id, copy._record_layout_, copy._is_replica_ = id, kind, True
        if isinstance(copy, PhysicsNode) and any(span.channel < SCALE_X for span in kind.spans):
            copy._driven_ = True
            if copy._motion_ is Motion.DYNAMIC:
                copy._motion_ = Motion.KINEMATIC
        return copy

    def _apply_record(self, copy: Replicated, old: Record | None, record: Record) -> None:
        if record[KIND] != copy._record_layout_.number:
            raise Malformed("a node that changes its kind")
        self.shown[copy.net_id] = record
        is_predicted = copy is self.predicted
        copy._ramps_ = Replicated._ramps_
        for field, slots in copy._record_layout_.fields:
            if (old is None or old[slots] != record[slots]) and not (is_predicted and field.predicted):
                vars(copy)[field.name] = field.unpack(record[slots])
        if self.targets.get(copy.net_id) != record or is_frozen(copy):
            for span in copy._record_layout_.spans:
                changed = old is None or old[span.slots] != record[span.slots]
                if span.channel >= SCALE_X and changed:
                    copy._set_channels_(span.channel, _values(span, record))
            self._pose(copy, record)
        copy._is_mine_ = record[OWNER] == self.peer_id
        if old is None or old[FLAGS] != record[FLAGS]:
            is_stepping = is_predicted and isinstance(copy, Avatar) and not copy._suspended_
            copy.visible, copy.enabled = not record[FLAGS] & HIDDEN, is_stepping or not record[FLAGS] & DISABLED
            if isinstance(copy, Avatar) and not is_predicted:
                copy._on_floor_ = bool(record[FLAGS] & ON_FLOOR)

    def _pose(self, copy: Replicated, record: Record) -> None:
        if is_frozen(copy) and scene_of(copy) is not None:
            self._paused.add(copy.net_id)
        elif copy is not self.predicted:
            for span in copy._record_layout_.spans:
                if span.channel < SCALE_X:
                    copy._set_channels_(span.channel, _values(span, record))

    def _put_in_tree(self, copy: Replicated, waiting: dict[Replicated, None]) -> None:
        del waiting[copy]
        record, parent = self.shown[copy.net_id], self._scene
        if record[PARENT]:
            try:
                anchor_id, path = msgspec.msgpack.decode(record[PARENT], type=tuple[int, str])
            except UNREADABLE as error:
                raise Malformed(str(error)) from None
            anchor = self.copies.get(anchor_id)
            if anchor in waiting:
                self._put_in_tree(anchor, waiting)
            try:
                parent = parent if anchor is None else Node.find(anchor, path)  # type: ignore[assignment]
            except LookupError as error:
                raise LookupError(
                    f"the server has put a {type(copy).__name__} under {path!r}, which this client has not "
                    "built. Add that parent in `awake`, on both sides, or replicate it too."
                ) from error
        if isinstance(copy, PhysicsNode) and parent is not self._scene:  # it has to know where it is before its `awake`
            was, copy._parent_ = copy.parent, parent
            if scene_of(copy) is None:
                self._pose(copy, record)
            copy._parent_ = was
        is_new = scene_of(copy) is None
        Node.reparent(copy, parent, keep_world=False)
        if not is_new:
            self._pose(copy, record)

    def _start_glide(self, copy: Replicated, now: Record, goal: Record, seconds: float) -> None:
        pose: list[Any] = [None, None, None]
        for span in copy._record_layout_.spans:
            values = _values(span, goal)
            if span.channel < SCALE_X and isinstance(copy, PhysicsNode):
                pose[span.channel : span.channel + len(values)] = values
            elif now[span.slots] != goal[span.slots]:
                if span.channel == ROTATION:
                    values = (copy.rotation + math.remainder(values[0] - copy.rotation, math.tau),)
                ChannelTween(copy, copy, span.channel, values, seconds, "linear")
        if isinstance(copy, PhysicsNode) and copy._driven_ and copy is not self.predicted:
            copy._glide_body_(pose[0], pose[1], pose[2], seconds)
        copy._ramps_ = {
            field.name: (copy.time, seconds, field.unpack(goal[slots]))
            for field, slots in copy._record_layout_.fields
            if field.smooth and now[slots] != goal[slots]
        }

    def _halt(self, copy: Replicated) -> None:
        if isinstance(copy, PhysicsNode) and copy._driven_ and copy is not self.predicted:
            copy._glide_body_(None, None, None, 1)


def _values(span: ChannelSlots, record: Record) -> Values:
    return tuple([slot * span.precision for slot in record[span.slots]])


def _is_a_jump(now: Record, goal: Record) -> bool:
    return bool((now[FLAGS] ^ goal[FLAGS]) & (-JUMP | DISABLED)) or now[PARENT] != goal[PARENT]
