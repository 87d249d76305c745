"""What a search finds."""

import itertools
import math
import operator
from collections.abc import Iterable, Iterator

from physics.paths.way import Way
from reactor import Vector

Cell = tuple[int, int]
"""A column and a row."""


def checked_cell(cell: Iterable[int]) -> Cell:
    try:
        column, row = cell
        return operator.index(column), operator.index(row)
    except (TypeError, ValueError):
        raise TypeError(f"a cell is a column and a row, not {cell!r}: for a point, use cell_at(point)") from None


class Route:
    """A way across a grid. Iterating over it gives its points."""

    __slots__ = ("_cells", "_first_cell", "_points", "_way")

    def __init__(self, way: Way, first_cell: Cell) -> None:
        self._way, self._first_cell = way, first_cell
        # Made when first asked for. `functools.cached_property` takes a fifth as long as a short search.
        self._points: tuple[Vector, ...] = ()
        self._cells: list[Cell] = []

    @property
    def points(self) -> tuple[Vector, ...]:
        """Its points in the world, from the start on."""
        if not self._points:
            self._points = self._way.points(Vector)
        return self._points

    @property
    def cells(self) -> list[Cell]:
        """Each cell on the way, before smoothing, from the start's on."""
        if not self._cells:
            (left, top), flat = self._first_cell, list(self._way.cells)
            self._cells = [(left + column, top + row) for column, row in zip(flat[-2::-2], flat[::-2], strict=True)]
        return self._cells

    @property
    def cost(self) -> float:
        """The sum of each cell's cost times the pixels walked in it."""
        return self._way.path.costs[-1]

    @property
    def complete(self) -> bool:
        """False if it only leads as near to the goal as one can get."""
        return self._way.complete

    @property
    def length(self) -> float:
        """In pixels."""
        return math.fsum(itertools.starmap(math.dist, itertools.pairwise(self.points)))

    def __iter__(self) -> Iterator[Vector]:
        return iter(self.points)

    def __repr__(self) -> str:
        kind, (x, y) = "Route" if self.complete else "incomplete Route", self.points[-1]
        return f"<{kind} of {len(self.points)} points to ({x:g}, {y:g}), costing {self.cost:g}>"
