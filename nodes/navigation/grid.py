"""The grid that games search."""

import math
from collections.abc import Awaitable, Callable, Iterable
from typing import TypedDict, Unpack

import numpy as np
from librt.vecs import vec
from numpy.typing import ArrayLike, NDArray

from nodes.navigation import layouts, time_slicing
from nodes.navigation.flow_field import FlowField, point_array
from nodes.navigation.layouts import LayoutOptions
from nodes.navigation.route import Cell, Route, checked_cell
from physics.paths.finder import ALL_STEPS, LARGEST_RADIUS, Finder
from physics.paths.flow import Flow
from physics.paths.ground import Ground
from physics.paths.search import Search
from physics.paths.terrain import Terrain
from reactor import Pair, Signal, Vector, did_you_mean, number, pair
from render import Resource

STEPS = 5_000
Goals = Pair | Iterable[Pair]


class FlowOptions(TypedDict, total=False):
    radius: float
    """The agent's radius, in pixels. The agent keeps that far from walls."""
    max_cost: float
    """Cells that cost more than this to get to count as unreachable."""


class RouteOptions(FlowOptions, total=False):
    smooth: bool
    """Whether to take the straight short cuts that cost no more."""
    nearest: bool
    """Whether a goal that cannot be reached gives the route to the nearest cell that can."""


