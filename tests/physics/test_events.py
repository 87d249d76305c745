"""Which events come, when, and what a caller can do about them."""

import math

import pytest
from pytest import approx

from physics import Box, Circle, World
from tests.physics.stage import (
    ENTER,
    EXIT,
    KINEMATIC,
    STATIC,
    TRIGGER_ENTER,
    TRIGGER_EXIT,
    add_floor,
    busy_room,
    kinds,
    run,
)


def shot_at_target():
    world = World()
    target = world.add(Circle(0.5), position=(5, 0), restitution=1)
    shot = world.add(Circle(0.5), velocity=(4, 0), restitution=1, report=True)
    return world, shot, target


def test_a_reported_impact_stops_the_world_before_it_is_resolved():
    world, shot, target = shot_at_target()
    assert kinds(world.advance(9)) == [ENTER]
    assert (world.time, world.next_time, shot.velocity, shot.touching()) == (1, 1, (4, 0), [target])
    assert kinds(world.advance(1)) == [EXIT]
    assert target.velocity == approx((4, 0))
    assert world.advance(1) == []


def test_an_event_at_exactly_the_target_time_is_included():
    world, _, _ = shot_at_target()
    assert kinds(run(world, 1)) == [ENTER, EXIT]


@pytest.mark.parametrize(("snap", "counts"), [(True, {1}), (False, {0, 1, 2})])
def test_steps_that_round_just_short_of_a_tick_still_have_one_tick_each(snap, counts):
    world = World((0, 10))
    add_floor(world)
    world.add(Box(1, 1), position=(0, -0.5), report_stay=True)
    stays = []
    for step in range(1, 100):
        stays.append(0)
        while events := world.advance(step * (1 / 60), snap=snap):
            stays[-1] += len(events)
    assert set(stays) == counts


def test_a_bullet_removed_at_its_impact_does_not_push():
    world, shot, target = shot_at_target()
    world.advance(9)
    world.remove(shot)
    assert kinds(run(world, 9)) == [EXIT]
    assert (target.position, shot.position) == ((5, 0), (4, 0))


def test_a_velocity_set_at_an_impact_is_what_gets_resolved():
    world = World((0, 10))
    add_floor(world)
    hero = world.add(Box(1, 1), position=(0, -5.5), report=True)
    world.advance(9)
    hero.velocity = (0, -5)
    assert kinds(run(world, 1.5)) == [EXIT]
    assert hero.position == approx((0, -1.75))


def refilter_matrix(world, _):
    world.layers.set_collides("default", "sensors", False)


