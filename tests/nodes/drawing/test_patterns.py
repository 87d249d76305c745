"""A pattern's pixels, against those of an image that really has no end."""

import numpy as np
import pytest

from nodes import Camera, Pattern, Sprite
from render import Image
from tests.kit import in_game

SIDE = 64
TEXELS = np.dstack([np.random.default_rng(1).integers(0, 256, (3, 5, 3)), np.full((3, 5), 255)]).astype(np.uint8)


def under_pixels(position, scale, rotation=0.0):
    """Where the centre of each pixel lies in a pattern, as columns and rows of texels."""
    y, x = np.mgrid[:SIDE, :SIDE] + 0.5
    at = (x - position[0] + 1j * (y - position[1])) * np.exp(-1j * rotation) / scale
    return at.real, at.imag


def bilinear(texels, columns, rows, repeat="both"):
    """The four nearest texels, each weighted by how near its centre is."""
    total = 0
    for row in np.floor(rows - 0.5), np.floor(rows + 0.5):
        for column in np.floor(columns - 0.5), np.floor(columns + 0.5):
            weight = (1 - abs(row + 0.5 - rows)) * (1 - abs(column + 0.5 - columns))
            modes = "clip" if repeat == "x" else "wrap", "clip" if repeat == "y" else "wrap"
            index = np.ravel_multi_index((row.astype(int), column.astype(int)), texels.shape[:2], modes)
            total += weight[..., None] * texels.reshape(-1, 4)[index]
    return total


@pytest.mark.parametrize("scale, rotation", [(1, 0), (0.7, 0), (2.5, 0), (9.3, 0), (6.1, 0.4)])
@pytest.mark.parametrize("repeat", ["both", "x", "y"])
@in_game
async def test_a_linear_pattern_blends_across_its_seams_and_not_across_its_ends(scene, repeat, scale, rotation):
    scene.add(Sprite(Image(np.full((9, 9, 4), 255, np.uint8)), position=(-99, 0)))  # its neighbour in the atlas
    scene.add(Pattern(Image(TEXELS), repeat=repeat, position=(20.3, 17.6), scale=scale, rotation=rotation))
    columns, rows = under_pixels((20.3, 17.6), scale, rotation)
    inside = ((repeat != "y") | (abs(columns - 2.5) < 2.49)) & ((repeat != "x") | (abs(rows - 1.5) < 1.49))
    expected = bilinear(TEXELS, columns, rows, repeat)
    np.testing.assert_allclose(scene.game.screenshot()[inside], expected[inside], atol=3)


@in_game
async def test_a_shrunken_pattern_blends_its_averaged_texels_across_its_seams(scene):
    scene.add(Pattern(Image(TEXELS[:2, :4].repeat(4, 0).repeat(4, 1)), position=(0.3, 0.4), scale=0.25))
    expected = bilinear(TEXELS[:2, :4], *under_pixels((0.3, 0.4), 1))
    np.testing.assert_allclose(scene.game.screenshot(), expected, atol=3)


@pytest.mark.parametrize("scale", [0.75, 1.1, 1.5, 2.5, 10 / 3, 7.25])
@pytest.mark.parametrize("left", [0, 0.5, -13.25, 10_007])
@in_game
async def test_a_nearest_pattern_shows_the_texel_under_each_pixel_at_a_fractional_scale(scene, left, scale):
    scene.add(Pattern(Image(TEXELS), scale=scale, filter="nearest"))
    scene.add(Camera(position=(left + SIDE / 2, SIDE / 2)))
    columns, rows = under_pixels((-left - 0.01, -0.01), scale)  # a centre on an edge goes to the later texel
    expected = TEXELS[(rows // 1 % 3).astype(int), (columns // 1 % 5).astype(int)]
    np.testing.assert_array_equal(scene.game.screenshot(), expected)