class NavGrid(Resource):
    """Walls and costs, as arrays by row and column, laid out in the world. It keeps its own copy of them.

    A cell is a (column, row), and the arrays start at `first_cell`. All that is outside them is wall.
    """

    def __init__(
        self,
        walls: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        *,
        cell_size: Pair | float = 1,
        first_cell: Cell = (0, 0),
        **layout: Unpack[LayoutOptions],
    ) -> None:
        _check_names(layout, LayoutOptions.__optional_keys__, "cell_size", "first_cell", "walls", "costs")
        values = layouts.signed_costs(walls, costs)
        rows, columns = values.shape
        self._lattice = layouts.make_lattice(rows, cell_size, **layout)
        self._terrain = Terrain(self._lattice, columns, rows, vec[float](values.ravel()))
        self._finder = Finder(self._terrain)
        self._first_cell = checked_cell(first_cell)
        self.changed = Signal[Cell]()
        """A cell has got another cost, or has become or ceased to be a wall."""

    def __repr__(self) -> str:
        return f"<NavGrid of {self._terrain.columns} by {self._terrain.rows} cells>"

    # Cells

    @property
    def size(self) -> tuple[int, int]:
        """Its numbers of columns and rows."""
        return self._terrain.columns, self._terrain.rows

    @property
    def walls(self) -> NDArray[np.bool_]:
        """Which cells are walls, as a read-only copy by row and column."""
        walls = np.asarray(memoryview(self._terrain.costs.values)).reshape(self.size[::-1]) < 0
        walls.flags.writeable = False
        return walls

    def __contains__(self, cell: Cell) -> bool:
        column, row = self._index(cell)
        return 0 <= column < self._terrain.columns and 0 <= row < self._terrain.rows

    def cell_at(self, point: Pair) -> Cell:
        """The cell that a point of the world is in, which may be outside the grid."""
        column, row = self._lattice.cell_at(*pair(point, "the point"))
        return column + self._first_cell[0], row + self._first_cell[1]

    def center_of(self, cell: Cell) -> Vector:
        return Vector(*self._lattice.center(*self._index(cell)))

    def cells_in(self, area: Iterable[float]) -> list[Cell]:
        """The grid's cells that a left, top, width and height overlap, row by row. Touching does not count."""
        left, top, width, height = (number(side, "each of an area's four numbers") for side in area)
        if min(width, height) < 0:
            raise ValueError(f"an area's width and height must be 0 or more, not {width:g} and {height:g}")
        overlapped = layouts.overlapped(self._lattice, self.size, left, top, width, height)
        return [(column + self._first_cell[0], row + self._first_cell[1]) for column, row in overlapped]

    def cost(self, cell: Cell) -> float:
        """What a pixel walked in a cell costs, or `math.inf` for a wall."""
        value = self._terrain.read(*self._index(cell)) if cell in self else -1
        return value if value > 0 else math.inf

    def is_wall(self, cell: Cell) -> bool:
        return self.cost(cell) == math.inf

    def set_wall(self, cell: Cell, wall: bool = True) -> None:
        """Close a cell, or open it at the cost that it had."""
        self._write(cell, math.copysign(self._read(cell), -1 if wall else 1))

    def set_cost(self, cell: Cell, cost: float) -> None:
        """`math.inf` makes the cell a wall. With any other cost a wall stays one, until `set_wall` opens it."""
        if cost == math.inf:
            self.set_wall(cell)
        elif layouts.LOWEST_COST <= number(cost, "cost") <= layouts.HIGHEST_COST:
            self._write(cell, math.copysign(cost, self._read(cell)))
        else:
            raise ValueError(f"{layouts.COST_RULE}, not {cost}")

    def is_clear(self, start: Pair, end: Pair, *, radius: float = 0) -> bool:
        """Whether an agent can go in a straight line between two points, with no wall in its way."""
        ends = *pair(start, "start"), *pair(end, "end")
        if self.is_wall(self.cell_at(ends[:2])) or self.is_wall(self.cell_at(ends[2:])):
            return False
        ground = Ground(self._terrain, self._radius({"radius": radius}))
        try:
            return ground.line_cost(*ends, ground.footprint.radius, True) < math.inf
        finally:
            ground.release()

    # Routes

    def find(self, start: Pair, goal: Pair, **options: Unpack[RouteOptions]) -> Route | None:
        """The cheapest route between two points of the world, or None if there is none."""
        try:
            way = self._finder.find(start, goal, options)
        except (TypeError, ValueError):
            self._explain(start, goal, options)
            raise
        return None if way is None else Route(way, self._first_cell)

    def find_cells(self, start: Cell, goal: Cell, **options: Unpack[RouteOptions]) -> Route | None:
        """The cheapest route between the centres of two cells, and by default with no smoothing."""
        options.setdefault("smooth", False)
        return self.find(self._lattice.center(*self._index(start)), self._lattice.center(*self._index(goal)), **options)

    async def find_in_slices(
        self, start: Pair, goal: Pair, *, steps: int = STEPS, **options: Unpack[RouteOptions]
    ) -> Route | None:
        """What `find` would give now, worked out `steps` cells at a time: at once, and then on each tick."""
        search = self._search(start, goal, options)
        return await self._route(search, time_slicing.in_slices(search.advance, steps))

    async def find_in_thread(
        self, start: Pair, goal: Pair, *, seconds: float, **options: Unpack[RouteOptions]
    ) -> Route | None:
        """What `find` would give now, worked out in a thread and returned after exactly `seconds` of game time."""
        search = self._search(start, goal, options)
        return await self._route(search, time_slicing.in_thread(search.advance, seconds))

    # Flow fields

    def flow(self, goals: Goals, **options: Unpack[FlowOptions]) -> FlowField:
        """The way from everywhere to a point of the world, or to the cheapest of several."""
        flow = self._flow(goals, options)
        flow.advance(ALL_STEPS)
        return FlowField(flow)

    async def flow_in_slices(self, goals: Goals, *, steps: int = STEPS, **options: Unpack[FlowOptions]) -> FlowField:
        flow = self._flow(goals, options)
        await time_slicing.in_slices(flow.advance, steps)
        return FlowField(flow)

    async def flow_in_thread(self, goals: Goals, *, seconds: float, **options: Unpack[FlowOptions]) -> FlowField:
        flow = self._flow(goals, options)
        await time_slicing.in_thread(flow.advance, seconds)
        return FlowField(flow)

    def _snapshot(self) -> Callable[[], None]:
        costs, restore_attributes = self._terrain.costs, super()._snapshot()
        costs.readers += 1  # so the next change works on a copy, as it does during a search

        def restore() -> None:
            costs.readers -= 1
            self._terrain.costs = costs
            restore_attributes()

        return restore

    def _index(self, cell: Cell) -> Cell:
        column, row = checked_cell(cell)
        return column - self._first_cell[0], row - self._first_cell[1]

    def _read(self, cell: Cell) -> float:
        if cell not in self:
            (left, top), (columns, rows) = self._first_cell, self.size
            raise IndexError(f"no cell {cell}: the grid goes from {left, top} to {left + columns - 1, top + rows - 1}")
        return self._terrain.read(*self._index(cell))

    def _write(self, cell: Cell, value: float) -> None:
        if value != self._read(cell):
            self._note_change()
            self._terrain.write(*self._index(cell), value)
            self.changed.emit(checked_cell(cell))

    def _radius(self, options: FlowOptions) -> float:
        radius = number(options.get("radius", 0.0), "radius")
        if not 0 <= radius <= (largest := LARGEST_RADIUS * self._lattice.outline.inner_radius):
            raise ValueError(
                f"radius must be from 0 to {largest:g}, the width of 8 of this grid's cells, not {radius:g}"
            )
        return radius

    def _search(self, start: Pair, goal: Pair, options: RouteOptions) -> Search:
        try:
            return self._finder.begin(start, goal, options)
        except (TypeError, ValueError):
            self._explain(start, goal, options)
            raise

    def _explain(self, start: Pair, goal: Pair, options: RouteOptions) -> None:
        """Raise the error that says which of a search's arguments was refused, and why."""
        try:
            _check_names(options, RouteOptions.__optional_keys__)
            pair(start, "start")
            pair(goal, "goal")
            _max_cost(options)
            self._radius(options)
        except (TypeError, ValueError) as error:
            raise error from None

    async def _route(self, search: Search, work: Awaitable[None]) -> Route | None:
        try:
            await work
        finally:
            search.ground.release()
        return None if search.way is None else Route(search.way, self._first_cell)

    def _flow(self, goals: Goals, options: FlowOptions) -> Flow:
        _check_names(options, FlowOptions.__optional_keys__)
        listed = list(goals) if isinstance(goals, Iterable) else goals
        points, max_cost = [(x, y) for x, y in point_array(listed, "goals").tolist()], _max_cost(options)
        return Flow(Ground(self._terrain, self._radius(options)), points, max_cost)


def _max_cost(options: FlowOptions) -> float:
    limit = options.get("max_cost", math.inf)
    if limit != math.inf and number(limit, "max_cost") < 0:
        raise ValueError(f"max_cost must be 0 or more, not {limit}")
    return float(limit)


def _check_names(options: Iterable[str], known: frozenset[str], *others: str) -> None:
    for name in options:
        if name not in known:
            raise TypeError(f'there is no option "{name}"{did_you_mean(name, [*known, *others])}')
