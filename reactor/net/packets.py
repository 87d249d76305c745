"""What one datagram holds, as MessagePack."""

from enum import IntEnum
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from reactor.net.errors import Malformed
from reactor.net.transport import LARGEST_DATAGRAM
from reactor.plain import from_plain, to_plain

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


Packet = Hello | Bye | Welcome | Data

encode = msgspec.msgpack.Encoder(enc_hook=to_plain).encode
_PACKETS: msgspec.msgpack.Decoder[Packet] = msgspec.msgpack.Decoder(Packet)
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError, OverflowError)
"""All that msgspec raises for bytes that it cannot decode."""


def decoder_of(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    """A decoder for a game's own values, which may hold vectors."""
    return msgspec.msgpack.Decoder(kind, dec_hook=from_plain)


def decode(datagram: bytes) -> Packet:
    """Raises `Malformed`, and nothing else, for bytes that are no packet."""
    if len(datagram) > LARGEST_DATAGRAM:
        raise Malformed(f"a datagram of {len(datagram):,} bytes")
    try:
        return _PACKETS.decode(datagram)
    except UNREADABLE as error:
        raise Malformed(str(error)) from None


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
