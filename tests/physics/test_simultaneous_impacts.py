"""Impacts that share a body and an instant: floors of tiles, and balls that touch."""

import math

import pytest
from pytest import approx

from physics import Box, Capsule, Circle, Compound, World
from tests.physics.stage import ENTER, EXIT, STATIC, add_floor, energy, kinds, momentum, run

DUMBBELL = Compound(Circle(0.5).moved((-1, 0)), Circle(0.5).moved((1, 0)))


def add_tiles(world, **options):
    """A floor from x = -8 to 8, whose top is at y = 0."""
    return [world.add(Box(1, 1), motion=STATIC, position=(i + 0.5, 0.5), **options) for i in range(-8, 8)]


def add_compound_tiles(world):
    return world.add(Compound(*[Box(1, 1).moved((i + 0.5, 0.5)) for i in range(-8, 8)]), motion=STATIC)


def landing(lay_floor, shape, x, until, **options):
    world = World((0, 10))
    lay_floor(world)
    body = world.add(shape, position=(x, -5.5), **options)
    run(world, until)
    return *body.position, body.rotation, *body.velocity, body.angular_velocity


@pytest.mark.parametrize("shape", [Box(0.9, 1), Box(1, 1), Box(2, 1), Box(5.5, 1), Capsule(3, 1), DUMBBELL], ids=repr)
@pytest.mark.parametrize("x", [0, 0.2, 0.5])
@pytest.mark.parametrize("restitution", [0, 0.3, 1])
def test_a_body_that_lands_flat_on_tiles_bounces_as_on_one_slab(shape, x, restitution):
    on_tiles = landing(add_tiles, shape, x, 3.5, restitution=restitution)
    assert on_tiles == approx(landing(add_floor, shape, x, 3.5, restitution=restitution), abs=1e-4)


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_box_that_skims_onto_a_join_keeps_its_course(restitution):
    options = {"restitution": restitution, "friction": 0, "velocity": (3, 0)}
    on_tiles = landing(add_tiles, Box(0.9, 1), -2.8, 1.5, **options)
    assert on_tiles == approx(landing(add_floor, Box(0.9, 1), -2.8, 1.5, **options), abs=1e-6)


@pytest.mark.parametrize("way", [-1, 1])
@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("restitution", [0, 0.5, 1])
@pytest.mark.parametrize("lay_floor", [add_tiles, add_compound_tiles])
def test_a_box_that_lands_edge_to_edge_with_the_next_tile_clears_its_corner(lay_floor, way, width, restitution):
    options = {"restitution": restitution, "friction": 0, "velocity": (2 * way, 0)}
    on_tiles = landing(lay_floor, Box(width, 1), width / 2, 1.5, **options)
    assert on_tiles == approx(landing(add_floor, Box(width, 1), width / 2, 1.5, **options), abs=1e-6)


def test_a_ball_that_lands_just_short_of_a_join_is_not_turned_by_the_next_tile():
    options = {"restitution": 1, "friction": 0, "velocity": (3, 0)}
    assert landing(add_tiles, Circle(0.5), -3.005, 1.5, **options)[3:] == approx((3, -5, 0))


def test_both_tiles_are_reported_before_the_bounce():
    world = World((0, 10))
    tiles = add_tiles(world)
    box = world.add(Box(0.9, 1), position=(0.2, -5.5), restitution=1, report=True)
    enters = world.advance(1.5)
    assert (kinds(enters), {event.b for event in enters}) == ([ENTER, ENTER], set(tiles[7:9]))
    assert box.velocity == approx((0, 10))
    saved = world.snapshot()
    assert kinds(run(world, 1.5)) == [EXIT, EXIT]
    digest = world.digest()
    world.restore(saved)
    run(world, 1.5)
    assert world.digest() == digest


def test_a_box_waved_through_one_tile_still_strikes_the_other():
    world = World((0, 10))
    add_tiles(world)
    box = world.add(Box(0.9, 1), position=(0.2, -5.5), restitution=1, report=True)
    first, _ = world.advance(1.5)
    world.pass_through(box, first.b)
    run(world, 1.001)
    assert box.velocity[1] < 9


def test_a_ball_that_strikes_two_alike_comes_straight_back():
    world = World()
    cue = world.add(Circle(0.5), position=(-3, 0), velocity=(1, 0), restitution=1, friction=0, mass=1)
    balls = [world.add(Circle(0.5), position=(0, y), restitution=1, friction=0, mass=1) for y in (-0.5, 0.5)]
    run(world, 4)
    assert cue.velocity == approx((-0.2, 0))
    assert (*balls[0].velocity, *balls[1].velocity) == approx((0.6, -math.sqrt(0.12), 0.6, math.sqrt(0.12)))
    assert (energy([cue, *balls]), *momentum([cue, *balls])) == approx((0.5, 1, 0))


@pytest.mark.parametrize("drift", [0, 0.01, -2])
@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_symmetric_hit_on_two_moving_balls_stays_symmetric(drift, restitution):
    world, options = World(), {"restitution": restitution, "friction": 0}
    cue = world.add(Circle(0.5), position=(-3, 0), velocity=(5, 0), **options)
    one, other = (world.add(Circle(0.5), position=(0, y), velocity=(drift, 0), **options) for y in (0.55, -0.55))
    run(world, 1)
    assert cue.velocity[0] < 4
    assert (cue.velocity[1], *one.velocity) == approx((0, other.velocity[0], -other.velocity[1]), abs=1e-6)


def test_a_rack_of_balls_breaks_symmetrically():
    world, options = World(), {"restitution": 1, "friction": 0}
    world.add(Circle(0.5), position=(-3, 0), velocity=(5, 0), **options)
    places = [(row * math.sqrt(0.75), i - row / 2) for row in range(4) for i in range(row + 1)]
    rack = {place: world.add(Circle(0.5), position=place, **options) for place in places}
    run(world, 1)
    assert energy(world.bodies) == approx(12.5 * math.pi / 4)
    for (x, y), ball in rack.items():
        assert ball.velocity == approx((rack[x, -y].velocity[0], -rack[x, -y].velocity[1]), abs=1e-6)


def test_a_ball_that_is_hit_equally_from_both_sides_stays_where_it_is():
    world = World()
    balls = [world.add(Circle(0.5), position=(3 * x, 0), velocity=(-4 * x, 0), restitution=0.7) for x in (-1, 0, 1)]
    run(world, 1)
    assert [ball.velocity[0] for ball in balls] == approx([-4 * 0.49, 0, 4 * 0.49], abs=1e-6)
