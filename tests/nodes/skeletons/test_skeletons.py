"""Bones, inverse kinematics and skinned meshes."""

import itertools
import math

import numpy as np
import pytest
import trio
from pytest import approx

from nodes import Body, Bone, Camera, Clip, Game, LookAtIK, Mesh, Node, Scene, Skeleton, SkinnedMesh, Sprite, TwoBoneIK
from physics import Box, Circle, Motion
from reactor import script
from tests.kit import collect, in_game, play, ticks


class Arm(Skeleton):
    def __init__(self, **options):
        super().__init__(**options)
        self.upper = self.add(Bone(15, name="Upper"))
        self.lower = self.upper.add(Bone(20, name="Lower", position=(15, 0)))

    def tip(self):
        return tuple(self.lower.to_world((20, 0)))


def sleeve(**options):
    return SkinnedMesh.grid((35, 8), (7, 2), pivot=(0, 0.5), **options)


def covered(picture):
    return picture[..., :3].any(axis=2)


@in_game
async def test_a_skeleton_finds_its_bones_by_name_and_puts_them_back_at_rest(scene):
    arm = scene.add(Arm())
    clip = Clip(arm, {"Lower.rotation": {0: 0, 1: math.pi}, "Lower.scale": {0: 2}}).play()
    await trio.sleep(0.5)
    assert arm.tip() == approx((15, 40)) and arm.bones == (arm.upper, arm.bone("Lower"))
    arm.reset_pose()
    assert arm.tip() == (35, 0) and not clip.playing
    with pytest.raises(AttributeError, match='mean "Wrist"'):
        arm.lower.add(Bone(name="Wrist"))
        Clip(arm, {"Wrst.rotation": {0: 0}})
    arm.upper.name = "Lower"
    with pytest.raises(LookupError, match='2 bones called "Lower"'):
        arm.bone("Lower")


@pytest.mark.parametrize("flip", [False, True])
def test_two_bones_reach_a_target_under_any_mirror_or_stretch(flip):
    for whole, upper, lower in itertools.product(*[[1, (-1, 1), (1, -1), -1, (1.2, 1)]] * 3):
        arm = Arm(position=(3, 4), rotation=0.4, scale=whole)
        arm.upper.scale, arm.lower.scale, arm.lower.y = upper, lower, 3
        arm.lower.add(TwoBoneIK((-12, 21), flip_bend=flip))
        assert arm.tip() == approx((-12, 21), abs=1e-6)


@pytest.mark.parametrize(("side", "flip", "elbow"), [(1, False, (9, -12)), (1, True, (9, 12)), (-1, False, (-9, -12))])
def test_the_joint_bends_to_the_chosen_side_and_a_mirror_keeps_the_shape(side, flip, elbow):
    arm = Arm(scale=(side, 1))
    arm.lower.add(TwoBoneIK((25 * side, 0), flip_bend=flip))
    assert tuple(arm.lower.world_position) == approx(elbow)


@pytest.mark.parametrize(("target", "tip"), [((0, 99), (0, 35)), ((1, 0), (5, 0)), ((0, 0), (35, 0))])
def test_a_target_out_of_reach_is_approached(target, tip):
    arm = Arm()
    arm.lower.add(TwoBoneIK(target))
    assert arm.tip() == approx(tip, abs=1e-9)


@in_game
async def test_a_look_is_laid_over_a_clip_by_its_weight_and_within_its_limit(scene):
    head = scene.add(Bone())
    look = head.add(LookAtIK((0, 9), weight=0))
    clip = Clip(head, {"rotation": {0: 0, 10: 1}}).play()
    await look.tween("weight", to=0.5, seconds=1)
    assert head.rotation == approx((0.1 + math.pi / 2) / 2) and clip.playing
    look.weight, look.forward = 1, 1
    assert head.rotation == approx(math.pi / 2 - 1)
    look.limit = 0.2
    assert head.rotation == approx(0.3)
    look.enabled = False
    assert head.rotation == approx(0.1)


def test_bones_may_look_at_each_other():
    one, other = Bone(), Bone(position=(0, 50), scale=(-1, 1))
    one.add(LookAtIK(other))
    other.add(LookAtIK(one))
    assert [*one.to_world((9, 0)), *other.to_world((9, 0))] == approx([0, 9, 0, 41])


