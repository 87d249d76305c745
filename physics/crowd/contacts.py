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
        obstacles, numbers, box = self._obstacles, legs.numbers, obstacle.record
        for i in range(legs.search(box.left, box.top, box.right, box.bottom)):
            row = legs.grid.found[i]
            for at in range(legs.spans[2 * row], legs.spans[2 * row + 1], LEG):
                x, y, vx, vy, radius = numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3], legs.radii[row]
                start, end = numbers[at + 4], numbers[at + 5]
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
                self._add(row, other, time, x - distance * nx, y - distance * ny, nx, ny, gap)

    def between(self, own: Legs, others: Legs) -> None:
        """Each member of the smaller crowd looks for those of the larger."""
        swapped = own.grid.count > others.grid.count
        few, many = (others, own) if swapped else (own, others)
        for key in range(few.grid.count):
            x, y, radius = few.grid.circle(key)
            reach = radius + few.margin
            for i in range(many.search(x - reach, y - reach, x + reach, y + reach)):
                row, other = (many.grid.found[i], key) if swapped else (key, many.grid.found[i])
                if own is not others or row != other:
                    for a in range(own.spans[2 * row], own.spans[2 * row + 1], LEG):
                        for b in range(others.spans[2 * other], others.spans[2 * other + 1], LEG):
                            self._sweep(own, row, a, others, other, b)

    def _sweep(self, own: Legs, row: i64, a: i64, others: Legs, other: i64, b: i64) -> None:
        """Sweep the legs that are at `a` and at `b` in the two crowds' numbers."""
        one, two, other_radius = own.numbers, others.numbers, others.radii[other]
        start, end = max(one[a + 4], two[b + 4]), min(one[a + 5], two[b + 5])
        if start > end:
            return
        other_x, other_y = two[b] + two[b + 2] * (start - two[b + 4]), two[b + 1] + two[b + 3] * (start - two[b + 4])
        x = one[a] + one[a + 2] * (start - one[a + 4]) - other_x
        y = one[a + 1] + one[a + 3] * (start - one[a + 4]) - other_y
        dx, dy = (one[a + 2] - two[b + 2]) * (end - start), (one[a + 3] - two[b + 3]) * (end - start)
        reach, distance = own.radii[row] + other_radius, sqrt(x * x + y * y)
        if distance > reach:
            share, nx, ny = enter_circle(reach, x, y, dx, dy)
        else:
            share, nx, ny = (0.0, x / distance, y / distance) if distance > 0.0 else (0.0, 0.0, -1.0)
        if share > 1.0:
            return
        gap = sqrt((x + dx) * (x + dx) + (y + dy) * (y + dy)) - reach if end == self._obstacles.seconds else inf
        later = share * (end - start)
        x, y = other_x + two[b + 2] * later + other_radius * nx, other_y + two[b + 3] * later + other_radius * ny
        self._add(row, other, start + later, x, y, nx, ny, gap)

    def _add(self, row: i64, other: i64, time: float, x: float, y: float, nx: float, ny: float, gap: float) -> None:
        obstacles = self._obstacles
        lasts = 1.0 if gap <= obstacles.simulation.tolerances.skin else 0.0
        numbers = append(append(append(append(self.numbers, float(row)), float(other)), time / obstacles.seconds), x)
        self.numbers = append(append(append(append(numbers, y), nx + 0.0), ny + 0.0), lasts)
