"""Keeps the members of a crowd apart.

If members pushed each other as bodies do, the pressure would grow with each layer, and the middle of a large crowd
would be crushed. So a member treats its neighbours as walls. The members move one at a time, each against the latest
positions of the others, and none comes to overlap another by its own walking.

A step d keeps clear of a neighbour at the offset o if |o - d|^2 >= R^2, where R is the sum of their radii. That holds
all along the step if d.o <= (o.o - R^2) / 2. The right side is the neighbour's *room*, and it takes no square root.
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
# An overlap of less than this share of two radii is left as it is.
NO_OVERLAP: Final = 1e-3
GOLDEN_ANGLE: Final = 2.399963229728653


class Separation:
    """`steer` leaves a member's displacement in (dx, dy)."""

    def __init__(self, grid: CircleGrid) -> None:
        self.dx = 0.0
        self.dy = 0.0
        self._grid: Final = grid
        # Looking the right of way up spares a branch that the processor could not predict.
        self._give: Final = vec[float]([0.0, 0.5 * RIGHT_OF_WAY * (2.0 - RIGHT_OF_WAY)])
        # For each neighbour, its offset and the room.
        self._planes: Final = vec[float]([0.0] * (3 * MOST_NEIGHBOURS))

    def steer(self, columns: Columns, row: i64, seconds: float) -> None:
        positions, velocities, radii, planes = columns.positions, columns.velocities, columns.radii, self._planes
        x, y, radius = positions[2 * row], positions[2 * row + 1], radii[row]
        dx, dy = velocities[2 * row] * seconds, velocities[2 * row + 1] * seconds
        reach = radius + sqrt(dx * dx + dy * dy)
        near = self._grid.search_some(x - reach, y - reach, x + reach, y + reach, MOST_NEIGHBOURS)
        found = self._grid.found
        ease_x = ease_y = excess = excess_x = excess_y = 0.0
        for i in range(near):
            other = found[i]
            ox, oy, both = positions[2 * other] - x, positions[2 * other + 1] - y, radius + radii[other]
            squared, closing = ox * ox + oy * oy, dx * ox + dy * oy
            room = 0.5 * (squared - both * both)
            if (room < -NO_OVERLAP * both * both) & (other != row):
                more_x, more_y = _ease(row, other, ox, oy, radius, both)
                ease_x, ease_y = ease_x + more_x, ease_y + more_y
            oncoming = velocities[2 * other] * ox + velocities[2 * other + 1] * oy < 0.0
            room += self._give[i64(oncoming & (closing > 0.0) & (row < other))] * both * both
            room = 0.5 * (room + abs(room))
            planes[3 * i], planes[3 * i + 1], planes[3 * i + 2] = ox, oy, room
            if closing - room > excess:
                excess, excess_x, excess_y = closing - room, ox, oy
        # It slides along the neighbour that is most in its way, as far as the others let it.
        share = 1.0
        if excess > 0.0:
            scale, slack = excess / (excess_x * excess_x + excess_y * excess_y), 1e-9 * radius * radius
            dx, dy = dx - scale * excess_x, dy - scale * excess_y
            for at in range(i64(0), 3 * near, 3):
                closing, room = dx * planes[at] + dy * planes[at + 1], planes[at + 2] + slack
                if closing * share > room:
                    share = room / closing
        squared, most = ease_x * ease_x + ease_y * ease_y, MOST_EASING * radius
        scale = most / sqrt(squared) if squared > most * most else 1.0
        self.dx, self.dy = dx * share + ease_x * scale, dy * share + ease_y * scale


def _ease(row: i64, other: i64, x: float, y: float, radius: float, both: float) -> tuple[float, float]:
    """How far a member gives way to one at (x, y) from it, which overlaps it. The smaller gives way the more."""
    distance = length = sqrt(x * x + y * y)
    if distance == 0.0:  # They part along a line that differs for each pair.
        y, x = sincos_of_float(GOLDEN_ANGLE * float(row + other))
        length = 1.0 if row < other else -1.0
    scale = STIFFNESS * (distance - both) * (both - radius) / (both * length)
    return x * scale, y * scale
