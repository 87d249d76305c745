"""Snapshots of contacts, joints and sleep, and stepping one body alone."""

import math

import pytest
from pytest import approx

from physics import Box, Circle, Field, World
from tests.physics.stage import KINEMATIC, STATIC, TRIGGER_ENTER, add_floor, add_room, kinds, run


def touching_heap():
    world = World((0, 10), sleep=False)
    add_room(world, 2.2)
    shapes = [Circle(0.4), Box(0.75, 0.75)]
    for i in range(20):
        world.add(shapes[i % 2], position=(0.83 * (i % 5) - 1.7 + 0.03 * (i // 5), 0.85 * (i // 5) - 1))
    return world


def test_twenty_touching_bodies_rerun_bit_for_bit_from_a_snapshot():
    world = touching_heap()
    run(world, 100 / 60)
    assert all(body.touching() for body in world.bodies[4:])
    saved = world.snapshot()
    run(world, 200 / 60)
    first = world.digest(), list(world.poses())
    world.restore(saved)
    run(world, 200 / 60)
    assert (world.digest(), list(world.poses())) == first


def test_a_snapshot_can_be_put_at_a_later_time():
    world = touching_heap()
    run(world, 0.305)
    saved, poses = world.snapshot(), list(world.poses())
    run(world, 0.355)
    soon = list(world.poses())
    run(world, 2)
    world.restore(saved, time=2.305)
    assert (world.time, list(world.poses())) == (2.305, approx(poses, abs=1e-12))
    run(world, 2.355)
    assert list(world.poses()) == approx(soon, abs=1e-6)
    with pytest.raises(ValueError, match="whole number of ticks"):
        world.restore(saved, time=3)


@pytest.mark.parametrize("later", [0, 7, 6000, -20])
def test_a_heap_restored_at_another_time_falls_bit_for_bit_as_it_did(later):
    world = touching_heap()
    world.bodies[-1].report = True
    run(world, 20 / 60)
    saved = world.snapshot()
    first = run(world, 50 / 60), list(world.poses())
    world.restore(saved, time=(20 + later) / 60)
    events = []
    while (time := world.next_time) < (50 + later) / 60:
        events += world.advance(time)
    events += run(world, (50 + later) / 60)
    assert (world.time, list(world.poses())) == ((50 + later) / 60, first[1])
    assert [event.time - later / 60 for event in events] == approx([event.time for event in first[0]])


def test_queries_and_force_laws_keep_the_callers_time_after_a_restore_at_the_present():
    world, times = World(history=1), []
    ball = world.add(Circle(0.1), velocity=(10, 0))
    world.add(Circle(0.1), position=(0, 9), force_law=lambda place, velocity, time: (times.append(time) or 0, 0))
    run(world, 1)
    saved = world.snapshot()
    run(world, 3)
    world.restore(saved, time=3)
    run(world, 3.5)
    assert world.point_query((27, 0), at=2.7) == world.point_query((12, 0), at=3.2) == [ball]
    assert world.point_query((7, 0), at=2.7) == []
    assert times[-1] == approx(3.5, abs=0.02)


def test_restoring_mends_a_broken_joint_removes_a_newer_one_and_puts_sleepers_back_to_sleep():
    world = World((0, 10))
    load = world.add(Circle(0.1), position=(0, 1), mass=1)
    rope = world.rope_joint(load, None, anchor_b=(0, 0), break_force=20)
    run(world, 2)
    saved = world.snapshot()
    load.mass = 5
    run(world, 3)
    newer = world.mouse_joint(load)
    assert rope.broken
    world.restore(saved)
    assert (world.joints, rope.broken, newer.removed, load.asleep, load.mass) == ([rope], False, True, True, 1)
    assert (run(world, 9), world.next_time) == ([], math.inf)


def test_rewinding_and_replaying_inside_a_sensor_repeats_no_event():
    world = World()
    world.add(Box(9, 9), motion=STATIC, position=(5, 0), trigger=True, report=True)
    world.add(Circle(0.25), velocity=(1.5, 0))
    events = run(world, 15 / 60)
    saved = world.snapshot()
    events += run(world, 20 / 60)
    world.restore(saved)
    assert kinds(events + run(world, 20 / 60)) == [TRIGGER_ENTER]


def test_a_body_stepped_alone_slides_along_what_stands_still_and_pushes_nothing():
    world = World()
    wall = world.add(Box(0.1, 40), position=(3.05, 0), velocity=(0, 1), friction=0, report=True)
    world.add(Box(0.1, 40), motion=STATIC, position=(1, 0), trigger=True, report=True)
    player = world.add(Circle(0.5), velocity=(5, 2), report=True)
    world.step_alone(player, 1)
    assert (*player.position, *player.velocity) == approx((2.5, 2, 0, 2))
    assert (world.time, wall.position, wall.velocity, run(world, 0)) == (0, (3.05, 0), (0, 1), [])


def test_stepping_alone_matches_the_world_where_only_that_body_moves():
    def build():
        world = World((0, 10))
        add_floor(world, surface_speed=2)
        world.add(Box(0.02, 9), motion=STATIC, position=(6, 0))
        world.add(Box(1, 9), motion=STATIC, position=(3, 0), trigger=True, field=Field(gravity=(40, 0)))
        return world, world.add(Circle(0.3), position=(0, -2), velocity=(9, 0), restitution=0.5)

    (whole, ball), (still, alone) = build(), build()
    run(whole, 2)
    still.step_alone(alone, 2)
    assert (*alone.position, alone.rotation) == approx((*ball.position, ball.rotation), abs=1e-9)


def test_stepping_alone_depends_only_on_the_poses_so_a_client_can_repeat_it():
    def walk(start_time, frozen):
        world = World(time=start_time)
        world.add(Box(20, 1), motion=STATIC, position=(0, 2), rotation=0.3)
        player = world.add(Circle(0.5), fixed_rotation=True, friction=0)
        player.frozen = frozen
        for tick in range(30):
            player.velocity = (3, 4)
            world.step_alone(player, 1 / 30)
            run(world, start_time + frozen * tick / 30)
        return player.position

    assert walk(0, frozen=False) == walk(1234.5, frozen=True)


@pytest.mark.parametrize("detour", [0, 0.5, 1.5])
def test_the_past_of_an_abandoned_run_is_refused(detour):
    world = World(history=2)
    body = world.add(Box(1, 1), motion=KINEMATIC, velocity=(10, 0))
    early = world.snapshot()
    run(world, 1)
    late = world.snapshot()
    world.restore(early)
    body.velocity = (0, 10)
    run(world, detour)
    world.restore(late)
    with pytest.raises(ValueError, match="at must be from 1 "):
        world.point_query((2.5, 0), at=0.25)
    run(world, 2)
    assert world.point_query((15, 0), at=1.5) == [body]


def test_rolling_back_again_and_again_keeps_the_shared_past():
    world = World(history=1)
    body = world.add(Box(1, 1), motion=KINEMATIC, velocity=(10, 0))
    for step in range(5, 30):
        run(world, step / 10)
        saved = world.snapshot()
        for _ in range(2):
            run(world, saved.time + 0.05)
            world.restore(saved)
        assert world.point_query((step - 4, 0), at=saved.time - 0.4) == [body]


@pytest.mark.parametrize(("time", "at"), [(None, 4.5), (12, 11.5)])
def test_a_restore_to_a_time_that_the_history_does_not_reach_has_no_past(time, at):
    world = World(history=1)
    world.add(Box(1, 1), motion=STATIC)
    run(world, 5)
    saved = world.snapshot()
    run(world, 10)
    world.restore(saved, time=time)
    with pytest.raises(ValueError, match="at must be from"):
        world.point_query((0, 0), at=at)
