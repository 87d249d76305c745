"""A write stops the tween, or the clip, that would otherwise undo it."""

from types import SimpleNamespace

import pytest
import trio
from pyglm import glm

from nodes import Body, Camera, Character, Clip, Label, Material, Node, Particles, PointLight, Sound, Sprite
from nodes.ui import ProgressBar, Slider
from physics import Circle
from tests.kit import in_game, play

GLOW = "uniform float amount; vec4 shade(vec4 color, vec2 uv) { return color * amount; }"


class Hero(Node):
    def __init__(self):
        super().__init__()
        self.health, self._mana, self.stats = 1.0, 1.0, SimpleNamespace(luck=1.0)

    @property
    def mana(self) -> float:
        return self._mana

    @mana.setter
    def mana(self, mana):
        self._mana = mana


class Zoomer(Camera):
    @Camera.zoom.setter
    def zoom(self, zoom):
        Camera.zoom.fset(self, zoom)


REPORTED = [
    (Camera, "zoom"),
    (Zoomer, "zoom"),
    (Node, "z"),
    (Hero, "mana"),
    (Label, "size"),
    (PointLight, "energy"),
    (Particles, "rate"),
    (ProgressBar, "value"),
    (Slider, "value"),
    (lambda: Sound("half_second.wav"), "volume"),
    (lambda: Body(Circle(1)), "friction"),
    (lambda: Body(Circle(1)), "angular_velocity"),
    (lambda: Character(Circle(1)), "step_height"),
    (Node, "game.audio.master.volume"),
]
COMPARED = [(Hero, "health"), (Hero, "stats.luck"), (lambda: Node(material=Material(GLOW)), "material.amount")]


def holder_of(node, path):
    *steps, name = path.split(".")
    for step in steps:
        node = getattr(node, step)
    return node, name


@pytest.mark.parametrize("by", ["tween", "clip"])
@pytest.mark.parametrize(("make", "path"), REPORTED + COMPARED)
@in_game
async def test_a_write_stops_what_animates_the_property_and_stands(scene, make, path, by):
    node = scene.add(make())
    holder, name = holder_of(node, path)
    setattr(holder, name, 1.0)
    running = node.tween(path, to=0.5, seconds=1) if by == "tween" else Clip(node, {path: {0: 1.0, 1: 0.5}}).play()
    await trio.sleep(0.5)
    assert getattr(holder, name) == pytest.approx(0.75)
    await trio.sleep(0.005)
    setattr(holder, name, 0.25)
    assert (await running, scene.time) == (False, 0.505)
    await trio.sleep(1)
    assert getattr(holder, name) == 0.25


@pytest.mark.parametrize(("make", "path"), REPORTED)
@in_game
async def test_writing_a_property_the_value_that_it_has_holds_it_there(scene, make, path):
    node = scene.add(make())
    holder, name = holder_of(node, path)
    setattr(holder, name, 1.0)
    tween = node.tween(path, to=0.5, seconds=1)
    setattr(holder, name, 1.0)
    assert tween.over
    await trio.sleep(2)
    assert getattr(holder, name) == 1


@in_game
async def test_a_write_that_is_refused_leaves_the_tween_running(scene):
    camera = scene.add(Camera())
    tween = camera.tween("zoom", to=2, seconds=1)
    with pytest.raises(ValueError, match="zoom"):
        camera.zoom = -1
    assert (await tween, camera.zoom) == (True, 2)


@in_game
async def test_a_write_reaches_a_paused_tween_and_no_other_nodes(scene):
    paused, other = scene.add(Camera()), scene.add(Camera())
    tweens = [camera.tween("zoom", to=2, seconds=1) for camera in (paused, other)]
    paused.pause()
    paused.zoom = 3
    paused.resume()
    assert ([await tween for tween in tweens], paused.zoom, other.zoom) == ([False, True], 3, 2)


@in_game
async def test_what_changes_by_itself_does_not_stop_a_tween(scene):
    scene.gravity = (0, 100)
    ball = scene.add(Body(Circle(1), damping=1))
    assert await ball.tween("velocity.x", to=50, seconds=1)
    assert ball.velocity.x == 50


@in_game
async def test_tweens_of_two_components_leave_each_other_alone_and_one_write_stops_both(scene):
    label = scene.add(Label(color=(0, 0, 0)))
    tweens = [label.tween(path, to=1, seconds=1) for path in ("color.r", "color.g")]
    await trio.sleep(0.5)
    assert label.color == (0.5, 0.5, 0, 1)
    label.color = (0, 0, 1)
    assert ([await tween for tween in tweens], label.color) == ([False, False], (0, 0, 1, 1))


@in_game
async def test_a_scenes_own_attribute_and_its_gravity_yield_to_a_write(scene):
    scene.score = 0
    tweens = [scene.tween("score", to=100, seconds=1), scene.tween("gravity", to=(0, 900), seconds=1)]
    await trio.sleep(0.5)
    scene.score, scene.gravity = 7, (0, 7)
    await trio.sleep(1)
    assert ([await tween for tween in tweens], scene.score, tuple(scene.gravity)) == ([False, False], 7, (0, 7))


@in_game
async def test_a_change_in_place_or_to_something_else_is_a_write(scene):
    node = scene.add(Node())
    node.aim, node.fuse = glm.dvec2(0, 0), 0
    tweens = [node.tween("aim", to=(1, 1), seconds=1), node.tween("fuse", to=1, seconds=1)]
    await trio.sleep(0.5)
    node.aim.x, node.fuse = 9, None
    assert ([await tween for tween in tweens], tuple(node.aim), node.fuse) == ([False, False], (9, 0.5), None)


@in_game
async def test_the_newer_of_two_nodes_tweens_of_one_shared_object_wins(scene):
    path = "game.audio.master.volume"
    older = scene.add(Node()).tween(path, to=0, seconds=2)
    newer = scene.add(Node()).tween(path, to=0.5, seconds=1)
    assert (await older, await newer, scene.game.audio.master.volume) == (False, True, 0.5)


@in_game
async def test_an_animation_takes_the_frame_from_a_tween(scene):
    sprite = scene.add(Sprite("sheet.png", frames=4))
    tween = sprite.tween("frame", to=3, seconds=1)
    assert (await sprite.animate([1, 2], loop=False), await tween, sprite.frame) == (True, False, 2)


@in_game
async def test_a_write_to_a_track_that_holds_its_value_lasts_until_the_next_key(scene):
    label = scene.add(Label())
    clip = Clip(label, {"text": {0: "a", 1: "b"}, "size": {0: 10, 1: 10, 2: 20}}).play()
    await trio.sleep(0.5)
    label.text, label.size = "mine", 50
    await trio.sleep(0.25)
    assert (label.text, label.size) == ("mine", 50)
    assert (await clip, label.text, label.size) == (True, "b", 20)


@pytest.mark.parametrize("fps", [7, 60, 1000])
def test_the_time_at_which_a_write_stops_a_tween_depends_on_no_frame(fps):
    async def body(scene):
        hero = scene.add(Hero())
        healing = hero.tween("health", to=2, seconds=1)
        await trio.sleep(0.101)
        hero.health = 0
        await healing
        return scene.time

    assert play(body, fps=fps) == 0.101
