"""The steering that a crowd and a selection of its members share."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from nodes.core.state import scene_of
from nodes.crowds.arrays import lengths_of, offsets, scaled, unit_vectors
from nodes.crowds.table import Array, Ids, Table, Values
from nodes.navigation.flow_field import FlowField, point_array
from reactor import clock_of, current_runtime, loop_of, not_negative
from render import Floats

_TINY = 1e-100


class Steering:
    """A point or a velocity is one pair, or one for each member.

    With an `acceleration`, in pixels a second squared, a call changes a velocity by no more than that does in a
    tick of the caller's.
    """

    if TYPE_CHECKING:
        _table_: Table

    def _rows_(self) -> tuple[Ids | slice, Array | slice, int]:
        """The rows of the living members, their places among all that are listed, and how many are listed."""
        raise NotImplementedError

    def seek(self, point: Values, *, acceleration: float | None = None) -> None:
        """Set the members' velocities towards a point, at their `speeds`, or slower if they would overshoot it."""
        rows, points = self._pairs_(point, "the point")
        views = self._table_.views
        way = offsets(views["positions"][rows], points)
        rate, *paces = self._timing_()
        factors = np.minimum(views["speeds"][rows] / (lengths_of(way) + _TINY), rate / max(1, *paces))
        self._steer_(rows, scaled(way, factors), acceleration)

    def flee(self, point: Values, *, acceleration: float | None = None) -> None:
        """Set the members' velocities away from a point, at their `speeds`. One that is on the point goes right."""
        rows, points = self._pairs_(point, "the point")
        views = self._table_.views
        way = offsets(views["positions"][rows], points)
        way[lengths_of(way) == 0] = -1, 0
        self._steer_(rows, scaled(way, -views["speeds"][rows] / lengths_of(way)), acceleration)

    def follow(self, field: FlowField, *, acceleration: float | None = None) -> None:
        """Set the members' velocities along a flow field, at their `speeds`. Where it has no way, they stop."""
        if not isinstance(field, FlowField):
            raise TypeError(f"follow takes a FlowField, as a NavGrid makes, not {field!r}: to go to a point, use seek")
        rows, views = self._rows_()[0], self._table_.views
        self._steer_(rows, scaled(field.directions(views["positions"][rows]), views["speeds"][rows]), acceleration)

    def turn(self, angle: ArrayLike) -> None:
        """Turn the members' velocities by one angle, or by one for each, in radians."""
        rows, turns = self._pairs_(unit_vectors(angle), "the angle")
        velocities = self._table_.views["velocities"]
        (cos, sin), (x, y) = turns.T, velocities[rows].T
        velocities[rows] = np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1)

    def push(self, velocity: Values) -> None:
        """Add to the members' `pushes`, which fade by the crowd's `push_damping`, and shove neighbours aside."""
        rows, velocities = self._pairs_(velocity, "the push")
        np.add.at(self._table_.views["pushes"], np.arange(self._table_.count)[rows], velocities)

    def _pairs_(self, value: Values, what: str) -> tuple[Ids | slice, Floats]:
        pairs, (rows, places, count) = point_array(value, what), self._rows_()
        if len(pairs) not in (1, count):
            raise ValueError(f"{what} must be one for all {count} members or one for each, not {len(pairs)}")
        return rows, pairs if len(pairs) == 1 else pairs[places]

    def _steer_(self, rows: Ids | slice, wanted: Floats, acceleration: float | None) -> None:
        velocities = self._table_.views["velocities"]
        if acceleration is not None:
            rate, pace, _ = self._timing_()
            most, change = not_negative(acceleration, "acceleration") * pace / rate, wanted - velocities[rows]
            wanted = velocities[rows] + scaled(change, np.minimum(most / (lengths_of(change) + _TINY), 1))
        velocities[rows] = wanted

    def _timing_(self) -> tuple[int, float, float]:
        """The tick rate, and the crowd's seconds to one of the caller's and to one of its scene's."""
        if (runtime := current_runtime()) is None:
            raise RuntimeError("a crowd is steered in a running game: do this in start() or in a script")
        loop, crowd = runtime.loop, self._table_.crowd()
        if crowd is None or scene_of(crowd) is None:
            return loop.ticks.rate, 1.0, 1.0
        clock = clock_of(crowd)
        return loop.ticks.rate, clock.rate_against(loop.acting_clock()), clock.rate_against(loop_of(crowd))
