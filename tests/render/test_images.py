import numpy as np
import PIL.Image
import pytest

from render import load_image


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L", "LA", "1"])
def test_every_mode_becomes_rgba(tmp_path, mode):
    PIL.Image.new("RGB", (3, 2), "white").convert(mode).save(tmp_path / "a.png")
    np.testing.assert_array_equal(load_image(tmp_path / "a.png").pixels, np.full((2, 3, 4), 255))


def test_sixteen_bit_grey_is_scaled(tmp_path):
    PIL.Image.fromarray(np.array([[0x8000]], np.uint16)).save(tmp_path / "a.png")
    assert load_image(tmp_path / "a.png").pixels.tolist() == [[[128, 128, 128, 255]]]


def test_alpha_is_premultiplied_and_the_name_gives_the_density(tmp_path):
    PIL.Image.new("RGBA", (1, 1), (255, 100, 0, 51)).save(tmp_path / "a@2x.png")
    image = load_image(tmp_path / "a@2x.png")
    assert (image.pixels.tolist(), image.density) == ([[[51, 20, 0, 51]]], 2)


@pytest.mark.parametrize("size", [(8193, 1), (10_000, 10_000), (15_000, 15_000)])
def test_an_oversized_image_is_refused_before_it_is_decoded(tmp_path, size):
    PIL.Image.new("1", size).save(tmp_path / "a.png")
    with pytest.raises(ValueError, match="8,192 pixels"):
        load_image(tmp_path / "a.png")
