"""A line of a layout, and the room that each grapheme takes on it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from render.text.shaping import ShapedLine


class GraphemeBox(NamedTuple):
    """A grapheme on its line."""

    start: int
    end: int
    left: float
    right: float
    level: int

    @property
    def leading(self) -> float:
        return self.right if self.level % 2 else self.left

    @property
    def trailing(self) -> float:
        return self.left if self.level % 2 else self.right


class TextLine(NamedTuple):
    start: int
    end: int
    """The index after its last character. A line break is not part of it; the space that it wraps at is."""
    left: float
    top: float
    width: float
    height: float
    baseline: float
    is_rtl: bool
    """Whether its paragraph runs right to left."""
    wraps: bool
    """Whether its paragraph goes on in the next line."""
    shaped: ShapedLine

    @property
    def first_pen(self) -> float:
        """The x of its leftmost glyph, which may be a space that hangs outside it."""
        return self.left - self.shaped.hanging if self.is_rtl else self.left

    def boxes(self, bounds: Sequence[int]) -> list[GraphemeBox]:
        """Its graphemes from left to right, given the text's grapheme bounds. Those of a ligature share it equally."""
        boxes, x, offset = [], self.first_pen, self.start - self.shaped.start
        for run, glyphs in self.shaped.runs:
            widths: dict[int, float] = {}  # of each cluster, by the number of its first grapheme
            for _, index, advance, _, _ in glyphs:
                first = bisect_right(bounds, offset + index) - 1
                widths[first] = widths.get(first, 0.0) + advance
            firsts = sorted(widths)
            stops = dict(zip(firsts, [*firsts[1:], bisect_left(bounds, offset + run.end)], strict=False))
            for first, width in widths.items():
                members = range(first, stops[first])
                for member in reversed(members) if run.level % 2 else members:
                    right = x + width / len(members)
                    boxes.append(GraphemeBox(bounds[member], bounds[member + 1], x, right, run.level))
                    x = right
        return boxes
