"""Casts and overlap tests, in the present and in the past."""

import math
import random

import pytest
from hypothesis import given
from pytest import approx

from physics import Box, BruteForce, Capsule, Chain, Circle, Grid, Polygon, Tree, World
from tests.physics.brute_force import distance, parts_of, placed, ray_fraction
from tests.physics.seeds import examples, seeds
from tests.physics.stage import KINEMATIC, STATIC, busy_room, random_shape, run


def scattered(rng, count, spread, **options):
    """Moving shapes of very different sizes that ignore each other."""
    world = World(**options)
    world.layers.set_collides("default", "default", False)
    for _ in range(count):
        size = rng.choice([0.5] * 20 + [0.05, spread / 2])
        world.add(
            random_shape(rng, size / 2, size),
            position=(rng.uniform(-spread, spread), rng.uniform(-spread, spread)),
            rotation=rng.choice([0, rng.uniform(0, 3)]),
            velocity=(rng.choice([0, 2]), 0),
            angular_velocity=rng.choice([0, 3]),
        )
    run(world, 0.7)
    return world


@examples
@given(seeds)
def test_ray_casts_agree_with_brute_force(seed):
    rng = random.Random(seed)
    world = scattered(rng, 120, 12, broad_phase=rng.choice([Grid, Grid, Tree, BruteForce])())
    for _ in range(4):
        start = rng.uniform(-15, 15), rng.uniform(-15, 15)
        end = [x + rng.uniform(-1, 1) * rng.choice([0, 4, 30, 1e4]) for x in start]
        nearest = min(ray_fraction(body, start, end) for body in world.bodies)
        hit = world.raycast(start, end)
        assert (hit.fraction if hit else math.inf) == approx(nearest, abs=1e-9)
        assert hit is None or ray_fraction(hit.body, start, end) == approx(nearest, abs=1e-9)


@examples
@given(seeds)
def test_the_grid_finds_the_rays_and_the_boxes_that_brute_force_does(seed):
    worlds = [scattered(random.Random(seed), 400, 15, broad_phase=kind()) for kind in (Grid, BruteForce)]
    rng, probe = random.Random(seed), Box(seed % 9 + 0.5, 1)
    for _ in range(100):
        start, end = ((rng.uniform(-17, 17), rng.choice([3, rng.uniform(-17, 17)])) for _ in range(2))
        ours, theirs = (
            ((hit := world.raycast(start, end)) and hit.fraction, [body.slot for body in world.overlap(probe, start)])
            for world in worlds
        )
        assert ours == theirs


@examples
@given(seeds)
def test_point_and_overlap_queries_agree_with_brute_force(seed):
    rng = random.Random(seed)
    world = scattered(rng, 20, 2)
    shape, place, turn = random_shape(rng), (rng.uniform(-2, 2), rng.uniform(-2, 2)), rng.uniform(0, 6)
    for found, probe in [
        (world.overlap(shape, place, turn), placed(shape, place, turn)),
        (world.point_query(place), [([complex(*place)], 0)]),
    ]:
        assert found == [body for body in world.bodies if distance(probe, parts_of(body)) < 0]


@examples
@given(seeds)
def test_a_cast_shape_stops_at_its_first_touch(seed):
    rng = random.Random(seed)
    world = scattered(rng, 12, 3)
    shape, turn, y, rise = random_shape(rng), rng.uniform(0, 6), rng.uniform(-3, 3), rng.uniform(-3, 3)
    hit = world.shape_cast(shape, (-9, y), (9, y + rise), turn)
    reached = hit.fraction if hit else 1
    for step in range(60):
        fraction = reached * step / 60
        assert world.overlap(shape, (-9 + 18 * fraction, y + rise * fraction), turn) == []
    if hit:
        there = placed(shape, (-9 + 18 * reached, y + rise * reached), turn)
        assert distance(there, parts_of(hit.body)) == approx(0, abs=1e-7)
        assert distance(there, [([complex(*hit.point)], 0)]) == approx(0, abs=1e-3)


def test_a_cast_that_starts_in_touch_is_stopped_only_on_its_way_in():
    world = World()
    tiles = [world.add(Box(1, 1), motion=STATIC, position=(x, 0.5)) for x in range(9)]
    for shape in Box(1, 1), Circle(0.5), Capsule(2, 1):
        assert world.shape_cast(shape, (1, -0.5), (7, -0.5)) is None
        assert world.shape_cast(shape, (1, -0.5), (1, -3)) is None
    hit = world.circle_cast(0.5, (1, -0.4), (1, 3))
    assert (hit.body, hit.fraction, hit.normal) == (tiles[1], 0, (0, -1))


