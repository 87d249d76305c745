"""Values that follow a curve in time, evaluated in bulk."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from render.quads import as_array, as_vec
from render.tree.items import RenderItem
from render.tree.layout import X
from render.tree.tween_tracks import Lane, Track

Curve = Callable[[Any], Any]
"""Maps an array of fractions of the time to an array of fractions of the way."""


class Tracks:
    """Each curve is called once a frame, for all the tracks that have it."""

    def __init__(self) -> None:
        self._lanes: dict[Curve, Lane] = {}

    def add(
        self,
        row: RenderItem,
        first: int,
        time: float,
        seconds: float,
        start: Sequence[float],
        end: Sequence[float],
        curve: Curve,
    ) -> list[Track]:
        """Move the channels from `first` on, starting at `time`, for `seconds` (above 0)."""
        lane = self._lanes.get(curve) or self._lanes.setdefault(curve, Lane(curve))
        if first == X:
            return [lane.add(row, X, time, seconds, [*start], [*end])]
        return [
            lane.add(row, channel, time, seconds, [a], [b])
            for channel, (a, b) in enumerate(zip(start, end, strict=True), first)
        ]

    def remove(self, track: Track) -> None:
        track.lane.remove(track)

    def apply(self, time: float) -> None:
        for curve, lane in list(self._lanes.items()):
            if lane.tracks:
                fractions = lane.fractions(time)
                ways = curve(given := as_array(fractions))
                lane.apply(fractions if ways is given else as_vec(np.asarray(ways)))
            else:
                del self._lanes[curve]
