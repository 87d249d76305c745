"""Glyphs' pictures: outlines from FreeType, colour from HarfBuzz, and a cache of bounded size."""

import ctypes
import io
import math
from collections import OrderedDict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.images import Image, white_image
from render.text.font import Font

CACHE_BYTES = 96 * 2**20
_ENTRY_BYTES = 1_000
_LARGEST_HINTED = 40
_LONGEST_SIDE = 2_048
"""In texels. Some glyphs are whole phrases, ten ems wide."""


class RasterSettings(NamedTuple):
    """How glyphs are turned into texels."""

    em: int
    """Texels to the em."""
    samples: int = 1
    """Texels to a pixel of the screen, each way."""
    outline: float = 0
    """Texels that the glyph grows by, all round."""
    blocky: bool = False
    """Each texel is on or off."""


class Glyph(NamedTuple):
    """A glyph's picture, and the rectangle that it covers, in texels from the pen."""

    image: Image
    left: float
    top: float
    width: float
    height: float
    is_colored: bool = False


class _GlyphCache:
    """Drops the glyphs that have gone unused for longest."""

    def __init__(self) -> None:
        self._glyphs: OrderedDict[tuple[Font, int, RasterSettings], Glyph | None] = OrderedDict()
        self._bytes = 0

    def get(self, font: Font, number: int, raster: RasterSettings) -> Glyph | None:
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
    return _ENTRY_BYTES + (glyph.image.pixels.nbytes if glyph else 0)


def _rasterise(font: Font, number: int, raster: RasterSettings) -> Glyph | None:
    box = font.shaper.get_glyph_extents(number)
    longest = max(abs(box.width), abs(box.height)) / font.units * raster.em + 2 * raster.outline if box else 0
    if longest <= _LONGEST_SIDE:
        return _picture(font, number, raster)
    em = max(1, int(raster.em * _LONGEST_SIDE / longest))
    times = raster.em / em
    if (small := _picture(font, number, RasterSettings(em, 1, raster.outline / times, raster.blocky))) is None:
        return None
    image, left, top, width, height, is_colored = small
    return Glyph(image, left * times, top * times, width * times, height * times, is_colored)


def _picture(font: Font, number: int, raster: RasterSettings) -> Glyph | None:
    import freetype

    if font.is_colored and (glyph := _colored(font, number, raster.em)):
        return glyph
    if not font.has_outlines:
        return None
    try:
        parts = [_coverage(font, number, raster, 0)]
        if raster.outline and not raster.blocky:
            parts.append(_coverage(font, number, raster, raster.outline))
    except freetype.FT_Exception:  # one damaged glyph is no reason to stop a game
        return None
    if not parts[0][0].size:
        return None
    if raster.outline and raster.blocky:
        parts = [_grown(*parts[0], round(raster.outline))]
    # A clear texel all round lets the edges fade out when they are filtered.
    left, top = min(part[1] for part in parts) - 1, min(part[2] for part in parts) - 1
    right = max(x + rows.shape[1] for rows, x, _ in parts) + 1
    bottom = max(y + rows.shape[0] for rows, _, y in parts) + 1
    coverage = np.zeros((bottom - top, right - left), np.uint8)
    for rows, x, y in parts:
        area = coverage[y - top :, x - left :][: rows.shape[0], : rows.shape[1]]
        np.maximum(area, rows, out=area)
    return Glyph(white_image(coverage, 1), left, top, right - left, bottom - top)


