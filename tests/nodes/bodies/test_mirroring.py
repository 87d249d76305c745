"""Turning round by a negative scale."""

import pytest
import trio

from nodes import Body, Character, Node, RopeJoint
from physics import Box, Circle, Motion
from tests.kit import collect, in_game, ticks

SWORD = Box(20, 10).moved((30, -20))


def corners_with(scene, body):
    """The quarters of the plane in which the sword is."""
    return [(x, y) for x in (-1, 1) for y in (-1, 1) if body in scene.point_query((30 * x, 20 * y), triggers=True)]


@pytest.mark.parametrize("motion", list(Motion))
@pytest.mark.parametrize(
    ("above", "own", "side"), [((-2, 3), 1, (-1, -1)), (1, (1, -1), (1, 1)), ((-1, 1), -1, (1, 1))]
)
@pytest.mark.parametrize("from_the_start", [False, True])
@in_game
async def test_a_shape_is_mirrored_as_it_is_drawn_and_keeps_its_size(scene, motion, above, own, side, from_the_start):
    rig = Node()
    sword = rig.add(Body(SWORD, motion=motion))
    if not from_the_start:
        scene.add(rig)
        await ticks(scene, 2)
    rig.scale, sword.scale = above, own
    if from_the_start:
        scene.add(rig)
    assert (corners_with(scene, sword), sword.shape) == ([side], SWORD)
    assert sword.hit_test(tuple(sword.to_local((30 * side[0], 20 * side[1]))))
    rig.scale = sword.scale = 1
    assert corners_with(scene, sword) == [(1, -1)]


@in_game
async def test_turning_round_sweeps_nothing_across_and_keeps_an_overlap(scene):
    boss = scene.add(Node())
    fist = boss.add(Body(Circle(10), position=(80, 0), motion=Motion.KINEMATIC))
    hero = scene.add(Character(Box(12, 26), position=(20, 0)))
    room = scene.add(Body(Box(400, 400), motion=Motion.STATIC, trigger=True))
    await trio.sleep(0.11)
    heard = collect(hero.collision_entered), collect(room.trigger_entered), collect(room.trigger_exited)
    boss.scale = (-1, 1)
    assert scene.point_query((-80, 0)) == [fist]
    await ticks(scene, 5)
    assert (hero.x, heard) == (20, ([], [], []))


@pytest.mark.parametrize("motion", [Motion.KINEMATIC, Motion.DYNAMIC])
@in_game
async def test_a_tween_through_zero_and_a_rewind_leave_it_mirrored(scene, motion):
    rig = scene.add(Node())
    sword = rig.add(Body(SWORD, motion=motion))
    saved = scene.snapshot()
    await rig.tween("scale", to=(-1, 1), seconds=0.1)
    await ticks(scene, 2)
    assert corners_with(scene, sword) == [(-1, -1)]
    scene.rewind(saved)
    assert corners_with(scene, sword) == [(-1, -1)]


@in_game
async def test_a_character_that_turns_round_is_stopped_by_its_mirrored_shape(scene):
    scene.add(Body(Box(2, 200), position=(-101, 0), motion=Motion.STATIC))
    hero = scene.add(Character(SWORD, velocity=(-120, 0)))
    await trio.sleep(0.105)
    hero.scale = (-1, 1)
    await trio.sleep(0.095)
    assert hero.x == pytest.approx(-24)
    await ticks(scene, 40)
    assert hero.x == pytest.approx(-60)


@pytest.mark.parametrize("from_the_start", [False, True])
@pytest.mark.parametrize(("scale", "stops"), [((1, 1), False), ((-1, 1), True), ((1, -1), False)])
@in_game
async def test_a_one_way_door_faces_as_it_is_drawn(scene, scale, stops, from_the_start):
    door = Body(Box(2, 100), motion=Motion.STATIC, one_way=(1, 0), scale=scale if from_the_start else 1)
    scene.add(door)
    saved = scene.snapshot()
    door.scale = scale
    scene.rewind(saved)
    hero = scene.add(Character(Box(10, 10), position=(-20, 0), velocity=(120, 0)))
    await ticks(scene, 30)
    assert (hero.x < 0, door.one_way) == (stops, (1, 0))


@pytest.mark.parametrize(("scale", "speed"), [((1, 1), 60), ((-1, 1), -60), ((1, -1), -60), ((-1, -1), 60)])
@in_game
async def test_a_conveyor_runs_as_it_is_drawn(scene, scale, speed):
    scene.gravity = (0, 900)
    belt = scene.add(Node(scale=scale)).add(Body(Box(400, 10), motion=Motion.STATIC))
    belt.surface_speed = 60
    hero = scene.add(Character(Box(10, 10), position=(0, -10)))
    await ticks(scene, 30)
    assert (hero.x, belt.surface_speed) == (pytest.approx(speed / 2), 60)


@pytest.mark.parametrize("kind", [Body, Character])
@in_game
async def test_a_rope_stays_in_the_hand_of_one_that_turns_round(scene, kind):
    hero = scene.add(kind(Box(16, 30), scale=(-1, 1)))
    rope = scene.add(RopeJoint(hero, None, anchor_a=(8, -10), position=(0, -100)))
    await ticks(scene, 2)
    saved = scene.snapshot()
    assert rope.anchors == ((-8, -10), (0, -100))
    hero.scale = (1, 1)
    assert rope.anchors == ((8, -10), (0, -100))
    scene.rewind(saved)
    assert (rope.anchors, len(scene.world.joints)) == (((8, -10), (0, -100)), 1)
