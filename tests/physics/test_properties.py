"""What must hold for any scene."""

import collections
import itertools
import math
import operator
import random

from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx

from physics import BruteForce, Circle, EventKind, Motion, Tree, World
from tests.physics.brute_force import separation
from tests.physics.seeds import examples, seeds
from tests.physics.stage import (
    ENTER,
    KINEMATIC,
    STATIC,
    TRIGGER_ENTER,
    add_room,
    busy_room,
    energy,
    momentum,
    random_shape,
    run,
)


def trace(events):
    return [(e.kind, e.time, e.a.slot, e.b.slot, e.point, e.normal, e.relative_velocity) for e in events]


@examples
@given(seeds, st.lists(st.floats(0, 2), max_size=30))
def test_slicing_reading_and_reporting_change_nothing(seed, stops):
    plain, _ = busy_room(seed)
    run(plain, 2)
    watched, bodies = busy_room(seed, report=True, history=0.5)
    rng = random.Random(seed)
    for stop in sorted(stops):
        watched.advance(stop)
        body = rng.choice(bodies)
        body.report = not body.report
        body.user = body.position, body.velocity, body.touching(), watched.raycast((-3, -3), (3, 3))
        body.report_stay = not body.report_stay
        watched.poses(), watched.contacts(), watched.snapshot(), watched.digest()
        watched.circle_cast(0.3, (3, -3), (-3, 3), at=max(watched.time - 0.3, 0))
    run(watched, 2)
    assert watched.digest() == plain.digest()


def meddle(world, rng):
    """One random write."""
    body = rng.choice(world.bodies[4:] or world.bodies)
    place = rng.uniform(-3, 3), rng.uniform(-3, 3)
    match rng.randrange(18):
        case 0:
            world.remove(body)
        case 1:
            world.add(random_shape(rng), position=place, trigger=rng.random() < 0.3, report=True)
        case 2:
            body.position = place
        case 3:
            body.velocity = (0, 0) if body.motion is STATIC else place
        case 4:
            body.motion = rng.choice(list(Motion))
        case 5:
            body.trigger = not body.trigger
        case 6:
            body.frozen = not body.frozen
        case 7:
            body.layer = rng.choice(world.layers.names)
        case 8:
            world.layers.set_collides(*rng.choices(world.layers.names, k=2), rng.random() < 0.7)
        case 9:
            body.rotation = rng.uniform(0, 3)
        case 10:
            world.gravity = (place[0], 10)
        case 11 if body.motion is not Motion.KINEMATIC:
            body.apply_impulse((0.1, -0.2), at=place)
        case 12:
            body.one_way = rng.choice([None, place])
        case 13:
            other = rng.choice([None, *(other for other in world.bodies if other is not body)])
            world.spring_joint(body, other, anchor_b=place, break_force=rng.choice([1, math.inf]))
        case 14 if world.joints:
            world.remove_joint(rng.choice(world.joints))
        case 15 if body.touching():
            world.pass_through(body, rng.choice(body.touching()))
        case 16:
            world.step_alone(body, 0.05)
        case 17:
            body.fixed_rotation = not body.fixed_rotation


def meddled_run(world, seed, steps):
    """Yield events while writing at random times, often in the middle of an instant."""
    rng = random.Random(seed)
    for _ in range(steps):
        until = world.time + rng.choice([0, 0.01, 0.2])
        yield from world.advance(until) if rng.random() < 0.5 else run(world, until)
        meddle(world, rng)


def room_to_meddle_in(seed, **options):
    world, _ = busy_room(seed, **options)
    world.layers.add("other")
    for body in world.bodies:
        body.report = True
    return world


@examples
@given(seeds)
def test_each_enter_has_one_exit(seed):
    world, open_pairs = room_to_meddle_in(seed), {}

    def check(event):
        if event.kind in (ENTER, TRIGGER_ENTER):
            assert (event.a, event.b) not in open_pairs
            open_pairs[event.a, event.b] = event.kind
        elif event.kind is not EventKind.JOINT_BROKEN:
            assert event.kind.name == open_pairs.pop((event.a, event.b)).name.replace("ENTER", "EXIT")
        assert math.hypot(*event.normal) == approx(1)

    for event in meddled_run(world, seed, 60):
        check(event)
    for event in run(world, world.time):
        check(event)
    touching = {frozenset((body, other)) for body in world.bodies for other in body.touching()}
    assert touching == set(map(frozenset, open_pairs))
    for body in world.bodies:
        world.remove(body)
    for event in run(world, world.time):
        check(event)
    assert not open_pairs


