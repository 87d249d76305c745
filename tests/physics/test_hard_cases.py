"""Scenes that make a naive engine hang, explode or lose a body."""

import itertools
import math

import pytest
from pytest import approx

from physics import COMPILED, Box, Circle, World
from tests.physics.brute_force import separation
from tests.physics.stage import ENTER, KINEMATIC, STATIC, add_floor, add_room, kinds, momentum, run


@pytest.mark.parametrize("gravity", [0, 10])
@pytest.mark.parametrize("shapes", [[Circle(0.5)], [Box(1, 1)], [Circle(0.5), Box(1, 1)]], ids=repr)
def test_hundreds_of_bodies_spawned_on_one_spot_spread_out_without_an_explosion(shapes, gravity):
    world = World((0, gravity))
    add_floor(world, width=2000)
    bodies = [world.add(shapes[i % len(shapes)], position=(0, -3)) for i in range(500 if COMPILED else 20)]
    run(world, 10)
    assert min((separation(a, b) for a in bodies for b in a.touching()), default=0) > -0.05
    assert max(math.hypot(*body.velocity) for body in bodies) < (20 if gravity else 9)


@pytest.mark.parametrize("lights", [1, 5])
def test_light_boxes_bear_one_a_thousand_times_their_mass(lights):
    world = World((0, 10))
    add_floor(world)
    boxes = [world.add(Box(1, 1), position=(0, -0.5 - i), mass=1) for i in range(lights)]
    boxes.append(world.add(Box(1, 1), position=(0.1, -3 - lights), mass=1000))
    run(world, 4)
    assert [box.position[1] for box in boxes] == approx([-0.5 - i for i in range(lights + 1)], abs=1e-4)
    assert all(box.asleep for box in boxes)


def test_a_pyramid_bears_a_box_a_thousand_times_the_mass_of_its_own():
    world = World((0, 10))
    add_floor(world)
    for row in range(5):
        for i in range(6 - row):
            world.add(Box(1, 1), position=(i - (5 - row) / 2, -row - 0.5), mass=1)
    heavy = world.add(Box(2, 1), position=(0, -6), mass=1000)
    run(world, 2)
    assert heavy.asleep
    assert heavy.position == approx((0, -5.5), abs=0.02)


def test_a_chain_bears_a_ball_a_thousand_times_the_mass_of_a_link():
    world = World((0, 10))
    links = [world.add(Box(0.5, 0.1), position=(i / 2 + 0.25, 0), mass=1) for i in range(8)]
    links.append(world.add(Circle(0.25), position=(4.25, 0), mass=1000))
    joints = [world.revolute_joint(links[0], None, anchor=(0, 0))]
    joints += [world.revolute_joint(a, b, anchor=(a.position[0] + 0.25, 0)) for a, b in itertools.pairwise(links)]
    for step in range(1, 31):
        run(world, step / 10)
        assert sum(math.dist(*joint.anchors) for joint in joints) < 0.1


@pytest.mark.parametrize(
    ("count", "speed", "restitution"), [(5, 10, 0), (10, 10, 0.1), (30, 10, 0), (30, 3000, 0), (100, 10, 0)]
)
def test_a_row_of_touching_inelastic_balls_moves_off_together(count, speed, restitution):
    world = World()
    balls = [world.add(Circle(0.5), position=(i, 0), restitution=restitution) for i in range(count)]
    balls[0].position = (-1, 0)
    balls[0].velocity = (speed, 0)
    run(world, 1)
    assert momentum(balls)[0] == approx(speed * balls[0].mass)
    assert [ball.velocity[0] for ball in balls] == approx([speed / count] * count, rel=0.01 if restitution else 2e-3)
    assert all(b.position[0] - a.position[0] > 0.9 for a, b in itertools.pairwise(balls))


