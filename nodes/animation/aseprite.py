"""Sheets as Aseprite exports them: an image, and JSON in its hash or its array form."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from nodes.animation.aseprite_layout import UNDECIDED, FrameOrigin, SheetLayout, files_of, find_layout
from nodes.animation.aseprite_names import sheet_order, without_durations
from nodes.animation.sequences import FrameSequence, Tag
from reactor import Assets
from render import Frame, Image, Sheet, load_image

LARGEST_FILE = 32_000_000
MOST_TAGS = 5_000
MOST_LAYERS = 5_000

_Count = Annotated[int, msgspec.Meta(ge=0, le=65_535)]
_Side = Annotated[int, msgspec.Meta(ge=0, le=16_384)]
_Name = Annotated[str, msgspec.Meta(max_length=1_000)]
_Coordinate = Annotated[int, msgspec.Meta(ge=-1_000_000, le=1_000_000)]


class _Point(msgspec.Struct):
    x: _Coordinate
    y: _Coordinate


class _Extent(msgspec.Struct):
    w: _Side
    h: _Side


class _Rectangle(_Point):
    w: _Side
    h: _Side


class _FrameEntry(msgspec.Struct, rename="camel"):
    frame: _Rectangle
    duration: Annotated[float, msgspec.Meta(ge=1, le=1e9)]
    sprite_source_size: _Rectangle
    source_size: _Extent
    filename: _Name = ""
    rotated: bool = False

    @property
    def is_untrimmed(self) -> bool:
        """True for a cell of Split Grid too, whose `sprite_source_size` has its place on the canvas."""
        return (self.sprite_source_size.w, self.sprite_source_size.h) == (self.source_size.w, self.source_size.h)


class _Tag(msgspec.Struct, rename={"first": "from", "last": "to"}):
    name: _Name
    first: _Count
    last: _Count
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: _Count = 0


class _Cel(msgspec.Struct):
    frame: _Count
    data: str = ""


class _Layer(msgspec.Struct):
    name: _Name = ""
    cels: tuple[_Cel, ...] = ()


class SliceKey(msgspec.Struct):
    """A slice from one frame until its next key. `center` and `pivot` are measured from the corner of `bounds`."""

    frame: _Count
    bounds: _Rectangle
    center: _Rectangle | None = None
    pivot: _Point | None = None


class _Slice(msgspec.Struct):
    name: str
    keys: tuple[SliceKey, ...] = ()


class _Meta(msgspec.Struct, rename="camel"):
    image: str = ""
    size: _Extent | None = None
    version: str = ""
    frame_tags: Annotated[tuple[_Tag, ...], msgspec.Meta(max_length=MOST_TAGS)] = ()
    layers: Annotated[tuple[_Layer, ...], msgspec.Meta(max_length=MOST_LAYERS)] = ()
    slices: tuple[_Slice, ...] = ()


class _Export(msgspec.Struct):
    frames: Annotated[list[_FrameEntry], msgspec.Meta(min_length=1)]
    meta: _Meta


class SliceTrack(NamedTuple):
    """A slice on every frame of a sheet."""

    keys: dict[int, list[SliceKey]]
    """The keys of each file, which have that file's own frame numbers."""
    origins: tuple[FrameOrigin, ...]


@dataclass(frozen=True, eq=False)
class AsepriteSheet(Sheet):
    durations: tuple[float, ...]
    """Each frame's, in milliseconds, so that their sums are exact."""
    tags: dict[str, Tag]
    slices: dict[str, SliceTrack]
    unusable: dict[tuple[str, str], str]
    """Why a "tag" or a "slice" that the export lists cannot be used by that name."""
    events: dict[int, tuple[str, ...]]
    """The names of the events on each frame."""
    sequences: dict[object, FrameSequence] = field(default_factory=dict)
    """The sequences of its tags, which all its sprites share."""
    slice_images: dict[tuple[str, int], Image] = field(default_factory=dict)
    """The images of its slices, by name and frame."""


def load_aseprite(path: Path) -> AsepriteSheet:
    """Read the JSON and its image. Raises `ValueError` for a bad file."""
    export = _read(path)
    meta = export.meta
    frames = [export.frames[index] for index in sheet_order(_names(export.frames))]
    layout, unusable = _layout(frames, meta), dict[tuple[str, str], str]()
    tags, slices = _tags(meta.frame_tags, layout, unusable), _slices(meta.slices, layout, unusable)
    durations, events = tuple(frame.duration for frame in frames), _events(meta.layers, layout)
    return AsepriteSheet(_image(path, meta), tuple(map(_frame, frames)), durations, tags, slices, unusable, events)


def _read(path: Path) -> _Export:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"it is larger than the limit of {LARGEST_FILE // 1_000_000} MB")
    try:
        data = json.loads(path.read_bytes(), object_pairs_hook=_object, strict=False)  # user data has raw line breaks
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error})") from None
    try:
        return msgspec.convert(data, _Export, strict=False)  # Aseprite writes `repeat` as text
    except msgspec.ValidationError as error:
        raise ValueError(f'it is not what Aseprite\'s "Export Sprite Sheet" writes ({error})') from None


def _object(members: list[tuple[str, Any]]) -> object:
    """The hash form's frames become the array form's. Their names may repeat, so a dict would lose some."""
    if members and all(isinstance(value, dict) and "frame" in value for _, value in members):
        return [value | {"filename": name} for name, value in members]
    return dict(members)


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


def _image(path: Path, meta: _Meta) -> Image:
    # Aseprite writes a bare name, a relative path or, in old versions, a whole path on the artist's machine.
    named = PureWindowsPath(meta.image or f"{path.stem}.png")
    beside = Assets(path.parent)
    as_written = not named.anchor and (beside.has(named.as_posix()) or not beside.has(named.name))
    image = beside.load(named.as_posix() if as_written else named.name, "image", load_image)
    if meta.size is not None and (meta.size.w, meta.size.h) != (image.width, image.height):
        raise ValueError(
            f"it describes an image of {meta.size.w} by {meta.size.h} pixels, "
            f"but {image.name} is {image.width} by {image.height}"
        )
    return image
