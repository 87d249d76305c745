"""What laying out and drawing ask of any source of glyphs: a font, a bitmap font, or a picture in a line."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.images import Image, Texels

SLANT = 0.2
"""How far right a made-up italic leans, for each unit of height."""

Area = tuple[float, float, float, float]
"""Left, top, right and bottom."""
ShapedGlyph = tuple[int, int, float, float, float]
"""A glyph's number, the index of its cluster's first character, its advance, and its offset right and down."""
Coverage = NDArray[np.uint8]


class TextRun(NamedTuple):
    """Characters of one font, size, script and direction."""

    start: int
    end: int
    font: "Typeface | None"
    """None for a tab or another control character, which has no glyph."""
    size: float
    script: str | None
    level: int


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
    region: Texels | None = None
    """The part of a game's image that it shows. With None, the image is the glyph's own, with a clear border."""


class Typeface(ABC):
    """A source of glyphs. Its measures are in ems."""

    ascent: float
    line_height: float
    cap_height: float
    space = 0.25
    is_colored = False
    is_variable = False
    """Whether it has real glyphs for other weights."""

    @abstractmethod
    def covers(self, text: str) -> bool:
        """Whether it has a glyph for all of `text` that needs one."""

    @abstractmethod
    def shape(self, text: str, run: TextRun, language: str | None, borders: Sequence[int]) -> list[ShapedGlyph]:
        """The glyphs for a run of `text`, from left to right. No optional ligature spans one of the `borders`."""

    @abstractmethod
    def ink(self, number: int) -> Area | None:
        """The box round a glyph, in ems from the pen."""

    @abstractmethod
    def picture(self, number: int, raster: RasterSettings) -> Glyph | None:
        """A glyph's picture, or None for a blank one."""

    def styled(self, weight: float | None, italic: bool) -> "Typeface":
        """The same at another weight, where 400 is regular and 700 is bold, or slanted."""
        return self


def grown(rows: Coverage, by: int, *, square: bool) -> Coverage:
    """Coverage that reaches `by` texels further on each side. Pixel art is outlined with `square` corners."""
    height, width = rows.shape
    result = np.zeros((height + 2 * by, width + 2 * by), np.uint8)
    wide, reach = np.pad(rows, ((0, 0), (by, by))), 0
    for down in range(by, -1, -1):  # the rows of a disc, from its rim to its middle
        while reach < by and (square or (reach + 1) * (reach + 1) + down * down <= by * by + by):
            reach += 1
            for left in (by - reach, by + reach):
                np.maximum(wide[:, left : left + width], rows, out=wide[:, left : left + width])
        for top in (by - down, by + down):
            np.maximum(result[top : top + height], wide, out=result[top : top + height])
    return result
