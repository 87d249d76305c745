"""Admitting clients, keeping their places through an outage, and removing them."""

import hmac
import math
from collections.abc import Iterable
from typing import Any, Generic, NoReturn, Self, TypeVar

import trio

from reactor.net import packets
from reactor.net.connection import LARGEST_BACKLOG, Connection, disconnect
from reactor.net.errors import Malformed
from reactor.net.packets import Bye, Data, Delivery, Hello, Welcome, checked_credential, printable
from reactor.net.transport import Acceptor, TokenBucket, Transport, is_an_instance
from reactor.scripts.signal import Signal
from reactor.time.loop import game_time

T = TypeVar("T")

TIMEOUT = 3.0
"""The seconds of silence after which the other side counts as out of reach."""
PATIENCE = 15.0
"""The seconds of silence after which the connection ends."""
MOST_PENDING = 256
"""How many transports can be waiting to send their `Hello`."""
PACKETS_A_SECOND = 300
"""The most that are read from one client. The rest are dropped."""
GUESS_EVERY = 1.0
"""The seconds for which a host is ignored after a wrong password."""


class Peer:
    """A client, as the server knows it."""

    def __init__(self, server: "Server[Any]", id: int, hello: Hello, transport: Transport) -> None:
        self.id = id
        """Its number, counted from 1. No number is given out twice."""
        self.name = printable(hello.name)
        """What the client calls itself."""
        self.connection = Connection(transport)
        self.reason: str | None = None
        """Why it left, once it has."""
        self._server = server
        self._token = hello.token
        self._rate_limit = TokenBucket(PACKETS_A_SECOND, PACKETS_A_SECOND)

    def __repr__(self) -> str:
        return f"<Peer {self.id} {self.name!r}>"

    @property
    def connected(self) -> bool:
        """False while it is out of reach, and after it has left."""
        return self.reason is None and game_time() - self.connection.heard_at < TIMEOUT

    def send(self, message: object, delivery: Delivery = Delivery.RELIABLE) -> None:
        """Queue a message for the next flush. A reliable message waits for a peer that is out of reach."""
        if self.reason is None and (delivery is Delivery.RELIABLE or self.connected):
            self.connection.queue(packets.encode(message), delivery)

    def kick(self, reason: str) -> None:
        """Disconnect the client, and tell it the reason."""
        self._server._remove(self, reason)


