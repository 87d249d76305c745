"""Bodies in a subtree whose time runs at another rate than its scene's."""

import math

import pytest
import trio

from nodes import Body, Character, Node, ParticleCollider, Particles
from physics import Box, Circle, Motion
from tests.kit import TICK, collect, in_game, ticks

approx = pytest.approx
KINEMATIC, STATIC = Motion.KINEMATIC, Motion.STATIC


async def vary(group):
    """Let one second of the group's time pass, at several rates."""
    for scale, seconds in ((1, 0.2), (0.25, 0.8), (0, 0.5), (3, 0.1), (0.5, 0.6)):
        group.time_scale = scale
        await trio.sleep(seconds)


@pytest.mark.parametrize(
    ("options", "place", "velocity"),
    [
        ({}, (100, 300), (100, 600)),
        ({"motion": KINEMATIC}, (100, 0), (100, 0)),
        ({"gravity_scale": 0, "mass": 2, "force": (0, 40)}, (100, 10), (100, 20)),
        ({"gravity_scale": 0, "damping": 1}, (100 - 100 / math.e, 0), (100 / math.e, 0)),
        ({"gravity_scale": 0, "drag": 0.01}, (100 * math.log(2), 0), (50, 0)),
        (
            {"gravity_scale": 0, "mass": 2, "force_law": lambda place, velocity, time: (-2 * velocity[0], 0)},
            (100 - 100 / math.e, 0),
            (100 / math.e, 0),
        ),
    ],
)
@in_game
async def test_a_body_takes_the_same_path_in_its_own_time(scene, options, place, velocity):
    scene.gravity = (0, 600)
    group = scene.add(Node())
    body = group.add(Body(Circle(4), velocity=(100, 0), angular_velocity=2, **options))
    await vary(group)
    assert (*body.position, *body.velocity, body.rotation) == approx((*place, *velocity, 2), rel=2e-3, abs=1e-9)


@in_game
async def test_settings_are_read_and_written_in_its_own_time(scene):
    group = scene.add(Node(time_scale=0.5))
    body = group.add(Body(Box(100, 100), damping=3))
    assert (body.mass, body.damping, body.gravity_scale) == (1, 3, 1)
    body.shape, body.damping, body.velocity = Box(200, 100), 0, (10, 0)
    body.torque = body.inertia
    body.apply_impulse((0, 40))
    await trio.sleep(2)
    assert (body.mass, *body.position, *body.velocity, body.angular_velocity) == approx((2, 10, 20, 10, 20, 1))
    body.reparent(scene)
    await trio.sleep(1)
    body.enabled = False
    assert (*body.position, *body.velocity, body.angular_velocity) == approx((20, 40, 10, 20, 2))


@in_game
async def test_a_collision_between_two_rates_keeps_the_momentum_of_their_own_times(scene):
    slow = scene.add(Body(Circle(10), mass=3, time_scale=0.2, restitution=1))
    fast = scene.add(Body(Circle(10), position=(-50, 0), velocity=(9000, 0), mass=1, restitution=1))
    await fast.collision_exited
    assert fast.velocity.x + 3 * slow.velocity.x == approx(9000)
    assert 0.2 * slow.velocity.x - fast.velocity.x == approx(9000)


@pytest.mark.parametrize("is_carried", [False, True])
@in_game
async def test_a_tweened_body_is_swept_at_its_own_rate(scene, is_carried):
    group = scene.add(Node())
    carrier = group.add(Node())
    body = carrier.add(Body(Circle(1), motion=KINEMATIC))
    gate = scene.add(Body(Circle(1), position=(92, 0), motion=STATIC, trigger=True))
    entered = collect(gate.trigger_entered, lambda: body.time)
    (carrier if is_carried else body).tween("x", to=200, seconds=2)
    await vary(group)
    assert entered == approx([0.9], abs=1e-3)
    assert scene.point_query((100, 0)) == [body]


@in_game
async def test_a_body_keeps_a_blow_through_its_own_hit_stop(scene):
    foe, other = scene.add(Body(Circle(4), mass=2)), scene.add(Body(Circle(4), position=(0, 50), velocity=(10, 0)))
    stop = foe.hit_stop(0.5)
    foe.apply_impulse((100, 0))
    await stop
    assert (foe.x, other.x) == (0, approx(5))
    await trio.sleep(1)
    assert foe.x == approx(50)


@in_game
async def test_a_body_that_ignores_the_time_scale_keeps_real_time(scene):
    hero = scene.add(Body(Circle(4), velocity=(100, 0), ignore_time_scale=True))
    scene.time_scale = 0.1
    await trio.sleep(1)
    scene.game.speed = 0.5
    await trio.sleep(1)
    assert (hero.x, hero.velocity.x) == approx((300, 100))


@in_game
async def test_a_rewind_gives_back_the_velocity_whatever_the_rate_was(scene):
    scene.gravity = (0, 100)
    body = scene.add(Body(Circle(4), velocity=(100, 0), time_scale=0.5))
    saved = scene.snapshot()
    await ticks(scene, 10)
    body.time_scale = 1
    scene.rewind(saved)
    await trio.sleep(1)
    assert (*body.position, *body.velocity) == approx((100, 50, 100, 100))


@pytest.mark.parametrize("scale", [0.25, 2])
@in_game
async def test_a_character_makes_the_same_jump_in_its_own_time(scene, scale):
    scene.gravity = (0, 800)
    scene.add(Body(Box(900, 20), position=(0, 10), motion=STATIC))
    hero = scene.add(Character(Box(10, 20), position=(0, -10), time_scale=scale))
    await ticks(scene, 3)
    heights, start = collect(scene.game.tick, lambda: -10 - hero.y), hero.time
    hero.walk_at(60)
    hero.jump(400)
    speed = await hero.landed
    step = scale * TICK
    assert max(heights) == approx(100, abs=0.1) and speed == approx(400, abs=800 * step)
    assert hero.time - start == approx(1, abs=1.01 * step) and hero.x == approx(60 * (hero.time - start))


@in_game
async def test_a_character_follows_changes_of_rate_and_never_enters_a_wall(scene):
    group = scene.add(Node())
    hero = group.add(Character(Box(10, 10), velocity=(100, 0)))
    scene.add(Body(Box(10, 100), position=(130, 0), motion=STATIC))
    await vary(group)
    assert (hero.x, hero.velocity.x) == approx((100, 100))
    places = collect(scene.game.frame, lambda: hero.x)
    for _ in range(100):
        group.time_scale = scene.game.random.choice([0, 0.3, 4])
        await trio.sleep(0.007)
    assert max(places) == approx(120, abs=0.1)


@in_game
async def test_a_colliding_particle_hits_at_its_own_time(scene):
    group = scene.add(Node())
    scene.add(Body(Box(400, 10), position=(0, 87), motion=STATIC))
    sparks = group.add(Particles(rate=0, speed=0, life=5, gravity=(0, 200), collider=ParticleCollider(radius=1)))
    hits = collect(sparks.hit, lambda: sparks.time)
    sparks.burst(1)
    await vary(group)
    assert hits == approx([0.9], abs=1e-3)
