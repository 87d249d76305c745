"""Layers, y-sorting, blends, filters and the ways to place an image."""

import gc
import random
import tracemalloc

import moderngl
import numpy as np
import pytest
import trio

from nodes import Body, Camera, Layer, Mesh, NavGrid, NineSlice, Node, Overlay, Pattern, RenderTarget, Sketch, Sprite
from nodes.drawing.game_renderer import GameRenderer
from physics import Circle
from reactor import AssetError
from render import Frame, Image, Sheet, quad_rows
from tests.kit import in_game, play, save_image
from tests.pictures import BLACK, BLUE, GREEN, RED, WHITE, at, draw_calls, painted, paintings, renderer


def image_of(rows):
    pixels = np.array(rows, np.uint8)
    return Image(np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)]))


@in_game
async def test_sprites_of_any_texture_are_ordered_by_their_feet(scene):
    layer = scene.add(Node(y_sort=True))
    blue = layer.add(Sprite("blue.png", pivot=(0.5, 1), position=(30, 41)))
    red = layer.add(Sprite("red.png", pivot=(0.5, 1), position=(30, 40)))
    assert at(scene, 30, 32) == BLUE
    for y, front in (42, RED), (40, BLUE), (41, RED), (40.5, BLUE):  # a tie keeps the tree's order
        red.y = y
        assert (at(scene, 30, 32), draw_calls(scene)) == (front, 1)
    red.sort_offset = 1
    assert at(scene, 30, 32) == RED
    blue.z = 1
    assert at(scene, 30, 32) == BLUE


@in_game
async def test_a_child_is_sorted_with_its_parent_unless_that_is_y_sorted_too(scene):
    layer = scene.add(Node(y_sort=True))
    group = layer.add(Node(position=(30, 0)))
    group.add(Sprite("red.png", position=(0, 34)))
    layer.add(Sprite("blue.png", position=(30, 30)))
    assert at(scene, 30, 32) == BLUE
    group.y_sort = True
    assert at(scene, 30, 32) == RED


@in_game
async def test_a_moving_body_is_sorted_where_it_is(scene):
    scene.y_sort = True
    scene.add(Body(Circle(1), position=(30, 26), velocity=(0, 8))).add(Sprite("red.png"))
    scene.add(Sprite("blue.png", position=(30, 30)))
    assert at(scene, 30, 30) == BLUE
    await trio.sleep(0.6)
    assert at(scene, 30, 30) == RED


@in_game
async def test_parts_with_feet_are_sorted_among_a_nodes_siblings(scene):
    class Fence(Node):
        def on_paint(self, canvas):
            for foot, x in (20, 0), (40, 32):
                canvas.quads(quad_rows(x, 0, 64, 0, 0, 64, 0, 0, 0, 0, -2, 0, 0, 1, 0, 1), foot)

    scene.y_sort = True
    scene.add(Sprite("red.png", position=(32, 30), scale=4))
    scene.add(Fence())
    assert (at(scene, 10, 10), at(scene, 40, 10)) == (RED, GREEN)


@in_game
async def test_a_layers_order_beats_z(scene):
    front = scene.add(Layer(order=1))
    front.add(Sprite("red.png", z=-100))
    scene.add(Sprite("blue.png", z=100))
    assert (at(scene, 2, 2), draw_calls(scene)) == (RED, 1)
    front.order = -1
    assert at(scene, 2, 2) == BLUE


@in_game
async def test_parallax_shifts_a_layer_by_a_share_of_the_cameras_move(scene):
    far = scene.add(Layer(parallax=(0.5, 0)))
    far.add(Layer(parallax=0.5)).add(Sprite("red.png", position=(32, 32)))
    assert painted(scene) == (24, 24, 40, 40)
    camera = scene.add(Camera(position=(32, 32)))
    assert painted(scene) == (24, 24, 40, 40)
    camera.position = (72, 5000)
    assert painted(scene) == (14, 24, 30, 40)


