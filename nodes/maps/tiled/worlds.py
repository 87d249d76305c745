"""Reading a world, which gives maps their places."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from nodes.core.affine import Rectangle
from nodes.maps.map_data import within
from nodes.maps.tiled.documents import existing, read_document
from nodes.maps.tiled.reader import read_map
from nodes.maps.tiled.schema import Count, Raw, Real, Whole, checked
from reactor import AssetError, Assets, MapPattern

MOST_MAPS, MOST_PATTERNS = 10_000, 100


class _World(Struct):
    maps: list[Raw] = []
    patterns: list[Raw] = []


class _Listed(Struct, rename="camel"):
    file_name: str
    x: Real = 0
    y: Real = 0
    width: Count = 0
    height: Count = 0


class _Pattern(Struct, rename="camel"):
    regexp: str
    multiplier_x: Whole = 1
    multiplier_y: Whole = 1
    offset_x: Whole = 0
    offset_y: Whole = 0
    map_width: Count = 0
    map_height: Count = 0


def read_world(path: Path, assets: Assets) -> dict[Path, Rectangle]:
    """Each map's file, with its place. As in Tiled, the first place that a map is given counts."""
    with within(f'cannot load the world "{path}"', AssetError):
        world, places = checked(read_document(path, "world"), _World), dict[Path, Rectangle]()
        if len(world.maps) > MOST_MAPS or len(world.patterns) > MOST_PATTERNS:
            raise ValueError(f"it lists more than the limit of {MOST_MAPS:,} maps and {MOST_PATTERNS} patterns")
        for index, entry in enumerate(world.maps):
            with within(f"maps[{index}]"):
                places.setdefault(*_listed(checked(entry, _Listed), path.parent, assets))
        for index, entry in enumerate(world.patterns):
            with within(f"patterns[{index}]"):
                for file, place in _matched(checked(entry, _Pattern), path.parent):
                    places.setdefault(file, place)
        if not places:
            raise ValueError("it lists no map, and no pattern of its own matches a map in its folder")
        return places


def _listed(entry: _Listed, folder: Path, assets: Assets) -> tuple[Path, Rectangle]:
    file = existing(folder, entry.file_name, "map")
    if entry.width and entry.height:
        return file, (entry.x, entry.y, entry.width, entry.height)
    data = read_map(file, assets)  # a world that was written by hand has no sizes
    *_, right, bottom = data.layout.bounds(data.span)
    return file, (entry.x, entry.y, max(right, 0), max(bottom, 0))


def _matched(entry: _Pattern, folder: Path) -> Iterator[tuple[Path, Rectangle]]:
    across, down = entry.multiplier_x, entry.multiplier_y
    if not (across and down):
        raise ValueError("multiplierX and multiplierY cannot be 0")
    with within(f'the regexp "{entry.regexp[:80]}"'):
        found = MapPattern(entry.regexp).matches_in(folder)
    size = entry.map_width or abs(across), entry.map_height or abs(down)
    for name, (column, row) in found.items():
        yield folder / name, (column * across + entry.offset_x, row * down + entry.offset_y, *size)
