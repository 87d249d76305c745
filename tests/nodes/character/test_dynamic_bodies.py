"""A character among dynamic bodies: heaps, rows of crates, seesaws, and things that are thrown at it."""

import itertools
import math

import pytest
import trio
from pytest import approx

from nodes import Body, Character, RevoluteJoint
from physics import Box, Circle, Field, Motion
from tests.kit import TICK, collect, in_game, ticks
from tests.nodes.character.test_character import block

GRAVITY = 900


def ground(scene):
    scene.gravity = (0, GRAVITY)
    return block(scene, -2000, 0, 4000, 20)


def seesaw(scene, **options):
    """A plank whose top is at y = -3."""
    scene.gravity = (0, GRAVITY)
    plank = scene.add(Body(Box(160, 6), **options))
    scene.add(RevoluteJoint(plank, None, limits=(-0.5, 0.5)))
    return plank


async def walk(scene, hero, speed, count):
    for _ in range(count):
        hero.walk_at(speed)
        await scene.game.tick


@pytest.mark.parametrize("has_weight", [False, True])
@in_game
async def test_a_jump_on_a_heap_sinks_nothing_and_throws_nothing(scene, has_weight):
    ground(scene)
    places = [(33 * i + 16.5 * row, -16 - 32 * row) for row in range(3) for i in range(3 - row)]
    crates = [scene.add(Body(Box(32, 32), position=place)) for place in places]
    hero = scene.add(Character(Box(14, 24), position=(33, -108), has_weight=has_weight))
    await ticks(scene, 10)
    hero.jump(320)
    await ticks(scene, 90)
    # Half a pixel is the gap at which a contact ends.
    assert (hero.y, hero.floor.other) == (approx(-108, abs=0.5), crates[-1])
    assert max(math.dist(crate.position, place) for crate, place in zip(crates, places, strict=True)) < 0.5


@in_game
async def test_with_no_weight_a_seesaw_swings_as_it_does_with_nobody_on_it(scene):
    scene.gravity, planks = (0, GRAVITY), []
    for x in (0, 1000):
        planks.append(scene.add(Body(Box(160, 6), position=(x, 0), mass=2, torque=8000)))
        scene.add(RevoluteJoint(planks[-1], None, position=(x, 0), limits=(-0.5, 0.5)))
    hero = scene.add(Character(Box(12, 26), position=(-60, -40)))
    await hero.landed
    for _ in range(60):
        await scene.game.tick
        assert (planks[0].rotation, hero.on_floor) == (approx(planks[1].rotation, abs=1e-6), True)
    assert planks[0].rotation == approx(0.5, abs=0.01)


@in_game
async def test_a_plank_that_is_flung_up_between_two_ticks_does_not_pass_through_it(scene):
    scene.gravity = (0, GRAVITY)
    plank = scene.add(Body(Box(60, 4), position=(0, 2), gravity_scale=0))
    hero = scene.add(Character(Box(12, 12), position=(0, -6)))
    await ticks(scene, 3)
    await trio.sleep(0.1 * TICK)
    plank.velocity = (0, -1200)
    for _ in range(3):
        await scene.game.tick
        assert (hero.y, hero.on_floor) == (approx(plank.y - 8, abs=0.02), True)


@pytest.mark.parametrize(("mass", "side"), [(0.9, 1), (1.1, -1)])
@in_game
async def test_with_weight_it_tips_a_seesaw_if_it_is_the_heavier(scene, mass, side):
    plank = seesaw(scene, mass=10)
    scene.add(Body(Box(10, 4), position=(60, -5), mass=1, friction=1))
    scene.add(Character(Box(2, 26), position=(-60, -16), mass=mass, has_weight=True))
    await ticks(scene, 120)
    assert side * plank.rotation > 0.1


@in_game
async def test_with_weight_it_drives_a_light_floor_down_no_faster_than_it_would_fall(scene):
    scene.gravity = (0, GRAVITY)
    leaf = scene.add(Body(Box(40, 4), position=(0, 2), mass=0.01, gravity_scale=0))
    scene.add(Character(Box(12, 12), position=(0, -6), mass=1, has_weight=True))
    await ticks(scene, 30)
    assert leaf.velocity.y == approx(GRAVITY * 0.5 / 1.01, abs=GRAVITY * TICK)


