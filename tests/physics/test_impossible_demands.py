"""Scenes that ask for what cannot be, or sit at the edge of what floats hold."""

import math

import pytest

from physics import Box, Circle, Motion, World
from tests.physics.stage import busy_room


@pytest.mark.parametrize("spin", [0, 3])
@pytest.mark.parametrize(("anchor", "limit"), [((0, 3), 19), ((2, 0), 71), ((0, -10), 296), ((3, 20), 543)])
def test_a_hinge_dragged_through_a_wall_does_not_blow_up(anchor, limit, spin):
    """Each limit is the greatest speed that Box2D 3 gives the crate in the same scene."""
    world = World((0, 10))
    world.add(Box(1000, 1), motion=Motion.STATIC, position=(0, 4.5))
    crane = world.add(Circle(0.2), motion=Motion.KINEMATIC, position=(2, 0), velocity=(0, 8), angular_velocity=spin)
    crate = world.add(Box(0.7, 0.5), position=(0, 3))
    world.revolute_joint(crane, crate, anchor=anchor)
    for tick in range(1, 361):
        world.advance(tick / 60)
        assert math.hypot(*crate.velocity) < limit


@pytest.mark.parametrize("seed", [11, 41, 133, 161])
def test_a_paddle_that_crushes_bodies_into_the_floor_does_not_fire_them_off(seed):
    # The paddle's tip moves at 2 m/s, a fall through the room gives 13, and a wedge multiplies a speed by at most 16.
    world, bodies = busy_room(seed, 30, 1)
    for tick in range(1, 181):
        world.advance(tick / 60)
        assert max(math.hypot(*body.velocity) for body in bodies) < 13 + 16 * 2


def test_a_spin_too_small_to_move_a_corner_is_harmless():
    world = World()
    zone = world.add(Box(0.2, 0.2), motion=Motion.KINEMATIC, trigger=True, angular_velocity=5e-324)
    ball = world.add(Circle(0.1), velocity=(1, 0))
    world.advance(1)
    assert (ball.position, zone.touching()) == ((1, 0), [])
