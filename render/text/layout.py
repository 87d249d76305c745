"""Setting a text: where its lines and glyphs go."""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from render.text.carets import Carets
from render.text.lines import TextLine
from render.text.segments import paragraphs
from render.text.shaping import Paragraph, ShapedLine
from render.text.style import Span, TextStyle, span_at
from render.text.typeface import Typeface
from render.text.wrapping import wrap

_LONGEST_CACHED = 500
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRETCHY = " \xa0"
_SIDES = {"left": (0, 0), "center": (0.5, 0.5), "right": (1, 1), "start": (0, 1), "end": (1, 0), "justify": (0, 1)}
"""The share of the spare width that lies left of a line, if it runs left to right and if it runs right to left."""


class PlacedGlyph(NamedTuple):
    """A glyph in its place."""

    font: Typeface
    glyph: int
    x: float
    y: float
    character: int
    """The index of the first character that it stands for."""


@dataclass(eq=False)
class Layout:
    """A text, set in a style. Places are measured from the style's anchor."""

    text: str
    style: TextStyle
    spans: tuple[Span, ...]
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

    def link_at(self, point: Iterable[float], shown: int) -> str | None:
        """The link of the span at a point, among the first `shown` characters."""
        index = self.carets.grapheme_at(point)
        return None if index is None or index >= shown else span_at(self.spans, index).ink.link

    def at_width(self, width: float | None) -> "Layout":
        """The same text, wrapped at another width."""
        is_same = width == self.style.width
        return self if is_same else lay_out(self.text, self.style._replace(width=width), self.spans)

    def excerpt(self, pieces: Iterable[tuple[int, int, str]], width: float | None) -> "Layout":
        """Lay out pieces of the text in their own styles. Each is a start, an end, and a text that follows it."""
        text, spans = "", []
        for start, end, suffix in pieces:
            shift = len(text) - start
            text += self.text[start:end] + suffix
            spans += [span._replace(end=span.end + shift) for span in self.spans if start < span.end < end]
            spans.append(span_at(self.spans, max(start, end - 1))._replace(end=len(text)))
        return lay_out(text, self.style._replace(width=width), spans)


def lay_out(text: str, style: TextStyle, spans: Sequence[Span] = ()) -> Layout:
    """Shape and wrap a text as a label would, which is how to measure one. Without `spans`, all of it has `style`."""
    return (_cached_lay_out if len(text) <= _LONGEST_CACHED else _lay_out)(text, style, tuple(spans))


def _lay_out(text: str, style: TextStyle, spans: tuple[Span, ...]) -> Layout:
    fonts, size, wrap_at, align, _, spacing, _, (across, down) = style
    if spans and spans[-1].end != len(text):
        raise ValueError(f"the last span ends at {spans[-1].end}, and not with the text, at {len(text)}")
    spans = spans or (Span(len(text), fonts, size),)
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)
    rows = []
    y = widest = height = 0.0
    for offset, part in paragraphs(text):
        paragraph = Paragraph(part, offset, style, spans)
        for shaped in wrap(paragraph):
            wraps = shaped.end < len(part)
            if wraps and align == "justify" and wrap_at is not None:
                _justify(shaped, part, wrap_at)
            ascent, tall = _ascent_and_height(shaped, fonts[0], size)
            rows.append((offset, shaped, paragraph.level == 1, wraps, y, ascent, tall))
            if y + tall > height and (part or offset < len(text)):
                height = y + tall
            if shaped.width > widest:
                widest = shaped.width
            y += tall * spacing
    width = widest if wrap_at is None else wrap_at
    left, top = -width * across, -(height or tall) * down
    lines = []
    for offset, shaped, is_rtl, wraps, y, ascent, tall in rows:
        x, y = left + (width - shaped.width) * _SIDES[align][is_rtl], top + y
        start, end = offset + shaped.start, offset + shaped.end
        lines.append(TextLine(start, end, x, y, shaped.width, tall, y + ascent, is_rtl, wraps, shaped))
    return Layout(text, style, spans, lines, left, top, width, height)


_cached_lay_out = functools.lru_cache(maxsize=256)(_lay_out)


def _ascent_and_height(line: ShapedLine, first: Typeface, size: float) -> tuple[float, float]:
    """The first font's measures, grown above and below the baseline to hold each other font and size in the line."""
    ascent, height = first.ascent * size, first.line_height * size
    for run, _ in line.runs:
        if (font := run.font) is not None and (font is not first or run.size != size):
            below = max(height - ascent, (font.line_height - font.ascent) * run.size)
            ascent = max(ascent, font.ascent * run.size)
            height = ascent + below
    return ascent, height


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
