"""Integrators, broad phases and pair tests, as plain Python code uses them."""

import math

import pytest
from pytest import approx

from physics import (
    Box,
    BroadPhase,
    BruteForce,
    Circle,
    Grid,
    Tree,
    World,
    explicit_euler,
    rk4,
    semi_implicit_euler,
    verlet,
)
from tests.physics.stage import ENTER, STATIC, add_floor, busy_room, kinds, run


def toward_origin(position, velocity, time):
    return [-x / math.hypot(*position) ** 3 for x in position]


def orbit_error(integrator, tick_rate):
    world = World(tick_rate=tick_rate, integrator=integrator)
    planet = world.add(Circle(0.1), position=(1, 0), velocity=(0, 1), mass=1, force_law=toward_origin)
    run(world, 2)
    return math.dist(planet.position, (math.cos(2), math.sin(2)))


@pytest.mark.parametrize(
    ("integrator", "order"), [(explicit_euler, 1), (semi_implicit_euler, 1), (verlet, 2), (rk4, 4)]
)
def test_each_integrators_error_falls_with_its_order(integrator, order):
    assert math.log2(orbit_error(integrator, 30) / orbit_error(integrator, 60)) == approx(order, abs=0.1)


def test_a_callers_integrator_gets_all_of_the_acceleration():
    def midpoint(acceleration, position, velocity, time, step):
        (x, y), (vx, vy) = position, velocity
        ax, ay = acceleration([x + vx * step / 2, y + vy * step / 2], velocity, time + step / 2)
        return [x + (vx + ax * step / 2) * step, y + (vy + ay * step / 2) * step], [vx + ax * step, vy + ay * step]

    world = World((0, 10), integrator=midpoint)
    body = world.add(Circle(1), mass=2, force_law=lambda position, velocity, time: (4 * time, 0))
    run(world, 3)
    assert (*body.velocity, body.position[1]) == approx((9, 30, 45))


def test_a_force_law_still_acts_in_lasting_contact():
    world = World()
    add_floor(world, friction=0)
    box = world.add(Box(1, 1), position=(0, -0.5), force_law=lambda *_: (2, 10), report=True)
    assert kinds(run(world, 2)) == [ENTER]
    assert box.position == approx((4, -0.5))


@pytest.mark.parametrize(
    ("law", "error", "message"),
    [
        (lambda world: 1 / 0, ZeroDivisionError, "division"),
        (lambda world: (math.nan, 0), ValueError, "force_law must be finite"),
        (lambda world: world.add(Circle(1)), RuntimeError, "must not change its world"),
    ],
)
def test_a_faulty_force_law_raises_from_advance_and_leaves_the_world_usable(law, error, message):
    world = World((0, 10))
    body = world.add(Circle(1), force_law=lambda *_: law(world))
    with pytest.raises(error, match=message):
        world.advance(1)
    body.force_law = None
    run(world, 1)
    assert body.position == approx((0, 5))


class Columns(BroadPhase):
    """A broad phase that minds only x, and so returns too many keys."""

    def __init__(self):
        self.spans = {}

    def move(self, key, left, top, right, bottom):
        self.spans[key] = left, right

    def remove(self, key):
        del self.spans[key]

    def query(self, left, top, right, bottom):
        return (key for key, (start, end) in self.spans.items() if start <= right and end >= left)


def test_a_callers_broad_phase_gives_the_same_motion_and_the_same_hits():
    outcomes = []
    for broad_phase in Columns(), None:
        world, bodies = busy_room(5, broad_phase=broad_phase)
        run(world, 0.5)
        world.remove(bodies[7])
        run(world, 1)
        outcomes.append((world.digest(), world.raycast((-3, 3), (3, -9)).point))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("kind", [Grid, Tree, BruteForce])
def test_a_shipped_broad_phase_works_on_its_own_and_serves_one_world(kind):
    boxes = kind()
    for key in range(50):
        boxes.move(key, key, 0, key + 1.5, 1)
    boxes.remove(11)
    boxes.move(40, 10, 1, 90, 9)
    assert sorted(boxes.query(10, 0, 12, 1)) == [9, 10, 12, 40]
    with pytest.raises(ValueError, match="in use"):
        World(broad_phase=boxes)


def test_a_callers_pair_test_decides_where_that_pair_touches():
    def padded_floor(ball, box):
        ([(_, y)], radius), (corners, _) = ball, box
        return min(top for _, top in corners) - y - radius + 0.1, (0, -1)

    world = World((0, 10), pair_tests={(Circle, Box): padded_floor})
    ball = world.add(Circle(0.5), position=(0, -5.4), report=True)
    add_floor(world)
    box = world.add(Box(1, 1), position=(5, -3))
    [enter] = run(world, 3)
    assert (enter.time, ball.position[1], box.position[1]) == approx((1, -0.4, -0.5))


def test_boxes_rest_on_two_points_under_a_callers_pair_test():
    def by_height(a, b):
        upper, lower, sign = (a, b, -1) if a[0][0][1] < b[0][0][1] else (b, a, 1)
        return min(y for _, y in lower[0]) - max(y for _, y in upper[0]), (0, sign)

    world = World((0, 10), pair_tests={(Box, Box): by_height})
    world.add(Box(9, 1), motion=STATIC, position=(0, 0.5))
    box = world.add(Box(2, 1), position=(0, -2), rotation=0.2)
    run(world, 3)
    assert (box.position[1], box.rotation, len(world.contacts())) == approx((-0.5, 0, 2), abs=1e-7)


@pytest.mark.parametrize(
    "options", [{"integrator": "rk4"}, {"broad_phase": Tree}, {"pair_tests": {Circle: min}}, {"pair_tests": [min]}]
)
def test_a_part_of_the_wrong_kind_is_refused_by_name(options):
    with pytest.raises(TypeError, match=next(iter(options))):
        World(**options)
