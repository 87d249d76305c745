"""Naming the first thing on which a client and its server disagree."""

from dataclasses import dataclass
from typing import Any

from nodes.core.paths import path_of
from nodes.net.avatar import MOTION, STATUS, Avatar
from nodes.net.deltas import Record


@dataclass(frozen=True)
class Difference:
    """A value on which a client and the server disagree."""

    node: str
    """The node's path."""
    field: str
    client: object
    server: object
    tick: int
    """The server's tick."""

    def __str__(self) -> str:
        return (
            f"{self.field} of {self.node} is {self.client!r} on the client and {self.server!r} on the server, "
            f"at tick {self.tick}"
        )


def state_difference(
    avatar: Avatar[Any], ours: Record, theirs: Record, tick: int, tolerance: float
) -> Difference | None:
    """The first difference between two states of an avatar. Its own properties come first, as the likelier cause."""
    named: list[tuple[str, Any, Any, bool]] = [
        (field.name, field.unpack(ours[slots]), field.unpack(theirs[slots]), field.is_continuous)
        for field, slots in avatar._record_layout_.predicted
    ]
    for index, (name, step) in enumerate(zip(MOTION, avatar._record_layout_.motion_precisions, strict=True)):
        named.append((name, ours[index] * step, theirs[index] * step, True))
    named += ((name, ours[index], theirs[index], False) for index, name in enumerate(STATUS, len(MOTION)))
    for name, client, server, is_continuous in named:
        if distance(client, server) > tolerance if is_continuous else client != server:
            return Difference(path_of(avatar), name, client, server, tick)
    return None


def distance(a: Any, b: Any) -> float:
    """The greatest difference between two numbers, or between the parts of two vectors."""
    return float(abs(a - b) if isinstance(a, float) else max(abs(x - y) for x, y in zip(a, b, strict=True)))
