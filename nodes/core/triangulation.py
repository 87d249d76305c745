"""Cutting filled shapes into triangles that do not overlap."""

import contextlib
from collections import Counter
from collections.abc import Sequence

from nodes.core.affine import Point
from physics import Polygon
from render import Floats

Triangle = tuple[Point, Point, Point]

_ROUNDING = 1e-6
"""Pieces that are this near to each other are taken to touch."""


def enclosed(corners: Floats) -> list[Polygon]:
    """All that an outline goes round, as polygons that do not cross themselves."""
    with contextlib.suppress(ValueError):
        return [Polygon(corners.tolist())]
    if len(corners) < 4:
        return []
    import shapely

    faces = shapely.polygonize(shapely.get_parts(shapely.node(shapely.LineString([*corners, corners[0]]))))
    parts = []
    for part in shapely.get_parts(shapely.union_all(shapely.get_parts(faces))):
        with contextlib.suppress(ValueError):  # a sliver
            parts.append(Polygon(part.exterior.coords[:-1]))
    return parts


def fans(pieces: Sequence[Sequence[Point]]) -> list[Triangle]:
    """The triangles of convex pieces that meet only along whole sides."""
    return [(corners[0], *side) for corners in pieces for side in _sides(corners)[1:-1]]


def triangulated_union(pieces: Sequence[Sequence[Point]]) -> list[Triangle]:
    """The triangles of all that lies in any of the pieces, which may overlap."""
    import shapely

    grown = shapely.buffer([shapely.Polygon(corners) for corners in pieces], _ROUNDING, join_style="mitre")
    whole = shapely.simplify(shapely.union_all(grown), 10 * _ROUNDING)
    rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(whole)).reshape(-1, 4, 2)
    return [(tuple(a), tuple(b), tuple(c)) for a, b, c, _ in rings.tolist()]


def outer_sides(triangles: Sequence[Triangle]) -> list[list[bool]]:
    """For the three sides of each triangle, whether no other triangle has that side."""
    sides = [[frozenset(side) for side in _sides(triangle)] for triangle in triangles]
    counts = Counter(side for three in sides for side in three)
    return [[counts[side] == 1 for side in three] for three in sides]


def _sides(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(corners, [*corners[1:], corners[0]], strict=True))
