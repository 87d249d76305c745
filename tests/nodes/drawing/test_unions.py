"""A figure of many parts paints each pixel once."""

import math

import numpy as np
import pytest
import shapely
import trio

from nodes import AmbientLight, Camera, LiveSketch, Material, Node, RenderTarget, Sketch, Sprite
from physics import Box, Capsule, Chain, Circle, Compound
from render import unions
from tests.kit import in_game
from tests.pictures import draw_calls

PIXELS = shapely.points(*(np.mgrid[:64, :64] + 0.5)[::-1])
KNOT = [(8, 10), (55, 48), (54, 47), (52, 12), (52, 12), (10, 52), (30, 30), (31, 8)]
HALF = (1, 1, 1, 0.5)
FADE = "vec4 shade(vec4 color, vec2 uv) { return vec4(color.rgb, 0.5 * color.a); }"


def red(scene):
    return scene.game.screenshot()[..., 0] / 255


def coverage(points, width):
    """Of each pixel by a stroke, from its distance to the nearest point of the line."""
    away = shapely.distance(shapely.LineString(points), PIXELS)
    return np.clip(width / 2 - away + 0.5, 0, 1) - np.clip(0.5 - width / 2 - away, 0, 1)


def assert_near(picture, expected):
    np.testing.assert_allclose(picture, expected, rtol=0, atol=0.01)


@pytest.mark.parametrize("width", [0, 1, 2.5, 9])
@pytest.mark.parametrize(
    "points",
    [KNOT, [(32 + 20 * math.cos(turn), 32 + 20 * math.sin(turn)) for turn in np.linspace(0, 5, 400)]],
    ids=["knot", "arc of tiny steps"],
)
@in_game
async def test_a_translucent_polyline_is_as_dark_at_its_joints_and_crossings_as_between(scene, points, width):
    scene.add(Sketch()).polyline(points, HALF, width=width, closed=True)
    assert_near(red(scene), 0.5 * coverage([*points, points[0]], width or 1))


@pytest.mark.parametrize("cause", ["opacity", "tween", "add", "screen", "multiply", "material", "light", "target"])
@in_game
async def test_a_stroke_is_even_whatever_lets_the_background_through(scene, cause):
    parent = scene.add(RenderTarget((64, 64)) if cause == "target" else Node())
    sketch, covered = parent.add(Sketch()), coverage(KNOT, 7)
    sketch.polyline(KNOT, (0.5, 0.5, 0.5), width=7)
    assert red(scene).max() == pytest.approx(0.5, abs=0.01)
    expected = 0.25 * covered
    if cause == "tween":
        parent.tween("opacity", to=0, seconds=1)
        await trio.sleep(0.5)
    elif cause in ("add", "screen"):
        parent.blend, expected = cause, 0.5 * covered
    elif cause == "multiply":
        scene.game.background, parent.blend, expected = (1, 1, 1), cause, 1 - 0.5 * covered
    elif cause == "material":
        parent.material = Material(FADE)
    else:
        sketch.opacity = 0.5
    if cause == "light":
        scene.add(AmbientLight((1, 1, 1), energy=0.5))
        expected /= 2
    assert_near(red(scene), expected)


@pytest.mark.parametrize("page_side", [2_048, 1])
@in_game
async def test_strokes_blend_with_each_other_and_with_what_is_drawn_between_them(scene, monkeypatch, page_side):
    monkeypatch.setattr(unions, "PAGE_SIDE", page_side)
    random, expected = np.random.default_rng(1), np.zeros((64, 64))
    for _ in range(12):
        points, grey = random.uniform(-20, 84, 2) + random.uniform(-30, 30, (5, 2)), random.random()
        sketch = scene.add(Sketch())
        sketch.polyline(points, (grey, 0, 0, 0.5), width=5)
        sketch.line(*points[:2] + 9, (1, 0, 0, 0.3), width=3)
        expected += (grey - expected) * 0.5 * coverage(points, 5)
        expected += (1 - expected) * 0.3 * coverage(points[:2] + 9, 3)
    assert_near(red(scene), expected)


@in_game
async def test_a_sprite_between_two_translucent_strokes_is_drawn_in_its_turn(scene):
    scene.add(Sketch()).polyline(KNOT, HALF, width=5)
    scene.add(Sprite("red.png", position=(32, 32), opacity=0.5))
    scene.add(Sketch()).polyline(KNOT, HALF, width=9)
    expected = 0.5 * coverage(KNOT, 5)
    expected[24:40, 24:40] += (1 - expected[24:40, 24:40]) * 0.5
    assert_near(red(scene), expected + (1 - expected) * 0.5 * coverage(KNOT, 9))


