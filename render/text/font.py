"""A font: what it covers, its measures, and its faces for HarfBuzz and FreeType."""

import functools
import io
import unicodedata
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from render.text.rasterising import rasterised
from render.text.segments import is_invisible
from render.text.sfnt import check_sfnt
from render.text.typeface import SLANT, Area, Glyph, RasterSettings, ShapedGlyph, TextRun, Typeface
from render.tree.glyph_loops import scaled_glyphs

_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}
_THICKENING = 0.04 / 300
"""Ems added to a stem for each unit of weight. A bold's stems are about 0.04 em wider than a regular's."""
_CONTEXT = 5
"""HarfBuzz looks this many characters beyond a run, to join letters across its ends."""
_SLANT_DEGREES = -12


class Font(Typeface):
    """A TrueType or OpenType font, or member `index` of a collection. Its measures are in ems."""

    def __init__(self, data: bytes, index: int = 0, weight: float | None = None, italic: bool = False) -> None:
        import freetype  # a game with no text starts sooner without them
        import uharfbuzz

        check_sfnt(io.BytesIO(data))
        face = uharfbuzz.Face(data, index)
        if index and not 0 <= index < face.count:
            raise ValueError(f"there is no font #{index} among the file's {face.count}, which count from 0")
        try:
            self.outlines = freetype.Face(io.BytesIO(data), index)
        except freetype.FT_Exception:
            raise ValueError("it is damaged, or is not a TrueType or OpenType font") from None
        self.has_outlines = bool(self.outlines.is_scalable and _OUTLINE_TABLES.intersection(face.table_tags))
        if not self.has_outlines and not face.has_color_png:
            raise ValueError("it is damaged, or is not a scalable TrueType or OpenType font")
        self.is_colored = bool(face.has_color_png or face.has_color_layers or face.has_color_paint)
        self.shaper = uharfbuzz.Font(face)
        self.units: int = face.upem
        """The shaper's units to the em."""
        extents = self.shaper.get_font_extents("ltr")
        self.ascent = extents.ascender / self.units
        self.line_height = (extents.ascender - extents.descender + extents.line_gap) / self.units or 1.0
        self.thickening = 0.0
        """The ems that are added to each stem, to stand in for a weight that the font lacks."""
        self.slant = 0.0
        """How far its glyphs are sheared, to stand in for an italic that the font lacks."""
        self.is_variable = any(axis.tag == "wght" for axis in face.axis_infos)
        if weight is not None or italic:
            try:
                self._set_style(weight, italic)
            except freetype.FT_Exception:
                raise ValueError("the font's weights are damaged") from None
        space = self.shaper.get_nominal_glyph(ord(" "))
        self.space = (self.shaper.get_glyph_h_advance(space) / self.units if space else 0) or 0.25
        capital = self.shaper.get_nominal_glyph(ord("H"))
        self.cap_height = -ink[1] if capital and (ink := self.ink(capital)) else 0.7
        self._data, self._index = data, index
        self._found: set[str] = set()

    def variant(self, index: int | None = None, weight: float | None = None, italic: bool = False) -> "Font":
        """Another member of its collection, another weight, where 400 is regular and 700 is bold, or an italic."""
        index = self._index if index is None else index
        if index == self._index and weight is None and not italic:
            return self
        return _variant(self, index, None if weight is None else round(weight, -1), italic)

    def styled(self, weight: float | None, italic: bool) -> "Font":
        return self.variant(None, weight, italic)

    def covers(self, text: str) -> bool:
        if self._found.issuperset(text):
            return True
        # HarfBuzz composes and decomposes accented letters to suit the font, and makes other spaces from its own.
        forms = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
        return self._has_all(text) or any(map(self._has_all, forms))

    def shape(self, text: str, run: TextRun, language: str | None, borders: Sequence[int]) -> list[ShapedGlyph]:
        glyphs = self._shape(text, run, language, None)
        if borders and (crossed := set(borders).difference(glyph[1] for glyph in glyphs)):
            return self._shape(text, run, language, range(min(crossed), max(crossed) + 1))
        return glyphs

    def _shape(self, text: str, run: TextRun, language: str | None, apart: range | None) -> list[ShapedGlyph]:
        """The characters in `apart` form no optional ligatures. It is one range, since HarfBuzz fails on very many."""
        import uharfbuzz

        start, end, _, size, script, level = run
        first = start - _CONTEXT if start > _CONTEXT else 0
        buffer = uharfbuzz.Buffer()
        buffer.add_str(text[first : end + _CONTEXT], start - first, end - start)
        buffer.direction = "rtl" if level % 2 else "ltr"  # right to left, HarfBuzz mirrors brackets
        buffer.script = script or "Zyyy"
        buffer.language = language or "und"  # never the machine's own
        features: dict[str, Any] | None = None
        if apart is not None:
            features = {tag: [(apart.start - first, apart.stop - first, False)] for tag in ("liga", "clig")}
        uharfbuzz.shape(self.shaper, buffer, features)
        return scaled_glyphs(buffer.glyph_infos, buffer.glyph_positions or [], first, size / self.units)

    def ink(self, number: int) -> Area | None:
        if not (box := self.shaper.get_glyph_extents(number)):
            return None
        left, right = sorted((box.x_bearing, box.x_bearing + box.width))
        top, bottom = sorted((-box.y_bearing, -box.y_bearing - box.height))
        return left / self.units, top / self.units, right / self.units, bottom / self.units

    def picture(self, number: int, raster: RasterSettings) -> Glyph | None:
        return rasterised(self, number, raster)

    def _has_all(self, text: str) -> bool:
        glyph_of = self.shaper.get_nominal_glyph
        for char in set(text) - self._found:
            is_space = unicodedata.category(char) == "Zs"
            if not (glyph_of(ord(char)) or is_invisible(char) or (is_space and glyph_of(ord(" ")))):
                return False
            self._found.add(char)
        return True

    def _set_style(self, weight: float | None, italic: bool) -> None:
        """Move along the font's own axes, and make up what they lack."""
        from uharfbuzz import StyleTag

        shaper, axes = self.shaper, self.shaper.face.axis_infos
        wanted: dict[str, float] = {} if weight is None else {"wght": weight}
        if italic:
            wanted |= {"ital": 1, "slnt": _SLANT_DEGREES}
        if any(axis.tag in wanted for axis in axes):
            place = [
                min(max(wanted.get(axis.tag, axis.default_value), axis.min_value), axis.max_value) for axis in axes
            ]
            shaper.set_var_coords_design(place)
            self.outlines.set_var_design_coords(place)
        if self.is_colored:
            return
        if weight is not None and not self.is_variable:
            self.thickening = max(0.0, weight - shaper.get_style_value(StyleTag.WEIGHT)) * _THICKENING
            shaper.synthetic_bold = (self.thickening, 0.0, False)
        if italic and not (shaper.get_style_value(StyleTag.ITALIC) or shaper.get_style_value(StyleTag.SLANT_ANGLE)):
            self.slant = shaper.synthetic_slant = SLANT


@functools.lru_cache(maxsize=64)
def _variant(font: Font, index: int, weight: float | None, italic: bool) -> Font:
    return Font(font._data, index, weight, italic)


def load_font(path: Path) -> Font:
    with path.open("rb") as file:
        check_sfnt(file)  # before all of it is read
    return Font(path.read_bytes())


@functools.cache
def default_font() -> Font:
    """Noto Sans, which covers Latin, Greek and Cyrillic."""
    return Font(resources.files("render").joinpath("fonts", "NotoSans-Regular.ttf").read_bytes())
