"""Sheets as Aseprite exports them: an image, and JSON in its hash or its array form."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from nodes.core.sheets.aseprite_layout import UNDECIDED, FrameOrigin, SheetLayout, files_of, find_layout
from nodes.core.sheets.aseprite_names import sheet_order, without_durations
from nodes.core.sheets.exported import (
    Count,
    ExportedSheet,
    Extent,
    ImageEntry,
    Name,
    Rectangle,
    SliceKey,
    SliceTrack,
    Tag,
    image_of,
)
from render import Frame

MOST_TAGS = 5_000
MOST_LAYERS = 5_000


class _FrameEntry(msgspec.Struct, rename="camel"):
    frame: Rectangle
    duration: Annotated[float, msgspec.Meta(ge=1, le=1e9)]
    sprite_source_size: Rectangle
    source_size: Extent
    filename: Name = ""
    rotated: bool = False

    @property
    def is_untrimmed(self) -> bool:
        """True for a cell of Split Grid too, whose `sprite_source_size` has its place on the canvas."""
        return (self.sprite_source_size.w, self.sprite_source_size.h) == (self.source_size.w, self.source_size.h)


class _Tag(msgspec.Struct, rename={"first": "from", "last": "to"}):
    name: Name
    first: Count
    last: Count
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: Count = 0


class _Cel(msgspec.Struct):
    frame: Count
    data: str = ""


class _Layer(msgspec.Struct):
    name: Name = ""
    cels: tuple[_Cel, ...] = ()


class _Slice(msgspec.Struct):
    name: str
    keys: tuple[SliceKey, ...] = ()


class _Meta(ImageEntry, rename="camel"):
    version: str = ""
    frame_tags: Annotated[tuple[_Tag, ...], msgspec.Meta(max_length=MOST_TAGS)] = ()
    layers: Annotated[tuple[_Layer, ...], msgspec.Meta(max_length=MOST_LAYERS)] = ()
    slices: tuple[_Slice, ...] = ()


class _Export(msgspec.Struct):
    frames: Annotated[list[_FrameEntry], msgspec.Meta(min_length=1)]
    meta: _Meta


def aseprite_sheet(data: object, path: Path) -> ExportedSheet:
    try:
        export = msgspec.convert(data, _Export, strict=False)  # Aseprite writes `repeat` as text
    except msgspec.ValidationError as error:
        raise ValueError(f'it is not what Aseprite\'s "Export Sprite Sheet" writes ({error})') from None
    meta = export.meta
    frames = [export.frames[index] for index in sheet_order(_names(export.frames))]
    layout, unusable = _layout(frames, meta), dict[tuple[str, str], str]()
    tags, slices = _tags(meta.frame_tags, layout, unusable), _slices(meta.slices, layout, unusable)
    durations, events = tuple(frame.duration for frame in frames), _events(meta.layers, layout)
    return ExportedSheet(image_of(path, meta), tuple(map(_frame, frames)), durations, tags, slices, unusable, events)


def _names(frames: list[_FrameEntry]) -> list[str]:
    return without_durations([frame.filename for frame in frames], [frame.duration for frame in frames])


def _layout(frames: list[_FrameEntry], meta: _Meta) -> SheetLayout:
    for tag in meta.frame_tags:
        if tag.first > tag.last:
            raise ValueError(f'its tag "{tag.name}" ends before it begins')
    places = [frame.sprite_source_size for frame in frames]
    is_grid = all(frame.is_untrimmed for frame in frames) and len({(place.x, place.y) for place in places}) > 1
    cells = [f"{place.x},{place.y}" if is_grid else "" for place in places]
    tags = [(tag.name, range(tag.first, tag.last + 1)) for tag in meta.frame_tags]
    # Some versions before 1.3 renumbered the tags under Ignore Empty, and not always rightly.
    gaps = re.match(r"1\.3(?!-beta)|1\.[4-9]|[2-9]\.", meta.version) is not None
    return find_layout(_names(frames), cells, tags, [layer.name for layer in meta.layers], gaps)


def _tags(listed: Sequence[_Tag], layout: SheetLayout, unusable: dict[tuple[str, str], str]) -> dict[str, Tag]:
    """A tag's name that several files or layers have gets its frames' name in front, as in "hero (Hat)/run"."""
    found: dict[str, list[Tag]] = {}
    counts, longer = Counter(listed[index].name for index, _ in layout.placements), dict[str, list[str]]()
    counts.update(listed[index].name for index in layout.undecided)
    for index, frames in layout.placements:
        tag, (title, layer, _, _) = listed[index], layout.names[frames[0]]
        source, name = f"{title} ({layer})" if title and layer else title or layer, tag.name
        if counts[name] > 1:
            longer.setdefault(name, []).append(name := f"{source}/{name}")
        order = frames[:: -1 if tag.direction.endswith("reverse") else 1]
        found.setdefault(name, []).append(Tag(order, tag.direction.startswith("pingpong"), tag.repeat))
    for tag in listed:
        if tag.name not in counts:
            unusable["tag", tag.name] = 'its frames were left out. Export all frames, with "Ignore Empty" off'
    for name, names in longer.items():
        choices = [f'"{each}"' for each in names if len(found[each]) == 1]
        unusable["tag", name] = f"{len(names)} tags have that name. " + (
            f"Ask for one of {', '.join(choices[:20])}"
            if choices
            else "Rename one, or put {title} and {layer} in the Item Filename if they are of several files or layers"
        )
    unusable.update({("tag", listed[index].name): UNDECIDED for index in layout.undecided})
    return {name: tags[0] for name, tags in found.items() if len(tags) == 1}


def _slices(
    listed: Sequence[_Slice], layout: SheetLayout, unusable: dict[tuple[str, str], str]
) -> dict[str, SliceTrack]:
    tracks: dict[str, SliceTrack] = {}
    for part, file in zip(listed, files_of([part.name for part in listed], layout), strict=True):
        keys = tracks.setdefault(part.name, SliceTrack({}, layout.origins)).keys
        if file is None:
            unusable["slice", part.name] = (
                "the sheet does not say which of its files has that slice. Give every file a slice of that name, "
                "start the name with the file's title, or export the file as a sheet of its own"
            )
        elif file in keys:
            unusable["slice", part.name] = "several slices have that name. Rename one"
        else:
            keys[file] = sorted(part.keys, key=lambda key: key.frame)
    return {name: track for name, track in tracks.items() if ("slice", name) not in unusable}


def _events(layers: Sequence[_Layer], layout: SheetLayout) -> dict[int, tuple[str, ...]]:
    """Each line of a cel's user data is an event."""
    events: dict[FrameOrigin, dict[str, None]] = {}
    for layer, file in zip(layers, files_of([layer.name for layer in layers], layout, in_every=True), strict=True):
        for cel in layer.cels:
            for name in filter(None, map(str.strip, cel.data.splitlines())):
                if file is None:
                    raise ValueError(
                        f'it does not say which of its files has the layer "{layer.name}", whose cels have user data. '
                        "Start the layer's name with the file's title, export the file as a sheet of its own, "
                        'or untick "Layers" under Output'
                    )
                events.setdefault(FrameOrigin(file, cel.frame), {})[name] = None
    names = {origin: tuple(each) for origin, each in events.items()}
    return {frame: names[origin] for frame, origin in enumerate(layout.origins) if origin in names}


def _frame(frame: _FrameEntry) -> Frame:
    if frame.rotated:
        raise ValueError(f'its frame "{frame.filename}" is packed on its side: turn rotation off in the packer')
    packed, trimmed = frame.frame, frame.sprite_source_size
    x, y = (0, 0) if frame.is_untrimmed else (trimmed.x, trimmed.y)
    # Inner Padding is inside the packed rectangle, and with Extrude it holds a copy of the frame's edge.
    across, down = (packed.w - trimmed.w) / 2, (packed.h - trimmed.h) / 2
    inset = int(across) if across == down > 0 and trimmed.w else 0
    texels = packed.x + inset, packed.y + inset, packed.w - 2 * inset, packed.h - 2 * inset
    return Frame(texels, (x - across + inset, y - down + inset), (frame.source_size.w, frame.source_size.h))
