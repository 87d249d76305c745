"""The way from every cell to the cheapest of some goals."""

import math
from typing import Final, cast

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.paths.frontier import Frontier
from physics.paths.ground import NOWHERE, Ground
from physics.paths.outline import Point


class Flow:
    """It can be sampled once `advance` has returned true. It spreads from the goals: moves cost the same both ways."""

    def __init__(self, ground: Ground, goals: list[Point], max_cost: float) -> None:
        self.ground: Final = ground
        self._frontier: Final = Frontier(ground, max_cost)
        self._goals: Final[dict[int, Point]] = {}
        for x, y in goals:
            column, row = ground.foothold(x, y)
            if column != NOWHERE:
                self._goals.setdefault(row * ground.columns + column, (x, y))
                self._frontier.add_source(column, row)

    def advance(self, steps: i64) -> bool:
        """Settle that many cells, or all that are left."""
        while steps > 0 and self._frontier.settle()[0] != NOWHERE:
            steps -= 1
        return steps > 0

    def cost(self, x: float, y: float) -> float:
        column, row = self._cell(x, y)
        return math.inf if column == NOWHERE else self._frontier.cost(column, row)

    def direction(self, x: float, y: float) -> tuple[float, float]:
        """Towards the next cell's place rather than along the move, which draws an agent away from corners."""
        column, row = self._cell(x, y)
        if column == NOWHERE or self._frontier.cost(column, row) == math.inf:
            return 0.0, 0.0
        to_x, to_y = self._next_place(column, row)
        return self._unit(to_x - x, to_y - y)

    def costs(self, flat: object) -> vec[float]:
        """`flat` is a `vec[float]` of x and y in turn, which mypyc would never free if the parameter said so."""
        points = cast(vec[float], flat)
        result = vec[float](capacity=len(points) >> 1)
        for index in range(i64(0), len(points), 2):
            result = append(result, self.cost(points[index], points[index + 1]))
        return result

    def directions(self, flat: object) -> vec[float]:
        points = cast(vec[float], flat)
        result, columns = vec[float](points), self.ground.columns
        # Many points of a crowd share a cell, so a small table keeps the cells that were met, with their next places.
        size: i64 = 1
        while 4 * size < len(points):
            size *= 2
        cells, places = vec[i64]([-1] * size), vec[float]([0.0] * (2 * size))
        for index in range(i64(0), len(points), 2):
            x, y = points[index], points[index + 1]
            column, row = self.ground.cell_by(x, y)
            cell = row * columns + column
            at = cell & (size - 1)
            if (cells[at] != cell or not 0 <= column < columns or row < 0) and not self._has_way(column, row):
                result[index], result[index + 1] = self.direction(x, y)
                continue
            if cells[at] != cell:
                cells[at] = cell
                places[2 * at], places[2 * at + 1] = self._next_place(column, row)
            result[index], result[index + 1] = self._unit(places[2 * at] - x, places[2 * at + 1] - y)
        return result

    def _next_place(self, column: i64, row: i64) -> tuple[float, float]:
        if self._frontier.is_source(column, row):
            return self._goals[row * self.ground.columns + column]
        column, row = self._frontier.previous(column, row)
        return self.ground.place(column, row)

    def _unit(self, dx: float, dy: float) -> tuple[float, float]:
        length = math.sqrt(dx * dx + dy * dy)
        return (dx / length, dy / length) if length > self.ground.footprint.slack else (0.0, 0.0)

    def _has_way(self, column: i64, row: i64) -> bool:
        return self.ground.cost(column, row) > 0.0 and self._frontier.cost(column, row) < math.inf

    def _cell(self, x: float, y: float) -> tuple[i64, i64]:
        column, row = self.ground.cell_by(x, y)
        return (column, row) if self._has_way(column, row) else self.ground.foothold(x, y)
