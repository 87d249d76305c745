"""Torque, damping, drag and regions, against closed forms."""

import math

import pytest
from pytest import approx

from physics import Box, Circle, Field, World
from tests.physics.stage import STATIC, add_floor, run


def test_a_force_at_a_point_lasts_as_a_force_and_a_torque():
    world = World()
    body = world.add(Box(1, 1), mass=2, inertia=3)
    body.apply_force((0, 4), at=(1.5, 0))
    assert (body.force, body.torque) == ((0, 4), 6)
    run(world, 2)
    assert (*body.position, body.rotation, body.angular_velocity) == approx((0, 4, 4, 4))
    body.force, body.torque = (0, 0), 0
    run(world, 3)
    assert (*body.position, body.rotation) == approx((0, 8, 8))


@pytest.mark.parametrize("damping", [0.01, 2, 500])
def test_damping_is_an_exact_exponential(damping):
    world = World((0, 10), sleep=False)
    body = world.add(Circle(1), velocity=(6, 0), angular_velocity=3, damping=damping, angular_damping=damping)
    run(world, 1.5)
    left = math.exp(-1.5 * damping)
    reach = (1 - left) / damping
    assert (*body.velocity, body.angular_velocity) == approx((6 * left, 10 * reach, 3 * left), abs=1e-9)
    assert (*body.position, body.rotation) == approx((6 * reach, 10 * (1.5 - reach) / damping, 3 * reach), abs=1e-9)


def test_a_damped_body_falls_asleep_and_is_woken_by_a_blow():
    world = World()
    ball = world.add(Circle(0.5), velocity=(1, 0), damping=4, restitution=1)
    run(world, 3)
    assert (ball.asleep, world.next_time) == (True, math.inf)
    world.add(Circle(0.5), position=(-3, 0), velocity=(4, 0), restitution=1)
    run(world, 6)
    assert ball.position == approx((1.25, 0), abs=2e-3)


def test_drag_gives_a_terminal_speed():
    world = World((0, 10))
    body = world.add(Circle(1), drag=0.1)
    run(world, 1)
    assert body.velocity[1] == approx(10 * math.tanh(1), rel=1e-4)
    run(world, 20)
    assert body.velocity[1] == approx(10)


def test_a_regions_gravity_acts_from_the_instant_of_entry_to_that_of_exit():
    world = World((0, 10))
    world.add(Box(20, 20), motion=STATIC, position=(0, 15.5), trigger=True, field=Field(gravity=(0, -20)))
    ball = world.add(Circle(0.5))
    run(world, 1.5)
    assert (ball.position[1], ball.velocity[1]) == approx((7.5, 0), abs=1e-9)
    run(world, 3)
    assert ball.position[1] == approx(0, abs=1e-3)


def test_wind_carries_a_body_for_as_long_as_the_region_has_its_field():
    world = World()
    region = world.add(Box(99, 99), motion=STATIC, trigger=True, field=Field(wind=(4, 0), viscosity=2))
    leaf = world.add(Circle(0.1))
    run(world, 1)
    speed = 4 * (1 - math.exp(-2))
    assert leaf.velocity == approx((speed, 0))
    region.field = None
    run(world, 2)
    assert leaf.velocity == approx((speed, 0))


def test_the_newest_regions_gravity_holds_and_wakes_what_sleeps_in_it():
    world = World((0, 10))
    add_floor(world)
    box = world.add(Box(1, 1), position=(0, -0.5))
    world.add(Box(99, 99), motion=STATIC, trigger=True, field=Field(gravity=(0, 30)))
    run(world, 2)
    assert box.asleep
    lift = world.add(Box(99, 99), motion=STATIC, trigger=True, field=Field(gravity=(0, -2)))
    run(world, 3)
    assert box.position == approx((0, -1.5))
    world.remove(lift)
    assert box.acceleration == (0, 30)


def test_a_body_floats_at_the_top_of_a_pool():
    world = World((0, 10))
    world.add(Box(9, 8), motion=STATIC, position=(0, 4), trigger=True, field=Field(gravity=(0, -5), viscosity=4))
    cork = world.add(Circle(0.2), position=(0, -2))
    run(world, 30)
    assert cork.position == approx((0, -0.2), abs=0.01)


def test_waking_a_body_wakes_its_stack():
    world = World((0, 10))
    add_floor(world)
    boxes = [world.add(Box(1, 1), position=(0, -0.5 - i)) for i in range(3)]
    run(world, 2)
    assert [box.asleep for box in boxes] == [True] * 3
    boxes[0].wake()
    run(world, 2.2)
    assert [box.asleep for box in boxes] == [False] * 3


def test_equal_fields_count_once_where_they_overlap_and_unequal_ones_add_up():
    def speed_after(*fields):
        world = World()
        for field in fields:
            world.add(Box(40, 4), motion=STATIC, trigger=True, field=field)
        body = world.add(Box(1, 1), velocity=(5, 0))
        run(world, 1)
        return body.velocity[0]

    assert speed_after(Field(viscosity=1), Field(viscosity=1)) == approx(5 * math.exp(-1))
    assert speed_after(Field(viscosity=1), Field(viscosity=2), Field(viscosity=1)) == approx(5 * math.exp(-3))