class Server(Generic[T]):
    """Accepts clients through `doors`, until it is closed. Their messages must be of the type `receives`.

    It does its work in `poll` and `flush`. Call them on each tick, or have `run` do so.
    """

    def __init__(
        self,
        doors: Iterable[Acceptor],
        receives: type[T] | Any,
        *,
        version: str = "",
        password: str = "",
        capacity: int = 64,
        patience: float = PATIENCE,
    ) -> None:
        version, password = checked_credential(version, "version"), checked_credential(password, "password")
        self.joined = Signal[Peer]()
        self.left = Signal[Peer]()
        self.received = Signal[tuple[Peer, T]]()
        self.capacity = capacity
        self.ignored = 0
        """How many datagrams it has dropped as malformed, or as too many."""
        self._decoder = packets.decoder_of(receives)
        self._version = version
        self._password = password.encode()
        self._patience = patience
        self._peers: dict[bytes, Peer] = {}
        self._pending: dict[Transport, float] = {}
        self._blocked_until: dict[str, float] = {}
        self._ids = 0
        self._doors: list[Acceptor] = []
        try:
            for door in doors:
                if not is_an_instance(door, Acceptor):
                    raise TypeError(f"a server's door is a Port(), a Port(47800) or a SimulatedLink(), not {door!r}")
                door.open()
                self._doors.append(door)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def peers(self) -> list[Peer]:
        """The clients, in the order in which they joined, including any that are out of reach."""
        return list(self._peers.values())

    async def run(self, rate: float = 30) -> NoReturn:
        """Poll and flush `rate` times a second until cancelled, and then close."""
        with self:
            while True:
                self.poll()
                self.flush()
                await trio.sleep(1 / rate)

    def poll(self) -> None:
        """Read the datagrams that have arrived, and emit the signals."""
        now = game_time()
        for door in self._doors:
            self._pending.update(dict.fromkeys(door.accept(), now))
        for transport, since in list(self._pending.items()):
            if now - since > TIMEOUT or len(self._pending) > MOST_PENDING:
                del self._pending[transport]
                transport.close()
            elif (hello := self._hello_from(transport)) is not None:
                self._handle_hello(transport, hello, now)
        for peer in self.peers:
            for arrived, datagram in peer.connection.transport.receive():
                if peer.reason is None:
                    self._handle_datagram(peer, datagram, arrived)
            if now - peer.connection.heard_at > self._patience:
                peer.kick(f"it was silent for {self._patience:g} s")
            elif peer.connection.backlog > LARGEST_BACKLOG:
                peer.kick("it fell too far behind")

    def flush(self) -> None:
        """Send what has been queued."""
        for peer in self._peers.values():
            if peer.connected:
                peer.connection.flush()

    def close(self, reason: str = "the server has closed") -> None:
        """Say goodbye to every client, and close the doors. `left` is not emitted."""
        for peer in self._peers.values():
            peer.reason = reason
            disconnect(peer.connection.transport, reason, orderly=True)
        for transport in self._pending:
            transport.close()
        for door in self._doors:
            door.close()
        self._peers, self._pending, self._doors = {}, {}, []

    def _hello_from(self, transport: Transport) -> Hello | None:
        for _, datagram in transport.receive():
            try:
                if isinstance(packet := packets.decode(datagram), Hello):
                    return packet
            except Malformed:
                self.ignored += 1
        return None

    def _handle_hello(self, transport: Transport, hello: Hello, now: float) -> None:
        peer = self._peers.get(hello.token)
        if peer is None and now < self._blocked_until.get(transport.origin, -math.inf):
            return  # the client will ask again
        del self._pending[transport]
        if peer is not None:
            peer.connection.transport.close()
            peer.connection.transport, peer.connection.heard_at = transport, now
            peer.connection.transmit(Welcome(peer.id))
        elif (refusal := self._reason_to_refuse(transport, hello, now)) is not None:
            disconnect(transport, refusal)
        else:
            self._ids += 1
            peer = self._peers[hello.token] = Peer(self, self._ids, hello, transport)
            peer.connection.transmit(Welcome(peer.id))
            self.joined.emit(peer)

    def _reason_to_refuse(self, transport: Transport, hello: Hello, now: float) -> str | None:
        if hello.protocol != packets.PROTOCOL or len(hello.token) != 16:
            return (
                f"the server speaks protocol {packets.PROTOCOL}, and the client {hello.protocol}: use the same Reactor"
            )
        if self._password and not hmac.compare_digest(hello.password.encode(), self._password):
            self._blocked_until = {origin: until for origin, until in self._blocked_until.items() if until > now}
            self._blocked_until[transport.origin] = now + GUESS_EVERY
            return "the password is wrong" if hello.password else "the server asks for a password"
        if hello.version != self._version:
            return f'the server has version "{self._version}" of the game, and the client "{hello.version}"'
        if hello.returning:
            return "the server has given up this client's place"
        if len(self._peers) >= self.capacity:
            return f"the server is full, with {self.capacity} players"
        return None

    def _handle_datagram(self, peer: Peer, datagram: bytes, arrived: float) -> None:
        try:
            packet = packets.decode(datagram) if peer._rate_limit.spend(arrived) else None
        except Malformed:
            packet = None
        peer.connection.incoming.count(arrived, datagram)
        if isinstance(packet, Data):
            try:
                messages = peer.connection.take(packet, arrived, self._decoder)
            except Malformed as error:
                peer.kick(f"it sent a malformed message: {error}")
                return
            for message in messages:
                if peer.reason is None:
                    self.received.emit((peer, message))
        elif isinstance(packet, Hello):  # the welcome was lost
            peer.connection.transmit(Welcome(peer.id))
        elif isinstance(packet, Bye):
            self._remove(peer, "it left")
        else:
            self.ignored += 1

    def _remove(self, peer: Peer, reason: str) -> None:
        if peer.reason is None:
            peer.reason = reason
            del self._peers[peer._token]
            disconnect(peer.connection.transport, reason)
            self.left.emit(peer)