@pytest.mark.parametrize("count", [1, 4])
@in_game
async def test_it_pushes_a_row_steadily(scene, count):
    ground(scene)
    hero = scene.add(Character(Box(12, 26), position=(0, -13), mass=0.1))
    for i in range(count):
        scene.add(Body(Box(24, 24), position=(30 + 24 * i, -12)))
    await walk(scene, hero, 130, 6)
    seen = collect(scene.game.tick, lambda: (hero.wall is not None, hero.x))
    await walk(scene, hero, 130, 50)
    assert all(pressing for pressing, _ in seen)
    # Friction takes 9 px/s from a crate in a tick, and the push is at most two ticks behind.
    assert all(112 <= (b[1] - a[1]) * 60 <= 130 for a, b in itertools.pairwise(seen[15:]))


@in_game
async def test_it_does_not_squash_a_row_against_a_wall(scene):
    ground(scene)
    block(scene, 250, -200, 4, 200)
    for i in range(6):
        scene.add(Body(Box(32, 32), position=(225 - 33 * i, -16)))
    hero = scene.add(Character(Box(24, 48), position=(0, -24)))
    await walk(scene, hero, 200, 90)
    assert hero.x + 12 == approx(250 - 6 * 32, abs=0.5)


@in_game
async def test_it_turns_a_door_that_is_hinged_at_its_middle(scene):
    door = scene.add(Body(Box(4, 80), position=(30, 0)))
    scene.add(RevoluteJoint(door, None, position=(30, 0)))
    hero = scene.add(Character(Circle(6), position=(0, 30)))
    for _ in range(60):
        hero.velocity = (100, 0)
        await scene.game.tick
    assert (door.rotation < -0.7, hero.x > 60) == (True, True)


@in_game
async def test_it_walks_over_tops_that_are_a_hair_out_of_line(scene):
    scene.gravity = (0, GRAVITY)
    for i in range(8):
        block(scene, 16 * i, -0.2 * (i % 2), 16, 16)
    hero = scene.add(Character(Box(14, 24), position=(7, -12)))
    await walk(scene, hero, 100, 60)
    assert hero.x == approx(107)


@pytest.mark.parametrize("speed", [60, 170, 400])
@in_game
async def test_running_into_a_boulder_that_rolls_at_it_does_not_throw_the_boulder_back(scene, speed):
    hero = scene.add(Character(Box(14, 14)))
    boulder = scene.add(Body(Circle(20), position=(100, 0), velocity=(-speed, 0), mass=1000))
    for _ in range(40):
        hero.velocity = (120, 0)
        await scene.game.tick
    assert -0.01 <= boulder.velocity.x <= hero.mover.push_force * 40 * TICK / 1000


@pytest.mark.parametrize(("mass", "speed"), [(0.1, 300), (5, 300), (0.01, 30_000)])
@in_game
async def test_a_pushable_one_shares_the_momentum_of_what_hits_it(scene, mass, speed):
    hero = scene.add(Character(Box(14, 14), mass=1, pushable=True))
    ball = scene.add(Body(Circle(4), position=(-53, 0), velocity=(speed, 0), mass=mass))
    hits = collect(hero.collision_entered)
    await ticks(scene, 30)
    common = speed * mass / (1 + mass)
    assert (hero.velocity.x, ball.velocity.x, hits[0].other) == (approx(common), approx(common), ball)


@in_game
async def test_a_boulder_shoves_a_pushable_one_along_and_is_stopped_when_that_meets_a_wall(scene):
    ground(scene)
    block(scene, 60, -99, 9, 99)
    hero = scene.add(Character(Box(14, 24), position=(0, -12), pushable=True))
    boulder = scene.add(Body(Box(30, 30), position=(-40, -15), velocity=(200, 0), mass=50, friction=0))
    await walk(scene, hero, 0, 60)
    assert (hero.x, boulder.x) == approx((53, 31), abs=0.5)


