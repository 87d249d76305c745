"""A font: what it covers, its measures, and its faces for HarfBuzz and FreeType."""

import functools
import io
import unicodedata
from importlib import resources
from pathlib import Path

from render.text.segments import is_invisible
from render.text.sfnt import check_sfnt

_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}
_THICKENING = 0.04 / 300
"""Ems added to a stem for each unit of weight. A bold's stems are about 0.04 em wider than a regular's."""


class Font:
    """A TrueType or OpenType font, or member `index` of a collection. Its measures are in ems."""

    def __init__(self, data: bytes, index: int = 0, weight: float | None = None) -> None:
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
        self.ascent: float = extents.ascender / self.units
        self.line_height: float = (extents.ascender - extents.descender + extents.line_gap) / self.units or 1.0
        self.thickening = 0.0
        """The ems that are added to each stem, to stand in for a weight that the font lacks."""
        if weight is not None:
            try:
                self._set_weight(weight)
            except freetype.FT_Exception:
                raise ValueError("the font's weights are damaged") from None
        space = self.shaper.get_nominal_glyph(ord(" "))
        self.space: float = (self.shaper.get_glyph_h_advance(space) / self.units if space else 0) or 0.25
        self._data, self._index = data, index

    def variant(self, index: int | None = None, weight: float | None = None) -> "Font":
        """Another member of its collection, or another weight: 400 is regular and 700 is bold."""
        index = self._index if index is None else index
        if index == self._index and weight is None:
            return self
        return _variant(self, index, None if weight is None else round(weight, -1))

    def covers(self, text: str) -> bool:
        """Whether it has a glyph for all of `text` that needs one."""
        # HarfBuzz composes and decomposes accented letters to suit the font, and makes other spaces from its own.
        forms = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
        return self._has_all(text) or any(map(self._has_all, forms))

    def _has_all(self, text: str) -> bool:
        glyph_of = self.shaper.get_nominal_glyph
        return all(
            glyph_of(ord(char)) or is_invisible(char) or (unicodedata.category(char) == "Zs" and glyph_of(ord(" ")))
            for char in set(text)
        )

    def _set_weight(self, weight: float) -> None:
        import uharfbuzz

        axes = self.shaper.face.axis_infos
        if any(axis.tag == "wght" for axis in axes):
            place = [
                min(max(weight, axis.min_value), axis.max_value) if axis.tag == "wght" else axis.default_value
                for axis in axes
            ]
            self.shaper.set_var_coords_design(place)
            self.outlines.set_var_design_coords(place)
        elif not self.is_colored:
            self.thickening = max(0.0, weight - self.shaper.get_style_value(uharfbuzz.StyleTag.WEIGHT)) * _THICKENING
            self.shaper.synthetic_bold = (self.thickening, 0.0, False)


@functools.lru_cache(maxsize=64)
def _variant(font: Font, index: int, weight: float | None) -> Font:
    return Font(font._data, index, weight)


def load_font(path: Path) -> Font:
    with path.open("rb") as file:
        check_sfnt(file)  # before all of it is read
    return Font(path.read_bytes())


@functools.cache
def default_font() -> Font:
    """Noto Sans, which covers Latin, Greek and Cyrillic."""
    return Font(resources.files("render").joinpath("fonts", "NotoSans-Regular.ttf").read_bytes())
