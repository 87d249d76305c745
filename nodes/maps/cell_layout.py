"""Where the cells of a map lie, in each orientation. Cells are (column, row), and points are the map's pixels."""

import math
from abc import ABC, abstractmethod
from typing import Any, TypeVar

import numpy as np

from nodes.core.affine import IDENTITY, Affine, Area, Point, bounds_of
from nodes.maps.cells import Cell, Indices, Span
from nodes.maps.geometry import rectangle
from nodes.maps.tiles import Tile

Index = TypeVar("Index", int, Indices)


class CellLayout(ABC):
    outline: tuple[Point, ...]
    """A cell's corners, from its anchor."""
    projection = IDENTITY
    """From the coordinates in which Tiled stores objects to the map's pixels."""
    basis: Affine | None = None
    """If cells are parallelograms in straight rows: from a cell's own unit square to the points about its anchor."""

    def __init__(self, orientation: str, width: int, height: int) -> None:
        self.orientation, self.is_hexagonal = orientation, orientation == "hexagonal"
        self.width, self.height = width, height

    @abstractmethod
    def anchor(self, column: Index, row: Index) -> tuple[Any, Any]:
        """Where the bottom-left corner of a cell's picture goes."""

    @abstractmethod
    def cell_at(self, point: Point) -> Cell: ...

    @abstractmethod
    def neighbors(self, cell: Cell) -> list[Cell]:
        """The cells that share a side with a cell."""

    def order(self, columns: Indices, rows: Indices) -> Indices:
        """The order in which to draw these cells."""
        order: Indices = np.lexsort(self.anchor(columns, rows))
        return order

    def box_of(self, tile: Tile) -> Point:
        """The size at which a tile is drawn in a cell."""
        return (self.width, self.height) if tile.tileset.fits_grid else tile.size

    def center(self, cell: Cell) -> Point:
        (x, y), (left, top, right, bottom) = self.anchor(*cell), bounds_of(self.outline)
        return x + (left + right) / 2, y + (top + bottom) / 2

    def corners(self, cell: Cell) -> list[Point]:
        x, y = self.anchor(*cell)
        return [(x + across, y + down) for across, down in self.outline]

    def span(self, area: Area) -> Span:
        """A span that holds every cell that an area touches."""
        left, top, right, bottom = bounds_of(map(self.cell_at, rectangle(*area).points))
        return int(left) - 2, int(top) - 2, int(right) + 3, int(bottom) + 3

    def bounds(self, span: Span) -> Area:
        left, top, right, bottom = span
        columns = {left, min(left + 1, right - 1), right - 1}  # the second may be staggered where the first is not
        rows = {top, min(top + 1, bottom - 1), bottom - 1}
        return bounds_of(point for column in columns for row in rows for point in self.corners((column, row)))


class StraightLayout(CellLayout):
    """Rectangles, or parallelograms, in straight rows and columns."""

    def __init__(self, orientation: str, width: int, height: int, grid: Affine, anchor: Point) -> None:
        """`grid` takes a column and a row to a corner of that cell, and `anchor` is measured from that corner."""
        super().__init__(orientation, width, height)
        self._grid = grid
        self._anchor = anchor
        self.basis = grid._replace(x=-anchor[0], y=-anchor[1])
        self.outline = rectangle(0, 0, 1, 1).mapped(self.basis).points

    def anchor(self, column: Index, row: Index) -> tuple[Any, Any]:
        a, b, c, d, x, y = self._grid
        return a * column + c * row + (x + self._anchor[0]), b * column + d * row + (y + self._anchor[1])

    def cell_at(self, point: Point) -> Cell:
        column, row = self._grid.inverse_point(point)
        return math.floor(column), math.floor(row)

    def neighbors(self, cell: Cell) -> list[Cell]:
        column, row = cell
        return [(column, row - 1), (column - 1, row), (column + 1, row), (column, row + 1)]


