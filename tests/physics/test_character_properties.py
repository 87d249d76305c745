"""What must hold for a mover in any room, judged by the world's own overlap test."""

import math
import random

from hypothesis import example, given, settings
from hypothesis import strategies as st

from physics import COMPILED, Box, Capsule, Chain, Circle, Motion, Polygon, Segment
from tests.physics.test_character_course import Course

examples = settings(max_examples=300 if COMPILED else 20)
seeds = st.integers(0, 2**32)
# Each with a twin that is smaller by the little that a mover may sink in.
FIGURES = [
    (Box(14, 24), Box(13.96, 23.96)),
    (Circle(7), Circle(6.98)),
    (Capsule(14, 30), Capsule(13.96, 29.96)),
    (Capsule(30, 14), Capsule(29.96, 13.96)),
]


def clutter(rng):
    a, b = rng.uniform(4, 60), rng.uniform(4, 60)
    return rng.choice(
        [Box(a, b), Circle(a / 2), Capsule(a, b), Segment((0, 0), (a, b)), Polygon([(0, 0), (a, 0), (0, b)])]
    )


def furnished_room(rng):
    """A closed room of walls with no thickness, with things in it and a clear middle."""
    shape, core = rng.choice(FIGURES)
    course = Course(shape, (0, 0), up=rng.choice([None, (0, -1), (3, -4)]), step_height=rng.choice([0, 4, 10]))
    course.world.layers.add("moving")
    course.add(Chain([(-100, -100), (100, -100), (100, 100), (-100, 100)], loop=True))
    for _ in range(12):
        place = rng.uniform(-100, 100), rng.uniform(-100, 100)
        body = course.add(clutter(rng), position=place, rotation=rng.choice([0, rng.uniform(0, 7)]))
        if body in course.world.overlap(shape, (0, 0)):
            course.world.remove(body)
    return course, core


def wander(course, rng):
    for _ in range(12):
        speed, angle = rng.choice([5, 200, 900, 1e5]), rng.choice([rng.uniform(0, 7), rng.randrange(8) * math.pi / 4])
        for _ in range(8):
            yield course.step((speed * math.cos(angle), speed * math.sin(angle)), drop=rng.random() < 0.1)


def assert_clear(course, core, state):
    assert max(map(abs, state.position)) < 100
    assert course.world.overlap(core, state.position, layers="default", ignore=course.mover.body) == []


@examples
@given(seeds)
def test_it_never_leaves_a_closed_room_or_ends_inside_a_wall(seed):
    rng = random.Random(seed)
    course, core = furnished_room(rng)
    for state in wander(course, rng):
        assert_clear(course, core, state)
        assert state.crushed_by is None
        assert math.dist(course.mover.body.position, state.position) < 1e-9


@examples
@given(seeds)
@example(527)  # crushed deep into a round body, whose top is beyond the ceiling
def test_no_moving_body_forces_it_into_a_wall(seed):
    rng = random.Random(seed)
    course, core = furnished_room(rng)
    for _ in range(8):
        x, y, seconds = rng.uniform(-150, 150), rng.uniform(-150, 150), rng.uniform(0.2, 2)
        course.add(
            clutter(rng),
            Motion.KINEMATIC,
            position=(x, y),
            velocity=(-x / seconds, -y / seconds),
            angular_velocity=rng.choice([0, rng.uniform(-5, 5)]),
            one_way=rng.choice([None, None, (0, -1)]),
            surface_speed=rng.choice([0, 100]),
            layer="moving",
        )
    for state in wander(course, rng):
        assert_clear(course, core, state)


@examples
@given(seeds)
def test_a_restored_state_goes_on_bit_for_bit(seed):
    rng = random.Random(seed)
    course, _ = furnished_room(rng)
    saved = list(wander(course, rng))[-1]
    first = list(wander(course, random.Random(seed)))
    course.mover.state = saved
    assert list(wander(course, random.Random(seed))) == first


@examples
@given(seeds)
def test_it_ends_inside_a_moving_body_only_if_it_says_that_it_is_crushed(seed):
    rng = random.Random(seed)
    course, core = furnished_room(rng)
    x, y = rng.choice([-150, 150]), rng.uniform(-100, 100)
    spin = rng.choice([0, rng.uniform(-5, 5)])
    course.add(
        clutter(rng), Motion.KINEMATIC, position=(x, y), velocity=(-x, -y), angular_velocity=spin, layer="moving"
    )
    for _ in range(100):
        state = course.step((rng.uniform(-200, 200), rng.uniform(-200, 200)))
        assert state.crushed_by or not course.world.overlap(core, state.position, layers="moving")


@examples
@given(seeds)
def test_put_anywhere_it_comes_free_in_one_step(seed):
    rng = random.Random(seed)
    course, core = furnished_room(rng)
    for _ in range(10):
        course.mover.body.position = rng.uniform(-100, 100), rng.uniform(-100, 100)
        assert course.world.overlap(core, course.step((0, 0)).position, ignore=course.mover.body) == []
