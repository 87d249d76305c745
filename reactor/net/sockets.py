"""Real sockets: a server's `Port`, and the `Address` that its join string names. OpenSSL is imported on first use."""

import os
import re
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from reactor.net.errors import NetError
from reactor.net.transport import Transport
from reactor.net.udp import EVERYWHERE
from reactor.running.runtime import Runtime, current_runtime

if TYPE_CHECKING:
    from reactor.net.connector import DtlsConnector
    from reactor.net.dtls import DtlsAcceptor

_JOIN_STRING = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]{1,253})):(\d{1,5})/([a-z2-7]{32})", re.ASCII)


class Port:
    """A UDP port on which a server listens: by default any free one, and for this machine alone.

    `host="0.0.0.0"` opens it to others, over IPv4 and IPv6. They are told to come to `public_name`, or else to this
    machine's own name. The server's key is new each time, unless `identity` names a file in which to keep it.
    """

    def __init__(
        self,
        number: int = 0,
        *,
        host: str = "127.0.0.1",
        public_name: str | None = None,
        identity: str | os.PathLike[str] | None = None,
    ) -> None:
        if not (isinstance(number, int) and 0 <= number < 2**16):
            raise NetError(f"a port is a whole number from 0 to 65535, not {number!r}")
        if not host:
            raise NetError('a port needs a host: "127.0.0.1" for this machine alone, or "0.0.0.0" for all')
        self.number = number
        self.host = host
        self._public_name = public_name
        self._identity = None if identity is None else Path(identity)
        self._acceptor: DtlsAcceptor | None = None
        self._join_string: str | None = None

    @property
    def join_string(self) -> str:
        """Where the server is, and the fingerprint of its key. It is printed when the port opens."""
        if self._join_string is None:
            raise RuntimeError("a port has no join string until a server has opened it")
        return self._join_string

    def open(self) -> None:
        if self._acceptor is not None:
            raise RuntimeError("this port is open already")
        runtime = _real_time_runtime()
        from reactor.net import dtls, identity

        context, pin = identity.server_context(self._identity)
        self._acceptor = dtls.DtlsAcceptor(runtime, self.host, self.number, context)
        host, self.number = self._acceptor.address
        host = self._public_name or (socket.gethostname() if host in EVERYWHERE else host)
        self._join_string = f"{f'[{host}]' if ':' in host else host}:{self.number}/{pin}"
        print(f"Join with {self._join_string}", flush=True)

    def accept(self) -> list[Transport]:
        return [] if self._acceptor is None else self._acceptor.accept()

    def close(self) -> None:
        if self._acceptor is not None:
            self._acceptor.close()
            self._acceptor = None


class Address:
    """The `Connector` for the server that a join string names."""

    def __init__(self, join_string: str) -> None:
        match = _JOIN_STRING.fullmatch(join_string.strip().lower().removeprefix("join with "))
        if match is None or not 0 < int(match[3]) < 2**16:
            raise NetError(
                f"{join_string[:100]!r} is not a join string. Copy the whole of what the server printed: "
                "a host, a colon, a port, a slash and 32 letters and digits."
            )
        self.host: str = match[1] or match[2]
        self.port = int(match[3])
        self.pin: str = match[4]
        self._connector: DtlsConnector | None = None

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def dial(self) -> Transport:
        if self._connector is None:
            runtime = _real_time_runtime()
            from reactor.net import connector

            self._connector = connector.DtlsConnector(runtime, self.host, self.port, self.pin)
        return self._connector.dial()


def _real_time_runtime() -> Runtime:
    """Return the running game, which from now on follows the wall clock."""
    runtime = current_runtime()
    if runtime is None:
        raise RuntimeError("real sockets need a running game: open them in a script, or in main(game)")
    if sys.platform == "emscripten":
        raise NetError("a browser has no real sockets: play over a SimulatedLink here, or pack the game for a desktop")
    for option in ("record", "replay"):
        if getattr(runtime.settings, option) is not None:
            raise NetError(
                f"--{option} does not work with real sockets, because a recording holds nothing that other "
                "machines sent. Leave it out, or play over a SimulatedLink."
            )
    runtime.real_time = True
    return runtime
