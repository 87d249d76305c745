"""What the server keeps for one client."""

from collections import deque
from typing import Any, NamedTuple

from msgspec import Raw

from nodes.net import deltas
from nodes.net.avatar import Avatar
from nodes.net.deltas import Table
from nodes.net.messages import BASELINES, EventBatch, InputBatch, SignalEvent, SnapshotMessage
from nodes.net.schema import NetSchema
from reactor.net import LARGEST_MESSAGE, Delivery, Malformed, Peer, TokenBucket, unpack

LARGEST_PAYLOAD = LARGEST_MESSAGE - 2_048
"""The bytes that a delta or a signal's value may take. The rest of a message is left for its other fields."""
MOST_QUEUED = 12
"""How many commands are kept for later ticks. Beyond that the oldest are dropped, so sending more gains nothing."""
GRACE_SECONDS, FIRST_GRACE_SECONDS = 0.25, 1.0
"""How long an avatar waits for a late command, and for its first, before it steps with the default command."""
WAITING_SHARE, WAITING_AT_ONCE = 0.2, 1.0
"""The share of its ticks that an avatar may wait, and the seconds that it can save up. More would let it hover."""
REQUESTS_A_SECOND, REQUESTS_AT_ONCE = 30, 100


class QueuedCommand(NamedTuple):
    number: int  # 0 for a command that no client sent
    seen: int
    command: Any


class PendingEvent(NamedTuple):
    """A broadcast that goes out with the next snapshot. If a client's command caused it, the last two say which."""

    node: int
    signal: int
    value: bytes
    slot: "ClientSlot | None"
    command: int


class ClientSlot:
    def __init__(self, peer: Peer, schema: NetSchema, tick_rate: int) -> None:
        self.peer = peer
        self.avatar: Avatar[Any] | None = None
        self.acknowledged = 0
        """The newest tick whose snapshot the client is known to have."""
        self.own_tables: dict[int, Table] = {}
        self.requests = TokenBucket(REQUESTS_A_SECOND, REQUESTS_AT_ONCE)
        self._queue: deque[QueuedCommand] = deque(maxlen=MOST_QUEUED)
        self._last_received = self._last_run = self._seen = self._missed_ticks = self._batches_sent = 0
        self._schema, self._tick_rate, self._grace = schema, tick_rate, FIRST_GRACE_SECONDS
        self._waits = TokenBucket(WAITING_SHARE, WAITING_AT_ONCE * tick_rate)  # in ticks

    def assign(self, avatar: Avatar[Any] | None) -> None:
        self.avatar, self._missed_ticks, self._grace = avatar, 0, FIRST_GRACE_SECONDS
        self._queue.clear()

    def receive(self, batch: InputBatch, tick: int) -> None:
        self.acknowledged = max(self.acknowledged, min(batch.acknowledged, tick))
        if self.avatar is None or batch.avatar != self.avatar.net_id:
            return
        try:
            for number, sent in enumerate(batch.commands, batch.newest - len(batch.commands) + 1):
                if number > self._last_received:
                    command = unpack(self.avatar._command_decoder_, sent.command)
                    self._last_received, self._seen = number, max(self._seen, sent.seen)  # a view never goes backwards
                    self._queue.append(QueuedCommand(number, self._seen, command))
        except Malformed as error:
            self.peer.kick(f"it sent a command outside its limits: {error}")

    def next_command(self, tick: int) -> QueuedCommand | None:
        """The command for this tick, or None if the avatar is to wait for it."""
        assert self.avatar is not None
        if self._queue:
            queued = self._queue.popleft()
            self._last_run, self._missed_ticks, self._grace = queued.number, 0, GRACE_SECONDS
            return queued
        self._missed_ticks += 1
        if self._missed_ticks <= self._grace * self._tick_rate and self._waits.spend(tick):
            return None
        return QueuedCommand(0, 0, self.avatar._command_decoder_.type())

    def send_events(self, tick: int, events: list[PendingEvent], records: Table) -> None:
        """`records` has the emitters that the client may lack, because they are new or have been destroyed."""
        batches: list[list[SignalEvent]] = []
        room = 0
        for node, signal, value, slot, command in events:
            record = deltas.difference({}, {node: records[node]}, self._schema.blanks) if node in records else []
            size = len(value) + 32 + sum(9 if isinstance(part, int) else len(part) + 5 for part in record)
            if size > room:
                batches.append([])
                room = LARGEST_PAYLOAD
            room -= size
            batches[-1].append(SignalEvent(node, signal, Raw(value), record, command if slot is self else 0))
        self._batches_sent += len(batches)
        for batch in batches:
            self.peer.send(EventBatch(tick, batch))

    def send_snapshot(self, tick: int, base: int, delta: Raw, last: bool) -> None:
        """Send everyone's delta from the tick `base`, and the delta of this client's own avatar."""
        own = self.own_tables[tick] = {}
        if (avatar := self.avatar) is not None:
            own[avatar.net_id] = self._last_run, len(self._queue), *avatar._save_state_(), avatar._record_layout_.number
        own_delta = deltas.pack(deltas.difference(self.own_tables.get(base, {}), own, self._schema.own_blanks))
        self.own_tables.pop(tick - BASELINES, None)
        snapshot = SnapshotMessage(tick, tick - base if base else 0, delta, own_delta, self._batches_sent, last)
        self.peer.send(snapshot, Delivery.RELIABLE if last else Delivery.UNRELIABLE)
