"""Shapes: their parts, their mass, and the outlines that are refused."""

import cmath
import math
import random

import pytest
from hypothesis import given
from pytest import approx

from physics import Box, Capsule, Chain, Circle, Compound, Polygon, Segment, World
from tests.physics.seeds import examples, seeds
from tests.physics.stage import ENTER, EXIT, STATIC, add_floor, kinds, run

L_SHAPE = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]


@pytest.mark.parametrize(
    ("shape", "mass", "center", "inertia"),
    [
        (Circle(2), 4 * math.pi, (0, 0), 8 * math.pi),
        (Box(2, 4), 8, (0, 0), 8 * 20 / 12),
        (Box(2, 4).moved((3, 1), 0.7), 8, (3, 1), 8 * 20 / 12),
        (Capsule(2, 2), math.pi, (0, 0), math.pi / 2),
        (Capsule(4, 2), 4 + math.pi, (0, 0), 8 / 3 + 1.5 * math.pi + 8 / 3),
        (Polygon([(0, 0), (0, 3), (3, 0)]), 4.5, (1, 1), 4.5),
        (Polygon(L_SHAPE), 3, (5 / 6, 5 / 6), 11 / 6),
        (Compound(Box(1, 1).moved((-1, 0)), Box(1, 1).moved((1, 0))), 2, (0, 0), 2 + 1 / 3),
        (Segment((0, 0), (10, 0)), 1, (5, 0), 100 / 12),
    ],
    ids=repr,
)
def test_mass_centre_and_inertia_follow_from_the_shape(shape, mass, center, inertia):
    body = World().add(shape)
    assert (body.mass, *body.center, body.inertia) == approx((mass, *center, inertia))
    assert body.position == approx((0, 0))


def test_parts_are_vertices_and_a_radius():
    assert Circle(2).moved((1, 3)).parts == [([(1, 3)], 2)]
    assert Capsule(1, 3).parts == [([(0, -1), (0, 1)], 0.5)]
    assert Chain([(0, 0), (1, 0), (1, 1)], loop=True).parts[-1] == ([(1, 1), (0, 0)], 0)
    shapes = [Circle(1), Capsule(1, 1), Circle(1).moved((1, 0)), Box(1, 1)]
    assert [shape.round for shape in shapes] == [True, True, False, False]


def _edges(points):
    return [(complex(*points[i - 1]), complex(*points[i])) for i in range(len(points))]


@examples
@given(seeds)
def test_a_concave_outline_of_either_winding_is_tiled_by_convex_parts(seed):
    rng = random.Random(seed)
    count = rng.randrange(4, 30)
    star = [cmath.rect(rng.choice([1, 2, rng.uniform(0.3, 3)]), math.tau * i / count) for i in range(count)]
    points = [(z.real, z.imag) for z in star[:: rng.choice([1, -1])]]
    shape = Polygon(points)
    assert shape.area == approx(abs(sum((p.conjugate() * q).imag for p, q in _edges(points))) / 2)
    for corners, _ in shape.parts:
        assert set(corners) <= set(points)
        for p, q in _edges(corners):
            assert min(((q - p).conjugate() * (complex(*corner) - p)).imag for corner in corners) > -1e-9


def test_an_outline_with_corners_in_line_is_split_into_few_parts():
    comb = [
        (0, 0),
        (2, 0),
        (5, 0),
        (5, 2),
        (4, 2),
        (4, 1),
        (3, 1),
        (3, 2),
        (2, 2),
        (2, 1),
        (1, 1),
        (1, 2),
        (0, 2),
        (0, 0),
    ]
    assert Polygon(comb).area == approx(8)
    assert len(Polygon(L_SHAPE).parts) == 2


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Polygon([(0, 0), (2, 2), (2, 0), (0, 2)]), ValueError, "must not cross itself"),
        (lambda: Polygon([(0, 0), (1, 1), (2, 2)]), ValueError, "must enclose an area"),
        (lambda: Polygon([]), ValueError, "must enclose an area"),
        (lambda: Polygon([(0, 0), (1, 0), (0, math.nan)]), ValueError, "points must be finite"),
        (lambda: Polygon(3), TypeError, "sequence of pairs"),
        (lambda: Segment((1, 1), (1, 1)), ValueError, "ends must differ"),
        (lambda: Chain([(0, 0)]), ValueError, "at least 2"),
        (lambda: Chain([(0, 0), (1, 0), (1, 0)]), ValueError, "must differ"),
        (lambda: Capsule(0, 1), ValueError, "width must be positive"),
        (lambda: Compound(), ValueError, "at least one shape"),
        (lambda: Compound(Circle(1), (1, 1)), TypeError, "expected a shape"),
        (lambda: Circle(1).moved((0, math.inf)), ValueError, "offset must be finite"),
        (lambda: Box(1, 1).moved((1e25, 0)), ValueError, "too far"),
    ],
)
def test_a_degenerate_shape_is_refused(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.parametrize("floor", [Box(20, 1).moved((0, 0.5)), Segment((-9, 0), (9, 0))], ids=repr)
@pytest.mark.parametrize(
    ("shape", "height"),
    [(Capsule(2, 0.5), 0.25), (Box(2, 0.5), 0.25), (Polygon([(-1, 0.3), (1, 0.3), (0, -0.2)]), 0.3)],
    ids=repr,
)
def test_a_body_dropped_askew_comes_to_lie_flat(floor, shape, height):
    world = World((0, 10))
    world.add(floor, motion=STATIC)
    body = world.add(shape, position=(0, -2), rotation=0.4)
    run(world, 4)
    assert (body.position[1], body.rotation) == approx((-height, 0), abs=1e-7)
    assert body.asleep


def test_a_ball_rests_inside_a_concave_polygon():
    world = World((0, 10))
    world.add(Polygon([(-2, -2), (0, 0), (2, -2), (2, 1), (-2, 1)]), motion=STATIC)
    ball = world.add(Circle(0.5), position=(0.7, -3))
    run(world, 6)
    assert ball.position == approx((0, -math.sqrt(0.5)), abs=1e-6)


def test_a_table_lands_on_both_legs_with_one_enter_and_one_exit():
    world = World((0, 10))
    add_floor(world)
    legs = [Box(0.2, 1).moved((x, 0.5)) for x in (-1, 1)]
    table = world.add(Compound(Box(3, 0.2), *legs), position=(0, -6), restitution=1, report=True)
    assert kinds(run(world, 2)) == [ENTER, EXIT]
    assert (*table.position, table.rotation) == approx((0, -6, 0), abs=1e-8)
