"""What a region does to the bodies in it."""

from typing import Final

from physics import arguments
from physics.arguments import Number, Pair


class Field:
    """Given to a trigger body, it acts on each dynamic body for as long as the two overlap.

    `gravity`, in lengths a second squared, replaces the world's. `viscosity`, per second, pulls a body's velocity
    toward `wind`, in lengths a second. Where regions overlap, the newest one's gravity holds and the winds all blow,
    except that fields with the same settings count once.
    """

    def __init__(self, *, gravity: Pair | None = None, wind: Pair = (0.0, 0.0), viscosity: Number = 0.0) -> None:
        self.gravity: Final = None if gravity is None else arguments.pair("gravity", gravity)
        self.wind: Final = arguments.pair("wind", wind)
        self.viscosity: Final = arguments.non_negative("viscosity", viscosity)

    def _is_like(self, other: "Field") -> bool:
        return self.viscosity == other.viscosity and self.wind == other.wind and self.gravity == other.gravity

    def __repr__(self) -> str:
        return f"Field(gravity={self.gravity}, wind={self.wind}, viscosity={self.viscosity:g})"
