"""Fonts as assets, and the style of a text."""

import os
import re
from collections.abc import Iterable
from typing import Literal

from nodes.core.asset import Asset
from nodes.core.checks import between, one_of
from reactor import AssetError, AssetPath, current_runtime
from render.text import Align, Font, default_font, load_font

Anchor = Literal["top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"]

ANCHORS = {
    f"{row}_{column}".strip("_") or "center": (x, y)
    for row, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for column, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}
LONGEST_TEXT = 100_000
_COLLECTION_MEMBER = re.compile(r"(.*\.[ot]tc)#(\d+)", re.IGNORECASE)

checked_anchor = one_of(list(ANCHORS))
checked_font_size = between(0.001, 100_000)


class FontFile:
    """A font's asset. `name.ttc#2` is the third font of a collection."""

    def __init__(self, path: AssetPath) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"a font is the path of one file, not {path!r}. Further fonts go in `fallbacks`.")
        self.path = path
        member = _COLLECTION_MEMBER.fullmatch(os.fspath(path))
        self._asset = Asset(member[1] if member else path, "font", load_font)
        self._index = int(member[2]) if member else 0
        if current_runtime() is not None:
            self.get()

    def get(self) -> Font:
        try:
            return self._asset.get().variant(self._index)
        except ValueError as error:
            raise AssetError(f'cannot read the font "{self.path}": {error}') from None


def font_stack(font: FontFile | None, fallbacks: Iterable[FontFile], weight: float | None) -> tuple[Font, ...]:
    """The fonts to try for each character, in turn. The default font comes last."""
    first = default_font() if font is None else font.get()
    fonts = dict.fromkeys([first, *(file.get() for file in fallbacks), default_font()])
    return tuple(each.variant(weight=weight) for each in fonts)


def align_at(anchor: Anchor, width: float | None) -> Align:
    """The alignment that keeps lines to the anchor's side."""
    sides: dict[float, Align] = {0: "left" if width is None else "start", 0.5: "center", 1: "right"}
    return sides[ANCHORS[anchor][0]]


def checked_text(value: object, name: str) -> str:
    if len(text := str(value)) > LONGEST_TEXT:
        raise ValueError(f"a label holds at most {LONGEST_TEXT:,} characters, not {len(text):,}")
    return text
