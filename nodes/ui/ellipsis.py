"""Cutting a text short, with an ellipsis, so that it fits a box."""

import math
from bisect import bisect_right

from render.text import Layout, TextStyle, lay_out
from render.text.segments import grapheme_bounds

ELLIPSIS = "…"


def cut_to_fit(layout: Layout, width: float, height: float = math.inf) -> Layout:
    """Return the layout itself if it fits. The first line always stays, as does a line that more than half fits."""
    text, style = layout.text, layout.style
    lines = [line for line in layout.lines if line.top - layout.top + line.height / 2 < height] or layout.lines[:1]
    has_more = bool(text[lines[-1].end :].strip())
    if not has_more and (style.width is not None or layout.width <= width):
        return layout
    if style.width is not None:
        last = lines[-1]
        return lay_out(text[: last.start] + _shortened(text[last.start : last.end], style, width), style)
    parts = [
        _shortened(text[line.start : line.end], style, width)
        if line.width > width or (has_more and line is lines[-1])
        else text[line.start : line.end]
        for line in lines
    ]
    return lay_out("\n".join(parts), style)


def _shortened(line: str, style: TextStyle, width: float) -> str:
    """The start of a line, with as many graphemes as fit before an ellipsis."""
    bounds, style = grapheme_bounds(line), style._replace(width=None)

    def cut_at(end: int) -> str:
        return line[:end].rstrip() + ELLIPSIS

    fitting = bisect_right(bounds, width, key=lambda end: lay_out(cut_at(end), style).width)
    return cut_at(bounds[max(0, fitting - 1)])
