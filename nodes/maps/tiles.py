"""Tiles, and the tilesets that a map draws them from."""

import bisect
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import Affine, Point
from nodes.maps.cells import distinct
from nodes.maps.geometry import Geometry, then, turn
from reactor import did_you_mean
from render import Image

Properties = dict[str, Any]

HORIZONTAL, VERTICAL, DIAGONAL, HEXAGONAL = 1 << 31, 1 << 30, 1 << 29, 1 << 28
GID = HEXAGONAL - 1
"""The bits of a cell that are not flags."""
SIGNED = -(2**20)
"""A number below this is a flipped tile's, written as a signed one."""


class ImageRegion(NamedTuple):
    """A rectangle of an image."""

    image: Image
    left: int
    top: int
    width: int
    height: int


class TileInfo(NamedTuple):
    """What a tileset says of one tile."""

    class_name: str = ""
    properties: Mapping[str, Any] = {}
    frames: tuple[tuple[int, float], ...] = ()
    """Tile ids, and the seconds for which each is shown."""
    shapes: tuple[tuple[Geometry, Affine, Properties], ...] = ()
    """Each with the transform into the picture's pixels, which count from the bottom in an `isometric` tileset."""


@dataclass(eq=False, repr=False)
class Tileset:
    """One of a map's sets of tiles. Their gids count up from `first_gid`."""

    name: str
    first_gid: int
    picture: Callable[[int], ImageRegion | None]
    """Gives the picture of a tile id, if there is such a tile. Images are read when they are first needed."""
    infos: dict[int, TileInfo] = field(default_factory=dict)
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    offset: Point = (0.0, 0.0)
    alignment: str = "unspecified"
    fits_grid: bool = False
    keeps_aspect: bool = False
    isometric: bool = False

    def __repr__(self) -> str:
        return f'<Tileset "{self.name}">'


@dataclass(frozen=True)
class Tile:
    """A tile of a tileset, perhaps flipped."""

    tileset: Tileset
    id: int
    """Its number within its tileset, from 0."""
    flags: int = 0
    """The four high bits of Tiled's number for it."""

    @property
    def gid(self) -> int:
        """Its number within the map, from 1 and without flags."""
        return self.tileset.first_gid + self.id

    @property
    def class_name(self) -> str:
        return self._info.class_name

    @property
    def properties(self) -> Mapping[str, Any]:
        return self._info.properties

    @property
    def size(self) -> tuple[int, int]:
        return self._picture.width, self._picture.height

    def flipped(self, *, horizontally: bool = False, vertically: bool = False, diagonally: bool = False) -> "Tile":
        """The same tile with these flags toggled. On a hexagonal map the diagonal flag is a turn by 60 degrees."""
        toggled = HORIZONTAL * horizontally | VERTICAL * vertically | DIAGONAL * diagonally
        return replace(self, flags=self.flags ^ toggled)

    @property
    def _info(self) -> TileInfo:
        return self.tileset.infos.get(self.id, TileInfo())

    @property
    def _picture(self) -> ImageRegion:
        if (picture := self.tileset.picture(self.id)) is None:
            raise ValueError(f'the tileset "{self.tileset.name}" has no tile {self.id}, which is gid {self.gid}')
        return picture

    def _frames(self) -> "list[tuple[Tile, float]]":
        """The tiles that it shows in turn, and for how long. As in Tiled, a frame with no duration stays."""
        frames = self._info.frames or ((self.id, 0),)
        return [(replace(self, id=frame), seconds or math.inf) for frame, seconds in frames]

    def _placement(self, box: Point, hexagonal: bool) -> Affine:
        """From its picture's pixels to the points about the bottom-left corner of the box that it is drawn in."""
        (width, height), (offset_x, offset_y) = self.size, self.tileset.offset
        scale_x, scale_y = box[0] / width, box[1] / height
        if self.tileset.keeps_aspect:
            scale_x = scale_y = min(scale_x, scale_y)
        mirror_x, mirror_y = (-1 if self.flags & flag else 1 for flag in (HORIZONTAL, VERTICAL))
        if self.flags & DIAGONAL and not hexagonal:  # x and y change places before the other flips
            box, flips = (box[1], box[0]), Affine(0, mirror_y, mirror_x, 0)
        else:
            sixths = bool(self.flags & DIAGONAL) + 2 * bool(self.flags & HEXAGONAL) if hexagonal else 0
            flips = then(Affine(a=mirror_x, d=mirror_y), turn(sixths * math.pi / 3))
        centered = Affine(scale_x, 0, 0, scale_y, -scale_x * width / 2, -scale_y * height / 2)
        return then(centered, flips._replace(x=box[0] / 2 + offset_x * scale_x, y=offset_y * scale_y - box[1] / 2))

    def _shapes(self, placement: Affine) -> list[tuple[Geometry, Properties]]:
        """Its collision shapes, where a placement puts them. A point just off an edge is put on the edge."""
        width, height = self.size

        def snapped(value: float, end: int) -> float:
            return 0.0 if abs(value) < 0.5 else float(end) if abs(value - end) < 0.5 else value

        shapes = []
        for drawn, into_picture, properties in self._info.shapes:
            geometry = drawn.mapped(into_picture)
            points = [(x, y + height * self.tileset.isometric) for x, y in geometry.points]
            if not geometry.radius:
                points = [(snapped(x, width), snapped(y, height)) for x, y in points]
            shapes.append((geometry._replace(points=tuple(points)).mapped(placement), properties))
        return shapes


