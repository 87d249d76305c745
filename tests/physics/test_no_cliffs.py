"""One more body, a heavier one, or a busy world elsewhere does not change whether a scene stands."""

import itertools
import math
import random

import pytest
from pytest import approx

from physics import COMPILED, Box, Circle, Compound, World
from tests.physics.stage import KINEMATIC, STATIC, add_floor, energy, run

pytestmark = pytest.mark.skipif(not COMPILED, reason="these scenes take minutes when interpreted")


def add_cup(world, x, motion=KINEMATIC):
    """Thin walls round a square of 2.9 m, with 30 dice of 0.3 m in it."""
    walls = [Box(0.1, 3.1).moved((side, 0)) for side in (-1.5, 1.5)]
    walls += [Box(3.1, 0.1).moved((0, side)) for side in (-1.5, 1.5)]
    cup = world.add(Compound(*walls), motion=motion, position=(x, -10))
    places = [(x + 0.4 * (i % 6 - 2.5) + 0.003 * i, 0.4 * (i // 6 - 2) - 10) for i in range(30)]
    return cup, [world.add(Box(0.3, 0.3), position=place, restitution=0.3) for place in places]


def play(world, seconds, busy):
    """If `busy`, cups of dice are shaken far away, which uses up all that the world may spend on precision."""
    cups = [add_cup(world, -200 - 10 * i)[0] for i in range(2 * busy)]
    for tick in range(round(world.time * 60) + 1, round((world.time + seconds) * 60) + 1):
        for cup in cups:
            cup.velocity = 5 * math.cos(0.4 * tick), 5 * math.cos(0.31 * tick)
        run(world, tick / 60)


calm_and_busy = pytest.mark.parametrize("busy", [False, True], ids=["calm", "busy"])


@calm_and_busy
@pytest.mark.parametrize(("size", "count"), [(0.32, 12), (0.32, 13), (0.32, 18), (1, 25), (1, 40)])
def test_an_untidy_tower_stands(size, count, busy):
    for seed in range(1 if busy else 5):
        rng, world = random.Random(seed), World((0, 10))
        add_floor(world)
        places = [(rng.uniform(-0.03, 0.03) * size, -(i + 0.5) * size) for i in range(count)]
        boxes = [world.add(Box(size, size), position=place) for place in places]
        play(world, 8, busy)
        assert math.dist(boxes[-1].position, places[-1]) < size / 2


@calm_and_busy
@pytest.mark.parametrize("base", [3, 11, 16, 17])
@pytest.mark.parametrize("mass", [29, 31, 1000])
def test_a_pyramid_of_any_size_bears_a_heavy_box_that_is_dropped_on_it(base, mass, busy):
    world = World((0, 10))
    add_floor(world)
    for row in range(base - 1):
        for i in range(base - row):
            world.add(Box(1, 1), position=(i - (base - 1 - row) / 2, -row - 0.5))
    heavy = world.add(Box(2, 1), position=(0, -base), mass=mass)
    play(world, 3, busy)
    # Had any box below it given way, it would be a whole box lower.
    assert heavy.position == approx((0, 0.5 - base), abs=0.5)


@pytest.mark.parametrize("planks", [12, 64, 65, 120])
@pytest.mark.parametrize(("mass", "speed"), [(1, 200), (10, 50), (10, 200), (100, 100)])
def test_a_heavy_fast_ball_does_not_get_through_a_bridge_of_any_length(planks, mass, speed):
    world, radius = World((0, 10)), 0.2
    deck = [world.add(Box(0.5, 0.1), position=(i / 2, 0), mass=1) for i in range(planks)]
    for a, b in itertools.pairwise(deck):
        world.revolute_joint(a, b, anchor=(a.position[0] + 0.25, 0))
    world.revolute_joint(deck[0], None, anchor=(-0.25, 0))
    world.revolute_joint(deck[-1], None, anchor=(planks / 2 - 0.25, 0))
    run(world, 0.3)
    ball = world.add(Circle(radius), position=(planks / 4 + 0.1, -1), mass=mass, velocity=(0, speed))
    for step in range(1, 120):
        run(world, 0.3 + step / 120)
        assert ball.position[1] < max(plank.position[1] for plank in deck) + radius
        assert max(math.dist(*joint.anchors) for joint in world.joints) < 2 * radius, "the ball would fit the gap"


@pytest.mark.parametrize(("motion", "speed"), [(STATIC, 0), (KINEMATIC, 0), (KINEMATIC, 5)])
def test_kinematic_walls_hold_as_static_ones_do(motion, speed):
    world = World((0, 10))
    cup, dice = add_cup(world, 0, motion)
    rng = random.Random(1)
    # A held body may sink by a quarter of its inner radius, and a contact is found to within 0.1 mm.
    furthest = 1.45 + 0.15 / 4 + 2e-4
    for tick in range(1, 241):
        if speed:
            cup.velocity = speed * math.cos(0.4 * tick), speed * math.cos(0.31 * tick)
        elif tick % 10 == 0:
            for die in dice:
                die.velocity = rng.uniform(-15, 15), rng.uniform(-15, 15)
        for part in (0.5, 1):
            run(world, (tick - 1 + part) / 60)
            for die in dice:
                reach = 0.15 * (abs(math.cos(die.rotation)) + abs(math.sin(die.rotation)))
                assert max(abs(die.position[i] - cup.position[i]) for i in (0, 1)) + reach < furthest


def test_ragdolls_that_land_on_each_other_never_have_more_energy_than_they_fell_with():
    rng, world, limbs = random.Random(1), World((0, 10)), []
    add_floor(world)
    for doll in range(12):
        x, y = rng.uniform(-1, 1), -3 - 2.5 * doll
        chain = [world.add(Box(0.08, 0.3), position=(x + 0.01 * i, y - 0.3 * i), velocity=(0, 12)) for i in range(7)]
        for a, b in itertools.pairwise(chain):
            world.revolute_joint(a, b, anchor=(a.position[0], a.position[1] - 0.15), limits=(-1, 1))
        limbs += chain

    def total():
        return energy(limbs) - sum(10 * limb.mass * limb.position[1] for limb in limbs)

    before = total()
    for tick in range(1, 300):
        run(world, tick / 60)
        assert total() < before * (1 + 1e-9)
    assert energy(limbs) < 1e-3 * before


def test_a_cradle_is_exact_beside_a_busy_world():
    world = World((0, 10))
    add_floor(world, friction=0)
    balls = [world.add(Circle(0.5), position=(x, -0.5), restitution=1) for x in (0, 5, 6, 7)]
    balls[0].velocity = (4, 0)
    play(world, 2, True)
    assert [ball.velocity[0] for ball in balls] == approx([0, 0, 0, 4], abs=1e-6)


def test_a_hanging_cradle_is_exact_beside_a_busy_world():
    world = World((0, 10))
    balls = [world.add(Circle(0.25), position=(i / 2, 2), restitution=1, friction=0) for i in range(5)]
    for ball in balls:
        world.distance_joint(ball, None, anchor_b=(ball.position[0], 0))
    swing, half_period = 2 * math.sin(0.5), math.pi * math.sqrt(0.2) * 1.01585
    balls[0].position = -swing, 2 * math.cos(0.5)
    play(world, 5 * half_period, True)
    assert [ball.position[0] - i / 2 for i, ball in enumerate(balls)] == approx([0, 0, 0, 0, swing], abs=0.04)


@pytest.mark.parametrize("mass", [30, 300])
def test_a_heavy_box_on_light_ones_falls_asleep_beside_a_busy_world(mass):
    world = World((0, 10))
    add_floor(world)
    for i in range(2):
        world.add(Box(0.5, 0.5), position=(0, -0.25 - 0.5 * i), mass=1)
    heavy = world.add(Box(2, 2), position=(0, -2.5), mass=mass)
    play(world, 4, True)
    assert heavy.asleep
    assert heavy.position[1] == approx(-2, abs=0.01)


@calm_and_busy
def test_a_stack_on_a_smooth_lift_never_leaves_it(busy):
    world = World((0, 10))
    lift = add_floor(world, width=5, motion=KINEMATIC)
    boxes = [world.add(Box(1, 1), position=(0, -0.5 - i), report=True) for i in range(10)]
    play(world, 1, busy)
    for tick in range(1, 300):
        lift.velocity = 0, -3 * math.sin(tick / 40)
        assert run(world, 1 + tick / 60) == []
    assert boxes[-1].position[1] == approx(lift.position[1] - 10, abs=0.05)


@pytest.mark.parametrize("mass", [1, 0.1, 0.003])
def test_a_feather_does_not_throw_up_the_bridge_that_it_lands_on(mass):
    world = World((0, 10), sleep=False)
    deck = [world.add(Box(0.5, 0.1), position=(i / 2, 0), mass=1, damping=2) for i in range(16)]
    for a, b in itertools.pairwise(deck):
        world.revolute_joint(a, b, anchor=(a.position[0] + 0.25, 0))
    world.revolute_joint(deck[0], None, anchor=(-0.25, 0))
    world.revolute_joint(deck[-1], None, anchor=(7.75, 0))
    run(world, 5)
    world.add(Circle(0.05), position=(4, deck[8].position[1] - 0.11), mass=mass)
    for tick in range(1, 120):
        run(world, 5 + tick / 60)
        assert deck[8].position[1] > 0, "it has gone above the line between its ends"


def test_a_snapshot_of_a_damped_heap_replays_when_a_box_is_pulled_out():
    world = World((0, 10), time=-100)
    add_floor(world)
    places = [(i - (11 - row) / 2, -row - 0.5) for row in range(12) for i in range(12 - row)]
    boxes = [world.add(Box(1, 1), position=place, damping=1, angular_damping=1) for place in places]
    run(world, -99.805)
    saved, digests = world.snapshot(), []
    for _ in range(2):
        for box in boxes[-3:-1]:
            world.remove(box)
        boxes[0].velocity = (-20, -5)
        run(world, -99)
        digests.append(world.digest())
        world.restore(saved)
    assert digests[0] == digests[1]
