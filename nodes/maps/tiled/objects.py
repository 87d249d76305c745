"""Reading a map's objects, and the templates that they stand on."""

from pathlib import Path

from nodes.core.affine import bounds_of
from nodes.maps.cell_layout import CellLayout
from nodes.maps.geometry import rectangle
from nodes.maps.map_data import ObjectData, within
from nodes.maps.objects import MapObject, MapText
from nodes.maps.tiled import schema
from nodes.maps.tiled.object_fields import ObjectFieldReader, Template
from nodes.maps.tiled.properties import PropertyReader, color
from nodes.maps.tiled.tilesets import TilesetReader
from nodes.maps.tiles import GID, Tile, TilePalette
from reactor import Vector


class ObjectReader:
    def __init__(self, folder: Path, layout: CellLayout, tilesets: TilesetReader, properties: PropertyReader) -> None:
        self.by_id: dict[int, MapObject] = {}
        self.palette = TilePalette(tilesets.tilesets)
        self._folder = folder
        self._layout = layout
        self._tilesets = tilesets
        self._properties = properties
        self._fields = ObjectFieldReader("objects")
        self._template_gids: dict[str, int] = {}

    def read(self, layer: schema.TiledLayer) -> ObjectData:
        objects: list[MapObject] = []
        depths = {}
        for entry in layer.objects:
            with within(f"object {entry.get('id', len(objects) + 1)}"):
                made, depth = self._object(entry)
            objects.append(made)
            depths[made] = depth if layer.draworder == "topdown" else 0
            self.by_id.setdefault(made.id, made)
        return ObjectData(objects, sorted(objects, key=depths.__getitem__))

    def _object(self, fields: schema.Raw) -> tuple[MapObject, float]:
        """The object, and the y by which Tiled sorts it."""
        projection = self._layout.projection
        entry, properties, kind, geometry, rotation, template = self._fields.read(fields, self._folder, projection)
        if template is not None and template.object.gid:
            gid = self._gid_in_map(entry.template, template)
            entry.gid = gid if fields.get("gid", "") == "" else entry.gid
        position = Vector(*projection.point((entry.x, entry.y)))
        left, top, right, bottom = bounds_of(geometry.outline)
        made = MapObject(kind, position, Vector(right - left, bottom - top), geometry, rotation, entry.id)
        made.name, made.class_name = entry.name, entry.type or entry.class_name
        made.visible, made.opacity = entry.visible, entry.opacity
        if entry.gid:
            tile = self.palette.tile(entry.gid)
            self._give_tile(made, tile, entry.width or tile.size[0], entry.height or tile.size[1])
            properties = self._tilesets.tile_properties.get((tile.tileset, tile.id), []) + properties
        elif entry.text is not None:
            made.text = _text(entry.text)
        made.properties = self._properties.read(made.class_name, properties)
        return made, entry.y

    def _give_tile(self, made: MapObject, tile: Tile, width: float, height: float) -> None:
        """Give an object its tile, whose tileset says which point of the box is the object's position."""
        side = tile.tileset.alignment
        if side == "unspecified":
            side = "bottom" if self._layout.orientation == "isometric" else "bottomleft"
        left = 0 if side.endswith("left") else -width if side.endswith("right") else -width / 2
        top = 0 if side.startswith("top") else -height if side.startswith("bottom") else -height / 2
        made.tile, made.size, made.class_name = tile, Vector(width, height), made.class_name or tile.class_name
        made._corner, made._hexagonal = (left, top + height), self._layout.is_hexagonal
        made._geometry = rectangle(0, 0, *tile.size).mapped(made._placement(Tile(tile.tileset, tile.id)))

    def _gid_in_map(self, name: str, template: Template) -> int:
        """The gid that a template's tile has in the map. The map gets the template's tileset if it lacks that."""
        if name not in self._template_gids:
            with within(f'template "{name}"'):
                gid, reference = template.object.gid, template.tileset
                if reference is None or gid & GID < reference.firstgid:
                    raise ValueError(f"it has no tileset for the gid {gid & GID}")
                tileset = self._tilesets.of_template(reference.source, template.folder)
            self._template_gids[name] = gid - reference.firstgid + tileset.first_gid
            self.palette.tilesets = TilePalette(self._tilesets.tilesets).tilesets
        return self._template_gids[name]


def _text(text: schema.TiledText) -> MapText:
    styles = text.wrap, text.bold, text.italic, text.underline, text.strikeout
    ink = color(text.color) or (0.0, 0.0, 0.0, 1.0)
    return MapText(text.text, text.fontfamily, text.pixelsize, ink, *styles, text.halign, text.valign)
