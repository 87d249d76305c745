"""The look of a woodblock print: flat colours inside a line of ink."""

import numpy as np
from PIL import Image, ImageDraw

from tools.painting.canvas import Canvas, Field, Paint
from tools.painting.shapes import Outline, Point, place, ribbon

INK, PAPER, WHITE = "#262138", "#f6ead0", "#fffaf0"
RED, GOLD, PINK = "#d9482f", "#f2bb4e", "#f0a39a"
INDIGO, BLUE, MIST = "#2c4470", "#5f86ad", "#b9ccd9"
PINE, MOSS, STRAW, WOOD, BARK = "#2f6157", "#86a85c", "#dcb877", "#a8693f", "#5b3a35"


class Print(Canvas):
    """Outlines are scaled by `zoom` and moved to `origin`, so that one drawing serves for a sprite and a portrait."""

    def __init__(
        self, width: int, height: int, origin: Point = (0, 0), zoom: float = 1, samples: int = 6, seamless: bool = False
    ) -> None:
        super().__init__(width, height, samples, seamless=seamless)
        self.origin, self.zoom = origin, zoom

    def area(self, *outlines: Outline) -> Field:
        return self.mask(*(place(outline, self.origin, scale=self.zoom) for outline in outlines))

    def flat(self, paint: Paint, *outlines: Outline, opacity: float = 1, within: Field | float = 1) -> None:
        self.fill(self.area(*outlines) * within, paint, opacity)

    def block(self, paint: Paint, *outlines: Outline, line: float = 1.1, shade: float = 2) -> Field:
        """Ink round the outlines, fill them, shade their lower side, and return their mask."""
        edge, width = Image.new("L", self.size), round(2 * line * self.zoom**0.5 * self.samples)
        for outline in outlines:
            points = place(outline, self.origin, scale=self.zoom) * self.samples
            ImageDraw.Draw(edge).line(np.vstack([points, points[:2]]).ravel().tolist(), 1, width, "curve")
        mask = self.area(*outlines)
        self.fill(np.asarray(edge, dtype=np.float32), INK)
        self.fill(mask, paint)
        if shade:
            self.fill(self.rim(mask, 0.4 * shade * self.zoom, -shade * self.zoom), INDIGO, 0.22)
        return mask


def stroke(start: Point, end: Point, width: float, bend: Point = (0, 0), tip: float | None = None) -> Outline:
    middle = (start[0] + end[0]) / 2 + bend[0], (start[1] + end[1]) / 2 + bend[1]
    return ribbon(start, middle, end, (width, width if tip is None else tip))


def leaf(start: Point, end: Point, width: float, bend: Point = (0, 0)) -> Outline:
    middle = (start[0] + end[0]) / 2 + bend[0], (start[1] + end[1]) / 2 + bend[1]
    return ribbon(start, middle, end, (0.3 * width, width, 0.1))
