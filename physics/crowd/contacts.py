"""Sweeps the members of a crowd against bodies and against other crowds."""

from math import inf, sqrt
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.crowd.legs import LEG, Legs
from physics.crowd.obstacles import Obstacle, Obstacles
from physics.geometry.ray import enter_circle
from physics.tolerances import GRACE_SECONDS

CONTACT: Final = 8


class Contacts:
    """The touches of one step. A pair is listed once for each leg and each piece with which it touches."""

    def __init__(self, obstacles: Obstacles) -> None:
        # The member's row, the other's number, the share of the step that had passed, the point, the normal at the
        # member, and 1 if they still touch at the end.
        self.numbers = vec[float]()
        self._obstacles: Final = obstacles

    def with_obstacle(self, legs: Legs, obstacle: Obstacle, other: i64) -> None:
        obstacles, grid, numbers, box = self._obstacles, legs.grid(), legs.numbers, obstacle.record
        for i in range(grid.search(box.left, box.top, box.right, box.bottom)):
            at = LEG * grid.found[i]
            radius, x, y, vx, vy = numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4], numbers[at + 5]
            start, end = numbers[at + 6], numbers[at + 7]
            # A wall stops a member up to one `touch` short of itself, which has to count.
            time = obstacles.first_touch(obstacle, radius + obstacles.touch(x, y), x, y, vx, vy, start, end)
            if time == inf:
                continue
            gap = inf
            if min(end, obstacle.end) >= obstacles.seconds - GRACE_SECONDS:
                gap = obstacles.measure(obstacle, end, x + vx * (end - start), y + vy * (end - start)) - radius
            x, y = x + vx * (time - start), y + vy * (time - start)
            distance = obstacles.measure(obstacle, time, x, y)
            nx, ny = obstacles.gap.nx, obstacles.gap.ny
            self._add(numbers[at], float(other), time, x - distance * nx, y - distance * ny, nx, ny, gap)

    def between(self, own: Legs, others: Legs) -> None:
        """Each leg of the smaller crowd looks for those of the larger."""
        swapped = own.count > others.count
        few, grid = (others, own.grid()) if swapped else (own, others.grid())
        for leg in range(few.count):
            x, y, radius = few.circle(leg)
            for i in range(grid.search(x - radius, y - radius, x + radius, y + radius)):
                a, b = (LEG * grid.found[i], LEG * leg) if swapped else (LEG * leg, LEG * grid.found[i])
                if own is not others or own.numbers[a] != own.numbers[b]:
                    self._sweep(own, a, others, b)

    def _sweep(self, own: Legs, a: i64, others: Legs, b: i64) -> None:
        one, two = own.numbers, others.numbers
        start, end = max(one[a + 6], two[b + 6]), min(one[a + 7], two[b + 7])
        if start > end:
            return
        other_x, other_y = (
            two[b + 2] + two[b + 4] * (start - two[b + 6]),
            two[b + 3] + two[b + 5] * (start - two[b + 6]),
        )
        x = one[a + 2] + one[a + 4] * (start - one[a + 6]) - other_x
        y = one[a + 3] + one[a + 5] * (start - one[a + 6]) - other_y
        dx, dy = (one[a + 4] - two[b + 4]) * (end - start), (one[a + 5] - two[b + 5]) * (end - start)
        reach, distance = one[a + 1] + two[b + 1], sqrt(x * x + y * y)
        if distance > reach:
            share, nx, ny = enter_circle(reach, x, y, dx, dy)
        else:
            share, nx, ny = (0.0, x / distance, y / distance) if distance > 0.0 else (0.0, 0.0, -1.0)
        if share > 1.0:
            return
        gap = sqrt((x + dx) * (x + dx) + (y + dy) * (y + dy)) - reach if end == self._obstacles.seconds else inf
        later = share * (end - start)
        x, y = other_x + two[b + 4] * later + two[b + 1] * nx, other_y + two[b + 5] * later + two[b + 1] * ny
        self._add(one[a], two[b], start + later, x, y, nx, ny, gap)

    def _add(self, row: float, other: float, time: float, x: float, y: float, nx: float, ny: float, gap: float) -> None:
        obstacles = self._obstacles
        lasts = 1.0 if gap <= obstacles.simulation.tolerances.skin else 0.0
        numbers = append(append(append(append(self.numbers, row), other), time / obstacles.seconds), x)
        self.numbers = append(append(append(append(numbers, y), nx + 0.0), ny + 0.0), lasts)
