import math

import numpy as np
import pytest

from nodes import AmbientLight, Camera, DirectionalLight, NormalMap, Sprite
from reactor import AssetError
from render import Image
from tests.kit import in_game, save_image
from tests.nodes.lighting.kit import X, Y, assert_near, flood, seen
from tests.pictures import draw_calls

LEAN = (0.48, 0.64, 0.6)
"""To the right, up the picture, and towards the viewer."""


def normals(*vectors, side=16):
    """A square for each, in a row."""
    squares = [np.full((side, side, 4), (*np.round(128 + 127 * np.array(each)), 255), np.uint8) for each in vectors]
    return Image(np.hstack(squares))


def lambert(right, down, out=0.6):
    """Under the light of `lamp`."""
    return (right * (40 - X) + down * (20 - Y) + out * 15) / np.sqrt((40 - X) ** 2 + (20 - Y) ** 2 + 15**2)


def lamp(scene):
    scene.add(AmbientLight(energy=0))
    return scene.add(flood((40, 20), height=15))


@pytest.mark.parametrize(
    ("options", "lean"),
    [
        ({}, (0.48, -0.64)),
        ({"filter": "nearest"}, (0.48, -0.64)),
        ({"flip_x": True}, (-0.48, -0.64)),
        ({"flip_y": True}, (0.48, 0.64)),
        ({"scale": (-5, 9)}, (-0.48, -0.64)),
        ({"rotation": math.pi / 2}, (0.64, 0.48)),
        ({"rotation": math.pi / 2, "flip_x": True}, (0.64, -0.48)),
    ],
)
@in_game
async def test_a_surface_is_lit_by_the_cosine_of_its_angle_to_the_light(scene, options, lean):
    lamp(scene)
    scene.add(Sprite("white.png", position=(32, 32), normal_map=normals(LEAN), **{"scale": 4} | options))
    assert_near(seen(scene), lambert(*lean), 0.02)


@in_game
async def test_green_may_point_down_and_one_image_may_have_several_maps(scene, tmp_path):
    save_image(path := tmp_path / "lean.png", normals(LEAN).pixels[..., :3])
    lamp(scene)
    for x, normal_map in (8, path), (24, NormalMap(path, green="down")), (40, None):
        scene.add(Sprite("white.png", position=(x, 32), scale=(1, 4), normal_map=normal_map))
    assert_near(seen(scene), np.select([X < 16, X < 32, X < 48], [lambert(0.48, -0.64), lambert(0.48, 0.64), 1]), 0.02)


@pytest.mark.parametrize("filter", ["linear", "mipmap"])
@in_game
async def test_a_sheets_frame_has_its_own_normals(scene, filter):
    lamp(scene)
    white, both = Image(np.full((200, 400, 4), 255, np.uint8)), normals((0, 0, 1), LEAN, side=200)
    sprite = scene.add(Sprite(white, frames=2, position=(32, 32), scale=0.32, normal_map=both, filter=filter))
    assert_near(seen(scene), lambert(0, 0, 1), 0.02)
    sprite.frame = 1
    assert_near(seen(scene), lambert(0.48, -0.64), 0.02)
    scene.add(Sprite(Image(np.zeros((1, 1500, 4), np.uint8))))  # for which the atlas grows
    assert_near(seen(scene), lambert(0.48, -0.64), 0.02)


@in_game
async def test_turning_and_zooming_the_camera_changes_no_shading(scene):
    lamp(scene)
    scene.add(Sprite("white.png", position=(32, 32), scale=4, normal_map=normals(LEAN)))
    scene.add(Camera(position=(32, 32), rotation=math.pi / 2, zoom=3))
    assert_near(np.rot90(seen(scene), -1)[::3, ::3], lambert(0.48, -0.64)[21:43, 21:43], 0.02)


@in_game
async def test_the_sun_shades_by_its_elevation(scene):
    scene.add(AmbientLight(energy=0))
    scene.add(DirectionalLight(rotation=math.pi / 2, elevation=0.3, energy=0.9))
    scene.add(Sprite("white.png", position=(32, 32), scale=4, normal_map=normals(LEAN)))
    assert_near(seen(scene), 0.9 * (0.64 * math.cos(0.3) + 0.6 * math.sin(0.3)), 0.02)


@in_game
async def test_what_is_in_front_hides_normals_and_none_in_sight_means_no_pass_for_them(scene):
    lamp(scene)
    bumpy = scene.add(Sprite("white.png", position=(32, 32), scale=4, normal_map=normals(LEAN)))
    scene.add(Sprite("white.png", position=(8, 8)))
    assert_near(seen(scene), np.where((X < 16) & (Y < 16), 1, lambert(0.48, -0.64)), 0.02)
    assert draw_calls(scene) == 3
    bumpy.x = 900
    assert draw_calls(scene) == 2
    scene.add(Sprite(Image(np.full((2_000, 4, 4), 255, np.uint8))))  # so tall that the atlas stores it transposed
    assert draw_calls(scene) == 2


@in_game
async def test_a_map_of_another_size_is_refused_by_name(scene):
    with pytest.raises(AssetError, match=r'"sheet.png" is 64 by 16 pixels, and "red.png" is 16 by 16'):
        Sprite("red.png", normal_map="sheet.png")
    sprite = Sprite("red.png", normal_map="blue.png")
    with pytest.raises(AssetError, match="first set the sprite's normal_map to None"):
        sprite.image = "sheet.png"
    assert sprite.image == "red.png"
