"""Delta compression: encoding one table of records as its difference from another.

A delta is a flat list. It starts with the count and the ids of the records that are gone. Each changed record then has
the step from the previous id, its class if it is new, a mask of the slots that differ, and those slots. A number is
sent as its difference.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from reactor import net
from reactor.net import Malformed

Slot = int | bytes
"""What is compared and sent: a number of steps of some precision, or a packed value."""
Record = tuple[Any, ...]
"""A node's slots, and last the number of its class."""
Table = dict[int, Record]
"""By the nodes' ids."""

MOST_SLOTS = 63
LARGEST_SLOT = 2**60
"""The difference between two slots still fits in 64 bits."""

_DECODER: msgspec.msgpack.Decoder[list[Slot]] = msgspec.msgpack.Decoder(list[Slot])


def difference(before: Table, after: Table, blanks: Sequence[Record]) -> list[Slot]:
    """A new record is encoded as its difference from its class's blank record."""
    gone = [id for id in before if id not in after]
    delta: list[Slot] = [len(gone), *gone]
    last = 0
    for id, record in after.items():
        old = before.get(id)
        if old is record or old == record:
            continue
        delta.append(id - last)
        last = id
        if old is None:
            old = blanks[record[-1]]
            delta.append(record[-1])
        mask_at, mask, bit = len(delta), 0, 1
        delta.append(0)
        for was, now in zip(old, record, strict=True):
            if was != now:
                mask |= bit
                delta.append(now - was if type(now) is int else now)
            bit <<= 1
        delta[mask_at] = mask
    return delta


def pack(delta: list[Slot]) -> msgspec.Raw:
    return msgspec.Raw(msgspec.msgpack.encode(delta))


def unpack(packed: msgspec.Raw | bytes) -> list[Slot]:
    return net.unpack(_DECODER, packed)


def patched(before: Table, delta: list[Slot], blanks: Sequence[Record]) -> Table:
    """Apply a delta to a table. A delta that does not fit raises `Malformed`, and nothing else."""
    table, items, id = dict(before), iter(delta), 0
    for _ in range(_whole(items)):
        if table.pop(_whole(items), None) is None:
            raise Malformed("the end of a node that is not there")
    for step in items:
        if not isinstance(step, int):
            raise Malformed("a node with no id")
        id += step
        if (old := table.get(id)) is None:
            if not 0 <= (kind := _whole(items)) < len(blanks):
                raise Malformed("a node of no known kind")
            old = blanks[kind]
        record, mask, index = list(old), _whole(items), 0
        if not 0 <= mask < 1 << len(record) - 1:
            raise Malformed("more slots than the node has")
        while mask:
            if mask & 1:
                if type(slot := next(items, None)) is not type(record[index]):
                    raise Malformed("a slot of the wrong type")
                record[index] = record[index] + slot if type(slot) is int else slot
            mask >>= 1
            index += 1
        table[id] = tuple(record)
    return table


def _whole(items: Iterator[Slot]) -> int:
    if not isinstance(item := next(items, None), int):
        raise Malformed("a delta that breaks off")
    return item
