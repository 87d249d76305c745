"""The nearest of many circles to each of many points."""

from math import inf, sqrt
from typing import cast

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.crowd.circle_grid import CircleGrid


def nearest_rows(positions: object, radii: object, points: object) -> vec[i64]:
    """Distances are to the circles' edges, and the first row wins a tie. There has to be a circle.

    Each argument is a `vec[float]`, which mypyc would never free if the parameter said so.
    """
    centres, sizes, given = cast(vec[float], positions), cast(vec[float], radii), cast(vec[float], points)
    grid, rows = CircleGrid(), vec[i64]()
    circles = grid.reset(len(sizes))
    for row in range(grid.count):
        circles[3 * row], circles[3 * row + 1], circles[3 * row + 2] = (
            centres[2 * row],
            centres[2 * row + 1],
            sizes[row],
        )
    grid.sort()
    for at in range(i64(0), len(given), 2):
        x, y, least = given[at], given[at + 1], inf
        best: i64 = 0
        # The box begins where the crowd does, and grows until it holds all that could be nearer than the best.
        reach, growth = max(max(grid.left - x, x - grid.right), max(max(grid.top - y, y - grid.bottom), 0.0)), 0.0
        while growth == 0.0 or least > reach:
            growth = max(2.0 * growth, grid.cell_size)
            reach = min(reach + growth, least)
            for i in range(grid.search(x - reach, y - reach, x + reach, y + reach)):
                row = grid.found[i]
                dx, dy = centres[2 * row] - x, centres[2 * row + 1] - y
                distance = sqrt(dx * dx + dy * dy) - sizes[row]
                if distance < least or (distance == least and row < best):
                    least, best = distance, row
        rows = append(rows, best)
    return rows
