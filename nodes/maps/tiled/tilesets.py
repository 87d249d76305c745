"""Reading a map's tilesets."""

import functools
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from nodes.core.affine import IDENTITY
from nodes.maps.figures import Figure, turn
from nodes.maps.lattice import Isometric
from nodes.maps.plan import within
from nodes.maps.tiled import schema
from nodes.maps.tiled.documents import beside, existing, read_document
from nodes.maps.tiled.geometry import MOST_POINTS, figure_of, radians
from nodes.maps.tiled.images import ImageReader, is_too_long
from nodes.maps.tiled.properties import Given, PropertyReader, given
from nodes.maps.tiled.schema import checked
from nodes.maps.tiled.templates import TemplateReader, instance
from nodes.maps.tiles import GID, Details, Picture, Properties, Tileset
from reactor import AssetError
from render import Image

MOST_USES = 16
"""Of one tileset's file by one map, which reads it for each."""
_ROOM_OF_A_MISSING_TILESET = 2**20
"""In gids, which a template's tileset must not take."""


class TilesetReader:
    def __init__(self, images: ImageReader, properties: PropertyReader) -> None:
        self.tilesets: list[Tileset] = []
        self.tile_properties: dict[tuple[Tileset, int], list[Given]] = {}
        """As the files have them, for the objects that inherit them."""
        self.templates = TemplateReader()
        self._uses, self._points = Counter[Path](), 0
        self._by_path: dict[Path, Tileset] = {}
        self._ends: list[Callable[[], int]] = []
        self._properties = properties
        self._image = images.read

    def add(self, entry: schema.Raw, folder: Path) -> Tileset:
        """One that is embedded in a file of `folder`, or named by it."""
        reference = checked(entry, schema.Reference)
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
            tileset = self._read(checked(entry, schema.Tileset), reference.firstgid, folder, place)
        if path is not None:
            self._by_path.setdefault(path.resolve(), tileset)
        self.tilesets.append(tileset)
        return tileset

    def of_template(self, source: str, folder: Path) -> Tileset:
        """The map's own copy of a template's tileset, which is added after the others if the map has none."""
        if (known := self._by_path.get(beside(folder, source).resolve())) is not None:
            return known
        return self.add({"source": source, "firstgid": min(max((end() for end in self._ends), default=1), GID)}, folder)

    def _add_missing(self, reference: schema.Reference, fault: str) -> Tileset:
        """The editor keeps naming a file that has gone, which does no harm until a tile of it is used."""

        def picture(id: int) -> Picture:
            raise ValueError(fault)

        self.tilesets.append(tileset := Tileset(reference.source, reference.firstgid, picture))
        self._ends.append(lambda: reference.firstgid + _ROOM_OF_A_MISSING_TILESET)
        return tileset

    def _read(self, data: schema.Tileset, first_gid: int, folder: Path, place: str) -> Tileset:
        tiles = _tiles(data)
        if data.image and not (data.tilewidth and data.tileheight):
            raise ValueError("it has an image but no `tilewidth` or `tileheight`")

        def sheet() -> tuple[Image, int, int]:
            image = self._image(folder, data.image, data.transparentcolor, sheet=True)
            sides = (image.width, data.tilewidth), (image.height, data.tileheight)
            columns, rows = (max(0, whole - data.margin + data.spacing) // (one + data.spacing) for whole, one in sides)
            return image, columns, rows

        @functools.cache
        def picture(id: int) -> Picture | None:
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
                return Picture(image, left, top, data.tilewidth, data.tileheight)

        self._ends.append(
            lambda: first_gid + max(sheet()[1] * sheet()[2] if data.image else 0, max(tiles, default=0) + 1)
        )
        tileset = Tileset(
            data.name,
            first_gid,
            picture,
            class_name=data.class_name,
            properties=self._properties.read(data.class_name, given(data, folder)),
            offset=(data.tileoffset.x, data.tileoffset.y),
            alignment=data.objectalignment,
            fits_grid=data.tilerendersize == "grid",
            keeps_aspect=data.fillmode != "stretch",
            isometric=data.grid.isometric,
        )
        for id, tile in tiles.items():
            with within(f"tile {id}"):
                class_name = tile.type or tile.class_name
                older = given(tile.objectgroup, folder) if tile.objectgroup else []  # as before Tiled 1.1
                entries = self.tile_properties[tileset, id] = older + given(tile, folder)
                frames = tuple((frame.tileid, frame.duration / 1000) for frame in tile.animation)
                shapes = tuple(self._shapes(tile, data.grid, folder))
                tileset.details[id] = Details(class_name, self._properties.read(class_name, entries), frames, shapes)
        return tileset

    def _shapes(self, tile: schema.Tile, grid: schema.Grid, folder: Path) -> list[tuple[Figure, Properties]]:
        """On an isometric grid they are drawn on a diamond at the foot of the picture."""
        if tile.objectgroup is None:
            return []
        projection = Isometric(grid.width, grid.height, 1).projection if grid.isometric else IDENTITY
        shapes = []
        for shape, entries in (_shape(fields, folder, self.templates) for fields in tile.objectgroup.objects):
            kind, figure = figure_of(shape, projection)
            self._points += len(figure.points)
            if self._points > MOST_POINTS:
                raise ValueError(f"tiles' shapes are past the limit of {MOST_POINTS:,} points")
            if kind not in ("point", "text", "tile") and len(set(figure.outline)) > 1:
                x, y = projection.point((shape.x, shape.y))
                height = grid.height if grid.isometric else 0
                properties = self._properties.read(shape.type or shape.class_name, entries)
                shapes.append((figure.mapped(turn(radians(shape), (x, y - height))), properties))
        return shapes


def _shape(fields: schema.Raw, folder: Path, templates: TemplateReader) -> tuple[schema.Object, list[Given]]:
    shape = checked(fields, schema.Object)
    if not shape.template:
        return shape, given(shape, folder)
    with within(f'template "{shape.template}"'):
        template, origin = templates.read(folder, shape.template)
        inherited = given(checked(template.object, schema.Object), origin)
    return instance(template.object, fields), inherited + given(shape, folder)


def _tiles(data: schema.Tileset) -> dict[int, schema.Tile]:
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
            tile = checked(entry, schema.Tile)
        tiles[tile.id] = tile
    return tiles


def _cut(image: Image, tile: schema.Tile) -> Picture:
    width, height = (
        min(tile.width or image.width, image.width - tile.x),
        min(tile.height or image.height, image.height - tile.y),
    )
    if min(width, height) < 1:
        raise ValueError(f"tile {tile.id} lies outside {image.name}, which is {image.width} by {image.height} pixels")
    return Picture(image, tile.x, tile.y, width, height)
