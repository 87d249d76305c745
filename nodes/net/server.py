"""The server's half of a networked scene."""

import sys
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from msgspec import Raw

from nodes.net import deltas
from nodes.net.avatar import Avatar
from nodes.net.client_slot import ClientSlot, QueuedCommand
from nodes.net.deltas import Record, Table
from nodes.net.history import ServerHistory
from nodes.net.messages import (
    BASELINES,
    SUBTICKS,
    EventBatch,
    FromClient,
    InputBatch,
    RequestMessage,
    SignalEvent,
    SnapshotMessage,
)
from nodes.net.replicated import Replicated
from nodes.net.replicator import GeneratorSystem
from nodes.net.schema import NetSchema
from nodes.net.signals import Request
from reactor import is_frozen, loop_of
from reactor.net import LARGEST_MESSAGE, UNREADABLE, Delivery, Peer, Server

if TYPE_CHECKING:
    from nodes.net.scene import NetScene

T = TypeVar("T")

LARGEST_PAYLOAD = LARGEST_MESSAGE - 2_048
"""The bytes that a delta or a signal's value may take, which leaves some for what goes with it."""
LARGEST_BACKLOG = 256
"""The values that clients can pile up for a script that is busy. An overflow of its buffer would end the server."""


class _PendingEvent(NamedTuple):
    node: int
    signal: int
    value: bytes
    seat: ClientSlot | None
    """The one whose step emitted it."""
    command: int