@in_game
async def test_a_blow_in_the_air_is_not_undone_by_walking(scene):
    scene.gravity = (0, GRAVITY)
    hero = scene.add(Character(Box(14, 14), mass=1, pushable=True))
    ball = scene.add(Body(Circle(4), position=(-20, 0), velocity=(400, 0), mass=1))
    await walk(scene, hero, 0, 5)
    ball.destroy()
    x = hero.x
    await walk(scene, hero, 0, 30)
    assert hero.x - x == approx(100)


@pytest.mark.parametrize("pushable", [False, True])
@pytest.mark.parametrize("motion", [Motion.KINEMATIC, Motion.DYNAMIC])
@in_game
async def test_a_floor_that_stops_rising_throws_only_a_pushable_one(scene, pushable, motion):
    scene.gravity = (0, GRAVITY)
    lift = scene.add(Body(Box(60, 4), position=(0, 2), motion=motion, gravity_scale=0))
    hero = scene.add(Character(Box(12, 12), position=(0, -6), pushable=pushable))
    await ticks(scene, 2)
    lift.velocity = (0, -300)
    await ticks(scene, 10)
    lift.velocity = (0, 0)
    heights = collect(scene.game.tick, lambda: lift.y - 8 - hero.y)
    await ticks(scene, 50)
    assert (max(heights), hero.on_floor) == (approx(50 * pushable, abs=0.5), True)


@in_game
async def test_a_weight_that_drops_on_a_seesaw_launches_a_pushable_one(scene):
    seesaw(scene, mass=2)
    hero = scene.add(Character(Box(12, 26), position=(-65, -16), pushable=True))
    scene.add(Body(Box(24, 24), position=(65, -215), mass=20))
    heights = collect(scene.game.tick, lambda: hero.y)
    await ticks(scene, 75)
    # The weight arrives at 600 px/s, and the plank's end takes over 500 of that, which is worth 139 px.
    assert min(heights) < -16 - 139


@in_game
async def test_it_feels_its_own_force_and_damping(scene):
    ground(scene)
    pushed = scene.add(Character(Box(14, 14), position=(0, -7), mass=2))
    pushed.apply_force((200, -1200))  # which is too weak to lift it
    slowed = scene.add(Character(Box(14, 14), position=(-300, -7), velocity=(100, 0), damping=2))
    await ticks(scene, 60)
    assert (*pushed.position, *pushed.velocity) == approx((50, -7, 100, 0))
    assert slowed.velocity.x == approx(100 * math.exp(-2))


@pytest.mark.parametrize("pushable", [False, True])
@in_game
async def test_a_field_acts_only_on_a_pushable_one(scene, pushable):
    scene.gravity = (0, GRAVITY)
    for _ in range(2):
        block(scene, -900, -900, 1800, 1800, trigger=True, field=Field(gravity=(0, -100), wind=(50, 0), viscosity=10))
    hero = scene.add(Character(Box(14, 14), pushable=pushable))
    await ticks(scene, 60)
    assert tuple(hero.velocity) == approx((50, -10) if pushable else (0, GRAVITY), abs=0.5)


