import numpy as np
import pytest
import trio
from pyglm import glm

from nodes import Body, Camera, Clip, Label, Node, Sound, Sprite
from nodes.core.tweens.easing import EASES
from physics import Circle
from tests.kit import in_game, play, settled, ticks


@in_game
async def test_a_tween_is_exact_at_any_instant_and_ends_on_time(scene):
    node = scene.add(Node(position=(10, 0)))
    tween = node.tween("position", to=(110, 50), seconds=0.5)
    await trio.sleep(0.123)
    assert tuple(node.position) == pytest.approx((34.6, 12.3))
    assert await tween is True
    assert (node.position, scene.game.time) == ((110, 50), 0.5)
    assert await tween is True


@in_game
async def test_a_new_tween_or_a_write_stops_the_old_one_where_it_is(scene):
    node = scene.add(Node())
    across, down = node.tween("position.x", to=100, seconds=1), node.tween("y", to=100, seconds=1)
    await trio.sleep(0.5)
    back = node.tween("x", to=0, seconds=1)
    await trio.sleep(0.25)
    assert node.position == (37.5, 75)
    node.y = -1
    assert [await across, await down, await back] == [False, False, True]
    assert node.position == (0, -1)


@in_game
async def test_a_tween_waits_for_its_node_to_run(scene):
    node = Node()
    tween = node.tween("opacity", to=0, seconds=1)
    await trio.sleep(3)
    scene.add(node)
    await trio.sleep(0.5)
    node.pause()
    await trio.sleep(3)
    assert node.opacity == 0.5
    node.resume()
    await tween
    assert scene.game.time == 7


@in_game
async def test_any_number_or_colour_can_be_tweened_by_its_path(scene):
    node = scene.add(Node())
    node.health, node.label, node.lens = 10, node.add(Label(color=(0, 0, 0))), node.add(Camera())
    node.tween("health", to=0, seconds=1, ease=lambda t: t * t)
    node.tween("label.color", to=(1, 0.5, 0), seconds=1)
    node.tween("label.scale", to=3, seconds=1)
    node.tween("lens.zoom", to=2, seconds=1)
    await ticks(scene, 30)
    assert (node.health, node.label.color, node.label.scale, node.lens.zoom) == (7.5, (0.5, 0.25, 0, 1), (2, 2), 1.5)
    await node.tween("health", to=20, seconds=0.123)
    await trio.sleep(1)
    assert (node.health, node.lens.zoom) == (20, 2)


def test_a_tweened_property_affects_the_game_alike_at_any_frame_rate():
    async def body(scene):
        ball = scene.add(Body(Circle(1), velocity=(0, 5)))
        await ball.tween("velocity.x", to=100, seconds=1.01)
        return tuple(ball.position), tuple(ball.velocity)

    assert play(body, fps=23) == play(body, fps=144)
    assert play(body)[1] == (100, 5)


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("opacty", {}, 'did you mean "opacity"'),
        ("position.z", {}, 'no "z"'),
        ("time", {}, "read-only"),
        ("name", {}, "must be a number"),
        ("position", {}, "pair"),
        ("x", {"to": float("nan")}, "finite"),
        ("x", {"seconds": -1}, "0 or more"),
        ("x", {"ease": "quadout"}, 'did you mean "quad_out"'),
        ("x", {"ease": "out_back"}, "use linear, .*back_out"),
    ],
)
def test_a_bad_tween_is_refused_and_leaves_the_running_one(path, options, message):
    node = Node()
    running = node.tween("x", to=5, seconds=1)
    with pytest.raises((AttributeError, TypeError, ValueError), match=message):
        node.tween(path, **{"to": 1, "seconds": 1} | options)
    assert not running.over


@pytest.mark.parametrize("name", sorted(EASES.keys() - {"constant"}))
def test_each_ease_runs_unbroken_from_0_to_1_for_numbers_and_arrays(name):
    times = np.linspace(0, 1, 1001)
    values = EASES[name](times)
    assert (values[0], values[-1]) == pytest.approx((0, 1), abs=1e-12)
    assert np.abs(np.diff(values)).max() < 0.025
    np.testing.assert_allclose([EASES[name](float(time)) for time in times], values, atol=1e-12)


