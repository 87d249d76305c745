"""What a server and a client need of a network. The simulated link and the real sockets both provide it."""

from typing import Protocol, runtime_checkable

LARGEST_DATAGRAM = 1_200
"""In bytes, before encryption. With all headers, such a datagram fits the smallest path that IPv6 allows."""
HEADERS = 20 + 8 + 13 + 16
"""The bytes that IPv4, UDP, a DTLS record and its tag add to each datagram."""


class Transport(Protocol):
    """Carries datagrams between two ends, and may lose, repeat or reorder them."""

    origin: str
    """The host at the other end."""
    failure: str | None
    """Why the transport will never work, once that is known."""

    def send(self, datagram: bytes, /) -> None:
        """A server sends nothing on a transport that it means to keep until it has let the client in."""

    def receive(self) -> list[tuple[float, bytes]]:
        """The datagrams that have arrived since the last call, each with its time of arrival."""

    def close(self) -> None:
        """Datagrams that have already been sent still go out."""


@runtime_checkable
class Acceptor(Protocol):
    """Where a server's clients connect. The manual calls it a door."""

    def open(self) -> None: ...

    def accept(self) -> list[Transport]:
        """The transports that have been dialled since the last call."""

    def close(self) -> None: ...


@runtime_checkable
class Connector(Protocol):
    """Makes a transport to a server, at the start and for each reconnection."""

    def dial(self) -> Transport: ...


def is_an_instance(value: object, protocol: type) -> bool:
    """Like `isinstance`, but false for a class that has the methods, as when its brackets were forgotten."""
    return isinstance(value, protocol) and not isinstance(value, type)


class TokenBucket:
    """A rate limit: so many tokens a second, of which up to `burst` can be saved up."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._left = burst
        self._since = 0.0

    def spend(self, now: float) -> bool:
        """Take a token, and return whether there was one."""
        self._left = min(self._burst, self._left + max(0.0, now - self._since) * self._per_second)
        self._since = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
