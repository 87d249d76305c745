"""Reading a map's objects, and the templates that they stand on."""

from pathlib import Path
from typing import NamedTuple

from nodes.maps.figures import bounds_of, rectangle
from nodes.maps.lattice import Lattice
from nodes.maps.objects import MapObject, MapText
from nodes.maps.plan import ObjectList, within
from nodes.maps.tiled import schema
from nodes.maps.tiled.geometry import MOST_POINTS, figure_of, radians
from nodes.maps.tiled.properties import Given, PropertyReader, color, given
from nodes.maps.tiled.schema import checked
from nodes.maps.tiled.templates import instance
from nodes.maps.tiled.tilesets import TilesetReader
from nodes.maps.tiles import GID, Palette, Tile
from reactor import Vector


class _Template(NamedTuple):
    fields: schema.Raw
    """With the gid that its tile has in the map."""
    properties: list[Given]


class ObjectReader:
    def __init__(self, folder: Path, lattice: Lattice, tilesets: TilesetReader, properties: PropertyReader) -> None:
        self.by_id: dict[int, MapObject] = {}
        self.palette = Palette(tilesets.tilesets)
        self._folder = folder
        self._lattice = lattice
        self._tilesets = tilesets
        self._properties = properties
        self._templates: dict[str, _Template] = {}
        self._points = 0

    def read(self, layer: schema.Layer) -> ObjectList:
        objects: list[MapObject] = []
        depths = {}
        for entry in layer.objects:
            with within(f"object {entry.get('id', len(objects) + 1)}"):
                made, depth = self._object(entry)
            objects.append(made)
            depths[made] = depth if layer.draworder == "topdown" else 0
            self.by_id.setdefault(made.id, made)
        return ObjectList(objects, sorted(objects, key=depths.__getitem__))

    def _object(self, fields: schema.Raw) -> tuple[MapObject, float]:
        """The object, and the y by which Tiled sorts it."""
        entry = checked(fields, schema.Object)
        properties = given(entry, self._folder)
        if entry.template:
            template = self._template(entry.template)
            entry, properties = instance(template.fields, fields), template.properties + properties
        kind, figure = figure_of(entry, self._lattice.projection)
        self._points += len(figure.points)
        if self._points > MOST_POINTS:
            raise ValueError(f"objects are past the limit of {MOST_POINTS:,} points")
        position = Vector(*self._lattice.projection.point((entry.x, entry.y)))
        left, top, right, bottom = bounds_of(figure.outline)
        made = MapObject(kind, position, Vector(right - left, bottom - top), figure, radians(entry), entry.id)
        made.name, made.class_name = entry.name, entry.type or entry.class_name
        made.visible, made.opacity = entry.visible, entry.opacity
        if entry.gid:
            tile = self.palette.tile(entry.gid)
            self._stand(made, tile, entry.width or tile.size[0], entry.height or tile.size[1])
            properties = self._tilesets.tile_properties.get((tile.tileset, tile.id), []) + properties
        elif entry.text is not None:
            made.text = _text(entry.text)
        made.properties = self._properties.read(made.class_name, properties)
        return made, entry.y

    def _stand(self, made: MapObject, tile: Tile, width: float, height: float) -> None:
        """Give an object its tile, whose tileset says which point of the box is the object's position."""
        side = tile.tileset.alignment
        if side == "unspecified":
            side = "bottom" if self._lattice.orientation == "isometric" else "bottomleft"
        left = 0 if side.endswith("left") else -width if side.endswith("right") else -width / 2
        top = 0 if side.startswith("top") else -height if side.startswith("bottom") else -height / 2
        made.tile, made.size, made.class_name = tile, Vector(width, height), made.class_name or tile.class_name
        made._corner, made._hexagonal = (left, top + height), self._lattice.orientation == "hexagonal"
        made._figure = rectangle(0, 0, *tile.size).mapped(made._placement(Tile(tile.tileset, tile.id)))

    def _template(self, name: str) -> _Template:
        if name not in self._templates:
            with within(f'template "{name}"'):
                template, folder = self._tilesets.templates.read(self._folder, name)
                entry, fields = checked(template.object, schema.Object), dict(template.object)
                if entry.gid:
                    if template.tileset is None or entry.gid & GID < template.tileset.firstgid:
                        raise ValueError(f"it has no tileset for the gid {entry.gid & GID}")
                    tileset = self._tilesets.of_template(template.tileset.source, folder)
                    fields["gid"] = entry.gid - template.tileset.firstgid + tileset.first_gid
                    self.palette.tilesets = Palette(self._tilesets.tilesets).tilesets
                self._templates[name] = _Template(fields, given(entry, folder))
        return self._templates[name]


def _text(text: schema.Text) -> MapText:
    styles = text.wrap, text.bold, text.italic, text.underline, text.strikeout
    ink = color(text.color) or (0.0, 0.0, 0.0, 1.0)
    return MapText(text.text, text.fontfamily, text.pixelsize, ink, *styles, text.halign, text.valign)
