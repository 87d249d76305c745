"""Joints, against closed forms and as the machines that games build from them."""

import itertools
import math

import pytest
from pytest import approx

from physics import Box, Chain, Circle, EventKind, World
from tests.physics.stage import ENTER, EXIT, KINEMATIC, STATIC, add_floor, kinds, momentum, run


def test_a_pendulum_keeps_its_period_and_its_rod_bears_its_weight():
    world = World((0, 10))
    bob = world.add(Circle(0.1), position=(2 * math.sin(0.1), 2 * math.cos(0.1)), mass=3)
    rod = world.distance_joint(bob, None, anchor_b=(0, 0))
    start = bob.position
    run(world, 3 * math.tau * math.sqrt(0.2) * (1 + 0.1**2 / 16))
    assert bob.position == approx(start, abs=1e-3)
    assert (rod.length, rod.force) == approx((2, 30 * math.cos(0.1)), rel=2e-3)
    assert rod.anchors == (bob.position, (0, 0))


def test_an_undamped_spring_swings_at_its_frequency_and_keeps_its_amplitude():
    world = World()
    body = world.add(Circle(0.1), position=(3, 0))
    world.spring_joint(body, None, anchor_b=(0, 0), length=2, frequency=1.5, damping_ratio=0)
    for time in (0.5, 1, 4):
        run(world, time)
        assert body.position[0] == approx(2 + math.cos(1.5 * math.tau * time), abs=0.02)


def test_a_damped_spring_settles_where_it_bears_the_weight():
    world = World((0, 10), sleep=False)
    body = world.add(Circle(0.1), position=(0, 1))
    spring = world.spring_joint(body, None, anchor_b=(0, 0), frequency=1, damping_ratio=1)
    run(world, 5)
    assert body.position[1] == approx(1 + 10 / math.tau**2)
    spring.length = 2
    run(world, 10)
    assert body.position[1] == approx(2 + 10 / math.tau**2)


def test_a_rope_is_slack_until_it_is_taut():
    world = World((0, 10))
    body = world.add(Circle(0.1), position=(0, 1))
    rope = world.rope_joint(body, None, anchor_b=(0, 0), length=6)
    run(world, 0.9)
    assert (body.position[1], rope.force) == approx((1 + 5 * 0.81, 0), abs=0.02)
    run(world, 3)
    assert (body.position[1], body.asleep) == (approx(6, abs=1e-3), True)


def test_a_motor_turns_a_hinge_as_hard_as_it_can_up_to_its_speed_and_its_limit():
    world = World()
    post = world.add(Circle(0.1), motion=STATIC)
    arm = world.add(Box(2, 0.2), position=(1, 0), mass=1, inertia=1)
    hinge = world.revolute_joint(post, arm, anchor=(0, 0), motor_speed=2, motor_strength=4)
    run(world, 0.5)
    assert arm.angular_velocity == approx(1, rel=1e-3)
    run(world, 2)
    assert (arm.angular_velocity, hinge.angle) == approx((2, 3), rel=5e-3)
    hinge.limits = (-1, 4)
    run(world, 4)
    assert (hinge.angle, *arm.position) == approx((4, math.cos(4), math.sin(4)), abs=1e-3)
    hinge.motor_speed = -5
    run(world, 8)
    assert hinge.angle == approx(-1, abs=1e-3)


def test_a_slide_keeps_to_its_axis_and_stops_at_its_limit():
    world = World((0, 10))
    body = world.add(Box(1, 1), mass=1)
    slide = world.prismatic_joint(body, None, axis=(3, 4), anchor=(0.3, 0), limits=(-1, 5))
    run(world, 1)
    assert (slide.translation, *body.position, body.rotation) == approx((4, 2.4, 3.2, 0), abs=0.02)
    run(world, 3)
    assert slide.translation == approx(5, abs=1e-3)
    slide.motor_speed, slide.motor_strength = -1, 100
    run(world, 5)
    assert slide.translation == approx(3, abs=0.01)