TileLike = Tile | int | str | None
"""A tile, its gid (with flags or not), its class, or None for no tile."""


class TilePalette:
    """A map's tilesets, which share out its gids."""

    def __init__(self, tilesets: list[Tileset]) -> None:
        self.tilesets = sorted(tilesets, key=lambda tileset: tileset.first_gid)
        self._tiles: dict[int, Tile] = {}

    def tile(self, number: int) -> Tile:
        """The tile of a gid with flags. This reads all its images, and raises if one is missing."""
        if number not in self._tiles:
            gid = number & GID
            place = bisect.bisect_right(self.tilesets, gid, key=lambda tileset: tileset.first_gid)
            if not place or number >> 32:
                raise ValueError(f"no tileset has a tile with the gid {number if number >> 32 else gid}")
            tileset = self.tilesets[place - 1]
            tile = Tile(tileset, gid - tileset.first_gid, number & ~GID)
            _ = tile._picture
            for frame, _seconds in tile._frames():
                if tileset.picture(frame.id) is None:
                    raise ValueError(
                        f'tile {tile.id} of the tileset "{tileset.name}" is animated with tile {frame.id}, '
                        "which the tileset lacks"
                    )
            self._tiles[number] = tile
        return self._tiles[number]

    def number(self, tile: TileLike) -> int:
        """A tile's gid with flags, checked."""
        if tile is None:
            return 0
        if isinstance(tile, str):
            return self._of_class(tile)
        if isinstance(tile, Tile):
            if tile.tileset not in self.tilesets:
                raise ValueError(f"{tile} is of another map: give its gid or its class")
            number = tile.gid | tile.flags
        else:
            number = operator.index(tile)
        if number:
            self.tile(number)
        return number

    def values(self, gids: NDArray[np.uint32], value: Callable[[Tile], Any], default: Any) -> NDArray[Any]:
        """An array with the value of each gid's tile, and `default` where there is no tile."""
        known = distinct(gids)
        values = [default, *(value(self.tile(gid)) for gid in known)]
        plain = all(isinstance(each, int | float) for each in values) or all(isinstance(each, str) for each in values)
        table = np.array(values) if plain else np.fromiter(values, object)
        return table[np.searchsorted(np.array([0, *known], np.uint32), gids)]

    def _of_class(self, name: str) -> int:
        classes = {
            infos.class_name: tileset.first_gid + id
            for tileset in reversed(self.tilesets)
            for id, infos in sorted(tileset.infos.items(), reverse=True)
            if infos.class_name
        }
        if name not in classes:
            raise ValueError(f'no tile has the class "{name}"{did_you_mean(name, classes)}')
        return self.tile(classes[name]).gid
