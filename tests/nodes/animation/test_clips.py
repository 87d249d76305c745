import math
import traceback
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from nodes import Bezier, Body, Character, Clip, Key, Label, Material, Node, Sprite
from nodes.core.claims import claims_on
from physics import Box, Circle, Motion
from reactor import Gone, first
from render import Image
from tests.kit import collect, in_game, play, settled, ticks

FADE = "uniform float amount; vec4 shade(vec4 color, vec2 uv) { return vec4(color.rgb * amount, color.a); }"


def heard(clip):
    events = []
    clip.event.connect(lambda name: events.append((name, round(trio.current_time(), 7))))
    return events


@in_game
async def test_a_clip_is_exact_between_its_keys_and_holds_outside_them(scene):
    node = scene.add(Node())
    keys = {0: (0, 0), 1: (100, 50), 2: Key((0, 0), ease="quad_in"), 3: Key((7, 7), ease="constant")}
    clip = Clip(node, {"position": keys, "opacity": {1: 0.5, 2: 0}}).play()
    for time, expected in [(0.123, (12.3, 6.15, 0.5)), (1.5, (75, 37.5, 0.25)), (2.99, (0, 0, 0))]:
        await trio.sleep_until(time)
        assert (*node.position, node.opacity, clip.time) == pytest.approx((*expected, time))
    assert await clip is True
    assert (node.position, scene.game.time, clip.playing) == ((7, 7), 3, False)


@pytest.mark.parametrize("handles", [(0.25, 0.1, 0.25, 1), (1, 0, 0, 1), (0, 1, 1, 0), (0.3, -0.8, 0.6, 1.9)])
def test_a_bezier_ease_passes_through_the_points_of_its_curve(handles):
    x1, y1, x2, y2 = handles
    for s in [0, 1, *np.linspace(0.013, 0.987, 40)]:
        x, y = (3 * (1 - s) ** 2 * s * a + 3 * (1 - s) * s * s * b + s**3 for a, b in [(x1, x2), (y1, y2)])
        assert Bezier(*handles)(x) == pytest.approx(y, abs=1e-5)


@in_game
async def test_control_points_bend_the_way_also_for_a_part_that_ends_where_it_began(scene):
    node = scene.add(Node())
    node.aim = (0, 0)
    keys = {0: (0, 0), 1: Key((100, 0), via=[(50, -80)]), 2: Key((100, 0), via=[(180, 0), (100, 80)])}
    Clip(node, {"position": keys, "aim": keys}, at_end="ping_pong").play()
    for time, expected in [(0.25, (25, -30)), (1.5, (130, 30)), (3.75, (25, -30))]:
        await trio.sleep_until(time)
        assert (*node.position, *node.aim) == pytest.approx(expected * 2)


@in_game
async def test_paths_reach_children_objects_and_values_that_can_only_step(scene):
    node = scene.add(Node(material=Material(FADE, amount=0)))
    node.label, node.stats = node.add(Label("", color=(0, 0, 0))), SimpleNamespace(lives=1)
    hand = node.add(Node(name="Arm")).add(Sprite("sheet.png", frames=4, name="Hand"))
    tracks = {
        "label.text": {0: "ready", 0.6: "go"},
        "label.color": {0: (0, 0, 0), 1: (1, 0.5, 0)},
        "material.amount": {0: 0, 1: 8},
        "stats.lives": {0: 2, 1: Key(5, ease="constant")},
        "Arm.rotation": {0: 0, 1: 2},
        "Arm/Hand.frame": {0: 1, 0.75: 3},
        "visible": {0: False, 1: True},
    }
    clip = Clip(node, tracks).play()
    await trio.sleep(0.5)
    assert (node.label.text, node.label.color, node.material.amount) == ("ready", (0.5, 0.25, 0, 1), 4)
    assert (hand.parent.rotation, hand.frame, node.visible) == (1, 1, False)
    await clip
    assert (node.label.text, hand.frame, node.visible, repr(node.stats.lives)) == ("go", 3, True, "5")


