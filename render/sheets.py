"""Images that hold several frames."""

import functools
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from render.images import Image, Texels


class Frame(NamedTuple):
    """A rectangle of an image, which may have been trimmed out of a larger frame. All is in the image's pixels."""

    texels: Texels
    offset: tuple[float, float]
    """Where the rectangle's corner is in the whole frame."""
    size: tuple[float, float]
    """The width and height of the whole frame."""
    pivot: tuple[float, float] = (0.5, 0.5)
    """The point of the whole frame, from 0 to 1, that is at the position of a sprite with no pivot of its own."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """An image and its frames, which need not lie in a grid."""

    image: Image
    frames: tuple[Frame, ...]
    names: tuple[str, ...] = field(default=(), kw_only=True)
    """A name for each frame, or none."""

    def __post_init__(self) -> None:
        if not self.frames:
            raise ValueError(f"a sheet of {self.image.name} needs at least one frame")
        if len(self.names) not in (0, len(self.frames)):
            raise ValueError(f"a sheet of {len(self.frames)} frames cannot have {len(self.names)} names")
        for number, ((left, top, width, height), *_) in enumerate(self.frames):
            if not (0 <= left <= left + width <= self.image.width and 0 <= top <= top + height <= self.image.height):
                raise ValueError(
                    f"frame {number} lies outside {self.image.name}, "
                    f"which is {self.image.width} by {self.image.height} pixels"
                )

    @functools.cached_property
    def numbers(self) -> dict[str, int]:
        """The number of the frame for each name, and for each without its extension where no other is the same."""
        stems = [re.sub(r"\.[A-Za-z]+$", "", name) for name in self.names]
        counts = Counter(stems)
        short = {stem: number for number, stem in enumerate(stems) if counts[stem] == 1}
        return short | {name: number for number, name in enumerate(self.names)}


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