@pytest.mark.parametrize(
    ("blend", "expected"),
    [("normal", (153, 102, 51)), ("add", (204, 153, 102)), ("multiply", (92, 71, 51)), ("screen", (163, 133, 102))],
)
def test_blends_mix_as_their_formulas_say(assets, blend, expected):
    async def look(scene):
        scene.add(Node(blend=blend)).add(Sprite("white.png", tint=(0.8, 0.4, 0), opacity=0.5))
        scene.add(Sprite("red.png", position=(40, 40)))
        return at(scene, 2, 2), at(scene, 40, 40), draw_calls(scene)

    mixed, other, calls = play(look, folder=assets, background=(0.4, 0.4, 0.4))
    assert (mixed, other, calls) == (pytest.approx(expected, abs=1), RED, 1 if blend in ("normal", "add") else 2)


def test_bad_choices_name_the_good_ones():
    with pytest.raises(ValueError, match='did you mean "multiply"'):
        Node(blend="multipy")
    with pytest.raises(ValueError, match='"linear", "nearest" or "mipmap"'):
        Sprite("red.png", filter="smooth")
    with pytest.raises(TypeError, match="material must be a shader"):
        Node(material="wood")


@in_game
async def test_flips_mirror_about_the_pivot_and_leave_children_alone(scene):
    sprite = scene.add(Sprite(image_of([[RED, GREEN], [BLUE, WHITE]]), filter="nearest", pivot=(0, 0), scale=8))
    sprite.position = (32, 32)
    assert (painted(scene), at(scene, 34, 34), at(scene, 46, 34)) == ((32, 32, 48, 48), RED, GREEN)
    sprite.flip_x = True
    assert (painted(scene), at(scene, 30, 34), at(scene, 18, 46)) == ((16, 32, 32, 48), RED, WHITE)
    sprite.flip_y = True
    sprite.add(Sprite("green.png", position=(2, 2), scale=0.125))
    assert (at(scene, 30, 30), at(scene, 30, 18), at(scene, 48, 48)) == (RED, BLUE, GREEN)


@in_game
async def test_a_trimmed_frame_keeps_its_place_in_the_whole(scene):
    sheet = Sheet(image_of(np.full((4, 8, 3), 255)), (Frame((2, 0, 4, 4), (12, 2), (20, 10)),))
    sprite = scene.add(Sprite(sheet, position=(30, 30)))
    assert (sprite.size, painted(scene)) == ((20, 10), (32, 27, 36, 31))
    sprite.flip_x = True
    assert painted(scene) == (24, 27, 28, 31)
    with pytest.raises(ValueError, match="frame 0 lies outside"):
        Sheet(sheet.image, (Frame((6, 0, 4, 4), (0, 0), (4, 4)),))


@pytest.mark.parametrize("filter", ["linear", "nearest", "mipmap"])
@in_game
async def test_tiles_cut_from_a_sheet_fill_the_view_with_no_seam_or_bleed(scene, filter):
    pixels = np.full((48, 48, 3), (255, 0, 255))
    pixels[16:32, 16:32] = GREEN
    sheet, camera = image_of(pixels), scene.add(Camera())
    for cell in np.ndindex(15, 15):
        scene.add(Sprite(sheet, frames=(3, 3), frame=4, filter=filter, position=(np.array(cell) - 7) * 16))
    for camera.zoom in (0.3, 1, 1.5, 2.37):
        for offset in (0, 0.25, 0.5):
            camera.position = (offset, offset)
            assert (scene.game.screenshot()[..., :3] == GREEN).all()


@pytest.mark.parametrize("scale", [0.4, 0.13, 0.03])
@in_game
async def test_mipmaps_average_what_is_too_fine_to_show(scene, scale):
    noise = np.repeat(np.random.default_rng(1).integers(0, 2, (301, 333, 1)) * 255, 3, axis=2)
    sprite = scene.add(Sprite(image_of(noise), position=(32, 32), scale=scale))
    rough = scene.game.screenshot()[29:35, 29:35, 0]
    sprite.filter = "mipmap"
    smooth = scene.game.screenshot()[29:35, 29:35, 0]
    assert smooth.mean() == pytest.approx(127.5, abs=12)
    assert smooth.std() < 127.5 * scale * 1.3 < rough.std()


