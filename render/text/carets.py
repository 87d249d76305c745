"""Between indices into a text and places in its layout: carets, clicks, selections and steps."""

import functools
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from render.text.lines import GraphemeBox, TextLine
from render.text.segments import grapheme_bounds, word_bounds


class Rectangle(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Caret(NamedTuple):
    """A place for a caret. The index at which a line wraps has two."""

    index: int  # type: ignore[assignment]  # it hides a tuple's method
    upstream: bool = False
    """Whether it stands at the end of the line that wraps there, and not at the start of the next."""


class Carets:
    """An index is a place between characters, from 0 to the text's length, as in a slice.

    One outside the text counts as its nearer end, and one inside a grapheme as the grapheme's start.
    """

    def __init__(self, text: str, lines: list[TextLine], limits: tuple[float, float] | None) -> None:
        self._text = text
        self._lines = lines
        self._limits = limits
        self._bounds = grapheme_bounds(text)
        self._known_stops: dict[int, dict[int, float]] = {}

    def snap(self, index: int) -> int:
        """The start of the grapheme that `index` is in."""
        return self._bounds[max(0, bisect_right(self._bounds, index) - 1)]

    def line_of(self, index: int, upstream: bool = False) -> int:
        """The number of the index's line. The place where a line wraps belongs to the next, unless `upstream`."""
        index = self.snap(index)
        number = bisect_right(self._lines, index, key=lambda line: line.start) - 1
        return number - 1 if upstream and number and self._lines[number - 1].end == index else number

    def at(self, index: int, upstream: bool = False) -> Rectangle:
        """The caret, which has no width and is as high as a line."""
        number, index = self.line_of(index, upstream), self.snap(index)
        line = self._lines[number]
        is_at_wrap = line.wraps and index == line.end
        x = self._ends(line, line.boxes(self._bounds))[1] if is_at_wrap else self._stops(number)[index]
        return Rectangle(self._within(line, x), line.top, 0.0, line.height)

    def index_at(self, point: Iterable[float]) -> int:
        """The index whose `at(index)` is nearest to `point`, on the line that is nearest."""
        x, y = point
        stops = self._stops(self._line_at(y))
        return min(stops, key=lambda index: abs(stops[index] - x))

    def nearest(self, point: Iterable[float]) -> Caret:
        """The arguments of `at` for the caret that is nearest to `point`, which may be at the end of a wrapped line."""
        x, y = point
        number = self._line_at(y)
        line, stops = self._lines[number], self._stops(number)
        if line.wraps:
            stops = stops | {line.end: self._ends(line, line.boxes(self._bounds))[1]}
        index = min(stops, key=lambda index: abs(stops[index] - x))
        return Caret(index, line.wraps and index == line.end)

    def grapheme_at(self, point: Iterable[float]) -> int | None:
        """The start of the grapheme whose room on its line has `point`, or None if it is beside the text."""
        x, y = point
        line = self._lines[self._line_at(y)]
        if 0 <= x - line.left < line.width and 0 <= y - line.top < line.height:
            return next((box.start for box in line.boxes(self._bounds) if box.left <= x < box.right), None)
        return None

    def selection(self, start: int, end: int) -> list[Rectangle]:
        """What covers the characters between two indices. Mixed directions can give a line several rectangles."""
        start, end = sorted((self.snap(start), self.snap(end)))
        rectangles = []
        for line in self._lines[self.line_of(start) : self.line_of(end) + 1]:
            spans: list[list[float]] = []
            for box in line.boxes(self._bounds):
                if start <= box.start < end:
                    if spans and spans[-1][1] == box.left:
                        spans[-1][1] = box.right
                    else:
                        spans.append([box.left, box.right])
            for span in spans:
                left, right = (self._within(line, x) for x in span)
                if right > left:
                    rectangles.append(Rectangle(left, line.top, right - left, line.height))
        return rectangles

    def before(self, index: int) -> int:
        """One grapheme towards the start of the text."""
        return self.snap(self.snap(index) - 1)

    def after(self, index: int) -> int:
        """One grapheme towards the end of the text."""
        return self._bounds[min(bisect_right(self._bounds, max(0, index)), len(self._bounds) - 1)]

    def left_of(self, index: int) -> int:
        """One grapheme to the left on the screen, or else onto the neighbouring line."""
        return self._beside(index, -1)

    def right_of(self, index: int) -> int:
        """One grapheme to the right on the screen, or else onto the neighbouring line."""
        return self._beside(index, 1)

    def word_before(self, index: int) -> int:
        """The nearest start of a word before `index`, or 0."""
        at = bisect_left(self._words, index, key=lambda word: word[0])
        return self._words[at - 1][0] if at else 0

    def word_after(self, index: int) -> int:
        """The nearest end of a word after `index`, or the text's length."""
        at = bisect_right(self._words, index, key=lambda word: word[1])
        return self._words[at][1] if at < len(self._words) else len(self._text)

    def word_at(self, index: int) -> tuple[int, int]:
        """What a double click selects: the word that `index` touches, or else the spaces or the mark after it."""
        index, bounds = self.snap(index), self._word_bounds
        at = bisect_right(self._words, index, key=lambda word: word[0])
        if at and index <= self._words[at - 1][1]:
            return self._words[at - 1]
        at = min(bisect_right(bounds, index), len(bounds) - 1)
        return bounds[max(0, at - 1)], bounds[at]

    @functools.cached_property
    def _word_bounds(self) -> list[int]:
        return sorted(set(word_bounds(self._text)).intersection(self._bounds))

    @functools.cached_property
    def _words(self) -> list[tuple[int, int]]:
        spans = pairwise(self._word_bounds)
        return [(start, end) for start, end in spans if any(map(str.isalnum, self._text[start:end]))]

    def _line_at(self, y: float) -> int:
        """The line that `y` is least far outside of. Where lines overlap, the one that it is deepest in."""
        outside = [max(line.top - y, y - line.top - line.height) for line in self._lines]
        return outside.index(min(outside))

    @staticmethod
    def _ends(line: TextLine, boxes: list[GraphemeBox]) -> tuple[float, float]:
        """The x at which a line starts and that at which it ends, in its paragraph's direction."""
        left, right = (boxes[0].left, boxes[-1].right) if boxes else (line.left, line.left)
        return (right, left) if line.is_rtl else (left, right)

    def _stops(self, number: int) -> dict[int, float]:
        """The x of each caret on a line, from left to right.

        Where two directions meet, an index has two places. It takes the one beside the less deeply embedded
        character, and the line's two ends keep to the paragraph's direction, so no two indices share a place.
        """
        if number not in self._known_stops:
            line = self._lines[number]
            boxes = line.boxes(self._bounds)
            first, last = self._ends(line, boxes)
            stops = {line.start: first}
            for one, other in pairwise(sorted(boxes)):
                stops[other.start] = one.trailing if one.level < other.level else other.leading
            if not line.wraps:
                stops[line.end] = last
            order = -1 if line.is_rtl else 1
            self._known_stops[number] = dict(sorted(stops.items(), key=lambda stop: (stop[1], stop[0] * order)))
        return self._known_stops[number]

    def _beside(self, index: int, side: int) -> int:
        index, number = self.snap(index), self.line_of(index)
        line, stops = self._lines[number], list(self._stops(number))
        if 0 <= (at := stops.index(index) + side) < len(stops):
            return stops[at]
        if (side > 0) == line.is_rtl:
            return self.before(line.start)
        return self._lines[number + 1].start if number + 1 < len(self._lines) else index

    def _within(self, line: TextLine, x: float) -> float:
        """Spaces that hang outside the box take no caret with them."""
        if self._limits is None:
            return x
        return min(max(x, min(self._limits[0], line.left)), max(self._limits[1], line.left + line.width))
