"""Joints that are teleported, struck, spun or driven hard, and those that are driven very gently."""

import itertools
import math

import pytest
from pytest import approx

from physics import Box, Circle, World
from tests.physics.stage import STATIC, add_floor, add_room, energy, run


def widest_gap(world):
    return max(math.dist(*joint.anchors) for joint in world.joints)


def test_a_slow_motor_keeps_running():
    world = World()
    hand = world.revolute_joint(world.add(Box(0.1, 0.1)), None, motor_speed=math.tau / 60, motor_strength=10)
    slide = world.prismatic_joint(
        world.add(Box(1, 1), position=(5, 0)), None, axis=(1, 0), motor_speed=0.008, motor_strength=10
    )
    run(world, 5)
    assert (hand.angle, slide.translation) == approx((math.tau / 12, 0.04), rel=1e-3)


def test_a_slow_conveyor_carries_a_box_to_a_wall_where_it_sleeps():
    world = World((0, 10))
    add_floor(world, surface_speed=0.008)
    world.add(Box(1, 4), motion=STATIC, position=(1.04, -2))
    box = world.add(Box(1, 1), position=(0, -0.5))
    run(world, 4)
    assert box.position[0] == approx(0.032, abs=1e-3)
    run(world, 7)
    assert (box.position[0], box.asleep) == (approx(0.04, abs=1e-3), True)


@pytest.mark.parametrize("strength", [1e4, 1e9, math.inf])
@pytest.mark.parametrize("way", [-1, 1])
def test_a_strong_motor_stops_at_its_limit_and_sleeps(strength, way):
    world = World(unit=100)
    slider, arm = (world.add(Box(9, 9), position=(x, 0)) for x in (0, 500))
    slide = world.prismatic_joint(
        slider, None, axis=(1, 0), limits=(-20, 20), motor_speed=way * 300, motor_strength=strength
    )
    hinge = world.revolute_joint(arm, None, limits=(-1, 1), motor_speed=way * 20, motor_strength=strength)
    for tick in range(1, 90):
        run(world, tick / 60)
        assert abs(slide.translation) < 20.001 and abs(hinge.angle) < 1.001
    assert (slide.translation, hinge.angle) == approx((20 * way, way), abs=1e-3)
    assert slider.asleep and arm.asleep


@pytest.mark.parametrize("kind", ["weld", "revolute", "distance"])
@pytest.mark.parametrize(("name", "value"), [("rotation", 3), ("position", (-5, 5))])
def test_writing_the_pose_of_a_joined_body_gives_it_no_speed(kind, name, value):
    world = World()
    a, b = (world.add(Box(1, 1), position=(x, 0)) for x in (0, 2))
    getattr(world, f"{kind}_joint")(a, b)
    run(world, 0.105)
    setattr(a, name, value)
    saved = world.snapshot()
    run(world, 0.3)
    assert energy([a, b]) < 1e-12
    assert widest_gap(world) == approx(2 if kind == "distance" else 0, abs=1e-3)
    digest = world.digest()
    world.restore(saved)
    run(world, 0.3)
    assert world.digest() == digest


def test_a_door_that_is_turned_or_given_narrower_limits_is_left_at_rest_on_its_hinge():
    world = World()
    door = world.add(Box(1, 0.1), position=(0.5, 0))
    hinge = world.revolute_joint(door, None, anchor=(0, 0))
    run(world, 0.1)
    door.rotation = 1.5
    run(world, 0.5)
    assert (door.angular_velocity, widest_gap(world)) == approx((0, 0), abs=1e-4)
    hinge.limits = (-2, -1)
    run(world, 1)
    assert (door.angular_velocity, widest_gap(world)) == approx((0, 0), abs=1e-4)
    assert -2 <= hinge.angle < -0.999


def test_a_chain_follows_the_link_that_is_teleported_without_lashing():
    world = World()
    links = [world.add(Box(0.5, 0.1), position=(i / 2, 0)) for i in range(10)]
    for a, b in itertools.pairwise(links):
        world.revolute_joint(a, b, anchor=(a.position[0] + 0.25, 0))
    links[0].position = (-20, 30)
    run(world, 1)
    assert energy(links) < 1e-4
    assert widest_gap(world) < 1e-3


def test_a_joint_does_not_draw_a_teleported_body_back_through_a_wall():
    world = World()
    world.add(Box(0.1, 20), motion=STATIC, position=(2, 0))
    box = world.add(Box(1, 1))
    world.weld_joint(box, None)
    box.position = (4, 0)
    run(world, 1)
    assert box.position == approx((2.55, 0), abs=0.01)
    assert energy([box]) < 1e-3


@pytest.mark.parametrize("spin", [10, 100])
def test_a_spinning_welded_pair_keeps_its_angular_momentum(spin):
    world = World()
    pair = [world.add(Circle(0.1), position=(x, 0), velocity=(0, spin * x), angular_velocity=spin) for x in (-0.5, 0.5)]
    world.weld_joint(*pair)

    def angular_momentum():
        orbits = sum(b.mass * (b.position[0] * b.velocity[1] - b.position[1] * b.velocity[0]) for b in pair)
        return orbits + sum(b.inertia * b.angular_velocity for b in pair)

    before = angular_momentum()
    run(world, 2)
    assert angular_momentum() == approx(before, rel=1e-9)
    assert math.dist(pair[0].position, pair[1].position) == approx(1, abs=5e-3)


def test_a_rod_that_whirls_on_a_hinge_keeps_its_speed():
    world = World()
    rod = world.add(Box(1, 0.1), position=(0.5, 0), velocity=(0, 30), angular_velocity=60)
    world.revolute_joint(rod, None, anchor=(0, 0))
    run(world, 2)
    assert rod.angular_velocity == approx(60, rel=2e-3)


def test_a_light_bouncy_body_on_a_slide_gains_no_energy_between_a_heavy_one_and_a_wall():
    for angle in range(12):
        world = World()
        add_room(world, 2)
        options = {"restitution": 1, "friction": 2, "velocity": (9, 4), "angular_velocity": 3}
        heavy = world.add(Box(1, 0.6), position=(-0.6, 0), mass=25, **options)
        light = world.add(Box(1.3, 0.1), position=(0.8, 0), rotation=angle / 4, mass=0.15, **options)
        world.prismatic_joint(heavy, light, axis=(1, 0), limits=(-0.3, 0.3))
        before = energy([heavy, light])
        for tick in range(1, 40):
            run(world, tick / 60)
            assert energy([heavy, light]) < 1.01 * before
