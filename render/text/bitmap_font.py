"""A font whose glyphs are rectangles of images, as BMFont describes them."""

import dataclasses
import functools
import math
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.images import Image, load_image, white_image
from render.text.bmfont import LARGEST_FILE, Entry, entries
from render.text.segments import grapheme_bounds, is_invisible
from render.text.typeface import SLANT, Area, Glyph, RasterSettings, ShapedGlyph, TextRun, Typeface, grown

MOST_PAGES = 64
_MISSING = -1
"""The number of the glyph that a font may have for the characters that it lacks."""
_TAGS = {"info", "common", "page", "pages", "chars", "char", "kernings", "kerning", "font"}


class _Character(NamedTuple):
    pixels: NDArray[np.uint8]
    left: float
    top: float
    """From the baseline."""
    advance: float


@dataclasses.dataclass(eq=False, repr=False)
class BitmapFont(Typeface):
    """Its glyphs are numbered by their code points. They are measured in its own pixels, of which `size` make an em."""

    size: float
    ascent: float
    line_height: float
    characters: Mapping[int, _Character]
    kerning: Mapping[tuple[int, int], float]
    thickening: int = 0
    slant: float = 0

    def __post_init__(self) -> None:
        space, capital = self.characters.get(ord(" ")), self.characters.get(ord("H"))
        self.space = (max(0, space.advance) / self.size if space else 0) or 0.25
        self.cap_height = -capital.top / self.size if capital and capital.top < 0 else 0.7

    def styled(self, weight: float | None, italic: bool) -> Typeface:
        is_bold = weight is not None and weight >= 600
        return _styled(self, is_bold, italic) if is_bold or italic else self

    def covers(self, text: str) -> bool:
        return all(self._number(char) != _MISSING or is_invisible(char) for char in unicodedata.normalize("NFC", text))

    def shape(self, text: str, run: TextRun, language: str | None, borders: Sequence[int]) -> list[ShapedGlyph]:
        part, scale = text[run.start : run.end], run.size / self.size
        found = [
            (self._number(char), run.start + start)
            for start, end in list(pairwise(grapheme_bounds(part)))[:: -1 if run.level % 2 else 1]
            for char in unicodedata.normalize("NFC", part[start:end])
            if not is_invisible(char)
        ]
        glyphs = []
        for (number, index), (following, _) in pairwise([*found, (_MISSING, 0)]):
            character = self.characters.get(number)
            advance = character.advance if character else self.space * self.size
            advance += self.thickening + self.kerning.get((number, following), 0)
            glyphs.append((number, index, advance * scale, 0.0, 0.0))
        return glyphs

    def ink(self, number: int) -> Area | None:
        if (character := self.characters.get(number)) is None:
            return None
        (height, width, _), size = character.pixels.shape, self.size
        left, top = character.left, character.top
        return left / size, top / size, (left + width + self.thickening) / size, (top + height) / size

    def picture(self, number: int, raster: RasterSettings) -> Glyph | None:
        if (character := self.characters.get(number)) is None or not character.pixels.any():
            return None
        pixels, left, top, _ = character
        if self.thickening:
            copies = [((0, 0), (by, self.thickening - by), (0, 0)) for by in range(self.thickening + 1)]
            pixels = np.max([np.pad(pixels, copy) for copy in copies], axis=0)
        if self.slant:
            shifts = (-top - 0.5 - np.arange(len(pixels))) * self.slant
            shifts = np.floor(shifts + 0.5) if raster.blocky else shifts
            pixels, left = _sheared(pixels, shifts - math.floor(shifts[-1])), left + math.floor(shifts[-1])
        scale = raster.em / self.size
        if by := raster.outline and max(1, round(raster.outline / scale)):
            pixels = white_image(grown(pixels[..., 3], int(by), square=raster.blocky), 1).pixels
        image = Image(np.pad(pixels, ((1, 1), (1, 1), (0, 0))))
        left, top = left - by - 1, top - by - 1
        return Glyph(image, left * scale, top * scale, image.width * scale, image.height * scale)

    def _number(self, char: str) -> int:
        if ord(char) in self.characters:
            return ord(char)
        return ord(" ") if unicodedata.category(char) == "Zs" else _MISSING


