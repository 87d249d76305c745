"""Reaching a server at whichever of its name's addresses answers first, as RFC 8305 (Happy Eyeballs) describes."""

import socket
from contextlib import suppress

import trio
from OpenSSL import SSL

from reactor.net import identity, udp
from reactor.net.dtls import RETRY_SECONDS, DtlsTransport, run_endpoint
from reactor.net.transport import Transport
from reactor.running.runtime import Runtime
from reactor.scripts.script import Script

ATTEMPT_DELAY = 0.25
"""The seconds after which the next address is tried too."""
ALL_STARTED_WITHIN = 1.5
"""All attempts start within this many seconds, since a client that has no answer starts over after 3 s."""
LAST_CHANCE = 1.0
"""After a server with the wrong key has answered, the right one is awaited this long past the last attempt."""
MOST_ADDRESSES = 64


class DtlsConnector:
    """Makes a client's transports. The name is looked up only once, since a look-up is slow and fails in an outage."""

    def __init__(self, runtime: Runtime, host: str, port: int, pin: str) -> None:
        self._runtime, self._host, self._port, self._pin = runtime, host, port, pin
        self._addresses: list[tuple[socket.AddressFamily, udp.SocketAddress]] = []
        self._lookup_error: Exception | None = None
        self._looked_up = trio.Event()
        Script(runtime.owner, self._look_up)

    def dial(self) -> Transport:
        """Return a transport, which sends nothing until a server has proved that it holds the pinned key."""
        transport = DtlsTransport(self._host)
        Script(self._runtime.owner, self._connect, transport)
        return transport

    async def _look_up(self) -> None:
        try:
            self._addresses = (await udp.look_up(self._host, self._port))[:MOST_ADDRESSES]
        except (OSError, UnicodeError) as error:
            self._lookup_error = error
        self._looked_up.set()

    async def _connect(self, transport: DtlsTransport) -> None:
        with transport.scope:
            await self._looked_up.wait()
            if self._lookup_error is not None:
                transport.failure = f'cannot find the server "{self._host}": {self._lookup_error}'
            else:
                race = _HandshakeRace(self._runtime, f"{self._host}:{self._port}", self._pin, transport)
                await race.run(self._addresses)


class _HandshakeRace:
    """Handshakes with several addresses, each from a socket of its own. The first to finish carries the transport."""

    def __init__(self, runtime: Runtime, server: str, pin: str, transport: DtlsTransport) -> None:
        self._runtime, self._server, self._pin, self._transport = runtime, server, pin, transport
        self._starting = trio.CancelScope()
        self._attempts: dict[trio.CancelScope, trio.Event] = {}  # each with the event of its end
        self._errors: list[OSError] = []
        self._met_impostor = trio.Event()

    async def run(self, addresses: list[tuple[socket.AddressFamily, udp.SocketAddress]]) -> None:
        """Run the transport until cancelled, or give it a `failure`. Silence is left to the client's own timeout."""
        delay = min(ATTEMPT_DELAY, ALL_STARTED_WITHIN / len(addresses))
        async with trio.open_nursery() as nursery:
            with self._starting:
                for family, address in addresses:
                    ended = self._attempts[scope := trio.CancelScope()] = trio.Event()
                    nursery.start_soon(self._attempt, family, address, scope)
                    with trio.move_on_after(delay):
                        await ended.wait()
                self._transport.failure = await self._failure()
                nursery.cancel_scope.cancel()

    async def _failure(self) -> str:
        """Wait until the attempts, which have all started, are known to be hopeless, and say why."""
        with trio.move_on_after(LAST_CHANCE):
            for ended in self._attempts.values():
                await ended.wait()
        if len(self._errors) == len(self._attempts):
            return f"cannot reach the server at {self._server}: {self._errors[0].strerror}"
        await self._met_impostor.wait()
        return (
            f"the server at {self._server} is not the one that the join string names. "
            "If it has been restarted, ask for its new join string."
        )

    async def _attempt(self, family: socket.AddressFamily, address: udp.SocketAddress, scope: trio.CancelScope) -> None:
        def impostor() -> None:
            self._met_impostor.set()
            scope.cancel()

        async def work(endpoint: trio.DTLSEndpoint) -> None:
            channel = endpoint.connect(udp.FlowKey(address), identity.client_context(self._pin, impostor))  # type: ignore[arg-type]
            with channel, suppress(SSL.Error):
                await channel.do_handshake(initial_retransmit_timeout=RETRY_SECONDS)
                if not scope.cancel_called:  # another attempt may have finished in the same instant
                    self._cancel_all_but(scope)
                    await self._transport.carry(channel)

        try:
            sockets = udp.Sockets([udp.new_socket(family)])
        except OSError as error:  # as for IPv6 on a machine that has none
            self._errors.append(error)
        else:
            with scope:  # the endpoint ignores datagrams from any address but its channel's
                await run_endpoint(self._runtime, sockets, lambda: sockets.drain(lambda *_: True), work)
        self._attempts[scope].set()

    def _cancel_all_but(self, winner: trio.CancelScope) -> None:
        for scope in (self._starting, *self._attempts):
            if scope is not winner:
                scope.cancel()
