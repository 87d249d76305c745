"""What can go wrong between machines."""

from reactor.errors import ReactorError


class NetError(ReactorError):
    """A server cannot be opened, reached or understood."""


class Refused(NetError):
    """The server has refused this client: it is full, or the password, the version or its identity is wrong."""


class Disconnected(NetError):
    """The server did not answer, stayed silent for too long, or sent this client away."""


class Malformed(ValueError):
    """The other side has sent something that breaks the protocol."""
