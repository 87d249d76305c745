"""The style in which a text is laid out."""

from typing import Literal, NamedTuple

from render.text.font import Font

Align = Literal["left", "center", "right", "start", "end", "justify"]
Direction = Literal["auto", "ltr", "rtl"]


class TextStyle(NamedTuple):
    """All that decides where a text's glyphs go."""

    fonts: tuple[Font, ...]
    """The fonts, in order of preference. The first gives the least height of a line."""
    size: float = 24
    """Pixels to the em."""
    width: float | None = None
    """Lines wrap at this, and are aligned within it."""
    align: Align = "start"
    direction: Direction = "auto"
    line_spacing: float = 1
    language: str | None = None
    anchor: tuple[float, float] = (0, 0)
    """The point of the text's box that is at (0, 0), from (0, 0), its top left, to (1, 1)."""
