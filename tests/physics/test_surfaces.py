"""Chains, tiles, conveyors, one-way bodies, waving an impact through, and stay events."""

import itertools
import math

import pytest
from pytest import approx

from physics import Box, Capsule, Chain, Circle, Compound, EventKind, Segment, World
from tests.physics.stage import ENTER, EXIT, KINEMATIC, STATIC, add_floor, kinds, run

UP = (0, -1)
sliders = pytest.mark.parametrize("shape", [Circle(0.5), Box(1, 1), Capsule(2, 1)], ids=repr)


@sliders
@pytest.mark.parametrize("speed", [0.3, 5, 40])
def test_a_body_slides_along_a_chain_with_one_enter_and_no_snag(shape, speed):
    world = World((0, 10))
    world.add(Chain([(0.7 * i - 3, 0) for i in range(130)]), motion=STATIC, friction=0)
    body = world.add(shape, position=(0, -0.5), velocity=(speed, 0), report=True)
    assert kinds(run(world, 2)) == [ENTER]
    assert (*body.position, *body.velocity, body.rotation) == approx((2 * speed, -0.5, speed, 0, 0), abs=1e-6)


@pytest.mark.parametrize("floor", ["chain", "tiles"])
def test_a_crowd_that_sags_into_the_floor_slides_over_its_joins(floor):
    world = World((0, 10))
    if floor == "chain":
        world.add(Chain([(0.7 * i - 9, 0) for i in range(50)]), motion=STATIC, friction=0)
    for i in range(50 if floor == "tiles" else 0):
        world.add(Box(0.7, 0.7), motion=STATIC, position=(0.7 * i - 9, 0.35), friction=0)
    places = [(i - (4 - row) / 2, -row - 0.5) for row in range(5) for i in range(5 - row)]
    boxes = [world.add(Box(1, 1), position=place, velocity=(3, 0)) for place in places]
    run(world, 3)
    assert sum(box.velocity[0] for box in boxes) / 15 == approx(3, abs=0.01)


def test_a_ball_runs_round_the_inside_of_a_loop():
    world = World()
    ring = [(5 * math.cos(math.tau * i / 90), 5 * math.sin(math.tau * i / 90)) for i in range(90)]
    world.add(Chain(ring, loop=True), motion=STATIC, friction=0)
    ball = world.add(Circle(0.5), position=(4.49, 0), velocity=(0, 30), report=True)
    assert kinds(run(world, 1)) == [ENTER]
    assert math.hypot(*ball.position) == approx(4.5, abs=0.01)
    # Each of about 85 corners takes the part of the speed that is across the next link.
    assert math.hypot(*ball.velocity) == approx(30 * math.cos(math.tau / 90) ** 86, rel=0.02)


def test_a_conveyor_brings_a_box_up_to_its_speed():
    world = World((0, 10))
    belt = add_floor(world, surface_speed=3, friction=0.6)
    box = world.add(Box(1, 1), position=(0, -0.5))
    run(world, 0.25)
    assert box.velocity == approx((1.5, 0))
    run(world, 2)
    assert box.velocity == approx((3, 0))
    belt.surface_speed = -1
    run(world, 4)
    assert (*box.velocity, *belt.position) == approx((-1, 0, 0, 0.5))


def add_ledges(world, shape, heights):
    return [world.add(shape, motion=STATIC, position=(0, y), one_way=UP) for y in heights]


@pytest.mark.parametrize("ledge", [Box(64, 4).moved((0, 2)), Segment((-32, 0), (32, 0))], ids=repr)
@pytest.mark.parametrize("shape", [Box(14, 14), Circle(7), Compound(Box(9, 9), Circle(3).moved((0, -9)))], ids=repr)
def test_rising_through_one_way_platforms_moves_exactly_as_a_twin_that_meets_nothing(shape, ledge):
    world = World(unit=100)
    add_ledges(world, ledge, [-20, -50, -80])
    body, twin = (world.add(shape, position=(x, 0), velocity=(0, -60), report=True) for x in (0, 500))
    for tick in range(1, 121):
        assert run(world, tick / 60) == []
        assert body.position[1] == twin.position[1]


