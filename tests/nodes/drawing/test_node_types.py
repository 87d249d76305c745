"""A game's own node type, and what it can paint."""

import math

import numpy as np
import pytest
import trio

from nodes import (
    Clip,
    Label,
    Mesh,
    NineSlice,
    Node,
    Pickable,
    Property,
    Sketch,
    Sprite,
    load_scene,
    pick,
    properties_of,
    register,
    save_scene,
)
from nodes.checks import positive, rgba
from nodes.inspector.edits import Edits
from nodes.scene_files.schema import schema_of
from nodes.ui import click
from reactor import AssetError
from render import Frame, Image, Sheet
from tests.kit import collect, in_game, save_image
from tests.pictures import BLACK, GREEN, RED, at, painted, paintings

NOISE = Image(np.dstack([np.random.default_rng(1).integers(0, 256, (8, 16, 3)), np.full((8, 16), 255)]).astype("u1"))


@register
class Halo(Pickable):
    radius = Property(5, check=positive, changed=Node.queue_repaint, doc="In pixels.")
    color = Property((1, 0, 0), check=rgba, changed=Node.queue_repaint, doc="Its colour.")

    def on_paint(self, canvas):
        canvas.circle((0, 0), self.radius, self.color)

    def local_bounds(self):
        return -self.radius, -self.radius, self.radius, self.radius

    def hit_test(self, point):
        return math.hypot(*point) <= self.radius


class Painting(Node):
    def __init__(self, paint, **options):
        super().__init__(**options)
        self.paint = paint

    def on_paint(self, canvas):
        self.paint(canvas)


def picture_of(scene, node):
    scene.add(node)
    picture = scene.game.screenshot()
    node.destroy()
    return picture


@in_game
async def test_a_games_type_is_checked_drawn_tweened_keyframed_picked_inspected_and_saved(scene, tmp_path):
    with pytest.raises(ValueError, match="radius must be above 0"):
        Halo(radius=-1)
    halo = scene.add(Halo(radius=10, position=(32, 32)))
    assert painted(scene) == (22, 22, 42, 42) and at(scene, 32, 32) == RED
    with pytest.raises(ValueError, match="above 0"):
        halo.tween("radius", to=0, seconds=1)
    Clip(halo, {"color": {0: (1, 0, 0, 1), 0.05: (0, 1, 0, 1)}}).play()
    await halo.tween("radius", to=20, seconds=0.1)
    assert painted(scene) == (12, 12, 52, 52) and at(scene, 32, 32) == GREEN
    assert (pick(scene, (50, 32)), pick(scene, (50, 50))) == (halo, None)
    edits, radius = Edits(), schema_of(halo).properties["radius"]
    assert radius is properties_of(Halo)["radius"] and (radius.given_type, radius.doc) == (float, "In pixels.")
    edits.attach(scene.game.runtime)
    edits.change(halo, radius, 15)
    assert painted(scene) == (17, 17, 47, 47)
    save_scene(halo, tmp_path / "halo.toml")
    again = load_scene(tmp_path / "halo.toml", Halo)
    assert (again.radius, again.color, again.position) == (15, (0, 1, 0, 1), (32, 32))
    clicks = collect(halo.pointer_clicked)
    await click(halo)
    assert [each.point for each in clicks] == [(0, 0)]


@in_game
async def test_a_node_is_painted_again_only_when_it_asks(scene, monkeypatch):
    halo, log = scene.add(Halo(position=(32, 32))), paintings(monkeypatch, Halo)
    scene.game.screenshot()
    halo.x, halo.opacity, halo.radius = 20, 0.5, 5
    scene.game.screenshot()
    assert len(log) == 1
    halo.radius = 6
    scene.game.screenshot()
    assert len(log) == 2


@in_game
async def test_a_painting_runs_out_at_a_time_or_in_the_next_frame(scene):
    times, frames = [], []

    def blink(canvas):
        times.append(scene.game.time)
        canvas.circle((9, 9), 4)
        canvas.repaint_at(scene.game.time + 0.25)

    scene.add(Painting(blink))
    scene.add(Painting(lambda canvas: (frames.append(scene.game.time), canvas.repaint_next_frame())))
    for _ in range(5):
        scene.game.screenshot()
        await trio.sleep(0.1)
    assert times == pytest.approx([0, 0.3]) and frames == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])


@pytest.mark.parametrize(
    "image", [NOISE, Sheet(NOISE, [Frame((0, 0, 4, 4), (0, 0), (9, 9)), Frame((8, 2, 6, 4), (1, 3), (10, 8))])]
)
@pytest.mark.parametrize(("rotation", "scale"), [(0, (1, 1)), (0.6, (3, 2)), (-2, (-2, 4))])
@in_game
async def test_a_painted_frame_looks_as_a_sprite_does(scene, image, rotation, scale):
    cut = {"frame": 1, "frames": 2 if image is NOISE else 1}
    sprite = Sprite(image, position=(30, 28), rotation=rotation, scale=scale, tint=(1, 0.5, 1), **cut)
    size = None if scale == (1, 1) else sprite.size * scale
    own = Painting(lambda canvas: canvas.image(image, (30, 28), size, rotation=rotation, color=(1, 0.5, 1), **cut))
    expected = picture_of(scene, sprite)
    assert expected[..., :3].any() and abs(picture_of(scene, own).astype(int) - expected).max() <= 1


