"""Moves a crowd through a world, a step at a time, and says what it touched on the way."""

from collections.abc import Iterable
from typing import Final

from librt.vecs import vec

from physics.body import Body, state_of
from physics.crowd.columns import Columns
from physics.crowd.contacts import Contacts
from physics.crowd.legs import Legs
from physics.crowd.obstacles import Obstacle, Obstacles, body_of
from physics.crowd.separation import MOST_EASING, Separation
from physics.crowd.walls import Walls
from physics.dynamics.body_state import BodyState
from physics.world import World

# A step looks back over one tick, and the second is for rounding.
TICKS_OF_HISTORY: Final = 2.0


class CrowdMotion:
    """A step covers time that the world has already been through, so the bodies' paths are known, bounces and all.

    The world knows nothing of the crowd. The touches are given as `Contacts` describes them.
    """

    def __init__(self, world: World) -> None:
        self._simulation: Final = world._simulation
        self._obstacles: Final = Obstacles(self._simulation)
        self._legs: Final = Legs()
        self._separation: Final = Separation(self._legs.grid)
        self._walls: Final = Walls(self._obstacles, self._legs)

    def watch_bodies(self, layers: Iterable[str]) -> None:
        """Check the names, and have the world remember its bodies' paths from now on, as walls and touches need."""
        simulation = self._simulation
        simulation.layers._mask(layers)
        simulation.proxies.keep_history(TICKS_OF_HISTORY * simulation.tolerances.tick, simulation.now)

    def step(
        self, columns: Columns, seconds: float, rate: float, keep_apart: bool, walls: Iterable[str], bounce: float
    ) -> None:
        """Move the members over the last `seconds` of the world, in which their own time went at `rate`."""
        mask, grid, legs = self._simulation.layers._mask(walls), self._legs.grid, self._legs
        positions, velocities, pushes = columns.positions, columns.velocities, columns.pushes
        self._obstacles.look_back(seconds)
        legs.begin(columns, seconds * rate)
        if rate == 0.0:
            keep_apart, mask = False, 0
        if keep_apart:
            grid.sort()
            legs.margin = MOST_EASING * grid.largest()
        if mask != 0:
            self._walls.bounce = bounce
            self._walls.find(mask)
        for i in range(columns.count):
            row = grid.keys[i] if keep_apart else i  # Neighbours in turn are in the cache already.
            span = seconds * columns.shares[row]
            if span == 0.0:
                continue
            vx, vy = pushes[2 * row] * rate, pushes[2 * row + 1] * rate
            if keep_apart:
                self._separation.steer(columns, row, span * rate)
                vx, vy = vx + self._separation.dx / span, vy + self._separation.dy / span
            else:
                vx, vy = vx + velocities[2 * row] * rate, vy + velocities[2 * row + 1] * rate
            if mask != 0 and self._walls.is_near(row):
                self._walls.move(columns, row, vx, vy, seconds - span)
            else:
                x, y = positions[2 * row], positions[2 * row + 1]
                legs.add(row, x, y, vx, vy, seconds - span, seconds)
                positions[2 * row], positions[2 * row + 1] = x + vx * span, y + vy * span
                columns.drifts[2 * row], columns.drifts[2 * row + 1] = vx, vy

    def touches_of_crowd(self, other: "CrowdMotion") -> vec[float]:
        """For a crowd that has taken the same step. The other's number is its row."""
        contacts = Contacts(self._obstacles)
        contacts.between(self._legs, other._legs)
        return contacts.numbers

    def touches_of_layers(self, layers: Iterable[str]) -> tuple[vec[float], list[Body], list[int]]:
        """The other's number is its place in the lists of bodies and of their serial numbers."""
        mask = self._simulation.layers._mask(layers)
        return self._touches(self._obstacles.near(self._legs, mask))

    def touches_of_user(self, user: object, bodies: list[Body]) -> tuple[vec[float], list[Body], list[int]]:
        """The same for the bodies that stand for something now, and for those that had it as their `user`."""
        return self._touches(self._obstacles.of_user(user, [state_of(body, self._simulation) for body in bodies]))

    def _touches(self, obstacles: list[Obstacle]) -> tuple[vec[float], list[Body], list[int]]:
        contacts = Contacts(self._obstacles)
        states: list[BodyState] = []
        for obstacle in obstacles:
            before = len(contacts.numbers)
            contacts.with_obstacle(self._legs, obstacle, len(states))
            if len(contacts.numbers) > before:
                states.append(obstacle.record.state)
        return contacts.numbers, [body_of(state) for state in states], [state.serial for state in states]