@pytest.mark.parametrize(
    ("options", "seconds", "at_1_25", "last"),
    [
        ({"at_end": "stop"}, 1, 100, 100),
        ({"at_end": "reset"}, 1, 0, 0),
        ({"at_end": "loop", "repeat": 3}, 3, 25, 100),
        ({"at_end": "ping_pong", "repeat": 2}, 2, 75, 0),
        ({"at_end": "ping_pong", "repeat": 3}, 3, 75, 100),
        ({"at_end": "loop", "repeat": 3, "speed": -2}, 1.5, 50, 0),
        ({"seconds": 2}, 2, 100, 100),
    ],
)
@in_game
async def test_the_ways_to_end(scene, options, seconds, at_1_25, last):
    node = scene.add(Node())
    clip = Clip(node, {"x": {0: 0, 1: 100}}, **options)
    ends = collect(clip.finished, trio.current_time)
    for start in (0, 5):
        clip.play()
        await trio.sleep(1.25)
        assert node.x == at_1_25
        await trio.sleep_until(start + 5)
        assert (ends.pop(), ends, node.x, await clip) == (start + seconds, [], last, True)


@in_game
async def test_speed_stop_seek_and_reset(scene):
    node = scene.add(Node())
    clip = Clip(node, {"x": {0: 0, 1: 100, 2: 0}}, events={"top": 1})
    events = heard(clip)
    clip.seek(0.25)
    assert (node.x, clip.playing) == (25, False)
    clip.play(speed=2)
    for speed, expected in [(2, 75), (0, 75), (-1, 50)]:
        clip.speed = speed
        await trio.sleep(0.25)
        assert node.x == expected
    clip.stop()
    await trio.sleep(1)
    assert (node.x, await clip) == (50, False)
    clip.play(speed=1)
    await trio.sleep(0.25)
    assert clip.play() is clip and node.x == 75
    clip.seek(1.5)
    await trio.sleep(0.25)
    assert (node.x, events) == (25, [])
    clip.reset()
    assert (node.x, clip.time, clip.playing) == (0, 0, False)


@pytest.mark.parametrize("fps", [7, 144])
@pytest.mark.parametrize("speed", [1, 0.37, 1000])
def test_every_event_comes_once_a_lap_at_its_exact_time(fps, speed):
    async def body(scene):
        events = {"begin": 0, "step": (0.1, 0.25), "end": 0.3}
        clip = Clip(scene.add(Node()), {}, events=events, at_end="loop", repeat=20, speed=speed).play()
        seen = heard(clip)
        await clip
        return seen

    lap = [("begin", 0), ("step", 0.1), ("step", 0.25), ("end", 0.3)]
    assert play(body, fps=fps) == [(name, round((0.3 * k + t) / speed, 7)) for k in range(20) for name, t in lap]


@settings(max_examples=60)
@given(
    at_end=st.sampled_from(["loop", "ping_pong"]),
    spells=st.lists(st.tuples(st.sampled_from([-7, -2, -1, 0, 1, 3, None]), st.integers(1, 9)), max_size=8),
)
def test_events_and_values_agree_with_a_playhead_that_is_moved_in_whole_tenths(at_end, spells):
    """A speed of None is a pause. Spells often end exactly on a key, or on a turn."""
    xs, expected, values = [0, 10, 20, 30, 20, 10, 0, -10], [("0", 0)], []
    place, now, wrapped = 0, Fraction(0), False
    for speed, tenths in [(1, 1), *spells]:
        for step in range(1, abs(speed or 0) * tenths + 1):
            way, time = (1 if speed > 0 else -1), round(float(now + Fraction(step, 10 * abs(speed))), 7)
            if at_end == "loop" and place % 7 == 0 and wrapped == -way:  # turned round on the seam
                expected.append(("0" if way > 0 else "7", round(float(now), 7)))
            place, wrapped = place + way, way
            tenth = place % 7 if at_end == "loop" else min(place % 14, -place % 14)
            names = ["7", "0"][::way] if at_end == "loop" and tenth == 0 else [str(tenth)]
            expected += [(name, time) for name in names if name in "0237"]
        now += Fraction(tenths, 10)
        tenth = place % 7 if at_end == "loop" else min(place % 14, -place % 14)
        values.append(xs[7 if at_end == "loop" and tenth == 0 and wrapped < 0 else tenth])

    async def body(scene):
        node = scene.add(Node())
        events = {name: int(name) / 10 for name in "0237"}
        clip = Clip(node, {"x": {0: 0, 0.3: 30, 0.7: -10}}, events=events, at_end=at_end).play()
        seen, read = heard(clip), []
        for speed, tenths in [(1, 1), *spells]:
            if speed is None:
                node.pause()
            else:
                clip.speed = speed
            await trio.sleep(tenths / 10)
            read.append(node.x)
            node.resume()
        return seen, read

    seen, read = play(body, fps=10)
    assert seen == expected
    assert read == pytest.approx(values, abs=1e-6)


