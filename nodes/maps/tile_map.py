"""The node that a map becomes."""

import weakref
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, Self, TypeVar, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.bodies.contact import Contact
from nodes.core import lifecycle
from nodes.core.affine import Rectangle
from nodes.core.colors import RGBA
from nodes.core.construction import factory
from nodes.core.draw_options import checked_filter
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.queries import RayHit
from nodes.core.registry import register
from nodes.maps.cells import Cell, Cells, Span, check_count
from nodes.maps.collision.body import MapBody
from nodes.maps.collision.colliders import check_collider_count
from nodes.maps.collision.outlines import SolidBlock
from nodes.maps.geometry import as_rectangle
from nodes.maps.grid_node import GridNode
from nodes.maps.layer import MapLayer, is_counted, transform_in
from nodes.maps.layer_builder import LayerBuilder, Solid, sorted_group
from nodes.maps.map_data import LayerData, MapData, within
from nodes.maps.navigation import MapGrid
from nodes.maps.node_factory import Builder, Classes, NodeFactory
from nodes.maps.object_layer import ObjectLayer
from nodes.maps.objects import MapObject
from nodes.maps.options import MapOptions, TableOptions, located
from nodes.maps.parallax import ParallaxTracker
from nodes.maps.tile_layer import TileLayer
from nodes.maps.tiles import Properties, Tile, Tileset
from nodes.navigation.grid import NavGrid
from reactor import AssetError, AssetPath, Change, Vector, did_you_mean, is_destroyed
from render import Filter

L = TypeVar("L", bound=MapLayer)


class TileHit(NamedTuple):
    """The cell that a contact or a ray has met, as `TileMap.tile_hit` gives it."""

    layer: TileLayer
    cell: Cell
    tile: Tile | None
    """The tile that is in the cell by now."""


def _option(name: str, doc: str) -> dict[str, Any]:
    """The keywords that declare one of the options with which a map is made as a fixed property."""
    return {"get": lambda map: map._options_given_.get(name), "fixed": "load it again", "saved": False, "doc": doc}


