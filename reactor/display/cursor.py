"""What the mouse's cursor looks like."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from reactor.assets import AssetPath, Assets
from reactor.errors import did_you_mean
from reactor.vectors import pair

if TYPE_CHECKING:
    from PIL.Image import Image

STANDARD_CURSORS = (
    "arrow",
    "ibeam",
    "crosshair",
    "hand",
    "resize_ew",
    "resize_ns",
    "resize_nwse",
    "resize_nesw",
    "resize_all",
    "not_allowed",
)
LARGEST_CURSOR = 256
"""Pixels a side. Systems cut off or refuse larger ones."""


@dataclass(frozen=True)
class Cursor:
    """An image file for `game.cursor`. `hotspot` is the pixel that points, counted from the image's top left corner.

    Each of its pixels is shown as a square of `scale` by `scale`, whatever the size of the window.
    """

    image: str
    hotspot: tuple[int, int] = (0, 0)
    scale: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.image, str | os.PathLike):
            raise TypeError(f"a cursor's image is the name of a file, not {self.image!r}")
        x, y = pair(self.hotspot, "a cursor's hotspot")
        if not (x.is_integer() and y.is_integer()):
            raise ValueError(f"a cursor's hotspot is a pixel, so two whole numbers, not {self.hotspot}")
        if not isinstance(self.scale, int) or self.scale < 1:
            raise ValueError(f"a cursor's scale is a whole number of 1 or more, not {self.scale!r}")
        object.__setattr__(self, "image", os.fspath(self.image))
        object.__setattr__(self, "hotspot", (int(x), int(y)))


@dataclass(frozen=True)
class CursorImage:
    """A cursor as a platform shows it: RGBA bytes, row by row from the top, with straight alpha."""

    pixels: bytes
    size: tuple[int, int]
    hotspot: tuple[int, int]


def load_cursor(cursor: Cursor | AssetPath, assets: Assets) -> CursorImage | str:
    """The image of a cursor, or the name of a standard one. Any name with a suffix is a file's."""
    if isinstance(cursor, str) and not PurePath(cursor).suffix:
        if cursor not in STANDARD_CURSORS:
            hint = did_you_mean(cursor, STANDARD_CURSORS) or f" (there are {', '.join(STANDARD_CURSORS)})"
            advice = '. To hide the cursor, set input.pointer.mode to "hidden"' if cursor == "hidden" else ""
            raise ValueError(f'no standard cursor "{cursor}"{hint}{advice}')
        return cursor
    if isinstance(cursor, str | os.PathLike):
        cursor = Cursor(os.fspath(cursor))
    if not isinstance(cursor, Cursor):
        raise TypeError(f'a cursor is a name such as "arrow", an image file or a Cursor, not {cursor!r}')
    from PIL.Image import Resampling

    image, (x, y), scale = assets.load(cursor.image, "cursor", _read), cursor.hotspot, cursor.scale
    if not (0 <= x < image.width and 0 <= y < image.height):
        raise ValueError(f'the hotspot {x, y} is outside "{cursor.image}", which is {image.width} by {image.height}')
    size = image.width * scale, image.height * scale
    if max(size) > LARGEST_CURSOR:
        raise ValueError(f'"{cursor.image}" is {_too_large(size)}: give it a smaller scale')
    middle = scale // 2
    return CursorImage(image.resize(size, Resampling.NEAREST).tobytes(), size, (x * scale + middle, y * scale + middle))


def _read(path: Path) -> "Image":
    from PIL import Image

    try:
        with Image.open(path) as image:
            if max(image.size) > LARGEST_CURSOR:
                raise ValueError(f"it is {_too_large(image.size)}")
            return image.convert("RGBA")
    except (Image.DecompressionBombError, SyntaxError) as error:  # Pillow's words for too large and for damaged
        raise ValueError(error) from None


def _too_large(size: tuple[int, int]) -> str:
    return f"{size[0]} by {size[1]} pixels, over a cursor's limit of {LARGEST_CURSOR} a side"
