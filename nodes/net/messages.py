"""What a server and its clients tell each other."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

REDUNDANCY = 8
"""A client repeats up to this many of its latest commands, until the server is known to have them."""
SUBTICKS = 256
"""A client says which moment it was showing to this fraction of a tick."""
BASELINES = 64
"""For how many ticks both sides keep a snapshot, as a baseline for later deltas."""

Count = Annotated[int, Meta(ge=0, le=2**48)]


class SnapshotMessage(Struct, array_like=True, tag=0, omit_defaults=True):
    tick: Count
    age: Count
    """How many ticks older its baseline is, or 0 if it has none."""
    delta: Raw
    own: Raw
    """The delta of the state of the client's own avatar."""
    batches: Count
    """How many batches of events have been sent to this client so far."""
    last: bool = False


class SignalEvent(Struct, array_like=True, omit_defaults=True):
    node: Count
    signal: Count
    value: Raw
    record: list[int | bytes] = []
    """The node as a delta from nothing, if it has been destroyed or the client may never have seen it."""
    command: Count = 0
    """If the step for one of this client's commands emitted the signal, that command's number."""


class EventBatch(Struct, array_like=True, tag=1):
    """The broadcasts that were emitted since the previous tick."""

    tick: Count
    events: list[SignalEvent]


class InputCommand(Struct, array_like=True):
    seen: Count
    """The moment at which the client was showing the other nodes, in subticks."""
    command: Raw


class InputBatch(Struct, array_like=True, tag=0):
    acknowledged: Count
    """The newest snapshot that the client has."""
    avatar: Count
    newest: Count
    """The number of the last of `commands`. A client counts them from 1, across all of its avatars."""
    commands: Annotated[list[InputCommand], Meta(max_length=REDUNDANCY)]


class RequestMessage(Struct, array_like=True, tag=1):
    node: Count
    signal: Count
    value: Raw


FromServer = SnapshotMessage | EventBatch
FromClient = InputBatch | RequestMessage
