"""A tree's state as bytes, for the game's digest."""

import struct
from collections.abc import Iterator

from nodes.core.node import Node
from render import FLASH

_NUMBERS = struct.Struct("<11d")


def state_of(root: Node) -> bytes:
    return b"".join(_parts(root))


def _parts(node: Node) -> Iterator[bytes]:
    if node.cosmetic:
        return
    own = (type(node).__name__, node.name, node.enabled, node.visible, node._pauses_, sorted(node._groups_))
    yield repr((*own, node._own_state_(), node._act_(node.digest_state))).encode(errors="backslashreplace")
    yield _NUMBERS.pack(*node._values_at_(None)[:FLASH], node.z, node._time_zero_)
    if node._own_clock_ is not None:
        yield repr((node.time_scale, node._hit_stops_, node._own_clock_.now)).encode()
    for child in node._children_:
        yield from _parts(child)
    yield b")"
