"""A client's side of a networked scene."""

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Raw

from nodes.core.paths import path_of
from nodes.net import deltas, messages
from nodes.net.avatar import Avatar
from nodes.net.deltas import Table
from nodes.net.differences import Difference
from nodes.net.interpolation import InterpolationClock
from nodes.net.messages import EventBatch, FromServer, InputBatch, RequestMessage, SignalEvent, SnapshotMessage
from nodes.net.prediction import Pilot, Predictor
from nodes.net.replicas import ReplicaSet
from nodes.net.replicated import CLASS, Replicated
from nodes.net.replicator import Replicator
from nodes.net.schema import NetSchema
from nodes.net.signals import Broadcast
from reactor import Signal, loop_of
from reactor.net import Client, Delivery, Disconnected, Malformed, unpack

if TYPE_CHECKING:
    from nodes.net.scene import NetScene

MOST_BATCHES = 10_000
"""How many batches of events can be waiting for their ticks to be shown."""
ECHO_WITHIN = 8
"""A signal from the server counts as one that was predicted if their commands' numbers differ by at most this."""


class _DecodedSnapshot(NamedTuple):
    table: Table
    own_table: Table
    message: SnapshotMessage


class ReplicationClient(Replicator):
    """Runs two systems. One steps the player's avatar and sends the commands, and the other shows the snapshots."""

    def __init__(self, scene: "NetScene", schema: NetSchema, client: Client[FromServer], pilot: Pilot | None):
        super().__init__(scene, schema)
        self.client = client
        self.replicas = ReplicaSet(self.nodes, schema)
        self.clock = InterpolationClock(scene.tick_rate)
        self.predictor: Predictor | None = None
        self.newest_tick = self.shown_tick = self.mispredictions = 0
        self.last_misprediction: Difference | None = None
        self._pilot = pilot
        self._snapshots: dict[int, _DecodedSnapshot] = {}  # by tick
        self._batches: deque[tuple[EventBatch, Table]] = deque()  # each with the records that came with it
        self._batches_received = self._reconciled_tick = self._last_command = 0
        self._predicted_signals: deque[tuple[int, int, int]] = deque(maxlen=1_024)  # command, node and signal
        client.received.connect(self._receive, owner=scene)

    def prepare(self) -> None:
        """Give the scene its synced properties, before it begins."""
        self.replicas.peer_id, self.shown_tick = self.client.id, self.newest_tick
        self.clock.stand(self.shown_tick)
        self.replicas.show({0: self._snapshots[self.shown_tick].table[0]})

    def start(self) -> None:
        self._run(self._then_finish(self._predict()))
        self._run(self._then_finish(self._interpolate()))
        self.replicas.show(self._snapshots[self.shown_tick].table)

    def stop(self) -> None:
        super().stop()
        self.client.close()

    def check_entry(self, node: Replicated) -> None:
        if self.nodes.get(node.net_id) is not node:
            raise RuntimeError(
                f"only the server adds a {type(node).__name__}, and each client then gets a copy. "
                "Add it in a @server_script, or under `if self.is_server:`."
            )

    def unregister(self, node: Replicated) -> None:
        super().unregister(node)
        if node is self.replicas.predicted:
            self.predictor = self.replicas.predicted = None

    def broadcast(self, node: Replicated, signal: int, value: bytes) -> None:
        if self.predictor is not None and self.predictor.stepping:
            self._predicted_signals.append((self.predictor.newest, node.net_id, signal))

    def request(self, node: Replicated, signal: int, value: bytes) -> None:
        if not node.is_mine:
            name = node._record_layout_.signals[signal]
            raise RuntimeError(
                f'{path_of(node)} is not this client\'s, so it cannot emit "{name}": check is_mine first'
            )
        self.client.send(RequestMessage(node.net_id, signal, Raw(value)))

    # Messages from the server

    def _receive(self, message: FromServer) -> None:
        try:
            if isinstance(message, SnapshotMessage):
                self._receive_snapshot(message)
            else:
                self._receive_batch(message)
        except Malformed as error:
            self._disconnect(error)

    def _receive_snapshot(self, message: SnapshotMessage) -> None:
        tick, snapshots = message.tick, self._snapshots
        if tick <= self.shown_tick or (message.age and tick - message.age not in snapshots):
            return
        baseline, own_baseline, *_ = snapshots[tick - message.age] if message.age else ({}, {})
        table = deltas.patched(baseline, deltas.unpack(message.delta), self.schema.blanks)
        own_table = deltas.patched(own_baseline, deltas.unpack(message.own), self.schema.own_blanks)
        if 0 not in table:
            raise Malformed("a snapshot with no scene")
        snapshots[tick] = _DecodedSnapshot(table, own_table, message)
        if tick > self.newest_tick:
            if self.newest_tick:
                self.clock.record_arrival(self.newest_tick, self.client.arrived_at)
            self.newest_tick = tick
        if len(snapshots) > messages.BASELINES + 2:
            del snapshots[min(old for old in snapshots if old != self.shown_tick)]

    def _receive_batch(self, batch: EventBatch) -> None:
        if len(self._batches) >= MOST_BATCHES:
            raise Malformed("signals for ticks that never come")
        records: Table = {}
        for event in batch.events:
            if event.record:
                records |= deltas.patched({}, event.record, self.schema.blanks)
        self._batches.append((batch, records))
        self._batches_received += 1

    def _then_finish(self, generator: Iterator[float]) -> Iterator[float]:
        try:
            yield from generator
        except Malformed as error:
            self._disconnect(error)
        self.scene.finish()

    def _disconnect(self, error: Exception) -> None:
        self.client.fail(Disconnected(f"the server sent a malformed message: {error}"))

    # The player's own avatar

    def _predict(self) -> Iterator[float]:
        loop = loop_of(self.scene)
        while self.client.error is None:
            self.client.poll()
            self._reconcile()
            seconds, batch = 1 / self.scene.tick_rate, InputBatch(self.newest_tick, 0, 0, [])
            if (predictor := self.predictor) is not None:
                if not predictor.avatar.paused:
                    predictor.step(round(self.clock.at(loop.now) * messages.SUBTICKS), self._pilot)
                self._last_command = predictor.newest
                batch = InputBatch(self.newest_tick, predictor.avatar.net_id, predictor.newest, predictor.to_send())
                if predictor is self.predictor:  # the step may have destroyed the avatar
                    seconds = predictor.show()
            self.client.send(batch, Delivery.SEQUENCED)
            self.client.flush()
            yield loop.ticks.snap(loop.now + seconds)

    def _reconcile(self) -> None:
        """Compare the prediction with the newest snapshot, which also says which avatar is this client's."""
        own_table = self._snapshots[self.newest_tick].own_table
        if self.predictor is not None and self.predictor.avatar.net_id not in own_table:
            self.predictor.release()
            self.predictor = self.replicas.predicted = None
        for id, record in own_table.items():
            avatar = self.nodes.get(id)
            if not isinstance(avatar, Avatar) or record[CLASS] != avatar._record_layout_.number:
                continue
            if self.predictor is None:
                self.predictor = Predictor(avatar, record, self._last_command, 1 / self.scene.tick_rate)
                self.replicas.predicted = avatar
            elif self._reconciled_tick < self.newest_tick and self.predictor.avatar is avatar:
                difference = self.predictor.reconcile(record, self.newest_tick, self.scene.tolerance)
                if difference is not None:
                    self.mispredictions += 1
                    self.last_misprediction = difference
                    self.scene.mispredicted.emit(difference)
        self._reconciled_tick = self.newest_tick

    # The other nodes

    def _interpolate(self) -> Iterator[float]:
        loop = loop_of(self.scene)
        while True:
            self.client.poll()
            yield from self._show_snapshot()
            goal = min((tick for tick in self._snapshots if tick > self.shown_tick), default=None)
            if self._snapshots[self.shown_tick].message.last or (goal is None and self.client.closed):
                return
            if goal is None:  # extrapolation would show positions that the server never had
                self.clock.stand(self.shown_tick)
                self.replicas.glide({}, 1)
                yield loop.now + 0.25 / self.scene.tick_rate
                continue
            if not self.clock.is_far_behind(goal, loop.now):
                seconds = self.clock.start_segment(self.shown_tick, goal, loop.now)
                last_records = (records for batch, records in self._batches if batch.tick <= goal)
                table = {id: record for records in last_records for id, record in records.items()}
                self.replicas.glide(table | self._snapshots[goal].table, seconds)
                yield loop.ticks.snap(loop.now + seconds)
            self.shown_tick = goal if goal in self._snapshots else self.newest_tick

    def _show_snapshot(self) -> Iterator[float]:
        """Update the replicas, emit their signals, and destroy those that are gone. Scripts run in between."""
        now = loop_of(self.scene).now
        table, _, message = self._snapshots[self.shown_tick]
        due: list[SignalEvent] = []
        departed: Table = {}
        while self._batches and self._batches[0][0].tick <= self.shown_tick:
            batch, records = self._batches.popleft()
            due += batch.events
            departed |= records
        if self.replicas.show(departed | table if departed else table) and due:
            yield now
        for event in due:
            if self._emit(event):
                yield now
        self.replicas.drop_all_but(table, hide_only=self._batches_received - len(self._batches) < message.batches)

    def _emit(self, event: SignalEvent) -> bool:
        """Emit a broadcast on its replica, and return whether anything was listening."""
        if (node := self.nodes.get(event.node)) is None:
            return False
        if not isinstance(signal := node._record_layout_.signal_of(node, event.signal), Broadcast):
            raise Malformed("a signal that is not a broadcast")
        for predicted in self._predicted_signals if event.command else ():
            if predicted[1:] == (event.node, event.signal) and abs(predicted[0] - event.command) <= ECHO_WITHIN:
                self._predicted_signals.remove(predicted)  # a prediction stands for only one of the server's signals
                return False
        value = unpack(signal.decoder, event.value)
        heard = signal.has_listeners
        Signal.emit(signal, value)
        return heard
