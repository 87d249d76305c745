"""Resting, sliding, riding and stacking."""

import math
import random

import pytest
from pytest import approx

from physics import Box, Circle, World
from tests.physics.stage import DYNAMIC, ENTER, EXIT, KINEMATIC, STATIC, add_floor, add_room, kinds, run

both_shapes = pytest.mark.parametrize("shape", [Circle(0.5), Box(1, 1)], ids=repr)


@both_shapes
@pytest.mark.parametrize("sleep", [True, False])
@pytest.mark.parametrize("height", [0, 1e-4, 3])
def test_a_dropped_body_rests_on_the_surface_after_one_enter(shape, sleep, height):
    world = World((0, 10), sleep=sleep)
    floor = add_floor(world)
    body = world.add(shape, position=(0, -0.5 - height), report=True)
    assert kinds(run(world, 5)) == [ENTER]
    assert body.position == approx((0, -0.5), abs=1e-9)
    assert (body.velocity, body.acceleration, body.touching()) == ((0, 0), (0, 0), [floor])
    assert body.asleep == sleep
    assert (world.next_time == math.inf) == sleep


def test_a_body_rests_in_pixels_a_million_from_the_origin():
    world = World((0, 900), unit=100, time=1e5)
    world.add(Box(500, 20), motion=STATIC, position=(1e6, 1e6 + 10))
    body = world.add(Circle(12), position=(1e6, 1e6 - 300), velocity=(30, 0), report=True, fixed_rotation=True)
    assert kinds(run(world, 1e5 + 5)) == [ENTER]
    assert body.position[1] == approx(1e6 - 12, abs=1e-6)
    assert body.velocity == (0, 0)


