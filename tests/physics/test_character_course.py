"""A mover on a course with things that move: platforms, pistons, crates and other movers."""

import math

import pytest
from pytest import approx

from physics import Box, Capsule, Circle, Motion, Mover, MoverState, World

GRAVITY = 900
KINEMATIC, DYNAMIC = Motion.KINEMATIC, Motion.DYNAMIC
# Each has its feet 7 px below its origin, and is 14 px wide.
SHAPES = [Box(14, 14), Circle(7), Capsule(14, 30).moved((0, -8))]
every_shape = pytest.mark.parametrize("shape", SHAPES, ids=["box", "circle", "capsule"])


class Course:
    """A world in pixels with one mover, and the loop that a game without nodes would run."""

    def __init__(self, shape, position, **settings):
        self.world = World((0, GRAVITY), unit=100)
        self.mover = Mover(self.world, shape, position=position, **settings)
        self.events = []
        self.ticks = 0

    def add(self, shape, motion=Motion.STATIC, **settings):
        return self.world.add(shape, motion=motion, **settings)

    def block(self, left, top, width, height, motion=Motion.STATIC, **settings):
        return self.add(Box(width, height), motion, position=(left + width / 2, top + height / 2), **settings)

    def step(self, velocity, **options):
        state = self.mover.step(velocity, **options)
        self.ticks += 1
        while events := self.world.advance(self.ticks / 60):
            self.events += events
        return state

    def run(self, ticks, speed=0):
        """Walk under gravity."""
        return [self.step((speed, self.mover.state.velocity[1] + GRAVITY / 60)) for _ in range(ticks)]


@every_shape
def test_a_rising_one_way_platform_picks_it_up(shape):
    course = Course(shape, (0, 88))
    platform = course.block(-50, 100, 100, 4, KINEMATIC, velocity=(0, -600), one_way=(0, -1))
    state = course.step((0, 0))
    assert course.mover.body.position == approx((0, 83))
    assert (state.on_floor, state.floor.body, state.velocity) == (True, platform, (0, 0))


@every_shape
def test_it_rides_across_two_descending_blocks_without_sliding_or_hopping(shape):
    course = Course(shape, (0, -7))
    for left in (-16, 0):
        course.block(left, 0, 16, 16, KINEMATIC, velocity=(60, 300))
    assert all(state.on_floor for state in course.run(60))
    assert course.mover.body.position == approx((60, 293))


@every_shape
@pytest.mark.parametrize("velocity", [(0, -400), (-200, 0), (5000, 5000)])
@pytest.mark.parametrize("one_way", [None, (0, -1)])
def test_it_walks_relative_to_its_platform(shape, velocity, one_way):
    course = Course(shape, (0, -7))
    course.block(-50, 0, 100, 4, KINEMATIC, velocity=velocity, one_way=one_way)
    assert all(state.on_floor for state in course.run(30, 60))
    assert course.mover.body.position == approx((30 + velocity[0] / 2, -7 + velocity[1] / 2))


@every_shape
@pytest.mark.parametrize("speed", [200, -200])
@pytest.mark.parametrize("one_way", [None, (0, -1)])
def test_it_stays_on_a_platform_that_turns_back_between_two_ticks(shape, speed, one_way):
    course = Course(shape, (0, -7))
    platform = course.block(-50, 0, 100, 4, KINEMATIC, velocity=(0, speed), one_way=one_way)
    course.run(3)
    course.mover.step((0, 15))
    course.world.advance(3.2 / 60)
    platform.velocity = (0, -speed)
    course.world.advance(4 / 60)
    course.ticks = 4
    assert all(state.on_floor for state in course.run(5))
    assert course.mover.body.position == approx((0, platform.position[1] - 9))


@pytest.mark.parametrize("spin", [0.5, -0.5])
@pytest.mark.parametrize("one_way", [None, (0, -1)])
def test_it_keeps_its_place_on_a_turning_platform(spin, one_way):
    course = Course(Box(14, 14), (60, -9))
    course.block(-100, -2, 200, 4, KINEMATIC, angular_velocity=spin, one_way=one_way)
    assert all(state.on_floor for state in course.run(60))
    # The corner that it stands on started at (60 -+ 7, -2).
    corner = -7 if spin > 0 else 7
    x, y = 60 + corner, -2
    turned = x * math.cos(spin) - y * math.sin(spin), x * math.sin(spin) + y * math.cos(spin)
    assert course.mover.body.position == approx((turned[0] - corner, turned[1] - 7), abs=0.05)


