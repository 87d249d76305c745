"""A tree's state as bytes, for the game's digest."""

import struct
from collections.abc import Iterator

from nodes.tree.node import Node

_NUMBERS = struct.Struct("<11d")


def state_of(root: Node) -> bytes:
    return b"".join(_parts(root))


def _parts(node: Node) -> Iterator[bytes]:
    if node.cosmetic:
        return
    own = (type(node).__name__, node.name, node._enabled, node._visible, node._pauses, node._groups)
    yield repr((*own, node._own_state(), node._act(node.digest_state))).encode(errors="backslashreplace")
    yield _NUMBERS.pack(*node._values_at(None), node._z, node._clock)
    for child in node._children:
        yield from _parts(child)
    yield b")"
