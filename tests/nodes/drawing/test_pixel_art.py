"""Nearest-filtered images keep their texels, and a camera with `snap` shakes neither its subject nor the world."""

import itertools
import math
import random

import numpy as np
import pytest
import trio

from nodes import Body, Camera, Character, Layer, Mesh, NineSlice, Node, Pattern, RenderTarget, Sprite, TileMap, pick
from physics import Box, Circle, Motion
from render import Image
from tests.kit import TICK, play, save_image

SIZE = (96, 64)
NEAREST = {"filter": "nearest"}


def numbered(width, height, mark=1):
    """Red counts the columns, green counts the rows, and blue tells the image from others."""
    rows, columns = np.mgrid[:height, :width]
    return Image(np.dstack(np.broadcast_arrays(20 + 10 * columns, 20 + 10 * rows, mark, 255)).astype(np.uint8))


def cut(picture, mark):
    """The left and top of the box round the pixels that have a mark, and its content."""
    rows, columns = np.nonzero(picture[..., 2] == mark)
    return (columns.min(), rows.min()), picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def enlarged(pixels, times):
    return pixels.repeat(times, axis=0).repeat(times, axis=1)


def check_texels(seed, snap):
    """Twelve sprites of any size, pivot, flip, quarter turn and place, through a camera, at whole scales."""
    dice = random.Random(seed)
    zoom, window, far = dice.choice([1, 2, 3]), dice.choice([1, 2, 3, 5]), dice.choice([0, 1_000, -70_000])

    def fraction():
        return dice.choice([0, 0.5, 0.5, 0.25, 0.5 / zoom / window, 0.5 - 1e-6, 0.5 + 1e-4, dice.random()])

    async def body(scene):
        scene.add(Camera(zoom=zoom, snap=snap, position=(far + fraction(), far + fraction())))
        expected = {}
        for mark, (column, row) in enumerate(itertools.product(range(4), range(3)), 1):
            image = numbered(dice.randint(1, 7), dice.randint(1, 7), mark)
            scale, turns, flip_x, flip_y = dice.randint(1, 2), dice.randrange(4), *dice.choices([False, True], k=2)
            sprite = Sprite(image, flip_x=flip_x, flip_y=flip_y, scale=scale, rotation=turns * math.pi / 2, **NEAREST)
            sprite.pivot = dice.choice([(0.5, 0.5), (0, 0), (0.5, 1), (0.3, 0.9)])
            sprite.position = far + 32 * column - 48 + fraction(), far + 32 * row - 32 + fraction()
            flipped = image.pixels[:: -1 if flip_y else 1, :: -1 if flip_x else 1]
            expected[mark] = enlarged(np.rot90(flipped, -turns), scale * zoom * window)
            scene.add(sprite)
        picture = scene.game.screenshot(scale=window)
        for mark, pixels in expected.items():
            np.testing.assert_array_equal(cut(picture, mark)[1], pixels)

    play(body, size=(131 * zoom, 100 * zoom))


