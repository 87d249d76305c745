"""A character on ropes and other joints, and its jumps from walls, ladders and the air."""

import math

import pytest
import trio
from pytest import approx

from nodes import Body, Character, DistanceJoint, RevoluteJoint, RopeJoint, SpringJoint, WeldJoint
from physics import Box, Circle, Motion
from tests.kit import TICK, collect, in_game, ticks
from tests.nodes.character.test_character import apex, block, stage
from tests.nodes.character.test_dynamic_bodies import GRAVITY, walk

GIVE = 1
"""In pixels: how far a joint of 100 px may give."""


@pytest.mark.parametrize("kind", [RopeJoint, DistanceJoint])
@in_game
async def test_it_swings_as_a_dynamic_body_on_the_same_joint_does(scene, kind):
    scene.gravity = (0, GRAVITY)
    hero = scene.add(Character(Box(14, 14), position=(80, 60)))
    twin = scene.add(Body(Box(14, 14), position=(1080, 60), fixed_rotation=True))
    scene.add(kind(hero, None))
    scene.add(kind(twin, None, position=(1000, 0)))
    for _ in range(140):  # a whole swing
        await scene.game.tick
        assert math.hypot(*hero.position) == approx(100, abs=GIVE)
        assert math.dist(hero.position, twin.position - (1000, 0)) < 5


@in_game
async def test_a_rope_catches_its_fall_and_it_leaves_the_rope_with_the_speed_of_its_swing(scene):
    scene.gravity = (0, GRAVITY)
    hero = scene.add(Character(Box(14, 14), position=(0, -50)))
    rope = scene.add(RopeJoint(hero, None, length=100))
    depths = collect(scene.game.tick, lambda: hero.y)
    await ticks(scene, 90)
    assert (max(depths), hero.y) == approx((100, 100), abs=GIVE)
    assert rope.force == approx(hero.mass * GRAVITY, rel=0.05)
    hero.velocity = (200, 0)
    await ticks(scene, 10)
    speed = hero.velocity.x
    rope.destroy()
    hero.jump(300, anywhere=True)
    await ticks(scene, 10)
    assert (tuple(hero.velocity), hero.mover.body.motion) == (approx((speed, -150)), Motion.KINEMATIC)
    assert speed > 150


@in_game
async def test_it_hangs_from_a_chain_of_light_links(scene):
    scene.gravity, above = (0, GRAVITY), None
    for i in range(5):
        link = scene.add(Body(Box(3, 20), position=(0, 10 + 20 * i)))
        scene.add(RevoluteJoint(link, above, position=(0, 20 * i)))
        above = link
    hero = scene.add(Character(Box(14, 24), position=(0, 112), velocity=(120, 0)))
    scene.add(RevoluteJoint(hero, above, position=(0, 100)))
    hands = collect(scene.game.tick, lambda: hero.position - (0, 12))
    await ticks(scene, 120)
    assert all(math.hypot(*hand) == approx(100, abs=2 * GIVE) for hand in hands)
    assert min(hand.x for hand in hands) < -25  # a point mass would swing 39 px out


@in_game
async def test_a_swing_ends_at_a_wall(scene):
    scene.gravity = (0, GRAVITY)
    block(scene, -20, 20, 1, 200)
    hero = scene.add(Character(Box(14, 14), position=(100, 0)))
    scene.add(RopeJoint(hero, None))
    places = collect(scene.game.tick, lambda: hero.x)
    await ticks(scene, 60)
    assert -12.01 < min(places) < -12 + GIVE


@in_game
async def test_on_a_leash_it_walks_and_jumps_as_usual_until_that_is_taut(scene):
    hero = stage(scene)
    scene.add(RopeJoint(hero, None, position=(0, -7), length=80))
    await ticks(scene, 2)
    hero.jump(300)
    assert await apex(scene, hero, 45) == approx(50, abs=GIVE)  # the solver integrates a jointed body in substeps
    standing = collect(scene.game.tick, lambda: hero.on_floor)
    await walk(scene, hero, 120, 30)
    assert hero.x == approx(60)
    await walk(scene, hero, 120, 30)
    assert (hero.x, hero.y, all(standing)) == (approx(80, abs=GIVE), approx(-7), True)


@pytest.mark.parametrize(("lift", "rises"), [(0.5, False), (2, True)])
@in_game
async def test_a_balloon_lifts_it_only_if_that_pulls_harder_than_its_weight(scene, lift, rises):
    hero = stage(scene, mass=1)
    balloon = scene.add(Body(Circle(5), position=(0, -50), mass=0.2, gravity_scale=-lift / 0.2))
    scene.add(RopeJoint(hero, balloon))
    await ticks(scene, 60)
    assert (hero.on_floor, hero.y < -100) == (not rises, rises)


