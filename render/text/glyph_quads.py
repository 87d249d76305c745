"""From a layout to the quads that show it, at the resolution that the screen calls for."""

import functools
import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from librt.vecs import vec
from numpy.typing import NDArray

from render.atlas import Atlas
from render.quads import Floats, as_array, as_vec
from render.text.brush import LARGEST_EM, Stroke, brush_for, raster_for
from render.text.layout import Layout
from render.text.shaping import advance_of
from render.text.style import RGBA, Ink, span_at
from render.text.typeface import Area, ShapedGlyph, Typeface
from render.tree.glyph_loops import Stamped
from render.unions import FILL, OUTLINE, SHADOW, mark

_MOST_SQUARE_EMS = 32 * 2**20
"""The most texels that a text's different glyphs may take. A Latin glyph fills about a third of its square."""
_MOST_GROWTH = 100
"""Outlines and the rounding of sizes multiply those texels by less than this."""
_FIRST = mark(is_first=True) - mark()
_UNDERLINE = 0.12
"""Ems from the baseline down to an underline."""
_WAVE_STEP = 0.7
"""Radians by which each character of a wave lags behind the one before it."""

_Piece = tuple[Typeface, float, Ink, float, float, int, list[ShapedGlyph]]
"""Glyphs of one font, size and ink, with the x and y of the first pen, and what their characters' indices lack."""


class TextPaint(NamedTuple):
    """All that decides how placed glyphs look, besides the ink of their spans."""

    color: RGBA = (1, 1, 1, 1)
    outline: float = 0
    outline_color: RGBA = (0, 0, 0, 1)
    shadow: tuple[float, float] = (0, 0)
    shadow_color: RGBA = (0, 0, 0, 0.5)
    blocky: bool = False
    hovered_link: str | None = None


class GlyphQuads:
    """A text's quads from back to front, for a screen that has `density` pixels to one unit of the layout.

    `in_view` is called only if the glyphs are too large to make all of them. Those out of view are then left out.
    """

    def __init__(
        self, layout: Layout, paint: TextPaint, density: float, atlas: Atlas, in_view: Callable[[], Sequence[Area]]
    ) -> None:
        self._layout, self._paint, self._density, self._atlas = layout, paint, density, atlas
        self._generation: int | None = atlas.generation
        self.moves = False
        """Whether an effect moves some glyphs as time passes."""
        size = 0.0
        for span in layout.spans:
            size = span.size if span.size > size else size
            if span.ink.wave or span.ink.shake:
                self.moves = True
        pieces, largest = _pieces(layout), None
        em = size if paint.blocky else size * density
        if _MOST_GROWTH * len(layout.text) * em * em > _MOST_SQUARE_EMS:
            pieces, largest = _affordable(pieces, size, paint, density, in_view)
        if largest is not None:  # they are cut to one view
            self._generation = None
        is_layered = paint.outline or paint.shadow != (0, 0)
        self._is_union = bool(is_layered or self.moves or (len(layout.lines) > 1 and layout.style.line_spacing < 1))
        if self._draw(pieces, largest or LARGEST_EM) and not self._is_union:
            self._is_union = True
            self._draw(pieces, largest or LARGEST_EM)

    def serves(self, layout: Layout, paint: TextPaint, density: float, atlas: Atlas) -> bool:
        """Whether these are still the quads for those arguments."""
        made_for = self._paint, self._density, self._atlas, self._generation
        return layout is self._layout and (paint, density, atlas, atlas.generation) == made_for

    def quads(self, shown: int | None = None, time: float = 0) -> vec[float]:
        """The quads of the first `shown` characters, or of all, where effects have put them at a time."""
        if shown is None and not self.moves:
            quads = self._stamped.numbers[:]
        else:
            rows, characters = self._arrays
            rows = self._moved(rows, characters, time) if self.moves else rows
            quads = as_vec(rows if shown is None else rows[characters < shown])
        if self._is_union and len(quads):
            quads[11] += _FIRST
        return quads

    def _draw(self, pieces: list[_Piece], largest: int) -> bool:
        """Make the quads, and return whether some cover each other, as those of joined letters do."""
        color, outline, outline_color, shadow, shadow_color, blocky, _ = self._paint
        self._stamped = Stamped(len(self._layout.text))
        density, is_union = self._density, self._is_union
        if shadow != (0, 0):
            self._add(pieces, Stroke(SHADOW, shadow_color, outline, blocky, density, largest, is_union), *shadow)
        if outline:
            self._add(pieces, Stroke(OUTLINE, outline_color, outline, blocky, density, largest, is_union), 0, 0)
        self._add(pieces, Stroke(FILL, color, 0, blocky, density, largest, is_union), 0, 0)
        return self._stamped.overlaps

    def _add(self, pieces: list[_Piece], stroke: Stroke, shift_x: float, shift_y: float) -> None:
        for font, size, ink, x, y, offset, glyphs in pieces:
            brush = brush_for(self._atlas, stroke, font, size, ink.color)
            x, y = x + shift_x, y + shift_y
            if ink.underline or ink.strikethrough:
                pen, is_hovered = x, ink.link is not None and ink.link == self._paint.hovered_link
                drops = [_UNDERLINE] * ink.underline + [-0.4 * font.cap_height] * ink.strikethrough
                for _, index, advance, _, _ in glyphs:  # a piece for each glyph, which is revealed and moved with it
                    for drop in drops if advance else ():
                        self._stamped.add_rule(brush.rule(pen, pen + advance, y, drop, is_hovered), offset + index)
                    pen += advance
            self._stamped.add_glyphs(glyphs, brush, x, y, offset, brush.texel, brush.pixel)

    @functools.cached_property
    def _arrays(self) -> tuple[Floats, NDArray[np.intp]]:
        return as_array(self._stamped.numbers).reshape(-1, 16), np.array(self._stamped.characters, np.intp)

    @functools.cached_property
    def _sways(self) -> Floats:
        """Four rows, with a number for each quad: the pixels and the rate of its wave, and those of its shake."""
        spans = self._layout.spans
        table = np.array([(*(span.ink.wave or (0, 0)), *(span.ink.shake or (0, 0))) for span in spans], np.float64)
        return table[np.searchsorted([span.end for span in spans], self._arrays[1], side="right")].T

    def _moved(self, rows: Floats, characters: NDArray[np.intp], time: float) -> Floats:
        wave, waves, shake, shakes = self._sways
        seed = characters * 12.9898 + np.floor(shakes * time) * 78.233
        right, down = (np.sin((seed, seed + 1.7)) * 43_758.5453 % 2 - 1) * shake  # a hash, from -1 to 1
        offsets = np.column_stack((right, down - wave * np.sin(math.tau * waves * time - _WAVE_STEP * characters)))
        rows = rows.copy()
        rows[:, :2] += np.round(offsets) if self._paint.blocky else offsets
        return rows


