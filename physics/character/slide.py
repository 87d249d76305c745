"""Collide and slide: one move through a step's time, turned aside by each surface that it meets."""

from math import inf
from typing import Final

from physics.body import Body
from physics.character.minkowski import norm
from physics.character.obstacle import ObstacleHit
from physics.character.obstacle_set import ObstacleSet

# What is left of a move after this many surfaces is given up.
MAX_HITS: Final = 16
# Shares of a move, and a sine, that are only rounding.
ROUNDING: Final = 1e-10
PARALLEL: Final = 1e-9


class Slide:
    """Moves are lengths in a whole step. Each surface that is touched demands `move . normal >= advance`."""

    def __init__(self, near: ObstacleSet, x: float, y: float, dx: float, dy: float) -> None:
        self.x = x
        self.y = y
        # The move as it was at the end.
        self.dx = dx
        self.dy = dy
        self.hits: Final[list[ObstacleHit]] = []
        self.pressed: list[ObstacleHit] = []
        self.crushed_by: Body | None = None
        self._near: Final = near
        self._wanted_x: Final = dx
        self._wanted_y: Final = dy
        self._least_change = inf

    def run(self) -> None:
        near, time = self._near, 0.0
        for _ in range(MAX_HITS):
            dx, dy = self.dx * (1.0 - time), self.dy * (1.0 - time)
            hit = near.cast(self.x, self.y, dx, dy, time, 1.0)
            if hit is None:
                self.x += dx
                self.y += dy
                return
            self.x, self.y, time = hit.x, hit.y, hit.time
            self.hits.append(hit)
            self.pressed = [
                earlier
                for earlier in self.pressed
                if earlier.obstacle is not hit.obstacle and earlier.obstacle.distance(hit.x, hit.y, time) <= near.touch
            ]
            self.pressed.append(hit)
            while not self._deflect():
                self._relieve()

    def _deflect(self) -> bool:
        """Take the move nearest to the wanted one that every surface allows: along one of them, or between two."""
        x, y = self._wanted_x, self._wanted_y
        self._least_change = inf
        self._consider(x, y)
        for a in self.pressed:
            along_x, along_y = self._near.rules.deflection(a.nx, a.ny)
            shift = (a.advance() - x * a.nx - y * a.ny) / (along_x * a.nx + along_y * a.ny)
            self._consider(x + along_x * shift, y + along_y * shift)
        if self._least_change == inf:
            self._consider(0.0, 0.0)
            for i, a in enumerate(self.pressed):
                for b in self.pressed[:i]:
                    sine = a.nx * b.ny - a.ny * b.nx
                    if abs(sine) > PARALLEL:
                        self._consider(
                            (a.advance() * b.ny - b.advance() * a.ny) / sine,
                            (b.advance() * a.nx - a.advance() * b.nx) / sine,
                        )
        return self._least_change < inf

    def _consider(self, dx: float, dy: float) -> None:
        length, change = norm(dx, dy), norm(dx - self._wanted_x, dy - self._wanted_y)
        if change >= self._least_change or length > self._near.longest:
            return
        for hit in self.pressed:
            if dx * hit.nx + dy * hit.ny < hit.advance() - ROUNDING * (length + change):
                return
        self.dx, self.dy, self._least_change = dx, dy, change

    def _relieve(self) -> None:
        """There is no room, so a surface that advances gives way: a soft one if there is one, or else the fastest."""
        weakest = self.pressed[0]
        for hit in self.pressed:
            if _weakness(hit) > _weakness(weakest):
                weakest = hit
        obstacle = weakest.obstacle
        obstacle.give_way()
        if obstacle.open:
            self.pressed.remove(weakest)
        elif not obstacle.soft:
            self.crushed_by = obstacle.body


def _weakness(hit: ObstacleHit) -> float:
    yields = hit.obstacle.soft or hit.obstacle.facing is not None
    return inf if yields and hit.advance() > 0.0 else hit.advance()