@in_game
async def test_a_stroke_stays_even_under_a_camera_that_moves_in_a_part_of_the_picture(scene):
    scene.add(Sketch(position=(5_000, 0))).polyline(KNOT, HALF, width=4)
    camera = scene.add(Camera(position=(5_032, 32), zoom=2, viewport=(16, 8, 40, 48)))
    for camera.rotation, camera.x in (0, 5_032), (0, 5_035), (1, 5_035):
        cos, sin = math.cos(camera.rotation), math.sin(camera.rotation)
        points = 2 * (np.array(KNOT) - (camera.x - 5_000, 32)) @ [(cos, -sin), (sin, cos)] + (36, 32)
        assert_near(red(scene)[8:56, 16:56], 0.5 * coverage(points, 8)[8:56, 16:56])


@in_game
async def test_where_a_fading_trail_crosses_itself_the_stronger_part_shows(scene):
    alphas = np.linspace(0.8, 0, len(KNOT) - 1)

    class Trail(LiveSketch):
        def draw(self):
            self.polyline(KNOT, [(1, 1, 1, alpha) for alpha in alphas], width=6)

    scene.add(Trail())
    assert_near(red(scene), np.max([alpha * coverage(KNOT[i : i + 2], 6) for i, alpha in enumerate(alphas)], axis=0))


@in_game
async def test_opaque_strokes_share_a_draw_call_and_translucent_ones_share_two(scene):
    parent = scene.add(Node())
    for x in range(20):
        parent.add(Sketch(position=(x, 0))).polyline(KNOT)
    scene.add(Sprite("red.png"))
    assert draw_calls(scene) == 1
    parent.opacity = 0.5
    assert draw_calls(scene) == 2 + 1


@pytest.mark.parametrize("width", [0, 1, 3])
@in_game
async def test_an_opaque_curve_of_many_points_is_no_thicker_than_its_width(scene, width):
    angles = np.linspace(0, math.tau, 300)
    scene.add(Sketch()).polyline(32 + 25 * np.column_stack([np.cos(angles), np.sin(angles)]), width=width)
    assert scene.game.screenshot()[..., 0].sum() / 255 == pytest.approx(math.tau * 25 * (width or 1), rel=0.03)


NOTCHED = [(-25, -20), (-1, -20), (0, 18), (1, -20), (25, -20), (25, 22), (-25, 22)]
TEE = shapely.box(-20, -20, 20, -10) | shapely.box(-5, -10, 5, 20)
BAR = shapely.box(-20, -5, 20, 5)


@pytest.mark.parametrize(
    ("draw", "solid"),
    [
        (lambda s: s.polygon(NOTCHED, HALF), shapely.Polygon(NOTCHED)),
        (lambda s: s.shape(Compound(Box(40, 10), Box(10, 40)), HALF), BAR | shapely.box(-5, -20, 5, 20)),
        (lambda s: s.shape(Compound(Box(40, 10).moved((0, -15)), Box(10, 30).moved((0, 5))), HALF), TEE),
        (lambda s: s.shape(Compound(Box(40, 10), Circle(12)), HALF), BAR | shapely.Point(0, 0).buffer(12)),
        (
            lambda s: s.shape(Compound(Capsule(40, 10), Circle(12)), HALF),
            shapely.LineString([(-15, 0), (15, 0)]).buffer(5) | shapely.Point(0, 0).buffer(12),
        ),
        (lambda s: s.shape(Chain(NOTCHED), HALF, line_width=6), shapely.LineString(NOTCHED).buffer(3)),
    ],
    ids=["narrow notch", "crossed boxes", "touching boxes", "box and circle", "capsule and circle", "chain"],
)
@in_game
async def test_a_translucent_shape_of_many_parts_has_no_darker_or_lighter_seams(scene, draw, solid):
    sketch = scene.add(Sketch(position=(32.5, 32.5)))
    draw(sketch)
    for sketch.rotation in 0, 0.3, 2:
        placed = shapely.affinity.translate(shapely.affinity.rotate(solid, sketch.rotation, (0, 0), True), 32.5, 32.5)
        picture = red(scene)
        assert picture.max() < 0.51
        assert_near(picture[shapely.contains(placed.buffer(-1), PIXELS)], 0.5)
        assert picture.sum() == pytest.approx(0.5 * (placed & shapely.box(0, 0, 64, 64)).area, rel=0.02)


@in_game
async def test_a_translucent_stroke_is_cut_off_by_a_window_that_clips_it(scene):
    class Window(Node):
        def on_paint(self, canvas):
            canvas.clip((0, 0, 40, 64))

    scene.add(Window()).add(Sketch()).polyline(KNOT, HALF, width=4)
    assert_near(red(scene), 0.5 * coverage(KNOT, 4) * (np.arange(64) < 40))
