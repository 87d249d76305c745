"""What the sheets of both programs have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, NamedTuple

import msgspec

from nodes.core.sheets.aseprite_layout import FrameOrigin
from reactor import AssetError, Assets
from render import Image, Repacking, Sheet, load_image

Count = Annotated[int, msgspec.Meta(ge=0, le=65_535)]
_Side = Annotated[int, msgspec.Meta(ge=0, le=16_384)]
Name = Annotated[str, msgspec.Meta(max_length=1_000)]
_Coordinate = Annotated[int, msgspec.Meta(ge=-1_000_000, le=1_000_000)]


class Point(msgspec.Struct):
    x: _Coordinate
    y: _Coordinate


class Extent(msgspec.Struct):
    w: _Side
    h: _Side


class Rectangle(Point):
    w: _Side
    h: _Side


class ImageEntry(msgspec.Struct):
    image: str = ""
    size: Extent | None = None


class Tag(NamedTuple):
    frames: Sequence[int]
    ping_pong: bool = False
    repeat: int = 0
    """How many passes the tag asks for, or 0 for no count. A ping-pong's way there is one, and back another."""


class SliceKey(msgspec.Struct):
    """A slice from one frame until its next key. `center` and `pivot` are measured from the corner of `bounds`."""

    frame: Count
    bounds: Rectangle
    center: Rectangle | None = None
    pivot: Point | None = None


class SliceTrack(NamedTuple):
    """A slice on every frame of a sheet."""

    keys: dict[int, list[SliceKey]]
    """The keys of each file, which have that file's own frame numbers."""
    origins: tuple[FrameOrigin, ...]


@dataclass(frozen=True, eq=False)
class ExportedSheet(Sheet):
    durations: tuple[float, ...]
    """Each frame's, in milliseconds, so that their sums are exact."""
    tags: dict[str, Tag]
    slices: dict[str, SliceTrack] = field(default_factory=dict)
    unusable: dict[tuple[str, str], str] = field(default_factory=dict)
    """Why a "tag" or a "slice" that the export lists cannot be used by that name."""
    events: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The names of the events on each frame."""
    repacking: Repacking | None = None
    """How the image was made from that of the file, if that has frames on their sides."""
    sequences: dict[object, Any] = field(default_factory=dict)
    """The `FrameSequence`s of its tags, which all its sprites share."""
    slice_images: dict[tuple[str, int], Image] = field(default_factory=dict)
    """The images of its slices, by name and frame."""


def image_of(path: Path, meta: ImageEntry) -> Image:
    # Aseprite writes a bare name, a relative path or, in old versions, a whole path on the artist's machine.
    named = PureWindowsPath(meta.image or f"{path.stem}.png")
    beside = Assets(path.parent)
    as_written = not named.anchor and (beside.has(named.as_posix()) or not beside.has(named.name))
    try:
        image = beside.load(named.as_posix() if as_written else named.name, "image", load_image)
    except AssetError as error:
        raise AssetError(f'in the sheet "{path}", meta.image: {error}') from None
    if meta.size is not None and (meta.size.w, meta.size.h) != (image.width, image.height):
        raise ValueError(
            f"it describes an image of {meta.size.w} by {meta.size.h} pixels, "
            f"but {image.name} is {image.width} by {image.height}"
        )
    return image
