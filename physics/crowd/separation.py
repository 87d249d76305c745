"""Keeps the members of a crowd apart.

If members pushed each other as bodies do, the pressure would grow with each layer, and the middle of a large crowd
would be crushed. So a member treats its neighbours as walls. The members move one at a time, each against the latest
positions of the others, and none comes to overlap another by its own walking.
"""

from math import sqrt
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from exactmath.trigonometry import sincos_of_float
from physics.crowd.circle_grid import CircleGrid
from physics.crowd.columns import Columns

# Bounds the work for members that were all inserted at one point.
MOST_NEIGHBOURS: Final = 48
# The share of an overlap that a step undoes. Much more would overshoot among six neighbours.
STIFFNESS: Final = 0.7
# The furthest that overlaps move a member in a step, as a share of its radius.
MOST_EASING: Final = 0.5
# Of two members in each other's way, one may press into the other by this share of their radii, or both would wait
# for ever, as two abreast at a narrow door.
RIGHT_OF_WAY: Final = 0.05
GOLDEN_ANGLE: Final = 2.399963229728653


class Separation:
    """`steer` leaves a member's displacement in (dx, dy)."""

    def __init__(self, grid: CircleGrid) -> None:
        self.dx = 0.0
        self.dy = 0.0
        self._grid: Final = grid
        self._neighbours: Final = vec[i64]([0] * MOST_NEIGHBOURS)
        # For each neighbour, the unit vector at it and how far the member may go along that.
        self._planes: Final = vec[float]([0.0] * (3 * MOST_NEIGHBOURS))

    def steer(self, columns: Columns, row: i64, seconds: float) -> None:
        positions, velocities, radii, planes = columns.positions, columns.velocities, columns.radii, self._planes
        x, y, radius = positions[2 * row], positions[2 * row + 1], radii[row]
        dx, dy = velocities[2 * row] * seconds, velocities[2 * row + 1] * seconds
        reach = radius + sqrt(dx * dx + dy * dy)
        near = self._grid.search_some(x - reach, y - reach, x + reach, y + reach, MOST_NEIGHBOURS)
        found, neighbours = self._grid.found, self._neighbours
        count: i64 = 0
        # These loops have next to no branches, which the processor could not predict.
        for i in range(near):
            other = neighbours[count] = found[i]
            nx, ny, both = positions[2 * other] - x, positions[2 * other + 1] - y, reach + radii[other]
            count += i64((nx * nx + ny * ny < both * both) & (other != row))
        ease_x = ease_y = excess = excess_x = excess_y = 0.0
        for i in range(count):
            other = neighbours[i]
            nx, ny, other_radius = positions[2 * other] - x, positions[2 * other + 1] - y, radii[other]
            distance, both = sqrt(nx * nx + ny * ny), radius + other_radius
            if distance > 0.0:
                inverse = 1.0 / (distance * both)  # one division for both
                nx, ny = nx * (inverse * both), ny * (inverse * both)
                weight = other_radius * inverse * distance
            else:
                (nx, ny), weight = _way_apart(row, other), other_radius / both
            room, closing = distance - both, dx * nx + dy * ny
            # The smaller of two that overlap gives way the more. Half of x - |x| is the least of x and 0.
            share = (0.5 * STIFFNESS) * (room - abs(room)) * weight
            ease_x, ease_y = ease_x + share * nx, ease_y + share * ny
            oncoming = velocities[2 * other] * nx + velocities[2 * other + 1] * ny < 0.0
            room += RIGHT_OF_WAY * both * float(i64(oncoming & (closing > 0.0) & (row < other)))
            room = 0.5 * (room + abs(room))
            planes[3 * i], planes[3 * i + 1], planes[3 * i + 2] = nx, ny, room
            if closing - room > excess:
                excess, excess_x, excess_y = closing - room, nx, ny
        # It slides along the neighbour that is most in its way, as far as the others let it.
        dx, dy, share = dx - excess * excess_x, dy - excess * excess_y, 1.0
        for at in range(i64(0), 3 * count, 3):
            closing, room = dx * planes[at] + dy * planes[at + 1], planes[at + 2] + 1e-9 * radius
            if closing * share > room:
                share = room / closing
        squared, most = ease_x * ease_x + ease_y * ease_y, MOST_EASING * radius
        scale = most / sqrt(squared) if squared > most * most else 1.0
        self.dx, self.dy = dx * share + ease_x * scale, dy * share + ease_y * scale


def _way_apart(row: i64, other: i64) -> tuple[float, float]:
    """A direction for two members at one point, which is the opposite for the other, and differs for each pair."""
    sin, cos = sincos_of_float(GOLDEN_ANGLE * float(row + other))
    return (cos, sin) if row < other else (-cos, -sin)
