"""The icons of keys and buttons, which are drawn from figures and letters, in the colour of the text round them."""

import math
from typing import Literal, NamedTuple

import numpy as np

from render.images import white_image
from render.quads import Floats
from render.text.glyphs import glyph_picture
from render.text.inline import Inline
from render.text.layout import lay_out
from render.text.style import TextStyle
from render.text.typeface import Glyph, RasterSettings, Typeface, grown

Shape = Literal["key", "round", "bumper", "trigger", "stick", "cross", "mouse"]
Side = Literal["left", "right", "up", "down", "middle"]

_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1), "middle": (0, 0)}
_LETTERS = 0.48
"""The height of the capitals on a smooth icon, in ems of the text round it."""
ICON_HEIGHT = 1.1
"""In ems."""


class Cap(NamedTuple):
    """What an icon shows. `side` is the way that an arrow points, or the part of a mouse or a cross that is marked."""

    shape: Shape
    legend: str = ""
    side: Side | None = None


class Icon(Inline):
    """A cap whose legend is cut out of it, in `fonts`. A `blocky` one keeps their size, as a pixel font needs."""

    def __init__(self, cap: Cap, fonts: tuple[Typeface, ...], beside: Typeface, blocky: bool) -> None:
        capitals = fonts[0].cap_height
        self._cap, self._scale = cap, 1.0 if blocky else _LETTERS / capitals
        self._legend = lay_out(cap.legend, TextStyle(fonts, self._scale))
        height = capitals + 0.5 if blocky else ICON_HEIGHT
        width = max(height, self._legend.width + (0.7 if cap.shape == "round" and cap.legend[2:] else 0.4) * height)
        if cap.shape == "mouse":
            width = 0.8 * height
        elif cap.shape == "stick" and cap.side is not None:
            width += 0.6 * height
        super().__init__(width, height, beside, 0.125 if blocky else 0.06)

    def picture(self, number: int, raster: RasterSettings) -> Glyph:
        pixel = raster.samples
        width, height = (max(1, round(ems * raster.em / pixel)) * pixel for ems in (self._width, self.line_height))
        body = height if self._cap.shape == "stick" else width
        letters = self._letters(raster)
        if raster.blocky and letters.size and self._cap.shape != "stick":
            width = body = width - (width - letters.shape[1]) % 2  # so that the legend is in the middle
        y, x = np.mgrid[:height, :width] + 0.5
        coverage = np.clip(0.5 - _distance(self._cap, x - body / 2, y - height / 2, body / 2, height / 2), 0, 1)
        if letters.size:
            top, left = max(0, (height - self._capitals(raster)) // 2), max(0, (body - letters.shape[1]) // 2)
            area = coverage[top:, left:][: letters.shape[0], : letters.shape[1]]
            area *= 1 - letters[: area.shape[0], : area.shape[1]]
        rows = np.round((coverage >= 0.5 if raster.blocky else coverage) * 255).astype(np.uint8)
        if by := round(raster.outline):  # which also fills the legend
            inside = np.minimum(np.maximum.accumulate(rows, 0), np.maximum.accumulate(rows[::-1], 0)[::-1])
            rows = grown(inside, by, square=raster.blocky)
        image = white_image(np.pad(rows, 1), 1)
        return Glyph(image, -1 - by, self.top(raster) - 1 - by, image.width, image.height)

    def _capitals(self, raster: RasterSettings) -> int:
        return round(self._legend.style.fonts[0].cap_height * self._scale * raster.em)

    def _letters(self, raster: RasterSettings) -> Floats:
        """The legend's coverage, from the top of its capitals down, and from its first ink to its last."""
        import PIL.Image

        em = max(1, round(self._scale * raster.em))
        sheet = PIL.Image.new("L", (math.ceil((self._legend.width / self._scale + 2) * em), 2 * em))
        for font, number, x, _, _ in self._legend.glyphs:
            if glyph := glyph_picture(font, number, RasterSettings(em, blocky=raster.blocky)):
                size = max(1, round(glyph.width)), max(1, round(glyph.height))
                sampling = PIL.Image.Resampling.NEAREST if raster.blocky else PIL.Image.Resampling.BILINEAR
                mask = PIL.Image.fromarray(glyph.image.pixels[..., 3]).resize(size, sampling)
                corner = round((x / self._scale + 1) * em + glyph.left), self._capitals(raster) + round(glyph.top)
                sheet.paste(255, corner, mask)
        left, _, right, _ = sheet.getbbox() or (0, 0, 0, 0)
        return np.asarray(sheet, np.float64)[:, left:right] / 255


def _distance(cap: Cap, x: Floats, y: Floats, across: float, down: float) -> Floats:
    """How far each point is outside the cap's figure, which reaches `across` and `down` from (0, 0)."""
    way_x, way_y = _WAYS[cap.side or "middle"]
    line = max(1.0, 0.14 * down)
    match cap.shape:
        case "key" | "round":
            body = _box(x, y, across, down, down if cap.shape == "round" else 0.36 * down)
            return body if cap.side is None else np.maximum(body, -_arrow(x, y, way_x, way_y, 0.5 * down))
        case "bumper":
            return _box(x, y, across, down, np.where(y < 0, 0.75, 0.2) * down)
        case "trigger":
            return _box(x, y, across, down, np.where(y < 0, 0.2, 0.9) * down)
        case "stick":
            body = _box(x, y, down, down, down)
            if down > 7:  # a smaller one has no room for a rim
                body = np.maximum(body, line / 3 - np.abs(body + 1.2 * line))
            return body if cap.side is None else np.minimum(body, _arrow(x - 1.65 * down, y, way_x, way_y, 0.5 * down))
        case "cross":
            arm = 0.42 * down
            body = np.minimum(_box(x, y, down, arm, line), _box(x, y, arm, down, line))
            hollow = np.maximum(body, np.minimum(-body - line, 0.5 * arm - x * way_x - y * way_y))
            return body if cap.side is None else hollow
        case "mouse":
            body = _box(x, y, across, down, 0.9 * across)
            if cap.side in ("left", "right"):
                marked = np.maximum(y, -x * way_x)
            elif cap.side == "middle":
                marked = _box(x, y + 0.4 * down, 0.3 * across, 0.4 * down, line)
            else:  # the buttons on its side
                marked = _box(x + across, y - 0.3 * down * way_y, 0.8 * across, 0.28 * down, line)
            seams = np.minimum(np.abs(y), np.maximum(np.abs(x), y)) - line / 2
            inside = np.minimum(marked, seams) if cap.side in ("left", "right") else marked
            return np.maximum(body, np.minimum(-body - line, inside))


def _box(x: Floats, y: Floats, across: float, down: float, radius: float | Floats) -> Floats:
    right, below = np.abs(x) - across + radius, np.abs(y) - down + radius
    outside_x, outside_y = np.maximum(right, 0), np.maximum(below, 0)
    outside: Floats = np.sqrt(outside_x * outside_x + outside_y * outside_y)
    return outside + np.minimum(np.maximum(right, below), 0) - radius


def _arrow(x: Floats, y: Floats, way_x: int, way_y: int, reach: float) -> Floats:
    """A triangle that points one way."""
    along, aside = x * way_x + y * way_y, np.abs(x * way_y - y * way_x)
    distance: Floats = np.maximum(-along - 0.7 * reach, 0.53 * (along - reach) + 0.85 * aside)
    return distance
