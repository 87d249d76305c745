"""The cache of glyphs' pictures, which all texts share."""

from collections import OrderedDict

from render.text.typeface import Glyph, RasterSettings, Typeface

CACHE_BYTES = 96 * 2**20
_ENTRY_BYTES = 1_000
_LONGEST_SIDE = 2_048
"""In texels. Some glyphs are whole phrases, ten ems wide."""


class _GlyphCache:
    """Drops the glyphs that have gone unused for longest."""

    def __init__(self) -> None:
        self._glyphs: OrderedDict[tuple[Typeface, int, RasterSettings], Glyph | None] = OrderedDict()
        self._bytes = 0

    def get(self, font: Typeface, number: int, raster: RasterSettings) -> Glyph | None:
        """A glyph's picture, or None for a blank one."""
        key = (font, number, raster)
        try:
            self._glyphs.move_to_end(key)
            return self._glyphs[key]
        except KeyError:
            glyph = self._glyphs[key] = _rasterise(font, number, raster)
        self._bytes += _bytes_of(glyph)
        while self._bytes > CACHE_BYTES:
            self._bytes -= _bytes_of(self._glyphs.popitem(last=False)[1])
        return glyph


glyph_picture = _GlyphCache().get


def _bytes_of(glyph: Glyph | None) -> int:
    return _ENTRY_BYTES + (glyph.image.pixels.nbytes if glyph and glyph.region is None else 0)


def _rasterise(font: Typeface, number: int, raster: RasterSettings) -> Glyph | None:
    left, top, right, bottom = font.ink(number) or (0, 0, 0, 0)
    longest = max(right - left, bottom - top) * raster.em + 2 * raster.outline
    if longest <= _LONGEST_SIDE:
        return font.picture(number, raster)
    em = max(1, int(raster.em * _LONGEST_SIDE / longest))
    times = raster.em / em
    if (small := font.picture(number, RasterSettings(em, 1, raster.outline / times, raster.blocky))) is None:
        return None
    image, left, top, width, height, is_colored, region = small
    return Glyph(image, left * times, top * times, width * times, height * times, is_colored, region)
