"""Where a grid's cells lie, and which are neighbours.

In every layout a cell is a convex polygon that is symmetric about its centre, and the steps from one centre to the
next are the same vectors everywhere. Only the numbering differs, between the shifted lines of cells and the others.
"""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from exactmath import atan2
from physics.paths.outline import Outline, Point

FURTHEST_CELL: Final = 1e9
# Which lines of cells are shifted by half a cell, every second one.
NEITHER: Final = 0
ROWS: Final = 1
COLUMNS: Final = 2


class Lattice:
    """Cell (column, row) is centred on `first + column * across + row * down`, plus `shift` on odd lines."""

    def __init__(
        self,
        first: Point,
        across: Point,
        down: Point,
        staggered: i64,
        shift: Point,
        corners: list[Point],
        sides: list[Point],
        diagonals: bool,
    ) -> None:
        """`sides` are the steps through a cell's sides, one of each opposite pair: two, or three for a hexagon."""
        self.first_x: Final = first[0]
        self.first_y: Final = first[1]
        self.across_x: Final = across[0]
        self.across_y: Final = across[1]
        self.down_x: Final = down[0]
        self.down_y: Final = down[1]
        self.shift_x: Final = shift[0]
        self.shift_y: Final = shift[1]
        self.staggered: Final = staggered
        self.area: Final = across[0] * down[1] - across[1] * down[0]
        self.outline: Final = Outline(corners)
        self.sides: Final = sides
        (ax, ay), (bx, by) = sides[0], sides[1]
        steps = [*sides, (ax + bx, ay + by), (ax - bx, ay - by)] if diagonals and len(sides) == 2 else sides
        # Move m ^ 1 undoes move m.
        self.moves: Final = [(sign * x, sign * y) for x, y in steps for sign in (1.0, -1.0)]
        self.move_xs: Final = vec[float]([x for x, _ in self.moves])
        self.move_ys: Final = vec[float]([y for _, y in self.moves])
        self.lengths: Final = vec[float]([math.sqrt(x * x + y * y) for x, y in self.moves])
        # How far one can get for a length of 1. Its gauge is the length of the shortest walk with nothing in the way.
        self.unit_reach: Final = Outline(
            sorted([(x / self.lengths[m], y / self.lengths[m]) for m, (x, y) in enumerate(self.moves)], key=_bearing)
        )
        # By parity and then by move: the change of column, and of row.
        columns: list[i64] = []
        rows: list[i64] = []
        for parity in range(2):
            x, y = self.center(parity, parity)
            for dx, dy in self.moves:
                column, row = self.cell_at(x + dx, y + dy)
                columns.append(column - parity)
                rows.append(row - parity)
        self.move_columns: Final = vec[i64](columns)
        self.move_rows: Final = vec[i64](rows)

    def parity(self, column: i64, row: i64) -> i64:
        if self.staggered == NEITHER:
            return 0
        return (row if self.staggered == ROWS else column) & 1

    def center(self, column: i64, row: i64) -> tuple[float, float]:
        c, r = float(column), float(row)
        x, y = self.first_x + c * self.across_x + r * self.down_x, self.first_y + c * self.across_y + r * self.down_y
        return (x, y) if self.parity(column, row) == 0 else (x + self.shift_x, y + self.shift_y)

    def neighbour(self, column: i64, row: i64, move: i64) -> tuple[i64, i64]:
        entry = self.parity(column, row) * len(self.lengths) + move
        return column + self.move_columns[entry], row + self.move_rows[entry]

    def cell_at(self, x: float, y: float) -> tuple[i64, i64]:
        dx, dy = x - self.first_x, y - self.first_y
        c = (dx * self.down_y - dy * self.down_x) / self.area
        r = (dy * self.across_x - dx * self.across_y) / self.area
        if self.staggered == NEITHER:
            return _floor(c + 0.5), _floor(r + 0.5)
        # The point is between two lines of centres, and in the nearest cell of one of them.
        if self.staggered == ROWS:
            row, other_row = _floor(r), _floor(r) + 1
            slip = self.shift_x / self.across_x
            column = _floor(c + 0.5 - slip * float(row & 1))
            other_column = _floor(c + 0.5 - slip * float(other_row & 1))
        else:
            column, other_column = _floor(c), _floor(c) + 1
            slip = self.shift_y / self.down_y
            row = _floor(r + 0.5 - slip * float(column & 1))
            other_row = _floor(r + 0.5 - slip * float(other_column & 1))
        center_x, center_y = self.center(column, row)
        other_x, other_y = self.center(other_column, other_row)
        if self.outline.gauge(x - center_x, y - center_y) < self.outline.gauge(x - other_x, y - other_y):
            return column, row
        return other_column, other_row

    def cells_round(self, parity: i64, distance: float) -> list[tuple[i64, i64]]:
        """The changes of column and row that lead to the centres within `distance` of a cell's, the nearest first."""
        scale = distance / abs(self.area)
        columns = _floor(scale * math.sqrt(self.down_x * self.down_x + self.down_y * self.down_y)) + 1
        rows = _floor(scale * math.sqrt(self.across_x * self.across_x + self.across_y * self.across_y)) + 1
        x, y = self.center(parity, parity)
        found: list[tuple[float, i64, i64]] = []
        for row in range(-rows, rows + 1):
            for column in range(-columns, columns + 1):
                other_x, other_y = self.center(parity + column, parity + row)
                squared = (other_x - x) * (other_x - x) + (other_y - y) * (other_y - y)
                if squared <= distance * distance:
                    found.append((squared, column, row))
        return [(entry[1], entry[2]) for entry in sorted(found)]


