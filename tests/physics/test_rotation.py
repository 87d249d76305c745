"""Turning bodies, against closed forms."""

import math
import random

import pytest
from pytest import approx

from physics import Box, Circle, Compound, World
from tests.physics.brute_force import separation
from tests.physics.stage import ENTER, KINEMATIC, STATIC, TRIGGER_ENTER, add_floor, add_room, energy, kinds, run


def test_a_free_body_turns_about_its_centre_of_mass_and_a_kinematic_one_about_its_origin():
    world = World()
    world.layers.set_collides("default", "default", False)
    shape = Box(1, 1).moved((2, 0))
    free, driven = (world.add(shape, angular_velocity=math.pi, **kind) for kind in ({}, {"motion": KINEMATIC}))
    run(world, 1)
    assert (*free.center, *free.position, free.rotation) == approx((2, 0, 4, 0, math.pi))
    assert (*driven.center, *driven.position) == approx((-2, 0, 0, 0))
    assert driven.velocity_at((0, 3)) == approx((-3 * math.pi, 0))


def test_an_impulse_off_centre_also_turns_unless_the_rotation_is_fixed():
    world = World()
    body = world.add(Box(1, 1), position=(5, 5), mass=2, inertia=4)
    body.apply_impulse((0, 6), at=(7, 5))
    body.apply_angular_impulse(2)
    assert (body.velocity, body.angular_velocity) == ((0, 3), 3.5)
    body.fixed_rotation = True
    body.apply_impulse((0, 6), at=(7, 5))
    run(world, 1)
    assert (body.velocity, body.rotation) == ((0, 6), 0)


def test_a_ball_that_hits_the_end_of_a_rod_sets_it_spinning():
    world = World()
    rod = world.add(Box(0.2, 4), position=(3, 0), mass=3, inertia=4, restitution=1, friction=0)
    ball = world.add(Circle(0.1), position=(0, 1.5), velocity=(10, 0), mass=1, restitution=1)
    run(world, 0.29)
    impulse = 2 * 10 / (1 + 1 / 3 + 1.5**2 / 4)
    assert (ball.velocity[0], rod.velocity[0]) == approx((10 - impulse, impulse / 3))
    assert rod.angular_velocity == approx(-1.5 * impulse / 4)


def test_a_sliding_disc_comes_to_roll_at_two_thirds_of_its_speed():
    world = World((0, 10))
    add_floor(world)
    disc = world.add(Circle(0.5), position=(0, -0.5), velocity=(6, 0))
    run(world, 2)
    assert (*disc.velocity, disc.angular_velocity) == approx((4, 0, 8))


def test_a_disc_rolls_down_a_slope_at_two_thirds_of_a_slider():
    world, angle = World((0, 10)), math.pi / 6
    world.add(Box(100, 1), motion=STATIC, rotation=angle)
    start = math.sin(angle), -math.cos(angle)
    disc = world.add(Circle(0.5), position=start)
    run(world, 2)
    assert math.dist(disc.position, start) == approx(2 / 3 * 5 * 2**2 / 2, abs=1e-6)


@pytest.mark.parametrize(("overhang", "falls"), [(-0.05, False), (0.05, True)])
def test_a_box_tips_off_a_ledge_only_if_its_centre_is_beyond_it(overhang, falls):
    world = World((0, 10))
    add_floor(world, width=4)
    box = world.add(Box(1, 1), position=(2 + overhang, -0.5))
    run(world, 3)
    assert (box.position[1] > 3, box.asleep) == (falls, not falls)


@pytest.mark.parametrize("spin", [0.5, 30, 3000])
def test_a_turning_arm_strikes_at_the_angle_that_geometry_says(spin):
    world = World()
    world.add(Box(6, 0.2), motion=KINEMATIC, angular_velocity=spin)
    ball = world.add(Circle(0.1), position=(0, 2), restitution=1, friction=0, report=True)
    [enter] = world.advance(10)
    assert enter.time * spin == approx(math.acos(0.1), abs=1e-6)
    world.advance(enter.time)
    assert math.hypot(*ball.velocity) == approx(2 * spin * math.sqrt(4 - 0.2**2), rel=1e-5)


