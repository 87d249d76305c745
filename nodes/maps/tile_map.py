"""The node that a map becomes."""

import weakref
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, Self, TypeVar, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.bodies.contact import Contact
from nodes.core import lifecycle
from nodes.core.affine import Point, Rectangle
from nodes.core.colors import RGBA
from nodes.core.construction import factory
from nodes.core.draw_options import checked_filter
from nodes.core.node import NodeOptions
from nodes.core.queries import RayHit
from nodes.core.registry import register
from nodes.core.setting import Fixed
from nodes.lighting.outline_lender import OutlineLender
from nodes.maps.assembly import Assembly, sorted_group
from nodes.maps.building import Workshop
from nodes.maps.cells import Cells, check_count
from nodes.maps.coverage import Coverage, placement
from nodes.maps.figures import as_rectangle
from nodes.maps.gridded import Gridded
from nodes.maps.lattice import Cell, Span
from nodes.maps.layer import MapLayer
from nodes.maps.locating import located
from nodes.maps.navigation import MapGrid
from nodes.maps.object_layer import ObjectLayer
from nodes.maps.objects import MapObject
from nodes.maps.options import MapOptions, TableOptions
from nodes.maps.parallax import OriginWatch
from nodes.maps.plan import LayerPlan, MapPlan, within
from nodes.maps.solids.body import MapBody
from nodes.maps.solids.colliders import check_collider_count
from nodes.maps.solids.outlines import Outliner, SolidPart
from nodes.maps.tile_layer import TileLayer
from nodes.maps.tiles import Properties, Tile, Tileset
from nodes.maps.walls import Walls
from nodes.navigation.grid import NavGrid
from reactor import AssetError, AssetPath, Change, Signal, Vector, did_you_mean, is_destroyed
from render import Filter, Floats

L = TypeVar("L", bound=MapLayer)


class TileHit(NamedTuple):
    """The cell that a contact or a ray has met, as `TileMap.tile_hit` gives it."""

    layer: TileLayer
    cell: Cell
    tile: Tile | None
    """What is there by now."""