@pytest.mark.parametrize("has_weight", [False, True])
@in_game
async def test_after_a_rewind_a_heap_and_a_character_go_on_bit_for_bit(scene, has_weight):
    ground(scene)
    shapes = [Box(12, 12), Circle(6)]
    bodies = [scene.add(Body(shapes[i % 2], position=(i % 3 * 11, -8 - 15 * (i // 3)))) for i in range(9)]
    bodies.append(hero := scene.add(Character(Box(12, 20), position=(5, -70), has_weight=has_weight, pushable=True)))
    await walk(scene, hero, 0, 17)
    saved, ends = scene.snapshot(), []
    for _ in range(3):
        await walk(scene, hero, 30, 31)
        ends.append([tuple(body.position) for body in bodies])
        scene.rewind(saved)
    assert ends[0] == ends[1] == ends[2]


@pytest.mark.parametrize("plank_mass", [3, 0.3, 0.03])
@in_game
async def test_a_light_seesaw_feels_its_whole_weight_at_once(scene, plank_mass):
    plank = seesaw(scene, mass=plank_mass)
    scene.add(Body(Box(10, 4), position=(60, -5), mass=20, friction=2))
    hero = scene.add(Character(Box(2, 26), position=(-60, -16), mass=60, has_weight=True, pushable=True))
    await ticks(scene, 13)
    # Atwood's machine. The mover finds its floor on its first step, and each step may be a tick ahead of the parabola.
    acceleration = GRAVITY * (60 - 20) / (60 + 20 + plank.inertia / 60**2)
    assert acceleration * (12 * TICK) ** 2 / 2 < -60 * plank.rotation < acceleration * (14 * TICK) ** 2 / 2
    assert hero.floor.other is plank


@in_game
async def test_a_hard_landing_on_a_light_seesaw_does_not_throw_it_back_up(scene):
    ground(scene)
    plank = scene.add(Body(Box(160, 6), position=(20, -25), mass=0.5))
    scene.add(RevoluteJoint(plank, None, position=(20, -25)))
    hero = scene.add(Character(Box(16, 30), position=(-20, -165), mass=60, has_weight=True, pushable=True))
    await hero.landed
    standing = collect(scene.game.tick, lambda: hero.on_floor)
    await ticks(scene, 30)
    assert all(standing)


@in_game
async def test_after_a_rewind_a_ride_on_a_seesaw_goes_on_bit_for_bit(scene):
    plank = seesaw(scene, mass=1)
    scene.add(Body(Box(10, 4), position=(60, -5), mass=20, friction=2))
    hero = scene.add(Character(Box(12, 26), position=(-60, -16), mass=30, has_weight=True))
    await ticks(scene, 7)
    saved, ends = scene.snapshot(), []
    for _ in range(3):
        await walk(scene, hero, 30, 20)
        ends.append((tuple(hero.position), plank.rotation))
        scene.rewind(saved)
    assert ends[0] == ends[1] == ends[2]


@pytest.mark.parametrize("columns", [[(0, 3)], [(0, 2), (30, 2)], [(0, 1), (30, 3)]])
@in_game
async def test_it_pushes_crates_with_others_on_top_nearly_as_fast_as_it_walks(scene, columns):
    ground(scene)
    for x, count in columns:
        for row in range(count):
            scene.add(Body(Box(30, 16), position=(22 + x, -8 - 16 * row), mass=10))
    hero = scene.add(Character(Box(12, 14), position=(0, -7), mass=60))
    await walk(scene, hero, 60, 40)
    x = hero.x
    await walk(scene, hero, 60, 30)
    # Friction takes 9 px/s from each of up to three crates in a tick.
    assert 60 - 3 * 9 <= (hero.x - x) * 2 <= 60


@in_game
async def test_what_lies_on_a_crate_can_make_that_too_heavy_to_push(scene):
    ground(scene)
    crate = scene.add(Body(Box(30, 30), position=(22, -15), mass=1))
    scene.add(Body(Box(30, 30), position=(22, -45), mass=3))
    hero = scene.add(Character(Box(12, 26), position=(0, -13), push_force=0.6 * GRAVITY * 3))
    await walk(scene, hero, 60, 60)
    assert crate.x == approx(22, abs=0.1)


@pytest.mark.parametrize("drop", [200, 203, 206])
@in_game
async def test_a_light_crate_on_a_seesaw_lifts_a_heavy_one_by_their_common_speed(scene, drop):
    ground(scene)
    plank = scene.add(Body(Box(240, 8), position=(0, -25), mass=3))
    scene.add(RevoluteJoint(plank, None, position=(0, -25)))
    hero = scene.add(Character(Box(16, 30), position=(-100, -45), mass=60, has_weight=True, pushable=True))
    await ticks(scene, 40)
    scene.add(Body(Box(30, 30), position=(100, -62 - drop), mass=30, fixed_rotation=True))
    low, heights = hero.y, collect(scene.game.tick, lambda: hero.y)
    await ticks(scene, 90)
    # Both go on at a third of 600 px/s, which lifts it 45 px. It may ride two ticks at the crate's full speed first.
    assert 45 <= low - min(heights) <= 45 + 2 * 600 * TICK