def _sheared(pixels: NDArray[np.uint8], shifts: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Move each row right by its shift, and share a pixel between two where that is not whole."""
    height, width, _ = pixels.shape
    result = np.zeros((height, width + int(shifts.max()) + 1, 4))
    for row, source, shift in zip(result, pixels, shifts, strict=True):
        whole, part = int(shift), shift % 1
        row[whole : whole + width] += source * (1 - part)
        row[whole + 1 : whole + 1 + width] += source * part
    return np.round(result).astype(np.uint8)


@functools.lru_cache(maxsize=64)
def _styled(font: BitmapFont, bold: bool, italic: bool) -> BitmapFont:
    return dataclasses.replace(font, thickening=bold * max(1, round(font.size / 24)), slant=italic * SLANT)


def load_bitmap_font(path: Path) -> BitmapFont:
    """Read a `.fnt` file and the images that it names. Raises `ValueError`, with the line, for a bad file."""
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"it is larger than the limit of {LARGEST_FILE // 2**20} MiB")
    by_tag: dict[str, list[Entry]] = {tag: [] for tag in _TAGS}
    for entry in entries(path.read_bytes()):
        if entry.tag in _TAGS:
            by_tag[entry.tag].append(entry)
        elif "id" in entry.fields or "first" in entry.fields:  # tools add lines of their own, but none like this
            raise entry.error(f'"{entry.tag[:40]}" is none of char, kerning and page')
    for tag in ("common", "page", "char"):
        if not by_tag[tag]:
            raise ValueError(f'it has no "{tag}" line, so it is damaged or is not in BMFont\'s format')
    common = by_tag["common"][0]
    height, base = common.number("lineHeight"), common.number("base")
    if height <= 0:
        raise common.error(f"lineHeight must be above 0, not {height:g}")
    if common.whole("packed", 0):
        raise common.error("its characters are packed into channels, which has to be turned off")
    if len(by_tag["page"]) > MOST_PAGES:
        raise by_tag["page"][MOST_PAGES].error(f"it has more than the limit of {MOST_PAGES} pages")
    size = (abs(by_tag["info"][0].number("size", 0)) if by_tag["info"] else 0) or height
    pages = {entry.whole("id"): _page(entry, path.parent) for entry in by_tag["page"]}
    characters = {entry.whole("id"): _character(entry, pages, base) for entry in by_tag["char"]}
    kerning = {(entry.whole("first"), entry.whole("second")): entry.number("amount") for entry in by_tag["kerning"]}
    return BitmapFont(size, base / size, height / size, characters, kerning)


def _page(entry: Entry, folder: Path) -> NDArray[np.uint8]:
    name = entry.text("file")
    try:
        pixels = load_image(folder / PureWindowsPath(name).as_posix()).pixels
    except (OSError, ValueError) as error:
        raise entry.error(f'the page "{name}": {getattr(error, "strerror", None) or error}') from None
    if pixels[..., 3].min() == 255:  # an image with no alpha has light glyphs on black
        return np.dstack([pixels[..., :3], pixels[..., :3].max(axis=2)])
    return pixels


def _character(entry: Entry, pages: Mapping[int, NDArray[np.uint8]], base: float) -> _Character:
    x, y, width, height = map(entry.whole, ("x", "y", "width", "height"))
    left, top, advance = map(entry.number, ("xoffset", "yoffset", "xadvance"))
    if (page := pages.get(number := entry.whole("page", 0 if len(pages) == 1 else None))) is None:
        raise entry.error(f"there is no page {number}")
    down, across, _ = page.shape
    if width and height and (min(x, y, width, height) < 0 or x + width > across or y + height > down):
        raise entry.error(f"{width} by {height} pixels at ({x}, {y}) are not within the page's {across} by {down}")
    return _Character(page[y : y + height, x : x + width], left, top - base, advance)
