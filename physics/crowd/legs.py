"""The paths that the members of a crowd took in a step."""

from math import sqrt
from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i64

from physics.crowd.circle_grid import CircleGrid
from physics.crowd.columns import Columns

LEG: Final = 6


class Legs:
    """Straight pieces of path. Most members have one, and each wall that a member meets begins another.

    Times are in seconds since the step began.
    """

    def __init__(self) -> None:
        # For each leg: the place at the start, the velocity, and the times of the start and the end.
        self.numbers = vec[float]()
        # For each member: where its legs begin and end in `numbers`.
        self.spans = vec[i64]()
        self.radii = vec[float]()
        # The grid has a circle for each member, which holds it throughout the step, give or take the margin.
        self.grid: Final = CircleGrid()
        self.margin = 0.0
        self._end: i64 = 0

    def begin(self, columns: Columns, seconds: float) -> None:
        """Forget the last step, and file each member with the distance that it may go in so many of its seconds."""
        positions, velocities, pushes, radii = columns.positions, columns.velocities, columns.pushes, columns.radii
        self.radii, self.margin, self._end = radii, 0.0, 0
        if len(self.spans) < 2 * columns.count:
            self.spans = vec[i64]([0] * (4 * columns.count))
        spans, circles = self.spans, self.grid.reset(columns.count)
        for row in range(columns.count):
            vx, vy = velocities[2 * row], velocities[2 * row + 1]
            speed = sqrt(vx * vx + vy * vy) + abs(pushes[2 * row]) + abs(pushes[2 * row + 1])
            circles[3 * row], circles[3 * row + 1] = positions[2 * row], positions[2 * row + 1]
            circles[3 * row + 2] = radii[row] + speed * seconds
            spans[2 * row] = spans[2 * row + 1] = 0

    def add(self, row: i64, x: float, y: float, vx: float, vy: float, start: float, end: float) -> None:
        """A member's legs have to be added one after another."""
        at = self._end
        if at == len(self.numbers):
            self.numbers = extend(self.numbers, [0.0] * (at + LEG))
        numbers, spans = self.numbers, self.spans
        numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3] = x, y, vx, vy
        numbers[at + 4], numbers[at + 5] = start, end
        if spans[2 * row + 1] != at:
            spans[2 * row] = at
        self._end = spans[2 * row + 1] = at + LEG

    def search(self, left: float, top: float, right: float, bottom: float) -> i64:
        """Put into the grid's `found` the members that may have been in a box, and return their number."""
        self.grid.sort()
        return self.grid.search(left - self.margin, top - self.margin, right + self.margin, bottom + self.margin)
