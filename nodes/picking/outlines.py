"""Whether a point lies in a physics shape, in triangles, or in a sketch's figures."""

import math

import numpy as np

from nodes.core.affine import Point
from physics import Shape
from render import Floats
from render.exact_arrays import lengths
from render.figures import BOX, ELLIPSE, MARGIN, TRIANGLE

THINNEST = 2.0
"""A segment has no area, so a point this near to one counts as on it."""


def in_shape(shape: Shape, point: Point) -> bool:
    return any(_in_part(corners, radius, point) for corners, radius in shape.parts)


def _in_part(corners: list[Point], radius: float, point: Point) -> bool:
    """A convex polygon, a segment or a point, grown by a radius."""
    nearest, sides = math.inf, set()
    for (x, y), (to_x, to_y) in zip(corners, [*corners[1:], corners[0]], strict=True):
        along_x, along_y, off_x, off_y = to_x - x, to_y - y, point[0] - x, point[1] - y
        share = min(max((off_x * along_x + off_y * along_y) / (along_x * along_x + along_y * along_y or 1), 0), 1)
        nearest = min(nearest, math.hypot(off_x - share * along_x, off_y - share * along_y))
        sides.add(along_x * off_y > along_y * off_x)
    if len(corners) <= 2:
        return nearest <= (radius or THINNEST)
    return len(sides) == 1 or nearest <= radius


def in_triangles(corners: Floats, point: Point) -> bool:
    """`corners` has three points for each, in either order."""
    here = corners - point
    there = np.roll(here, 1, axis=1)
    turns = here[..., 0] * there[..., 1] - here[..., 1] * there[..., 0]
    return bool(((turns >= 0).all(axis=1) != (turns <= 0).all(axis=1)).any())  # both hold only for one with no area


def in_figures(quads: Floats, point: Point) -> bool:
    """A figure that has only an outline counts as filled, and one whose colour has no alpha does not count."""
    (x, y), (a, b, c, d) = (point - quads[:, :2]).T, quads[:, 2:6].T
    half_width, half_height, radius, _, kind = quads[:, 6:11].T
    with np.errstate(divide="ignore", invalid="ignore"):
        u, v = (d * x - c * y) / (a * d - b * c), (a * y - b * x) / (a * d - b * c)
        across, down = abs(2 * u - 1) * (half_width + MARGIN), abs(2 * v - 1) * (half_height + MARGIN)
        beyond = np.maximum(across - half_width + radius, 0), np.maximum(down - half_height + radius, 0)
        in_box = (kind == BOX) & (lengths(*beyond) <= radius)
        in_ellipse = (kind == ELLIPSE) & (lengths(across / half_width, down / half_height) <= 1)
        in_triangle = (kind == TRIANGLE) & (u >= 0) & (v >= 0) & (u + v <= 1)
    return bool(((in_box | in_ellipse | in_triangle) & (quads[:, 15] > 0)).any())