@register
class TileMap(GridNode):
    """A map, whose children are its layers. Make one with `load`, `from_csv` or `from_array`."""

    classes = Property[Classes, Classes | None](**_option("classes", "The classes that it was given for its objects."))
    build = Property[Builder, Builder | None](**_option("build", "The function that it was given for other objects."))
    solid = Property[Solid, Solid](**_option("solid", "The layers that it was told to make solid."))
    filter = Property[Filter, Filter](**_option("filter", 'How its images are sampled: "nearest" or "linear".'))
    infinite: bool
    class_name: str
    properties: Properties
    background: RGBA | None
    """The editor's background colour, which the map does not paint."""

    _reserved_ = "columns rows first_cell layers layer objects array"
    _object_parts_ = 0  # the convex parts of its objects' colliders

    def __init__(self, data: MapData, **options: Unpack[MapOptions]) -> None:
        if not isinstance(data, MapData):
            raise TypeError("make a map with TileMap.load(path), TileMap.from_csv(...) or TileMap.from_array(...)")
        self._options_given_ = {"filter": "nearest", **options}
        node_factory = NodeFactory(options.pop("classes", ()), options.pop("build", None), data.source)
        builder = LayerBuilder(self, options.pop("solid", None))
        checked_filter(options.pop("filter", "nearest"), mipmaps=False)
        super().__init__(**cast(NodeOptions, options))
        self._cell_layout_, self._palette_, self._span_ = data.layout, data.palette, data.span
        self._title_, self._file_, self.background = data.source, data.file, data.background
        self.infinite, self.class_name, self.properties = data.infinite, data.class_name, data.properties
        self._parallax_tracker_ = ParallaxTracker(self, data.parallax_origin)
        self._grids_ = weakref.WeakValueDictionary[int, MapGrid]()
        with within(f"cannot load {data.source}", AssetError):
            self._layers_ = list(builder.add(self, data.layers))
        self._loaded_layers_ = [layer for layer in self._layers_ if isinstance(layer, TileLayer)]
        for name in builder.named:
            self.layer(name, MapLayer)
        for layer in self.layers:
            if isinstance(layer, TileLayer | ObjectLayer):
                layer._populate_(node_factory)
        with within(f"cannot load {data.source}", AssetError):
            check_collider_count([layer._colliders_ for layer in self._loaded_layers_])

    @classmethod
    @factory
    def load(cls, path: AssetPath, **options: Unpack[MapOptions]) -> Self:
        """Read a map that Tiled has saved, as TMX or JSON."""
        from nodes.maps.tiled.reader import read_map

        return cls(read_map(*located(path, "map")), **options)

    @classmethod
    @factory
    def from_array(cls, cells: ArrayLike | Iterable[Any], tileset: AssetPath, **options: Unpack[TableOptions]) -> Self:
        """An orthogonal map with one layer, "Tiles", from rows of tile ids or of the `legend`'s letters. -1 is empty.

        `tileset` is a tileset of Tiled's, or an image to cut up by `tile_size`.
        """
        from nodes.maps.tables import read_table

        data = read_table(cells, "a map from an array", *located(tileset, "tileset"), options)
        return cls(data, **cast(MapOptions, options))

    @classmethod
    @factory
    def from_csv(cls, path: AssetPath, tileset: AssetPath, **options: Unpack[TableOptions]) -> Self:
        """As `from_array`, from a file such as Tiled or a spreadsheet exports."""
        from nodes.maps.tables import read_table

        file = located(path, "map")[0]
        data = read_table(file, f'the map "{file}"', *located(tileset, "tileset"), options)
        return cls(data, **cast(MapOptions, options))

    # Its measures

    @property
    def orientation(self) -> str:
        return self._cell_layout_.orientation

    @property
    def tile_size(self) -> Vector:
        return Vector(self._cell_layout_.width, self._cell_layout_.height)

    @property
    def columns(self) -> int:
        return self._span_[2] - self._span_[0]

    @property
    def rows(self) -> int:
        return self._span_[3] - self._span_[1]

    @property
    def first_cell(self) -> Cell:
        """The cell in the first row and column of its arrays: (0, 0), unless the map is infinite."""
        return self._span_[:2]

    @property
    def bounds(self) -> Rectangle:
        """The left, top, width and height of its cells in its own coordinates, as a camera's `limits` takes them."""
        is_empty = not (self.columns and self.rows)
        return (0.0, 0.0, 0.0, 0.0) if is_empty else as_rectangle(self._cell_layout_.bounds(self._span_))

    # Its parts

    @property
    def layers(self) -> list[MapLayer]:
        """Its layers from back to front, each group before the layers in it."""
        return [layer for layer in self._layers_ if not is_destroyed(layer)]

    @overload
    def layer(self, name: str) -> TileLayer: ...
    @overload
    def layer(self, name: str, kind: type[L]) -> L: ...
    def layer(self, name: str, kind: type[MapLayer] = MapLayer) -> MapLayer:
        """The first layer of that name in any group, checked to be a `kind` if one is given."""
        named = [layer for layer in self.layers if layer.name == name]
        if not named:
            hint = did_you_mean(name, (layer.name for layer in self.layers))
            raise LookupError(f'{self._title_} has no layer "{name}"{hint}')
        if not (fitting := [layer for layer in named if isinstance(layer, kind)]):
            raise TypeError(f'layer "{name}" is of the kind {type(named[0]).__name__}, not {kind.__name__}')
        return fitting[0]

    def add_layer(self, name: str, *, solid: bool | None = None) -> TileLayer:
        """A new, empty tile layer in front of the others."""
        self._layers_.append(layer := TileLayer(self, LayerData(name, cells := Cells()), cells, solid))
        return self.add(layer)

    def sort_together(self, *names: str) -> MapLayer:
        """Put layers into a y-sorted group in the place of the first, and return the group.

        Their rows of tiles and their objects are then sorted as one, with whatever is added to the group or to them.
        """
        group = sorted_group(self, [self.layer(name, MapLayer) for name in names])
        places = {node: place for place, node in enumerate(lifecycle.walk(self))}
        self._layers_ = sorted([*self._layers_, group], key=lambda layer: places.get(layer, len(places)))
        return group

    @property
    def objects(self) -> list[MapObject]:
        return [each for layer in self.layers if isinstance(layer, ObjectLayer) for each in layer.objects]

    def object(self, name: str | int) -> MapObject:
        """The first object with this name, or with this id."""
        for each in (objects := self.objects):
            if name in (each.name, each.id):
                return each
        hint = did_you_mean(str(name), (each.name for each in objects))
        raise LookupError(f'{self._title_} has no object "{name}"{hint}')

    @property
    def tilesets(self) -> list[Tileset]:
        return list(self._palette_.tilesets)

    def tile(self, which: int | str) -> Tile:
        """The tile of a gid, or the first tile of a class."""
        return self._palette_.tile(self._palette_.number(which))

    def tile_hit(self, hit: Contact | RayHit | None) -> TileHit | None:
        """The cell of this map that a contact or a ray has met, if it has met one."""
        body = hit and (hit.other if isinstance(hit, Contact) else hit.body)
        collider = body._collider_ if isinstance(body, MapBody) else None
        layer = collider and collider.owner.parent
        if hit is None or collider is None or not isinstance(layer, TileLayer) or layer.map is not self:
            return None
        x, y = layer.to_local(hit.point)
        cell = collider.shape.cell_near(collider.spans, (x, y))
        return TileHit(layer, cell, layer[cell])

    # All its tile layers together

    def array(self, name: str, default: Any = 0) -> NDArray[Any]:
        """For each cell, the property of the frontmost tile under its middle that has it, or else `default`."""
        check_count(self.rows * self.columns)
        values = np.full((self.rows, self.columns), default)
        for layer in self._tile_layers_():
            gids = layer._coverage_(transform_in(self, layer)).gids(self._span_)
            own = self._palette_.values(gids, lambda tile: tile.properties.get(name, default), default)
            values = np.where(self._palette_.values(gids, lambda tile: name in tile.properties, False), own, values)
        return values

    def solid_cells(self) -> NDArray[np.bool_]:
        """Which of the map's cells a solid collider of any tile layer covers, wherever that layer lies."""
        check_count(self.rows * self.columns)
        solid = np.zeros((self.rows, self.columns), bool)
        for layer in self._tile_layers_():
            solid |= layer._coverage_(transform_in(self, layer)).walls(self._span_)
        return solid

    def nav_grid(self, *, cost: str = "cost", moves: Literal[4, 6, 8] | None = None) -> NavGrid:
        """A grid where the map is now, with its colliders as walls and a property as costs. It follows changes."""
        grid = MapGrid(self, cost, moves)
        self._grids_[id(grid)] = grid
        return grid

    def _solid_blocks_(self) -> list[SolidBlock]:
        return [block for layer in self._tile_layers_() for block in layer._solid_blocks_(transform_in(self, layer))]

    def _tile_layers_(self) -> list[TileLayer]:
        return [layer for layer in self._layers_ if isinstance(layer, TileLayer) and is_counted(layer, self)]

    def _layer_changed_(self, layer: TileLayer, span: Span | None) -> None:
        """Tiles of a layer have changed in a span. With None, the layer has been disabled, enabled or destroyed."""
        for grid in list(self._grids_.values()):
            grid.follow_tiles(layer, span)
        self._tiles_changed_.emit()

    def _file_changed_(self, change: Change) -> list[Callable[[], None]] | None:
        if self._file_ is None or not isinstance(change.new, bytes):
            return None
        from nodes.maps.reloading import retiling

        return retiling(self._file_, self._loaded_layers_, change, self.game.assets)

    def _detach_(self) -> None:
        super()._detach_()
        self._parallax_tracker_.stop()

    def _resync_(self) -> None:
        super()._resync_()
        if self._render_link_ is not None:
            self._check_sorting_()

    def _check_sorting_(self) -> None:
        for layer in self._layers_:
            if isinstance(layer, TileLayer) and layer._by_foot_ != layer._may_be_sorted_():
                layer.queue_repaint()