@in_game
async def test_a_listener_may_turn_round_seek_or_play_again(scene):
    node = scene.add(Node())
    clip = Clip(node, {"x": {0: 0, 1: 100}}, events={"in": 0.25, "out": 1})
    events = heard(clip)
    assert await clip.play().reached("out")
    clip.seek(0.25)
    assert await clip.reached("out")
    clip.speed = -1
    assert await clip
    assert events == [("in", 0.25), ("out", 1), ("in", 1), ("out", 1.75), ("in", 2.5)]
    clip.finished.connect(clip.play)
    clip.play(speed=1)
    await trio.sleep(2.5)
    assert node.x == 50


@in_game
async def test_waiting_for_an_event_ends_when_the_clip_is_cut_short(scene):
    node = scene.add(Node())
    clip = Clip(node, {"x": {0: 0, 1: 100}}, events={"hit": 0.5}).play()
    hit = clip.reached("hit")
    await trio.sleep(0.25)
    clip.stop()
    assert (await hit, await clip.reached("hit")) == (False, False)
    await first(clip.play(), trio.sleep(5))
    assert scene.game.time == 1
    with pytest.raises(LookupError, match='did you mean "hit"'):
        clip.reached("hti")


@in_game
async def test_whatever_takes_one_of_its_properties_stops_the_whole_clip(scene):
    node = scene.add(Node())
    node.heat = 0
    tracks = {"x": {0: 0, 1: 100}, "opacity": {0: 1, 1: 0}, "heat": {0: 0, 1: 4}}
    for take in [
        lambda: setattr(node, "x", 25),
        lambda: node.tween("heat", to=1, seconds=9),
        lambda: Clip(node, {"position": {0: (25, 0), 9: (25, 9)}}).play(),
    ]:
        clip = Clip(node, tracks).play()
        await trio.sleep(0.25)
        take()
        await trio.sleep(0.25)
        assert (await clip, node.x, node.opacity, node.heat) == (False, 25, 0.75, 1)


@in_game
async def test_a_clip_waits_pauses_moves_and_ends_with_its_node(scene):
    node = Node()
    child = node.add(Node(name="Child"))
    clip = Clip(node, {"x": {0: 0, 4: 400}, "Child.y": {0: 0, 1: 8, 4: 0}, "Child.z": {0: 0, 4: 4}}).play()
    await trio.sleep(1)
    scene.add(node)
    for hold, release in [(node.pause, node.resume), (lambda: node.reparent(None), lambda: scene.add(node))]:
        await trio.sleep(0.25)
        hold()
        await trio.sleep(1)
        release()
    node.enabled = False
    await trio.sleep(1)
    node.enabled = True
    child.destroy()
    node.reparent(scene.add(Node(position=(5, 5))), keep_world=False)
    await trio.sleep(1.5)
    assert (node.x, child.y, child.z) == (200, 4, 0.5)
    node.destroy()
    await trio.sleep(1)
    assert (node.x, clip.playing) == (200, False)
    for awaited in (clip, clip.play(), clip.event):
        with pytest.raises(Gone):
            await awaited


@in_game
async def test_a_clip_may_disable_its_own_node(scene):
    node = scene.add(Node())
    clip = Clip(node, {"enabled": {0: True, 0.5: False}, "x": {0: 0, 0.5: 50, 1: 0}}).play()
    await trio.sleep(2)
    assert (node.x, clip.time) == (50, 0.5)


@in_game
async def test_clips_that_have_ended_leave_nothing_in_their_node(scene):
    node = scene.add(Node())
    node.heat, before = 0, len(node._belongings_)
    for _ in range(3):
        await Clip(node, {"x": {0: 0, 0.1: 1}, "heat": {0: 0, 0.1: 1}}, events={"a": 0.1}).play().reached("a")
    await trio.sleep(0.1)
    assert (len(node._belongings_), node._tweens_, claims_on(node, "heat")) == (before, {}, [])


