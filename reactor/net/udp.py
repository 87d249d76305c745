"""UDP sockets that never wait, and that answer from the address to which a datagram was sent.

A socket that listens everywhere would otherwise answer from the address that the routing table prefers. A client's
firewall or NAT drops such a reply, and so does the client. Linux and macOS tell each datagram's local address (RFC
3542). Python has no `recvmsg` on Windows, so a server there has one more socket for each of the machine's addresses.
"""

import errno
import ipaddress
import itertools
import socket
import struct
import sys
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import trio

READS_A_TICK = 2_048
LARGEST_READ = 2_048
RECORD_HEADER, LARGEST_RECORD = 13, 1_500
"""A datagram that is too short or too long for a DTLS record is dropped."""
EVERYWHERE = ("0.0.0.0", "::")

IP_PKTINFO: int | None = {"linux": 8, "darwin": 26}.get(sys.platform)
"""The socket option, on the systems where it is of use. Python names it only from 3.12 on."""
_IN_PKTINFO = struct.Struct("I4s4s")  # the interface, the source of a reply, and the destination of what came
_IN6_PKTINFO = struct.Struct("16sI")  # the address and the interface

SocketAddress = tuple[Any, ...]
"""A host and a port, and for IPv6 a flow label and a scope."""


class FlowKey(NamedTuple):
    """The two ends of a flow. trio's DTLS treats it as the peer's address, and signs all of it in a cookie."""

    remote: SocketAddress
    socket: int = 0
    """The index of the socket that carries it."""
    local: ipaddress.IPv4Address | ipaddress.IPv6Address | None = None
    """This machine's address, if the socket has several and the system tells which."""


class Sockets:
    """One or more sockets, which trio's DTLS endpoint treats as a single socket. They are read only by `drain`."""

    type = socket.SOCK_DGRAM

    def __init__(self, sockets: list[socket.socket]) -> None:
        self.family = max(sock.family for sock in sockets)  # IPv6 if any is, since trio allows for its longer header
        self.getsockname = sockets[0].getsockname
        self._sockets = sockets
        self._read: deque[tuple[bytes, FlowKey]] = deque()
        self._wakeup = trio.lowlevel.ParkingLot()

    def drain(self, is_wanted: Callable[[bytes, FlowKey], bool]) -> None:
        """Read a bounded number of datagrams, from each socket in turn, and keep the wanted ones for `recvfrom`."""
        turns = deque(range(len(self._sockets)))
        for _ in range(READS_A_TICK):
            if not turns:
                break
            index = turns.popleft()
            try:
                datagram, flow = self._receive(index)
            except BlockingIOError:
                continue
            except OSError:  # an ICMP error for an earlier datagram, or on Windows a datagram that is too long
                pass
            else:
                if RECORD_HEADER < len(datagram) <= LARGEST_RECORD and is_wanted(datagram, flow):
                    self._read.append((datagram, flow))
            turns.append(index)
        if self._read:
            self._wakeup.unpark_all()

    async def recvfrom(self, _: int) -> tuple[bytes, FlowKey]:
        while self._sockets[0].fileno() >= 0:
            if self._read:
                return self._read.popleft()
            await self._wakeup.park()
        raise trio.ClosedResourceError

    async def sendto(self, datagram: bytes, flow: FlowKey) -> None:
        sock = self._sockets[flow.socket]
        with suppress(OSError):  # it is lost, as any datagram may be
            if flow.local is None:
                sock.sendto(datagram, flow.remote)
            else:
                sock.sendmsg([datagram], [_as_source(flow.local)], 0, flow.remote)

    def close(self) -> None:
        for sock in self._sockets:
            sock.close()
        self._wakeup.unpark_all()

    def _receive(self, index: int) -> tuple[bytes, FlowKey]:
        if IP_PKTINFO is None:
            datagram, remote = self._sockets[index].recvfrom(LARGEST_READ)
            return datagram, FlowKey(remote, index)
        datagram, ancillary, _, remote = self._sockets[index].recvmsg(LARGEST_READ, 64)
        return datagram, FlowKey(remote, index, _destination(*ancillary[0]) if ancillary else None)


