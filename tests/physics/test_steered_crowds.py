"""Crowds whose velocities are written on each tick."""

import math
import random

import numpy as np
import pytest
from pytest import approx

from physics import COMPILED, Box, Circle, EventKind, World
from tests.physics.stage import KINEMATIC, STATIC, run

pytestmark = pytest.mark.skipif(not COMPILED, reason="these scenes take minutes when interpreted")

RADIUS, SPEED = 0.1, 0.7
BALL = Circle(RADIUS)


def add_horde(world, count, shape=BALL, **options):
    """On a spiral, with room between them."""
    ways = [(0.15 * math.sqrt(i + 20), i * 2.399963) for i in range(count)]
    options = {"friction": 0, "fixed_rotation": True} | options
    return [world.add(shape, position=(r * math.cos(a), r * math.sin(a)), **options) for r, a in ways]


def press(world, crowd, ticks, speed=SPEED):
    """Steer the crowd at the origin, and return the events."""
    events, first = [], round(world.time * 60) + 1
    for tick in range(first, first + ticks):
        for body in crowd:
            x, y = body.position
            scale = -speed / math.hypot(x, y)
            body.velocity = x * scale, y * scale
        events += run(world, tick / 60)
    return events


def places(crowd):
    return np.array([body.position for body in crowd])


def least_distance(crowd, norm=2):
    here = places(crowd)
    return np.linalg.norm(here[:, None] - here, norm, axis=2)[np.triu_indices(len(here), 1)].min()


@pytest.mark.parametrize("options", [{}, {"friction": 0.6, "fixed_rotation": False}, {"damping": 3}], ids=str)
def test_a_deep_crowd_keeps_its_distances(options):
    world = World()
    crowd = add_horde(world, 1000, **options)
    press(world, crowd, 240)
    assert 0.95 * 2 * RADIUS < least_distance(crowd) < 1.001 * 2 * RADIUS


def test_a_crowd_of_boxes_that_slip_off_each_other_keeps_its_distances():
    world = World()
    crowd = add_horde(world, 400, Box(0.16, 0.16))
    press(world, crowd, 240)
    assert least_distance(crowd, math.inf) > 0.95 * 0.16


@pytest.mark.parametrize("count", [12, 13, 60, 150, 400])
def test_a_crowd_that_is_steered_at_a_post_keeps_its_distances_and_does_not_shake(count):
    rng, world = random.Random(1), World()
    world.add(Box(2, 2), motion=STATIC)
    starts = [(i % 20 * 0.8 - 8 + 0.1 * rng.random(), 3 + i // 20 * 0.8) for i in range(count)]
    crowd = [world.add(Circle(0.3), position=place, friction=0, fixed_rotation=True) for place in starts]
    press(world, crowd, 840, speed=3)
    track = []
    for _ in range(60):
        press(world, crowd, 1, speed=3)
        track.append(places(crowd))
    # A held body may sink by a quarter of its radius.
    assert least_distance(crowd) > 0.6 - 0.3 / 4
    # The crowd may still flow round the post, so this is how much one tick's step differs from the next.
    assert np.linalg.norm(np.diff(track, 2, axis=0), axis=2).mean() < 1e-3


@pytest.mark.parametrize("gravity", [0, 1e-9], ids=["weightless", "on substeps"])
def test_a_crowd_that_is_told_to_stop_does_not_burst(gravity):
    world = World((0, gravity))
    crowd = add_horde(world, 600)
    press(world, crowd, 200)
    before = places(crowd)
    for body in crowd:
        body.velocity = 0, 0
    run(world, world.time + 1)
    assert np.linalg.norm(places(crowd) - before, axis=1).max() < 0.15 * SPEED


def test_a_fast_shot_meets_each_member_of_a_steered_crowd_that_lies_on_its_way():
    world = World()
    crowd = add_horde(world, 300)
    press(world, crowd, 200)
    # A member moves by less than this while the shot passes.
    margin, heights = 0.01, abs(places(crowd)[:, 1])
    world.add(Circle(0.01), motion=KINEMATIC, trigger=True, report=True, position=(-5, 0), velocity=(1e4, 0))
    met = [event.b for event in press(world, crowd, 2) if event.kind is EventKind.TRIGGER_ENTER]
    sure, possible = ({crowd[i] for i in np.flatnonzero(heights < 0.11 + more)} for more in (-margin, margin))
    assert len(met) == len(set(met)) > 10
    assert sure <= set(met) <= possible


def test_a_steered_crowd_is_not_pressed_through_a_thin_wall():
    world = World()
    world.add(Box(0.01, 100), motion=STATIC, position=(1, 0))
    starts = [(1.2 + 0.25 * (i % 20), 0.25 * (i // 20) - 2.5 + 0.003 * (i % 7)) for i in range(400)]
    crowd = [world.add(BALL, position=place) for place in starts]
    for _ in range(150):
        press(world, crowd, 1, speed=3)
        assert places(crowd)[:, 0].min() > 1.005 + RADIUS - RADIUS / 4 - 2e-4


def test_a_snapshot_between_the_writes_and_their_solve_replays():
    world = World()
    crowd = add_horde(world, 200, friction=0.6)
    press(world, crowd, 120)
    for body in crowd:
        body.velocity = SPEED, 0
    saved, digests = world.snapshot(), []
    for _ in range(2):
        world.remove(crowd[0])
        run(world, 121 / 60)
        assert crowd[-1].velocity == approx((SPEED, 0), abs=0.15 * SPEED)
        press(world, crowd[1:], 20)
        digests.append(world.digest())
        world.restore(saved)
    assert digests[0] == digests[1]