def _coverage(font: Font, number: int, raster: RasterSettings, stroke: float) -> tuple[NDArray[np.uint8], int, int]:
    """The glyph, or with `stroke` a band that wide on each side of its edge, and its left and top."""
    import freetype

    # FreeType counts lengths in 64ths, and ratios in 65,536ths. Light hinting moves only the horizontal edges, and
    # puts them between the screen's pixels: so it comes first, and the transform then multiplies pixels into texels.
    face, pixels, samples = font.outlines, raster.em / raster.samples, raster.samples << 16
    is_hinted = pixels <= _LARGEST_HINTED and not raster.blocky
    hinting = freetype.FT_LOAD_TARGET_LIGHT if is_hinted else freetype.FT_LOAD_NO_HINTING
    face.set_char_size(round(pixels * 64))
    face.set_transform(freetype.Matrix(samples, 0, 0, samples), freetype.Vector(0, 0))
    face.load_glyph(number, freetype.FT_LOAD_NO_BITMAP | hinting)
    if font.thickening:
        wider = ctypes.c_long(round(font.thickening * raster.em * 64))
        taller = ctypes.c_long(0 if is_hinted else wider.value // 2)
        freetype.FT_Outline_EmboldenXY(ctypes.byref(face.glyph._FT_GlyphSlot.contents.outline), wider, taller)
    shape = face.glyph.get_glyph()
    if stroke:
        stroker = freetype.Stroker()
        stroker.set(round(stroke * 64), freetype.FT_STROKER_LINECAP_ROUND, freetype.FT_STROKER_LINEJOIN_ROUND, 0)
        shape.stroke(stroker, True)
    mode = freetype.FT_RENDER_MODE_MONO if raster.blocky else freetype.FT_RENDER_MODE_NORMAL
    picture = shape.to_bitmap(mode, freetype.Vector(0, 0), True)
    bitmap = picture.bitmap
    if not bitmap.rows or not bitmap.width:
        return np.zeros((0, 0), np.uint8), 0, 0
    # `bitmap.buffer` would copy the bytes one by one, through Python.
    data = ctypes.string_at(bitmap._FT_Bitmap.buffer, bitmap.rows * bitmap.pitch)
    rows = np.frombuffer(data, np.uint8).reshape(bitmap.rows, bitmap.pitch)
    if raster.blocky:
        rows = np.unpackbits(rows, axis=1) * np.uint8(255)
    return rows[:, : bitmap.width], picture.left, -picture.top


def _grown(rows: NDArray[np.uint8], left: int, top: int, by: int) -> tuple[NDArray[np.uint8], int, int]:
    """With square corners, as pixel art is outlined."""
    rows = np.pad(rows, 2 * by)
    for axis in (0, 1):
        rows = np.lib.stride_tricks.sliding_window_view(rows, 2 * by + 1, axis).max(axis=-1)
    return rows, left - by, top - by


def _colored(font: Font, number: int, em: int) -> Glyph | None:
    """From layers and gradients (COLR) or from an embedded picture (CBDT, sbix)."""
    import uharfbuzz

    box, scale = font.shaper.get_glyph_extents(number), em / font.units
    if box is None or min(box.width, -box.height) <= 0:
        return None
    pixels: NDArray[Any]
    if png := font.shaper.get_glyph_color_png(number).data:
        import PIL.Image

        size = math.ceil(box.width * scale), math.ceil(-box.height * scale)
        try:
            with PIL.Image.open(io.BytesIO(png), formats=["PNG"]) as file:
                pixels = np.asarray(file.convert("RGBA").convert("RGBa").resize(size, PIL.Image.Resampling.HAMMING))
        except (OSError, SyntaxError, PIL.Image.DecompressionBombError):
            return None
        left, top = round(box.x_bearing * scale), round(-box.y_bearing * scale)
    else:
        painter = uharfbuzz.RasterPaint()
        painter.transform = (scale, 0, 0, scale, 0, 0)
        painter.foreground = uharfbuzz.Color(255, 255, 255, 255)
        painter.set_glyph_extents(box)
        if not painter.paint_glyph_or_fail(font.shaper, number) or (picture := painter.render()) is None:
            return None
        left, bottom, width, height, stride = picture.extents
        # Its rows run upwards, and hold blue, green, red and alpha.
        pixels = np.frombuffer(picture.buffer, np.uint8).reshape(height, stride // 4, 4)[::-1, :width, [2, 1, 0, 3]]
        top = -(bottom + height)
    image = Image(np.pad(pixels, ((1, 1), (1, 1), (0, 0))))
    return Glyph(image, left - 1, top - 1, image.width, image.height, True)
