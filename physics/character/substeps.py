"""Divides a move into as many substeps as the turning bodies near the mover call for."""

from math import ceil, inf
from typing import Final

from physics.character.floor_rules import FloorRules
from physics.character.move_and_slide import MoveAndSlide, note_touch
from physics.character.obstacle_query import MAX_TURN, ObstacleQuery
from physics.character.state import MoverState, Touch

MAX_SUBSTEPS: Final = 64


class Substeps:
    def __init__(self, query: ObstacleQuery) -> None:
        # Set by `take`: after how many seconds and where a fast body first strikes the mover, how far from the start
        # a body may have mattered, and the speed of the fastest.
        self.struck_after = inf
        self.struck_at = (0.0, 0.0)
        self.reach = 0.0
        self.fastest = 0.0
        self._query: Final = query

    def take(
        self, start: MoverState, vx: float, vy: float, drop: bool, rules: FloorRules, seconds: float
    ) -> MoverState:
        """Call `ObstacleQuery.prepare` first, to say when the move starts."""
        state = self._take(1, start, vx, vy, drop, rules, seconds)
        count = ceil(min(self._query.sharpest / MAX_TURN, float(MAX_SUBSTEPS)))
        return self._take(count, start, vx, vy, drop, rules, seconds / count) if count > 1 else state

    def _take(
        self, count: int, state: MoverState, vx: float, vy: float, drop: bool, rules: FloorRules, seconds: float
    ) -> MoverState:
        query = self._query
        self.struck_after, self.reach, self.fastest = inf, 0.0, 0.0
        for substep in range(count):
            query.begin_substep(state, substep * seconds, seconds)
            motion = MoveAndSlide(query, rules, seconds)
            state = merged(state if substep > 0 else None, motion.take(state, vx, vy, drop))
            vx, vy = state.velocity
            self.reach += query.reach
            self.fastest = max(self.fastest, query.fastest)
            strike = motion.strike
            if strike is not None and self.struck_after == inf:
                # The mover gives way only once the other has sunk in a little, so that the two are sure to enter.
                self.struck_after = (substep + strike.time + 0.5 * query.shape.margin / strike.thrust) * seconds
                self.struck_at = strike.x, strike.y
        return state


def merged(earlier: MoverState | None, state: MoverState) -> MoverState:
    """Add the contacts of the earlier part of a step to the state of a later part."""
    if earlier is not None:
        touches: list[Touch] = []
        for touch in earlier.touches + state.touches:
            note_touch(touches, touch)
        state.touches = touches
        state.wall = state.wall or earlier.wall
        state.ceiling = state.ceiling or earlier.ceiling
        state.crushed_by = state.crushed_by or earlier.crushed_by
    return state