def orthogonal(origin: Point, width: float, height: float, diagonals: bool) -> Lattice:
    x, y = width / 2, height / 2
    sides = [(width, 0.0), (0.0, height)]
    corners = [(-x, -y), (x, -y), (x, y), (-x, y)]
    return Lattice((origin[0] + x, origin[1] + y), sides[0], sides[1], NEITHER, (0.0, 0.0), corners, sides, diagonals)


def isometric(origin: Point, width: float, height: float, rows: int, diagonals: bool) -> Lattice:
    x, y = width / 2, height / 2
    sides = [(x, y), (-x, y)]
    corners = [(0.0, -y), (x, 0.0), (0.0, y), (-x, 0.0)]
    first = origin[0] + rows * x, origin[1] + y
    return Lattice(first, sides[0], sides[1], NEITHER, (0.0, 0.0), corners, sides, diagonals)


def staggered(
    origin: Point, width: float, height: float, side: float, in_rows: bool, odd: bool, diagonals: bool
) -> Lattice:
    """Hexagons with two sides of length `side` that run across the shifted lines, or diamonds if that is 0."""
    # Worked out for shifted rows. Shifted columns are the same with x and y exchanged.
    length, depth = (width, height) if in_rows else (height, width)
    x, y, pitch = length / 2, depth / 2, (depth + side) / 2
    sides = [(x, pitch), (-x, pitch)]
    corners = [(0.0, -y), (x, 0.0), (0.0, y), (-x, 0.0)]
    if side > 0.0:
        sides.append((length, 0.0))
        corners = [(0.0, -y), (x, -side / 2), (x, side / 2), (0.0, y), (-x, side / 2), (-x, -side / 2)]
    start, shift = (x, x) if odd else (length, -x)
    if in_rows:
        first = origin[0] + start, origin[1] + y
        return Lattice(first, (length, 0.0), (0.0, pitch), ROWS, (shift, 0.0), corners, sides, diagonals)
    first = origin[0] + y, origin[1] + start
    corners, sides = [(b, a) for a, b in corners], [(b, a) for a, b in sides]
    return Lattice(first, (pitch, 0.0), (0.0, length), COLUMNS, (0.0, shift), corners, sides, diagonals)


def _floor(value: float) -> i64:
    whole = i64(max(-FURTHEST_CELL, min(value, FURTHEST_CELL)))
    return whole - 1 if float(whole) > value else whole


def _bearing(point: Point) -> float:
    return float(atan2(point[1], point[0]))
