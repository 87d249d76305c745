"""A layer of tiles."""

import hashlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.core.affine import IDENTITY, Affine
from nodes.core.construction import FileKey
from nodes.core.draw_list import DrawList
from nodes.core.node import Node
from nodes.core.setting import Fixed
from nodes.core.state import world_transform
from nodes.lighting.outline_lender import OutlineLender
from nodes.maps.building import Workshop
from nodes.maps.cells import Cells, Gids, check_count, distinct, joined
from nodes.maps.coverage import Coverage, is_counted
from nodes.maps.figures import Figure, rectangle, then
from nodes.maps.gridded import Gridded, checked_cell
from nodes.maps.lattice import Cell
from nodes.maps.layer import MapLayer
from nodes.maps.objects import MapObject
from nodes.maps.painting import LayerLooks
from nodes.maps.plan import LayerPlan, within
from nodes.maps.solids.body import MapBody
from nodes.maps.solids.colliders import Colliders
from nodes.maps.solids.merging import Stamps
from nodes.maps.solids.outlines import Outliner, SolidPart
from nodes.maps.tiles import GID, Tile, TileLike
from nodes.maps.walls import Walls
from reactor import Signal, Vector, is_destroyed
from render import Floats

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap

FARTHEST = 10**9
"""Cells from the origin, in an infinite map."""
_TILES_CHANGED = "have been changed since the map was made, and only a map's own file can hold them"