@pytest.mark.parametrize("restitution", [0.3, 0.9])
def test_a_bouncing_ball_settles_after_finitely_many_bounces(restitution):
    world = World((0, 10))
    add_floor(world)
    ball = world.add(Circle(0.5), position=(0, -5.5), restitution=restitution, report=True)
    events = run(world, 30)
    assert kinds(events) == [ENTER, EXIT] * (len(events) // 2) + [ENTER]
    assert events[-1].time == approx((1 + restitution) / (1 - restitution), abs=0.25)
    assert ball.position == approx((0, -0.5), abs=1e-9)
    assert ball.velocity == (0, 0)


def test_a_sliding_box_stops_where_friction_says():
    world = World((0, 10))
    add_floor(world, friction=0.5)
    box = world.add(Box(1, 1), position=(0, -0.5), velocity=(5, 0), friction=0.5, report=True)
    events = run(world, 0.505)
    assert box.velocity == approx((5 - 5 * 0.505, 0))
    assert kinds(events + run(world, 3)) == [ENTER]
    assert box.position == approx((2.5, -0.5), abs=1e-3)


@pytest.mark.parametrize(("friction", "slid"), [(0.6, 0), (0.2, 10 * (0.5 - 0.2 * math.cos(math.pi / 6)) * 2)])
def test_a_box_holds_or_slides_on_a_slope(friction, slid):
    world, angle = World((0, 10), sleep=False), math.pi / 6
    world.add(Box(100, 1), motion=STATIC, rotation=angle, friction=friction)
    start = math.sin(angle), -math.cos(angle)
    box = world.add(Box(1, 1), position=start, rotation=angle, friction=friction, report=True)
    assert kinds(run(world, 2)) == [ENTER]
    assert math.dist(box.position, start) == approx(slid, abs=1e-6)


def test_a_box_falls_from_the_instant_that_it_slides_off_an_edge():
    world = World((0, 10))
    add_floor(world, width=2, friction=0)
    box = world.add(Box(1, 1), position=(0, -0.5), velocity=(7, 0), report=True, fixed_rotation=True)
    _, leave = run(world, 1)
    assert leave.time == approx(1.5 / 7, abs=1e-3)
    assert box.position == approx((7, -0.5 + 5 * (1 - leave.time) ** 2))


@both_shapes
def test_a_body_slides_over_the_joins_of_a_tiled_floor(shape):
    world = World((0, 10))
    for i in range(30):
        world.add(Box(1, 1), motion=STATIC, position=(i, 0.5), friction=0)
    body = world.add(shape, position=(0, -0.5), velocity=(2, 0))
    for tick in range(1, 601):
        run(world, tick / 60)
        assert body.position == approx((tick / 30, -0.5), abs=1e-4)


def test_a_velocity_written_every_tick_against_a_wall_gives_no_flicker():
    world = World((0, 10))
    add_floor(world, friction=0)
    world.add(Box(0.1, 4), motion=STATIC, position=(2.05, -2))
    hero = world.add(Box(1, 1), position=(0, -0.5), report=True)
    events = []
    for tick in range(1, 121):
        hero.velocity = (4, hero.velocity[1])
        events += run(world, tick / 60)
    assert kinds(events) == [ENTER, ENTER]
    assert hero.position == approx((1.5, -0.5), abs=1e-9)


def test_a_jump_from_sleep_is_an_exact_parabola():
    world = World((0, 10))
    add_floor(world)
    hero = world.add(Box(1, 1), position=(0, -0.5), report=True)
    run(world, 2.003)
    hero.velocity = (0, -5)
    assert kinds(run(world, 2.503)) == [EXIT]
    assert hero.position == approx((0, -1.75), abs=1e-9)


@pytest.mark.parametrize("velocity", [(1, 5), (1, -5), (2, 0)])
def test_a_rider_moves_with_its_platform(velocity):
    world = World((0, 10))
    add_floor(world, motion=KINEMATIC, velocity=velocity)
    rider = world.add(Box(1, 1), position=(0, -0.5), velocity=velocity, report=True)
    assert kinds(run(world, 2)) == [ENTER]
    assert rider.position == approx((2 * velocity[0], 2 * velocity[1] - 0.5), abs=1e-9)


def test_a_platform_driven_once_a_tick_wakes_its_rider_and_keeps_it():
    world = World((0, 10))
    platform = add_floor(world)
    rider = world.add(Box(1, 1), position=(0, -0.5), report=True)
    run(world, 1)
    assert rider.asleep
    platform.motion = KINEMATIC
    for tick in range(1, 361):
        platform.velocity = (math.sin(tick / 30), 2 * math.sin(tick / 20))
        assert run(world, 1 + tick / 60) == []
        assert rider.position[1] == approx(platform.position[1] - 1, abs=3e-3)
        assert rider.position[0] == approx(platform.position[0], abs=0.05)


def test_a_resting_body_keeps_its_contact_while_it_is_kinematic():
    world = World((0, 10))
    add_floor(world)
    box = world.add(Box(1, 1), position=(0, -0.5), report=True)
    run(world, 1)
    box.motion = KINEMATIC
    box.velocity = (1, 0)
    assert run(world, 2) == []
    box.velocity = (0, 0)
    box.motion = DYNAMIC
    assert run(world, 3) == []
    assert box.position == approx((1, -0.5), abs=1e-8)


def test_a_kinematic_body_pushes_a_row_along_the_floor():
    world = World((0, 10))
    add_floor(world)
    world.add(Box(1, 1), motion=KINEMATIC, position=(0, -0.6), velocity=(2, 0), friction=0)
    boxes = [world.add(Box(1, 1), position=(2 * i + 2, -0.5)) for i in range(3)]
    run(world, 5)
    for i, box in enumerate(boxes):
        assert (*box.position, *box.velocity) == approx((11 + i, -0.5, 2, 0), abs=1e-6)


@pytest.mark.parametrize(("count", "error"), [(3, 1e-7), (10, 1e-6), (16, 0.1)])
def test_a_stack_stands_sleeps_and_falls_when_its_floor_goes(count, error):
    world = World((0, 10))
    floor = add_floor(world)
    boxes = [world.add(Box(1, 1), position=(0, -0.6 - 1.1 * i), report=True) for i in range(count)]
    assert kinds(run(world, 10)) == [ENTER] * count
    assert [box.position[1] for box in boxes] == approx([-0.5 - i for i in range(count)], abs=error)
    assert all(box.asleep for box in boxes)
    world.remove(floor)
    run(world, 11)
    assert sum(box.velocity[1] for box in boxes) / count == approx(10, abs=0.2)


def test_a_bullet_does_not_drive_a_resting_box_through_a_thin_floor():
    world = World((0, 10))
    world.add(Box(10, 0.01), motion=STATIC, position=(0, 0.005))
    box = world.add(Box(0.2, 0.2), position=(0, -0.1), mass=1)
    run(world, 1.004)
    bullet = world.add(Circle(0.05), position=(0, -3), velocity=(0, 3000), mass=10)
    run(world, 3)
    assert (box.position[1], bullet.position[1]) == approx((-0.1, -0.25), abs=1e-6)


def test_balls_that_rest_on_a_floor_still_bounce_off_each_other():
    world = World((0, 10))
    add_floor(world, friction=0)
    balls = [world.add(Circle(0.5), position=(x, -0.5), restitution=1) for x in (0, 3, 4, 5)]
    run(world, 1)
    balls[0].velocity = (4, 0)
    run(world, 2)
    assert [ball.velocity[0] for ball in balls] == approx([0, 0, 0, 4], abs=1e-6)


@pytest.mark.parametrize("count", [2, 8, 40])
def test_bodies_spawned_on_one_spot_ease_apart(count):
    world = World()
    balls = [world.add(Circle(0.5)) for _ in range(count)]
    run(world, 8)
    assert min(math.dist(a.position, b.position) for a in balls for b in balls if a is not b) > 0.99
    assert max(math.hypot(*ball.velocity) for ball in balls) < 5


@both_shapes
def test_a_body_spawned_in_the_floor_rises_to_the_surface_without_jumping(shape):
    world = World((0, 10))
    add_floor(world)
    body = world.add(shape, position=(0, 0.1), restitution=0.8, report=True)
    assert kinds(run(world, 2)) == [ENTER]
    assert body.position == approx((0, -0.5), abs=1e-9)


def test_a_pile_settles_and_sleeps():
    rng, world = random.Random(1), World((0, 10))
    add_room(world, 4)
    shapes = [Circle(0.4), Box(0.7, 0.7)]
    bodies = [world.add(shapes[i % 2], position=(i % 7 - 3 + rng.uniform(-0.1, 0.1), i // 7 - 3)) for i in range(42)]
    # Nothing else would stop a ball from rocking.
    for ball in bodies[::2]:
        ball.angular_damping = 1
    run(world, 10)
    assert world.next_time == math.inf
    assert all(abs(body.position[0]) < 3.66 and -2 < body.position[1] < 3.66 for body in bodies)
