"""Many sprites from arrays, against the same sprites as nodes."""

import random

import numpy as np
import pytest
import trio
from librt.vecs import vec
from mypy_extensions import i64

from nodes import AmbientLight, Body, Camera, Layer, Node, Sprite, SpriteBatch
from physics import Circle
from render import Frame, Image, Sheet
from render.tree.sorting import sort_by_key
from tests.kit import in_game
from tests.pictures import BLACK, BLUE, GREEN, RED, at, draw_calls

NOISE = np.dstack([np.random.default_rng(1).integers(0, 256, (8, 16, 3)), np.full((8, 16), 255)]).astype(np.uint8)
TRIMMED = Sheet(Image(NOISE), (Frame((0, 0, 8, 8), (0, 0), (8, 8)), Frame((9, 1, 5, 6), (3, 2), (10, 9))))


class Many(Node):
    def __init__(self, image, positions, options=None, **arrays):
        super().__init__(**options or {})
        self.image, self.positions, self.arrays = image, positions, arrays

    def on_paint(self, canvas):
        canvas.sprites(self.image, self.positions, **self.arrays)


def picture_of(scene, node):
    picture = scene.add(node).game.screenshot().astype(int)
    node.destroy()
    return picture


@pytest.mark.parametrize("filter", ["linear", "nearest", "mipmap"])
@pytest.mark.parametrize(("image", "frames"), [(Image(NOISE), 2), (Image(NOISE, density=2), 2), (TRIMMED, 1)])
@in_game
async def test_arrays_draw_what_a_sprite_for_each_row_draws(scene, image, frames, filter):
    dice, count = np.random.default_rng(2), 40
    places, frame, flip_x = dice.uniform(-30, 70, (count, 2)), dice.integers(0, 2, count), dice.random(count) < 0.5
    rotation, scale, color = dice.uniform(0, 6, count), dice.uniform(0.3, 3, count), dice.random((count, 4))
    look = {"frames": frames, "pivot": (0.25, 1), "filter": filter}
    whole = {"position": (9, 4), "rotation": 0.3, "scale": (1.2, 0.8), "tint": (1, 0.5, 1), "opacity": 0.9}
    twin = Node(**whole)
    for k in range(count):
        sprite = twin.add(Sprite(image, position=places[k], frame=int(frame[k]), flip_x=flip_x[k], **look))
        sprite.rotation, sprite.scale, sprite.tint, sprite.opacity = rotation[k], scale[k], color[k, :3], color[k, 3]
    many = Many(image, places, whole, frame=frame, rotation=rotation, scale=scale, color=color, flip_x=flip_x, **look)
    expected = picture_of(scene, twin)
    assert expected[..., :3].any()
    assert abs(picture_of(scene, many) - expected).max() <= 1


@pytest.mark.parametrize("seed", range(4))
@in_game
async def test_sprites_are_sorted_among_siblings_and_other_batches_as_nodes_are(scene, seed):
    """Whole ys make many ties, which the order of the tree breaks."""
    dice, real, twin, pairs = np.random.default_rng(seed), Node(y_sort=True), Node(y_sort=True), []
    for index in range(12):
        count = 1 if index % 3 else 25
        places, colors = dice.integers(20, 44, (count, 2)), dice.random((count, 3))
        options = {"z": float(seed == 3 and dice.random() < 0.5), "position": (0, int(dice.integers(-3, 3)))}
        offset, group = int(dice.integers(4)), twin.add(Node(y_sort=True, **options))
        for place, color in zip(places, colors, strict=True):
            group.add(Sprite("white.png", position=place, tint=color, sort_offset=offset))
        if count > 1:
            own = Many("white.png", places, options | {"sort_offset": offset}, color=colors)
        else:
            own = Node(y_sort=True, **options)
            own.add(Sprite("white.png", position=places[0], tint=colors[0], sort_offset=offset))
        pairs.append((real.add(own), group))
    scene.add(real), scene.add(twin)
    pictures = []
    for root in real, twin:
        real.visible, twin.visible = root is real, root is twin
        steps = np.random.default_rng(seed)
        for _ in range(10):
            pairs[steps.integers(12)][root is twin].y += int(steps.integers(-6, 7))
            pictures.append(scene.game.screenshot())
        assert draw_calls(scene) == 1
    assert np.array_equal(pictures[:10], pictures[10:])


@in_game
async def test_sprites_keep_their_own_order_until_their_node_is_y_sorted(scene):
    many = scene.add(Many("white.png", [(30, 32), (30, 30)], color=[(1, 0, 0), (0, 0, 1)]))
    assert at(scene, 30, 31) == BLUE
    many.y_sort = True
    assert at(scene, 30, 31) == RED
    many.positions = [(30, 29), (30, 30)]
    many.queue_repaint()
    assert at(scene, 30, 31) == BLUE
    many.visible = False
    assert at(scene, 30, 31) == BLACK
    many.visible, many.positions, many.arrays = True, [], {}
    many.queue_repaint()
    assert at(scene, 30, 31) == BLACK


@in_game
async def test_the_children_of_a_node_with_sprites_are_sorted_with_that_node(scene):
    scene.y_sort = True
    scene.add(Many("red.png", [(10, 10)])).add(Sprite("green.png", position=(30, 34)))
    blue = scene.add(Sprite("blue.png", position=(30, 30)))
    assert (at(scene, 30, 32), at(scene, 10, 10)) == (BLUE, RED)
    blue.destroy()
    assert at(scene, 30, 32) == GREEN


