"""The server's side of a networked scene."""

import sys
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Raw

from nodes.net import deltas
from nodes.net.avatar import Avatar
from nodes.net.client_slot import LARGEST_PAYLOAD, ClientSlot, PendingEvent, QueuedCommand
from nodes.net.deltas import Table
from nodes.net.history import ServerHistory
from nodes.net.messages import BASELINES, SUBTICKS, FromClient, InputBatch, RequestMessage
from nodes.net.replicated import Replicated
from nodes.net.replicator import Replicator
from nodes.net.schema import NetSchema
from nodes.net.signals import Request
from reactor import Signal, backlog_of, is_frozen, loop_of
from reactor.net import Malformed, Peer, Server, unpack

if TYPE_CHECKING:
    from nodes.net.scene import NetScene

T = TypeVar("T")

LARGEST_BACKLOG = 256
"""How many values clients can pile up for a busy script. An overflow of the script's buffer would end the server."""


class ReplicationServer(Replicator):
    """On each tick it reads the clients' messages, steps every avatar once, and sends each client a snapshot."""

    def __init__(self, scene: "NetScene", schema: NetSchema, server: Server[FromClient] | None) -> None:
        """`server` is None for a scene that is played without a network."""
        super().__init__(scene, schema)
        self.tick = self._last_id = 0
        self.tables: dict[int, Table] = {}
        """The records of each recent tick."""
        self.history = ServerHistory(scene, scene.tick_rate)
        self._server = server
        self._avatars: dict[Avatar[Any], None] = {}
        self._slots: dict[Peer, ClientSlot] = {}
        self._departed: list[Peer] = []
        self._times: dict[int, float] = {}  # the game time of each recent tick
        self._events: list[PendingEvent] = []
        self._emitters: set[int] = set()
        self._last_records: Table = {}  # of the emitters that have been destroyed since the last snapshot
        self._stepping: tuple[ClientSlot | None, int] = None, 0  # whose command is being run, and its number
        self._deferred: list[Callable[[], bool]] | None = None  # during a poll, the handlers of what it brings
        if server is not None:
            server.joined.connect(partial(self._handle, self._add_client), owner=scene)
            server.left.connect(partial(self._handle, self._remove_client), owner=scene)
            server.received.connect(partial(self._handle, self._receive), owner=scene)

    @property
    def peers(self) -> list[Peer]:
        return [peer for peer in self._slots if peer.reason is None]

    def start(self) -> None:
        self._run(self._serve())

    def send_final_snapshot(self) -> None:
        self.tick += 1
        self._publish(last=True)

    def check_entry(self, node: Replicated) -> None:
        if type(node) not in self.schema.by_class:
            scene = type(self.scene).__name__
            raise TypeError(f"clients cannot make a {type(node).__name__}: add that class to {scene}.replicas")

    def register(self, node: Replicated) -> None:
        node.net_id = self._last_id = self._last_id + 1
        node._record_layout_ = self.schema.by_class[type(node)]
        self.nodes[node.net_id] = node
        if isinstance(node, Avatar):
            self._avatars[node] = None
        self.set_owner(node, node.peer)

    def unregister(self, node: Replicated) -> None:
        if node.net_id in self._emitters:
            self._last_records[node.net_id] = node._record_()
        self.set_owner(node, None)
        super().unregister(node)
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

    def broadcast(self, node: Replicated, signal: int, value: bytes) -> None:
        if len(value) > LARGEST_PAYLOAD:
            name = node._record_layout_.signals[signal]
            raise ValueError(f'"{name}" can carry {LARGEST_PAYLOAD:,} bytes, and this value takes {len(value):,}')
        if self._slots:
            self._events.append(PendingEvent(node.net_id, signal, value, *self._stepping))
            self._emitters.add(node.net_id)

    # The tick

    def _serve(self) -> Iterator[float]:
        loop, scene, server = loop_of(self.scene), self.scene, self._server
        stride = loop.ticks.rate // scene.tick_rate
        while True:
            yield (loop.ticks.count // stride + 1) * stride / loop.ticks.rate
            if server is not None:
                handlers = self._deferred = []
                server.poll()
                self._deferred = None
                for handler in handlers:
                    if handler():
                        yield loop.now  # so that a script which waits for one player and then another gets both
                yield loop.now
            if departed := self._departed:
                self._departed = []
                for node in [node for node in self.nodes.values() if node.peer in departed]:
                    node.destroy()
            if not is_frozen(scene):
                self.tick += 1
                self._times[self.tick] = loop.now
                self._times.pop(self.tick - round(scene.rewind_limit * scene.tick_rate) - 2, None)
                self.history.begin_tick(self.tick)
                for avatar in list(self._avatars):
                    if avatar in self._avatars:  # an earlier avatar's step may have destroyed it
                        self._step(avatar, 1 / scene.tick_rate)
                yield loop.now
                self.history.record_poses()
                self._publish()
            if server is not None:
                server.flush()

    def _step(self, avatar: Avatar[Any], seconds: float) -> None:
        avatar._suspended_ = is_frozen(avatar)
        slot, queued = None if avatar.peer is None else self._slots.get(avatar.peer), None
        if slot is not None:
            queued = slot.next_command(self.tick)
        elif avatar.peer is None and not avatar._suspended_:
            queued = QueuedCommand(0, 0, avatar._take_command_()[1])
        if queued is not None:
            seen_at = self._time_of(queued.seen) if queued.number else None
            self.history.record_command(avatar, queued.command, seen_at)
            self._stepping = slot, queued.number
            try:
                avatar._run_step_(queued.command, seconds, seen_at)
            except Exception as error:
                if slot is None:
                    raise
                _kick_for_a_failed_step(slot.peer, avatar, queued.command, error)
            self._stepping = None, 0
        if avatar in self._avatars:
            avatar._follow_step_(seconds)

    def _time_of(self, seen: int) -> float:
        """The game time that a client was showing, given in subticks, and limited to what a client may claim."""
        now, oldest = self._times[self.tick], next(iter(self._times))
        tick, part = divmod(min(max(seen, oldest * SUBTICKS), self.tick * SUBTICKS), SUBTICKS)
        time = self._times[tick] + part / SUBTICKS / self.scene.tick_rate
        return min(max(time, now - self.scene.rewind_limit), now)

    def _publish(self, *, last: bool = False) -> None:
        if self._server is None:
            return
        table = self.tables[self.tick] = {id: node._record_() for id, node in self.nodes.items()}
        self.tables.pop(self.tick - BASELINES, None)
        packed: dict[int, Raw] = {}  # by the baseline's tick, which many clients have in common
        for slot in self._slots.values():
            base = slot.acknowledged if slot.acknowledged in slot.own_tables and slot.acknowledged in self.tables else 0
            baseline = self.tables.get(base, {})
            if base not in packed:
                packed[base] = deltas.pack(deltas.difference(baseline, table, self.schema.blanks))
                if len(packed[base]) > LARGEST_PAYLOAD:
                    limit = f"{LARGEST_PAYLOAD:,} bytes of a snapshot"
                    raise ValueError(f"{len(table):,} replicated nodes take more than the {limit}")
            unseen = {id: table[id] for id in self._emitters if id in table and id not in baseline}
            slot.send_events(self.tick, self._events, unseen | self._last_records)
            slot.send_snapshot(self.tick, base, packed[base], last)
        self._events, self._emitters, self._last_records = [], set(), {}

    # The transport's signals. Each handler returns whether it may have woken a script.

    def _handle(self, handler: Callable[[T], bool], value: T) -> None:
        if self._deferred is not None:
            self._deferred.append(partial(handler, value))
        else:  # the game has kicked a client
            handler(value)

    def _add_client(self, peer: Peer) -> bool:
        if max(backlog_of(self.scene.joined), backlog_of(self.scene.left)) >= LARGEST_BACKLOG:
            peer.kick("the server is too busy to let anyone in")
        if peer.reason is not None:
            return False
        self._slots[peer] = ClientSlot(peer, self.schema, self.scene.tick_rate)
        self.scene.joined.emit(peer)
        return True

    def _remove_client(self, peer: Peer) -> bool:
        if self._slots.pop(peer, None) is None:
            return False
        self._departed.append(peer)
        self.scene.left.emit(peer)
        return True

    def _receive(self, sent: tuple[Peer, FromClient]) -> bool:
        peer, message = sent
        if (slot := self._slots.get(peer)) is None:
            return False
        if isinstance(message, InputBatch):
            slot.receive(message, self.tick)
        elif not slot.requests.spend(loop_of(self.scene).now):
            peer.kick("it sent too many requests")
        elif (node := self.nodes.get(message.node)) is not None and node.peer is peer:  # the owner may have changed
            _emit_request(peer, node._record_layout_.signal_of(node, message.signal), message.value)
        return isinstance(message, RequestMessage) or peer.reason is not None


def _emit_request(peer: Peer, signal: object, packed: Raw) -> None:
    if not isinstance(signal, Request):
        peer.kick("it emitted a signal that is not a request")
    elif backlog_of(signal) >= LARGEST_BACKLOG:
        peer.kick("it sent more requests than the game has dealt with")
    else:
        try:
            value = unpack(signal.decoder, packed)
        except Malformed as error:
            peer.kick(f"it sent a request outside its limits: {error}")
        else:
            Signal.emit(signal, value)


def _kick_for_a_failed_step(peer: Peer, avatar: Avatar[Any], command: object, error: Exception) -> None:
    """No command may end the game for the other players. The error's text may be private, so it stays on the server."""
    reason = f"{type(avatar).__name__}.step raised {type(error).__name__} on the server"
    print(f"reactor: sending {peer} away, since {reason} for {command!r}:", file=sys.stderr)
    traceback.print_exception(error)
    peer.kick(reason)
