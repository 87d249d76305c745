"""A path-finding grid that lies on a map, and keeps up with its tiles and solid objects."""

import math
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import IDENTITY, Affine, bounds_of
from nodes.core.state import world_transform
from nodes.maps.cell_layout import StaggeredLayout
from nodes.maps.cells import Cell, Span
from nodes.maps.collision.body import MapBody
from nodes.maps.collision.settings import as_number
from nodes.maps.coverage import Coverage, cells_under
from nodes.maps.geometry import as_rectangle, then
from nodes.maps.layer import is_counted, transform_in
from nodes.maps.object_layer import ObjectLayer
from nodes.maps.tile_layer import TileLayer
from nodes.maps.tiles import Tile
from nodes.navigation.grid import NavGrid
from nodes.navigation.layouts import COST_RULE, HIGHEST_COST, LOWEST_COST, check_size

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap


class MapGrid(NavGrid):
    """What the game has set in a cell stays until the tiles or objects there say something new."""

    def __init__(self, map: "TileMap", cost: str, moves: Literal[4, 6, 8] | None) -> None:
        self._map, self._cost_name, self._span = map, cost, map._span_
        # Where all tile layers have one offset, the grid has it too, so that its cells are theirs.
        first, *others = {transform_in(map, layer) for layer in map._tile_layers_()} or {IDENTITY}
        offset = IDENTITY if others or first[:4] != IDENTITY[:4] else first
        self._from_map = offset.inverse()
        self._coverages: dict[TileLayer, Coverage] = {}
        check_size(map.columns, map.rows)
        self._object_counts = np.zeros((map.rows, map.columns), np.int32)
        self._counted: set[MapBody] = set()
        bodies = [body for layer in map.layers if isinstance(layer, ObjectLayer) for body in layer._walls_]
        self._object_cells = {body: self._cells_under(body) for body in bodies if body.alive}
        for body in self._object_cells:
            self._count(body)
        self._map_walls, self._map_costs = self._read_span(self._span)
        options: dict[str, Any] = {**_layout_options(map, offset), "moves": moves}
        super().__init__(self._map_walls, self._map_costs, first_cell=map.first_cell, **options)

    def follow_tiles(self, layer: TileLayer, span: Span | None) -> None:
        """The tiles of a layer have changed in a span, or with None all of them have."""
        self._update(self._span if span is None else self._coverage(layer).reach(span))

    def follow_object(self, body: MapBody) -> None:
        """An object's body may have been disabled, enabled or destroyed."""
        if self._object_cells.get(body) and self._count(body):
            left, top, right, bottom = map(int, bounds_of(self._object_cells[body]))
            self._update((left, top, right + 1, bottom + 1))

    def _count(self, body: MapBody) -> bool:
        """Add an object to its cells' counts or take it away, and say whether either was due."""
        if (counts := is_counted(body, self._map)) == (body in self._counted):
            return False
        self._counted ^= {body}
        for column, row in self._object_cells[body]:
            self._object_counts[row - self._span[1], column - self._span[0]] += 1 if counts else -1
        return True

    def _update(self, span: Span) -> None:
        left, top = max(span[0], self._span[0]), max(span[1], self._span[1])
        span = left, top, max(left, min(span[2], self._span[2])), max(top, min(span[3], self._span[3]))
        if span[2:] == (left + 1, top + 1) and (found := self._read_cell((left, top))) is not None:
            self._take((left, top), *found)
            return
        (walls, costs), part = self._read_span(span), self._part(span)
        for row, column in np.argwhere((walls != self._map_walls[part]) | (costs != self._map_costs[part])).tolist():
            self._take((left + column, top + row), walls[row, column], costs[row, column])

    def _take(self, cell: Cell, wall: bool, cost: float) -> None:
        """Set a cell's wall and its cost, each only if it differs from what the map last gave that cell."""
        place = cell[1] - self._span[1], cell[0] - self._span[0]
        was_wall, old_cost = self._map_walls[place], self._map_costs[place]
        self._map_walls[place], self._map_costs[place] = wall, cost
        if cost != old_cost and cost != math.inf:
            self.set_cost(cell, cost)
        if wall != was_wall:
            self.set_wall(cell, wall)

    def _read_span(self, span: Span) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        walls = self._object_counts[self._part(span)] > 0
        costs = np.ones(walls.shape)
        for coverage in map(self._coverage, self._map._tile_layers_()):
            walls |= coverage.walls(span)
            own = coverage.shapes.palette.values(coverage.gids(span), self._cost_of, 0.0)
            np.copyto(costs, own, where=own > 0)
        return walls | np.isinf(costs), costs

    def _read_cell(self, cell: Cell) -> tuple[bool, float] | None:
        """One cell's wall and cost, read without arrays. None if the tiles of other cells may bear on it."""
        wall, cost = bool(self._object_counts[cell[1] - self._span[1], cell[0] - self._span[0]]), 1.0
        for layer in self._map._tile_layers_():
            if not (coverage := self._coverage(layer)).is_aligned():
                return None
            if (tile := layer[cell]) is not None:
                wall, cost = wall or coverage.shapes.blocks(tile), self._cost_of(tile) or cost
        return wall or cost == math.inf, cost

    def _part(self, span: Span) -> tuple[slice, slice]:
        left, top = self._span[:2]
        return slice(span[1] - top, span[3] - top), slice(span[0] - left, span[2] - left)

    def _coverage(self, layer: TileLayer) -> Coverage:
        """A layer stays where it lay when the grid first met it."""
        if layer not in self._coverages:
            self._coverages[layer] = layer._coverage_(then(transform_in(self._map, layer), self._from_map))
        return self._coverages[layer]

    def _cells_under(self, body: MapBody) -> list[Cell]:
        (left, top, right, bottom), to = self._span, then(transform_in(self._map, body), self._from_map)
        layout = self._map._cell_layout_
        cells = {cell for each in body._geometries_ for cell in cells_under(layout, each.mapped(to), self._span)}
        return [(column, row) for column, row in cells if left <= column < right and top <= row < bottom]

    def _cost_of(self, tile: Tile) -> float:
        """A tile's cost, or 0 if it has none."""
        if (cost := as_number(tile.properties.get(self._cost_name))) is None:
            return 0.0
        if not LOWEST_COST <= cost <= HIGHEST_COST and cost != math.inf:
            raise ValueError(
                f'{self._map._title_}: tile {tile.id} of the tileset "{tile.tileset.name}" has {cost:g} as its '
                f'"{self._cost_name}", but {COST_RULE}. If it means something else, name another: nav_grid(cost="toil")'
            )
        return cost