@pytest.mark.parametrize("y_sort", [False, True])
@in_game
async def test_sprites_come_into_view_with_a_camera_a_layer_or_a_body(scene, y_sort):
    scene.y_sort, camera = y_sort, scene.add(Camera())
    scene.add(Many("red.png", [(0, 0), (1000, 0)]))
    scene.add(Layer(parallax=0.5, parallax_origin=(0, 0), y_sort=y_sort)).add(Many("blue.png", [(1000, 0)]))
    scene.add(Body(Circle(1), position=(3000, 0), velocity=(0, 500))).add(Many("green.png", [(0, -500), (0, 0)]))
    for camera.x, color in (0, RED), (500, BLACK), (1000, RED), (2000, BLUE), (3000, GREEN):
        assert at(scene, 32, 32) == color
    await trio.sleep(0.5)
    assert at(scene, 32, 32) == BLACK
    await trio.sleep(0.5)
    assert at(scene, 32, 32) == GREEN


@in_game
async def test_each_sprite_flashes_by_itself_and_is_lit(scene):
    scene.add(Many("red.png", [(10, 10), (30, 10), (50, 10)], flash=[0, 0.2, 1]))
    assert [at(scene, x, 10) for x in (10, 30, 50)] == [RED, (255, 51, 51), (255, 255, 255)]
    assert draw_calls(scene) == 1
    scene.add(AmbientLight((0.2, 0.2, 0.2)))
    assert at(scene, 10, 10) == (51, 0, 0)


@pytest.mark.parametrize(
    ("arrays", "error", "message"),
    [
        ({"positions": [1, 2, 3]}, ValueError, "n by 2"),
        ({"positions": [(0, np.nan)]}, ValueError, "positions must be finite"),
        ({"rotation": [1, 2, 3]}, ValueError, "rotation must be one value, or one for each of 2"),
        ({"frame": [0, 1]}, IndexError, "no frame 1"),
        ({"frame": 0.5}, ValueError, "whole numbers"),
        ({"color": (255, 0, 0)}, ValueError, "0 to 1"),
        ({"scale": "big"}, TypeError, "scale must be numbers"),
    ],
)
@in_game
async def test_a_bad_array_is_named(scene, arrays, error, message):
    scene.add(Many("red.png", **{"positions": [(0, 0), (1, 1)]} | arrays))
    with pytest.raises(error, match=message):
        scene.game.screenshot()


@pytest.mark.parametrize("spread", [lambda x: x, round, lambda x: 2.0**x, lambda x: 1e-300 * x, lambda x: 0.0])
def test_the_bucket_sort_is_stable_however_the_keys_are_spread(spread):
    dice = random.Random(1)
    keys = [float(spread(dice.uniform(-90, 90))) for _ in range(700)]
    sort_by_key(vec[float](keys), order := vec[i64](range(700)))
    assert list(order) == sorted(range(700), key=keys.__getitem__)


@in_game
async def test_a_sprite_batch_shows_what_is_assigned_to_its_arrays_or_written_into_them(scene):
    batch = scene.add(SpriteBatch("white.png", [(10, 10), (30, 10)], tints=(1, 0, 0)))
    assert (at(scene, 10, 10), at(scene, 30, 10)) == (RED, RED)
    batch.tints[1] = 0, 0, 1, 1
    assert (at(scene, 10, 10), at(scene, 30, 10)) == (RED, BLUE)
    batch.positions += (0, 30)
    assert (at(scene, 10, 10), at(scene, 30, 40)) == (BLACK, BLUE)
    batch.positions = [*batch.positions, (50, 40)]
    assert [at(scene, x, 40) for x in (10, 30, 50)] == [RED, BLUE, RED]
    with pytest.raises(ValueError, match="one for each of 3 sprites"):
        batch.scales = [1, 2]
    batch.positions = batch.positions[:1]
    assert (batch.scales.tolist(), batch.tints.tolist(), at(scene, 30, 40)) == ([1], [[1, 0, 0, 1]], BLACK)


@in_game
async def test_a_sprite_batch_that_starts_empty_keeps_its_values_for_later(scene):
    batch = scene.add(SpriteBatch("white.png", tints=(0, 1, 0), scales=2))
    assert at(scene, 30, 30) == BLACK
    batch.positions = [(30, 30)]
    assert (at(scene, 30, 30), batch.scales.tolist()) == (GREEN, [2])


@in_game
async def test_a_snapping_camera_shifts_the_sprites_below_its_hero_as_it_does_nodes(scene):
    def picture(make):
        root = Node(y_sort=True)
        root.add(Many("blue.png", [(0, -15), (20, 0), (0, 15)]))
        hero = root.add(Node(position=(10.4, 0.4), y_sort=True))
        make(hero)
        hero.add(Camera(snap=True))
        return picture_of(scene, root)

    places = [(-5, -9), (5, 9)]
    expected = picture(lambda hero: [hero.add(Sprite("red.png", position=place)) for place in places])
    assert np.array_equal(picture(lambda hero: hero.add(Many("red.png", places))), expected)


@in_game
async def test_a_batch_refuses_a_missing_frame_before_anything_is_drawn(scene):
    with pytest.raises(IndexError, match="no frame 2"):
        scene.add(SpriteBatch(TRIMMED, [(0, 0)], frame_numbers=2))
    batch = scene.add(SpriteBatch(TRIMMED, [(0, 0), (9, 9)], frame_numbers=1))
    with pytest.raises(IndexError, match="no frame -1"):
        batch.frame_numbers = [0, -1]
    assert batch.frame_numbers.tolist() == [1, 1]


@in_game
async def test_a_fade_in_place_may_overshoot(scene):
    batch = scene.add(SpriteBatch(Image(np.full((8, 8, 4), 255, np.uint8)), [(10, 10), (30, 30)], tints=(1, 0, 0)))
    batch.tints[0, 3] -= 1.1
    assert (at(scene, 10, 10), at(scene, 30, 30)) == (BLACK, RED)
