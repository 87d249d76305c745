"""A layer of tiles."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.core.affine import IDENTITY, Affine, Point
from nodes.core.construction import FileKey
from nodes.core.draw_list import DrawList
from nodes.core.properties import Property
from nodes.maps.cells import Cell, Cells, Gids, check_count, distinct, joined
from nodes.maps.collision.body import MapBody
from nodes.maps.collision.colliders import LayerColliders
from nodes.maps.collision.outlines import SolidBlock
from nodes.maps.collision.tile_shapes import TileShapes
from nodes.maps.coverage import Coverage
from nodes.maps.grid_node import GridNode
from nodes.maps.layer import MapLayer, is_counted
from nodes.maps.map_data import LayerData, within
from nodes.maps.node_factory import NodeFactory
from nodes.maps.objects import object_of_cell
from nodes.maps.tile_quads import LayerQuads
from nodes.maps.tiles import GID, Tile, TileLike
from nodes.navigation.route import checked_cell
from reactor import Signal, is_destroyed

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap

FARTHEST = 10**9
"""How many cells from the origin an infinite map can reach."""
_TILES_CHANGED = "have been changed since the map was made, and only a map's own file can hold them"


class TileLayer(MapLayer, GridNode):
    """`layer[column, row]` is a `Tile` or None, and can be set. Its arrays are indexed by row first."""

    solid = Property[bool | None, bool | None](
        get=lambda layer: layer._colliders_.shapes.solid,
        fixed="load its map again",
        saved=False,
        doc="True if all its tiles are solid, False if none is, and None if that is up to each.",
    )
    changed = Signal[list[Cell]]()
    """Gives the cells whose tiles have been changed, once their colliders are up to date."""

    _reserved_ = "array"
    _by_foot_ = False  # whether it was last painted row by row, to be sorted with other nodes
    _counted_ = True

    def __init__(self, map: "TileMap", data: LayerData, cells: Cells, solid: bool | None) -> None:
        super().__init__(map, data)
        layout, palette = self._cell_layout_, self._palette_ = map._cell_layout_, map._palette_
        self._cells_ = cells
        self._colliders_ = LayerColliders(self, cells, TileShapes(layout, palette, self.properties, solid))
        self._quads_ = LayerQuads(layout, palette, cells)
        self._gids_ = cells.distinct()  # the gids that the layer was loaded with
        self._admit_(self._gids_)

    def awake(self) -> None:
        self._colliders_.build()

    # Reading and changing tiles

    def __getitem__(self, cell: Iterable[int]) -> Tile | None:
        """None for an empty cell, and for any outside the map."""
        gid = self._cells_.get(checked_cell(cell))
        return self._palette_.tile(gid) if gid else None

    def __setitem__(self, cell: Iterable[int], tile: TileLike) -> None:
        self.fill(cell, (1, 1), tile)

    __iter__ = None  # or Python would count up through __getitem__

    def fill(self, corner: Iterable[int], size: Iterable[int], tile: TileLike) -> None:
        """Set a block of so many columns and rows."""
        columns, rows = checked_cell(size)
        if min(columns, rows) < 0:
            raise ValueError(f"a block cannot have {columns} by {rows} cells")
        check_count(columns * rows)
        with within(f'layer "{self.name}"'):
            gid = self._palette_.number(tile)
        self._write_cells_(checked_cell(corner), np.full((rows, columns), gid, np.uint32), [gid] if gid else [])

    def paste(self, corner: Iterable[int], gids: ArrayLike) -> None:
        """Set a block from rows of gids, with flags or not. 0 empties a cell."""
        numbers = np.asarray(gids)
        if numbers.ndim != 2 or numbers.dtype.kind not in "iub" or (numbers.astype(np.int64) >> 32).any():
            raise ValueError("paste takes rows of gids, which are whole numbers from 0, such as [[1, 2], [0, 3]]")
        self._write_cells_(checked_cell(corner), block := numbers.astype(np.uint32), distinct(block))

    def cells_with(self, tile: Tile | int | str) -> list[Cell]:
        """The cells that hold this tile however it is flipped, or any tile of this class, row by row."""
        gid, tiles = self._palette_.number(tile) & GID, map(self._palette_.tile, self._cells_.distinct())
        wanted = (each for each in tiles if (each.class_name == tile if isinstance(tile, str) else each.gid == gid))
        return self._cells_.find([each.gid | each.flags for each in wanted])

    def _write_cells_(self, corner: Cell, gids: Gids, kinds: list[int]) -> None:
        if not gids.size:
            return
        map, span = self.map, (*corner, corner[0] + gids.shape[1], corner[1] + gids.shape[0])
        grown = joined(map._span_, span)
        if grown != map._span_ and (not map.infinite or max(abs(end) for end in span) > FARTHEST):
            cell = corner if joined(map._span_, (*corner, *corner)) != map._span_ else (span[2] - 1, span[3] - 1)
            raise IndexError(f'cell {cell} is outside layer "{self.name}", of {map.columns} by {map.rows} cells')
        with within(f'layer "{self.name}"'):
            self._admit_(kinds)
        before = self._cells_.read(span) if "changed" in vars(self) else None
        if changes := self._cells_.write(corner, gids):
            map._span_ = grown
            self.queue_repaint()
            self._colliders_.update(changes)
            self._tiles_changed_.emit()
            map._layer_changed_(self, span)
            if before is not None:
                self.changed.emit([(corner[0] + x, corner[1] + y) for y, x in np.argwhere(before != gids).tolist()])

    def _admit_(self, gids: list[int]) -> None:
        """Check the tiles that are about to be in the layer, and work out their shapes and quads."""
        for gid in gids:
            self._colliders_.shapes.of(gid)
            self._quads_.admit(gid)

    def _populate_(self, factory: NodeFactory) -> None:
        wanted = [gid for gid in self._gids_ if factory.wants(self._palette_.tile(gid).class_name)]
        for cell in self._cells_.find(wanted):
            if (tile := self[cell]) and (node := factory.make(object_of_cell(self, cell, tile))) is not None:
                if self[cell] == tile:  # unless the builder has put something there itself
                    self[cell] = None
                if node.parent is None:
                    self.add(node)

    # As arrays and colliders

    @property
    def cells(self) -> Gids:
        """A copy of its gids, without flags, over the map's `columns` and `rows` from its `first_cell`."""
        gids = self._cells_.read(self.map._span_) & np.uint32(GID)
        gids.flags.writeable = False
        return gids

    def array(self, name: str, default: Any = 0) -> NDArray[Any]:
        """A property of each cell's tile, or `default` where there is no tile or it has no such property."""
        gids = self._cells_.read(self.map._span_)
        return self._palette_.values(gids, lambda tile: tile.properties.get(name, default), default)

    def solid_cells(self) -> NDArray[np.bool_]:
        """Which of its cells a collider covers that is neither a trigger nor one-way."""
        check_count(self.map.rows * self.map.columns)
        return self._coverage_(IDENTITY).walls(self.map._span_)

    @property
    def colliders(self) -> list[MapBody]:
        """The nodes of all its colliders. Reading it makes those that nothing has asked for yet."""
        return self._colliders_.nodes()

    def _coverage_(self, to: Affine) -> Coverage:
        return Coverage(self._cells_, self._colliders_.shapes, to, self.map._span_)

    def _solid_blocks_(self, shift: Affine = IDENTITY) -> list[SolidBlock]:
        return self._colliders_.solid_blocks(shift)

    # Drawing

    def on_paint(self, canvas: DrawList) -> None:
        self._by_foot_ = self._may_be_sorted_()
        self._quads_.paint(canvas, self, self.map.filter, by_foot=self._by_foot_)

    def hit_test(self, point: Point) -> bool:
        """Whether a point of its own coordinates is in the box of a tile's picture."""
        return self._foot_at_(point) is not None

    def _foot_at_(self, point: Point) -> float | None:
        return self._quads_.foot_at(point)

    def _may_be_sorted_(self) -> bool:
        """A parent that is no part of the map could begin to sort without the layer's hearing of it."""
        parent = self._parent_
        return self.y_sort or not isinstance(parent, MapLayer | GridNode) or parent.y_sort

    # Its life

    def _activity_changed_(self) -> None:
        self.queue_repaint()
        self._recount_()

    def _say_goodbye_(self) -> None:
        self._colliders_.release()
        self._recount_()
        super()._say_goodbye_()

    def _recount_(self) -> None:
        counted, self._counted_ = self._counted_, is_counted(self, self.map)
        if counted != self._counted_ and not is_destroyed(self.map):
            self.map._layer_changed_(self, None)

    def _own_state_(self) -> object:
        return self._cells_.fingerprint()

    _file_keys_ = (FileKey("tiles", Any, _own_state_, None, _TILES_CHANGED, inspected=False),)
