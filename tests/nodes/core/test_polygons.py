"""The engine's unions and triangles, against GEOS. Small whole coordinates make many corners and sides coincide."""

import random
from collections import Counter

import numpy as np
import pytest
import shapely

from nodes.core.polygons.delaunay import triangles
from nodes.core.polygons.rings import area, depths, union
from nodes.core.triangulation import enclosed
from nodes.maps.collision.outlines import OutlineCache, SolidBlock
from nodes.maps.geometry import Geometry, rectangle


def scribbles(seed, count):
    dice = random.Random(seed)
    for _ in range(count):
        side = dice.choice([3, 6, 1000])
        yield [
            [(float(dice.randint(0, side)), float(dice.randint(0, side))) for _ in range(dice.randint(3, 6))]
            for _ in range(dice.randint(1, 4))
        ]


def winds_round(ring, x, y):
    total = 0
    for (a, b), (c, d) in zip(ring, ring[1:] + ring[:1], strict=True):
        if (b <= y) != (d <= y) and x < a + (y - b) * (c - a) / (d - b):
            total += 1 if d > b else -1
    return total


def faces_of(polygons):
    lines = shapely.union_all([shapely.LineString([*ring, ring[0]]) for ring in polygons])
    return shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))


def test_a_union_covers_all_that_any_polygon_winds_round():
    for polygons in scribbles(1, 60):
        rings, expected = union(polygons), 0
        for face in faces_of(polygons):
            x, y = face.representative_point().coords[0]
            is_inside = any(winds_round(ring, x, y) for ring in polygons)
            expected += face.area * is_inside
            assert face.area < 1e-6 or sum(winds_round(ring, x, y) for ring in rings) == is_inside
        assert sum(map(area, rings)) == pytest.approx(expected)
        assert all(len(set(ring)) == len(ring) for ring in rings)


def test_triangles_fill_their_rings_and_meet_along_whole_sides():
    for polygons in scribbles(2, 40):
        rings = union(polygons)
        found = triangles(rings)
        assert sum(abs(area(each)) for each in found) == pytest.approx(sum(map(area, rings)))
        sides = Counter(frozenset((each[k - 1], each[k])) for each in found for k in range(3))
        outer = sum(shapely.LineString(list(side)).length for side, count in sides.items() if count == 1 < len(side))
        assert outer == pytest.approx(sum(shapely.LinearRing(ring).length for ring in rings))


def test_triangles_are_those_of_delaunay():
    outer, hole = [(0, 0), (41, 3), (97, 1), (103, 58), (52, 71), (2, 63)], [(30, 20), (33, 41), (62, 27)]
    theirs = shapely.get_parts(shapely.constrained_delaunay_triangles(shapely.Polygon(outer, [hole])))
    assert set(map(frozenset, triangles([outer, hole]))) == {frozenset(each.exterior.coords) for each in theirs}


def test_an_outline_encloses_every_face_that_its_sides_bound():
    for ring, *_ in scribbles(3, 100):
        if len(set(ring)) == len(ring):
            parts = [corners for piece in enclosed(np.array(ring)) for corners, _ in piece.parts]
            expected = shapely.area(faces_of([ring])).sum()
            assert sum(abs(area(corners)) for corners in parts) == pytest.approx(expected, abs=1e-3)


def test_a_ring_is_as_deep_as_the_rings_that_wholly_contain_it():
    boxes = [(0, 0, 9, 9), (0, 0, 5, 5), (1, 1, 2, 2), (4, 4, 7, 7), (8, 8, 12, 12), (0, 0, 9, 9), (20, 0, 21, 1)]
    assert depths([rectangle(*box).points for box in boxes]) == [0, 2, 3, 2, 0, 0, 0]


def test_outlines_by_squares_are_those_of_the_whole_after_each_change():
    dice, cache = random.Random(4), OutlineCache()

    def block(column, row):
        cells = [(4 * column + x, 4 * row + y) for x in range(4) for y in range(4) if dice.random() < 0.6]
        corners = [rectangle(16.0 * x, 16.0 * y, 16.0 * x + 16, 16.0 * y + 16).points for x, y in cells]
        return SolidBlock(tuple(Geometry(each[: dice.choice([3, 4, 4])]) for each in corners))

    blocks = {(column, row): block(column, row) for column in range(-1, 2) for row in range(-1, 2)}
    for key in list(blocks):
        blocks[key] = block(*key)
        whole = shapely.union_all([shapely.Polygon(each.points) for one in blocks.values() for each in one.geometries])
        theirs = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(whole)))
        expected = sorted((area(list(ring.coords)), ring.bounds) for ring in theirs)
        found = [(area(ring.tolist()), shapely.LinearRing(ring).bounds) for ring in cache.rings(blocks.values())]
        assert sorted(found) == expected
