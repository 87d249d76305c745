"""trio's DTLS, run by scripts of the game.

trio never watches the socket. A bounded number of datagrams is read on each tick, and those are decrypted before
game time moves on. So data arrives at a known instant, and no flood can keep an instant from settling.
"""

import ipaddress
import math
import socket
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio
from OpenSSL import SSL

from reactor.net import udp
from reactor.net.errors import NetError
from reactor.net.transport import TokenBucket, Transport
from reactor.running.runtime import Runtime
from reactor.scripts.script import Script
from reactor.time.loop import game_time
from reactor.time.trio_internals import unlock_sending

MOST_A_TICK = 32
"""The datagrams from one address that a server takes in one tick."""
MOST_BEFORE_ADMISSION = 64
"""The total that it takes from a client before admitting it, since OpenSSL buffers all that follows a failure."""
INBOX = 256
MOST_HANDSHAKES = 128
HANDSHAKE_SECONDS = 5.0
RETRY_SECONDS = 0.3
HANDSHAKE, CLIENT_HELLO = 22, 1
BROKEN = SSL.Error, trio.BrokenResourceError, trio.ClosedResourceError


class DtlsTransport:
    """A `Transport` over a DTLS channel."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.failure: str | None = None
        self.scope = trio.CancelScope()
        self.credit: float = MOST_BEFORE_ADMISSION
        """How many more datagrams a server takes from this client."""
        self._inbox: deque[tuple[float, bytes]] = deque(maxlen=INBOX)
        self._outbox: deque[bytes] = deque(maxlen=INBOX)
        self._wakeup = trio.lowlevel.ParkingLot()

    def send(self, datagram: bytes) -> None:
        self.credit = math.inf
        self._outbox.append(datagram)
        self._wakeup.unpark_all()

    def receive(self) -> list[tuple[float, bytes]]:
        arrived = list(self._inbox)
        self._inbox.clear()
        return arrived

    def close(self) -> None:
        self.scope.cancel()

    async def carry(self, channel: trio.DTLSChannel) -> None:
        """Send and receive over a channel whose handshake is done, until cancelled. Then send what is left."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._listen, channel)
            try:
                while True:
                    if not self._outbox:
                        await self._wakeup.park()
                    await self._empty_outbox(channel)
            finally:
                await self._empty_outbox(channel)

    async def _empty_outbox(self, channel: trio.DTLSChannel) -> None:
        while self._outbox:  # nothing here waits, so it cannot be cancelled
            with suppress(*BROKEN):
                await channel.send(self._outbox.popleft())

    async def _listen(self, channel: trio.DTLSChannel) -> None:
        with suppress(*BROKEN):  # the transport falls silent, and the connection's timeout ends it
            while True:
                datagram = await channel.receive()
                self._inbox.append((game_time(), datagram))


async def run_endpoint(
    runtime: Runtime, sock: udp.Sockets, drain: Callable[[], None], work: Callable[[trio.DTLSEndpoint], Awaitable[None]]
) -> None:
    """Drain the socket on every tick, for as long as `work` takes."""

    async def keep_draining() -> None:
        while True:
            await runtime.loop.tick
            drain()

    with trio.DTLSEndpoint(sock, incoming_packets_buffer=INBOX) as endpoint:  # type: ignore[arg-type]
        unlock_sending(endpoint)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(keep_draining)
            await work(endpoint)
            nursery.cancel_scope.cancel()


class DtlsAcceptor:
    """A server's socket, which makes a transport for each client that completes a handshake."""

    def __init__(self, runtime: Runtime, host: str, port: int, context: SSL.Context) -> None:
        try:
            self._socket = udp.listen(host, port)
        except (socket.gaierror, UnicodeError) as error:
            raise NetError(f'cannot listen on "{host}": {error}') from None
        except OSError as error:
            raise NetError(f"cannot listen on {host}:{port}: {error.strerror}") from None
        self.address: tuple[str, int] = self._socket.getsockname()[:2]
        self._context = context
        self._started = False
        self._accepted: list[Transport] = []
        self._transports: dict[udp.FlowKey, DtlsTransport] = {}
        self._handshakes: dict[trio.CancelScope, None] = {}
        self._hellos = TokenBucket(120, 2 * MOST_HANDSHAKES)
        self._script = Script(runtime.owner, run_endpoint, runtime, self._socket, self._drain, self._serve)

    def accept(self) -> list[Transport]:
        fresh, self._accepted = self._accepted, []
        return fresh

    def close(self) -> None:
        self._script.cancel()
        if not self._started:
            self._socket.close()

    def _drain(self) -> None:
        now, taken = game_time(), Counter[udp.SocketAddress]()

        def is_wanted(datagram: bytes, flow: udp.FlowKey) -> bool:
            taken[flow.remote] += 1
            if datagram[0] == HANDSHAKE and datagram[udp.RECORD_HEADER] == CLIENT_HELLO:
                return taken[flow.remote] == 1 and self._hellos.spend(now)
            if (transport := self._transports.get(flow)) is None or taken[flow.remote] > MOST_A_TICK:
                return False
            transport.credit -= 1
            return transport.credit >= 0

        self._socket.drain(is_wanted)

    async def _serve(self, endpoint: trio.DTLSEndpoint) -> None:
        self._started = True
        await endpoint.serve(self._context, self._handle_client)

    async def _handle_client(self, channel: trio.DTLSChannel) -> None:
        flow: udp.FlowKey = channel.peer_address
        transport = self._transports[flow] = DtlsTransport(origin_of(flow.remote[0]))
        try:
            if await self._handshake(channel):
                self._accepted.append(transport)
                with transport.scope:
                    await transport.carry(channel)
        finally:
            if self._transports.get(flow) is transport:
                del self._transports[flow]

    async def _handshake(self, channel: trio.DTLSChannel) -> bool:
        if len(self._handshakes) >= MOST_HANDSHAKES:
            oldest = next(iter(self._handshakes))
            del self._handshakes[oldest]
            oldest.cancel()
        with trio.move_on_after(HANDSHAKE_SECONDS) as scope, suppress(*BROKEN):
            self._handshakes[scope] = None
            try:
                await channel.do_handshake(initial_retransmit_timeout=RETRY_SECONDS)
            finally:
                self._handshakes.pop(scope, None)
            return True
        return False


def origin_of(host: str) -> str:
    """One machine can take any address of its IPv6 subnet, so that counts as one host."""
    address = ipaddress.ip_address(host)
    if isinstance(address, ipaddress.IPv4Address):
        return host
    if address.ipv4_mapped:
        return str(address.ipv4_mapped)
    return str(ipaddress.IPv6Network((int(address), 64), strict=False))
