"""One move through a step's time, turned aside by each surface that it meets."""

from math import inf
from typing import Final

from physics.body import Body
from physics.character.hull import norm
from physics.character.obstacle import Meeting
from physics.character.surroundings import Surroundings

# What is left of a move after this many surfaces is given up.
MAX_MEETINGS: Final = 16
# Shares of a move, and a sine, that are only rounding.
ROUNDING: Final = 1e-10
PARALLEL: Final = 1e-9


class Slide:
    """Moves are lengths in a whole step. Each surface that is touched demands `move . normal >= pace`."""

    def __init__(self, near: Surroundings, x: float, y: float, dx: float, dy: float) -> None:
        self.x = x
        self.y = y
        # The move as it was at the end.
        self.dx = dx
        self.dy = dy
        self.met: Final[list[Meeting]] = []
        self.pressed: list[Meeting] = []
        self.crushed_by: Body | None = None
        self._near: Final = near
        self._wanted_x: Final = dx
        self._wanted_y: Final = dy
        self._least_change = inf

    def run(self) -> None:
        near, time = self._near, 0.0
        for _ in range(MAX_MEETINGS):
            dx, dy = self.dx * (1.0 - time), self.dy * (1.0 - time)
            met = near.cast(self.x, self.y, dx, dy, time, 1.0)
            if met is None:
                self.x += dx
                self.y += dy
                return
            self.x, self.y, time = met.x, met.y, met.time
            self.met.append(met)
            self.pressed = [
                earlier
                for earlier in self.pressed
                if earlier.obstacle is not met.obstacle and earlier.obstacle.distance(met.x, met.y, time) <= near.touch
            ]
            self.pressed.append(met)
            while not self._deflect():
                self._relieve()

    def _deflect(self) -> bool:
        """Take the move nearest to the wanted one that every surface allows: along one of them, or between two."""
        x, y = self._wanted_x, self._wanted_y
        self._least_change = inf
        self._consider(x, y)
        for a in self.pressed:
            along_x, along_y = self._near.stance.deflection(a.nx, a.ny)
            shift = (a.pace() - x * a.nx - y * a.ny) / (along_x * a.nx + along_y * a.ny)
            self._consider(x + along_x * shift, y + along_y * shift)
        if self._least_change == inf:
            self._consider(0.0, 0.0)
            for i, a in enumerate(self.pressed):
                for b in self.pressed[:i]:
                    sine = a.nx * b.ny - a.ny * b.nx
                    if abs(sine) > PARALLEL:
                        self._consider(
                            (a.pace() * b.ny - b.pace() * a.ny) / sine, (b.pace() * a.nx - a.pace() * b.nx) / sine
                        )
        return self._least_change < inf

    def _consider(self, dx: float, dy: float) -> None:
        length, change = norm(dx, dy), norm(dx - self._wanted_x, dy - self._wanted_y)
        if change >= self._least_change or length > self._near.longest:
            return
        for met in self.pressed:
            if dx * met.nx + dy * met.ny < met.pace() - ROUNDING * (length + change):
                return
        self.dx, self.dy, self._least_change = dx, dy, change

    def _relieve(self) -> None:
        """There is no room, so a surface that advances gives way: a soft one if there is one, or else the fastest."""
        weakest = self.pressed[0]
        for met in self.pressed:
            if _weakness(met) > _weakness(weakest):
                weakest = met
        obstacle = weakest.obstacle
        obstacle.give_way()
        if obstacle.open:
            self.pressed.remove(weakest)
        elif not obstacle.soft:
            self.crushed_by = obstacle.body


def _weakness(met: Meeting) -> float:
    yields = met.obstacle.soft or met.obstacle.facing is not None
    return inf if yields and met.pace() > 0.0 else met.pace()
