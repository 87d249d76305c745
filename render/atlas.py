"""All of a game's images in one array texture, so that any mix of them is one draw call."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from operator import gt
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.glsl import is_webgl
from render.images import Image, Texels, with_mipmaps, with_normals

if TYPE_CHECKING:
    import moderngl

FIRST_SIDE = 1_024
"""The width of a new atlas. An image that is taller than this, and taller than it is wide, is stored transposed."""
USUAL_SIDE = 4_096
"""A page grows to this width and height before another is added, and beyond only for an image that needs it."""
HEADROOM = 1.25
"""A page that runs out of rows gets this many times what it needs, since each growth copies the whole texture."""
SLACK = 4_096**2
"""The atlas starts afresh when it holds this many texels more than twice what it needed after its last start."""
HAS_NORMALS = 0.25
"""Added to the page of an image that has normals. GL rounds it away."""
TRANSPOSED = 0.0625
"""Added to the page of an image that is stored with its rows as columns. The shader swaps x and y for it."""


class AtlasPlace(NamedTuple):
    page: float
    left: int
    top: int


@dataclass
class _Shelf:
    page: int
    top: int
    height: int
    used: int = 0


class Atlas:
    """Packs images onto shelves. Places are in texels, so they stay right as the texture grows.

    Width and height grow separately, and long images all lie the same way, so memory is in proportion to the images.
    Images need no gaps between them, because the shader never samples outside a sprite's own texels.
    """

    def __init__(self, context: "moderngl.Context") -> None:
        self._context = context
        self._largest_side = int(context.info["GL_MAX_TEXTURE_SIZE"])
        self._texture: moderngl.TextureArray | None = None
        self._normals: moderngl.TextureArray | None = None
        self.generation = 0
        """Places hold until this changes, which only `trim` and `empty` do."""
        self.empty()

    def empty(self) -> None:
        self.generation += 1
        self._width, self._height = FIRST_SIDE, FIRST_SIDE // 4
        self._page_heights = [0]
        self._shelves: list[_Shelf] = []
        self._places: dict[Image, AtlasPlace] = {}
        self._mipmapped: dict[tuple[Image, Texels], Image] = {}
        self._unsent: list[Image] = []
        self._paired: dict[tuple[Image, Image, bool], Image] = {}
        self._unsent_normals: list[Image] = []
        self.has_normals = self.has_transposed = False
        self._texels = 0
        self.derived: dict[Hashable, Any] = {}
        """What others have worked out from places, which is dropped when the places are."""
        self._needed: int | None = None

    def trim(self) -> None:
        """Between frames: start afresh if many images may be unused, which bounds a game that keeps making new ones."""
        if self._needed is None:
            self._needed = self._texels or None
        elif self._texels > 2 * self._needed + SLACK:
            self.empty()

    def __len__(self) -> int:
        return len(self._places)

    def place(self, image: Image) -> AtlasPlace:
        if image not in self._places:
            place = self._pack(image)
            if image.normals is not None:
                place, self.has_normals = place._replace(page=place.page + HAS_NORMALS), True
                self._unsent_normals.append(image)
            self._places[image] = place
            self._unsent.append(image)
            self._texels += image.width * image.height
        return self._places[image]

    def place_mipmaps(self, image: Image, texels: Texels) -> AtlasPlace:
        """Where a copy of a rectangle of the image is, with its smaller levels beside it."""
        if (image, texels) not in self._mipmapped:
            self._mipmapped[image, texels] = with_mipmaps(image, texels)
        return self.place(self._mipmapped[image, texels])

    def place_region(self, image: Image, texels: Texels, mipmaps: bool) -> tuple[float, int, int]:
        """The page, the left and the top of a rectangle of the image."""
        if mipmaps:
            return self.place_mipmaps(image, texels)
        page, left, top = self.place(image)
        return page, left + texels[0], top + texels[1]

    def paired(self, image: Image, normal_map: Image, green_is_up: bool) -> Image:
        """The image with those normals. Equal arguments give the same object."""
        key = image, normal_map, green_is_up
        if key not in self._paired:
            self._paired[key] = with_normals(*key)
        return self._paired[key]

    def normals(self) -> "moderngl.TextureArray":
        """A second texture, with the images' normals in the same places."""
        self._normals = self._fitted(self._normals, self._unsent_normals)
        for image in self._unsent_normals:
            if image.normals is not None:
                self._send(image, image.normals, self._normals)
        self._unsent_normals.clear()
        return self._normals

    def texture(self) -> "moderngl.TextureArray":
        """The texture, with every image placed so far in it."""
        self._texture = self._fitted(self._texture, self._unsent)
        for image in self._unsent:
            self._send(image, image.pixels, self._texture)
        self._unsent.clear()
        return self._texture

    def release(self) -> None:
        for texture in self._texture, self._normals:
            if texture is not None:
                texture.release()
        self._texture = self._normals = None

    def _fitted(self, old: "moderngl.TextureArray | None", unsent: list[Image]) -> "moderngl.TextureArray":
        """A texture of the present size. It has what `old` had, or else all images are added to `unsent`."""
        size = (self._width, self._height, len(self._page_heights))
        if old is not None and old.size == size:
            return old
        new = self._context.texture_array(size, 4)
        # WebGL cannot read a texture into a buffer. After `empty`, the old texture has nothing of use.
        if old is None or is_webgl(self._context) or len(unsent) == len(self._places) or any(map(gt, old.size, size)):
            unsent[:] = self._places
        else:  # within the graphics card's memory
            buffer = self._context.buffer(reserve=4 * math.prod(old.size))
            old.read_into(buffer)
            new.write(buffer, (0, 0, 0, old.width, old.height, old.layers))
            buffer.release()
        if old is not None:
            old.release()
        return new

    def _send(self, image: Image, pixels: NDArray[np.uint8], texture: "moderngl.TextureArray") -> None:
        page, left, top = self._places[image]
        if _is_transposed(image):
            pixels, left, top = pixels.swapaxes(0, 1), top, left
        texture.write(pixels.tobytes(), (left, top, int(page), pixels.shape[1], pixels.shape[0], 1))

    def _pack(self, image: Image) -> AtlasPlace:
        if max(image.width, image.height) > self._largest_side:
            raise ValueError(f"{image.name} is larger than this graphics card's limit of {self._largest_side} pixels")
        if not _is_transposed(image):
            return self._reserve(image.width, image.height)
        self.has_transposed = True
        page, left, top = self._reserve(image.height, image.width)
        return AtlasPlace(page + TRANSPOSED, top, left)

    def _reserve(self, width: int, height: int) -> AtlasPlace:
        usual = min(USUAL_SIDE, self._largest_side)
        step = 1 << max(height.bit_length() - 3, 0)  # with few heights of shelves, few are left half empty
        shelf_height = max(height, min(math.ceil(height / step) * step, usual))
        self._width, self._height = max(self._width, width), max(self._height, shelf_height)
        while (shelf := self._shelf_for(width, shelf_height)) is None:
            needed = min(self._page_heights) + shelf_height
            if needed > self._width and self._width < usual:
                self._width = min(2 * self._width, usual)
            elif needed <= usual:
                self._height = min(math.ceil(needed * HEADROOM), usual)
            else:
                self._page_heights.append(0)
        shelf.used += width
        return AtlasPlace(shelf.page, shelf.used - width, shelf.top)

    def _shelf_for(self, width: int, height: int) -> _Shelf | None:
        for shelf in self._shelves:
            if height <= shelf.height <= 2 * height + 8 and shelf.used + width <= self._width:
                return shelf
        for page, top in enumerate(self._page_heights):
            if top + height <= self._height:
                self._page_heights[page] += height
                self._shelves.append(_Shelf(page, top, height))
                return self._shelves[-1]
        return None


def _is_transposed(image: Image) -> bool:
    return image.height > max(image.width, FIRST_SIDE)