def test_welded_bodies_move_as_one_and_keep_their_momentum():
    world = World()
    left, right = (world.add(Box(1, 1), position=(x, 0)) for x in (-1, 1))
    weld = world.weld_joint(left, right)
    right.apply_impulse((0, 2))
    run(world, 1)
    assert momentum([left, right]) == approx([0, 2])
    assert (left.angular_velocity, right.angular_velocity) == approx([2 / (2 + 1 / 3)] * 2, rel=5e-3)
    assert (math.dist(left.position, right.position), weld.angle) == approx((2, 0), abs=1e-4)


def test_a_mouse_joint_draws_a_body_to_its_target_with_no_more_than_its_strength():
    world = World()
    body = world.add(Box(1, 1), mass=2)
    grab = world.mouse_joint(body, strength=10)
    grab.target = (30, 40)
    run(world, 1)
    assert (*body.velocity, grab.force) == approx((3, 4, 10), rel=1e-3)
    grab.strength = math.inf
    run(world, 4)
    assert (*body.position, *grab.anchors[1]) == approx((30, 40, 30, 40), abs=1e-3)


def test_a_body_follows_the_kinematic_one_that_it_hangs_from():
    world = World((0, 10))
    hook = world.add(Circle(0.1), motion=KINEMATIC)
    load = world.add(Box(1, 1), position=(0, 2))
    world.distance_joint(hook, load)
    run(world, 2)
    assert load.asleep
    hook.velocity = (0, -1)
    run(world, 4)
    assert load.position == approx((0, 0), abs=1e-3)


@pytest.mark.parametrize(("mass", "breaks"), [(0.9, False), (1.1, True)])
def test_a_joint_breaks_once_under_more_than_its_force(mass, breaks):
    world = World((0, 10))
    beam = world.add(Box(1, 1), motion=STATIC)
    load = world.add(Circle(0.1), position=(0, 2), mass=mass)
    joint = world.rope_joint(beam, load, break_force=10.5)
    events = run(world, 1)
    assert [(e.kind, e.joint, e.a, e.b) for e in events] == [(EventKind.JOINT_BROKEN, joint, beam, load)] * breaks
    assert (joint.broken, joint.removed, world.joints == [], load.position[1] > 6) == (breaks,) * 4


def test_a_weak_weld_does_not_stop_the_shot_that_breaks_it():
    world = World()
    plate = world.add(Box(0.2, 2), position=(3, 0), mass=1)
    weld = world.weld_joint(plate, None, break_force=10)
    shot = world.add(Circle(0.2), velocity=(50, 0), mass=9)
    run(world, 1)
    assert weld.broken
    assert shot.velocity == approx((45, 0), abs=0.1)


def test_a_ball_rebounds_in_full_from_a_light_body_that_is_welded_down():
    world = World()
    world.weld_joint(world.add(Box(0.2, 2), position=(3, 0), mass=0.01, restitution=1), None)
    ball = world.add(Circle(0.2), position=(0, 0.5), velocity=(5, 0), mass=9, restitution=1)
    run(world, 1)
    assert ball.velocity == approx((-5, 0), abs=1e-6)


def test_joined_bodies_meet_only_if_told_to_and_removing_one_removes_the_joint():
    world = World()
    a, b = (world.add(Circle(1), position=(x, 0), report=True) for x in (0, 1))
    joint = world.spring_joint(a, b)
    assert run(world, 1) == []
    joint.collide = True
    assert kinds(run(world, 2)) == [ENTER]
    joint.collide = False
    assert kinds(run(world, 2.5)) == [EXIT]
    world.remove(b)
    assert (joint.removed, joint.broken, world.joints) == (True, False, [])


@pytest.mark.parametrize("raised", [1, 2])
def test_a_newtons_cradle_sends_off_as_many_balls_as_came_in(raised):
    world = World((0, 10))
    swing, half_period = 2 * math.sin(0.5), math.pi * math.sqrt(0.2) * 1.01585
    balls = [world.add(Circle(0.25), position=(i / 2, 2), restitution=1, friction=0) for i in range(5)]
    for i, ball in enumerate(balls):
        world.distance_joint(ball, None, anchor_b=(i / 2, 0))
        if i < raised:
            ball.position = (i / 2 - swing, 2 * math.cos(0.5))
    for count in range(1, 7):
        run(world, count * half_period)
        out = [0] * (5 - raised) + [swing] * raised if count % 2 else [-swing] * raised + [0] * (5 - raised)
        assert [ball.position[0] - i / 2 for i, ball in enumerate(balls)] == approx(out, abs=0.04)