class OrthogonalLayout(StraightLayout):
    """With a `skew`, the pixels by which each row and each column is shifted, it is oblique."""

    def __init__(self, width: int, height: int, render_order: str = "right-down", skew: Point | None = None) -> None:
        x, y = skew or (0.0, 0.0)
        if x * y == width * height:
            raise ValueError(f"a skew of ({x:g}, {y:g}) leaves its cells no area")
        grid = Affine(float(width), y, x, float(height))
        super().__init__("orthogonal" if skew is None else "oblique", width, height, grid, (x, height))
        self.projection = Affine(b=y / width, c=x / height)
        self._senses = (1 if render_order.startswith("right") else -1), (1 if render_order.endswith("down") else -1)

    def order(self, columns: Indices, rows: Indices) -> Indices:
        return np.lexsort((columns * self._senses[0], rows * self._senses[1]))


class IsometricLayout(StraightLayout):
    """A diamond whose left corner is at x = 0, if it has `rows` rows."""

    def __init__(self, width: int, height: int, rows: int) -> None:
        grid = Affine(width / 2, height / 2, -width / 2, height / 2, float(rows * width // 2))
        # Tiled's exported pictures have the tiles of an odd height half a pixel below their cells.
        super().__init__("isometric", width, height, grid, (-(width // 2), height + height % 2 / 2))
        # Objects count a cell's height for each step along either axis.
        self.projection = Affine(grid.a / height, grid.b / height, grid.c / height, grid.d / height, grid.x)


class StaggeredLayout(CellLayout):
    """Hexagons, or with no `side` diamonds, of which every other column or row is shifted by half."""

    def __init__(self, orientation: str, width: int, height: int, side: int, axis: str, index: str) -> None:
        super().__init__(orientation, width, height)
        self.in_columns = axis == "x"
        self.shifted = 0 if index == "even" else 1
        self.side = side
        # Along the staggered axis a cell is a point, a side and a point. Tiled keeps all three to whole pixels.
        length, breadth = (width, height) if self.in_columns else (height, width)
        point = (length - side) // 2
        self._pitch, self._breadth, self._length = point + side, breadth // 2 * 2, 2 * point + side
        if self._pitch < 1 or self._breadth < 1:
            raise ValueError(f"cells of {width} by {height} pixels with a side of {side} are too small to stagger")
        middle = self._breadth / 2
        corners = [(0, middle), (point, 0), (point + side, 0), (self._length, middle)]
        corners += [(point + side, self._breadth), (point, self._breadth)]
        self._tall = self._breadth if self.in_columns else self._length
        upright = dict.fromkeys(corners if self.in_columns else [(y, x) for x, y in reversed(corners)])
        self.outline = tuple((float(x), float(y - self._tall)) for x, y in upright)

    def anchor(self, column: Index, row: Index) -> tuple[Any, Any]:
        line, place = (column, row) if self.in_columns else (row, column)
        along, across = line * float(self._pitch), (place + (line % 2 == self.shifted) * 0.5) * self._breadth
        return (along, across + self._tall) if self.in_columns else (across, along + self._tall)

    def cell_at(self, point: Point) -> Cell:
        along, across = point if self.in_columns else point[::-1]
        line, into = divmod(along, self._pitch)
        # Where the points of two lines interlock, this line's cells widen from their middles.
        place, aside = divmod(across / self._breadth - (line % 2 == self.shifted) * 0.5, 1)
        if into < abs(2 * aside - 1) * (self._length - self._pitch):
            line -= 1
            place = (across / self._breadth - (line % 2 == self.shifted) * 0.5) // 1
        return (int(line), int(place)) if self.in_columns else (int(place), int(line))

    def neighbors(self, cell: Cell) -> list[Cell]:
        line, place = cell if self.in_columns else cell[::-1]
        first = place - (line % 2 != self.shifted)
        near = [(line + step, first + side) for step in (-1, 1) for side in (0, 1)]
        if len(self.outline) == 6:
            near += [(line, place - 1), (line, place + 1)]
        return sorted(near if self.in_columns else [(b, a) for a, b in near], key=lambda cell: cell[::-1])
