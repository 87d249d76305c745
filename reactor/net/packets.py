"""What one datagram holds, as MessagePack."""

from enum import IntEnum
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct
from pyglm import glm

from reactor.net.errors import Malformed
from reactor.net.transport import LARGEST_DATAGRAM
from reactor.vectors import Vector, pair

T = TypeVar("T")

PROTOCOL = 1
"""Raise it with any change to what is sent. `Hello` and `Bye` keep their first fields, to report a mismatch."""
LARGEST_FRAGMENT = 1_120
MOST_PARTS = 64
LARGEST_MESSAGE = 65_536
MOST_FRAGMENTS = 64
LONGEST_NAME = 32
LONGEST_CREDENTIAL = 128
"""The most characters in a password or a version."""

Count = Annotated[int, Meta(ge=0, le=2**48)]
Credential = Annotated[str, Meta(max_length=LONGEST_CREDENTIAL)]


class Delivery(IntEnum):
    """The guarantee with which a message is sent. No message ever arrives twice."""

    UNRELIABLE = 0
    """It may be lost, or overtaken."""
    SEQUENCED = 1
    """It may be lost, and is dropped if a later one has arrived."""
    RELIABLE = 2
    """It arrives, after all reliable ones that were sent before it."""


class Fragment(Struct, array_like=True, omit_defaults=True):
    """A message, or part of a long one. Reliable fragments are numbered one by one, and the others by their message."""

    delivery: Delivery
    number: Count
    data: bytes
    part: Annotated[int, Meta(ge=0, lt=MOST_PARTS)] = 0
    parts: Annotated[int, Meta(ge=1, le=MOST_PARTS)] = 1


class Hello(Struct, array_like=True, tag=0):
    """A client asks to join, or with the same `token` to come back."""

    protocol: int
    version: Credential = ""
    password: Credential = ""
    name: Annotated[str, Meta(max_length=LONGEST_NAME)] = ""
    token: Annotated[bytes, Meta(max_length=16)] = b""
    returning: bool = False

    def __repr__(self) -> str:
        """Leave out the password and the token, either of which would let a reader of logs in."""
        return f"<Hello from {self.name!r}>"


class Bye(Struct, array_like=True, tag=1):
    reason: Annotated[str, Meta(max_length=256)]
    orderly: bool = False
    """The sender has ended the connection on purpose."""


class Welcome(Struct, array_like=True, tag=2):
    id: Count


class Data(Struct, array_like=True, tag=3, omit_defaults=True):
    number: Count
    echo: Count
    """The newest packet that the sender has received."""
    held: Count
    """The milliseconds since the sender received that packet."""
    next_reliable: Count
    """The first reliable fragment that the sender lacks."""
    fragments: Annotated[list[Fragment], Meta(max_length=MOST_FRAGMENTS)]
    clock: Annotated[int, Meta(ge=-(2**48), le=2**48)] | None = None
    """The sender's time, in milliseconds."""


def _to_plain(value: Any) -> Any:
    """For the values that games have at hand and msgspec does not know: vectors, and numpy's numbers."""
    if isinstance(value, glm.dvec2 | glm.vec2):
        return value.x, value.y
    if type(value).__module__ == "numpy":
        return value.tolist()
    raise TypeError(_unknown(type(value)))


def _from_plain(kind: type, value: Any) -> Vector:
    if kind is not Vector:
        raise TypeError(_unknown(kind))
    return Vector(*pair(value, "a vector"))


def _unknown(kind: type) -> str:
    return f"a {kind.__name__} is not plain data, such as a number, a text, a vector, a container or a @dataclass"


Packet = Hello | Bye | Welcome | Data

encode = msgspec.msgpack.Encoder(enc_hook=_to_plain).encode
_PACKETS: msgspec.msgpack.Decoder[Packet] = msgspec.msgpack.Decoder(Packet)


def decoder_of(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    """A decoder for a game's own values, which may hold vectors."""
    return msgspec.msgpack.Decoder(kind, dec_hook=_from_plain)


def unpack(decoder: msgspec.msgpack.Decoder[T], data: bytes | msgspec.Raw) -> T:
    """Decode what another machine has sent. Bad bytes raise `Malformed`, and nothing else."""
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, OverflowError) as error:
        raise Malformed(printable(str(error))) from None


def decode(datagram: bytes) -> Packet:
    """Raises `Malformed`, and nothing else, for bytes that are no packet."""
    if len(datagram) > LARGEST_DATAGRAM:
        raise Malformed(f"a datagram of {len(datagram):,} bytes")
    return unpack(_PACKETS, datagram)


def checked_credential(text: object, what: str) -> str:
    """Check a password or a version. No error message shows the text."""
    if not isinstance(text, str):
        raise TypeError(f'the {what} must be text, not {type(text).__name__}: give "" for none')
    if len(text) > LONGEST_CREDENTIAL:
        raise ValueError(f"the {what} can have {LONGEST_CREDENTIAL} characters")
    if text.encode(errors="replace").decode() != text:
        raise ValueError(f"the {what} has bytes that are not UTF-8")
    return text


def printable(text: str) -> str:
    """Another machine's text, without the control characters that a terminal would act on."""
    return "".join(filter(str.isprintable, text))
