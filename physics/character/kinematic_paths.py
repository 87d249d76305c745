"""A world's kinematic bodies as its movers need to know them: which are fast, and which have just changed course."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final

from physics.character.minkowski import norm
from physics.character.nearby import NearbyBodies
from physics.character.obstacle import ObstaclePool
from physics.character.shapes import MoverShape
from physics.dynamics.body_state import BodyState
from physics.dynamics.observer import Observer
from physics.dynamics.simulation import Simulation
from physics.geometry.placed import Path

if TYPE_CHECKING:
    from physics.character.active_move import ActiveMove


class PathChange:
    """A kinematic body has left the path `before`. That is None for a body that has just been added."""

    def __init__(self, state: BodyState, before: Path | None, number: int, time: float) -> None:
        self.state: Final = state
        self.before: Final = before
        self.number: Final = number
        self.time: Final = time


class KinematicPaths(Observer):
    """Keeps the paths of kinematic bodies, and tells the steps that are under way when one changes.

    The broad phase does not serve for this, since the box of a fast body covers less than a tick of its way.
    """

    def __init__(self, simulation: Simulation) -> None:
        super().__init__()
        # The changes of the last tick or so that came while a step was under way, and how many there have ever been.
        self._changes: list[PathChange] = []
        self.counted = 0
        self._answered = 0
        self._simulation: Final = simulation
        # Of each kinematic body but the movers', a copy of its path, which a write will have replaced.
        self._paths: Final[dict[BodyState, Path]] = {}
        # The kinematic bodies that may be moving. No point of a solid one is faster than `_fastest`.
        self._moving: Final[dict[BodyState, None]] = {}
        self._fastest = 0.0
        # The latest step of each mover, in the order in which they were taken, and when the last of them is over.
        self._moves: Final[dict[BodyState, ActiveMove]] = {}
        self._busy_until = -inf
        # Scratch space that the world's movers share.
        self.nearby: Final = NearbyBodies(simulation)
        self.obstacles: Final = ObstaclePool()
        self.start_over()

    def start_over(self) -> None:
        self._changes.clear()
        self._paths.clear()
        self._moving.clear()
        self._moves.clear()
        self.pending, self.due, self._busy_until = False, inf, -inf
        for state in self._simulation.states():
            self.note(state, True)

    def note(self, state: BodyState, new: bool) -> None:
        if state.removed:
            self.obstacles.forget(state.body)
        kinematic = not (state.static or state.dynamic or state.removed)
        if kinematic and not state.trigger and not state.is_still():
            self._moving[state] = None
            self._fastest = max(self._fastest, _top_speed(state))
        elif state in self._moving:
            del self._moving[state]
        if not (state.character or isinstance(state.shape, MoverShape)):
            if kinematic or state in self._paths:
                self._note_path(state, kinematic, new)
        elif state.removed:
            self._moves.pop(state, None)
        elif state.frozen and self._simulation.now < self._busy_until:
            self.pending = True

    def note_impact(self, a: BodyState, b: BodyState) -> None:
        own, other = (a, b) if a.character else (b, a)
        move = self._moves.get(own)
        if move is not None and other.body is not None and move.note_impact(other.body):
            self.pending = True

    def _note_path(self, state: BodyState, kinematic: bool, new: bool) -> None:
        now, before = self._simulation.now, self._paths.get(state)
        if before is None:
            # It was static or dynamic until now, and is taken to have stood here.
            before = Path()
            before.base, before.x, before.y, before.angle = now, state.x_at(now), state.y_at(now), state.angle_at(now)
        if now < self._busy_until and not state.trigger and (new or state.removed or _differ(before, state, now)):
            self._changes.append(PathChange(state, None if new else before, self.counted, now))
            self.counted += 1
            self.pending, before = True, Path()
        if kinematic:
            before.copy_path(state)
            self._paths[state] = before
        else:
            del self._paths[state]

    def faster_than(self, speed: float) -> list[BodyState]:
        """The solid kinematic bodies with a point that is faster than this, in no order that counts."""
        found: list[BodyState] = []
        if self._fastest > speed:
            self._fastest = 0.0
            for state in self._moving:
                top_speed = _top_speed(state)
                self._fastest = max(self._fastest, top_speed)
                if top_speed > speed:
                    found.append(state)
        return found

    def follow(self, state: BodyState, move: ActiveMove) -> None:
        """Register the step on which a mover's body has just been sent."""
        if state in self._moves:
            del self._moves[state]
        self._moves[state] = move
        self._busy_until = max(self._busy_until, move.open_until)
        self.due = min(self.due, move.due())

    def answer(self) -> None:
        fresh, since = self.changes_from(self._answered), self._simulation.now - self._simulation.tolerances.tick
        # All are cut before any is planned again, or a mover that stands on another would see it turn too early.
        for move in [move for move in self._moves.values() if move.cut(fresh)]:
            move.replan()
        self._changes = [change for change in self._changes if change.time >= since]
        self.pending, self._answered = False, self.counted

    def changes_from(self, number: int) -> list[PathChange]:
        return [change for change in self._changes if change.number >= number]

    def turn(self) -> None:
        self.due = inf
        for move in list(self._moves.values()):
            move.update()
            self.due = min(self.due, move.due())


def kinematic_paths_of(simulation: Simulation) -> KinematicPaths:
    """The world's one instance, which is made for its first mover."""
    paths = simulation.observer
    if not isinstance(paths, KinematicPaths):
        paths = simulation.observer = KinematicPaths(simulation)
    return paths


def comes_near(state: BodyState, path: Path, x: float, y: float, distance: float, start: float, end: float) -> bool:
    """Whether a body on a straight path may come within a distance of a point between two times."""
    x, y = x - path.x_at(start), y - path.y_at(start)
    dx, dy = path.vx * (end - start), path.vy * (end - start)
    along, squared = x * dx + y * dy, dx * dx + dy * dy
    share = 0.0 if along <= 0.0 else 1.0 if along >= squared else along / squared
    return norm(x - dx * share, y - dy * share) <= distance + state.radius


def _top_speed(state: BodyState) -> float:
    return norm(state.vx, state.vy) + abs(state.spin) * state.solver_body.lever


def _differ(one: Path, other: Path, now: float) -> bool:
    if one.vx != other.vx or one.vy != other.vy or one.spin != other.spin:
        return True
    return (
        one.x_at(now) != other.x_at(now) or one.y_at(now) != other.y_at(now) or one.angle_at(now) != other.angle_at(now)
    )