def test_a_ray_meets_a_chain_at_a_join_and_not_the_seams_inside_a_polygon():
    world = World()
    world.add(Chain([(-1, 6), (0, 5), (1, 6)]), motion=STATIC)
    world.add(Polygon([(10, 0), (12, 0), (12, 1), (11, 1), (11, 2), (10, 2)]), motion=STATIC)
    assert world.raycast((0, 0), (0, 9)).point == approx((0, 5))
    assert world.raycast((11.8, 0.2), (10.1, 1.5)) is None


QUERIES = {
    "raycast": lambda world, **options: (hit := world.raycast((0, -9), (0, 9), **options)) and [hit.body],
    "circle_cast": lambda world, **options: (hit := world.circle_cast(1, (0, -9), (0, 9), **options)) and [hit.body],
    "shape_cast": lambda world, **more: (hit := world.shape_cast(Box(1, 1), (0, -9), (0, 9), **more)) and [hit.body],
    "point_query": lambda world, **options: world.point_query((0, 0), **options),
    "overlap": lambda world, **options: world.overlap(Circle(1), (0, 0), **options),
}


@pytest.mark.parametrize("name", QUERIES)
def test_every_query_takes_every_filter_and_sees_a_removed_body_as_it_was(name):
    world, query = World(history=1), QUERIES[name]
    world.layers.add("ghosts")
    body = world.add(Box(1, 1), motion=STATIC, trigger=True, layer="ghosts")
    assert query(world, triggers=True, layers="ghosts") == [body]
    assert not query(world)
    assert not query(world, triggers=True, layers=["default"])
    assert not query(world, triggers=True, ignore=body)
    assert not query(world, triggers=True, ignore=[body])
    run(world, 5)
    body.trigger = False
    run(world, 5.2)
    world.remove(body)
    run(world, 5.5)
    assert query(world, at=5.1) == query(world, at=4.5, triggers=True) == [body]
    assert not query(world, at=4.9)
    assert not query(world, at=5.2)


def test_a_ray_into_the_past_sees_a_target_between_two_ticks():
    world = World(unit=100, history=1)
    target = world.add(Box(4, 4), motion=KINEMATIC, velocity=(600, 0))
    run(world, 110 / 60)
    hits = [world.raycast((x, -9), (x, 9), at=100.5 / 60) for x in (1000, 1005, 1010, 1100)]
    assert [hit and hit.body for hit in hits] == [None, target, None, None]


@examples
@given(seeds)
def test_a_query_into_the_past_gives_what_it_gave_at_the_time(seed):
    rng = random.Random(seed)
    world, bodies = busy_room(seed, history=1)
    run(world, 0.5)

    def ask(start, end, **at):
        hits = world.raycast(start, end, **at), world.circle_cast(0.2, start, end, **at)
        return [hit and (hit.body, approx(hit.fraction, abs=1e-7)) for hit in hits], world.point_query(start, **at)

    asked = []
    for time in sorted(rng.uniform(0.5, 1.5) for _ in range(12)):
        run(world, time)
        if rng.random() < 0.3:
            world.remove(bodies.pop())
        rng.choice(bodies).position = rng.uniform(-3, 3), rng.uniform(-3, 3)
        line = [(rng.uniform(-4, 4), rng.uniform(-4, 4)) for _ in range(2)]
        asked.append((time, line, ask(*line)))
    run(world, 1.5)
    for time, line, (hits, inside) in asked:
        then, inside_then = ask(*line, at=time)
        assert [hit and (hit[0], hit[1].expected) for hit in then] == hits
        assert inside_then == inside


def test_history_follows_a_restore():
    world = World(history=2)
    body = world.add(Circle(0.1), velocity=(1, 0))
    run(world, 1)
    saved = world.snapshot()
    run(world, 2)
    world.restore(saved)
    body.velocity = (0, 1)
    run(world, 2)
    assert world.point_query((0.5, 0), at=0.5) == world.point_query((1, 0.5), at=1.5) == [body]
    assert world.point_query((1.5, 0), at=1.5) == []


@pytest.mark.parametrize(("at", "message"), [(3.9, "longer `history`"), (5.1, "from 4 to 5"), (math.nan, "finite")])
def test_a_time_outside_the_history_is_refused(at, message):
    with pytest.raises(ValueError, match=message):
        World(time=5, history=1).raycast((0, 0), (1, 0), at=at)
