"""Cameras that see very much or very little, and very long images."""

import numpy as np
import pytest

from nodes import Camera, Material, Pattern, Sprite, TileLayer, TileMap
from render import Image
from tests.kit import in_game
from tests.pictures import BLACK, RED, at, draw_calls, painted, paintings


def opaque(colours):
    return Image(np.dstack([colours, np.full(np.shape(colours)[:2], 255)]).astype(np.uint8))


@pytest.mark.parametrize("zoom", [0.2, 1e-3, 1e-6])
@pytest.mark.parametrize("filter", ["linear", "nearest"])
@in_game
async def test_a_minimap_shows_a_fine_pattern_as_its_average(scene, filter, zoom):
    image = opaque([[(200, 0, 0), (0, 0, 0)], [(0, 0, 0), (0, 120, 0)]])
    scene.add(Pattern(image, filter=filter))
    scene.add(Camera())
    scene.add(Camera(viewport=(0, 0, 32, 32), zoom=zoom, position=(123.4, 0), rotation=0.3))
    picture = scene.game.screenshot()
    np.testing.assert_allclose(picture[:32, :32], np.broadcast_to((50, 30, 0, 255), (32, 32, 4)), atol=1)
    np.testing.assert_array_equal(picture[32:], np.tile(image.pixels, (16, 32, 1)))


@in_game
async def test_a_material_sees_each_copy_of_a_turned_pattern_as_a_frame(scene):
    shade = Material("vec4 shade(vec4 color, vec2 uv) { return vec4(uv.x < 0.25, 0.0, 0.0, 1.0); }")
    scene.add(Pattern("white.png", repeat="x", position=(40, 0), rotation=np.pi / 2, material=shade))
    assert painted(scene) == (24, 0, 40, 52)
    assert [at(scene, 30, y) for y in (3, 4, 15, 16, 35, 36)] == [RED, BLACK, BLACK, RED, RED, BLACK]


@in_game
async def test_a_map_is_not_painted_again_as_a_camera_moves_inside_what_a_minimap_shows(scene, monkeypatch):
    scene.add(TileMap.from_array(np.zeros((40, 40), int), "red.png", tile_size=16))
    camera, repainted = scene.add(Camera(position=(50, 50))), paintings(monkeypatch, TileLayer)
    minimap = scene.add(Camera(viewport=(0, 0, 16, 16), zoom=0.02, position=(320, 320)))
    for camera.x in range(50, 600, 90):
        assert at(scene, 60, 60) == RED
    assert len(repainted) == 1
    minimap.destroy()
    assert (at(scene, 60, 60), len(repainted)) == (RED, 2)


@pytest.mark.parametrize("zoom", [1e3, 1e6])
@in_game
async def test_a_tiny_sprite_far_from_the_origin_is_exact_under_a_great_zoom(scene, zoom):
    scene.add(Camera(zoom=zoom, position=(1_000.3, -7.7)))
    scene.add(Sprite("red.png", scale=1 / zoom, position=(1_000.3 + 3 / zoom, -7.7 - 1 / zoom)))
    assert painted(scene) == (27, 23, 43, 39)


@in_game
async def test_a_viewport_that_the_driver_cannot_draw_is_refused(scene):
    scene.add(Camera(viewport=(0, 0, 1e6, 1e6)))
    with pytest.raises(ValueError, match=r"viewport of .* is over this driver's limit"):
        scene.game.screenshot()


@pytest.mark.parametrize("filter", ["linear", "nearest", "mipmap"])
@in_game
async def test_a_very_wide_and_a_very_tall_image_are_exact_to_their_ends_in_one_draw_call(scene, filter):
    wide = opaque(np.random.default_rng(1).integers(0, 2, (20, 4_200, 3)) * 255)
    tall = opaque(np.random.default_rng(2).integers(0, 2, (4_100, 30, 3)) * 255)
    scene.add(Sprite(wide, filter=filter, pivot=(1, 0), position=(64, 0)))
    scene.add(Sprite(tall, filter=filter, frames=(1, 100), frame=99, pivot=(0, 0), position=(0, 20)))
    picture = scene.game.screenshot()
    np.testing.assert_array_equal(picture[:20], wide.pixels[:, -64:])
    np.testing.assert_array_equal(picture[20:61, :30], tall.pixels[-41:])
    assert draw_calls(scene) == 1
