"""Typed messages over UDP or over a simulated link. See docs/network-transport.md."""

from reactor.net.client import Client
from reactor.net.connection import Connection, Traffic
from reactor.net.errors import Disconnected, Malformed, NetError, Refused
from reactor.net.packets import LARGEST_MESSAGE, Delivery, decoder_of, encode, unpack
from reactor.net.server import Peer, Server
from reactor.net.simulated import SimulatedLink
from reactor.net.sockets import Port
from reactor.net.transport import Acceptor, Connector, TokenBucket, Transport

__all__ = [
    "LARGEST_MESSAGE",
    "Acceptor",
    "Client",
    "Connection",
    "Connector",
    "Delivery",
    "Disconnected",
    "Malformed",
    "NetError",
    "Peer",
    "Port",
    "Refused",
    "Server",
    "SimulatedLink",
    "TokenBucket",
    "Traffic",
    "Transport",
    "decoder_of",
    "encode",
    "unpack",
]