@in_game
async def test_mipmaps_keep_an_images_layout(scene):
    quarters = np.kron([[RED, GREEN], [BLUE, WHITE]], np.ones((200, 200, 1)))
    scene.add(Sprite(image_of(quarters), filter="mipmap", position=(32, 32), scale=0.1))
    assert [at(scene, x, y) for y in (13, 50) for x in (13, 50)] == [RED, GREEN, BLUE, WHITE]


@in_game
async def test_a_variant_is_chosen_by_zoom_and_drawn_at_the_same_size(scene, monkeypatch):
    camera, repainted = scene.add(Camera()), paintings(monkeypatch, Sprite)
    scene.add(Sprite("red.png", scale=4, variants={0.25: image_of([[BLUE]]), 0.5: "green.png"}))
    for camera.zoom, colour in (0.75, RED), (0.625, RED), (0.5, GREEN), (0.375, GREEN), (0.25, BLUE), (1, RED):
        assert (at(scene, 32, 32), painted(scene)[0]) == (colour, 32 - 32 * camera.zoom)
    assert len(repainted) == 4


@in_game
async def test_a_nine_slice_keeps_its_corners_at_any_size(scene):
    pixels = np.kron([[RED, GREEN, RED], [BLUE, WHITE, BLUE], [RED, GREEN, RED]], np.ones((4, 4, 1)))
    panel = scene.add(NineSlice(image_of(pixels), (60, 20), 4, position=(32, 32)))
    expected = np.repeat(np.repeat(pixels[::4, ::4], (4, 12, 4), axis=0), (4, 52, 4), axis=1)
    np.testing.assert_array_equal(scene.game.screenshot()[22:42, 2:62, :3], expected)
    panel.size = (4, 20)
    assert (painted(scene), at(scene, 32, 32)) == ((30, 22, 34, 42), BLUE)
    with pytest.raises(AssetError, match="leaves no middle"):
        NineSlice("red.png", (40, 40), 8)


@in_game
async def test_a_pattern_fills_the_view_wherever_the_camera_goes(scene, monkeypatch):
    repainted, camera = paintings(monkeypatch, Pattern), scene.add(Camera(position=(32, 32)))
    scene.add(Layer(parallax=0.5)).add(Pattern("sheet.png", repeat="x", position=(0, 8)))
    assert (painted(scene), at(scene, 20, 10)) == ((0, 8, 64, 24), GREEN)
    camera.x += 4
    assert (at(scene, 15, 10), len(repainted)) == (GREEN, 1)
    camera.x = 32 + 2 * (64 * 100_000 + 16)
    assert (painted(scene), at(scene, 20, 10)) == ((0, 8, 64, 24), BLUE)