class ReplicationServer:
    """On each tick it takes what has come, steps every avatar once, and sends a snapshot. `server` may be None."""

    def __init__(self, scene: "NetScene", schema: NetSchema, server: Server[FromClient] | None) -> None:
        self.scene, self.schema, self.server = scene, schema, server
        self.tick = 0
        self.nodes: dict[int, Replicated] = {0: scene}
        self.tables: dict[int, Table] = {}
        self.history = ServerHistory(scene)
        self._ids = 0
        self._avatars: dict[Avatar[Any], None] = {}
        self._slots: dict[Peer, ClientSlot] = {}
        self._departed: list[Peer] = []
        self._times: dict[int, float] = {}  # the game time of each recent tick
        self._pending_events: list[_PendingEvent] = []
        self._last_records: dict[int, Record | None] = {}  # of the nodes in the news, once they are gone
        self._stepping: tuple[ClientSlot | None, int] = None, 0
        self._routines: list[GeneratorSystem] = []
        self._arrivals: list[Callable[[], bool]] = []  # what a poll has brought: each says whether it has emitted
        self._polling = False
        if server is not None:
            server.joined.connect(partial(self._arrive, self._add_client), owner=scene)
            server.left.connect(partial(self._arrive, self._remove_client), owner=scene)
            server.received.connect(partial(self._arrive, self._receive), owner=scene)

    @property
    def peers(self) -> list[Peer]:
        return [peer for peer in self._slots if peer.reason is None]

    def start(self) -> None:
        self._routines.append(GeneratorSystem(self.scene, self._serve()))

    def stop(self) -> None:
        while self._routines:
            self._routines.pop().stop()

    def send_final_snapshot(self) -> None:
        """Send a last snapshot, which is sure to arrive."""
        self.tick += 1
        self._publish(last=True)

    # For the nodes: `Replicator`

    def check_entry(self, node: Replicated) -> None:
        if type(node) not in self.schema.by_class:
            scene = type(self.scene).__name__
            raise TypeError(f"clients cannot make a {type(node).__name__}: add that class to {scene}.replicas")

    def register(self, node: Replicated) -> None:
        self._ids += 1
        kind = self.schema.by_class[type(node)]
        node.net_id, node._record_layout_, node._replicator_, node._cached_record_ = self._ids, kind, self, None
        self.nodes[node.net_id] = node
        if isinstance(node, Avatar):
            self._avatars[node] = None
        self.set_owner(node, node.peer)

    def unregister(self, node: Replicated) -> None:
        if node.net_id in self._last_records:
            self._last_records[node.net_id] = node._record_()
        self.set_owner(node, None)
        del self.nodes[node.net_id]
        node._replicator_ = None
        if isinstance(node, Avatar):
            del self._avatars[node]

    def set_owner(self, node: Replicated, peer: Peer | None) -> None:
        if peer is not None and peer not in self._slots:
            self._departed.append(peer)
        if not isinstance(node, Avatar):
            return
        old, new = (None if owner is None else self._slots.get(owner) for owner in (node.peer, peer))
        if new is not None and new.avatar not in (None, node):
            raise ValueError(f"{peer} has an avatar already: destroy that one first, or set its peer to None")
        if old is not None and old.avatar is node:
            old.assign(None)
        if new is not None:
            new.assign(node)

    def broadcast(self, node: Replicated, signal: str, value: bytes) -> None:
        if len(value) > LARGEST_PAYLOAD:
            raise ValueError(f'"{signal}" can carry {LARGEST_PAYLOAD:,} bytes, and this value takes {len(value):,}')
        if self._slots:
            self._pending_events.append(
                _PendingEvent(node.net_id, node._record_layout_.signals.index(signal), value, *self._stepping)
            )
            self._last_records.setdefault(node.net_id, None)

    def request(self, node: Replicated, signal: str, value: bytes) -> None:
        raise AssertionError("the server's own requests are emitted where they are made")

    # The tick

    def _serve(self) -> Iterator[float]:
        loop, scene, server = loop_of(self.scene), self.scene, self.server
        stride = loop.ticks.rate // scene.tick_rate
        while True:
            yield (loop.ticks.count // stride + 1) * stride / loop.ticks.rate
            if server is not None:
                for arrival in self._poll(server):
                    if arrival():
                        yield loop.now  # so that a script which waits for one player and then another gets both
                yield loop.now
            self._destroy_nodes_of_departed()
            if not is_frozen(scene):
                self.tick += 1
                self._times[self.tick] = loop.now
                self._times.pop(self.tick - round(scene.rewind_limit * scene.tick_rate) - 2, None)
                self.history.begin_tick(self.tick)
                self._step_avatars()
                yield loop.now
                self.history.record_poses()
                self._publish()
            if server is not None:
                server.flush()

    def _step_avatars(self) -> None:
        seconds = 1 / self.scene.tick_rate
        for avatar in list(self._avatars):
            if avatar._replicator_ is not self:
                continue
            avatar._suspended_ = is_frozen(avatar)
            seat, turn = None if avatar.peer is None else self._slots.get(avatar.peer), None
            if seat is not None:
                turn = seat.next_command(self.tick)
            elif avatar.peer is None and not avatar._suspended_:
                turn = QueuedCommand(0, 0, avatar._take_command_()[1])
            if turn is not None:
                seen_at = self._time_of(turn.seen) if turn.number else None
                self.history.record_command(avatar, turn.command, seen_at)
                self._stepping = seat, turn.number
                try:
                    avatar._run_step_(turn.command, seconds, seen_at)
                except Exception as error:
                    if seat is None:
                        raise
                    _kick_for_a_failed_step(seat.peer, avatar, turn.command, error)
                self._stepping = None, 0
            if avatar._replicator_ is self:
                avatar._follow_step_(seconds)

    def _time_of(self, seen: int) -> float:
        """The game time that a client was showing, or the nearest that it may claim."""
        now, oldest = self._times[self.tick], next(iter(self._times))
        tick, part = divmod(min(max(seen, oldest * SUBTICKS), self.tick * SUBTICKS), SUBTICKS)
        time = self._times[tick] + part / SUBTICKS / self.scene.tick_rate
        return min(max(time, now - self.scene.rewind_limit), now)

    def _publish(self, *, last: bool = False) -> None:
        if self.server is None:
            return
        table = self.tables[self.tick] = {id: node._record_() for id, node in self.nodes.items()}
        self.tables.pop(self.tick - BASELINES, None)
        shared: dict[int, Raw] = {}  # by the baseline, which many clients have in common
        for seat in self._slots.values():
            base = seat.acknowledged if seat.acknowledged in seat.own_tables and seat.acknowledged in self.tables else 0
            before = self.tables.get(base, {})
            self._send_events(seat, before, table)
            own = seat.own_tables[self.tick] = seat.own_table()
            own_delta = deltas.difference(seat.own_tables.get(base, {}), own, self.schema.own_blanks)
            seat.own_tables.pop(self.tick - BASELINES, None)
            if base not in shared:
                shared[base] = deltas.pack(deltas.difference(before, table, self.schema.blanks))
                if len(shared[base]) > LARGEST_PAYLOAD:
                    raise ValueError(
                        f"{len(table):,} replicated nodes take more than the {LARGEST_PAYLOAD:,} bytes of a snapshot"
                    )
            age = self.tick - base if base else 0
            snapshot = SnapshotMessage(self.tick, age, shared[base], deltas.pack(own_delta), seat.batches, last)
            seat.peer.send(snapshot, Delivery.RELIABLE if last else Delivery.UNRELIABLE)
        self._pending_events.clear()
        self._last_records.clear()

    def _send_events(self, seat: ClientSlot, before: Table, table: Table) -> None:
        batches: list[list[SignalEvent]] = []
        room = 0
        for node, signal, value, emitter, command in self._pending_events:
            record = self._last_records[node] or (None if node in before else table[node])
            whole = [] if record is None else deltas.difference({}, {node: record}, self.schema.blanks)
            size = len(value) + 32 + sum(9 if isinstance(slot, int) else len(slot) + 5 for slot in whole)
            if size > room:
                batches.append([])
                room = LARGEST_PAYLOAD
            room -= size
            batches[-1].append(SignalEvent(node, signal, Raw(value), whole, command if emitter is seat else 0))
        for events in batches:
            seat.batches += 1
            seat.peer.send(EventBatch(self.tick, events))

    # Clients

    def _poll(self, server: Server[FromClient]) -> list[Callable[[], bool]]:
        self._arrivals, self._polling = [], True
        server.poll()
        self._polling = False
        return self._arrivals

    def _arrive(self, handler: Callable[[T], bool], value: T) -> None:
        if self._polling:
            self._arrivals.append(partial(handler, value))
        else:  # a kick
            handler(value)

    def _add_client(self, peer: Peer) -> bool:
        if max(self.scene.joined._backlog, self.scene.left._backlog) >= LARGEST_BACKLOG:
            peer.kick("the server is too busy to let anyone in")
        if peer.reason is not None:
            return False
        self._slots[peer] = ClientSlot(peer, self.scene.tick_rate)
        self.scene.joined.emit(peer)
        return True

    def _remove_client(self, peer: Peer) -> bool:
        if self._slots.pop(peer, None) is None:
            return False
        self._departed.append(peer)
        self.scene.left.emit(peer)
        return True

    def _destroy_nodes_of_departed(self) -> None:
        if self._departed:
            leavers, self._departed = self._departed, []
            for node in [node for node in self.nodes.values() if node.peer in leavers]:
                node.destroy()

    def _receive(self, sent: tuple[Peer, FromClient]) -> bool:
        peer, message = sent
        if (seat := self._slots.get(peer)) is None:
            return False
        if isinstance(message, InputBatch):
            seat.acknowledged = max(seat.acknowledged, min(message.acknowledged, self.tick))
            try:
                seat.take(message)
            except UNREADABLE as error:
                peer.kick(f"it sent a command outside its limits: {error}")
        elif not seat.requests.spend(loop_of(self.scene).now):
            peer.kick("it sent too many requests")
        else:
            self._handle_request(peer, message)
        return isinstance(message, RequestMessage) or peer.reason is not None

    def _handle_request(self, peer: Peer, request: RequestMessage) -> None:
        node = self.nodes.get(request.node)
        if node is None or node.peer is not peer:  # which may have changed while the message was on its way
            return
        names = node._record_layout_.signals
        signal = getattr(node, names[request.signal]) if request.signal < len(names) else None
        if not isinstance(signal, Request):
            peer.kick("it emitted a signal that is not a request")
            return
        if signal._backlog >= LARGEST_BACKLOG:
            peer.kick("it sent more requests than the game has dealt with")
            return
        try:
            value = signal._unpack(request.value)
        except UNREADABLE as error:
            peer.kick(f"it sent a request outside its limits: {error}")
        else:
            signal._emit_here(value)


def _kick_for_a_failed_step(peer: Peer, avatar: Avatar[Any], command: object, error: Exception) -> None:
    """No command may end the game for the other players. The error's text may be private, so it stays on the server."""
    reason = f"{type(avatar).__name__}.step raised {type(error).__name__} on the server"
    print(f"reactor: sending {peer} away, since {reason} for {command!r}:", file=sys.stderr)
    traceback.print_exception(error)
    peer.kick(reason)
