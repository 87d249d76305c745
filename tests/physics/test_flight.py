"""Flight and impacts, against closed forms."""

import math

import pytest
from pytest import approx

from physics import Box, Circle, World
from tests.physics.stage import (
    ENTER,
    EXIT,
    KINEMATIC,
    STATIC,
    TRIGGER_ENTER,
    TRIGGER_EXIT,
    add_floor,
    kinds,
    run,
)

TICK = 1 / 60


def test_free_fall_is_exact():
    world = World((0, 10))
    ball = world.add(Circle(1))
    run(world, 10)
    assert ball.position == approx((0, 500), abs=1e-12)
    assert ball.velocity == approx((0, 100), abs=1e-12)


def test_force_impulse_and_gravity_scale_add_up():
    world = World((0, 10))
    ball = world.add(Circle(1), mass=2, gravity_scale=0.5)
    ball.force = (4, 0)
    ball.apply_impulse((0, -6))
    assert ball.acceleration == (2, 5)
    run(world, 2)
    assert ball.position == approx((4, 4))
    ball.force = (0, 0)
    world.gravity = (0, 0)
    run(world, 3)
    assert ball.position == approx((8, 11))


def test_an_elastic_ball_keeps_to_the_closed_form_for_a_hundred_bounces():
    world = World((0, 10))
    add_floor(world)
    ball = world.add(Circle(0.5), position=(0, -5.5), restitution=1)
    run(world, 200.5)
    assert ball.position == approx((0, -5.5 + 1.25), abs=1e-8)


@pytest.mark.parametrize("start", [0, 100_000])
def test_a_fast_ball_bounces_off_a_thin_wall(start):
    world = World(unit=100, time=start)
    wall = world.add(Box(1, 100), motion=STATIC, position=(100.5, 0))
    ball = world.add(Circle(2), velocity=(60_000, 0), restitution=1, report=True)
    enter, leave = run(world, start + TICK)
    assert (enter.kind, leave.kind) == (ENTER, EXIT)
    assert (enter.time - start) / TICK == approx(0.098)
    assert (enter.a, enter.b, enter.normal, enter.relative_velocity) == (ball, wall, (-1, 0), (60_000, 0))
    assert enter.point == approx((100, 0))
    assert ball.position == approx((-804, 0))
    assert ball.velocity == approx((-60_000, 0))


def fast_ball_and_thin_trigger():
    world = World(unit=100)
    world.add(Box(1, 100), motion=STATIC, position=(100.5, 0), trigger=True, report=True)
    world.add(Circle(1), velocity=(60_000, 0))
    return world


def test_a_thin_trigger_notices_a_fast_ball():
    events = run(fast_ball_and_thin_trigger(), TICK)
    assert kinds(events) == [TRIGGER_ENTER, TRIGGER_EXIT]
    assert [event.time / TICK for event in events] == approx([0.099, 0.102])


def test_a_trigger_behind_a_wall_notices_nothing():
    world = fast_ball_and_thin_trigger()
    world.add(Box(1, 100), motion=STATIC, position=(50.5, 0))
    assert run(world, TICK) == []


def test_a_thrown_ball_leaves_and_re_enters_a_trigger_on_its_parabola():
    world = World((0, 10))
    world.add(Box(100, 2), motion=STATIC, trigger=True, report=True)
    world.add(Circle(0.25), velocity=(1, -10))
    events = run(world, 5)
    assert kinds(events) == [TRIGGER_ENTER, TRIGGER_EXIT] * 2
    # 10 t - 5 t^2 = 1.25 at the top and -1.25 at the bottom.
    assert [e.time for e in events] == approx([0, 1 - math.sqrt(0.75), 1 + math.sqrt(0.75), 1 + math.sqrt(1.25)])


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
@pytest.mark.parametrize("shape", [Circle(0.5), Box(1, 1)], ids=repr)
def test_a_head_on_impact_follows_newtons_law(shape, restitution):
    world = World()
    heavy = world.add(shape, velocity=(4, 0), mass=3, restitution=restitution)
    light = world.add(shape, position=(5, 0), mass=1, restitution=1)
    run(world, 2)
    assert heavy.velocity == approx((3 - restitution, 0))
    assert light.velocity == approx((3 + 3 * restitution, 0))