class TileLayer(MapLayer, Gridded, OutlineLender):
    """`layer[column, row]` is a `Tile` or None, and can be set. Its arrays are indexed by row first."""

    solid = Fixed[Any]("load its map again")

    changed = Signal[list[Cell]]()
    """With the cells whose tiles have been changed, once their colliders are up to date."""

    _by_foot_ = False
    _counted_ = True

    _reserved_ = "array"

    def __init__(self, map: "TileMap", plan: LayerPlan, cells: Cells, solid: bool | None) -> None:
        super().__init__(map, plan)
        self._lattice_, self._palette_ = map._lattice_, map._palette_
        self._cells_ = cells
        self._stamps_ = Stamps(self._lattice_, self._palette_, self.properties, solid)
        self._colliders_ = Colliders(self, cells, self._stamps_)
        self._looks_ = LayerLooks(self._lattice_, self._palette_, cells)
        self._outliner_ = Outliner()
        self._hashes_: dict[Cell, bytes] = {}
        self._gids_ = cells.distinct()
        for gid in self._gids_:
            self._admit_(gid)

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
        """Those that hold this tile however it is flipped, or any tile of this class, row by row."""
        gid, tiles = self._palette_.number(tile) & GID, map(self._palette_.tile, self._cells_.distinct())
        wanted = (each for each in tiles if (each.class_name == tile if isinstance(tile, str) else each.gid == gid))
        return self._cells_.find([each.gid | each.flags for each in wanted])

    # As arrays and figures

    @property
    def cells(self) -> Gids:
        """A copy of its gids, without flags, over the map's `columns` and `rows` from its `first_cell`."""
        gids = self._cells_.read(self.map._span_) & np.uint32(GID)
        gids.flags.writeable = False
        return gids

    def array(self, name: str, default: Any = 0) -> NDArray[Any]:
        """A property of each cell's tile, or `default` where there is no tile or it has no such property."""
        return self._looked_up_(lambda tile: tile.properties.get(name, default), default)

    def solid_cells(self) -> NDArray[np.bool_]:
        """Which of its cells a collider covers that is neither a trigger nor one-way."""
        check_count(self.map.rows * self.map.columns)
        return Coverage(self, IDENTITY).walls(self.map._span_)

    def outlines(self) -> list[Floats]:
        """The edges of those colliders taken together, as rings of points in the layer's own coordinates."""
        return self._outliner_.rings(self._solid_parts_())

    @property
    def colliders(self) -> list[MapBody]:
        return self._colliders_.bodies

    # For the map

    def _blocks_(self, tile: Tile) -> bool:
        return any(stamp.surface.blocks for stamp in self._stamps_.of(tile.gid | tile.flags))

    @property
    def _retiled_(self) -> Signal[list[Cell]]:
        """Named as its map's."""
        return self.changed

    def _lent_outline_(self, occluder_id: int, inside_lit: bool) -> Walls:
        return Walls(self._solid_parts_, self._retiled_, occluder_id, inside_lit)

    def _solid_parts_(self, frame: Node | None = None) -> list[SolidPart]:
        """In the coordinates of `frame`, or else in its own."""
        shift = IDENTITY if frame is None else then(self._world_at_(None), world_transform(frame).inverse())
        return self._colliders_.solid_parts(Affine(*(round(value, 9) for value in shift)))

    def _counts_(self) -> bool:
        """Whether it is part of its map's arrays, which it is while it and the groups round it are enabled."""
        return is_counted(self, self.map)

    def _looked_up_(self, value: Callable[[Tile], Any], default: Any, gids: Gids | None = None) -> NDArray[Any]:
        gids = self._cells_.read(self.map._span_) if gids is None else gids
        known = distinct(gids)
        values = [default, *(value(self._palette_.tile(gid)) for gid in known)]
        plain = all(isinstance(each, int | float) for each in values) or all(isinstance(each, str) for each in values)
        table = np.array(values) if plain else np.fromiter(values, object)
        return table[np.searchsorted(np.array([0, *known], np.uint32), gids)]

    def _populate_(self, workshop: Workshop) -> None:
        wanted = [gid for gid in self._gids_ if workshop.wants(self._palette_.tile(gid).class_name)]
        for cell in self._cells_.find(wanted):
            if (tile := self[cell]) is not None and (node := workshop.make(self._as_object_(cell, tile))) is not None:
                if self[cell] == tile:  # unless the builder has put something there itself
                    self[cell] = None
                if node.parent is None:
                    self.add(node)

    def _as_object_(self, cell: Cell, tile: Tile) -> MapObject:
        box = self._lattice_.box_of(tile)
        made = MapObject("tile", Vector(*self._lattice_.anchor(*cell)), Vector(*box), Figure(()), tile=tile, cell=cell)
        made.layer, made.class_name, made.properties = self, tile.class_name, dict(tile.properties)
        made._hexagonal = self._lattice_.orientation == "hexagonal"
        made._figure = rectangle(0, 0, *tile.size).mapped(made._placement(tile))
        return made

    def _admit_(self, gid: int) -> None:
        """Check a tile that is about to be in it."""
        self._stamps_.of(gid)
        self._looks_.admit(gid)

    def on_paint(self, canvas: DrawList) -> None:
        self._by_foot_ = self._may_be_sorted_()
        self._looks_.paint(canvas, self, self.map.filter, by_foot=self._by_foot_)

    def hit_test(self, point: tuple[float, float]) -> bool:
        """Whether a point of its own coordinates is in the box of a tile's picture."""
        return self._foot_at_(point) is not None

    def _foot_at_(self, point: tuple[float, float]) -> float | None:
        return self._looks_.foot_at(point)

    def _may_be_sorted_(self) -> bool:
        """A parent that is no part of the map could begin to sort without its knowing."""
        parent = self._parent_
        return self.y_sort or not isinstance(parent, MapLayer | Gridded) or parent.y_sort

    def _activity_changed_(self) -> None:
        self.queue_repaint()
        self._recount_()

    def _say_goodbye_(self) -> None:
        self._recount_()
        super()._say_goodbye_()

    def _recount_(self) -> None:
        counted, self._counted_ = self._counted_, self._counts_()
        if counted != self._counted_ and not is_destroyed(self.map) and self.map._is_watched_:
            cells = self._cells_.find(self._cells_.distinct())
            self.map._update_grids_(self, None)
            self.map._retiled_.emit(cells)

    def _write_cells_(self, corner: Cell, gids: Gids, kinds: list[int]) -> None:
        if not gids.size:
            return
        span = (*corner, corner[0] + gids.shape[1], corner[1] + gids.shape[0])
        grown = joined(self.map._span_, span)
        if grown != self.map._span_ and (not self.map.infinite or max(map(abs, span)) > FARTHEST):
            cell = (
                corner if joined(self.map._span_, (*corner, *corner)) != self.map._span_ else (span[2] - 1, span[3] - 1)
            )
            raise IndexError(
                f'cell {cell} is outside layer "{self.name}", of {self.map.columns} by {self.map.rows} cells'
            )
        with within(f'layer "{self.name}"'):
            for gid in kinds:
                self._palette_.tile(gid)
                self._admit_(gid)
        before = self._cells_.read(span) if "changed" in vars(self) or self.map._is_watched_ else None
        if changes := self._cells_.write(corner, gids):
            self.map._span_ = grown
            self.queue_repaint()
            for key in changes:
                self._hashes_.pop(key, None)
            self._colliders_.update(changes)
            if before is not None:
                cells = [(corner[0] + x, corner[1] + y) for y, x in np.argwhere(before != gids).tolist()]
                self.map._update_grids_(self, span)
                self.changed.emit(cells)
                self.map._retiled_.emit(cells)

    def _own_state_(self) -> object:
        for key, block in self._cells_.blocks.items():
            if key not in self._hashes_:
                self._hashes_[key] = hashlib.sha256(repr(key).encode() + block.tobytes()).digest() * bool(block.any())
        return hashlib.sha256(b"".join(sorted(self._hashes_.values()))).hexdigest()

    _file_keys_ = (FileKey("tiles", Any, _own_state_, None, _TILES_CHANGED, inspected=False),)
