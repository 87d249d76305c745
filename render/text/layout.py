"""Setting a text: where its lines and glyphs go."""

import functools
import re
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from render.text.carets import Carets
from render.text.font import Font
from render.text.lines import TextLine
from render.text.segments import paragraphs
from render.text.shaping import Paragraph, ShapedLine
from render.text.style import TextStyle
from render.text.wrapping import wrap

_LONGEST_CACHED = 500
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRETCHY = " \xa0"
_SIDES = {"left": (0, 0), "center": (0.5, 0.5), "right": (1, 1), "start": (0, 1), "end": (1, 0), "justify": (0, 1)}
"""The share of the spare width that lies left of a line, if it runs left to right and if it runs right to left."""


class PlacedGlyph(NamedTuple):
    """A glyph in its place."""

    font: Font
    glyph: int
    x: float
    y: float
    character: int
    """The index of the first character that it stands for."""


@dataclass(frozen=True, eq=False)
class Layout:
    """A text, set in a style. Places are measured from the style's anchor."""

    text: str
    style: TextStyle
    lines: list[TextLine]
    """At least one line. After a final line break comes an empty line for the caret, which adds no height."""
    left: float
    top: float
    width: float
    """The width of its box: the width that it wraps at, or else that of its widest line."""
    height: float

    @property
    def extent(self) -> tuple[float, float]:
        """The width of its widest line, and its height."""
        return max(line.width for line in self.lines), self.height

    @functools.cached_property
    def glyphs(self) -> list[PlacedGlyph]:
        """The glyphs in their places, line by line and from left to right."""
        placed = []
        for line in self.lines:
            x, y, offset = line.first_pen, line.baseline, line.start - line.shaped.start
            for run, glyphs in line.shaped.runs:
                for glyph, index, advance, right, down in glyphs:
                    if run.font is not None:
                        placed.append(PlacedGlyph(run.font, glyph, x + right, y + down, offset + index))
                    x += advance
        return placed

    @functools.cached_property
    def carets(self) -> Carets:
        """Converts between indices and places, as a text field has to."""
        limits = None if self.style.width is None else (self.left, self.left + self.width)
        return Carets(self.text, self.lines, limits)


def lay_out(text: str, style: TextStyle) -> Layout:
    """Shape and wrap a text as a label would, which is how to measure one."""
    return _cached_lay_out(text, style) if len(text) <= _LONGEST_CACHED else _lay_out(text, style)


def _lay_out(text: str, style: TextStyle) -> Layout:
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)
    rows = []
    for offset, part in paragraphs(text):
        paragraph = Paragraph(part, style)
        for shaped in wrap(paragraph):
            wraps = shaped.end < len(part)
            if wraps and style.align == "justify" and style.width is not None:
                _justify(shaped, part, style.width)
            rows.append((offset, shaped, paragraph.level == 1, wraps))
    ascents, heights = zip(*(_ascent_and_height(row[1], style) for row in rows), strict=True)
    tops = [0.0, *accumulate(each * style.line_spacing for each in heights)]
    count = len(rows) if rows[-1][1].end else len(rows) - 1
    width = max([row[1].width for row in rows]) if style.width is None else style.width
    height = max([tops[number] + heights[number] for number in range(count)], default=0.0)
    left, top = -width * style.anchor[0], -(height or heights[0]) * style.anchor[1]
    lines = []
    for number, (offset, shaped, is_rtl, wraps) in enumerate(rows):
        x, y = left + (width - shaped.width) * _SIDES[style.align][is_rtl], top + tops[number]
        span = offset + shaped.start, offset + shaped.end
        lines.append(TextLine(*span, x, y, shaped.width, heights[number], y + ascents[number], is_rtl, wraps, shaped))
    return Layout(text, style, lines, left, top, width, height)


_cached_lay_out = functools.lru_cache(maxsize=256)(_lay_out)


def _ascent_and_height(line: ShapedLine, style: TextStyle) -> tuple[float, float]:
    """The first font's measures, grown above and below the baseline to hold each fallback that the line uses."""
    first = style.fonts[0]
    ascent, height = first.ascent, first.line_height
    for run, _ in line.runs:
        if (font := run.font) is not None and font is not first:
            below = max(height - ascent, font.line_height - font.ascent)
            ascent = max(ascent, font.ascent)
            height = ascent + below
    return ascent * style.size, height * style.size


def _justify(line: ShapedLine, text: str, width: float) -> None:
    """Share the spare width among the spaces between words."""
    indent = line.end - len(text[line.start : line.end].lstrip())
    gaps = {
        glyph[1]: (glyphs, at)
        for _, glyphs in line.runs
        for at, glyph in enumerate(glyphs)
        if indent <= glyph[1] < line.hangs_from and text[glyph[1]] in _STRETCHY
    }
    if gaps and line.width < width:
        for glyphs, at in gaps.values():
            glyph, index, advance, right, down = glyphs[at]
            glyphs[at] = (glyph, index, advance + (width - line.width) / len(gaps), right, down)
        line.width = width
