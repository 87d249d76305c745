"""Many sprites that one item draws, kept as rows of numbers."""

import math
from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

SPRITE_FLOATS: Final = 11
"""A sprite's x, y, frame, rotation, scale, 1 or -1 to mirror it, flash, red, green, blue and straight alpha."""
FRAME_FLOATS: Final = 10
"""A frame's left, top, width and height about the pivot, and then numbers 6 to 11 of a quad: its texels and filter."""


@final
class SpriteRows:
    """The sprites of one image, in an item's own coordinates."""

    def __init__(self, rows: object, frames: object, filter: i64) -> None:
        self.filter = filter
        self.rows: vec[float] = cast(vec[float], rows)
        self.frames: vec[float] = cast(vec[float], frames)
        self.count: i64 = len(self.rows) // SPRITE_FLOATS
        self.radius = _radius(self.frames)
        """How far from its position a sprite of scale 1 may reach."""

    def bounds(self) -> tuple[float, float, float, float]:
        rows = self.rows
        left = top = math.inf
        right = bottom = -math.inf
        for index in range(self.count):
            at = SPRITE_FLOATS * index
            x, y, reach = rows[at], rows[at + 1], abs(rows[at + 4]) * self.radius
            left, right = min(left, x - reach), max(right, x + reach)
            top, bottom = min(top, y - reach), max(bottom, y + reach)
        return left, top, right, bottom


def _radius(frames: vec[float]) -> float:
    square = 0.0
    for index in range(len(frames) // FRAME_FLOATS):
        at = FRAME_FLOATS * index
        x = max(abs(frames[at]), abs(frames[at] + frames[at + 2]))
        y = max(abs(frames[at + 1]), abs(frames[at + 1] + frames[at + 3]))
        square = max(square, x * x + y * y)
    return math.sqrt(square)
