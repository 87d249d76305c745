"""The outlines of shapes and of lists of points."""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from exactmath import atan2, sincos
from nodes.core.affine import Point
from nodes.core.polygons.rings import area, depths, union
from physics import Shape
from render import Floats

_FLATNESS = 0.1
"""How far, in pixels, the sides that stand for an arc may be from it."""


class Silhouette(NamedTuple):
    rings: list[Floats]
    """Each ring is clockwise on screen round what is solid, and the other way round a hole."""
    lines: list[Floats]


def checked_rings(points: Any) -> list[Floats]:
    """The rings for the corners of one polygon, or for a list of polygons."""
    try:
        items = list(points)
        is_one = bool(items) and np.ndim(items[0][0]) == 0
        rings = [np.array([tuple(point) for point in ring], float) for ring in ([items] if is_one else items)]
    except (TypeError, ValueError, LookupError):
        raise TypeError(
            f"an occluder takes a physics shape, a list of points or a list of those, not {points!r}"
        ) from None
    for ring in rings:
        if ring.ndim != 2 or ring.shape[1] != 2 or len(ring) < 2 or not np.isfinite(ring).all():
            raise ValueError(f"an occluder's outline is two or more pairs of finite numbers, not {ring.tolist()}")
    return rings


def of_rings(given: list[Floats]) -> Silhouette:
    """The rings may wind either way. A ring inside another is a hole, and two points are a line."""
    distinct = [ring[(ring != np.roll(ring, 1, axis=0)).any(axis=1)] for ring in given]
    rings, lines = [ring for ring in distinct if len(ring) > 2], [ring for ring in distinct if len(ring) == 2]
    within = depths([ring.tolist() for ring in rings]) if len(rings) > 1 else [0] * len(rings)
    wound = [
        ring if _is_clockwise(ring) != depth % 2 else ring[::-1] for ring, depth in zip(rings, within, strict=True)
    ]
    return Silhouette(wound, lines)


@functools.lru_cache(maxsize=256)
def of_shape(shape: Shape) -> Silhouette:
    """The shape's parts are merged, so that none shades another."""
    parts = shape.parts
    if len(parts) == 1 and not parts[0][1]:
        return of_rings([np.array(parts[0][0])])
    solids = [_rounded(corners, radius) if radius else corners for corners, radius in parts]
    rings = [np.array(ring) for ring in union(solids)]
    return Silhouette(rings, [np.array(corners) for corners, radius in parts if not radius and len(corners) == 2])


def _rounded(corners: Sequence[Point], radius: float) -> list[Point]:
    """The outline of all that is within `radius` of a point, a line or a convex polygon."""
    corners = corners if area(corners) >= 0 else corners[::-1]
    ways = [atan2(d - b, c - a) for (a, b), (c, d) in zip(corners, [*corners[1:], corners[0]], strict=True)]
    outline = []
    for (x, y), before, after in zip(corners, [ways[-1], *ways], ways, strict=False):
        angle = (after - before) % math.tau if len(corners) > 1 else math.tau
        count = max(round(angle / (math.pi / 2) * _sides_in_a_quarter(radius)), 1)
        for step in range(count + (len(corners) > 1)):
            sin, cos = sincos(before + angle * step / count)
            outline.append((x + radius * sin, y - radius * cos))
    return outline


def _sides_in_a_quarter(radius: float) -> int:
    # A chord over an angle a is r a² / 8 from its arc.
    return min(max(math.ceil(math.pi / 2 * math.sqrt(radius / (8 * _FLATNESS))), 4), 64)


def _is_clockwise(ring: Floats) -> bool:
    x, y = (ring - ring[0]).T
    return bool((x[:-1] * y[1:]).sum() > (x[1:] * y[:-1]).sum())
