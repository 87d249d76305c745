"""Reaching a server, and reaching it again after an outage."""

import math
import secrets
from typing import Any, Generic, Self, TypeVar

import trio

from reactor.net import packets
from reactor.net.connection import HEARTBEAT, LARGEST_BACKLOG, Connection, disconnect
from reactor.net.errors import Disconnected, Malformed, NetError, Refused
from reactor.net.packets import Bye, Data, Delivery, Hello, Welcome, checked_credential, printable
from reactor.net.server import PATIENCE, TIMEOUT
from reactor.net.sockets import Address
from reactor.net.transport import Connector, is_an_instance
from reactor.scripts.signal import Signal
from reactor.time.loop import game_time

T = TypeVar("T")


class Client(Generic[T]):
    """Joins the server at a join string or a `SimulatedLink`. The server's messages must be of the type `receives`.

    It does its work in `poll` and `flush`. Call them on each tick, or have `run` do so.
    """

    def __init__(
        self,
        route: Connector | str,
        receives: type[T] | Any,
        *,
        version: str = "",
        password: str = "",
        name: str = "",
        patience: float = PATIENCE,
    ) -> None:
        version, password = checked_credential(version, "version"), checked_credential(password, "password")
        if not isinstance(route, str) and not is_an_instance(route, Connector):
            raise TypeError(f"a client needs its server's join string, or a SimulatedLink, not {route!r}")
        self.received = Signal[T]()
        self.id: int | None = None
        """This client's `Peer.id` on the server, once it has been let in."""
        self.connected = False
        """False before the client is let in, while the server is out of reach, and after it has closed."""
        self.closed = False
        self.error: NetError | None = None
        """Why the client has closed, or None if either side ended the connection on purpose."""
        self.arrived_at = 0.0
        """The time of arrival of the message that `received` is emitting."""
        self._route = Address(route) if isinstance(route, str) else route
        self._decoder = packets.decoder_of(receives)
        self._hello = Hello(
            packets.PROTOCOL, version, password, printable(name)[: packets.LONGEST_NAME], secrets.token_bytes(16)
        )
        self._patience = patience
        self._dialled_at, self._asked_at = game_time(), -math.inf
        self.connection = Connection(self._route.dial())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(self, message: object, delivery: Delivery = Delivery.RELIABLE) -> None:
        """Queue a message for the next flush. A reliable message waits while the server is out of reach."""
        if not self.closed and (delivery is Delivery.RELIABLE or self.connected):
            self.connection.queue(packets.encode(message), delivery)

    async def run(self, rate: float = 30) -> None:
        """Poll and flush `rate` times a second until the server closes. Raises `Refused` or `Disconnected`."""
        with self:
            while not self.closed:
                self.poll()
                self.flush()
                await trio.sleep(1 / rate)
        if self.error is not None:
            raise self.error

    def poll(self) -> None:
        """Read the datagrams that have arrived, and emit `received`."""
        now, connection = game_time(), self.connection
        for arrived, datagram in connection.transport.receive():
            if not self.closed:
                self._handle_datagram(datagram, arrived)
        if self.closed:
            return
        if connection.transport.failure is not None:
            self.fail(Refused(connection.transport.failure))
        elif now - connection.heard_at > self._patience:
            what = "did not answer" if self.id is None else "has been silent"
            self.fail(Disconnected(f"the server at {self._route} {what} for {self._patience:g} s"))
        elif connection.backlog > LARGEST_BACKLOG:
            self.fail(Disconnected("the server has fallen too far behind this client's messages"))
        elif now - max(connection.heard_at, self._dialled_at) > TIMEOUT:
            connection.transport.close()
            connection.transport, self._dialled_at, self.connected = self._route.dial(), now, False

    def flush(self) -> None:
        """Send what has been queued."""
        if self.connected:
            self.connection.flush()
        elif not self.closed and (now := game_time()) - self._asked_at >= HEARTBEAT:
            self._asked_at = now
            self.connection.transmit(self._hello)

    def close(self) -> None:
        """Say goodbye to the server, and close the connection."""
        if not self.closed:
            self.closed, self.connected = True, False
            disconnect(self.connection.transport, "", orderly=True)

    def fail(self, error: NetError) -> None:
        """Close the connection, and keep the reason as `error`."""
        if not self.closed:
            self.error = error
            self.close()

    def _handle_datagram(self, datagram: bytes, arrived: float) -> None:
        self.connection.incoming.count(arrived, datagram)
        try:
            packet = packets.decode(datagram)
        except Malformed:
            return
        if isinstance(packet, Welcome):
            self.id, self.connected, self._hello.returning = packet.id, True, True
            self.connection.heard_at = max(self.connection.heard_at, arrived)
        elif isinstance(packet, Data) and self.id is not None:
            self._take(packet, arrived)
        elif isinstance(packet, Bye) and packet.orderly and self.id is not None:
            self.close()
        elif isinstance(packet, Bye) and self.id is None:
            self.fail(Refused(f"cannot join {self._route}: {printable(packet.reason)}"))
        elif isinstance(packet, Bye):
            self.fail(Disconnected(f"the server sent this client away: {printable(packet.reason)}"))

    def _take(self, packet: Data, arrived: float) -> None:
        try:
            messages = self.connection.take(packet, arrived, self._decoder)
        except Malformed as error:
            self.fail(Disconnected(f"the server sent a malformed message: {error}"))
            return
        self.arrived_at = arrived
        for message in messages:
            if not self.closed:
                self.received.emit(message)
