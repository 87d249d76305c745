"""What bodies tell scripts."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from reactor import Vector

if TYPE_CHECKING:
    from nodes.bodies.body import Body


@dataclass(frozen=True)
class Contact:
    """The value of a body's signals, as things were before any script ran."""

    other: "Body"
    point: Vector
    """In the world."""
    normal: Vector
    """Of length 1, pointing from `other` at the receiver."""
    relative_velocity: Vector
    """The receiver's velocity minus `other`'s."""
