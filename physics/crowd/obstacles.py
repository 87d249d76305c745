"""The world's bodies as they moved during a crowd's step, and a circle's sweep against one of them."""

from math import inf
from typing import Final

from mypy_extensions import i64

from physics.body import Body
from physics.crowd.legs import Legs
from physics.dynamics.body_state import BodyState, Piece
from physics.dynamics.simulation import Simulation
from physics.geometry.distance import Distance
from physics.geometry.sweep import time_to_close
from physics.queries.history import PathRecord
from physics.tolerances import GRACE_SECONDS, ROUNDING

# A circle that is still beside a turning part after this many steps is so near that it counts as touched.
MOST_STEPS: Final = 2000
# A search of the broad phase costs about as much as this many of the pieces that it finds.
PIECES_IN_A_SEARCH: Final = 4


class Obstacle:
    """A piece of a body, for a stretch of the step in which it kept to one path."""

    def __init__(self, record: PathRecord, start: float, end: float) -> None:
        self.record: Final = record
        self.start: Final = start
        self.end: Final = end


class Obstacles:
    """Reads the world's history. Times are in seconds since the step began."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation: Final = simulation
        self.seconds = 0.0
        self.gap: Final = Distance()
        # Set by `measure`: the velocity of the obstacle's nearest point, along the normal.
        self.surface_speed = 0.0
        self._began = 0.0

    def look_back(self, seconds: float) -> None:
        """Take the step to be the seconds that end now."""
        self.seconds, self._began = seconds, self.simulation.now - seconds

    def near(self, legs: Legs, mask: i64) -> list[Obstacle]:
        """The obstacles on some layers, among them all that a crowd's members may have touched."""
        grid, margin = legs.grid, legs.margin
        grid.sort()
        left, top, right, bottom = grid.left - margin, grid.top - margin, grid.right + margin, grid.bottom + margin
        proxies = self.simulation.proxies
        if PIECES_IN_A_SEARCH * grid.count >= len(proxies.pieces):
            return self.in_box(left, top, right, bottom, mask)
        keys: set[int] = set()
        for key in range(grid.count):
            x, y, radius = grid.circle(key)
            reach = radius + margin
            for i in range(proxies.index.search(x - reach, y - reach, x + reach, y + reach)):
                keys.add(proxies.index.found[i])
        return self._of_pieces([proxies.piece(key) for key in keys], mask)

    def in_box(self, left: float, top: float, right: float, bottom: float, mask: i64) -> list[Obstacle]:
        proxies = self.simulation.proxies
        count = proxies.index.search(left, top, right, bottom)
        return self._of_pieces([proxies.piece(proxies.index.found[i]) for i in range(count)], mask)

    def of_user(self, user: object, states: list[BodyState]) -> list[Obstacle]:
        """The obstacles of some bodies, and of any body with this `user` that has been removed in the step."""
        obstacles = self._of_pieces([piece for state in states for piece in state.pieces], -1)
        return [each for each in obstacles if each.record.state in states or body_of(each.record.state).user is user]

    def measure(self, obstacle: Obstacle, time: float, x: float, y: float) -> float:
        """The distance to a point, at a time. `gap` is left with the normal, which points at the point."""
        record, gap = obstacle.record, self.gap
        path, elapsed = record.path, (self._began - record.path.base) + time
        record.go(self._began, time)
        gap.from_point(record, x, y)
        self.surface_speed = (path.vx + path.ax * elapsed) * gap.nx + (path.vy + path.ay * elapsed) * gap.ny
        if record.lever > 0.0 and path.spin != 0.0:
            now = self._began + time
            self.surface_speed += path.spin * ((x - path.x_at(now)) * gap.ny - (y - path.y_at(now)) * gap.nx)
        return gap.distance - record.radius

    def first_touch(
        self, obstacle: Obstacle, radius: float, x: float, y: float, vx: float, vy: float, start: float, end: float
    ) -> float:
        """When a circle that is at (x, y) at `start` first touches an obstacle, or infinity if not by `end`.

        This is conservative advancement: the circle cannot touch before it has reached the plane that parts the two.
        """
        path, gap = obstacle.record.path, self.gap
        time, end = max(start, obstacle.start), min(end, obstacle.end)
        whirl, touch = abs(path.spin) * obstacle.record.lever, self.touch(x, y)
        for _ in range(MOST_STEPS):
            if time > end:
                return inf
            distance = self.measure(obstacle, time, x + vx * (time - start), y + vy * (time - start)) - radius
            if distance <= touch:
                break
            now = self._began + time
            speed = (vx - path.vx_at(now)) * gap.nx + (vy - path.vy_at(now)) * gap.ny - whirl
            time += time_to_close(distance, speed, -(path.ax * gap.nx + path.ay * gap.ny))
        return time if time <= end else inf

    def touch(self, x: float, y: float) -> float:
        """The distance that counts as touching, near a point."""
        return self.simulation.tolerances.touch + ROUNDING * (abs(x) + abs(y))

    def _of_pieces(self, pieces: list[Piece], mask: i64) -> list[Obstacle]:
        """The present paths of these pieces and all paths that ended in the step, oldest piece first."""
        obstacles: list[Obstacle] = []
        for piece in pieces:
            record = piece.record
            if record is not None and mask >> record.layer & 1 != 0:
                self._add(obstacles, record, record.start, inf)
        for epoch in self.simulation.proxies.history.epochs_between(self._began, self.simulation.now):
            for key in range(len(epoch.records)):
                start, end = epoch.span(key)
                if end > self._began and mask >> epoch.records[key].layer & 1 != 0:
                    self._add(obstacles, epoch.records[key], start, end)
        return sorted(obstacles, key=_age)

    def _add(self, obstacles: list[Obstacle], record: PathRecord, start: float, end: float) -> None:
        start, end = max(start - self._began, 0.0), min(end - self._began, self.seconds)
        # A path that ended as the step began, or begins as it ends, gets a trace of it by rounding.
        if end > GRACE_SECONDS and start < self.seconds - GRACE_SECONDS:
            obstacles.append(Obstacle(record, start if start > GRACE_SECONDS else 0.0, end))


def body_of(state: BodyState) -> Body:
    assert state.body is not None
    return state.body


def _age(obstacle: Obstacle) -> int:
    return obstacle.record.order
