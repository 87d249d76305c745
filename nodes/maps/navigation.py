"""A path-finding grid that lies on a map, and keeps up with its tiles and solid objects."""

import math
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import IDENTITY, Affine
from nodes.core.node import Node
from nodes.core.state import world_transform
from nodes.maps.coverage import Coverage, cells_under, is_counted, placement
from nodes.maps.figures import as_rectangle, bounds_of, then
from nodes.maps.lattice import Cell, Span, Staggered
from nodes.maps.object_layer import ObjectLayer
from nodes.maps.solids.body import MapBody
from nodes.maps.solids.surfaces import as_number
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
        self._offset = _shared_offset(map)
        self._coverages: dict[TileLayer, Coverage] = {}
        left, top, right, bottom = self._span
        check_size(right - left, bottom - top)
        self._objects_in = np.zeros((bottom - top, right - left), np.int32)
        self._counted: set[MapBody] = set()
        bodies = [body for layer in map.layers if isinstance(layer, ObjectLayer) for body in layer._walls_]
        self._object_cells = {body: self._cells_under(body) for body in bodies if body.alive}
        for body in self._object_cells:
            self._count(body)
        self._map_walls, self._map_costs = self._survey(self._span)
        layout = _layout(map, self._offset)
        if moves is not None:
            layout["moves"] = moves
        super().__init__(self._map_walls, self._map_costs, first_cell=map.first_cell, **layout)

    def follow_tiles(self, layer: TileLayer, span: Span | None) -> None:
        self._update(self._span if span is None else self._coverage(layer).reach(span))

    def follow_object(self, body: MapBody) -> None:
        if self._object_cells.get(body) and self._count(body):
            left, top, right, bottom = map(int, bounds_of(self._object_cells[body]))
            self._update((left, top, right + 1, bottom + 1))

    def _count(self, body: MapBody) -> bool:
        """Add an object to its cells' counts or take it away, and say whether either was due."""
        if (counts := is_counted(body, self._map)) == (body in self._counted):
            return False
        self._counted ^= {body}
        for column, row in self._object_cells[body]:
            self._objects_in[row - self._span[1], column - self._span[0]] += 1 if counts else -1
        return True

    def _update(self, span: Span) -> None:
        left, top = max(span[0], self._span[0]), max(span[1], self._span[1])
        span = left, top, max(left, min(span[2], self._span[2])), max(top, min(span[3], self._span[3]))
        (walls, costs), part = self._survey(span), self._part(span)
        old_walls, old_costs = self._map_walls[part].copy(), self._map_costs[part].copy()
        self._map_walls[part], self._map_costs[part] = walls, costs
        for row, column in np.argwhere((walls != old_walls) | (costs != old_costs)).tolist():
            cell, wall, cost = (left + column, top + row), walls[row, column], costs[row, column]
            if cost != old_costs[row, column] and cost != math.inf:
                self.set_cost(cell, cost)
            if wall != old_walls[row, column]:
                self.set_wall(cell, wall)

    def _survey(self, span: Span) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        walls = self._objects_in[self._part(span)] > 0
        costs = np.ones(walls.shape)
        for layer in self._map._tile_layers_():
            walls |= self._coverage(layer).walls(span)
            own = layer._looked_up_(self._cost_of, 0.0, self._coverage(layer).gids(span))
            np.copyto(costs, own, where=own > 0)
        return walls | np.isinf(costs), costs

    def _part(self, span: Span) -> tuple[slice, slice]:
        left, top = self._span[:2]
        return slice(span[1] - top, span[3] - top), slice(span[0] - left, span[2] - left)

    def _to_grid(self, node: Node) -> Affine:
        return then(placement(node, self._map), self._offset.inverse())

    def _coverage(self, layer: TileLayer) -> Coverage:
        """A layer stays where it lay when the grid first met it."""
        if layer not in self._coverages:
            self._coverages[layer] = Coverage(layer, self._to_grid(layer))
        return self._coverages[layer]

    def _cells_under(self, body: MapBody) -> list[Cell]:
        (left, top, right, bottom), to = self._span, self._to_grid(body)
        figures = (figure.mapped(to) for figure in body._figures_of_shape_)
        cells = {cell for figure in figures for cell in cells_under(self._map._lattice_, figure, self._span)}
        return [(column, row) for column, row in cells if left <= column < right and top <= row < bottom]

    def _cost_of(self, tile: Tile) -> float:
        """0 if it has none."""
        if (cost := as_number(tile.properties.get(self._cost_name))) is None:
            return 0.0
        if not LOWEST_COST <= cost <= HIGHEST_COST and cost != math.inf:
            raise ValueError(
                f'{self._map._title_}: tile {tile.id} of the tileset "{tile.tileset.name}" has {cost:g} as its '
                f'"{self._cost_name}", but {COST_RULE}. If it means something else, name another: nav_grid(cost="toil")'
            )
        return cost


def _shared_offset(map: "TileMap") -> Affine:
    """Where all tile layers have one offset, the grid has it too, so that its cells are theirs."""
    first, *others = {placement(layer, map) for layer in map._tile_layers_()} or {IDENTITY}
    return IDENTITY if others or first[:4] != IDENTITY[:4] else first


def _layout(map: "TileMap", offset: Affine) -> dict[str, Any]:
    """The keywords that lay a grid's cells on the map's."""
    lattice, (scale_x, skew_y, skew_x, scale_y, _, _) = map._lattice_, world_transform(map)
    if lattice.orientation == "oblique" or skew_x or skew_y or min(scale_x, scale_y) <= 0:
        raise ValueError("a NavGrid cannot lie on a map that is oblique, turned or mirrored")
    left, top, right, bottom = map._span_
    # Two lines, so that a staggered map of only one has its shifted line in the right place.
    span = (left, top, max(right, left + 2), max(bottom, top + 2)) if isinstance(lattice, Staggered) else map._span_
    origin = map.to_world(offset.point(lattice.bounds(span)[:2]))
    layout: dict[str, Any] = {"orientation": lattice.orientation, "origin": origin}
    if isinstance(lattice, Staggered):
        layout["stagger_axis"] = "x" if lattice.in_columns else "y"
        layout["stagger_index"] = "even" if (left if lattice.in_columns else top) % 2 == lattice.shifted else "odd"
        if lattice.side:
            layout["hex_side"] = lattice.side * (scale_x if lattice.in_columns else scale_y)
        else:
            layout["orientation"] = "staggered"
    _, _, width, height = as_rectangle(bounds_of(lattice.outline))
    return layout | {"cell_size": (width * scale_x, height * scale_y)}
