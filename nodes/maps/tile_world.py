"""Tiled's worlds: maps with their places."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Self, Unpack

from nodes.core.affine import Rectangle
from nodes.maps.options import MapOptions, located
from nodes.maps.tile_map import TileMap
from reactor import AssetPath, Pair, Vector, did_you_mean, pair


class WorldMap:
    """One map of a `TileWorld`. Its own coordinates are those of the `TileMap` that `load` makes."""

    def __init__(self, world: "TileWorld", name: str, path: Path, bounds: Rectangle) -> None:
        self.world = world
        self.name = name
        """Its file, from the world's folder, such as "hall.tmx". A save can keep this."""
        self.path = path
        self.bounds: Rectangle = (float(bounds[0]), float(bounds[1]), float(bounds[2]), float(bounds[3]))
        """Its left, top, width and height in the world."""

    def __repr__(self) -> str:
        return f"<WorldMap {self.name}>"

    def load(self, **options: Unpack[MapOptions]) -> TileMap:
        """Make a new `TileMap` of it, as `TileMap.load` does."""
        return TileMap.load(self.path, **options)

    @property
    def position(self) -> Vector:
        """Where its origin is in the world."""
        return Vector(*self.bounds[:2])

    @property
    def neighbours(self) -> "list[WorldMap]":
        """The maps that share a stretch of its edge, or overlap it. A corner is not enough."""
        overlaps = ((other, _overlap(self.bounds, other.bounds)) for other in self.world if other is not self)
        return [other for other, sides in overlaps if min(sides) >= 0 and max(sides) > 0]

    def to_world(self, point: Pair) -> Vector:
        x, y = pair(point, "the point")
        return Vector(x + self.bounds[0], y + self.bounds[1])

    def to_local(self, point: Pair) -> Vector:
        x, y = pair(point, "the point")
        return Vector(x - self.bounds[0], y - self.bounds[1])

    def cross(self, point: Pair) -> "tuple[WorldMap, Vector] | None":
        """For a point of its own coordinates that has left it for another map: that map, and the point in that."""
        place = self.to_world(point)
        if _covers(self.bounds, place.x, place.y) or (other := self.world.map_at(place)) is None:
            return None
        return other, other.to_local(place)


class TileWorld:
    """The maps of a `.world` file. Iterating gives them in its order, and `world["hall.tmx"]` gives one by name."""

    def __init__(self, path: Path, places: Mapping[Path, Rectangle]) -> None:
        self.path = path
        self._maps: dict[str, WorldMap] = {}
        for file, bounds in places.items():
            name = unicodedata.normalize("NFC", Path(os.path.relpath(file, path.parent)).as_posix())
            self._maps.setdefault(name, WorldMap(self, name, file, bounds))

    @classmethod
    def load(cls, path: AssetPath) -> Self:
        """Read a world that Tiled has saved. Its maps are read as each is loaded."""
        from nodes.maps.tiled.worlds import read_world

        file, assets = located(path, "world")
        return cls(file, read_world(file, assets))

    def __iter__(self) -> Iterator[WorldMap]:
        return iter(self._maps.values())

    def __len__(self) -> int:
        return len(self._maps)

    def __contains__(self, name: object) -> bool:
        return name in self._maps or name in self._maps.values()

    def __getitem__(self, name: str) -> WorldMap:
        if name not in self._maps:
            raise LookupError(f'the world "{self.path}" has no map "{name}"{did_you_mean(str(name), self._maps)}')
        return self._maps[name]

    def map_at(self, point: Pair) -> WorldMap | None:
        """The first map that covers a point of the world. A map has its left and top edges, and not the others."""
        x, y = pair(point, "the point")
        return next((each for each in self if _covers(each.bounds, x, y)), None)


def _covers(bounds: Rectangle, x: float, y: float) -> bool:
    left, top, width, height = bounds
    return left <= x < left + width and top <= y < top + height


def _overlap(a: Rectangle, b: Rectangle) -> list[float]:
    """The width and the height that two rectangles share. A gap between them is negative."""
    return [min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - max(a[axis], b[axis]) for axis in (0, 1)]