@every_shape
def test_a_conveyor_carries_it_and_a_frozen_platform_does_not(shape):
    course = Course(shape, (0, -7))
    belt = course.block(-500, 0, 1000, 9, surface_speed=90)
    assert course.run(60, -30)[-1].position == approx((60, -7))
    belt.surface_speed, belt.motion, belt.velocity, belt.frozen = 0, KINEMATIC, (50, 50), True
    assert course.run(60)[-1].position == approx((60, -7))


def test_a_jump_keeps_the_platforms_speed_and_lands_where_it_left():
    course = Course(Box(14, 14), (0, -7))
    platform = course.block(-9, 0, 18, 4, KINEMATIC, velocity=(200, -400))
    course.run(2)
    assert course.step((0, -300)).velocity == approx((0, -700))
    states = course.run(45)
    assert [state.on_floor for state in states] == [False] * 40 + [True] * 5
    assert states[-1].position == approx((platform.position[0], platform.position[1] - 9))


def test_it_drops_through_a_descending_platform():
    course = Course(Box(14, 14), (0, -7))
    course.block(-50, 0, 100, 4, KINEMATIC, velocity=(0, 300), one_way=(0, -1))
    course.run(2)
    course.step((0, 15), drop=True)
    assert not any(state.on_floor for state in course.run(60))


def test_a_one_way_lift_leaves_it_under_a_ceiling_unharmed():
    course = Course(Box(14, 14), (0, -7))
    course.block(-50, 0, 100, 4, KINEMATIC, velocity=(0, -120), one_way=(0, -1))
    course.block(-50, -40, 100, 9)
    states = course.run(60)
    assert min(state.position[1] for state in states) == approx(-24)
    assert not any(state.crushed_by for state in states)
    assert states[-1].position[1] > 0


@every_shape
@pytest.mark.parametrize("up", [None, (0, -1)])
def test_a_kinematic_wall_pushes_it_and_then_crushes_it_against_a_static_one(shape, up):
    course = Course(shape, (0, -7), up=up)
    course.block(-200, 0, 400, 9)
    course.block(67, -99, 1, 99)
    piston = course.block(-107, -99, 100, 99, KINEMATIC, velocity=(120, 0))
    states = course.run(34)
    assert [state.position for state in states] == [approx((min(2 * tick, 60), -7)) for tick in range(1, 35)]
    assert [state.crushed_by for state in states] == [None] * 30 + [piston] * 4
    assert [touch.normal for touch in states[5].touches if touch.body is piston] == [(1, 0)]
    assert all(state.position[0] <= 60.02 and state.position[1] <= -6.98 for state in course.run(120))


def test_a_turning_paddle_sweeps_it_along():
    course = Course(Circle(7), (50, 20), up=None)
    paddle = course.add(Box(400, 2), KINEMATIC, angular_velocity=1)
    for _ in range(60):
        x, y = course.step((0, 0)).position
    assert y * math.cos(paddle.rotation) - x * math.sin(paddle.rotation) == approx(8, abs=0.02)


def test_started_inside_a_kinematic_body_it_is_pushed_out():
    course = Course(Box(14, 14), (20, 0), up=None)
    course.block(-20, -50, 40, 100, KINEMATIC)
    assert course.step((0, 0)).position == approx((27, 0))


@every_shape
def test_it_pushes_a_crate_at_its_own_pace_as_far_as_a_wall(shape):
    course = Course(shape, (0, -7))
    course.block(-50, 0, 500, 9)
    course.block(200, -99, 1, 99)
    crate = course.block(10, -20, 20, 20, DYNAMIC)
    speeds = []
    for _ in range(180):
        course.run(1, 120)
        speeds.append(crate.velocity[0])
    assert 100 < max(speeds) <= 120
    assert crate.position == approx((190, -10), abs=0.1)
    assert course.mover.body.position == approx((173, -7), abs=0.1)


@pytest.mark.parametrize(("mass", "moves"), [(1.9, True), (2.1, False)])
def test_a_crate_moves_only_if_the_push_beats_its_friction(mass, moves):
    course = Course(Box(14, 14), (3, -7), push_force=2 * 0.6 * GRAVITY)
    course.block(-50, 0, 500, 9)
    crate = course.block(10, -20, 20, 20, DYNAMIC, mass=mass)
    course.run(1)
    course.run(60, 120)
    # x = (F / m - mu g) t^2 / 2, and each tick's push comes at its start.
    assert crate.position[0] - 20 == (approx((1080 / mass - 540) / 2 + 540 / 120, rel=0.05) if moves else approx(0))


