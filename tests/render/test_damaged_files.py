"""Fonts, images and shaders that are cut short, or are something far larger under a wrong name."""

import io
import tracemalloc

import numpy as np
import PIL.Image
import pytest

from render import load_font, load_image, load_shader
from render.images import FORMATS
from tests.fonts import made

FONTS = {"ttf": made.blocks, "otf": lambda: made.blocks(cff=True), "ttc": made.collection}


def picture(format):
    file = io.BytesIO()
    PIL.Image.fromarray(np.random.default_rng(1).integers(0, 256, (40, 40, 3), np.uint8)).save(file, format)
    return file.getvalue()


@pytest.mark.parametrize("kind", FONTS)
def test_a_font_that_is_cut_short_anywhere_is_refused(tmp_path, kind):
    data, path = made.as_bytes(FONTS[kind]()), tmp_path / f"a.{kind}"
    path.write_bytes(data)
    assert load_font(path).covers("a")
    for length in [*range(0, len(data) - 4, 41), len(data) - 4]:  # the last three bytes may be padding
        path.write_bytes(data[:length])
        with pytest.raises(ValueError, match=f"cut short at {length:,} bytes"):
            load_font(path)


@pytest.mark.parametrize("format", FORMATS)
def test_an_image_that_is_cut_short_is_refused(tmp_path, format):
    data, path = picture(format), tmp_path / "a.png"
    for tenths in range(10):
        path.write_bytes(data[: len(data) * tenths // 10])
        with pytest.raises((OSError, ValueError)):  # an asset makes an AssetError of either
            load_image(path)


@pytest.mark.parametrize(
    ("load", "start", "message"),
    [
        (load_font, lambda: b"", "not a TrueType"),
        (load_font, lambda: made.as_bytes(made.blocks()), "512 MiB"),
        (load_font, lambda: b"ttcf\0\1\0\0\1\0\0\0", "1,024 fonts"),
        (load_image, lambda: picture("WEBP"), "640 MiB"),
        (load_image, lambda: picture("JPEG")[:20], "640 MiB"),
        (load_shader, lambda: b"", "1 MiB"),
    ],
)
def test_a_huge_file_is_refused_without_being_read(tmp_path, load, start, message):
    path = tmp_path / "huge"
    with path.open("wb") as file:
        file.write(start())
        file.truncate(700 * 2**20)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            load(path)
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()
        path.unlink()