def _pieces(layout: Layout) -> list[_Piece]:
    pieces: list[_Piece] = []
    spans = layout.spans
    for line in layout.lines:
        x, offset, runs = line.first_pen, line.start - line.shaped.start, line.shaped.runs
        for run, glyphs in runs:
            for ink, group in [(spans[0].ink, glyphs)] if len(spans) == 1 else _by_ink(layout, offset, glyphs):
                if run.font is not None:
                    pieces.append((run.font, run.size, ink, x, line.baseline, offset, group))
                if group is not runs[-1][1]:
                    x += advance_of(group)
    return pieces


def _by_ink(layout: Layout, offset: int, glyphs: list[ShapedGlyph]) -> list[tuple[Ink, list[ShapedGlyph]]]:
    groups = groupby(glyphs, lambda glyph: span_at(layout.spans, offset + glyph[1]).ink)
    return [(ink, list(group)) for ink, group in groups]


def _affordable(
    pieces: list[_Piece], size: float, paint: TextPaint, density: float, in_view: Callable[[], Sequence[Area]]
) -> tuple[list[_Piece], int | None]:
    """The pieces to draw, and the most texels to the em, that keep their pictures within the limit, if any must."""

    def largest_em() -> int:
        count = len({(piece[0], piece[1], glyph[0]) for piece in pieces for glyph in piece[-1]})
        squares = count * (1 + (1 + 3 * outline / size) ** 2 if outline else 1)
        return int(2 ** math.floor(math.log2(_MOST_SQUARE_EMS / max(1, squares)) / 2))

    raster, outline = raster_for(size, density, paint.blocky), min(paint.outline, size)
    if raster.samples > 1 or raster.em <= largest_em():
        return pieces, None
    pieces = _near(in_view(), pieces, outline + max(map(abs, paint.shadow)))
    return pieces, largest_em()


def _near(areas: Sequence[Area], pieces: list[_Piece], margin: float) -> list[_Piece]:
    """A piece for each glyph that comes within `margin` of an area."""
    near = []
    for font, size, ink, pen, baseline, offset, glyphs in pieces:
        reach = margin + sum(sway.pixels for sway in (ink.wave, ink.shake) if sway)
        for glyph in glyphs:
            x, y, box = pen + glyph[3], baseline + glyph[4], font.ink(glyph[0]) or (0, 0, 0, 0)
            left, top = x + box[0] * size - reach, y + box[1] * size - reach
            right, bottom = x + box[2] * size + reach, y + box[3] * size + reach
            if any(x0 <= right and left <= x1 and y0 <= bottom and top <= y1 for x0, y0, x1, y1 in areas):
                near.append((font, size, ink, pen, baseline, offset, [glyph]))
            pen += glyph[2]
    return near
