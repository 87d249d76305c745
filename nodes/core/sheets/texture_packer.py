"""Atlases as TexturePacker publishes them: an image, and JSON in its hash or its array form."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import msgspec

from nodes.core.sheets.exported import ExportedSheet, Extent, ImageEntry, Name, Rectangle, Tag, image_of
from reactor import did_you_mean
from render import Frame, Image, Repacking, Texels

FPS = 12
_Part = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
_NUMBERED = re.compile(r"(.*[^-_ ./0-9])[-_ ./]*([0-9]{1,9})(?:\.[A-Za-z]+)?", re.DOTALL)


class _Pivot(msgspec.Struct):
    x: _Part
    y: _Part


class _FrameEntry(msgspec.Struct, rename="camel"):
    filename: Name
    frame: Rectangle
    rotated: bool = False
    trimmed: bool = False
    sprite_source_size: Rectangle | None = None
    source_size: Extent | None = None
    pivot: _Pivot | None = None
    anchor: _Pivot | None = None  # as the pivot is called for PixiJS
    triangles: Any = None


class _Atlas(msgspec.Struct):
    frames: Annotated[list[Any], msgspec.Meta(min_length=1)]
    meta: ImageEntry = msgspec.field(default_factory=ImageEntry)
    animations: dict[Name, Annotated[list[str], msgspec.Meta(min_length=1)]] = {}


def texture_packer_sheet(data: object, path: Path) -> ExportedSheet:
    try:
        atlas = msgspec.convert(data, _Atlas, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(
            'it is not what Aseprite\'s "Export Sprite Sheet" writes, '
            f'nor TexturePacker\'s "JSON (Hash)" or "JSON (Array)" ({error})'
        ) from None
    entries = [_entry(each, number) for number, each in enumerate(atlas.frames)]
    names = tuple(entry.filename for entry in entries)
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ValueError(f'it has {count} frames called "{name}"')
    tags, image = _tags(names, atlas.animations), image_of(path, atlas.meta)
    frames, repacking = [_frame(entry, image) for entry in entries], None
    if any(entry.rotated for entry in entries):
        parts = [(frame.texels, entry.rotated) for frame, entry in zip(frames, entries, strict=True)]
        repacking = Repacking(image, parts)
        image = repacking.applied_to(image)
        frames = [frame._replace(texels=repacking.places[part]) for frame, part in zip(frames, parts, strict=True)]
    return ExportedSheet(image, tuple(frames), (1000 / FPS,) * len(frames), tags, names=names, repacking=repacking)


def _entry(data: Any, number: int) -> _FrameEntry:
    try:
        return msgspec.convert(data, _FrameEntry, strict=False)
    except msgspec.ValidationError as error:
        which = f'"{data["filename"]}"' if isinstance(data, dict) and "filename" in data else number
        raise ValueError(f"its frame {which} is not as TexturePacker writes one ({error})") from None


def _frame(entry: _FrameEntry, image: Image) -> Frame:
    """The texels have the frame's upright width and height, even if it lies on its side."""
    packed, trimmed, whole, what = entry.frame, entry.sprite_source_size, entry.source_size, f'"{entry.filename}"'
    if entry.triangles is not None:
        raise ValueError(f'its frame {what} is a polygon: set the Trim mode to "Trim", and the Algorithm to "MaxRects"')
    if entry.trimmed and (trimmed is None or whole is None):
        raise ValueError(f"its frame {what} is trimmed, and lacks a spriteSourceSize or a sourceSize")
    texels: Texels = packed.x, packed.y, packed.w, packed.h
    if entry.rotated and trimmed is not None and (trimmed.h, trimmed.w) == texels[2:]:  # as other packers give it
        texels = packed.x, packed.y, packed.h, packed.w
    across, down = texels[:1:-1] if entry.rotated else texels[2:]
    if not (0 <= packed.x <= image.width - across and 0 <= packed.y <= image.height - down):
        raise ValueError(f"its frame {what} lies outside {image.name}, which is {image.width} by {image.height} pixels")
    if not all(size := texels[2:] if whole is None else (whole.w, whole.h)):
        raise ValueError(f"its frame {what} is {size[0]} by {size[1]} pixels")
    pivot = entry.pivot or entry.anchor or _Pivot(0.5, 0.5)
    return Frame(texels, (0, 0) if trimmed is None else (trimmed.x, trimmed.y), size, (pivot.x, pivot.y))


def _tags(names: tuple[str, ...], animations: dict[str, list[str]]) -> dict[str, Tag]:
    """Frames whose names differ only in a last number are an animation, as are those that the atlas lists."""
    numbered: dict[str, list[tuple[int, int]]] = {}
    for index, name in enumerate(names):
        if found := _NUMBERED.fullmatch(name):
            numbered.setdefault(found[1], []).append((int(found[2]), index))
    tags = {name: Tag(tuple(index for _, index in sorted(frames))) for name, frames in numbered.items()}
    indices = {name: index for index, name in enumerate(names)}
    for name, frames in animations.items():
        for frame in frames:
            if frame not in indices:
                raise ValueError(f'its animation "{name}" has the unknown frame "{frame}"{did_you_mean(frame, names)}')
        tags[name] = Tag(tuple(indices[frame] for frame in frames))
    return tags
