"""Who comes, and when."""

from collections.abc import Mapping
from typing import NamedTuple


class Wave(NamedTuple):
    name: str
    until: float
    """The second of the dive at which it ends."""
    size: int
    """How many it keeps alive."""
    per_second: int
    """How fast they come, until there are so many."""
    toughness: float
    mix: Mapping[str, float]


WAVES = (
    Wave("Something scuttles", 30, 90, 8, 1, {"nipper": 1}),
    Wave("The jellies bloom", 65, 320, 24, 1, {"nipper": 1, "jelly": 2}),
    Wave("A shoal of darters", 100, 600, 40, 1.2, {"nipper": 1, "darter": 3}),
    Wave("The urchins roll in", 135, 1000, 60, 1.6, {"nipper": 3, "jelly": 3, "urchin": 2}),
    Wave("Lights in the deep", 170, 1600, 100, 2.4, {"jelly": 30, "darter": 12, "urchin": 4, "angler": 1}),
    Wave("The red tide", 205, 2400, 180, 3.4, {"nipper": 100, "urchin": 4, "angler": 1}),
    Wave("The whole sea", 240, 3500, 240, 4, {"nipper": 30, "jelly": 30, "darter": 20, "urchin": 10, "angler": 1}),
)
RETINUE = Wave("The Dowager", float("inf"), 120, 12, 3, {"darter": 1})
