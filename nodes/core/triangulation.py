"""Cutting filled shapes into triangles that do not overlap."""

import contextlib
from collections import Counter
from collections.abc import Sequence

from nodes.core.affine import Point
from nodes.core.polygons import delaunay
from nodes.core.polygons.delaunay import Triangle
from nodes.core.polygons.rings import area, boundary, grown, joined, loops, union
from nodes.core.polygons.sweep import off_grid, on_grid, scale_for, sides
from physics import Polygon
from render import Floats

_ROUNDING = 1e-6
"""Pieces that are this near to each other are taken to touch."""


def enclosed(corners: Floats) -> list[Polygon]:
    """All that an outline goes round, as polygons that do not cross themselves."""
    with contextlib.suppress(ValueError):
        return [Polygon(corners.tolist())]
    if len(corners) < 4:
        return []
    scale = scale_for([points := corners.tolist()])
    edges = boundary(sides(on_grid(points, scale)))
    rings = [off_grid(joined(loop), scale) for loop in loops(edges, round_holes=True)]
    parts = []
    for ring in union([ring for ring in rings if area(ring) > 0]):
        with contextlib.suppress(ValueError):  # a sliver
            parts.append(Polygon(ring))
    return parts


def fans(pieces: Sequence[Sequence[Point]]) -> list[Triangle]:
    """The triangles of convex pieces that meet only along whole sides."""
    return [(corners[0], *side) for corners in pieces for side in _sides(corners)[1:-1]]


def triangulated_union(pieces: Sequence[Sequence[Point]]) -> list[Triangle]:
    """The triangles of all that lies in any of the convex pieces, which may overlap."""
    return delaunay.triangles(union([grown(corners, _ROUNDING) for corners in pieces], tolerance=10 * _ROUNDING))


def outer_sides(triangles: Sequence[Triangle]) -> list[list[bool]]:
    """For the three sides of each triangle, whether no other triangle has that side."""
    threes = [[frozenset(side) for side in _sides(triangle)] for triangle in triangles]
    counts = Counter(side for three in threes for side in three)
    return [[counts[side] == 1 for side in three] for three in threes]


def _sides(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(corners, [*corners[1:], corners[0]], strict=True))