def _layout_options(map: "TileMap", offset: Affine) -> dict[str, Any]:
    """The keywords that lay a grid's cells on the map's."""
    layout, (scale_x, skew_y, skew_x, scale_y, _, _) = map._cell_layout_, world_transform(map)
    if layout.orientation == "oblique" or skew_x or skew_y or min(scale_x, scale_y) <= 0:
        raise ValueError("a NavGrid cannot lie on a map that is oblique, turned or mirrored")
    left, top, right, bottom = map._span_
    _, _, width, height = as_rectangle(bounds_of(layout.outline))
    options: dict[str, Any] = {"orientation": layout.orientation, "cell_size": (width * scale_x, height * scale_y)}
    if isinstance(layout, StaggeredLayout):
        right, bottom = max(right, left + 2), max(bottom, top + 2)  # so that a map of one shifted line lies right
        options["stagger_axis"] = "x" if layout.in_columns else "y"
        options["stagger_index"] = "even" if (left if layout.in_columns else top) % 2 == layout.shifted else "odd"
        if layout.side:
            options["hex_side"] = layout.side * (scale_x if layout.in_columns else scale_y)
        else:
            options["orientation"] = "staggered"
    return options | {"origin": map.to_world(offset.point(layout.bounds((left, top, right, bottom))[:2]))}
