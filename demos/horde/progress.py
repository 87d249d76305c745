"""All that a dive needs in order to go on another day."""

from dataclasses import dataclass, field

from nodes import CrowdContents
from reactor import Vector

START = (2048, 2048)  # the compass rose in the middle of the lagoon


@dataclass
class Progress:
    seconds: float = 0
    position: Vector = field(default_factory=lambda: Vector(*START))
    air: int = 100
    level: int = 1
    glass: int = 0
    """What has been gathered towards the next level."""
    felled: int = 0
    ranks: dict[str, int] = field(default_factory=lambda: {"Harpoon": 1})
    crowds: dict[str, CrowdContents] = field(default_factory=dict)

    def rank(self, upgrade: str) -> int:
        return self.ranks.get(upgrade, 0)

    @property
    def most_air(self) -> int:
        return 100 + 25 * self.rank("Spare tank")

    @property
    def glass_needed(self) -> int:
        return 3 + 4 * self.level + self.level * self.level * self.level // 5


@dataclass
class Logbook:
    unfinished: Progress | None = None
