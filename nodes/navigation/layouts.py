"""A grid's arguments, checked and turned into what the searches read."""

import math
from collections.abc import Iterator
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.core.channels import scale_pair
from nodes.core.checks import one_of
from physics.paths import lattice
from reactor import Pair, number, pair

MOST_CELLS = 4_096 * 4_096
LONGEST_SIDE = 32_768
LOWEST_COST, HIGHEST_COST = 1e-6, 1e6
COST_RULE = "a cost must be from 0.000001 to 1,000,000, or math.inf for a wall"
FLATTEST_CELL = 16
FURTHEST_ORIGIN = 1e6
"""In cells. Further out, rounding would blur the edges of cells."""


class LayoutOptions(TypedDict, total=False):
    """How cells lie and join, in Tiled's terms."""

    origin: Pair
    moves: Literal[4, 6, 8]
    orientation: str
    stagger_axis: str
    stagger_index: str
    hex_side: float


def make_lattice(
    rows: int,
    cell_size: Pair | float,
    origin: Pair = (0, 0),
    moves: int | None = None,
    orientation: str = "orthogonal",
    stagger_axis: str = "y",
    stagger_index: str = "odd",
    hex_side: float | None = None,
) -> lattice.Lattice:
    width, height = scale_pair(cell_size, "cell_size")
    if not (min(width, height) >= 1e-6 and max(width, height) <= min(FLATTEST_CELL * min(width, height), 1e6)):
        raise ValueError(
            f"cell_size must be from 0.000001 to 1,000,000, with one side at most {FLATTEST_CELL} times the other, "
            f"not {cell_size}"
        )
    corner = pair(origin, "origin")
    if math.hypot(*corner) > FURTHEST_ORIGIN * min(width, height):
        raise ValueError(f"origin must be within {FURTHEST_ORIGIN:,.0f} cells of (0, 0), not at {corner}")
    one_of(("orthogonal", "isometric", "staggered", "hexagonal"))(orientation, "orientation")
    one_of(("x", "y"))(stagger_axis, "stagger_axis")
    one_of(("odd", "even"))(stagger_index, "stagger_index")
    hexagonal = orientation == "hexagonal"
    if moves is not None and moves not in ((6,) if hexagonal else (4, 8)):
        raise ValueError(f"moves must be {'6' if hexagonal else '4 or 8'} where cells are {orientation}, not {moves!r}")
    if hex_side is not None and not hexagonal:
        raise ValueError(f'hex_side is for orientation="hexagonal", not "{orientation}"')
    if orientation == "orthogonal":
        return lattice.orthogonal(corner, width, height, moves != 4)
    if orientation == "isometric":
        return lattice.isometric(corner, width, height, rows, moves != 4)
    depth, side = height if stagger_axis == "y" else width, 0.0
    if hexagonal:
        side = depth / 2 if hex_side is None else number(hex_side, "hex_side")
        if not depth / 1000 <= side <= depth:
            raise ValueError(f'hex_side must be from {depth / 1000:g} to {depth:g}, not {side:g} (0 is "staggered")')
    return lattice.staggered(corner, width, height, side, stagger_axis == "y", stagger_index == "odd", moves != 4)


def overlapped(
    layout: lattice.Lattice, size: tuple[int, int], left: float, top: float, width: float, height: float
) -> Iterator[tuple[int, int]]:
    """The cells whose centre is in a rectangle, or that one of its sides passes through."""
    hair = 1e-6 * layout.outline.inner_radius
    left, top, width, height = left + hair, top + hair, max(0, width - 2 * hair), max(0, height - 2 * hair)
    right, bottom = left + width, top + height
    sides = (left, top, width, 0), (left, bottom, width, 0), (left, top, 0, height), (right, top, 0, height)
    columns, rows = zip(*(layout.cell_at(x, y) for x in (left, right) for y in (top, bottom)), strict=True)
    for row in range(max(0, min(rows) - 1), min(size[1], max(rows) + 2)):
        for column in range(max(0, min(columns) - 1), min(size[0], max(columns) + 2)):
            x, y = layout.center(column, row)
            if (left <= x <= right and top <= y <= bottom) or any(
                layout.outline.distance(from_x - x, from_y - y, dx, dy) == 0 for from_x, from_y, dx, dy in sides
            ):
                yield column, row


def signed_costs(walls: ArrayLike | None, costs: ArrayLike | None) -> NDArray[np.float64]:
    """Each cell's cost, by row and column, negated for a wall."""
    if walls is None and costs is None:
        raise TypeError("a grid needs walls, costs or both, as arrays by row and column")
    solid = np.zeros(_table(costs, "costs").shape, bool) if walls is None else _table(walls, "walls") != 0
    values = np.ones(solid.shape) if costs is None else _table(costs, "costs").astype(float)
    if solid.shape != values.shape:
        raise ValueError(f"walls and costs must have the same shape, not {solid.shape} and {values.shape}")
    solid |= np.isposinf(values)
    valid = (values >= LOWEST_COST) & (values <= HIGHEST_COST)
    if not (valid | solid).all():
        row, column = np.argwhere(~(valid | solid))[0]
        raise ValueError(f"{COST_RULE}, but column {column} of row {row} has {values[row, column]:g}")
    values[~valid] = 1
    return np.negative(values, out=values, where=solid)


def _table(value: ArrayLike | None, name: str) -> NDArray[np.float64]:
    try:
        table = np.asarray(value)
    except ValueError:
        raise ValueError(f"the rows of {name} must all have the same length") from None
    if table.dtype.kind not in "biuf":
        advice = 'for a map drawn in text, use [[letter == "#" for letter in line] for line in lines]'
        raise TypeError(f"{name} must be rows of numbers or booleans, not of {table.dtype} ({advice})")
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"{name} must have rows and columns, but its shape is {table.shape}")
    check_size(table.shape[1], table.shape[0])
    return table


def check_size(columns: int, rows: int) -> None:
    if columns * rows > MOST_CELLS or max(columns, rows) > LONGEST_SIDE:
        raise ValueError(
            f"a grid has at most {MOST_CELLS:,} cells and {LONGEST_SIDE:,} on a side, not {columns:,} by {rows:,}"
        )