@in_game
async def test_a_reach_holds_while_paused_and_ends_with_its_target_or_its_node(scene):
    arm, goal = scene.add(Arm()), scene.add(Node(position=(20, 0)))
    reach = arm.lower.add(TwoBoneIK(goal))
    goal.tween("y", to=20, seconds=2)
    await trio.sleep(1)
    arm.pause()
    await trio.sleep(1)
    assert arm.tip() == approx((20, 10))
    arm.resume()
    assert arm.tip() == approx((20, 20))
    other = scene.add(Arm())
    reach.reparent(other.lower)
    assert arm.tip() == (35, 0) and other.tip() == approx((20, 20))
    goal.destroy()
    assert other.tip() == (35, 0)


@in_game
async def test_a_hit_box_on_a_hand_is_where_the_hand_is_drawn(scene):
    arm, goal = scene.add(Arm(position=(40, 8), scale=(-1, 1))), scene.add(Node(position=(20, 10)))
    fist = arm.lower.add(Body(Circle(1), position=(20, 0), motion=Motion.KINEMATIC))
    arm.lower.add(Mesh.grid((4, 4), (1, 1), position=(20, 0)))
    arm.lower.add(TwoBoneIK(goal))
    goal.tween("position", to=(50, 40), seconds=1)
    for step in range(1, 5):
        await ticks(scene, 10)
        place = 20 + 5 * step, 10 + 5 * step
        assert scene.point_query(place) == [fist]
        assert np.argwhere(covered(scene.game.screenshot())).mean(axis=0)[::-1] + 0.5 == approx(place, abs=0.4)


@in_game
async def test_a_hit_box_reaches_a_written_target_within_a_tick(scene):
    arm, goal = scene.add(Arm()), scene.add(Node(position=(20, 10)))
    fist = arm.lower.add(Body(Circle(1), position=(20, 0), motion=Motion.KINEMATIC))
    await ticks(scene, 2)
    reach = arm.lower.add(TwoBoneIK(goal))
    for y in (10, -10, 20):
        goal.y = y
        await ticks(scene, 1)
        assert scene.point_query((20, y)) == [fist]
    reach.destroy()
    await ticks(scene, 1)
    assert scene.point_query((35, 0)) == [fist]


@in_game
async def test_a_hit_box_keeps_up_with_a_clip_through_a_pause_and_slow_motion(scene):
    arm = scene.add(Arm())
    fist = arm.lower.add(Body(Circle(0.1), position=(20, 0), motion=Motion.KINEMATIC))
    Clip(arm, {"Upper.rotation": {0: 0, 1: 3}}, ease="sine_in", at_end="ping_pong").play()
    places = set()
    for change in (arm.pause, arm.resume, lambda: setattr(arm, "time_scale", 0.3), lambda: arm.hit_stop(0.05), int):
        await ticks(scene, 9)
        assert scene.point_query(arm.tip()) == [fist]
        places.add(arm.tip())
        change()
    assert len(places) == 4


@in_game
async def test_a_blade_that_follows_a_target_round_never_spins_the_long_way(scene):
    turret, orbit = scene.add(Bone()), scene.add(Node(rotation=3))
    turret.add(LookAtIK(orbit.add(Node(position=(99, 0)))))
    blade = turret.add(Body(Box(40, 2), position=(20, 0), trigger=True, motion=Motion.KINEMATIC))
    scene.add(Body(Circle(2), position=(-20, 18), motion=Motion.KINEMATIC))
    touched = collect(blade.trigger_entered)
    await orbit.tween("rotation", to=3.3, seconds=0.2)
    assert touched == []


def test_a_run_is_the_same_at_any_frame_rate_and_with_pictures():
    def digest(fps, looks):
        class Ring(Scene):
            @script
            async def run(self):
                arm = self.add(Arm(time_scale=0.7))
                arm.add(sleeve())
                arm.lower.add(Body(Circle(4), position=(20, 0), motion=Motion.KINEMATIC))
                arm.lower.add(TwoBoneIK(self.add(Body(Circle(4), position=(25, 14))), weight=0.5))
                for keys in ({0: 0, 0.2: 1}, {0: -1, 0.3: 2}):
                    Clip(arm, {"Upper.rotation": keys}, ease="sine_in", at_end="ping_pong", fade=0.25).play()
                    await trio.sleep(0.33)
                    looks and self.game.screenshot()

        return Game(Ring, size=(32, 32)).simulate(seconds=1, seed=1, fps=fps).digest

    assert digest(60, False) == digest(23, True) == digest(144, False)


