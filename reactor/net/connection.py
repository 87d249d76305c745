"""Messages over a transport, with measurements of the round trip, the loss and the traffic."""

import math
from collections import deque
from typing import TypeVar

from msgspec.msgpack import Decoder

from reactor.net import packets
from reactor.net.packets import LARGEST_FRAGMENT, MOST_FRAGMENTS, Bye, Data, Delivery, Fragment, Packet, encode
from reactor.net.streams import FRAGMENT_OVERHEAD, ReliableReceiver, ReliableSender, UnreliableReceiver, split_message
from reactor.net.transport import HEADERS, Transport
from reactor.time.loop import game_time

T = TypeVar("T")

HEARTBEAT = 0.25
"""The most seconds between two packets."""
ACK_WINDOW = 256
"""Over how many packets loss is counted. A packet that is later than this many counts as a duplicate."""
CLOCK_EVERY = 8
LARGEST_BACKLOG = 2**20
"""The most bytes of reliable messages that may be waiting for an acknowledgement."""
SMOOTHING = 0.1
BYE_REPEATS = 3
"""How many times a goodbye is sent, since nothing answers it."""


class Traffic:
    """Bytes in one direction, with the headers of IPv4, UDP and DTLS."""

    def __init__(self) -> None:
        self.total = 0
        self._recent: deque[tuple[float, int]] = deque()

    @property
    def per_second(self) -> int:
        """The bytes of the last second."""
        since = game_time() - 1
        return sum(size for time, size in self._recent if time > since)

    def count(self, now: float, datagram: bytes) -> None:
        self.total += len(datagram) + HEADERS
        self._recent.append((now, len(datagram) + HEADERS))
        while self._recent[0][0] < now - 1:
            self._recent.popleft()


class Connection:
    """One end of a connection. It outlives its transport, so reliable messages survive a reconnection."""

    def __init__(self, transport: Transport) -> None:
        self.round_trip = 0.0
        """In seconds, smoothed. The time for which the other side kept a packet before answering is left out."""
        self.jitter = 0.0
        """By how many seconds a round trip usually differs from `round_trip`."""
        self.incoming = Traffic()
        self.outgoing = Traffic()
        self.transport = transport
        self.heard_at = game_time()
        self._reliable_out = ReliableSender()
        self._reliable_in = ReliableReceiver()
        self._streams = UnreliableReceiver(sequenced=False), UnreliableReceiver(sequenced=True), self._reliable_in
        self._queued: list[Fragment] = []
        self._messages = self._packets = 0
        self._sent_at: dict[int, float] = {}
        self._flushed_at = -math.inf
        self._owes_ack = self._measured = False
        self._newest, self._newest_at = 0, self.heard_at
        self._received_bits = 0  # bit n: whether packet `_newest - n` has come
        self._offsets: deque[float] = deque(maxlen=32)

    @property
    def loss(self) -> float:
        """The share of the other side's last 256 packets that have not come."""
        return 1 - self._received_bits.bit_count() / min(self._newest, ACK_WINDOW) if self._newest else 0.0

    @property
    def remote_time(self) -> float:
        """What the other side's clock says now, supposing that both ways are equally long."""
        offset = math.fsum(self._offsets) / len(self._offsets) if self._offsets else 0.0
        return game_time() + offset + self.round_trip / 2

    @property
    def backlog(self) -> int:
        """The bytes of reliable messages that the other side has yet to confirm."""
        return self._reliable_out.backlog

    def queue(self, message: bytes, delivery: Delivery) -> None:
        if delivery is Delivery.RELIABLE:
            self._reliable_out.add(message)
            return
        parts = split_message(message)
        self._messages += 1
        number = self._messages if delivery is Delivery.SEQUENCED or len(parts) > 1 else 0  # 0 takes one byte
        self._queued += (Fragment(delivery, number, data, part, len(parts)) for part, data in enumerate(parts))

    def flush(self) -> None:
        """Send what is queued or overdue, or else an acknowledgement or a heartbeat if one is needed."""
        now = game_time()
        resend_after = self.round_trip + 2 * self.jitter + 0.07 if self._measured else HEARTBEAT
        fragments, self._queued = self._reliable_out.due(now, resend_after) + self._queued, []
        if not fragments and not self._owes_ack and now - self._flushed_at < HEARTBEAT:
            return
        self._flushed_at, self._owes_ack = now, False
        batch: list[Fragment] = []
        size = 0
        for fragment in fragments:
            if batch and (size + len(fragment.data) > LARGEST_FRAGMENT or len(batch) == MOST_FRAGMENTS):
                self._send_data(batch, now)
                batch, size = [], 0
            batch.append(fragment)
            size += len(fragment.data) + FRAGMENT_OVERHEAD
        self._send_data(batch, now)

    def transmit(self, packet: Packet) -> None:
        datagram = encode(packet)
        self.outgoing.count(game_time(), datagram)
        self.transport.send(datagram)

    def take(self, packet: Data, arrived: float, decoder: Decoder[T]) -> list[T]:
        """Return the messages that a packet completes, or raise `Malformed` for a bad fragment or message."""
        age = self._newest - packet.number
        if age < 0:
            self._received_bits = (self._received_bits << min(-age, ACK_WINDOW) | 1) & (2**ACK_WINDOW - 1)
            self._newest, self._newest_at = packet.number, arrived
        elif age >= min(self._newest, ACK_WINDOW) or self._received_bits >> age & 1:
            return []
        else:
            self._received_bits |= 1 << age
        self.heard_at = max(self.heard_at, arrived)
        self._measure(packet, arrived)
        self._reliable_out.confirm(packet.next_reliable)
        messages = []
        for fragment in packet.fragments:
            self._owes_ack |= fragment.delivery is Delivery.RELIABLE
            messages += self._streams[fragment.delivery].take(fragment)
        return [packets.unpack(decoder, message) for message in messages]

    def _send_data(self, fragments: list[Fragment], now: float) -> None:
        number = self._packets = self._packets + 1
        self._sent_at[number] = now
        self._sent_at.pop(number - ACK_WINDOW, None)
        held = max(0, round(1000 * (now - self._newest_at)))
        clock = round(1000 * now) if number <= CLOCK_EVERY or number % CLOCK_EVERY == 0 else None
        self.transmit(Data(number, self._newest, held, self._reliable_in.next_reliable, fragments, clock))

    def _measure(self, packet: Data, arrived: float) -> None:
        if packet.clock is not None:
            self._offsets.append(packet.clock / 1000 - arrived)
        if (sent_at := self._sent_at.pop(packet.echo, None)) is None:
            return
        sample = max(0.0, arrived - sent_at - packet.held / 1000)
        if not self._measured:
            self.round_trip, self._measured = sample, True
        self.jitter += SMOOTHING * (abs(sample - self.round_trip) - self.jitter)
        self.round_trip += SMOOTHING * (sample - self.round_trip)


def disconnect(transport: Transport, reason: str, *, orderly: bool = False) -> None:
    """Tell the other side the reason, and close the transport."""
    for _ in range(BYE_REPEATS):
        transport.send(encode(Bye(reason[:256], orderly)))
    transport.close()
