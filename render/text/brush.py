"""The quads of one font's glyphs in one size, colour and layer, each worked out once."""

import math
from typing import NamedTuple

from render.atlas import Atlas
from render.images import Image, Texels
from render.text.glyphs import glyph_picture
from render.text.style import RGBA
from render.text.typeface import RasterSettings, Typeface
from render.tree.glyph_loops import Stamp
from render.tree.layout import LINEAR, MIPMAP, NEAREST
from render.unions import FILL, OUTLINE, mark

LARGEST_EM = 1_024
"""Glyphs have no more texels to the em than this, and are magnified beyond."""
_LARGEST_SMALL = 64
_MOST_BRUSHES = 512
_BORDER = 1.25
"""The texels on each side of a glyph's picture that have no ink to speak of."""


class Stroke(NamedTuple):
    """All that decides how one layer of a text is drawn, besides the fonts, sizes and colours of its spans."""

    layer: int
    color: RGBA
    outline: float
    """Pixels that the glyphs grow by."""
    blocky: bool
    density: float
    largest_em: int = LARGEST_EM
    is_union: bool = False


class Brush(dict[int, Stamp | None]):
    """Each glyph's stamp, or None for a blank glyph. It holds while the places in the atlas do."""

    def __init__(self, atlas: Atlas, stroke: Stroke, font: Typeface, size: float, color: RGBA | None) -> None:
        self._atlas, self._stroke, self._font, self._size = atlas, stroke, font, size
        self._color = (
            stroke.color if color is None or stroke.layer != FILL else (*color[:3], color[3] * stroke.color[3])
        )
        self._outline = min(stroke.outline, size)
        raster = raster_for(size, stroke.density, stroke.blocky)
        raster = raster._replace(em=min(raster.em, stroke.largest_em))
        self.texel = size / raster.em
        self.pixel = self.texel * raster.samples
        if self._outline:
            step = 1 if stroke.blocky else 1 / 4
            raster = raster._replace(outline=max(1, round(self._outline / self.texel / step)) * step)
        self._raster = raster

    def __missing__(self, number: int) -> Stamp | None:
        stamp = self[number] = self._stamp(number)
        return stamp

    def rule(self, left: float, right: float, baseline: float, drop: float, is_heavy: bool) -> list[float]:
        """The quad of a line under or through glyphs, whose middle is `drop` ems below the baseline."""
        pixel, more = self.pixel, self._raster.outline * self.texel
        thickness = max(1, round(self._size / 16 / pixel)) * pixel
        top = (round(baseline / pixel) + math.ceil((drop * self._size - thickness / 2) / pixel - 0.25)) * pixel
        thickness *= 1 + is_heavy
        left, right = round(left / pixel) * pixel - more, round(right / pixel) * pixel + more
        rest = self._rest(Image.WHITE, (0, 0, 1, 1), right - left, thickness + 2 * more, LINEAR, self._color)
        return [left, top - more, *rest]

    def _stamp(self, number: int) -> Stamp | None:
        layer, texel, color = self._stroke.layer, self.texel, self._color
        if (glyph := glyph_picture(self._font, number, self._raster)) is None:
            return None
        image, left, top, width, height, is_colored, region = glyph
        if is_colored and layer == OUTLINE:
            return None
        if is_colored and layer == FILL:
            color = (1.0, 1.0, 1.0, color[3])
        texels = region or (0, 0, image.width, image.height)
        is_shrunk = texels[2] * self._raster.samples > 2.01 * width
        sampling = NEAREST if self._stroke.blocky else MIPMAP if is_shrunk else LINEAR
        rest = self._rest(image, texels, width * texel, height * texel, sampling, color)
        return Stamp(left * texel, top * texel, (width - 2 * _BORDER * width / texels[2]) * texel, rest)

    def _rest(
        self, image: Image, texels: Texels, width: float, height: float, sampling: int, color: RGBA
    ) -> list[float]:
        page, x, y = self._atlas.place_region(image, texels, sampling == MIPMAP)
        sampling += mark(self._stroke.layer, color[3]) if self._stroke.is_union else 0
        return list(map(float, (width, 0, 0, height, x, y, x + texels[2], y + texels[3], page, sampling, *color)))


def brush_for(atlas: Atlas, stroke: Stroke, font: Typeface, size: float, color: RGBA | None) -> Brush:
    key = stroke, font, size, color
    brush: Brush | None = atlas.derived.get(key)
    if brush is None:
        if len(atlas.derived) >= _MOST_BRUSHES:  # a tween of a colour or a size makes one in each frame
            atlas.derived.clear()
        brush = atlas.derived[key] = Brush(atlas, *key)
    return brush


def raster_for(size: float, density: float, blocky: bool) -> RasterSettings:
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