def test_a_very_fast_mover_does_not_drive_a_ball_through_a_wall():
    course = Course(Box(14, 14), (0, 0), up=None)
    course.world.gravity = (0, 0)
    course.block(100, -99, 1, 198)
    ball = course.add(Circle(5), DYNAMIC, position=(50, 0))
    for _ in range(60):
        course.step((50_000, 0))
    assert (ball.position, course.mover.body.position) == (approx((95, 0), abs=0.1), approx((83, 0), abs=0.1))


def test_it_stands_on_a_crate_and_a_thrown_ball_does_not_move_it():
    course = Course(Box(14, 14), (0, -40))
    course.block(-500, 0, 1000, 9)
    crate = course.block(-10, -20, 20, 20, DYNAMIC)
    course.run(30)
    ball = course.add(Circle(3), DYNAMIC, position=(-40, -30), velocity=(400, 0), restitution=1)
    state = course.run(30)[-1]
    assert (state.position, state.floor.body) == (approx((0, -27), abs=0.1), crate)
    assert ball.velocity[0] < 0


def test_a_joint_on_its_body_holds_it_and_it_is_kinematic_again_without_one():
    course = Course(Box(14, 14), (0, 50))
    rope = course.world.rope_joint(course.mover.body, None, anchor_b=(0, 0), length=100)
    course.run(60)
    assert course.mover.state.position == course.mover.body.position == approx((0, 100), abs=1)
    course.world.remove_joint(rope)
    assert course.run(30)[-1].position[1] > 200
    assert course.mover.body.motion is KINEMATIC


def test_push_moves_a_crate_as_a_step_does_and_leaves_the_body_to_the_caller():
    course = Course(Box(14, 14), (0, 0), up=None)
    crate = course.block(7, -10, 20, 20, DYNAMIC, gravity_scale=0)
    start = course.mover.state
    assert course.mover.predict(start, (120, 0)) == course.mover.push(start, (120, 0))
    assert 0 < crate.velocity[0] <= 120
    assert (course.mover.state, course.mover.body.velocity) == (start, (0, 0))


def test_two_movers_stop_each_other_and_one_follows_another_closely():
    course = Course(Box(14, 14), (0, 0), up=None)
    other = Mover(course.world, Box(14, 14), position=(54, 0), up=None)
    for _ in range(30):
        other.step((-120, 0))
        state = course.step((120, 0))
    assert (state.position, other.body.position, state.wall.body) == (approx((20, 0)), approx((34, 0)), other.body)
    for _ in range(30):
        other.step((60, 0))
        state = course.step((120, 0))
    assert state.position == approx((50, 0))


def test_prediction_gives_the_same_bits_as_stepping_and_changes_nothing():
    course = Course(Capsule(10, 14), (0, -7), step_height=4)
    course.block(-50, 0, 500, 9)
    course.block(30, -3, 20, 3, trigger=True, report=True)
    course.add(Box(90, 9), position=(90, -9), rotation=-0.4)
    wishes = [(130.7, -290 if tick == 20 else 40) for tick in range(60)]
    stepped = [course.mover.state, *(course.step(wish) for wish in wishes)]
    digest, events = course.world.digest(), len(course.events)

    sent = stepped[10]
    state = MoverState(sent.position, sent.velocity, sent.on_floor, sent.carry)
    for tick in range(10, 60):
        state = course.mover.predict(state, wishes[tick])
        assert state == stepped[tick + 1]
    course.mover.state = state
    assert course.world.advance(course.world.time) == []
    assert (len(course.events), events) == (2, 2)
    before = course.world.digest()
    course.mover.predict(state, (500, 0))
    assert course.world.digest() == before != digest


def test_prediction_from_the_past_finds_a_platform_where_it_was():
    course = Course(Box(14, 14), (0, -7))
    course.block(-20, 0, 40, 4, KINEMATIC, velocity=(400, -100))
    stepped = course.run(30, 20)
    state = stepped[4]
    for tick in range(5, 30):
        state = course.mover.predict(state, (20, 15), at=tick / 60)
    assert (state.position, state.on_floor) == (approx((210, -57)), True)
