"""Cutting a paragraph into runs of one font, script and direction, and shaping those into lines."""

import functools
import math
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from render.text.font import Font
from render.text.segments import SOFT_HYPHEN, SPACES, embedding_levels, grapheme_bounds, is_invisible, script_of
from render.text.style import TextStyle

_CONTEXT = 5
"""HarfBuzz looks this many characters beyond a run, to join letters across its ends."""
_SPACES_IN_A_TAB = 4
_AS_TEXT, _AS_EMOJI = "\ufe0e", "\ufe0f"

ShapedGlyph = tuple[int, int, float, float, float]
"""A glyph's number, the index of its cluster's first character, its advance, and its offset right and down."""


class TextRun(NamedTuple):
    start: int
    end: int
    font: Font | None
    """None for a tab or another control character, which has no glyph."""
    script: str | None
    level: int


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
    def __init__(self, text: str, style: TextStyle) -> None:
        self.text = text
        self.style = style
        self.level, levels = embedding_levels(text, style.direction)
        font = style.fonts[0]
        is_latin = levels is None and text.isprintable() and (text.isascii() or max(text) < "\u0250")
        if is_latin and _all_in(font, text):
            self._runs = [TextRun(0, len(text), font, "Latn", 0)] if text else []
        else:
            self._runs = self._cut(levels or [0] * len(text))
        self._run_ends = [run.end for run in self._runs]

    def line(self, start: int, end: int, hang: bool) -> ShapedLine:
        """Shape the characters from `start` to `end` as a line. With `hang`, its last spaces add no width."""
        spaces_from = start + len(self.text[start:end].rstrip(SPACES))
        hangs_from = spaces_from if hang else end
        hyphenated = end < len(self.text) and self.text[end - 1] == SOFT_HYPHEN
        runs = self._runs_in(start, end - 1 if hyphenated else spaces_from)
        if hyphenated:
            level = runs[-1].level if runs else self.level
            runs.append(TextRun(end - 1, end, _font_for("-", self.style.fonts), None, level))
        elif spaces_from < end:  # they run as the paragraph does (rule L1)
            runs += [run._replace(level=self.level) for run in self._runs_in(spaces_from, end)]
        shaped, width, hanging = [], 0.0, 0.0
        for run in runs:
            if run.font is None:
                advance = self.tab_after(width + hanging) if self.text[run.start] == "\t" else 0.0
                glyphs = [(0, run.start, advance, 0.0, 0.0)]
            else:
                glyphs = self._shape(run, run.font, hyphenated and run is runs[-1])
                advance = math.fsum([glyph[2] for glyph in glyphs])
            if run.start < hangs_from:
                width += advance
            else:
                hanging += advance
            shaped.append((run, glyphs))
        return ShapedLine(start, end, hangs_from, _in_visual_order(shaped), width, hanging)

    def tab_after(self, pen: float) -> float:
        """The distance from `pen` to the next tab stop."""
        stop = _SPACES_IN_A_TAB * self.style.fonts[0].space * self.style.size
        return stop - (pen + 1e-6) % stop + 1e-6

    def _cut(self, levels: list[int]) -> list[TextRun]:
        text, fonts = self.text, self.style.fonts
        script = next(filter(None, map(script_of, text)), None)
        runs: list[TextRun] = []
        font: Font | None = None
        for start, end in pairwise(grapheme_bounds(text)):
            char = text[start]
            script = script_of(char) or script
            if unicodedata.category(char) == "Cc":
                font = None
            elif font is None or end - start > 1 or not is_invisible(char):
                font = _font_for(text[start:end], fonts)
            if font and runs and runs[-1][2:] == (font, script, levels[start]):
                start = runs.pop().start
            runs.append(TextRun(start, end, font, script, levels[start]))
        return runs

    def _runs_in(self, start: int, end: int) -> list[TextRun]:
        if start >= end:
            return []
        runs = self._runs[bisect_right(self._run_ends, start) : bisect_right(self._run_ends, end - 1) + 1]
        return [TextRun(max(start, run.start), min(end, run.end), *run[2:]) for run in runs]

    def _shape(self, run: TextRun, font: Font, as_hyphen: bool) -> list[ShapedGlyph]:
        import uharfbuzz

        first = run.start if as_hyphen else max(0, run.start - _CONTEXT)
        text = "-" if as_hyphen else self.text[first : run.end + _CONTEXT]
        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints(list(map(ord, text)), run.start - first, run.end - run.start)
        buffer.direction = "rtl" if run.level % 2 else "ltr"  # right to left, HarfBuzz mirrors brackets
        buffer.script = run.script or "Zyyy"
        buffer.language = self.style.language or "und"  # never the machine's own
        uharfbuzz.shape(font.shaper, buffer)
        scale = self.style.size / font.units
        return [
            (info.codepoint, first + info.cluster, at.x_advance * scale, at.x_offset * scale, -at.y_offset * scale)
            for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
        ]


def _all_in(font: Font, text: str) -> bool:
    return all(map(font.shaper.get_nominal_glyph, map(ord, set(text))))


@functools.lru_cache(maxsize=8_192)
def _font_for(grapheme: str, fonts: tuple[Font, ...]) -> Font:
    """The first font that has the whole grapheme, or else the first that has its base character."""
    choices = list(fonts)
    if _AS_EMOJI in grapheme:
        choices.sort(key=lambda font: not font.is_colored)
    elif _AS_TEXT in grapheme or grapheme.isascii():  # emoji fonts have digits and a wide space
        choices.sort(key=lambda font: font.is_colored and font is not fonts[0])
    return next((font for part in (grapheme, grapheme[0]) for font in choices if font.covers(part)), fonts[0])


def _in_visual_order(runs: list[tuple[TextRun, list[ShapedGlyph]]]) -> list[tuple[TextRun, list[ShapedGlyph]]]:
    """From the deepest level up, reverse each stretch of runs that lies at least that deep (rule L2)."""
    for level in range(max([run.level for run, _ in runs], default=0), 0, -1):
        stretches = groupby(runs, lambda item: item[0].level >= level)  # noqa: B023 (used up at once)
        runs = [item for deep, stretch in stretches for item in list(stretch)[:: -1 if deep else 1]]
    return runs