def test_a_rope_bridge_bears_a_crate_twenty_times_a_planks_mass():
    world = World((0, 10))
    planks = [world.add(Box(0.5, 0.1), position=(i / 2 + 0.25, 0), damping=0.5) for i in range(16)]
    joints = [
        world.revolute_joint(planks[0], None, anchor=(0, 0)),
        world.revolute_joint(planks[-1], None, anchor=(8, 0)),
    ]
    joints += [world.revolute_joint(a, b, anchor=(a.position[0] + 0.25, 0)) for a, b in itertools.pairwise(planks)]
    crate = world.add(Box(1, 1), position=(4, -2), damping=0.5)
    run(world, 6)
    assert crate.position == approx((4, -0.1), abs=0.3)
    assert max(math.dist(*joint.anchors) for joint in joints) < 0.01


def test_a_motor_car_drives_over_hills_at_the_speed_of_its_wheels():
    world = World((0, 10))
    world.add(Chain([(2 * i - 10, 0.2 * math.sin(i)) for i in range(30)]), motion=STATIC)
    chassis = world.add(Box(3, 0.6), position=(0, -1.3))
    for x in (-1, 1):
        wheel = world.add(Circle(0.45), position=(x, -0.7), friction=1)
        axle = world.wheel_joint(chassis, wheel, axis=(0, 1), motor_speed=10, motor_strength=5, limits=(-0.3, 0.3))
    run(world, 6)
    assert chassis.velocity[0] == approx(4.5, rel=0.05)
    assert abs(chassis.rotation) < 0.15
    assert -0.3 < axle.translation < 0


def test_a_net_of_stiff_springs_hangs_still():
    world = World((0, 10))
    add_floor(world).position = (0, 50)
    knots = {
        (x, y): world.add(Circle(0.02), position=(x / 5, y / 5), damping=2, **({} if y else {"motion": STATIC}))
        for x in range(7)
        for y in range(7)
    }
    for ((x, y), knot), (dx, dy) in itertools.product(knots.items(), [(1, 0), (0, 1), (1, 1), (1, -1), (2, 0), (0, 2)]):
        if (x + dx, y + dy) in knots:
            world.spring_joint(knot, knots[x + dx, y + dy], frequency=60, damping_ratio=0)
    knots[3, 6].velocity = (30, 0)
    run(world, 4)
    assert max(math.hypot(*knot.velocity) for knot in knots.values()) < 0.05


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda w, a, b: w.weld_joint(a, a), ValueError, "two different bodies"),
        (lambda w, a, b: w.weld_joint(a, World().add(Circle(1))), ValueError, "another world"),
        (lambda w, a, b: w.weld_joint(a, b, anchor=(0, math.nan)), ValueError, "anchor must be finite"),
        (lambda w, a, b: w.weld_joint(a, b, break_force=0), ValueError, "break_force must be positive"),
        (lambda w, a, b: w.distance_joint(a, None), ValueError, "length must be positive"),
        (lambda w, a, b: w.spring_joint(a, b, frequency=-1), ValueError, "frequency must not be negative"),
        (lambda w, a, b: w.prismatic_joint(a, b, axis=(0, 0)), ValueError, "axis must be a direction"),
        (lambda w, a, b: w.revolute_joint(a, b, limits=(1, -1)), ValueError, "limits must be"),
        (lambda w, a, b: setattr(w.joints[0], "motor_speed", 1), AttributeError, "rope joint has no motor_speed"),
        (lambda w, a, b: setattr(w.joints[0], "length", math.inf), ValueError, "length must be finite"),
        (lambda w, a, b: w.remove_joint(a), TypeError, "Joint"),
        (lambda w, a, b: w.pass_through(a, b), ValueError, "do not touch"),
    ],
)
def test_a_bad_joint_is_refused_by_name_and_changes_nothing(call, error, message):
    world = World()
    a, b = (world.add(Circle(1), position=(x, 0)) for x in (0, 3))
    world.rope_joint(a, b)
    before = world.digest()
    with pytest.raises(error, match=message):
        call(world, a, b)
    assert world.digest() == before
