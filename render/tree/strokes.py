"""The quads of a line whose width and colour change along it."""

import math
from typing import Final, cast

from librt.vecs import append, vec
from mypy_extensions import i64

from render.figures import BOX, MARGIN
from render.tree.layout import QUAD_FLOATS
from render.tree.light_grid import with_four
from render.unions import mark

_BOX: Final = float(BOX)
_MARGIN: Final = float(MARGIN)
_FIRST_MARK: Final = float(mark(is_first=True))
_MARK: Final = float(mark())
_END_FLOATS: Final = 7
_COLOUR_STEP: Final = 1.0 / 100.0
_WIDTH_STEP: Final = 0.4
_MOST_PIECES: Final = 256.0


def stroke_quads(floats: object) -> vec[float]:
    """Each line is given by its start and its end, and each of those by x, y, a width, red, green, blue and alpha.

    A line is cut into pieces with round ends, so short that the steps from one to the next do not show.
    The pieces are one union.
    """
    ends = cast(vec[float], floats)
    quads = vec[float]()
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
    if len(quads) > QUAD_FLOATS:
        # The renderer counts overlaps once only in a stroke that is not quite opaque.
        most_alpha = 0.999 if _is_mostly_joints(quads) else 1.0
        for quad in range(len(quads) // QUAD_FLOATS):
            at = QUAD_FLOATS * quad
            quads[at + 11], quads[at + 15] = _MARK if quad > 0 else _FIRST_MARK, min(quads[at + 15], most_alpha)
    return quads


def profiled(points_floats: object, widths: list[float], colors: list[float]) -> vec[float]:
    """The lines through points, for `stroke_quads`, with widths and RGBA colours that are spread evenly by length."""
    points, ends = cast(vec[float], points_floats), vec[float]()
    lines, total, gone = len(points) // 2 - 1, 0.0, 0.0
    for line in range(lines):
        total += _length(points, 2 * line)
    for line in range(lines):
        at, length = 2 * line, _length(points, 2 * line)
        start, end = gone / (total or 1.0), (gone + length) / (total or 1.0)
        gone, place = gone + length, start
        while True:  # a line is cut at each key that it passes
            stop = min(end, min(_next_key(len(widths), place), _next_key(len(colors) // 4, place)))
            for share in (place, stop):
                part = (share - start) / (end - start) if end > start else 0.0
                ends = append(ends, points[at] + (points[at + 2] - points[at]) * part)
                ends = append(ends, points[at + 1] + (points[at + 3] - points[at + 1]) * part)
                ends = append(ends, _sample(widths, 1, 0, share))
                for channel in range(4):
                    ends = append(ends, _sample(colors, 4, channel, share))
            if not stop < end:
                break
            place = stop
    return ends


def _length(points: vec[float], at: i64) -> float:
    x, y = points[at + 2] - points[at], points[at + 3] - points[at + 1]
    return math.sqrt(x * x + y * y)


def _next_key(keys: i64, share: float) -> float:
    """The place of the first key beyond a share of the length."""
    return float(math.floor(share * float(keys - 1) + 1e-9) + 1) / float(keys - 1) if keys > 1 else math.inf


def _sample(keys: list[float], stride: i64, channel: i64, share: float) -> float:
    last: i64 = len(keys) // stride - 1
    place = share * float(last)
    before: i64 = i64(place) if place < float(last) else last
    start = keys[stride * before + channel]
    return start + (keys[stride * min(before + 1, last) + channel] - start) * (place - float(before))


def _is_mostly_joints(quads: vec[float]) -> bool:
    """Whether overlaps at its joints would visibly thicken and roughen a stroke's soft edge.

    A round end of radius r stays within a pixel of the next line's edge for about sqrt(2r), on each side of a joint.
    """
    joints = half_lengths = 0.0
    for quad in range(len(quads) // QUAD_FLOATS):
        radius = quads[QUAD_FLOATS * quad + 7]
        half_lengths += quads[QUAD_FLOATS * quad + 6] - radius
        joints += math.sqrt(2.0 * max(radius, 0.5)) if quad > 0 else 0.0
    return joints > half_lengths / 2.0


def _pieces(ends: vec[float], start: i64) -> i64:
    steps = abs(ends[start + _END_FLOATS + 2] - ends[start + 2]) / _WIDTH_STEP
    for at in range(start + 3, start + _END_FLOATS):
        steps = max(steps, abs(ends[at + _END_FLOATS] - ends[at]) / _COLOUR_STEP)
    return i64(math.ceil(min(steps, _MOST_PIECES))) if steps > 1.0 else 1


def _at(ends: vec[float], at: i64, part: float) -> float:
    """One of the numbers of a line's start, a part of the way to the line's end."""
    return ends[at] + (ends[at + _END_FLOATS] - ends[at]) * part
