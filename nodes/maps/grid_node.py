"""What a map and its tile layers have in common: where their cells are, and what is solid in them."""

from collections.abc import Iterable

from nodes.core.node import Node
from nodes.lighting.outline_lender import OutlineLender
from nodes.maps.cell_layout import CellLayout
from nodes.maps.cells import Cell
from nodes.maps.collision.outlines import OutlineCache, SolidBlock, TileShadowEdges
from nodes.navigation.route import checked_cell
from reactor import Pair, Signal, Vector
from render import Floats


class GridNode(Node, OutlineLender):
    """Cells are (column, row). Points are in the world, so they follow the node's place, turn and scale."""

    _tiles_changed_ = Signal[None]()
    _cell_layout_: CellLayout
    _outlines_: OutlineCache | None = None

    def cell_at(self, point: Pair) -> Cell:
        """The cell that a point is in, which may be outside the map."""
        x, y = self.to_local(point)
        return self._cell_layout_.cell_at((x, y))

    def center_of(self, cell: Iterable[int]) -> Vector:
        return self.to_world(self._cell_layout_.center(checked_cell(cell)))

    def corners_of(self, cell: Iterable[int]) -> list[Vector]:
        """A cell's four or six corners, clockwise."""
        return [self.to_world(corner) for corner in self._cell_layout_.corners(checked_cell(cell))]

    def neighbors(self, cell: Iterable[int]) -> list[Cell]:
        """The four or six cells that share a side with a cell, in the map or not."""
        return self._cell_layout_.neighbors(checked_cell(cell))

    def outlines(self) -> list[Floats]:
        """The edges of the tiles' solid colliders taken together, as rings of points in the node's own coordinates."""
        self._outlines_ = self._outlines_ or OutlineCache()
        return self._outlines_.rings(self._solid_blocks_())

    def _lent_outline_(self, occluder_id: int, inside_lit: bool) -> TileShadowEdges:
        return TileShadowEdges(self._solid_blocks_, self._tiles_changed_, occluder_id, inside_lit)

    def _solid_blocks_(self) -> list[SolidBlock]:
        """What is solid, in the node's own coordinates."""
        raise NotImplementedError
