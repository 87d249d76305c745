"""From a layout to the pictures that show it, at the resolution that the screen calls for."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from render.images import Image
from render.text.glyphs import RasterSettings, glyph_picture
from render.text.layout import Layout, PlacedGlyph
from render.unions import FILL, OUTLINE, SHADOW

LARGEST_EM = 1_024
"""Glyphs have no more texels to the em than this, and are magnified beyond."""
_MOST_SQUARE_EMS = 32 * 2**20
"""The most texels that a text's different glyphs may take. A Latin glyph fills about a third of its square."""
_LARGEST_SMALL = 64
_HALF = 0.5001
"""For rounding. A centred text has all its pens on halves, give or take an error, and they must go the same way."""

RGBA = tuple[float, float, float, float]
Area = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class TextPaint(NamedTuple):
    """All that decides how placed glyphs look."""

    color: RGBA = (1, 1, 1, 1)
    outline: float = 0
    outline_color: RGBA = (0, 0, 0, 1)
    shadow: tuple[float, float] = (0, 0)
    shadow_color: RGBA = (0, 0, 0, 0.5)
    blocky: bool = False


class GlyphQuad(NamedTuple):
    """A glyph's picture, over a rectangle of the layout."""

    image: Image
    left: float
    top: float
    width: float
    height: float
    color: RGBA
    character: int
    layer: int


def glyph_quads(
    layout: Layout, paint: TextPaint, density: float, in_view: Callable[[], Sequence[Area]]
) -> list[GlyphQuad]:
    """The quads from back to front, for a screen that has `density` pixels to one unit of the layout.

    `in_view` is called only if the glyphs are too large to make all of them. Those out of view are then left out.
    """
    size, glyphs = layout.style.size, layout.glyphs
    outline = min(paint.outline, size)
    plain = _raster(size, density, paint.blocky)
    if plain.samples == 1 and plain.em > _affordable_em(glyphs, outline / size):
        glyphs = _near(in_view(), glyphs, size, outline + max(map(abs, paint.shadow)))
        plain = plain._replace(em=min(plain.em, _affordable_em(glyphs, outline / size)))
    texel = size / plain.em
    pixel = texel * plain.samples
    step = 1 if paint.blocky else 1 / 4
    grown = plain._replace(outline=max(1, round(outline / texel / step)) * step) if outline else plain
    passes = [(FILL, plain, paint.color, 0.0, 0.0)]
    if outline:
        passes.insert(0, (OUTLINE, grown, paint.outline_color, 0.0, 0.0))
    if any(paint.shadow):
        passes.insert(0, (SHADOW, grown, paint.shadow_color, *paint.shadow))
    result = []
    for layer, raster, color, right, down in passes:
        for font, number, x, y, character in glyphs:
            if glyph := glyph_picture(font, number, raster):
                image, left, top, width, height, is_colored = glyph
                if is_colored and layer == OUTLINE:
                    continue  # it has no outline
                # Glyphs sit on whole texels, and baselines on whole pixels, or filtering would blur them.
                left = (math.floor((x + right) / texel + _HALF) + left) * texel
                top = math.floor((y + down) / pixel + _HALF) * pixel + top * texel
                tint = (1.0, 1.0, 1.0, color[3]) if is_colored and layer == FILL else color
                result.append(GlyphQuad(image, left, top, width * texel, height * texel, tint, character, layer))
    return result


def quads_overlap(layout: Layout, drawn: Sequence[GlyphQuad]) -> bool:
    """Whether some quads may cover each other: those of different layers, of joined letters, or of tight lines."""
    if len(drawn) < 2:
        return False
    if drawn[0].layer != FILL or (layout.style.line_spacing < 1 and len(layout.lines) > 1):
        return True
    borders = 2.5 * drawn[0].width / drawn[0].image.width  # each picture has a clear texel all round
    return any(
        a.left + a.width - b.left > borders
        and b.left + b.width - a.left > borders
        and min(a.top + a.height - b.top, b.top + b.height - a.top) > borders
        for a, b in pairwise(drawn)
    )


def _raster(size: float, density: float, blocky: bool) -> RasterSettings:
    """Sizes come in steps, so that a tween of the size meets the same few again."""
    if blocky:
        return RasterSettings(min(max(1, round(size)), LARGEST_EM), blocky=True)
    pixels = size * density
    if pixels > _LARGEST_SMALL:
        return RasterSettings(min(math.ceil(2 ** (math.ceil(4 * math.log2(pixels) - 0.01) / 4)), LARGEST_EM))
    # At one to one, two texels to a pixel keep it sharp between pixels and when it is turned. Any other density has
    # been rounded up, by as much as double, and filtering would skip texels if there were more.
    samples = 2 if density == 1 else 1
    return RasterSettings(max(1, round(pixels)) * samples, samples)


def _affordable_em(glyphs: list[PlacedGlyph], outline_ems: float) -> int:
    squares = len({glyph[:2] for glyph in glyphs}) * (1 + (1 + 3 * outline_ems) ** 2 if outline_ems else 1)
    return int(2 ** math.floor(math.log2(_MOST_SQUARE_EMS / max(1, squares)) / 2))


def _near(areas: Sequence[Area], glyphs: list[PlacedGlyph], size: float, margin: float) -> list[PlacedGlyph]:
    """The glyphs that come within `margin` of an area."""
    near = []
    for glyph in glyphs:
        if box := glyph.font.shaper.get_glyph_extents(glyph.glyph):
            scale = size / glyph.font.units
            x, y = glyph.x + (box.x_bearing + box.width / 2) * scale, glyph.y - (box.y_bearing + box.height / 2) * scale
            across, down = abs(box.width) * scale / 2 + margin, abs(box.height) * scale / 2 + margin
            if any(x0 - across <= x <= x1 + across and y0 - down <= y <= y1 + down for x0, y0, x1, y1 in areas):
                near.append(glyph)
    return near