@pytest.mark.parametrize("motion", [Motion.KINEMATIC, Motion.DYNAMIC, "carried"])
@pytest.mark.parametrize("way", ["linear", "eased", "step", "seam", "seek", "first key"])
@in_game
async def test_a_body_is_swept_through_a_thin_trigger_whatever_the_clip_does(scene, motion, way):
    wire = scene.add(Body(Box(1, 50), position=(500, 0), motion=Motion.STATIC, trigger=True))
    node = scene.add(Node() if motion == "carried" else Body(Circle(2), motion=motion))
    if motion == "carried":
        node.add(Body(Circle(2), motion=Motion.KINEMATIC))
    entries = collect(wire.trigger_entered, trio.current_time)
    await trio.sleep(0.1)
    eases = {"eased": "cubic_in", "step": "constant"}
    keys = {0: 1000} if way == "first key" else {0: 0, 0.004: 10, 0.009: Key(1000, ease=eases.get(way))}
    clip = Clip(node, {"x": {0: 0, 0.1: 1000}}, at_end="loop", repeat=2) if way == "seam" else Clip(node, {"x": keys})
    clip.seek(clip.seconds) if way == "seek" else clip.play()
    await trio.sleep(0.5)
    assert len(entries) == (3 if way == "seam" else 1)
    assert node.x == pytest.approx(1000)
    if way == "linear":
        assert entries[0] == pytest.approx(0.104 + 0.005 * 487.5 / 990, abs=1e-5)


@in_game
async def test_a_new_body_starts_on_its_first_key_and_falls_only_after_the_last(scene):
    scene.world.gravity = (0, 100)
    entries = collect(scene.add(Body(Box(1, 50), position=(50, 0), motion=Motion.STATIC, trigger=True)).trigger_entered)
    body, walker = scene.add(Body(Circle(2))), scene.add(Character(Box(4, 4), position=(0, 500)))
    Clip(walker, {"x": {0: 0, 0.5: 30, 1: 10}}).play()
    await Clip(body, {"x": {0: 100, 0.3: 130, 0.6: 130, 1: 100}}).play()
    assert (*body.position, entries) == (pytest.approx(100), 0, [])
    await trio.sleep(1)
    assert (*body.position, walker.x) == pytest.approx((100, 50, 10))


def test_a_game_with_clips_is_the_same_at_any_frame_rate(assets):
    async def body(scene):
        scene.world.gravity = (0, 300)
        lift = scene.add(Body(Box(80, 10), motion=Motion.KINEMATIC))
        ball = scene.add(Body(Circle(5), position=(0, -30), restitution=0.5))
        tracks = {"y": {0: 0, 0.37: Key(-40, ease=Bezier(0.4, 0, 0.2, 1)), 0.9: 10}, "rotation": {0: 0, 0.5: 0.05}}
        clip = Clip(lift, tracks, at_end="ping_pong", events={"top": 0.37}).play()
        clip.event.connect(lambda _: setattr(clip, "speed", clip.speed * 1.1))
        Clip(ball, {"velocity.x": {0: 0, 0.77: 9}}).play()
        await trio.sleep(3)
        return *ball.position, lift.y, clip.time

    assert len({play(body, fps=fps) for fps in (13, 60, 144)}) == 1


@in_game
async def test_clips_are_drawn_at_the_very_instant_with_one_call_for_each_curve(scene):
    calls = []

    def ease(fraction):
        calls.append(fraction)
        return fraction * fraction

    sprites = [scene.add(Sprite("red.png", scale=0.25, position=(0, y))) for y in (10, 20, 30, 40)]
    for sprite, curve in zip(
        sprites, [ease, ease, Bezier(1 / 3, 0, 2 / 3, 1 / 3), Bezier(1 / 3, 0, 2 / 3, 1 / 3)], strict=True
    ):
        Clip(sprite, {"x": {0: 10, 1: 50}}, ease=curve, at_end="ping_pong").play()
    await settled()
    for count, x in [(30, 20), (30, 50), (30, 20)]:
        await ticks(scene, count)
        await trio.sleep(1e-6)
        picture = scene.game.screenshot()
        assert [list(np.flatnonzero(picture[y, :, 0] > 128)) for y in (10, 20, 30, 40)] == [[*range(x - 2, x + 2)]] * 4
        assert len({sprite._tweens_[0].curve for sprite in sprites}) == 2
    calls.clear()
    await trio.sleep(0.25)
    assert calls == []  # with no picture to draw, nothing is worked out between keys


