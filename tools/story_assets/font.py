"""Cuts Klee One SemiBold down to the characters of the game's texts: `python -m tools.story_assets.font FONT.ttf`."""

import string
import sys
from pathlib import Path

from babel.messages.pofile import read_po
from fontTools import subset
from fontTools.ttLib import TTFont

from reactor import language_name

ASSETS = Path(__file__).resolve().parents[2] / "demos" / "story" / "assets"


def write_font(source: Path) -> None:
    with (ASSETS / "ja.po").open("rb") as file:
        texts = [f"{message.id}{message.string}" for message in read_po(file) if message.id]
    subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=["kern"], name_IDs=["*"]))
    subsetter.populate(text="".join([*texts, string.printable, language_name("ja"), "…"]))
    with TTFont(source, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(ASSETS / "klee.ttf")


if __name__ == "__main__":
    write_font(Path(sys.argv[1]))
