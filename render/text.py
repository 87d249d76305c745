"""Fonts: shaping with HarfBuzz, and glyph pictures from FreeType."""

import functools
import io
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import numpy as np

from render.images import Image, white_image

LARGEST_GLYPH = 256
"""Text is rasterised at no more than this many pixels to the em, and magnified beyond."""


class Glyph(NamedTuple):
    """A glyph's picture, and how far its top-left corner is from the pen, in the game's pixels."""

    image: Image
    left: float
    top: float


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    pens: list[tuple[int, float, float]]
    """Each glyph's number and the place of its pen, from the text's top-left corner."""


class Font:
    """A TrueType or OpenType font. It rasterises each glyph once for a size."""

    def __init__(self, data: bytes) -> None:
        import freetype  # a game with no text starts sooner without them
        import uharfbuzz

        try:
            self._face = freetype.Face(io.BytesIO(data))
        except freetype.FT_Exception:
            raise ValueError("it is damaged, or is not a TrueType or OpenType font") from None
        if not self._face.is_scalable or not self._face.is_sfnt:
            raise ValueError("it is not a scalable TrueType or OpenType font")
        self._shaper = uharfbuzz.Font(uharfbuzz.Face(data))
        self._glyphs: dict[tuple[int, float, float, float], Glyph | None] = {}

    def layout(self, text: str, size: float, align: float = 0.0) -> Layout:
        """Set `text` at `size` pixels to the em. `align` runs from 0, lines flush left, to 1, flush right."""
        scale = size / self._face.units_per_EM
        lines = [self._shape(line, scale) for line in text.expandtabs(4).splitlines()]
        width = max((advance for advance, _ in lines), default=0.0)
        leading, ascent = self._face.height * scale, self._face.ascender * scale
        pens = [
            (glyph, x + (width - advance) * align, y + ascent + row * leading)
            for row, (advance, line) in enumerate(lines)
            for glyph, x, y in line
        ]
        return Layout(width, len(lines) * leading, pens)

    def glyph(self, number: int, size: float, density: float, outline: float = 0.0) -> Glyph | None:
        """A glyph's picture, grown by `outline` pixels all round, or None for a blank one."""
        key = (number, size, min(density, LARGEST_GLYPH / size), outline)
        if key not in self._glyphs:
            self._glyphs[key] = self._rasterise(*key)
        return self._glyphs[key]

    def _shape(self, line: str, scale: float) -> tuple[float, list[tuple[int, float, float]]]:
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_str(line)
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._shaper, buffer)
        pen, pens = 0.0, []
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            pens.append((info.codepoint, pen + place.x_offset * scale, -place.y_offset * scale))
            pen += place.x_advance * scale
        return pen, pens

    def _rasterise(self, number: int, size: float, density: float, outline: float) -> Glyph | None:
        import freetype

        self._face.set_char_size(max(1, round(size * density * 64)))  # FreeType counts in 64ths of a pixel
        self._face.load_glyph(number, freetype.FT_LOAD_NO_BITMAP | freetype.FT_LOAD_NO_HINTING)
        shape = self._face.glyph.get_glyph()
        if outline:
            stroker = freetype.Stroker()
            round_cap, round_join = freetype.FT_STROKER_LINECAP_ROUND, freetype.FT_STROKER_LINEJOIN_ROUND
            stroker.set(round(outline * density * 64), round_cap, round_join, 0)
            shape.stroke(stroker, True)
        picture = shape.to_bitmap(freetype.FT_RENDER_MODE_NORMAL, freetype.Vector(0, 0), True)
        bitmap = picture.bitmap
        if not bitmap.rows or not bitmap.width:
            return None
        # `bitmap.buffer` would copy the bytes one by one, through Python.
        rows = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))
        image = white_image(np.pad(rows[:, : bitmap.width], 1), density)
        return Glyph(image, (picture.left - 1) / density, (-picture.top - 1) / density)


def load_font(path: Path) -> Font:
    return Font(path.read_bytes())


@functools.cache
def default_font() -> Font:
    """Noto Sans, which covers Latin, Greek and Cyrillic."""
    return Font(resources.files("render").joinpath("fonts", "NotoSans-Regular.ttf").read_bytes())
