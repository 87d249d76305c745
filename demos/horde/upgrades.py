"""What a new level offers."""

from typing import NamedTuple

from demos.horde.weapons import Anchor, Bell, Eel, Harpoon, Puffer, Weapon

TOP_RANK = 5


class Upgrade(NamedTuple):
    name: str
    first: str
    """What its first rank does."""
    later: str
    weapon: type[Weapon] | None = None

    @property
    def icon(self) -> int:
        return UPGRADES.index(self)


UPGRADES = (
    Upgrade("Harpoon", "Flies through all in its way", "One more harpoon, and sharper", Harpoon),
    Upgrade("Anchor", "Two anchors swing round you", "Heavier, on a longer chain", Anchor),
    Upgrade("Bell", "Its toll throws back all near you", "Louder, and heard further off", Bell),
    Upgrade("Eel", "Lightning leaps from foe to foe", "Two more leaps, and stronger", Eel),
    Upgrade("Puffer", "Is lobbed into the crowd, and bursts", "Bigger bursts, more often", Puffer),
    Upgrade("Fins", "Walk faster", "Walk faster still"),
    Upgrade("Lodestone", "Draws sea glass from further off", "Draws it from further still"),
    Upgrade("Spare tank", "Holds 25 more air, and fills you up", "25 more air, and fills you up"),
    Upgrade("Tide watch", "Weapons reload sooner", "Weapons reload sooner still"),
    Upgrade("Shark tooth", "All weapons do 20% more damage", "Another 20% of damage"),
)
