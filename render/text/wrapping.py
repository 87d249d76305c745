"""Breaking a paragraph into lines that fit a width."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from render.text.segments import SPACES, break_places, grapheme_bounds
from render.text.shaping import Paragraph, ShapedLine

_SLACK = 0.25
"""In ems: how much narrower a stretch may turn out as a line than it was within its paragraph."""


def wrap(paragraph: Paragraph) -> list[ShapedLine]:
    """Fill each line in turn. Only a word that fits on no line is cut, and a grapheme never is."""
    text, width = paragraph.text, paragraph.style.width
    whole = paragraph.whole()
    if width is None or whole.width <= (width := width + 1e-6):
        return [whole]
    advances = [0.0] * len(text)
    for _, glyphs in whole.runs:
        for _, index, advance, _, _ in glyphs:
            advances[index] += advance
    graphemes = grapheme_bounds(text)
    words = sorted(set(break_places(text)).intersection(graphemes))
    lines, start = [], 0
    while start < len(text):
        guesses = _guess_widths(paragraph, advances, start, width + _SLACK * paragraph.style.size)
        line = (
            _longest(paragraph, start, words, guesses, width)
            or _longest(paragraph, start, graphemes, guesses, width)
            or _shortest(paragraph, start, graphemes)
        )
        lines.append(line)
        start = line.end
    return lines


def _guess_widths(paragraph: Paragraph, advances: list[float], start: int, limit: float) -> list[float]:
    """About how wide a line of 0, 1, 2... characters from `start` would be, as far as `limit`."""
    text, widths, pen = paragraph.text, [0.0], 0.0
    for index in range(start, len(text)):
        char = text[index]
        pen += paragraph.tab_after(pen) if char == "\t" else advances[index]
        if char in SPACES:
            widths.append(widths[-1])
        elif pen <= limit:
            widths.append(pen)
        else:
            break
    return widths


def _longest(
    paragraph: Paragraph, start: int, ends: Sequence[int], guesses: list[float], width: float
) -> ShapedLine | None:
    """The longest line that stops at one of `ends` and fits. Kerning, ligatures and a hyphen make shaping the judge."""
    too_wide = math.inf
    for end in reversed(ends[bisect_right(ends, start) : bisect_right(ends, start + len(guesses) - 1)]):
        if guesses[end - start] < too_wide:
            line = paragraph.line(start, end, hang=True)
            if line.width <= width:
                return line
            too_wide = guesses[end - start]
    return None


def _shortest(paragraph: Paragraph, start: int, graphemes: Sequence[int]) -> ShapedLine:
    """One grapheme that is too wide, with the spaces after it."""
    at = bisect_right(graphemes, start)
    while at + 1 < len(graphemes) and paragraph.text[graphemes[at + 1] - 1] in SPACES:
        at += 1
    return paragraph.line(start, graphemes[at], hang=True)