@pytest.mark.parametrize(("feet_rise", "lands"), [(49, False), (51, True)])
def test_a_jump_lands_on_a_one_way_platform_only_if_the_feet_clear_it(feet_rise, lands):
    world = World((0, 900), unit=100)
    add_ledges(world, Box(64, 4), [-48])
    hero = world.add(Box(14, 14), position=(0, -7), velocity=(0, -math.sqrt(1800 * feet_rise)), report=True)
    assert kinds(run(world, 1)) == [ENTER] * lands
    assert (hero.position[1] == approx(-57)) == lands


def test_a_rising_one_way_platform_picks_a_body_up():
    world = World(unit=100)
    world.add(Box(64, 4), motion=KINEMATIC, position=(0, 102), velocity=(0, -600), one_way=UP)
    body = world.add(Box(14, 14), position=(0, 88))
    run(world, 1 / 60)
    assert body.position[1] + 7 == approx(90)


def test_a_one_way_side_turns_with_its_body_and_can_be_changed():
    world = World((0, 10))
    floor = add_floor(world, rotation=math.pi, one_way=(0, 2))
    box = world.add(Box(1, 1), position=(0, -1), report=True)
    assert (kinds(run(world, 2)), floor.one_way) == ([ENTER], (0, 1))
    floor.one_way = UP
    assert kinds(run(world, 3)) == [EXIT]
    assert box.position == approx((0, 4.5))


@pytest.mark.parametrize("shape", [Circle(0.5), Compound(Circle(0.5), Circle(0.5).moved((-1, 0)))], ids=repr)
def test_an_impact_that_is_waved_through_gets_no_response_until_the_pair_has_parted(shape):
    world = World()
    world.add(Box(1, 9), motion=STATIC, position=(5, 0))
    shot = world.add(shape, velocity=(4, 0), restitution=1, report=True)
    [enter] = world.advance(9)
    world.pass_through(enter.a, enter.b)
    assert kinds(run(world, 3)) == [EXIT]
    assert shot.position == (12, 0)
    shot.velocity = (-4, 0)
    assert kinds(run(world, 6)) == [ENTER, EXIT]
    assert shot.velocity == approx((4, 0))


def test_stays_come_once_a_tick_for_each_pair_between_its_enter_and_its_exit_even_asleep():
    world = World((0, 10))
    add_floor(world)
    feet = Compound(Box(1, 1).moved((-1, 0)), Box(1, 1).moved((1, 0)))
    body = world.add(feet, position=(0, -0.5), report_stay=True)
    world.add(Box(9, 9), motion=STATIC, trigger=True, report_stay=True)
    events = run(world, 2)
    assert body.asleep
    for kind in (EventKind.COLLISION_STAY, EventKind.TRIGGER_STAY):
        assert [event.time for event in events if event.kind is kind] == [tick / 60 for tick in range(1, 121)]
    world.remove(body)
    assert (run(world, 3), world.next_time) == ([], math.inf)


def test_contacts_lists_each_point_of_touch():
    world = World((0, 10))
    floor = add_floor(world)
    box, ball = world.add(Box(2, 1), position=(0, -0.5)), world.add(Circle(0.5), position=(5, -0.5))
    run(world, 1)
    assert world.contacts() == [(box, floor, (-1, 0), UP), (box, floor, (1, 0), UP), (ball, floor, (5, 0), UP)]


@pytest.mark.parametrize("sliding", [False, True])
def test_positions_sampled_between_ticks_advance_evenly(sliding):
    world = World((0, 900 * sliding), unit=100)
    world.add(Box(1000, 20), motion=STATIC, position=(0, 17), friction=0)
    body = world.add(Box(14, 14), velocity=(120, 0))
    samples = []
    for frame in range(145):
        run(world, frame / 144)
        samples.append(world.poses()[3 * body.slot])
    assert [after - before for before, after in itertools.pairwise(samples)] == approx([120 / 144] * 144)
    assert len(body.touching()) == sliding
    body.position = (400, 0)
    assert world.poses()[3 * body.slot] == 400
