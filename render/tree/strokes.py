"""The quads of a line whose width and colour change along it."""

import math
from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from render.figures import BOX, MARGIN
from render.tree.light_grid import with_four

_BOX: Final = float(BOX)
_MARGIN: Final = float(MARGIN)
_END_FLOATS: Final = 7
_COLOUR_STEP: Final = 1.0 / 100.0
_WIDTH_STEP: Final = 0.4
_MOST_PIECES: Final = 256.0


def stroke_quads(floats: object) -> vec[float]:
    """Each line is given by its start and its end, and each of those by x, y, a width, red, green, blue and alpha.

    A line is cut into pieces with round ends, so short that the steps from one to the next do not show.
    """
    ends, quads = cast(vec[float], floats), vec[float]()
    for line in range(len(ends) // (2 * _END_FLOATS)):
        at = 2 * _END_FLOATS * line
        x, y = ends[at + _END_FLOATS] - ends[at], ends[at + _END_FLOATS + 1] - ends[at + 1]
        length, count = math.sqrt(x * x + y * y), _pieces(ends, at)
        cos, sin = (x / length, y / length) if length > 0.0 else (1.0, 0.0)
        for piece in range(count):
            part = (float(piece) + 0.5) / float(count)
            radius = _at(ends, at + 2, part) / 2.0
            half = length / float(2 * count) + radius
            across, down = half + _MARGIN, radius + _MARGIN
            x, y = _at(ends, at, part) - cos * across + sin * down, _at(ends, at + 1, part) - sin * across - cos * down
            quads = with_four(quads, x, y, 2.0 * cos * across, 2.0 * sin * across)
            quads = with_four(quads, -2.0 * sin * down, 2.0 * cos * down, half, radius)
            quads = with_four(quads, radius, 0.0, _BOX, 0.0)
            red, green, blue = _at(ends, at + 3, part), _at(ends, at + 4, part), _at(ends, at + 5, part)
            quads = with_four(quads, red, green, blue, _at(ends, at + 6, part))
    return quads


def _pieces(ends: vec[float], start: i64) -> i64:
    steps = abs(ends[start + _END_FLOATS + 2] - ends[start + 2]) / _WIDTH_STEP
    for at in range(start + 3, start + _END_FLOATS):
        steps = max(steps, abs(ends[at + _END_FLOATS] - ends[at]) / _COLOUR_STEP)
    return i64(math.ceil(min(steps, _MOST_PIECES))) if steps > 1.0 else 1


def _at(ends: vec[float], at: i64, part: float) -> float:
    """One of the numbers of a line's start, a part of the way to the line's end."""
    return ends[at] + (ends[at + _END_FLOATS] - ends[at]) * part