@pytest.mark.parametrize("shape", [Circle(0.5), Box(1, 1)], ids=repr)
@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_crushed_body_stays_on_its_side_of_the_static_wall(shape, restitution):
    world = World()
    world.add(Box(0.02, 10), motion=STATIC, position=(-0.01, 0))
    press = world.add(Box(1, 10), motion=KINEMATIC, position=(3, 0), velocity=(-1, 0))
    body = world.add(shape, position=(1, 0), restitution=restitution)
    run(world, 1.9)
    assert body.position == approx((0.5, 0), abs=0.01)
    press.velocity = (1, 0)
    run(world, 4)
    assert body.position[0] > 0.499
    assert math.hypot(*body.velocity) < 3


def test_a_ball_survives_two_kinematic_walls_that_pass_through_each_other():
    world = World()
    for side in (-1, 1):
        world.add(Box(1, 10), motion=KINEMATIC, position=(3 * side, 0), velocity=(-2 * side, 0))
    ball = world.add(Circle(0.5), velocity=(1, 0), restitution=1)
    run(world, 4)
    assert math.hypot(*ball.velocity) < 7
    assert math.hypot(*ball.position) < 10


def test_an_elastic_ball_that_exactly_fits_its_gap_stops_and_reports_few_bounces():
    world = World()
    add_room(world, 0.5)
    ball = world.add(Circle(0.5), velocity=(5, 3), restitution=1, report=True)
    assert kinds(run(world, 1)).count(ENTER) <= 6
    assert (*ball.position, *ball.velocity) == approx((0, 0, 0, 0), abs=1e-6)


def test_a_scene_a_million_pixels_from_the_origin_moves_as_it_does_there():
    def scene(far):
        world = World((0, 900), unit=100, time=far / 10)
        world.add(Box(2000, 20), motion=STATIC, position=(far, far + 10))
        bodies = [world.add(Box(30, 30), position=(far, far - 15 - 30 * i)) for i in range(4)]
        bodies.append(world.add(Box(40, 20), position=(far + 200, far - 90), rotation=0.4, angular_velocity=1))
        bodies.append(world.add(Circle(9), position=(far - 200, far - 200), damping=3))
        world.distance_joint(bodies[-1], None, anchor_b=(far - 250, far - 250))
        run(world, far / 10 + 6)
        assert world.next_time == math.inf
        return [x - far for body in bodies for x in body.position]

    assert scene(1e6) == approx(scene(0), abs=0.2)


def test_a_shot_into_a_heap_loses_nothing_through_thin_walls():
    world = World((0, 10))
    add_room(world, 3)
    bodies = [world.add(Box(0.5, 0.5), position=(i % 8 * 0.51 - 1.8, 2.75 - i // 8 * 0.5)) for i in range(40)]
    run(world, 0.504)
    bodies.append(world.add(Circle(0.1), position=(-2, -2), velocity=(2000, 2200), mass=5))
    run(world, 2)
    assert max(abs(x) for body in bodies for x in body.position) < 3


@pytest.mark.parametrize(
    "wild", [{"velocity": (1e30, 1)}, {"angular_velocity": 1e30}, {"gravity_scale": 1e29}], ids=str
)
def test_a_speed_beyond_what_floats_can_follow_does_not_hang_the_world(wild):
    world = World((0, 10))
    add_room(world, 3)
    world.add(Box(1, 0.5), position=(0.3, 2), restitution=1, **wild)
    world.add(Circle(0.5), position=(1, 1), restitution=1)
    run(world, 0.02)
    assert all(map(math.isfinite, world.poses()))


def test_a_hinge_whose_body_is_teleported_far_away_draws_it_back():
    world = World((0, 10))
    door = world.add(Box(2, 0.2), position=(1, 0), damping=1)
    hinge = world.revolute_joint(door, None, anchor=(0, 0))
    door.position = (80, -60)
    run(world, 3)
    assert math.dist(*hinge.anchors) < 5e-3
    assert math.hypot(*door.velocity) < 20
