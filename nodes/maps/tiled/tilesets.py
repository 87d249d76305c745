"""Reading a map's tilesets."""

import functools
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from nodes.core.affine import IDENTITY, Affine
from nodes.maps.cell_layout import IsometricLayout
from nodes.maps.geometry import Geometry, turn
from nodes.maps.map_data import within
from nodes.maps.tiled import schema
from nodes.maps.tiled.documents import beside, existing, read_document
from nodes.maps.tiled.images import ImageReader, is_too_long
from nodes.maps.tiled.object_fields import ObjectFieldReader
from nodes.maps.tiled.properties import PropertyEntry, PropertyReader, entries_of
from nodes.maps.tiled.schema import checked
from nodes.maps.tiles import GID, ImageRegion, Properties, TileInfo, Tileset
from reactor import AssetError
from render import Image

MOST_USES = 16
"""How often a map may list one tileset's file, which is read each time."""
_ROOM_OF_A_MISSING_TILESET = 2**20
"""The number of gids that are kept for a missing tileset, so that a template's tileset does not take them."""


class TilesetReader:
    def __init__(self, images: ImageReader, properties: PropertyReader) -> None:
        self.tilesets: list[Tileset] = []
        self.tile_properties: dict[tuple[Tileset, int], list[PropertyEntry]] = {}
        """The tiles' properties as the files have them, for the objects that inherit them."""
        self._fields = ObjectFieldReader("tiles' shapes")
        self._uses = Counter[Path]()
        self._by_path: dict[Path, Tileset] = {}
        self._ends: list[Callable[[], int]] = []
        self._properties = properties
        self._image = images.read

    def add(self, entry: schema.Raw, folder: Path) -> Tileset:
        """Read a tileset that is embedded in a file of `folder`, or named by that file."""
        reference = checked(entry, schema.TilesetReference)
        place = f'tileset "{reference.source or entry.get("name", "")}"'
        path = None
        with within(place):
            if reference.source.startswith((":/", "qrc:")):  # the editor's own markers for automapping
                entry = {"name": reference.source}
            elif reference.source:
                try:
                    path = existing(folder, reference.source, "file")
                except AssetError as fault:
                    return self._add_missing(reference, f"{place}: {fault}")
                self._uses[path] += 1
                if self._uses[path] > MOST_USES:
                    raise ValueError(f"the map lists it more often than the limit of {MOST_USES} times")
                entry, folder = read_document(path, "tileset"), path.parent
            tileset = self._read(checked(entry, schema.TiledTileset), reference.firstgid, folder, place)
        if path is not None:
            self._by_path.setdefault(path.resolve(), tileset)
        self.tilesets.append(tileset)
        return tileset

    def of_template(self, source: str, folder: Path) -> Tileset:
        """The map's own copy of a template's tileset, which is added after the others if the map has none."""
        if (known := self._by_path.get(beside(folder, source).resolve())) is not None:
            return known
        return self.add({"source": source, "firstgid": min(max((end() for end in self._ends), default=1), GID)}, folder)

    def _add_missing(self, reference: schema.TilesetReference, fault: str) -> Tileset:
        """The editor keeps naming a file that has gone, which does no harm until a tile of it is used."""

        def picture(id: int) -> ImageRegion:
            raise ValueError(fault)

        self.tilesets.append(tileset := Tileset(reference.source, reference.firstgid, picture))
        self._ends.append(lambda: reference.firstgid + _ROOM_OF_A_MISSING_TILESET)
        return tileset

    def _read(self, data: schema.TiledTileset, first_gid: int, folder: Path, place: str) -> Tileset:
        tiles = _tiles(data)
        if data.image and not (data.tilewidth and data.tileheight):
            raise ValueError("it has an image but no `tilewidth` or `tileheight`")

        def sheet() -> tuple[Image, int, int]:
            image = self._image(folder, data.image, data.transparentcolor, sheet=True)
            sides = (image.width, data.tilewidth), (image.height, data.tileheight)
            columns, rows = (max(0, whole - data.margin + data.spacing) // (one + data.spacing) for whole, one in sides)
            return image, columns, rows

        @functools.cache
        def picture(id: int) -> ImageRegion | None:
            with within(place):
                if id in tiles and tiles[id].image:
                    return _cut(self._image(folder, tiles[id].image, tiles[id].transparentcolor), tiles[id])
                if not data.image:
                    return None
                image, columns, rows = sheet()
                if id >= columns * rows:
                    return None
                left = data.margin + id % columns * (data.tilewidth + data.spacing)
                top = data.margin + id // columns * (data.tileheight + data.spacing)
                if is_too_long(image):
                    pixels = image.pixels[top : top + data.tileheight, left : left + data.tilewidth]
                    image, left, top = Image(pixels, name=f"tile {id} of {image.name}"), 0, 0
                return ImageRegion(image, left, top, data.tilewidth, data.tileheight)

        self._ends.append(
            lambda: first_gid + max(sheet()[1] * sheet()[2] if data.image else 0, max(tiles, default=0) + 1)
        )
        tileset = Tileset(
            data.name,
            first_gid,
            picture,
            class_name=data.class_name,
            properties=self._properties.read(data.class_name, entries_of(data, folder)),
            offset=(data.tileoffset.x, data.tileoffset.y),
            alignment=data.objectalignment,
            fits_grid=data.tilerendersize == "grid",
            keeps_aspect=data.fillmode != "stretch",
            isometric=data.grid.isometric,
        )
        for id, tile in tiles.items():
            with within(f"tile {id}"):
                class_name = tile.type or tile.class_name
                older = entries_of(tile.objectgroup, folder) if tile.objectgroup else []  # as before Tiled 1.1
                entries = self.tile_properties[tileset, id] = older + entries_of(tile, folder)
                frames = tuple((frame.tileid, frame.duration / 1000) for frame in tile.animation)
                shapes = tuple(self._shapes(tile, data.grid, folder))
                tileset.infos[id] = TileInfo(class_name, self._properties.read(class_name, entries), frames, shapes)
        return tileset

    def _shapes(
        self, tile: schema.TiledTile, grid: schema.TiledGrid, folder: Path
    ) -> Iterator[tuple[Geometry, Affine, Properties]]:
        """A tile's collision shapes. On an isometric grid they are drawn on a diamond at the foot of the picture."""
        projection = IsometricLayout(grid.width, grid.height, 1).projection if grid.isometric else IDENTITY
        for fields in tile.objectgroup.objects if tile.objectgroup else ():
            entry, entries, kind, geometry, rotation, _ = self._fields.read(fields, folder, projection)
            if kind not in ("point", "text", "tile") and len(set(geometry.outline)) > 1:
                x, y = projection.point((entry.x, entry.y))
                into_picture = turn(rotation, (x, y - grid.height * grid.isometric))
                yield geometry, into_picture, self._properties.read(entry.type or entry.class_name, entries)


def _tiles(data: schema.TiledTileset) -> dict[int, schema.TiledTile]:
    entries = data.tiles
    if isinstance(entries, dict) or data.tileproperties:
        by_id = entries if isinstance(entries, dict) else {}
        entries = [
            {"properties": data.tileproperties.get(id), "propertytypes": data.tilepropertytypes.get(id, {})}
            | by_id.get(id, {})
            | {"id": id}
            for id in by_id | data.tileproperties
        ]
    tiles = {}
    for entry in entries:
        with within(f"tile {entry.get('id')}"):
            tile = checked(entry, schema.TiledTile)
        tiles[tile.id] = tile
    return tiles


def _cut(image: Image, tile: schema.TiledTile) -> ImageRegion:
    width = min(tile.width or image.width, image.width - tile.x)
    height = min(tile.height or image.height, image.height - tile.y)
    if min(width, height) < 1:
        raise ValueError(f"tile {tile.id} lies outside {image.name}, which is {image.width} by {image.height} pixels")
    return ImageRegion(image, tile.x, tile.y, width, height)
