"""Cutting a paragraph into runs of one font, script and direction, and shaping those into lines."""

import functools
import logging
import math
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter

from render.text.segments import SOFT_HYPHEN, SPACES, embedding_levels, grapheme_bounds, is_invisible, script_of
from render.text.style import Span, TextStyle, span_at
from render.text.typeface import ShapedGlyph, TextRun, Typeface

MOST_REPORTED = 1_000
"""How many missing characters are reported in all, since a player may type any."""
_MOST_LISTED = 8
_SPACES_IN_A_TAB = 4
_AS_TEXT, _AS_EMOJI = "\ufe0e", "\ufe0f"
_END, _ADVANCE = itemgetter(1), itemgetter(2)

log = logging.getLogger("reactor")
_reported: set[str] = set()


def advance_of(glyphs: list[ShapedGlyph]) -> float:
    return math.fsum(map(_ADVANCE, glyphs))


@dataclass(slots=True)
class ShapedLine:
    """The glyphs of one line. Indices count from the start of its paragraph."""

    start: int
    end: int
    hangs_from: int
    """The spaces from here on lie outside its width."""
    runs: list[tuple[TextRun, list[ShapedGlyph]]]
    """The runs from left to right, each with its glyphs from left to right."""
    width: float
    hanging: float


class Paragraph:
    """The characters between two line breaks, which start at `offset` in the text that `spans` describe."""

    def __init__(self, text: str, offset: int, style: TextStyle, spans: Sequence[Span]) -> None:
        self.text, self.style, self._offset, self._spans = text, style, offset, spans
        self.level, levels = embedding_levels(text, style.direction)
        self._borders: list[int] = []
        is_latin = levels is None and text.isprintable() and (text.isascii() or max(text) < "\u0250")
        self._runs = (is_latin and self._cut_latin()) or self._cut(levels or [0] * len(text))

    def whole(self) -> ShapedLine:
        """Shape all of it as one line."""
        end = len(self.text)
        return self.line(0, end, hang=False) if self.text[-1:] in SPACES else self._shaped(self._runs, 0, end, end)

    def line(self, start: int, end: int, hang: bool) -> ShapedLine:
        """Shape the characters from `start` to `end` as a line. With `hang`, its last spaces add no width."""
        spaces_from = start + len(self.text[start:end].rstrip(SPACES))
        hyphenated = end < len(self.text) and self.text[end - 1] == SOFT_HYPHEN
        runs = self._runs_in(start, end - 1 if hyphenated else spaces_from)
        if hyphenated:
            level, (_, fonts, size, _) = runs[-1].level if runs else self.level, self._span_at(end - 1)
            runs.append(TextRun(end - 1, end, _font_for("-", fonts) or fonts[0], size, None, level))
        elif spaces_from < end:  # they run as the paragraph does (rule L1)
            runs += [run._replace(level=self.level) for run in self._runs_in(spaces_from, end)]
        return self._shaped(runs, start, end, spaces_from if hang else end, hyphenated)

    def tab_after(self, pen: float) -> float:
        """The distance from `pen` to the next tab stop."""
        stop = _SPACES_IN_A_TAB * self.style.fonts[0].space * self.style.size
        return stop - (pen + 1e-6) % stop + 1e-6

    def _shaped(
        self, runs: list[TextRun], start: int, end: int, hangs_from: int, hyphenated: bool = False
    ) -> ShapedLine:
        text, language, borders = self.text, self.style.language, self._borders
        shaped, width, hanging = [], 0.0, 0.0
        for run in runs:
            if run.font is None:
                glyphs = [(0, run.start, self.tab_after(width + hanging) if text[run.start] == "\t" else 0.0, 0.0, 0.0)]
            elif hyphenated and run is runs[-1]:
                hyphen = run.font.shape("-", run._replace(start=0, end=1), language, ())
                glyphs = [(number, run.start, advance, right, down) for number, _, advance, right, down in hyphen]
            else:
                inner = borders and borders[bisect_right(borders, run.start) : bisect_left(borders, run.end)]
                glyphs = run.font.shape(text, run, language, inner)
            if run.start < hangs_from:
                width += advance_of(glyphs)
            else:
                hanging += advance_of(glyphs)
            shaped.append((run, glyphs))
        return ShapedLine(start, end, hangs_from, _in_visual_order(shaped) if runs[1:] else shaped, width, hanging)

    def _span_at(self, index: int) -> Span:
        return self._spans[0] if len(self._spans) == 1 else span_at(self._spans, self._offset + index)

    def _cut_latin(self) -> list[TextRun] | None:
        """As `_cut`, a span at a time. None if the first font of a span lacks some of it."""
        text, start = self.text, 0
        runs: list[TextRun] = []
        borders = []
        while start < len(text):
            end, fonts, size, _ = self._span_at(start)
            end, font = min(end - self._offset, len(text)), fonts[0]
            if not font.covers(text[start:end]):
                return None
            if runs:
                borders.append(start)
                if runs[-1].font is font and runs[-1].size == size:
                    start = runs.pop().start
            runs.append(TextRun(start, end, font, size, "Latn", 0))
            start = end
        self._borders = borders
        return runs

    def _cut(self, levels: list[int]) -> list[TextRun]:
        """Spans of one font and size share a run, so letters join and are kerned across a change of colour."""
        text, (span_end, fonts, size, _) = self.text, self._span_at(0)
        script = next(filter(None, map(script_of, text)), None)
        starts: list[tuple[int, tuple[Typeface | None, float, str | None, int]]] = []
        font: Typeface | None = None
        missing = []
        for start, end in pairwise(grapheme_bounds(text)):
            char = text[start]
            script = script_of(char) or script
            if self._offset + start >= span_end:
                font, (span_end, fonts, size, _) = None, self._span_at(start)
                self._borders.append(start)
            if unicodedata.category(char) == "Cc":
                font = None
            elif font is None or end - start > 1 or not is_invisible(char):
                found = _font_for(text[start:end], fonts)
                font = found or fonts[0]
                if found is None:
                    missing.append(char)
            kind = font, size, script, levels[start]
            if font is None or not starts or starts[-1][1] != kind:
                starts.append((start, kind))
        if missing:
            _report(missing, text)
        ends = [*(start for start, _ in starts[1:]), len(text)]
        return [TextRun(start, end, *kind) for (start, kind), end in zip(starts, ends, strict=False)]

    def _runs_in(self, start: int, end: int) -> list[TextRun]:
        if start >= end:
            return []
        runs = self._runs
        runs = runs[bisect_right(runs, start, key=_END) : bisect_right(runs, end - 1, key=_END) + 1]
        return [TextRun(max(start, run.start), min(end, run.end), *run[2:]) for run in runs]


