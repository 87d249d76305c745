"""The three ways in which a body can move."""

from enum import Enum


class Motion(Enum):
    """What moves a body."""

    STATIC = 0
    """Nothing, short of a teleport."""
    KINEMATIC = 1
    """Only the velocity that it is given. It pushes dynamic bodies and is never pushed."""
    DYNAMIC = 2
    """Gravity, forces, impulses and contacts."""
