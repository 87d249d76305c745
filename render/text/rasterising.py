"""The pictures of a font's glyphs: outlines from FreeType, and colour from HarfBuzz."""

import ctypes
import io
import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from render.images import Image, white_image
from render.text.typeface import Coverage, Glyph, RasterSettings, grown

if TYPE_CHECKING:
    from render.text.font import Font

_LARGEST_HINTED = 40


def rasterised(font: "Font", number: int, raster: RasterSettings) -> Glyph | None:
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
        (rows, left, top), by = parts[0], round(raster.outline)
        parts = [(grown(rows, by, square=True), left - by, top - by)]
    # A clear texel all round lets the edges fade out when they are filtered.
    left, top = min(part[1] for part in parts) - 1, min(part[2] for part in parts) - 1
    right = max(x + rows.shape[1] for rows, x, _ in parts) + 1
    bottom = max(y + rows.shape[0] for rows, _, y in parts) + 1
    coverage = np.zeros((bottom - top, right - left), np.uint8)
    for rows, x, y in parts:
        area = coverage[y - top :, x - left :][: rows.shape[0], : rows.shape[1]]
        np.maximum(area, rows, out=area)
    return Glyph(white_image(coverage, 1), left, top, right - left, bottom - top)


def _coverage(font: "Font", number: int, raster: RasterSettings, stroke: float) -> tuple[Coverage, int, int]:
    """The glyph, or with `stroke` a band that wide on each side of its edge, and its left and top."""
    import freetype

    # FreeType counts lengths in 64ths, and ratios in 65,536ths. Light hinting moves only the horizontal edges, and
    # puts them between the screen's pixels: so it comes first, and the transform then multiplies pixels into texels.
    face, pixels, samples = font.outlines, raster.em / raster.samples, raster.samples << 16
    is_hinted = pixels <= _LARGEST_HINTED and not raster.blocky
    hinting = freetype.FT_LOAD_TARGET_LIGHT if is_hinted else freetype.FT_LOAD_NO_HINTING
    face.set_char_size(round(pixels * 64))
    face.set_transform(freetype.Matrix(samples, round(samples * font.slant), 0, samples), freetype.Vector(0, 0))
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


def _colored(font: "Font", number: int, em: int) -> Glyph | None:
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