@in_game
async def test_painted_text_looks_as_a_label_does(scene):
    options = {"size": 14, "anchor": "center", "width": 50}
    own = Painting(lambda canvas: canvas.text("Two short lines", (32, 30), (1, 1, 0, 0.5), **options))
    expected = picture_of(scene, Label("Two short lines", position=(32, 30), color=(1, 1, 0, 0.5), **options))
    assert expected[..., :3].any() and abs(picture_of(scene, own).astype(int) - expected).max() <= 1


@in_game
async def test_figures_and_images_are_drawn_in_the_order_of_the_calls_and_clipped(scene, tmp_path):
    save_image(tmp_path / "white.png", np.full((64, 64, 4), 255))

    def paint(canvas):
        canvas.image(tmp_path / "white.png", (32, 32), color=(1, 0, 0))
        canvas.rectangle((42, 32), (64, 64), (0, 1, 0))
        canvas.image(Image.WHITE, (52, 32), (64, 64), color=(1, 0, 0))
        canvas.rectangle((62, 32), (64, 64), (0, 1, 0))
        canvas.image(Image.WHITE, (72, 32), (64, 64), color=(1, 0, 0))
        canvas.clip((0, 0, 50, 64))

    scene.add(Painting(paint))
    assert [at(scene, x, 32) for x in range(5, 64, 10)] == [RED, GREEN, RED, GREEN, RED, BLACK]


@pytest.mark.parametrize(
    ("paint", "error", "message"),
    [
        (lambda canvas: canvas.image("nothing.png"), AssetError, "nothing.png"),
        (lambda canvas: canvas.image(None), TypeError, "an image is"),
        (lambda canvas: canvas.image(NOISE, frames=2, frame=2), IndexError, "no frame 2"),
        (lambda canvas: canvas.image(NOISE, frames=3), AssetError, "Check `frames`"),
        (lambda canvas: canvas.image(NOISE, (0, math.nan)), ValueError, "center"),
        (lambda canvas: canvas.image(NOISE, filter="cubic"), ValueError, "filter must be"),
        (lambda canvas: canvas.text("a", anchor="centre"), ValueError, "center"),
        (lambda canvas: canvas.text("a", color=(255, 0, 0)), ValueError, "not to 255"),
        (lambda canvas: canvas.circle((0, 0), -1), ValueError, "negative"),
        (lambda canvas: canvas.clip((0, 0, 9)), ValueError, "left, top, right, bottom"),
        (lambda canvas: canvas.repaint_at("soon"), TypeError, "time"),
    ],
)
@in_game
async def test_a_bad_argument_is_named(scene, paint, error, message):
    scene.add(Painting(paint))
    with pytest.raises(error, match=message):
        scene.game.screenshot()


@in_game
async def test_a_canvas_that_is_kept_refuses_to_draw_and_a_painting_cannot_destroy_its_node(scene):
    kept = []
    scene.add(Painting(kept.append))
    scene.game.screenshot()
    with pytest.raises(RuntimeError, match="only during on_paint"):
        kept[0].circle((0, 0), 5)
    doomed = scene.add(Painting(lambda canvas: doomed.destroy()))
    with pytest.raises(RuntimeError, match="must only draw"):
        scene.game.screenshot()


@pytest.mark.parametrize(
    ("draw", "bounds"),
    [
        (lambda s: None, None),
        (lambda s: s.circle([(0, 0), (20, 5)], [10, 2]), (-10, -10, 22, 10)),
        (lambda s: s.line((0, 0), (30, 40), width=4), (-2, -2, 32, 42)),
        (lambda s: s.rectangle((5, 0), (40, 20), rotation=math.pi / 2), (-5, -20, 15, 20)),
        (lambda s: s.polygon([(0, 0), (9, 1), (4, 7)]), (0, 0, 9, 7)),
    ],
)
def test_a_sketchs_bounds_are_those_of_its_figures(draw, bounds):
    draw(sketch := Sketch())
    assert sketch.local_bounds() == (bounds and pytest.approx(bounds))


def test_the_other_drawn_nodes_have_bounds():
    assert NineSlice(NOISE, (40, 20), 2).local_bounds() == (-20, -10, 20, 10)
    assert Mesh([(1, 2), (9, 2), (5, -3)]).local_bounds() == (1, -3, 9, 2)
    width, height = (label := Label("Hi\nthere", anchor="center")).extent
    assert label.local_bounds() == pytest.approx((-width / 2, -height / 2, width / 2, height / 2))


def test_listening_to_a_pickable_that_is_nowhere_is_an_error():
    class Water(Pickable):
        def on_paint(self, canvas):
            canvas.circle((0, 0), 9)

    with pytest.raises(TypeError, match="over a Water: give its class `local_bounds` or `hit_test`"):
        Water().pointer_clicked.connect(print)


def test_a_hook_that_is_async_is_told_to_be_plain():
    with pytest.raises(TypeError, match=r"Water\.on_paint is a plain hook"):

        class Water(Node):
            async def on_paint(self, canvas): ...


def test_an_aseprite_sheet_is_not_taken_for_a_damaged_image():
    with pytest.raises(TypeError, match="is a sheet of frames, and this takes one whole image"):
        NineSlice("hero.json", (40, 20), 2)