@in_game
async def test_a_mesh_blends_its_corners_colours_and_maps_an_image(scene):
    square = [(0, 0), (64, 0), (64, 64), (0, 64)]
    mesh = scene.add(Mesh(square, [(0, 1, 2), (0, 2, 3)], colors=[(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]))
    ramp = (np.arange(64) + 0.5) / 64 * 255
    np.testing.assert_allclose(scene.game.screenshot()[..., :2], np.dstack(np.meshgrid(ramp, ramp)), atol=1)
    mesh.vertices, mesh.colors = mesh.vertices / 2, (1, 1, 1)
    assert painted(scene) == (0, 0, 32, 32)
    scene.add(Mesh(square, [0, 1, 2, 0, 2, 3], image="sheet.png", opacity=0.5, position=(0, 32)))
    assert [at(scene, x, 50) for x in (8, 24)] == [pytest.approx(c, abs=1) for c in ((128, 0, 0), (0, 128, 0))]


def test_a_bad_mesh_is_refused_and_its_arrays_cannot_be_changed_unseen():
    mesh = Mesh([(0, 0), (1, 0), (0, 1)])
    for name, value, message in (
        ("indices", [0, 1, 3], "from 0 to 2"),
        ("indices", [0, 1], "multiple of three"),
        ("vertices", [(0, 0)], "3 pairs"),
        ("uvs", [(0, np.nan)] * 3, "finite"),
        ("colors", (255, 0, 0), "not to 255"),
    ):
        with pytest.raises(ValueError, match=message):
            setattr(mesh, name, value)
    with pytest.raises(ValueError, match="read-only"):
        mesh.vertices[0] = (5, 5)


@in_game
async def test_a_window_clips_all_below_it_and_windows_nest(scene):
    class Window(Node):
        window = (0, 0, 30, 30)

        def on_paint(self, canvas):
            if self.window:
                canvas.clip(self.window)

    outer = scene.add(Window(position=(10, 10)))
    inner = outer.add(Window(position=(-5, 10)))
    inner.add(Sprite("red.png", scale=20))
    assert painted(scene) == (10, 20, 35, 40)
    inner.window = None
    inner.queue_repaint()
    assert painted(scene) == (10, 10, 40, 40)
    scene.add(Sprite("red.png", position=(56, 56)))
    assert painted(scene) == (10, 10, 64, 64)


@in_game
async def test_an_animation_off_screen_paints_each_frame_once_and_is_right_when_it_is_seen(scene, monkeypatch):
    repainted, camera = paintings(monkeypatch, Sprite), scene.add(Camera())
    scene.add(Sprite("sheet.png", frames=4, position=(5000, 0))).animate(fps=10)
    for _ in range(6):
        assert at(scene, 32, 32) == BLACK
        await trio.sleep(0.1)
    camera.x = 5000
    assert (at(scene, 32, 32), len(repainted)) == (BLUE, 4)


@in_game
async def test_far_from_the_origin_nothing_loses_precision(scene):
    scene.add(Camera(position=(1e9, -1e9)))
    scene.add(Sprite("red.png", position=(1e9 + 3, -1e9 - 1)))
    assert painted(scene) == (27, 23, 43, 39)


@in_game
async def test_a_game_that_keeps_making_images_has_a_bounded_atlas(scene, monkeypatch):
    monkeypatch.setattr("render.atlas.SLACK", 5_000)
    scene.add(Sprite("green.png", position=(50, 50)))
    sprite = scene.add(Sprite("red.png"))
    for shade in range(100):
        sprite.image = image_of(np.full((20, 20, 3), shade))
        assert (at(scene, 2, 2), at(scene, 50, 50)) == ((shade,) * 3, GREEN)
        assert len(renderer(scene).atlas) < 20


@in_game
async def test_destroyed_nodes_leave_nothing_behind_even_with_no_collector(scene, monkeypatch):
    def churn():
        for _ in range(10):
            nodes = [scene.add(Sprite("sheet.png", frames=4, blend="add")) for _ in range(20)]
            nodes += [scene.add(Mesh([(0, 0), (9, 0), (0, 9)])), scene.add(RenderTarget((8, 8)))]
            scene.game.screenshot()
            for node in nodes:
                node.destroy()
        scene.game.screenshot()
        objects = sum(type(each).__name__ in ("Row", "Sprite", "Mesh", "Style") for each in gc.get_objects())
        return objects, sum(not isinstance(each.mglo, moderngl.InvalidObject) for each in made)

    made = []
    for kind in ("buffer", "texture", "texture_array", "framebuffer", "vertex_array", "program"):
        make = getattr(moderngl.Context, kind)
        monkeypatch.setattr(moderngl.Context, kind, lambda *a, make=make, **k: made.append(make(*a, **k)) or made[-1])

    gc.disable()
    try:
        before, after = churn(), churn()
    finally:
        gc.enable()
    assert after == before


@in_game
async def test_arrays_that_are_handed_to_compiled_code_are_freed(scene):
    sketch, points = scene.add(Sketch(position=(900, 0))), np.zeros((400, 2))
    for _ in range(400):
        scene.add(Sprite("red.png", position=(900, 0))).tween("y", to=1, seconds=99)
    sizes = []
    tracemalloc.start()
    for _ in range(8):
        sketch.clear()
        sketch.circle(points, 1)
        NavGrid(np.zeros((8, 8), bool)).flow([(5, 5)]).directions(points)
        scene.game.screenshot()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[2] < 10_000


@pytest.mark.parametrize("seed", range(6))
def test_after_any_changes_the_picture_is_that_of_a_fresh_painter(assets, seed):
    choose = random.Random(seed)
    makers = [
        *(lambda name=name: Sprite(f"{name}.png") for name in ("red", "green", "blue")),
        lambda: Body(Circle(2), velocity=(choose.uniform(-99, 99), 20), angular_velocity=2),
        lambda: Layer(order=choose.randint(-1, 1), parallax=choose.choice([1, 0.5])),
        lambda: Mesh([(0, 0), (20, 0), (0, 20)]),
        lambda: RenderTarget((30, 30)),
        lambda: Pattern("sheet.png", repeat="x", opacity=0.5),
        Overlay,
        Sketch,
    ]
    changes = {
        "position": lambda: (choose.choice([0, 0, 0, 90]) + choose.randint(-9, 9), choose.randint(-2, 2) * 4),
        "rotation": lambda: choose.uniform(-1, 1),
        "opacity": lambda: choose.uniform(0.5, 1),
        "z": lambda: choose.randint(-1, 1),
        "visible": lambda: choose.random() < 0.8,
        "enabled": lambda: choose.random() < 0.8,
        "y_sort": lambda: choose.random() < 0.5,
        "blend": lambda: choose.choice([None, "add", "multiply"]),
    }

    def change(root):
        node, other, roll = choose.choice(list(root.walk())), choose.choice(list(root.walk())), choose.random()
        if roll < 0.3 or node is root:
            child = node.add(choose.choice(makers)())
            if isinstance(child, Sketch):
                child.circle((0, 0), 7)
        elif roll < 0.33:
            node.destroy()
        elif roll < 0.38 and other not in node.walk():
            node.reparent(other, keep_world=False)
        elif roll < 0.5:
            node.tween(name := choose.choice(["position", "rotation", "opacity"]), to=changes[name](), seconds=0.2)
        elif roll < 0.55:
            node.resume() if node.paused else node.pause()
        else:
            setattr(node, name := choose.choice([*changes, "position", "position"]), changes[name]())

    async def compare(scene):
        root, camera = scene.add(Node(position=(20, 20))), scene.add(Camera(position=(32, 32)))
        for _ in range(12):
            for _ in range(8):
                for _ in range(choose.randint(0, 3)):
                    change(root)
                camera.x += choose.uniform(-5, 6)
                await trio.sleep(0.03)
                kept = scene.game.screenshot()
            for node in scene.walk():
                scene._renderer_.forget(node)
            scene.game.services[GameRenderer].scene_ended(scene)
            assert (np.abs(scene.game.screenshot().astype(int) - kept).max(axis=2) > 2).sum() <= 2

    play(compare, folder=assets)


def test_a_palette_a_grey_and_a_sixteen_bit_image_are_drawn_in_their_colours(tmp_path):
    from PIL import Image as Picture

    palette = Picture.new("P", (8, 8), 1)
    palette.putpalette([0, 0, 0, 200, 100, 50])
    palette.save(tmp_path / "palette.png", transparency=0)
    save_image(tmp_path / "grey.png", np.full((8, 8), 90))
    Picture.fromarray(np.full((8, 8), 0x8000, np.uint16)).save(tmp_path / "deep.png")
    Picture.new("1", (8_193, 1)).save(tmp_path / "wide.png")

    async def look(scene):
        for x, name in enumerate(["palette", "grey", "deep"]):
            scene.add(Sprite(f"{name}.png", position=(10 * x + 4, 4)))
        with pytest.raises(AssetError, match=r"wide\.png.*8,192 pixels"):
            Sprite("wide.png")
        return [at(scene, 10 * x + 4, 4) for x in range(3)]

    assert play(look, folder=tmp_path) == [(200, 100, 50), (90, 90, 90), (128, 128, 128)]