@pytest.mark.parametrize("snap", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_every_texel_has_the_same_size(seed, snap):
    check_texels(seed, snap)


@pytest.mark.parametrize("window", [1, 3])
def test_nine_slices_patterns_and_render_targets_keep_their_texels_between_pixels(window):
    async def body(scene):
        image = numbered(5, 3, 1)
        scene.add(Pattern(image, position=(-7.5, 0.5), **NEAREST))
        scene.add(NineSlice(numbered(7, 7, 2), (13, 9), 3, position=(20, 20), **NEAREST))
        target = scene.add(RenderTarget((9, 7), pixels=1, position=(50.5, 30.5), **NEAREST))
        target.add(Sprite(numbered(9, 7, 3), pivot=(0, 0), **NEAREST))
        picture = scene.game.screenshot(scale=window)
        stretched = numbered(7, 7, 2).pixels.repeat([1, 1, 1, 3, 1, 1, 1], 0).repeat([1, 1, 1, 7, 1, 1, 1], 1)
        np.testing.assert_array_equal(cut(picture, 2)[1], enlarged(stretched, window))
        np.testing.assert_array_equal(cut(picture, 3)[1], enlarged(numbered(9, 7, 3).pixels, window))
        rows, columns = np.mgrid[: 12 * window, : 96 * window]  # a pixel shows the texel that its centre lies in
        rows, columns = ((rows + 0.5) / window - 0.499) // 1 % 3, ((columns + 0.5) / window + 7.501) // 1 % 5
        np.testing.assert_array_equal(picture[: 12 * window], image.pixels[rows.astype(int), columns.astype(int)])

    play(body, size=SIZE)


@pytest.mark.parametrize("snap", [False, True])
def test_a_tile_map_has_no_seam_and_no_uneven_texel_wherever_the_camera_is(tmp_path, snap):
    tile = numbered(5, 5).pixels
    save_image(tmp_path / "tile.png", tile)

    async def body(scene):
        scene.add(TileMap.from_array(np.zeros((3, 5), int), "tile.png", tile_size=5, position=(1_000.5, -3)))
        camera = scene.add(Camera(snap=snap))
        for camera.zoom, window, shift in itertools.product([1, 2], [1, 3], [0, 0.25, 0.5, 1 / 6, 0.497, 0.503]):
            camera.position = 1_012 + shift, 4 + shift
            expected = enlarged(np.tile(tile, (3, 5, 1)), int(camera.zoom) * window)
            np.testing.assert_array_equal(cut(scene.game.screenshot(scale=window), 1)[1], expected)

    play(body, folder=tmp_path)


def test_a_viewport_that_ends_between_pixels_keeps_its_scale():
    async def body(scene):
        scene.add(Sprite(numbered(23, 5), scale=2, **NEAREST))
        scene.add(Camera(viewport=(0, 0, 48.5, 64), position=(9_000, 0)))
        scene.add(Camera(viewport=(48.5, 0, 48.5, 64)))
        np.testing.assert_array_equal(cut(scene.game.screenshot(), 1)[1], enlarged(numbered(23, 5).pixels, 2))

    play(body, size=(97, 64))


def moved_by(how, scene, velocity):
    if how == "character":
        return scene.add(Character(Box(4, 4), velocity=velocity))
    if how == "body":
        return scene.add(Body(Circle(2), velocity=velocity))
    hero = scene.add(Node())

    async def walk():
        while True:
            await (scene.game.tick if how == "script" else scene.game.frame)
            hero.position = velocity[0] * scene.time, velocity[1] * scene.time

    if how == "tween":
        hero.tween("position", to=(100 * velocity[0], 100 * velocity[1]), seconds=100)
    else:
        hero.spawn(walk)
    return hero


async def film(scene, marks, frames, window):
    """For each mark, where it is in each frame. Its pixels may not change."""
    places, looks = [], {}
    for _ in range(frames):
        await scene.game.frame
        for _ in range(3):  # after any script that moves the hero
            await trio.sleep(0)
        picture = scene.game.screenshot(scale=window)
        places.append([cut(picture, mark)[0] for mark in marks])
        for mark in marks:
            np.testing.assert_array_equal(cut(picture, mark)[1], looks.setdefault(mark, cut(picture, mark)[1]))
    return np.array(places).swapaxes(0, 1)


def check_following(how, manner, speed, sides, zoom, window, fps, frames=12):
    async def body(scene):
        hero = moved_by(how, scene, (speed, -0.37 * speed))
        hero.add(Sprite(numbered(*sides, 1), **NEAREST))
        hero.add(Sprite(numbered(2, 3, 2), position=(0.3, -7.2), **NEAREST))
        hero.add(Mesh([(0, 0), (3, 0), (0, 4.3)], colors=(0, 0, 3 / 255), position=(-9.1, 0.2)))
        camera = (hero if manner == "child" else scene).add(Camera(snap=True, zoom=zoom))
        if manner != "child":
            camera.follow(hero.add(Node(position=(1.7, 0))), smoothing=0.03 if manner == "smooth" else 0)
        camera.add(Sprite(numbered(3, 2, 4), position=(0, 12), **NEAREST))
        await trio.sleep(1)
        layer = scene.add(Layer(parallax=0.3, parallax_origin=camera.world_position))
        for mark, parent in enumerate([scene, scene, layer, layer], 5):
            place = camera.world_position + (9.3 + 0.45 * mark, 4.3 * mark - 30)  # noqa: RUF005
            parent.add(Sprite(numbered(3, 2, mark), position=place, z=1, **NEAREST)).x += 12 * (speed > 0) + 8
        return await film(scene, range(1, 9), frames, window)

    steps = np.diff(play(body, size=(113 * zoom, 64 * zoom), fps=fps), axis=1)
    assert not steps[:4].any(), "the hero, or what is below the camera, moves on the screen"
    assert (steps[4] == steps[5]).all() and (steps[6] == steps[7]).all(), "the world is not rigid"
    assert not (steps % window).any(), "it scrolls by a part of a pixel"
    assert (steps[4:] * (speed, -speed) <= 0).all(), "the world steps backwards"
    assert abs(steps[4, :, 0].sum() / window + speed * zoom * (frames - 1) / fps) <= 1 + abs(speed) * zoom * TICK


@pytest.mark.parametrize(
    "case",
    [
        ("character", "rigid", 83, (8, 8), 1, 4, 60),
        ("character", "smooth", -30, (7, 5), 2, 1, 144),
        ("body", "child", 7.3, (5, 4), 3, 1, 60),
        ("body", "smooth", 90, (3, 3), 1, 3, 50),
        ("tween", "rigid", -30, (7, 7), 1, 1, 60),
        ("tween", "smooth", 41, (4, 7), 1, 2, 144),
        ("script", "smooth", 83, (5, 5), 1, 2, 60),
        ("script", "child", 30, (5, 6), 1, 3, 144),
        ("frames", "smooth", -47, (6, 6), 1, 1, 60),
        ("frames", "rigid", 47, (6, 5), 2, 1, 144),
    ],
    ids=str,
)
def test_a_followed_hero_stands_still_on_the_screen_and_the_world_scrolls_as_one(case):
    check_following(*case)


@pytest.mark.parametrize("speed", [13, 83])
@pytest.mark.parametrize(
    ("manner", "limits"), [({"smoothing": 0.4}, None), ({"dead_zone": (9.4, 9.4)}, None), ({}, (-40, -99, 999, 999))]
)
def test_nothing_steps_backwards_while_a_snapping_camera_gets_going(manner, limits, speed):
    async def body(scene):
        hero, camera = moved_by("body", scene, (speed, 0)), scene.add(Camera(snap=True, limits=limits))
        hero.x = 0.3
        hero.add(Sprite(numbered(5, 5, 1), **NEAREST))
        scene.add(Sprite(numbered(2, 2, 2), position=(40, 20), **NEAREST))
        camera.follow(hero, **manner)
        return await film(scene, [1, 2], 45, 1)

    hero, world = np.diff(play(body, size=SIZE), axis=1)[..., 0]
    assert (hero.min(), world.max()) == (0, 0)
    assert hero.any() and world.any()


def test_where_a_snapping_camera_shows_the_world_depends_neither_on_frames_nor_on_pictures():
    async def body(scene, draws):
        hero, camera, seen = scene.add(Node()), scene.add(Camera(snap=True)), []
        hero.add(Sprite(numbered(3, 3)))
        hero.tween("position", to=(30, -20), seconds=0.5, ease="bounce_out")
        camera.follow(hero, smoothing=0.1, dead_zone=(3, 3))
        scene.game.frame.connect(lambda _: draws and scene.game.screenshot())
        for _ in range(40):
            await trio.sleep(0.0171)
            seen.append(camera.screen_to_world((0, 0)))
        return seen

    assert play(lambda scene: body(scene, True), fps=23) == play(lambda scene: body(scene, False), fps=144)


@pytest.mark.parametrize("window", [1, 4])
def test_a_hero_of_an_odd_height_stands_on_the_floor(window):
    async def body(scene):
        floor = scene.add(Body(Box(20, 4), position=(0, 22), motion=Motion.STATIC))
        floor.add(Sprite(numbered(20, 4, 2), **NEAREST))
        hero = scene.add(Character(Box(5, 7), position=(0.3, 10), velocity=(0, 100)))
        hero.add(Sprite(numbered(5, 7, 1), **NEAREST))
        scene.add(Camera(snap=True)).follow(hero)
        await trio.sleep(0.5)
        picture = scene.game.screenshot(scale=window)
        assert cut(picture, 1)[0][1] + 7 * window == cut(picture, 2)[0][1]

    play(body)


def test_each_half_of_a_split_screen_holds_its_own_hero_still():
    async def body(scene):
        for mark, speed in (1, 83), (2, -19):
            hero = moved_by("tween", scene, (speed, 0))
            hero.add(Sprite(numbered(5, 4, mark), **NEAREST))
            scene.add(Camera(viewport=(47 * mark - 47, 0, 47, 64), snap=True)).follow(hero)
        await trio.sleep(1)
        return await film(scene, [1, 2], 10, 3)

    assert not np.diff(play(body, size=SIZE), axis=1).any()


@pytest.mark.parametrize("time", [0.013, 0.031, 0.05])
def test_picking_finds_what_a_snapping_camera_draws(time):
    async def body(scene):
        hero, layer = moved_by("body", scene, (47, 19)), scene.add(Layer(parallax=0.3, parallax_origin=(0, 0)))
        nodes = [
            None,
            hero.add(Sprite(numbered(3, 2, 1), **NEAREST)),
            hero.add(Sprite(numbered(2, 2, 2), position=(3.3, 0.2), **NEAREST)),
            layer.add(Sprite(numbered(2, 3, 3), position=(-3.2, -3.4), **NEAREST)),
            scene.add(Sprite(numbered(3, 1, 4), position=(2.1, 3.7), **NEAREST)),
        ]
        scene.add(Camera(snap=True)).follow(hero)
        await trio.sleep(time)
        marks = scene.game.screenshot(scale=2)[..., 2]
        picked = [[nodes.index(pick(scene, ((x + 0.5) / 2, (y + 0.5) / 2))) for x in range(24)] for y in range(24)]
        assert set(marks.flat) == {0, 1, 2, 3, 4}
        np.testing.assert_array_equal(picked, marks)

    play(body, size=(12, 12))