def test_a_turning_trigger_notices_a_thin_post_on_every_pass():
    world = World()
    world.add(Box(6, 0.02), motion=KINEMATIC, angular_velocity=100 * math.pi, trigger=True, report=True)
    world.add(Box(0.01, 0.01), motion=STATIC, position=(0, 2))
    assert kinds(run(world, 1)).count(TRIGGER_ENTER) == 100


@pytest.mark.parametrize("shape", [Circle(0.05), Box(0.1, 0.1), Box(0.3, 0.02)], ids=repr)
@pytest.mark.parametrize("obstacle", ["wall", "trigger", "shot"])
def test_no_spinning_shot_at_up_to_three_kilometres_a_second_misses(shape, obstacle):
    rng, world, lanes = random.Random(4), World(), []
    for lane in range(100):
        speed, place = 10 * 300 ** rng.random(), (rng.uniform(3, 5), 1e4 * lane)
        spins = [rng.uniform(-300, 300) for _ in range(2)]
        if obstacle == "shot":
            target = world.add(shape, position=place, velocity=(-speed, 0), angular_velocity=spins[1])
        else:
            target = world.add(Box(0.1, 9000), motion=STATIC, position=place, trigger=obstacle == "trigger")
        shot = world.add(shape, position=(0, place[1]), velocity=(speed, 0), angular_velocity=spins[0], report=True)
        lanes.append((shot, target))
    met = set()
    while events := world.advance(1):
        for event in events:
            if event.kind in (ENTER, TRIGGER_ENTER) and (event.a, event.b) not in met:
                met.add((event.a, event.b))
                assert abs(separation(event.a, event.b)) < 1e-4
    assert met == set(lanes)
    if obstacle == "wall":
        assert all(shot.position[0] < target.position[0] for shot, target in lanes)


def test_spinning_elastic_boxes_keep_their_energy():
    rng, world = random.Random(2), World()
    add_room(world, 3, friction=0)
    boxes = [
        world.add(
            Box(0.6, 0.3),
            position=(i % 4 - 1.5, i // 4 - 1.5),
            velocity=(rng.uniform(-4, 4), rng.uniform(-4, 4)),
            angular_velocity=rng.uniform(-9, 9),
            restitution=1,
            friction=0,
        )
        for i in range(16)
    ]
    before = energy(boxes)
    run(world, 5)
    assert energy(boxes) == approx(before, rel=1e-9)


@pytest.mark.parametrize("tilt", [0, 0.001, 0.05, 0.1])
@pytest.mark.parametrize("friction", [0, 0.6])
@pytest.mark.parametrize("restitution", [0.7, 0.9])
def test_a_bouncy_box_keeps_most_of_its_bounce_when_it_lands_tilted(tilt, friction, restitution):
    world, flat_rise = World((0, 10)), 5 * restitution**2
    add_floor(world, friction=friction)
    box = world.add(Box(1, 1), position=(0, -5.5), rotation=tilt, restitution=restitution, friction=friction)
    rise = 0
    for tick in range(63, 180):
        run(world, tick / 60)
        rise = max(rise, -0.5 - box.position[1])
    assert flat_rise / 2 < rise < 5


def test_a_pyramid_stands_and_sleeps():
    world = World((0, 10))
    add_floor(world)
    places = [(i - (9 - row) / 2, -row - 0.5) for row in range(10) for i in range(10 - row)]
    boxes = [world.add(Box(1, 1), position=place) for place in places]
    run(world, 3)
    assert world.next_time == math.inf
    assert max(math.dist(box.position, place) for box, place in zip(boxes, places, strict=True)) < 0.02


@pytest.mark.parametrize("props", [1, 14])
def test_a_rocking_body_gains_no_energy_in_a_small_island_or_a_large_one(props):
    world = World((0, 10), sleep=False)
    add_floor(world)
    for i in range(props):
        world.add(Box(1, 1), position=(1.1 * (i - (props - 1) / 2), -0.5))
    world.add(Box(1.1 * props, 0.2), position=(0, -1.1))
    weighted = Compound(Circle(0.3), Circle(0.1).moved((0, 0.15)))
    toy = world.add(weighted, position=(0, -1.5), rotation=0.3)
    swing = 0
    for tick in range(300):
        run(world, 5 + tick / 60)
        swing = max(swing, abs(toy.rotation))
    assert 0.2 < swing < 0.303
