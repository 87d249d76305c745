"""Lines, discs, boxes, ellipses and triangles, as quads that a render tree can draw among its sprites.

Each function takes one figure or arrays of many, and returns a quad for each. The pointer is tested against the
quads, so they are the same on every platform.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from render.exact_arrays import lengths, sines_and_cosines
from render.quads import Floats, quad_rows

# In place of an atlas page. The shaders know the same numbers, and the margin.
BOX, TRIANGLE, ELLIPSE, FRINGE = -1, -2, -3, -4
MARGIN = 1.0
"""How far a box's quad reaches beyond the box, so that even a line of no width has two sides."""


def boxes(
    centres: ArrayLike, halves: ArrayLike, angles: ArrayLike, radii: ArrayLike, outline: float, colours: ArrayLike
) -> Floats:
    """Rectangles with round corners. With an `outline` above 0, only a band that wide inside the edge is painted."""
    return _boxes(centres, halves, sines_and_cosines(angles), radii, outline, colours)


def _boxes(
    centres: ArrayLike, halves: ArrayLike, turn: Sequence[Floats], radii: ArrayLike, outline: float, colours: ArrayLike
) -> Floats:
    (x, y), (half_width, half_height), (sin, cos) = np.transpose(centres), np.transpose(halves), turn
    across, down = half_width + MARGIN, half_height + MARGIN
    corner = x - cos * across + sin * down, y - sin * across - cos * down
    sides = 2 * cos * across, 2 * sin * across, -2 * sin * down, 2 * cos * down
    radius = np.minimum(radii, np.minimum(half_width, half_height))
    return quad_rows(*corner, *sides, half_width, half_height, radius, outline, BOX, 0, *np.transpose(colours))


def ellipses(centres: ArrayLike, radii: ArrayLike, angles: ArrayLike, outline: float, colours: ArrayLike) -> Floats:
    quads = boxes(centres, radii, angles, 0, outline, colours)
    quads[:, 10] = np.where(quads[:, 6:8].min(axis=1) > 0, ELLIPSE, BOX)
    return quads


def lines(starts: ArrayLike, ends: ArrayLike, widths: ArrayLike, colours: ArrayLike, outline: float = 0) -> Floats:
    """Lines with round ends. A width of 0 is one pixel of the screen, at any scale."""
    along, radii = np.asarray(ends, float) - np.asarray(starts, float), np.divide(widths, 2)
    x, y = along.T
    length = lengths(x, y)
    is_point = length == 0  # which lies along the x axis
    sin, cos = y / (length + is_point), (x + is_point) / (length + is_point)
    halves = np.stack(np.broadcast_arrays(length / 2 + radii, radii), axis=-1)
    return _boxes(np.add(starts, along / 2), halves, (sin, cos), radii, outline, colours)


def triangles(corners: ArrayLike, colours: ArrayLike, soft: ArrayLike | None = None) -> Floats:
    """Triangles with hard edges, so that neighbours join, except where `soft` is true: for ab, bc and ca of each.

    A soft edge fades to half inside its triangle, and to nothing in a fringe that comes just after it.
    """
    points = np.reshape(corners, (-1, 3, 2))
    a, b, c = points.transpose(1, 2, 0)
    edges = np.broadcast_to(np.asarray(False if soft is None else soft, bool), (len(points), 3))
    quads = quad_rows(*a, *(b - a), *(c - a), *edges.T, 0, TRIANGLE, 0, *np.transpose(colours))
    triangle, side = np.nonzero(edges)
    if not len(triangle):
        return quads
    start = points[triangle, side]
    along, inwards = (points[triangle, (side + step) % 3] - start for step in (1, 2))
    # Only the side to which the second side points counts: the shader makes it a pixel long, and square to the first.
    outwards = -inwards / np.maximum(lengths(*inwards.T), 1e-12)[:, None]
    fringes = quad_rows(*start.T, *along.T, *outwards.T, 0, 0, 0, 0, FRINGE, 0, *quads[triangle, 12:].T)
    order = np.argsort(np.concatenate([np.arange(len(quads)), triangle]), kind="stable")
    return np.concatenate([quads, fringes])[order]