def new_socket(family: socket.AddressFamily) -> socket.socket:
    sock = socket.socket(family, socket.SOCK_DGRAM)
    sock.setblocking(False)
    with suppress(OSError):  # a system may refuse a buffer of this size
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
    return sock


def listen(host: str, port: int) -> Sockets:
    """Listen on each address of `host` that this machine has. `getsockname` gives an IPv4 one if there is any."""
    if host in EVERYWHERE:
        return _listen_everywhere(port)
    sockets, errors = _bind_each(host, port)
    taken = [error for error in errors if error.errno == errno.EADDRINUSE]
    if taken or not sockets:
        for sock in sockets:
            sock.close()
        raise (taken or errors)[0]
    return Sockets(sockets)


def _listen_everywhere(port: int) -> Sockets:
    dual_stack = socket.has_dualstack_ipv6()
    sock = new_socket(socket.AF_INET6 if dual_stack else socket.AF_INET)
    try:
        if dual_stack:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, False)
        if IP_PKTINFO is not None and dual_stack:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVPKTINFO, True)
        elif IP_PKTINFO is not None:
            sock.setsockopt(socket.IPPROTO_IP, IP_PKTINFO, True)
        sock.bind(("::" if dual_stack else "0.0.0.0", port))
    except OSError:
        sock.close()
        raise
    specific: list[socket.socket] = []
    if IP_PKTINFO is None:
        with suppress(OSError, UnicodeError):  # Windows answers for its own name with all of its addresses
            specific, _ = _bind_each(socket.gethostname(), sock.getsockname()[1])
    return Sockets([sock, *specific])


def _bind_each(host: str, port: int) -> tuple[list[socket.socket], list[OSError]]:
    """Sockets on one port for the addresses of `host`, IPv4 first, and the errors of those that cannot be bound."""
    sockets: list[socket.socket] = []
    errors: list[OSError] = []
    found = _distinct(socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM))
    for family, address in sorted(found, key=lambda entry: entry[0]):
        sock = None
        try:
            sock = new_socket(family)
            sock.bind((address[0], sockets[0].getsockname()[1] if sockets else port, *address[2:]))
        except OSError as error:
            errors.append(error)
            if sock is not None:
                sock.close()
        else:
            sockets.append(sock)
    return sockets, errors


async def look_up(host: str, port: int) -> list[tuple[socket.AddressFamily, SocketAddress]]:
    """The addresses of `host` in the system's order, but with IPv4 and IPv6 taking turns (RFC 8305, section 4)."""
    found = _distinct(await trio.socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM))
    preferred = [entry for entry in found if entry[0] == found[0][0]]
    others = [entry for entry in found if entry[0] != found[0][0]]
    return [entry for pair in itertools.zip_longest(preferred, others) for entry in pair if entry is not None]


def _distinct(answers: Iterable[tuple[Any, ...]]) -> list[tuple[socket.AddressFamily, SocketAddress]]:
    return list(dict.fromkeys((family, address) for family, *_, address in answers))


def _destination(level: int, _: int, data: bytes) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """The address to which a datagram came, from its ancillary data."""
    if level == socket.IPPROTO_IP:
        return ipaddress.IPv4Address(_IN_PKTINFO.unpack(data)[2])
    address = ipaddress.IPv6Address(_IN6_PKTINFO.unpack(data)[0])
    return address.ipv4_mapped or address


def _as_source(local: ipaddress.IPv4Address | ipaddress.IPv6Address) -> tuple[int, int, bytes]:
    """The ancillary data that sends a datagram from `local`, by whichever interface the routing table chooses."""
    if local.version == 6:
        return socket.IPPROTO_IPV6, socket.IPV6_PKTINFO, _IN6_PKTINFO.pack(local.packed, 0)
    assert IP_PKTINFO is not None
    return socket.IPPROTO_IP, IP_PKTINFO, _IN_PKTINFO.pack(0, local.packed, bytes(4))
