"""Images that hold several frames."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from render.images import Image, Texels


class Frame(NamedTuple):
    """A rectangle of an image, which may have been trimmed out of a larger frame. All is in the image's pixels."""

    texels: Texels
    offset: tuple[float, float]
    """Where the rectangle's corner is in the whole frame."""
    size: tuple[float, float]
    """The width and height of the whole frame."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """An image and its frames, which need not lie in a grid."""

    image: Image
    frames: tuple[Frame, ...]

    def __post_init__(self) -> None:
        if not self.frames:
            raise ValueError(f"a sheet of {self.image.name} needs at least one frame")
        for number, ((left, top, width, height), _, _) in enumerate(self.frames):
            if not (0 <= left <= left + width <= self.image.width and 0 <= top <= top + height <= self.image.height):
                raise ValueError(
                    f"frame {number} lies outside {self.image.name}, "
                    f"which is {self.image.width} by {self.image.height} pixels"
                )


def grid_frames(image: Image, columns: int, rows: int) -> tuple[Frame, ...]:
    """Equal frames, counted along the rows."""
    height, width, _ = image.pixels.shape
    if width % columns or height % rows:
        raise ValueError(
            f"{image.name} is {width} by {height} pixels, which does not divide into {columns} by {rows} frames"
        )
    return _grid(width // columns, height // rows, columns, rows)


@functools.lru_cache(maxsize=1024)
def _grid(width: int, height: int, columns: int, rows: int) -> tuple[Frame, ...]:
    return tuple(
        Frame((column * width, row * height, width, height), (0, 0), (width, height))
        for row in range(rows)
        for column in range(columns)
    )