def test_a_very_slow_free_impact_bounces_in_full():
    world = World()
    world.add(Box(1, 1), motion=STATIC, position=(1.001, 0))
    ball = world.add(Circle(0.5), velocity=(1e-4, 0), restitution=1)
    run(world, 20)
    assert ball.velocity == approx((-1e-4, 0))


def test_friction_takes_its_share_of_an_impact():
    world = World()
    add_floor(world, friction=0.04)
    ball = world.add(Circle(0.5), position=(0, -1), velocity=(10, 5), restitution=1, friction=0.25)
    run(world, 1)
    assert ball.velocity == approx((10 - 0.1 * 10, -5))


@pytest.mark.parametrize("shape", [Circle(0.1), Box(0.2, 0.2)], ids=repr)
def test_a_turned_box_deflects_by_its_rotation(shape):
    world = World()
    world.add(Box(4, 0.2), motion=STATIC, position=(5, 0), rotation=math.pi / 4, friction=0)
    shot = world.add(shape, velocity=(10, 0), restitution=1)
    run(world, 1)
    assert shot.velocity == approx((0, 10), abs=1e-9)


def test_a_ball_meets_a_corner_where_it_is_round():
    world = World()
    world.add(Box(2, 2), motion=STATIC, position=(6, 1.6))
    world.add(Circle(1), velocity=(1, 0), report=True)
    [enter] = world.advance(10)
    assert (enter.time, *enter.point, *enter.normal) == approx((4.2, 5, 0.6, -0.8, -0.6))


def test_two_boxes_touch_in_the_middle_of_what_their_faces_share():
    world = World()
    world.add(Box(2, 2), motion=STATIC, position=(5, 1.5))
    world.add(Box(2, 2), velocity=(1, 0), report=True)
    assert world.advance(10)[0].point == approx((4, 0.75))


@pytest.mark.parametrize("rotation", [0, 0.3])
def test_a_box_that_hits_corner_on_corner_bounces_once(rotation):
    def turned(x, y):
        return x * math.cos(rotation) - y * math.sin(rotation), x * math.sin(rotation) + y * math.cos(rotation)

    world = World()
    world.add(Box(2, 2), motion=STATIC, position=turned(5, 4), rotation=rotation, friction=0)
    box = world.add(
        Box(2, 2), velocity=turned(3, 2), rotation=rotation, restitution=1, report=True, fixed_rotation=True
    )
    assert kinds(run(world, 2)) == [ENTER, EXIT]
    assert box.velocity == approx(turned(3, -2))


def test_a_kinematic_paddle_strikes_without_slowing():
    world = World()
    paddle = world.add(Box(1, 4), motion=KINEMATIC, velocity=(3, 0))
    ball = world.add(Circle(0.5), position=(4, 0), restitution=1)
    run(world, 2)
    assert (paddle.position, paddle.velocity) == ((6, 0), (3, 0))
    assert ball.position == approx((10, 0))


def test_a_cradle_passes_a_blow_to_its_last_ball():
    world = World()
    balls = [world.add(Circle(0.5), position=(i, 0), restitution=1) for i in range(50)]
    striker = world.add(Circle(0.5), position=(-2, 0), velocity=(5, 0), restitution=1)
    run(world, 1)
    assert [ball.velocity[0] for ball in [striker, *balls]] == approx([0] * 50 + [5], abs=1e-9)


def test_two_blocks_and_a_wall_count_the_digits_of_pi():
    world = World()
    world.add(Box(1, 4), motion=STATIC, position=(-0.5, 0))
    world.add(Box(1, 1), position=(2, 0), mass=1, restitution=1, report=True)
    world.add(Box(1, 1), position=(4, 0), mass=100**2, velocity=(-1, 0), restitution=1)
    assert kinds(run(world, 1000)).count(ENTER) == 314
