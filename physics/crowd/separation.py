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
from physics.dynamics.contact import GOLDEN_ANGLE

# Bounds the work for members that were all inserted at one point.
MOST_NEIGHBOURS: Final = 48
# The share of an overlap that a step undoes. Much more would overshoot among six neighbours.
STIFFNESS: Final = 0.7
# The furthest that overlaps move a member in a step, as a share of its radius.
MOST_EASING: Final = 0.5
# Of two members in each other's way, one may press into the other by this share of their radii, or both would wait
# for ever, as two abreast at a narrow door.
RIGHT_OF_WAY: Final = 0.05
# A member that gets less than this share of its step waits out so many steps. Most of a dense crowd is so held up.
HELD_UP: Final = 0.1
STEPS_TO_WAIT: Final = 2.0


class Separation:
    """`steer` leaves a member's displacement in (dx, dy)."""

    def __init__(self, grid: CircleGrid) -> None:
        self.dx = 0.0
        self.dy = 0.0
        self._grid: Final = grid
        # What the right of way adds to a room, in units of R^2, for a member without it and with it.
        self._give: Final = vec[float]([0.0, 0.5 * RIGHT_OF_WAY * (2.0 - RIGHT_OF_WAY)])
        # For each neighbour, its offset and the room.
        self._planes: Final = vec[float]([0.0] * (3 * MOST_NEIGHBOURS))

    def steer(self, columns: Columns, row: i64, seconds: float) -> None:
        if columns.waits[row] > 0.0:
            columns.waits[row] -= 1.0
            self.dx = self.dy = 0.0
            return
        vx, vy, least = columns.velocities[2 * row], columns.velocities[2 * row + 1], HELD_UP * seconds
        self._go_round(columns, row, seconds)
        if self.dx * self.dx + self.dy * self.dy < (vx * vx + vy * vy) * least * least:
            columns.waits[row] = STEPS_TO_WAIT

    def _go_round(self, columns: Columns, row: i64, seconds: float) -> None:
        positions, velocities, radii, planes = columns.positions, columns.velocities, columns.radii, self._planes
        x, y, radius = positions[2 * row], positions[2 * row + 1], radii[row]
        dx, dy = velocities[2 * row] * seconds, velocities[2 * row + 1] * seconds
        reach = radius + sqrt(dx * dx + dy * dy)
        near = self._grid.search_some(x - reach, y - reach, x + reach, y + reach, MOST_NEIGHBOURS)
        found, give = self._grid.found, self._give
        ease_x = ease_y = excess = 0.0
        worst: i64 = 0
        # This loop works out with arithmetic what branches would choose, since the processor could not predict those.
        for i in range(near):
            other = found[i]
            ox, oy, other_radius = positions[2 * other] - x, positions[2 * other + 1] - y, radii[other]
            if (ox == 0.0) & (oy == 0.0) & (other != row):
                ox, oy = _nudge(row, other, radius)
            squared, closing, both = ox * ox + oy * oy, dx * ox + dy * oy, radius + other_radius
            room = 0.5 * (squared - both * both)
            # For a shallow overlap, the quotient is its depth as a share of |o|. The smaller gives way the more.
            scale = (room - abs(room)) * other_radius / ((1.5 * squared + 0.5 * both * both) * both)
            ease_x, ease_y = ease_x + scale * ox, ease_y + scale * oy
            oncoming = velocities[2 * other] * ox + velocities[2 * other + 1] * oy < 0.0
            room += give[i64(oncoming & (closing > 0.0) & (row < other))] * both * both
            room = 0.5 * (room + abs(room))
            planes[3 * i], planes[3 * i + 1], planes[3 * i + 2] = ox, oy, room
            more = closing - room - excess
            worst += (3 * i - worst) * i64(more > 0.0)
            excess += 0.5 * (more + abs(more))
        # It slides along the neighbour that is most in its way, as far as the others let it.
        share = 1.0
        if excess > 0.0:
            ox, oy, slack = planes[worst], planes[worst + 1], 1e-9 * radius * radius
            scale = excess / (ox * ox + oy * oy)
            dx, dy = dx - scale * ox, dy - scale * oy
            for at in range(i64(0), 3 * near, 3):
                closing, room = dx * planes[at] + dy * planes[at + 1], planes[at + 2] + slack
                if closing * share > room:
                    share = room / closing
        ease_x, ease_y = STIFFNESS * ease_x, STIFFNESS * ease_y
        squared, most = ease_x * ease_x + ease_y * ease_y, MOST_EASING * radius
        scale = most / sqrt(squared) if squared > most * most else 1.0
        self.dx, self.dy = dx * share + ease_x * scale, dy * share + ease_y * scale


def _nudge(row: i64, other: i64, radius: float) -> tuple[float, float]:
    """An offset for a neighbour at the very same point. It differs for each pair, and is opposite for the other."""
    sin, cos = sincos_of_float(GOLDEN_ANGLE * float(row + other))
    length = 0.5 * radius if row < other else -0.5 * radius
    return cos * length, sin * length
