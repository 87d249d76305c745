"""Clips that fade into each other, and clips in layers."""

import math

import pytest
import trio
from pytest import approx

from nodes import Body, Bone, Clip, Key, Node, Sprite
from physics import Circle, Motion
from tests.kit import collect, in_game, play, ticks

KINDS = pytest.mark.parametrize("kind", [Node, Bone])


def steady(node, path, value, **options):
    return Clip(node, {path: {0: value}}, seconds=1, at_end="loop", **options)


def ramp(node, rate, **options):
    return Clip(node, {"x": {0: 0, 100: 100 * rate}}, **options)


@pytest.mark.parametrize("speed", [1, -0.7])
@pytest.mark.parametrize("ending", [{"at_end": "stop"}, {"at_end": "loop"}, {"at_end": "ping_pong", "repeat": 3}])
def test_a_mixed_clip_follows_its_keys_as_any_other_does(ending, speed):
    keys = {0.1: (0, 0), 0.3: Key((9, 5), ease="back_out"), 0.5: Key((2, 2), ease="constant")}
    keys |= {0.6: (4, 0), 0.8: Key((4, 8), via=[(20, 3)])}

    async def body(scene):
        plain, bone = scene.add(Node()), scene.add(Bone())
        for node in (plain, bone):
            Clip(node, {"position": keys}, speed=speed, **ending).play()
        for _ in range(60):
            await trio.sleep(0.0613)
            assert tuple(bone.position) == approx(tuple(plain.position), abs=1e-9)

    play(body)


@KINDS
@in_game
async def test_a_replaced_clip_stops_and_its_keys_go_on_under_the_fade(scene, kind):
    node = scene.add(kind())
    old = ramp(node, 10, events={"step": 1.5}).play()
    events = collect(old.event)
    await trio.sleep(1)
    ramp(node, -4).play(fade=2)
    assert not old.playing and node.x == approx(10)
    await trio.sleep(0.5)
    assert node.x == approx(0.75 * 15 + 0.25 * -2)
    await trio.sleep(2)
    assert node.x == approx(-10) and events == []


@in_game
async def test_a_fade_that_interrupts_another_makes_no_jump(scene):
    node = scene.add(Node())
    steady(node, "x", 8).play(fade=1)
    await trio.sleep(0.5)
    steady(node, "x", 100).play(fade=1)
    assert node.x == approx(4)
    await trio.sleep(0.25)
    assert node.x == approx(0.75 * 6 + 25)


@in_game
async def test_a_restart_fades_from_where_the_clip_had_got_to(scene):
    node = scene.add(Node())
    clip = ramp(node, 10).play()
    await trio.sleep(2)
    clip.play(restart=True, fade=1)
    await trio.sleep(0.5)
    assert node.x == approx((20 + 5) / 2) and clip.playing


@in_game
async def test_an_angle_fades_the_short_way_round_and_ends_with_no_jump(scene):
    node = scene.add(Node(rotation=3))
    Clip(node, {"rotation": {0: -3}}).play(fade=1)
    await trio.sleep(0.5)
    assert node.rotation == approx(math.pi)
    await trio.sleep(1)
    assert node.rotation == approx(math.tau - 3)


@KINDS
@in_game
async def test_a_layer_plays_over_part_of_a_clip_and_fades_back_to_it(scene, kind):
    node = scene.add(kind())
    walk = Clip(node, {"position": {0: (0, 0), 100: (100, 200)}}).play()
    swing = Clip(node, {"x": {0: 50, 2: 70}}, layer=1, fade=1).play()
    await trio.sleep(0.5)
    assert tuple(node.position) == approx(((0.5 + 55) / 2, 1))
    assert await swing and node.x == approx(70)
    await trio.sleep(0.5)
    assert node.x == approx((70 + 2.5) / 2)
    await trio.sleep(1)
    assert tuple(node.position) == approx((3.5, 7)) and walk.playing


@in_game
async def test_a_lower_layer_can_start_and_stop_under_a_weighted_one(scene):
    node = scene.add(Node(x=20))
    node.aim = steady(node, "x", 100, layer=2, weight=0.25).play()
    assert node.x == 40
    walk = steady(node, "x", 60).play()
    assert node.x == 70
    walk.stop()
    await node.tween("aim.weight", to=0.5, seconds=0.5)
    assert node.x == 80
    node.aim.stop()
    assert node.x == 60


@in_game
async def test_a_write_or_a_tween_stops_the_clips_of_every_layer(scene):
    node = scene.add(Node())
    clips = ramp(node, 10).play(), steady(node, "x", 30, layer=1, weight=0.5).play()
    await trio.sleep(1)
    node.tween("x", to=0, seconds=1)
    await trio.sleep(0.5)
    assert node.x == approx(10) and not any(clip.playing for clip in clips)


@in_game
async def test_a_bone_that_only_the_replaced_clip_moved_goes_to_its_rest(scene):
    bone = scene.add(Bone(position=(5, 0)))
    Clip(bone, {"x": {0: 25}, "rotation": {0: 1}}, seconds=9).play()
    steady(bone, "rotation", 0).play(fade=1)
    await trio.sleep(0.5)
    assert bone.x == approx(15)
    await trio.sleep(1)
    assert bone.x == 5


@in_game
async def test_a_fade_keeps_the_time_of_its_node(scene):
    node = scene.add(Node())
    ramp(node, 10).play()
    steady(node, "x", 0).play(fade=2)
    await trio.sleep(0.5)
    node.pause()
    await trio.sleep(3)
    node.resume()
    node.reparent(scene.add(Node(time_scale=0.25)), keep_world=False)
    await trio.sleep(2)
    assert node.x == approx(5)
    node.destroy()
    await trio.sleep(9)
    assert node.x == approx(5)


@in_game
async def test_a_picture_shows_the_blend(scene):
    sprite = scene.add(Sprite("red.png", position=(16, 32)))
    before = scene.game.screenshot()
    steady(sprite, "x", 48, ease="sine_out").play(fade=1)
    await trio.sleep(0.5)
    assert (scene.game.screenshot()[:, 16:] == before[:, :-16]).all()


@in_game
async def test_a_blended_body_is_swept(scene):
    wire = scene.add(Body(Circle(1), position=(505, 0), trigger=True, motion=Motion.STATIC))
    shot = scene.add(Body(Circle(1), motion=Motion.KINEMATIC))
    times = collect(wire.trigger_entered, lambda: scene.time)
    steady(shot, "x", 1000).play(fade=0.1)
    await ticks(scene, 9)
    assert times == [approx(0.0503, abs=2e-5)]


@pytest.mark.parametrize("bad", [{"layer": -1}, {"layer": 0.5}, {"weight": 2}, {"fade": -1}, {"fade": math.inf}])
def test_bad_settings_are_named(bad):
    with pytest.raises((TypeError, ValueError), match=next(iter(bad))):
        ramp(Node(), 1, **bad)
