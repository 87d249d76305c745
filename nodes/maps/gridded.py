"""What a map and its tile layers both know: where their cells are."""

import operator
from collections.abc import Iterable

from nodes.core.node import Node
from nodes.maps.lattice import Cell, Lattice
from reactor import Pair, Vector


def checked_cell(cell: Iterable[int]) -> Cell:
    try:
        column, row = map(operator.index, cell)
    except (TypeError, ValueError):
        raise TypeError(f"a cell is a column and a row, not {cell!r}: for a point, use cell_at(point)") from None
    return column, row


class Gridded(Node):
    """Cells are (column, row). Points are in the world, so they follow the node's place, turn and scale."""

    _lattice_: Lattice

    def cell_at(self, point: Pair) -> Cell:
        """The cell that a point is in, which may be outside the map."""
        x, y = self.to_local(point)
        return self._lattice_.cell_at((x, y))

    def center_of(self, cell: Iterable[int]) -> Vector:
        return self.to_world(self._lattice_.center(checked_cell(cell)))

    def corners_of(self, cell: Iterable[int]) -> list[Vector]:
        """Four or six, clockwise."""
        return [self.to_world(corner) for corner in self._lattice_.corners(checked_cell(cell))]

    def neighbors(self, cell: Iterable[int]) -> list[Cell]:
        """The four or six cells that share a side with it, in the map or not."""
        return self._lattice_.neighbors(checked_cell(cell))
