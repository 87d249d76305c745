"""What Tomo can carry."""

from dataclasses import dataclass

from reactor import Translatable, tr


@dataclass(frozen=True)
class Item:
    name: Translatable
    about: Translatable
    heals: int = 0


ITEMS = {
    "mallet": Item(tr("Mallet"), tr("Made for rice cakes. In your paw, [action=swing] swings it.")),
    "lantern": Item(tr("Lantern"), tr("Small, warm, and [i]almost[/i] as round as the moon.")),
    "persimmon": Item(tr("Persimmon"), tr("The last of the autumn. It mends [b]one[/b] heart."), heals=1),
    "dumplings": Item(tr("Dumplings"), tr("Three on a stick. They mend [b]three[/b] hearts."), heals=3),
}


def picture_of(item: str) -> str:
    return f"{item}@2x.png"