@in_game
async def test_a_bent_way_a_uniform_and_a_held_clip_are_drawn(scene):
    sprite = scene.add(Sprite("red.png", scale=0.25, material=Material(FADE, amount=0)))
    tracks = {"position": {0: (10, 50), 1: Key((50, 50), via=[(30, -14)])}, "material.amount": {0: 0, 1: 0.8}}
    clip = Clip(sprite, tracks).play()
    for speed, seconds, x, y, red in [(1, 0.5, 30, 18, 102), (-0.5, 0.5, 20, 26, 51), (0, 1, 20, 26, 51)]:
        clip.speed = speed
        await trio.sleep(seconds)
        picture = scene.game.screenshot()[..., 0]
        assert (*np.argwhere(picture > red / 2).mean(axis=0), picture.max()) == (y - 0.5, x - 0.5, red)


@pytest.mark.parametrize(
    ("tracks", "options", "message"),
    [
        ({"opactiy": {0: 1}}, {}, 'Node has no "opactiy" .did you mean "opacity"'),
        ({"Amr.x": {0: 1}}, {}, 'did you mean "Arm"'),
        ({"Arm.rotaton": {0: 1}}, {}, 'cannot animate "Arm.rotaton".*did you mean "rotation"'),
        ({"position.z": {0: 1}}, {}, 'has no "z"'),
        ({"time": {0: 1}}, {}, "read-only"),
        ({"destroy": {0: 1}}, {}, "a method"),
        ({"world_position": {0: (0, 0)}}, {}, 'use "position"'),
        ({"x": [0, 1]}, {}, "a dict from seconds to values"),
        ({"x": {-1: 0}}, {}, "0 or more"),
        ({"x": {0: math.nan}}, {}, "finite"),
        ({"z": {0: "far"}}, {}, 'a key of "z" must be a number'),
        ({"position": {0: 1}}, {}, "a pair"),
        ({"x": {0: 0}, "position": {0: (0, 0)}}, {}, "both set"),
        ({"visible": {0: True, 1: Key(False, ease="linear")}}, {}, "can only step"),
        ({"x": {0: Key(0, ease="quad_in"), 1: 1}}, {}, "the first key"),
        ({"x": {0: 0}}, {"ease": "quad_ot"}, 'did you mean "quad_out"'),
        ({"x": {1: 0}}, {"at_end": "pingpong"}, 'did you mean "ping_pong"'),
        ({"x": {0: 0}}, {"at_end": "loop"}, "takes no time"),
        ({"x": {1: 0}}, {"repeat": 2}, "needs at_end"),
        ({"x": {2: 0}}, {"seconds": 1}, "at 2 s"),
        ({}, {"events": {0.5: "hit"}}, "from names to times"),
    ],
)
def test_a_mistake_is_an_error_at_the_line_that_makes_the_clip(tracks, options, message):
    node = Node()
    node.add(Node(name="Arm"))
    with pytest.raises((AttributeError, TypeError, ValueError), match=message) as caught:
        Clip(node, tracks, **options)
    assert traceback.extract_tb(caught.tb)[0].line == "Clip(node, tracks, **options)"


@in_game
async def test_a_frame_that_the_sprite_lacks_is_refused_where_the_clip_or_the_tween_is_made(scene):
    sprite = scene.add(Sprite(Image(np.zeros((2, 8, 4), np.uint8)), frames=4))
    with pytest.raises(IndexError, match="no frame 99: this sprite has frames 0 to 3"):
        Clip(sprite, {"frame": {0: 0, 1: 99}})
    with pytest.raises(IndexError, match="no frame 4"):
        sprite.tween("frame", to=4, seconds=1)
    await Clip(sprite, {"frame": {0: 0, 1: 3}}).play()
    assert sprite.frame == 3
