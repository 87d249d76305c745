"""The style in which a text is laid out."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Literal, NamedTuple

from render.text.typeface import Typeface

Align = Literal["left", "center", "right", "start", "end", "justify"]
Direction = Literal["auto", "ltr", "rtl"]
RGBA = tuple[float, float, float, float]
_END = itemgetter(0)


class TextStyle(NamedTuple):
    """All that decides where a text's glyphs go."""

    fonts: tuple[Typeface, ...]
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


class Sway(NamedTuple):
    """How far and how often an effect moves glyphs."""

    pixels: float
    per_second: float


class Ink(NamedTuple):
    """How the glyphs of a span are drawn, which moves no other glyph."""

    color: RGBA | None = None
    """In place of the text's own colour, whose alpha still counts."""
    underline: bool = False
    strikethrough: bool = False
    wave: Sway | None = None
    shake: Sway | None = None
    link: str | None = None


class Span(NamedTuple):
    """The style of the characters from the end of the span before it to its own. A plain text has one span."""

    end: int
    fonts: tuple[Typeface, ...]
    size: float
    ink: Ink = Ink()


def span_at(spans: Sequence[Span], index: int) -> Span:
    """The span that has a character. An index beyond the text gives the last."""
    return spans[bisect_right(spans, index, hi=len(spans) - 1, key=_END)]
