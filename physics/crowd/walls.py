"""Slides and bounces the members of a crowd along the world's bodies."""

from math import inf, sqrt
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.crowd.columns import Columns
from physics.crowd.legs import Legs
from physics.crowd.obstacles import Obstacle, Obstacles
from physics.dynamics.body_state import BodyState
from physics.dynamics.contact import is_open

NONE: Final = -1
MOST_LEGS: Final = 16
# Two walls that close on a member at an angle with a smaller sine than this would shoot it out like a pip.
NARROWEST_WEDGE: Final = 0.3


class Walls:
    """Call `find` once in a step, and then `move` for each member that `is_near` a wall."""

    def __init__(self, obstacles: Obstacles, legs: Legs) -> None:
        self.bounce = 0.0
        self._obstacles: Final = obstacles
        self._legs: Final = legs
        self._mask: i64 = 0
        # For each member, the first link of a list of the walls near it. A link is a wall and the next link.
        self._heads = vec[i64]()
        self._links = vec[i64]()
        self._walls: list[Obstacle] = []
        # The member that is being moved: its walls, the bodies that it has had to go into, its place and velocity.
        self._near: list[Obstacle] = []
        self._excused: Final[list[BodyState]] = []
        self._x = self._y = self._vx = self._vy = 0.0
        # The wall that it last met at this place, with the normal and the least speed that it needs along that.
        self._last: Obstacle | None = None
        self._nx = self._ny = self._needed = 0.0

    def find(self, mask: i64) -> None:
        legs, grid, self._mask = self._legs, self._legs.grid, mask
        self._walls = walls = _solid(self._obstacles.near(legs, mask))
        heads, links = vec[i64]([NONE] * grid.count), vec[i64]()
        for number in range(len(walls) - 1, -1, -1):
            box = walls[number].record
            for i in range(legs.search(box.left, box.top, box.right, box.bottom)):
                row = grid.found[i]
                links = append(append(links, number), heads[row])
                heads[row] = len(links) - 2
        self._heads, self._links = heads, links

    def is_near(self, row: i64) -> bool:
        return self._heads[row] != NONE

    def move(self, columns: Columns, row: i64, vx: float, vy: float, time: float) -> None:
        """Move a member at a velocity from `time` to the end of the step."""
        obstacles, radius, link = self._obstacles, columns.radii[row], self._heads[row]
        self._near.clear()
        while link != NONE:
            self._near.append(self._walls[self._links[link]])
            link = self._links[link + 1]
        self._x, self._y, self._vx, self._vy = columns.positions[2 * row], columns.positions[2 * row + 1], vx, vy
        self._last = None
        self._excused.clear()
        self._leave_overlaps(radius, time)
        covered = vx * vx + vy * vy
        for _ in range(MOST_LEGS):
            squared = self._vx * self._vx + self._vy * self._vy
            if squared > covered * (1.0 + 1e-9):  # A wall has sped it up, so it may reach others than were found.
                covered, reach = squared, radius + sqrt(squared) * (obstacles.seconds - time)
                x, y, legs = self._x, self._y, self._legs
                legs.margin = max(legs.margin, sqrt(squared) * obstacles.seconds)
                self._near = _solid(obstacles.in_box(x - reach, y - reach, x + reach, y + reach, self._mask))
            wall, until = self._first_wall(radius, time)
            if until > time:
                self._legs.add(row, self._x, self._y, self._vx, self._vy, time, until)
                self._x, self._y = self._x + self._vx * (until - time), self._y + self._vy * (until - time)
                time, self._last = until, None
            if wall is None:
                break
            obstacles.measure(wall, time, self._x, self._y)
            _reflect(columns.velocities, row, obstacles.gap.nx, obstacles.gap.ny, self.bounce)
            _reflect(columns.pushes, row, obstacles.gap.nx, obstacles.gap.ny, self.bounce)
            self._turn_from(wall, obstacles.surface_speed, self.bounce)
        if time < obstacles.seconds:
            self._vx = self._vy = 0.0
            self._legs.add(row, self._x, self._y, 0.0, 0.0, time, obstacles.seconds)
        columns.drifts[2 * row], columns.drifts[2 * row + 1] = self._vx, self._vy
        columns.positions[2 * row], columns.positions[2 * row + 1] = self._x, self._y

    def _leave_overlaps(self, radius: float, time: float) -> None:
        """Leave by a velocity and not by a jump, so that the way out is swept against the other walls."""
        obstacles = self._obstacles
        for wall in self._near:
            if wall.start <= time < wall.end and not wall.record.state.one_way:
                depth = radius - obstacles.measure(wall, time, self._x, self._y)
                if depth > obstacles.simulation.tolerances.slop:
                    self._turn_from(wall, obstacles.surface_speed + depth / (obstacles.seconds - time), 0.0)

    def _first_wall(self, radius: float, time: float) -> tuple[Obstacle | None, float]:
        obstacles, x, y, vx, vy = self._obstacles, self._x, self._y, self._vx, self._vy
        gap, slop, end = obstacles.gap, obstacles.simulation.tolerances.slop, obstacles.seconds
        first: Obstacle | None = None
        earliest = end
        for wall in self._near:
            if self._excused and wall.record.state in self._excused:
                continue
            # What it would only brush, such as the join of two tiles, is not in its way.
            if obstacles.first_touch(wall, radius - slop, x, y, vx, vy, time, end) == inf:
                continue
            touch = obstacles.first_touch(wall, radius, x, y, vx, vy, time, earliest)
            if touch == inf or (touch == earliest and first is not None):
                continue
            depth = radius - obstacles.measure(wall, touch, x + vx * (touch - time), y + vy * (touch - time))
            closing = obstacles.surface_speed - (vx * gap.nx + vy * gap.ny)
            state = wall.record.state
            passes = state.one_way and (depth > 2.0 * slop or is_open(state, gap.nx, gap.ny, obstacles.simulation.now))
            if closing > obstacles.simulation.tolerances.still_speed and not passes:
                first, earliest = wall, touch
        return first, earliest

    def _turn_from(self, wall: Obstacle, needed: float, bounce: float) -> None:
        """Give the member the speed that it needs along a wall's normal, and keep that of the last wall too."""
        nx, ny, last = self._obstacles.gap.nx, self._obstacles.gap.ny, self._last
        lack = max(needed - (self._vx * nx + self._vy * ny), 0.0) * (1.0 + bounce)
        self._vx, self._vy = self._vx + lack * nx, self._vy + lack * ny
        lack = self._needed - (self._vx * self._nx + self._vy * self._ny)
        if last is not None and bounce == 0.0 and lack > self._obstacles.simulation.tolerances.still_speed:
            sine = self._nx * ny - self._ny * nx
            if abs(sine) >= NARROWEST_WEDGE:
                self._vx = (self._needed * ny - needed * self._ny) / sine
                self._vy = (needed * self._nx - self._needed * nx) / sine
            elif max(needed, self._needed) <= 0.0:
                self._vx = self._vy = 0.0
            elif needed > self._needed:  # It is caught, and goes into the wall that comes at it the faster.
                self._vx, self._vy = self._vx + lack * self._nx, self._vy + lack * self._ny
                self._excused.append(wall.record.state)
                return
            else:
                self._excused.append(last.record.state)
        self._last, self._nx, self._ny, self._needed = wall, nx, ny, needed


def _solid(obstacles: list[Obstacle]) -> list[Obstacle]:
    return [obstacle for obstacle in obstacles if not obstacle.record.trigger]


def _reflect(pairs: vec[float], row: i64, nx: float, ny: float, bounce: float) -> None:
    change = -(1.0 + bounce) * min(pairs[2 * row] * nx + pairs[2 * row + 1] * ny, 0.0)
    pairs[2 * row] += change * nx
    pairs[2 * row + 1] += change * ny