@in_game
async def test_it_tows_a_cart_and_is_held_by_a_weld_and_a_spring(scene):
    hero = stage(scene, mass=1)
    cart = scene.add(Body(Box(10, 10), position=(-40, -5), mass=1))
    scene.add(RopeJoint(hero, cart))
    welded, sprung = (scene.add(Character(Box(14, 14), position=(x, -200))) for x in (-300, -400))
    scene.add(WeldJoint(welded, None, position=(-300, -200)))
    scene.add(SpringJoint(sprung, None, position=(-400, -250), frequency=2, damping_ratio=1))
    await walk(scene, hero, 60, 80)
    assert (hero.x > 60, hero.x - cart.x) == (True, approx(40, abs=GIVE))
    assert tuple(welded.position) == approx((-300, -200), abs=GIVE)
    assert sprung.y == approx(-200 + GRAVITY / (2 * math.tau) ** 2, abs=GIVE)


@in_game
async def test_a_rewind_takes_a_swing_back(scene):
    scene.gravity = (0, GRAVITY)
    hero = scene.add(Character(Box(14, 14), position=(100, 0)))
    scene.add(RopeJoint(hero, None))
    await ticks(scene, 11)
    saved, ends = scene.snapshot(), []
    for _ in range(2):
        await ticks(scene, 20)
        ends.append(tuple(hero.position))
        scene.rewind(saved)
    assert ends[0] == ends[1]


@pytest.mark.parametrize("mass", [2, 100])
@in_game
async def test_on_a_leash_it_bears_a_heavy_crate_on_its_head(scene, mass):
    hero = stage(scene, mass=1)
    scene.add(RopeJoint(hero, None, position=(0, -100), length=200))
    crate = scene.add(Body(Box(40, 40), position=(3, -50), mass=mass))
    await ticks(scene, 60)
    assert (*hero.position, *crate.position) == approx((0, -7, 3, -34), abs=0.1)


@in_game
async def test_a_winch_does_not_pull_it_into_a_wall_between_ticks(scene):
    hero = stage(scene)
    block(scene, 30, -100, 2, 100)
    beyond = block(scene, 33, -100, 100, 100, trigger=True)
    rope = scene.add(RopeJoint(hero, None, position=(200, -7)))
    entered, furthest = collect(beyond.trigger_entered), 0
    for _ in range(200):
        rope.length -= 0.5
        await trio.sleep(TICK / 5)
        furthest = max(furthest, hero.x)
    assert (furthest, entered) == (approx(23, abs=0.1), [])


@in_game
async def test_a_rope_that_drags_it_against_a_wall_can_still_break(scene):
    hero = stage(scene, mass=1)
    block(scene, 7, -100, 2, 100)
    truck = scene.add(Body(Box(4, 4), position=(100, -7), mass=1000, friction=0, gravity_scale=0, velocity=(20, 0)))
    rope = scene.add(RopeJoint(hero, truck, break_force=5000))
    await ticks(scene, 30)
    assert (rope.broken, hero.x) == (True, approx(0, abs=0.1))


@pytest.mark.parametrize("air_jumps", [0, 1, 2])
@in_game
async def test_it_has_so_many_jumps_in_the_air_each_time_that_it_leaves_the_floor(scene, air_jumps):
    hero = stage(scene, air_jumps=air_jumps)
    await ticks(scene, 2)
    jumps = collect(hero.jumped)
    for rounds in (1, 2):
        for _ in range(4):
            hero.jump(300)
            await ticks(scene, 8)
        await hero.landed
        assert len(jumps) == rounds * (1 + air_jumps)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("late", "jumps"), [(0, True), (6, True), (7, False)])
@in_game
async def test_it_jumps_away_from_a_wall_although_it_is_told_to_walk_into_it(scene, side, late, jumps):
    hero = stage(scene, (0, -300), jump_buffer=0)
    block(scene, 12 * side - 5, -500, 10, 500)
    await walk(scene, hero, 120 * side, 3)
    await walk(scene, hero, 0, late)
    hero.jump(300, off_wall=200)
    await walk(scene, hero, 0, 1)
    await walk(scene, hero, 120 * side, 8)
    assert (hero.x, hero.velocity.y < 0) == (approx(-200 * 0.15 * side if jumps else 0), jumps)
    await walk(scene, hero, 120 * side, 1)
    assert hero.velocity.x == (120 * side if jumps else 0)


@pytest.mark.parametrize("how", [{}, {"off_wall": 50}, {"anywhere": True}], ids=["air", "wall", "ladder"])
@in_game
async def test_any_jump_can_be_cut_short(scene, how):
    hero = stage(scene, (0, -107), air_jumps=0 if how else 1, gravity_scale=0)
    block(scene, 7, -500, 10, 500)
    await walk(scene, hero, 10, 3)
    hero.gravity_scale = 1
    hero.jump(300, **how)
    await ticks(scene, 10)
    hero.cut_jump()
    assert await apex(scene, hero, 20) == approx(100 + 37.5 + 75**2 / 1800, abs=GRAVITY * TICK**2)


def test_bad_jumps_are_refused_by_name():
    with pytest.raises(ValueError, match="air_jumps"):
        Character(Box(1, 1), air_jumps=-1)
    with pytest.raises(TypeError, match="air_jumps"):
        Character(Box(1, 1), air_jumps=1.5)
    with pytest.raises(ValueError, match="off_wall"):
        Character(Box(1, 1)).jump(300, off_wall=-1)