ENDINGS = {
    "removed": lambda world, body: world.remove(body),
    "teleported": lambda _, body: setattr(body, "position", (50, 0)),
    "moved to another layer": lambda _, body: setattr(body, "layer", "ghosts"),
    "filtered by the matrix": refilter_matrix,
    "made static": lambda _, body: setattr(body, "motion", STATIC),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_exit_comes_however_an_overlap_ends(ending):
    world = World()
    world.layers.add("sensors", "ghosts")
    world.layers.set_collides("sensors", "ghosts", False)
    sensor = world.add(Box(4, 4), motion=STATIC, trigger=True, report=True, layer="sensors")
    body = world.add(Circle(1))
    body.user = "coin"
    assert kinds(run(world, 1)) == [TRIGGER_ENTER]
    assert sensor.touching() == [body]
    ENDINGS[ending](world, body)
    assert sensor.touching() == []
    [leave] = run(world, 2)
    assert (leave.kind, leave.time, leave.a.user) == (TRIGGER_EXIT, 1, "coin")


def test_a_teleport_enters_only_what_it_lands_in_and_keeps_what_it_stays_in():
    world = World()
    world.add(Box(1, 1), motion=STATIC, position=(5, 0), trigger=True)
    goal = world.add(Box(4, 4), motion=STATIC, position=(10, 0), trigger=True)
    body = world.add(Circle(0.1), report=True)
    body.position = (10, 0)
    assert [(e.kind, e.b) for e in run(world, 0)] == [(TRIGGER_ENTER, goal)]
    body.position = (11, 1)
    assert run(world, 1) == []


def test_turning_a_box_begins_and_ends_overlaps():
    world = World()
    arm = world.add(Box(6, 0.2), motion=STATIC, trigger=True, report=True)
    world.add(Circle(0.5), position=(0, 2))
    arm.rotation = math.pi / 2
    assert kinds(run(world, 1)) == [TRIGGER_ENTER]
    arm.rotation = 0
    assert kinds(run(world, 2)) == [TRIGGER_EXIT]


def test_allowing_two_layers_to_meet_begins_their_overlaps():
    world = World()
    world.layers.add("enemy")
    world.layers.set_collides("enemy", "enemy", False)
    for _ in range(2):
        world.add(Circle(1), trigger=True, report=True, layer="enemy")
    assert run(world, 1) == []
    world.layers.set_collides("enemy", "enemy", True)
    assert kinds(run(world, 1)) == [TRIGGER_ENTER]


def test_a_floor_that_becomes_a_trigger_drops_what_slept_on_it():
    world = World((0, 10))
    floor = add_floor(world, report=True)
    box = world.add(Box(1, 1), position=(0, -0.5))
    run(world, 2)
    floor.trigger = True
    assert kinds(run(world, 3)) == [EXIT, TRIGGER_ENTER, TRIGGER_EXIT]
    assert box.position == approx((0, 4.5))


@pytest.mark.parametrize("motion", [STATIC, KINEMATIC])
def test_a_kinematic_body_passes_through_other_immovable_ones_with_events(motion):
    world = World()
    world.add(Box(1, 1), motion=motion, position=(3, 0))
    mover = world.add(Box(1, 1), motion=KINEMATIC, velocity=(1, 0), report=True)
    events = run(world, 5)
    assert kinds(events) == [ENTER, EXIT]
    assert [event.time for event in events] == approx([2, 4])
    assert mover.position == (5, 0)


def test_static_bodies_never_meet():
    world = World()
    for trigger in (False, False, True):
        world.add(Box(1, 1), motion=STATIC, trigger=trigger, report=True)
    assert run(world, 1) == []
    assert world.next_time == math.inf


@pytest.mark.parametrize(
    ("at_enter", "at_exit", "expected"),
    [(True, False, [TRIGGER_ENTER, TRIGGER_EXIT]), (False, True, [TRIGGER_EXIT]), (False, False, [])],
)
def test_an_exit_is_reported_if_its_enter_was_or_if_somebody_listens_by_then(at_enter, at_exit, expected):
    world = World()
    zone = world.add(Circle(2), motion=STATIC, trigger=True, report=at_enter)
    body = world.add(Circle(1), velocity=(1, 0))
    events = run(world, 1)
    assert zone.touching() == [body]
    zone.report = at_exit
    assert kinds(events + run(world, 9)) == expected


def test_next_time_is_a_lower_bound_that_always_moves_on():
    world, _ = busy_room(3, report=True)
    seen = 0
    while world.time < 2:
        bound = world.next_time
        events = run(world, bound)
        assert all(event.time == bound for event in events)
        assert world.next_time > bound
        seen += len(events)
    assert seen > 20


def test_frozen_bodies_carry_on_as_if_no_time_had_passed():
    def build():
        world = World((0, 10))
        add_floor(world)
        world.add(Box(9, 1), motion=STATIC, position=(0, -2), trigger=True)
        world.add(Circle(0.5), position=(0, -5), velocity=(0.3, 0), restitution=0.9, friction=0, report=True)
        world.add(Box(1, 1), position=(-9, -0.5), report=True)
        world.add(Box(1, 1), position=(9, -9), motion=KINEMATIC, velocity=(1, 0))
        return world

    steady, paused = build(), build()
    expected = run(steady, 4)
    events, lost = [], 0
    # Pause at every event, pending impacts included.
    while batch := paused.advance(4 + lost):
        events += batch
        before = [(body.position, body.velocity) for body in paused.bodies]
        for body in paused.bodies:
            body.frozen = True
        events += run(paused, paused.time)
        lost += 7
        assert run(paused, paused.time + 7) == []
        assert paused.next_time == math.inf
        assert [(body.position, body.velocity) for body in paused.bodies] == before
        for body in paused.bodies:
            body.frozen = False
    assert kinds(events) == kinds(expected)
    for body, twin in zip(paused.bodies, steady.bodies, strict=True):
        assert (*body.position, *body.velocity) == approx((*twin.position, *twin.velocity), abs=1e-9)


def test_a_frozen_body_is_immovable_and_keeps_the_velocity_that_it_is_given():
    world, shot, target = shot_at_target()
    target.frozen = True
    target.velocity = (0, 2)
    run(world, 2)
    assert (target.position, target.velocity) == ((5, 0), (0, 2))
    assert shot.velocity == approx((-4, 0))
    target.frozen = False
    run(world, 3)
    assert target.position == (5, 2)
