"""Pictures in a line of text. Each is a typeface of one character, so it wraps and is revealed as a letter is."""

from collections.abc import Sequence

from render.images import Image, Texels
from render.text.typeface import Area, Glyph, RasterSettings, ShapedGlyph, TextRun, Typeface

PLACEHOLDER = "\ufffc"
"""The character that stands for a picture in a text."""


class Inline(Typeface):
    """A box of a `width` and a `height`, in ems, which is centred on the capitals of the font `beside` it."""

    def __init__(self, width: float, height: float, beside: Typeface, margin: float = 0) -> None:
        self.cap_height, self.line_height, self.ascent = beside.cap_height, height, (height + beside.cap_height) / 2
        self._width, self._margin = width, margin
        self._parts: Sequence[Inline] = [self]

    def covers(self, text: str) -> bool:
        return text == PLACEHOLDER

    def shape(self, text: str, run: TextRun, language: str | None, borders: Sequence[int]) -> list[ShapedGlyph]:
        indices = [index for index in range(run.start, run.end) if text[index] == PLACEHOLDER]
        return [
            (number, index, (part._width + 2 * part._margin) * run.size, part._margin * run.size, 0.0)
            for index in indices[:: -1 if run.level % 2 else 1]
            for number, part in enumerate(self._parts)
        ]

    def ink(self, number: int) -> Area:
        return 0, -self.ascent, self._width, self.line_height - self.ascent

    def top(self, raster: RasterSettings) -> int:
        """The texels from the baseline down to its top, which is on a whole pixel."""
        return -int(self.ascent * raster.em / raster.samples + 0.499) * raster.samples


class InlineImage(Inline):
    """A rectangle of an image, in its own colours."""

    is_colored = True

    def __init__(self, image: Image, region: Texels, width: float, height: float, beside: Typeface) -> None:
        super().__init__(width, height, beside)
        self._image, self._region = image, region

    def picture(self, number: int, raster: RasterSettings) -> Glyph:
        width, height = self._width * raster.em, self.line_height * raster.em
        return Glyph(self._image, 0, self.top(raster), width, height, True, self._region)


class InlineRow(Inline):
    """Several pictures side by side, from left to right in any script, which count as one character."""

    def __init__(self, parts: Sequence[Inline], beside: Typeface) -> None:
        super().__init__(0, max(part.line_height for part in parts), beside)
        self._parts = parts

    def ink(self, number: int) -> Area:
        return self._parts[number].ink(0)

    def picture(self, number: int, raster: RasterSettings) -> Glyph | None:
        return self._parts[number].picture(0, raster)
