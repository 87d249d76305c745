"""The outlines of shapes and of lists of points."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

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
    depths = np.zeros(len(rings), int)
    if len(rings) > 1:
        import shapely

        areas = shapely.make_valid([shapely.Polygon(ring) for ring in rings])
        outer, inner = shapely.STRtree(areas).query(areas, "contains")
        sizes = shapely.area(areas)
        depths = np.bincount(inner[sizes[outer] > sizes[inner]], minlength=len(rings))
    wound = [
        ring if _is_clockwise(ring) != depth % 2 else ring[::-1] for ring, depth in zip(rings, depths, strict=True)
    ]
    return Silhouette(wound, lines)


@functools.lru_cache(maxsize=256)
def of_shape(shape: Shape) -> Silhouette:
    """The shape's parts are merged, so that none shades another."""
    parts = shape.parts
    if len(parts) == 1 and not parts[0][1]:
        return of_rings([np.array(parts[0][0])])
    import shapely

    solids = [
        shapely.MultiPoint(corners).convex_hull.buffer(radius, quad_segs=_sides_in_a_quarter(radius))
        for corners, radius in parts
        if radius or len(corners) > 2
    ]
    whole = shapely.orient_polygons(shapely.get_parts(shapely.union_all(solids)))
    rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(whole)]
    return Silhouette(rings, [np.array(corners) for corners, radius in parts if not radius and len(corners) == 2])


def _sides_in_a_quarter(radius: float) -> int:
    # A chord over an angle a is r a² / 8 from its arc.
    return min(max(math.ceil(math.pi / 2 * math.sqrt(radius / (8 * _FLATNESS))), 4), 64)


def _is_clockwise(ring: Floats) -> bool:
    x, y = (ring - ring[0]).T
    return bool((x[:-1] * y[1:]).sum() > (x[1:] * y[:-1]).sum())