@functools.lru_cache(maxsize=8_192)
def _font_for(grapheme: str, fonts: tuple[Typeface, ...]) -> Typeface | None:
    """The first font that has the whole grapheme, or else the first that has its base character."""
    choices = list(fonts)
    if _AS_EMOJI in grapheme:
        choices.sort(key=lambda font: not font.is_colored)
    elif _AS_TEXT in grapheme or grapheme.isascii():  # emoji fonts have digits and a wide space
        choices.sort(key=lambda font: font.is_colored and font is not fonts[0])
    return next((font for part in (grapheme, grapheme[0]) for font in choices if font.covers(part)), None)


def _report(missing: list[str], text: str) -> None:
    """Warn of the characters that no font has, and of each only once."""
    if len(_reported) < MOST_REPORTED and (new := [char for char in dict.fromkeys(missing) if char not in _reported]):
        _reported.update(new)
        listed = ", ".join(f"{char!r} (U+{ord(char):04X})" for char in new[:_MOST_LISTED])
        more = f" and {len(new) - _MOST_LISTED} more" if len(new) > _MOST_LISTED else ""
        log.warning("no font has a glyph for %s%s, in %r: name one in `fallbacks`", listed, more, text[:40])


def _in_visual_order(runs: list[tuple[TextRun, list[ShapedGlyph]]]) -> list[tuple[TextRun, list[ShapedGlyph]]]:
    """From the deepest level up, reverse each stretch of runs that lies at least that deep (rule L2)."""
    for level in range(max([run.level for run, _ in runs], default=0), 0, -1):
        stretches = groupby(runs, lambda item: item[0].level >= level)  # noqa: B023 (used up at once)
        runs = [item for deep, stretch in stretches for item in list(stretch)[:: -1 if deep else 1]]
    return runs
