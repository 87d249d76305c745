"""The paths that the members of a crowd took in a step."""

from math import sqrt
from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i64

from physics.crowd.circle_grid import CircleGrid

LEG: Final = 8


class Legs:
    """Straight pieces of path. Most members have one, and each wall that a member meets begins another.

    Times are in seconds since the step began.
    """

    def __init__(self) -> None:
        self.count: i64 = 0
        # The member's row and radius, the place at the start, the velocity, and the times of the start and the end.
        self.numbers = vec[float]()
        self._grid: Final = CircleGrid()
        self._is_sorted = False

    def clear(self) -> None:
        self.count, self._is_sorted = 0, False

    def add(self, row: i64, radius: float, x: float, y: float, vx: float, vy: float, start: float, end: float) -> None:
        at = LEG * self.count
        if at == len(self.numbers):
            self.numbers = extend(self.numbers, [0.0] * (at + LEG))
        numbers = self.numbers
        numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3] = float(row), radius, x, y
        numbers[at + 4], numbers[at + 5], numbers[at + 6], numbers[at + 7] = vx, vy, start, end
        self.count += 1

    def circle(self, leg: i64) -> tuple[float, float, float]:
        """The centre and the radius of a circle that holds the member all along a leg."""
        numbers, at = self.numbers, LEG * leg
        half = 0.5 * (numbers[at + 7] - numbers[at + 6])
        dx, dy = numbers[at + 4] * half, numbers[at + 5] * half
        return numbers[at + 2] + dx, numbers[at + 3] + dy, numbers[at + 1] + sqrt(dx * dx + dy * dy)

    def grid(self) -> CircleGrid:
        """Those circles, with the legs' numbers for keys."""
        grid = self._grid
        if not self._is_sorted:
            grid.reset(self.count)
            for leg in range(self.count):
                x, y, radius = self.circle(leg)
                grid.put(leg, x, y, radius)
            grid.sort()
            self._is_sorted = True
        return grid