@in_game
async def test_a_vertex_goes_to_the_weighted_mean_of_where_its_bones_carry_it(scene):
    arm = Arm(position=(9, 9), scale=(-2, 1))
    weights = {"Upper": [1, 3, 0], "Lower": [0, 1, 2]}
    mesh = arm.add(SkinnedMesh([(0, 0), (18, 0), (30, 2)], weights=weights, position=(5, 0)))
    scene.add(arm).lower.rotation = math.pi / 2
    assert mesh.posed_vertices == approx(np.array([(0, 0), (16, 2), (8, 20)]))
    assert mesh.hit_test((8, 15)) and not mesh.hit_test((25, 1.5))


@in_game
async def test_weights_that_are_worked_out_follow_the_nearest_bone_and_share_the_joint(scene):
    arm = scene.add(Arm())
    mesh = arm.add(SkinnedMesh([(0, 3), (15, 4), (35, 3)]))
    arm.lower.rotation = math.pi / 2
    assert mesh.posed_vertices == approx(np.array([(0, 3), (13, 2), (12, 20)]))
    mesh.bones = ["Upper"]
    assert mesh.posed_vertices == approx(mesh.vertices)


def test_skinned_meshes_are_drawn_as_plain_ones_with_their_posed_vertices_are(assets):
    looks = [{}, {"tint": (0, 1, 0), "flash_amount": 0.5}, {"image": "sheet.png", "opacity": 0.5}, {"blend": "add"}, {}]

    async def body(scene):
        scene.add(Camera(position=(1032, 32), zoom=0.9))
        meshes = []
        for row, look in enumerate(looks):
            arm = scene.add(Arm(position=(1030, 9 * row if row < 4 else 900), scale=(1 - row % 2 * 2, 1)))
            meshes.append(arm.add(sleeve(position=(1, 2), **look)))
            Clip(arm, {"Lower.rotation": {0: 0, 1: 2}}).play()
        scene.game.screenshot()
        await trio.sleep(0.5)
        skinned = scene.game.screenshot().astype(int)
        for mesh, look in zip(meshes, looks, strict=True):
            mesh.parent.add(Mesh(mesh.posed_vertices, mesh.indices, uvs=mesh.uvs, position=(1, 2), **look))
            mesh.destroy()
        assert covered(skinned).sum() > 500 and (abs(skinned - scene.game.screenshot()) > 2).any(axis=2).sum() <= 4

    play(body, folder=assets)


@in_game
async def test_a_skin_follows_its_skeleton_to_another_parent_and_takes_in_a_new_bone(scene):
    arm = scene.add(Arm(position=(9, 30)))
    arm.add(sleeve())
    before = scene.game.screenshot()
    arm.reparent(scene.add(Sprite("red.png", position=(-99, 0))))
    assert (scene.game.screenshot() == before).all()
    arm.lower.length = 5
    arm.lower.add(Bone(15, position=(5, 0))).rotation = math.pi / 2
    assert covered(scene.game.screenshot())[42, 29]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda arm: arm.add(sleeve(bones=["Lowr"])), 'no bone "Lowr".*Lower'),
        (lambda arm: arm.add(sleeve(weights={"Lower": [1]})), '24 vertices, and 1 weights for "Lower"'),
        (lambda arm: arm.add(sleeve(weights={"Lower": [1] * 23 + [0]})), "vertex 23"),
        (lambda arm: arm.add(sleeve(weights={"Lower": [-1] * 24})), 'a weight of "Lower"'),
        (lambda arm: arm.parent.add(sleeve()), "add it to a Skeleton"),
        (lambda arm: arm.upper.add(TwoBoneIK()), "whose parent is a Bone"),
        (lambda arm: LookAtIK("Hero"), "target"),
        (lambda arm: Bone(rest=(1, 2)), "rest is"),
    ],
)
def test_a_mistake_is_named(make, message):
    async def body(scene):
        make(scene.add(Arm()))

    with pytest.raises(Exception, match=message):
        play(body)


@pytest.mark.parametrize("speed", [1, -1, 0.7])
@in_game
async def test_a_looping_clip_of_bones_keeps_its_place_from_lap_to_lap(scene, speed):
    skeleton = scene.add(Skeleton())
    bone = skeleton.add(Bone(name="Arm"))
    clip = Clip(skeleton, {"Arm.rotation": {0: 0, 0.5: 0.5}}, at_end="loop", speed=speed).play()
    await trio.sleep(0.11)
    for step in range(12):
        expected = (0.11 + 0.25 * step) * speed % 0.5
        assert (clip.time, bone.rotation) == pytest.approx((expected, expected))
        await trio.sleep(0.25)