def test_eases_have_their_usual_values():
    quarters = [EASES[name](0.25) for name in ("quad_in", "quad_out", "quad_in_out", "cubic_in", "bounce_out")]
    assert quarters == pytest.approx([1 / 16, 7 / 16, 1 / 8, 1 / 64, 7.5625 / 16])


def test_tweened_gravity_does_not_depend_on_the_frame_rate():
    async def body(scene):
        ball = scene.add(Body(Circle(1)))
        await scene.tween("gravity", to=(0, 900), seconds=1)
        return ball.y

    assert play(body, fps=23) == play(body, fps=144) == pytest.approx(150, rel=0.03)


@in_game
async def test_a_write_stops_the_tween_of_a_plain_attribute(scene):
    hero = scene.add(Node())
    hero.health = 100
    healing = hero.tween("health", to=200, seconds=1)
    await trio.sleep(0.5)
    hero.health = 0
    assert (await healing, hero.health) == (False, 0)


@in_game
async def test_overshoot_stays_within_what_a_property_allows(scene):
    label, sprite = scene.add(Label(color=(0, 0, 0))), scene.add(Sprite("sheet.png", frames=4))
    sprite.tween("frame", to=3, seconds=1)
    await label.tween("color", to=(1, 1, 1), seconds=1, ease="back_out")
    assert (label.color, sprite.frame) == ((1, 1, 1, 1), 3)


@in_game
async def test_a_sound_with_no_parent_can_be_faded(scene):
    music = Sound("half_second.wav", loop=True)
    music.play()
    await music.tween("volume", to=0, seconds=1)
    assert (music.volume, scene.game.time) == (0, 1)


@in_game
async def test_a_behaviours_tween_of_its_parent_pauses_and_ends_with_the_behaviour(scene):
    behaviour = scene.add(Node())
    behaviour.tween("parent.x", to=100, seconds=1)
    for change in (behaviour.pause, behaviour.resume, behaviour.destroy, lambda: None):
        await trio.sleep(0.25)
        change()
    await settled()
    assert scene.x == 50


class Gauge(Node):
    _level = 0

    def _set(self, level):
        self._level = level

    def _as_float(self) -> float:
        return self._level

    def _as_int(self) -> int:
        return self._level

    plain, fine, whole = property(lambda self: self._level, _set), property(_as_float, _set), property(_as_int, _set)


@pytest.mark.parametrize(
    ("path", "to", "halfway", "end"),
    [("plain", 0.4, 0.2, 0.4), ("plain", 7, 4, 7), ("fine", 1, 0.5, 1), ("whole", 7.2, 4, 7)],
)
@in_game
async def test_a_property_that_starts_at_an_int_is_rounded_only_if_it_is_meant_to_be_whole(
    scene, path, to, halfway, end
):
    tweened, keyed = scene.add(Gauge()), scene.add(Gauge())
    tweened.tween(path, to=to, seconds=1)
    Clip(keyed, {path: {0: 0, 1: to}}).play()
    await trio.sleep(0.5)
    assert (tweened.plain, keyed.plain) == (halfway, halfway)
    await trio.sleep(0.5)
    assert (tweened.plain, keyed.plain) == (end, end)


@pytest.mark.parametrize("kind", [tuple, list, np.array, glm.vec3])
@in_game
async def test_a_tweened_sequence_keeps_its_type(scene, kind):
    scene.mix = kind([0, 0, 0])
    await scene.tween("mix", to=(1, 2, 3), seconds=0.1)
    assert (type(scene.mix), list(scene.mix)) == (type(kind([0, 0, 0])), [1, 2, 3])


@in_game
async def test_a_value_that_a_setting_would_refuse_is_an_error_at_once(scene):
    label = scene.add(Label())
    with pytest.raises(ValueError, match=r"not to 255: \(255, 0, 0\)"):
        label.tween("color", to=(255, 0, 0), seconds=1)
    with pytest.raises(ValueError, match='a key of "anchor" cannot be "centre"'):
        Clip(label, {"anchor": {0: "top", 1: "centre"}})
