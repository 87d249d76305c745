"""A client's half of a networked scene."""

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Raw

from nodes.core.paths import path_of
from nodes.net import deltas
from nodes.net.avatar import Avatar
from nodes.net.deltas import Table
from nodes.net.differences import Difference
from nodes.net.interpolation import InterpolationClock
from nodes.net.messages import (
    BASELINES,
    SUBTICKS,
    EventBatch,
    FromServer,
    InputBatch,
    RequestMessage,
    SignalEvent,
    SnapshotMessage,
)
from nodes.net.prediction import Pilot, Predictor
from nodes.net.replicas import ReplicaSet
from nodes.net.replicated import Replicated
from nodes.net.replicator import GeneratorSystem
from nodes.net.schema import NetSchema
from nodes.net.signals import Broadcast
from reactor import loop_of
from reactor.net import UNREADABLE, Client, Delivery, Disconnected, Malformed, Peer

if TYPE_CHECKING:
    from nodes.net.scene import NetScene

MOST_BATCHES = 10_000
"""That can be waiting for their ticks to be shown."""
ECHO_WITHIN = 8
"""A signal from the server is one that was predicted, if their commands are no further distance than this."""


class ReplicationClient:
    """Two routines work it. One steps the player's avatar and sends the commands, and one shows the snapshots."""

    def __init__(self, scene: "NetScene", schema: NetSchema, client: Client[FromServer], pilot: Pilot | None):
        self.scene, self.schema, self.client = scene, schema, client
        self.replicas = ReplicaSet(scene, schema)
        self.clock = InterpolationClock(scene.tick_rate)
        self.predictor: Predictor | None = None
        self.newest = self.shown = 0
        """The ticks of the newest snapshot that has come, and of the one that the copies have been given."""
        self.mispredictions = 0
        self.last_misprediction: Difference | None = None
        self._pilot = pilot
        self._tables: dict[
            int, tuple[Table, Table, SnapshotMessage]
        ] = {}  # by tick: everyone's, the own avatar's, the message
        self._batches: deque[tuple[EventBatch, Table]] = deque()  # each with the records that came with it
        self._batches_received = self._checked = self._commands = 0
        self._predicted: deque[tuple[int, int, str]] = deque(maxlen=1_024)  # command, node and signal
        self._routines: list[GeneratorSystem] = []
        client.received.connect(self._receive, owner=scene)

    def prepare(self) -> None:
        """Give the scene its attributes, before it begins."""
        self.replicas.peer_id, self.shown = self.client.id, self.newest
        self.clock.stand(self.shown)
        self.replicas.show({0: self._tables[self.shown][0][0]})

    def start(self) -> None:
        self._routines += (GeneratorSystem(self.scene, self._guarded(work)) for work in (self._play(), self._watch()))
        self.replicas.show(self._tables[self.shown][0])

    def stop(self) -> None:
        while self._routines:
            self._routines.pop().stop()
        self.client.close()

    # For the nodes: `Replicator`

    def check_entry(self, node: Replicated) -> None:
        if self.replicas.copies.get(node.net_id) is not node:
            raise RuntimeError(
                f"only the server adds a {type(node).__name__}, and each client then gets a copy. "
                "Add it in a @server_script, or under `if self.is_server:`."
            )

    def register(self, node: Replicated) -> None:
        node._replicator_ = self

    def unregister(self, node: Replicated) -> None:
        node._replicator_ = None
        del self.replicas.copies[node.net_id]
        if node is self.replicas.predicted:
            self.predictor = self.replicas.predicted = None

    def set_owner(self, node: Replicated, peer: Peer | None) -> None:
        raise RuntimeError("only the server says whose a node is")

    def broadcast(self, node: Replicated, signal: str, value: bytes) -> None:
        if self.predictor is not None and self.predictor.stepping:
            self._predicted.append((self.predictor.newest, node.net_id, signal))

    def request(self, node: Replicated, signal: str, value: bytes) -> None:
        if not node.is_mine:
            raise RuntimeError(
                f'{path_of(node)} is not this client\'s, so it cannot emit "{signal}": check is_mine first'
            )
        self.client.send(RequestMessage(node.net_id, node._record_layout_.signals.index(signal), Raw(value)))

    # What comes

    def _receive(self, message: FromServer) -> None:
        try:
            if isinstance(message, SnapshotMessage):
                self._take_snapshot(message)
            else:
                self._take_batch(message)
        except Malformed as error:
            self._disconnect(error)

    def _take_snapshot(self, snapshot: SnapshotMessage) -> None:
        tick = snapshot.tick
        if tick <= self.shown or (snapshot.age and tick - snapshot.age not in self._tables):
            return
        before, own_before, *_ = self._tables[tick - snapshot.age] if snapshot.age else ({}, {})
        table = deltas.patched(before, deltas.unpack(snapshot.delta), self.schema.blanks)
        own = deltas.patched(own_before, deltas.unpack(snapshot.own), self.schema.own_blanks)
        if 0 not in table:
            raise Malformed("a snapshot with no scene")
        self._tables[tick] = table, own, snapshot
        if tick > self.newest:
            if self.newest:
                self.clock.arrived(self.newest, self.client.arrived_at)
            self.newest = tick
        if len(self._tables) > BASELINES + 2:
            del self._tables[min(old for old in self._tables if old != self.shown)]

    def _take_batch(self, batch: EventBatch) -> None:
        if len(self._batches) >= MOST_BATCHES:
            raise Malformed("signals for ticks that never come")
        records: Table = {}
        for event in batch.events:
            if event.record:
                records |= deltas.patched({}, event.record, self.schema.blanks)
        self._batches.append((batch, records))
        self._batches_received += 1

    def _guarded(self, work: Iterator[float]) -> Iterator[float]:
        try:
            yield from work
        except Malformed as error:
            self._disconnect(error)
        self.scene.finish()

    def _disconnect(self, error: Exception) -> None:
        self.client.fail(Disconnected(f"the server sent a malformed message: {error}"))

    # The player

    def _play(self) -> Iterator[float]:
        loop = loop_of(self.scene)
        while self.client.error is None:
            self.client.poll()
            self._check()
            seconds, orders = 1 / self.scene.tick_rate, InputBatch(self.newest, 0, 0, [])
            if (predictor := self.predictor) is not None:
                if not predictor.avatar.paused:
                    predictor.step(round(self.clock.at(loop.now) * SUBTICKS), self._pilot)
                self._commands = predictor.newest
                orders = InputBatch(self.newest, predictor.avatar.net_id, predictor.newest, predictor.orders())
                if predictor is self.predictor:
                    seconds = predictor.show()
            self.client.send(orders, Delivery.SEQUENCED)
            self.client.flush()
            yield loop.ticks.snap(loop.now + seconds)

    def _check(self) -> None:
        """Hold the prediction against the newest snapshot."""
        own = self._tables[self.newest][1]
        if self.predictor is not None and self.predictor.avatar.net_id not in own:
            self.predictor.avatar._step_pose_ = None
            self.predictor.avatar._glide_body_(None, None, None, 1)
            self.predictor = self.replicas.predicted = None
        for id, record in own.items():
            copy = self.replicas.copies.get(id)
            if not isinstance(copy, Avatar) or record[-1] != copy._record_layout_.number:
                continue
            if self.predictor is None:
                self.predictor = Predictor(copy, record, self._commands, 1 / self.scene.tick_rate)
                self.replicas.predicted = copy
            elif self._checked < self.newest and self.predictor.avatar is copy:
                self._report_misprediction(self.predictor.check(record, self.newest, self.scene.tolerance))
        self._checked = self.newest

    def _report_misprediction(self, difference: Difference | None) -> None:
        if difference is not None:
            self.mispredictions += 1
            self.last_misprediction = difference
            self.scene.mispredicted.emit(difference)

    # The others

    def _watch(self) -> Iterator[float]:
        loop = loop_of(self.scene)
        while True:
            self.client.poll()
            yield from self._show()
            if self._tables[self.shown][2].last:
                return
            goal = min((tick for tick in self._tables if tick > self.shown), default=None)
            if goal is None and self.client.closed:
                return
            if goal is None:  # rather than guess where the others went, and show what the server never had
                self.clock.stand(self.shown)
                self.replicas.glide({}, 1)
                yield loop.now + 0.25 / self.scene.tick_rate
                continue
            if not self.clock.is_far_behind(goal, loop.now):
                seconds = self.clock.start_segment(self.shown, goal, loop.now)
                last_records = (records for batch, records in self._batches if batch.tick <= goal)
                table = {id: record for records in last_records for id, record in records.items()}
                self.replicas.glide(table | self._tables[goal][0], seconds)
                yield loop.ticks.snap(loop.now + seconds)
            self.shown = goal if goal in self._tables else self.newest

    def _show(self) -> Iterator[float]:
        """Update the copies, emit their signals, and destroy those that are gone. Scripts run in between."""
        now = loop_of(self.scene).now
        table, _, snapshot = self._tables[self.shown]
        due: list[SignalEvent] = []
        departed: Table = {}
        while self._batches and self._batches[0][0].tick <= self.shown:
            batch, records = self._batches.popleft()
            due += batch.events
            departed |= records
        if self.replicas.show(departed | table if departed else table) and due:
            yield now
        for event in due:
            if self._emit(event):
                yield now
        self.replicas.drop_all_but(table, for_now=self._batches_received - len(self._batches) < snapshot.batches)

    def _emit(self, event: SignalEvent) -> bool:
        """Say whether anything has heard it."""
        if (node := self.replicas.copies.get(event.node)) is None:
            return False
        names = node._record_layout_.signals
        name = names[event.signal] if event.signal < len(names) else "net_id"
        if not isinstance(signal := getattr(node, name), Broadcast):
            raise Malformed("a signal that is not a broadcast")
        if event.command and self._has_predicted(event.command, event.node, name):
            return False
        try:
            value = signal._unpack(event.value)
        except UNREADABLE as error:
            raise Malformed(str(error)) from None
        heard = signal.has_listeners
        signal._emit_here(value)
        return heard

    def _has_predicted(self, command: int, node: int, signal: str) -> bool:
        """Each prediction answers for one signal from the server."""
        for event in self._predicted:
            if event[1:] == (node, signal) and abs(event[0] - command) <= ECHO_WITHIN:
                self._predicted.remove(event)
                return True
        return False
