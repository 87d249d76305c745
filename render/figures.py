"""Lines, discs, boxes and triangles, as rows that a stage can draw among its sprites.

Each function takes one figure or arrays of many, and returns a row for each: a `Quad`, then red, green, blue and alpha.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from render.stage import Floats

# In place of an atlas page. The shaders know the same numbers, and the margin.
BOX, TRIANGLE = -1, -2
MARGIN = 2.0
"""Room round a box for its soft edge, in its own units."""


def _rows(*columns: Any) -> Floats:
    return np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, columns))).astype(np.float64)


def boxes(
    centres: ArrayLike, halves: ArrayLike, angles: ArrayLike, radii: ArrayLike, outline: float, colours: ArrayLike
) -> Floats:
    """Rectangles with round corners. With an `outline` above 0, only a band that wide inside the edge is painted."""
    (x, y), (half_width, half_height) = np.transpose(centres), np.transpose(halves)
    cos, sin = np.cos(angles), np.sin(angles)
    across, down = half_width + MARGIN, half_height + MARGIN
    corner = x - cos * across + sin * down, y - sin * across - cos * down
    sides = 2 * cos * across, 2 * sin * across, -2 * sin * down, 2 * cos * down
    radius = np.minimum(radii, np.minimum(half_width, half_height))
    return _rows(*corner, *sides, half_width, half_height, radius, outline, BOX, 0, *np.transpose(colours))


def lines(starts: ArrayLike, ends: ArrayLike, widths: ArrayLike, colours: ArrayLike, outline: float = 0) -> Floats:
    """Lines with round ends. A width of 0 is one pixel of the screen, at any scale."""
    along, radii = np.subtract(ends, starts), np.divide(widths, 2)
    x, y = along.T
    halves = np.stack(np.broadcast_arrays(np.hypot(x, y) / 2 + radii, radii), axis=-1)
    return boxes(np.add(starts, along / 2), halves, np.arctan2(y, x), radii, outline, colours)


def triangles(corners: ArrayLike, colours: ArrayLike) -> Floats:
    """With hard edges, so that neighbours join."""
    a, b, c = np.reshape(corners, (-1, 3, 2)).transpose(1, 2, 0)
    return _rows(*a, *(b - a), *(c - a), 0, 0, 0, 0, TRIANGLE, 0, *np.transpose(colours))