@examples
@given(seeds, st.integers(0, 30))
def test_a_snapshot_replays_bit_for_bit(seed, steps):
    world = room_to_meddle_in(seed)
    list(meddled_run(world, seed, steps))
    saved, before = world.snapshot(), (world.digest(), world.bodies)
    first = trace(meddled_run(world, seed + 1, 30)), world.digest()
    for _ in range(2):
        world.restore(saved)
        assert (world.digest(), world.bodies) == before
        assert (trace(meddled_run(world, seed + 1, 30)), world.digest()) == first


@examples
@given(seeds)
def test_overlaps_agree_with_brute_force_at_every_scale(seed):
    rng, world = random.Random(seed), World((0, 3))
    for _ in range(20):
        size = rng.choice([0.02, 0.5, 0.5, 0.5, 10])
        world.add(
            random_shape(rng, size / 2, size),
            motion=rng.choice([KINEMATIC, Motion.DYNAMIC]),
            position=(rng.uniform(-3, 3), rng.uniform(-3, 3)),
            velocity=[rng.uniform(-1, 1) * rng.choice([0, 3, 3, 40]) for _ in "xy"],
            rotation=rng.choice([0, rng.uniform(0, 3)]),
            angular_velocity=rng.choice([0, rng.uniform(-9, 9)]),
            trigger=True,
        )
    for until in (0, rng.uniform(0, 1)):
        run(world, until)
        touching = {body: body.touching() for body in world.bodies}
        for a, b in itertools.combinations(world.bodies, 2):
            distance = separation(a, b)
            assert abs(distance) < 1e-4 or (b in touching[a]) == (distance < 0)


@examples
@given(seeds)
def test_every_broad_phase_gives_the_motion_and_the_events_of_brute_force(seed):
    def outcome(broad_phase):
        world = room_to_meddle_in(seed, broad_phase=broad_phase)
        return trace(meddled_run(world, seed, 20)), world.digest()

    assert outcome(BruteForce()) == outcome(None) == outcome(Tree())


@examples
@given(seeds, st.sampled_from([5, 25]))
def test_momentum_is_kept_and_energy_never_grows(seed, count):
    rng, world = random.Random(seed), World()
    for i in range(count):
        x, y = 1.5 * (i % 5 - 2), 1.5 * (i // 5 - 2)
        velocity = rng.uniform(-1, 1) - 2 * x, rng.uniform(-1, 1) - 2 * y
        world.add(random_shape(rng, 0.3), position=(x, y), velocity=velocity, restitution=rng.choice([0, 0.5, 1]))

    momentum_before, energy_before = momentum(world.bodies), energy(world.bodies)
    run(world, 1)
    assert momentum(world.bodies) == approx(momentum_before, abs=1e-5)
    assert energy(world.bodies) <= energy_before * (1 + 1e-9)


@examples
@given(seeds, st.sampled_from([1, 30, 1000]), st.sampled_from([4, 30]))
@example(33, 1, 30).via("a paddle that crushes a body into the floor")
@example(747, 1, 30).via("the same, slowly")
def test_nothing_leaves_a_closed_box(seed, speed, count):
    world, bodies = busy_room(seed, count, speed)
    for step in range(1, 11):
        run(world, step * min(0.3, 20 / speed))
        assert max(abs(x) for body in bodies for x in body.center) < 4


@examples
@given(seeds)
def test_an_enter_with_a_parting_velocity_is_not_repeated_at_its_instant(seed):
    world, _ = busy_room(seed, 30, report=True)
    parting = [
        (event.time, event.a, event.b)
        for event in run(world, 1)
        if event.kind is ENTER and math.fsum(map(operator.mul, event.normal, event.relative_velocity)) > 0
    ]
    assert max(collections.Counter(parting).values(), default=0) <= 2


def test_an_elastic_gas_keeps_its_energy_and_never_overlaps():
    rng, world = random.Random(1), World()
    add_room(world, 5, friction=0)
    options = {"restitution": 1, "friction": 0}
    balls = [
        world.add(Circle(0.3), position=(i % 9 - 4, i // 9 - 4), velocity=(rng.choice([-3, 3]), 4), **options)
        for i in range(81)
    ]
    run(world, 3)
    assert sum(math.hypot(*ball.velocity) ** 2 for ball in balls) == approx(81 * 25, rel=1e-12)
    assert min(separation(a, b) for a, b in itertools.combinations(balls, 2)) > -1e-9