@register
class TileMap(Gridded, OutlineLender):
    """A map, whose children are its layers. Make one with `load`, `from_csv` or `from_array`."""

    classes = Fixed[Any]()
    build = Fixed[Any]()
    solid = Fixed[Any]("load it again")

    _retiled_ = Signal[list[Cell]]()
    """The cells that have changed in any tile layer: all that it fills, if it is disabled, enabled or destroyed."""

    _options_ = MapOptions.__optional_keys__
    _origin_watch_: OriginWatch | None = None
    """Set while it is drawn with parallax."""

    infinite: bool
    class_name: str
    properties: Properties
    background: RGBA | None
    """The editor's background colour, which the map does not paint."""

    _reserved_ = "columns rows first_cell layers layer objects array"

    def __init__(self, plan: MapPlan, **options: Unpack[MapOptions]) -> None:
        if not isinstance(plan, MapPlan):
            raise TypeError("make a map with TileMap.load(path), TileMap.from_csv(...) or TileMap.from_array(...)")
        workshop = Workshop(options.pop("classes", ()), options.pop("build", None), plan.source)
        solid, self._filter_ = (
            options.pop("solid", None),
            checked_filter(options.pop("filter", "nearest"), mipmaps=False),
        )
        super().__init__(**cast(NodeOptions, options))
        self._lattice_, self._palette_, self._span_, self._title_ = plan.lattice, plan.palette, plan.span, plan.source
        self.infinite, self.class_name, self.properties = plan.infinite, plan.class_name, plan.properties
        self.background, self._own_origin_ = plan.background, plan.parallax_origin
        self._grids_ = weakref.WeakValueDictionary[int, MapGrid]()
        self._outliner_ = Outliner()
        assembly = Assembly(self, plan, solid)
        with within(f"cannot load {plan.source}", AssetError):
            self._layers_ = assembly.layers()
        self._file_ = plan.file
        self._planned_layers_ = [layer for layer in self._layers_ if isinstance(layer, TileLayer)]
        for name in assembly.named:
            self.layer(name, MapLayer)
        for layer in self.layers:
            if isinstance(layer, TileLayer | ObjectLayer):
                layer._populate_(workshop)
        with within(f"cannot load {plan.source}", AssetError):
            check_collider_count(layer._colliders_ for layer in self._planned_layers_)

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
        return cls._from_table_(cells, "a map from an array", tileset, options)

    @classmethod
    @factory
    def from_csv(cls, path: AssetPath, tileset: AssetPath, **options: Unpack[TableOptions]) -> Self:
        """As `from_array`, from a file such as Tiled or a spreadsheet exports."""
        file = located(path, "map")[0]
        return cls._from_table_(file, f'the map "{file}"', tileset, options)

    @classmethod
    def _from_table_(cls, rows: object, title: str, tileset: AssetPath, options: TableOptions) -> Self:
        from nodes.maps.tables import Table, table_plan

        table = Table(rows, title, options.pop("legend", {}), options.pop("first_id", 0))
        cut = options.pop("tile_size", None), options.pop("margin", 0), options.pop("spacing", 0)
        file, assets = located(tileset, "tileset")
        return cls(table_plan(table, file, assets, *cut), **cast(MapOptions, options))

    # Its measures

    @property
    def orientation(self) -> str:
        return self._lattice_.orientation

    @property
    def tile_size(self) -> Vector:
        return Vector(self._lattice_.width, self._lattice_.height)

    @property
    def columns(self) -> int:
        return self._span_[2] - self._span_[0]

    @property
    def rows(self) -> int:
        return self._span_[3] - self._span_[1]

    @property
    def first_cell(self) -> Cell:
        """That of the first row and column of its arrays: (0, 0), unless it is infinite."""
        return self._span_[:2]

    @property
    def bounds(self) -> Rectangle:
        """The left, top, width and height of its cells in its own coordinates, as a camera's `limits` takes them."""
        return as_rectangle(self._lattice_.bounds(self._span_)) if self.columns and self.rows else (0.0, 0.0, 0.0, 0.0)

    @property
    def filter(self) -> Filter:
        return self._filter_

    # Its parts

    @property
    def layers(self) -> list[MapLayer]:
        """From back to front, each group before what is in it."""
        return [layer for layer in self._layers_ if not is_destroyed(layer)]

    @overload
    def layer(self, name: str) -> TileLayer: ...
    @overload
    def layer(self, name: str, kind: type[L]) -> L: ...
    def layer(self, name: str, kind: type[MapLayer] = MapLayer) -> MapLayer:
        """The first layer of that name in any group, checked to be a `kind` if one is given."""
        named = [layer for layer in self.layers if layer.name == name]
        if not named:
            raise LookupError(
                f'{self._title_} has no layer "{name}"{did_you_mean(name, (each.name for each in self.layers))}'
            )
        if not (fitting := [layer for layer in named if isinstance(layer, kind)]):
            raise TypeError(f'layer "{name}" is of the kind {type(named[0]).__name__}, not {kind.__name__}')
        return fitting[0]

    def add_layer(self, name: str, *, solid: bool | None = None) -> TileLayer:
        """A new, empty tile layer in front of the others."""
        self._layers_.append(layer := TileLayer(self, LayerPlan(name, cells := Cells()), cells, solid))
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
        """The first with this name, or with this id."""
        for each in (objects := self.objects):
            if name in (each.name, each.id):
                return each
        raise LookupError(
            f'{self._title_} has no object "{name}"{did_you_mean(str(name), (each.name for each in objects))}'
        )

    @property
    def tilesets(self) -> list[Tileset]:
        return list(self._palette_.tilesets)

    def tile(self, which: int | str) -> Tile:
        """That of a gid, or the first of a class."""
        return self._palette_.tile(self._palette_.number(which))

    def tile_hit(self, hit: Contact | RayHit | None) -> TileHit | None:
        """The cell of this map that a contact or a ray has met, if it has met one."""
        body = hit and (hit.other if isinstance(hit, Contact) else hit.body)
        collider = body._collider_ if isinstance(body, MapBody) else None
        if hit is None or collider is None or (layer := collider.owner.layer).map is not self:
            return None
        x, y = layer.to_local(hit.point)
        cell = collider.owner.stamps.cell_near(collider.stamp, collider.spans, (x, y))
        return TileHit(layer, cell, layer[cell])

    # All its tile layers together

    def array(self, name: str, default: Any = 0) -> NDArray[Any]:
        """For each cell, the property of the frontmost tile under its middle that has it, or else `default`."""
        check_count(self.rows * self.columns)
        values = np.full((self.rows, self.columns), default)
        for layer in self._tile_layers_():
            gids = Coverage(layer, placement(layer, self)).gids(self._span_)
            has = layer._looked_up_(lambda tile: name in tile.properties, False, gids)
            values = np.where(
                has, layer._looked_up_(lambda tile: tile.properties.get(name, default), default, gids), values
            )
        return values

    def solid_cells(self) -> NDArray[np.bool_]:
        """Which of the map's cells a solid collider of any tile layer covers, wherever that layer lies."""
        check_count(self.rows * self.columns)
        solid = np.zeros((self.rows, self.columns), bool)
        for layer in self._tile_layers_():
            solid |= Coverage(layer, placement(layer, self)).walls(self._span_)
        return solid

    def nav_grid(self, *, cost: str = "cost", moves: Literal[4, 6, 8] | None = None) -> NavGrid:
        """A grid where the map is now, with its colliders as walls and a property as costs. It follows changes."""
        grid = MapGrid(self, cost, moves)
        self._grids_[id(grid)] = grid
        return grid

    def outlines(self) -> list[Floats]:
        """The edges of what is solid in its tile layers, as rings of points in the map's own coordinates."""
        return self._outliner_.rings(self._solid_parts_())

    def _lent_outline_(self, occluder_id: int, inside_lit: bool) -> Walls:
        return Walls(self._solid_parts_, self._retiled_, occluder_id, inside_lit)

    def _solid_parts_(self) -> list[SolidPart]:
        return [part for layer in self._tile_layers_() for part in layer._solid_parts_(self)]

    @property
    def _is_watched_(self) -> bool:
        return bool(self._grids_) or "_retiled_" in vars(self)

    def _update_grids_(self, layer: TileLayer, span: Span | None) -> None:
        """Some tiles of a layer have changed, or with None all of them."""
        for grid in list(self._grids_.values()):
            grid.follow_tiles(layer, span)

    def _file_changed_(self, change: Change) -> list[Callable[[], None]] | None:
        if self._file_ is None or not isinstance(change.new, bytes):
            return None
        from nodes.maps.reloading import retiling

        return retiling(self._file_, self._planned_layers_, change, self.game.assets)

    def _origin_in_world_(self) -> Point:
        """That of its parallax."""
        return self._world_at_(None).point(self._own_origin_)

    def _detach_(self) -> None:
        super()._detach_()
        if self._origin_watch_ is not None:
            self._origin_watch_.stop()
            self._origin_watch_ = None

    def _resync_(self) -> None:
        super()._resync_()
        if self._render_link_ is not None:
            self._check_sorting_()

    def _check_sorting_(self) -> None:
        for layer in self._layers_:
            if isinstance(layer, TileLayer) and layer._by_foot_ != layer._may_be_sorted_():
                layer.queue_repaint()

    def _tile_layers_(self) -> list[TileLayer]:
        return [layer for layer in self.layers if isinstance(layer, TileLayer) and layer._counts_()]
