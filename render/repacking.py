"""Setting upright the frames that a packer has laid on their sides, so that nothing that draws has to know of them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from render.images import LARGEST_SIDE, Image, Texels

Part = tuple[Texels, bool]
"""A frame's corner in an image with its upright size, and whether it lies there turned a quarter clockwise."""


class Repacking:
    """New places for the parts of an image, on shelves from the tallest down."""

    def __init__(self, source: Image, parts: Iterable[Part]) -> None:
        self.source = source
        self.places: dict[Part, Texels] = {}
        ordered = sorted(dict.fromkeys(parts), key=lambda part: -part[0][3])
        least = max(source.width, source.height)
        for self._width in (least, max(least, LARGEST_SIDE)):
            left = top = self._height = 0
            for part in ordered:
                width, height = part[0][2:]
                if left + width > self._width:
                    left, top = 0, self._height
                self.places[part] = left, top, width, height
                left, self._height = left + width, max(self._height, top + height)
            if self._height <= LARGEST_SIDE:
                break
        else:
            raise ValueError(
                f"its frames, set upright, do not fit in {LARGEST_SIDE:,} pixels a side: pack them unturned"
            )
        self._made: dict[Image, tuple[object, Image]] = {}

    def applied_to(self, image: Image) -> Image:
        """The source, or an image that is laid out as the source is, with the parts in their new places."""
        if image not in self._made or self._made[image][0] is not image.pixels:  # which `--watch` replaces
            pixels = np.zeros((max(self._height, 1), self._width, 4), np.uint8)
            for ((x, y, width, height), is_turned), (left, top, _, _) in self.places.items():
                rest = image.pixels[y:, x:]
                part = np.rot90(rest[:width, :height]) if is_turned else rest[:height, :width]
                pixels[top : top + height, left : left + width] = part
            self._made[image] = image.pixels, replace(image, pixels=pixels)
        return self._made[image][1]
