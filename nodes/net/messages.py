"""What a server and its clients tell each other."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

REDUNDANCY = 8
"""A message carries this many of the latest commands, unless the server is known to have them."""
SUBTICKS = 256
"""The parts of a tick in which a client says what it was showing."""
BASELINES = 64
"""For how many ticks both sides keep a snapshot, for later ones to be told as differences from."""

Count = Annotated[int, Meta(ge=0, le=2**48)]


class SnapshotMessage(Struct, array_like=True, tag=0, omit_defaults=True):
    tick: Count
    age: Count
    """How many ticks older its baseline is, or 0 if it has none."""
    delta: Raw
    own: Raw
    """The delta of the state of the client's own avatar."""
    batches: Count
    """How many have been sent to this client so far."""
    last: bool = False


class SignalEvent(Struct, array_like=True, omit_defaults=True):
    node: Count
    signal: Count
    value: Raw
    record: list[int | bytes] = []
    """The node as a delta from nothing, if it has been destroyed or the client may never have seen it."""
    command: Count = 0
    """The number of the client's own command, if it was the step for that which emitted it."""


class EventBatch(Struct, array_like=True, tag=1):
    """Broadcasts that were emitted after the tick before."""

    tick: Count
    events: list[SignalEvent]


class InputCommand(Struct, array_like=True):
    seen: Count
    """What the client was showing of the others, in subticks."""
    command: Raw


class InputBatch(Struct, array_like=True, tag=0):
    acknowledged: Count
    """The newest snapshot that the client has."""
    avatar: Count
    newest: Count
    """The number of the last of `orders`. They are counted from 1, whatever the avatar."""
    orders: Annotated[list[InputCommand], Meta(max_length=REDUNDANCY)]


class RequestMessage(Struct, array_like=True, tag=1):
    node: Count
    signal: Count
    value: Raw


FromServer = SnapshotMessage | EventBatch
FromClient = InputBatch | RequestMessage
