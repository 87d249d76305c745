"""The images that a map names or holds."""

import base64
import functools
import tempfile
from pathlib import Path

import numpy as np

from nodes.maps.map_data import within
from nodes.maps.tiled.documents import existing
from nodes.maps.tiled.properties import color
from reactor import Assets
from render import LARGEST_SIDE, Image, load_image

MOST_PIXELS = 2**28
"""The pixels of all of a map's images together."""
_load_sheet = functools.partial(load_image, longest=131_072)
"""A sheet of tiles may be a long strip, since it need not be drawn whole."""


class ImageReader:
    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._read: dict[tuple[Path, str, str, bool], Image] = {}
        self._counted: set[Image] = set()
        self._pixels = 0

    def read(self, folder: Path, source: str, transparent: str, *, sheet: bool = False) -> Image:
        """`transparent` is a colour to leave out."""
        if (key := (folder, source, transparent, sheet)) not in self._read:
            loaded = self._load(folder, source, bool(transparent), sheet)
            image = self._read[key] = _without(loaded, transparent)
            if image not in self._counted:
                self._counted.add(image)
                self._pixels += image.width * image.height
        if self._pixels > MOST_PIXELS:
            raise ValueError(f"the map's images are past the limit of {MOST_PIXELS:,} pixels")
        return self._read[key]

    def _load(self, folder: Path, source: str, copied: bool, sheet: bool) -> Image:
        load = _load_sheet if sheet else load_image
        if not source.startswith("data:"):
            holder = self._assets.hold(existing(folder, source, "image"), "image", load)
            holder.copied |= copied or holder.value.density != 1 or is_too_long(holder.value)
            return holder.value
        with within("its embedded image"), tempfile.TemporaryDirectory() as scratch:
            (path := Path(scratch, "embedded")).write_bytes(base64.b64decode(source.partition(",")[2]))
            return load(path)


def is_too_long(sheet: Image) -> bool:
    """Whether a sheet does not fit in a texture, so that each of its tiles has to be an image of its own."""
    return max(sheet.width, sheet.height) > LARGEST_SIDE


def _without(image: Image, transparent: str) -> Image:
    if (key := color(transparent)) is None:
        return image
    matches = (image.pixels == np.array([*(round(255 * part) for part in key[:3]), 255], np.uint8)).all(axis=2)
    return Image(np.where(matches[:, :, None], np.uint8(0), image.pixels), name=image.name)
