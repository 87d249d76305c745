"""Reading a map."""

from pathlib import Path

from nodes.maps.cell_layout import CellLayout, IsometricLayout, OrthogonalLayout, StaggeredLayout
from nodes.maps.cells import BLOCK, Cells, Span, check_count, joined
from nodes.maps.map_data import ImageData, LayerData, MapData, ObjectData, check_cells, within
from nodes.maps.tiled import schema
from nodes.maps.tiled.documents import read_document
from nodes.maps.tiled.images import ImageReader
from nodes.maps.tiled.objects import ObjectReader
from nodes.maps.tiled.properties import PropertyReader, color, entries_of
from nodes.maps.tiled.schema import checked
from nodes.maps.tiled.tile_data import decode
from nodes.maps.tiled.tilesets import TilesetReader
from nodes.maps.tiles import GID
from reactor import AssetError, Assets

DEEPEST = 64
"""How deep groups can be nested."""


def read_map(path: Path, assets: Assets) -> MapData:
    source = f'the map "{path}"'
    with within(f"cannot load {source}", AssetError):
        return _MapReader(path, assets).read(path, source)


class _MapReader:
    def __init__(self, path: Path, assets: Assets) -> None:
        self._map = checked(read_document(path, "map"), schema.TiledMap)
        self._folder = path.parent
        self._images = ImageReader(assets)
        self._layout = _layout(self._map)
        self._properties = PropertyReader(path)
        tilesets = TilesetReader(self._images, self._properties)
        for entry in self._map.tilesets:
            tilesets.add(entry, self._folder)
        self._objects = ObjectReader(self._folder, self._layout, tilesets, self._properties)
        self._cells_read = self._blocks = 0
        self._span: Span | None = None

    def read(self, path: Path, source: str) -> MapData:
        map = self._map
        layers = self._layers(map.layers, 0)
        properties = self._properties.read(map.class_name, entries_of(map, self._folder))
        self._properties.link(self._objects.by_id)
        span = (self._span if map.infinite else None) or (0, 0, map.width, map.height)
        data = MapData(source, self._layout, self._objects.palette, layers, span, map.infinite, map.class_name)
        data.properties, data.background, data.file = properties, color(map.backgroundcolor), path
        data.parallax_origin = map.parallaxoriginx, map.parallaxoriginy
        return data

    def _layers(self, entries: list[schema.Raw], depth: int) -> list[LayerData]:
        if depth > DEEPEST:
            raise ValueError(f"groups are nested deeper than the limit of {DEEPEST}")
        layers = []
        for entry in entries:
            with within(f'layer "{entry.get("name", "")}"'):
                layers.append(self._layer(checked(entry, schema.TiledLayer), depth))
        return layers

    def _layer(self, layer: schema.TiledLayer, depth: int) -> LayerData:
        offset = layer.offsetx or 0.0, layer.offsety or 0.0
        content: Cells | ObjectData | ImageData | list[LayerData]
        if layer.type == "tilelayer":
            content = self._cells(layer)
        elif layer.type == "objectgroup":
            content = self._objects.read(layer)
        elif layer.type == "group":
            content = self._layers(layer.layers, depth + 1)
        else:
            image = self._images.read(self._folder, layer.image, layer.transparentcolor) if layer.image else None
            content = ImageData(image, (None, "x", "y", "both")[layer.repeatx + 2 * layer.repeaty])
            if layer.offsetx is None and layer.offsety is None:  # as before Tiled 0.15
                offset = layer.x, layer.y
        properties = self._properties.read(layer.class_name, entries_of(layer, self._folder))
        data = LayerData(layer.name, content, layer.class_name, properties, offset, layer.opacity)
        data.tint, data.visible, data.blend = color(layer.tintcolor) or data.tint, layer.visible, layer.mode
        data.parallax = layer.parallaxx, layer.parallaxy
        return data

    def _cells(self, layer: schema.TiledLayer) -> Cells:
        cells, chunks = Cells(), layer.chunks
        blank = layer.data is None or (isinstance(layer.data, str) and not layer.data.strip()) or layer.data == []
        if not chunks and not (blank and self._map.infinite):
            width = self._map.width if layer.width is None else layer.width
            height = self._map.height if layer.height is None else layer.height
            chunks = [schema.TiledChunk(0, 0, width, height, layer.data)]
        for chunk in chunks:
            left, top = int(layer.x) + chunk.x, int(layer.y) + chunk.y
            # A thin or a lone chunk takes up whole blocks, so those count too.
            self._cells_read += chunk.width * chunk.height
            check_count(self._cells_read)
            check_count((self._blocks + len(cells.blocks) + (chunk.width + chunk.height) // BLOCK) * BLOCK**2 // 2)
            gids = decode(chunk.data, layer.encoding, layer.compression, (left, top), chunk.width, chunk.height)
            cells.write((left, top), gids)
            self._span = joined(self._span, (left, top, left + chunk.width, top + chunk.height))
        self._blocks += len(cells.blocks)
        for block in cells.blocks.values():
            block[block & GID == 0] = 0  # flags on no tile
        check_cells(cells, self._objects.palette)
        return cells


def _layout(data: schema.TiledMap) -> CellLayout:
    size = data.tilewidth, data.tileheight
    if data.orientation == "isometric":
        return IsometricLayout(*size, data.height)
    if data.orientation in ("staggered", "hexagonal"):
        side = max(data.hexsidelength, 0) if data.orientation == "hexagonal" else 0
        return StaggeredLayout(data.orientation, *size, side, data.staggeraxis, data.staggerindex)
    skew = (data.skewx, data.skewy) if data.orientation == "oblique" else None
    return OrthogonalLayout(*size, data.renderorder, skew)
