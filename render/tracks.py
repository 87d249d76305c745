"""Values that follow a curve in time, evaluated in bulk."""

from collections.abc import Callable
from typing import Any

import numpy as np

from render.stage import Stage
from render.table import Table

Curve = Callable[[Any], Any]
"""Maps an array of fractions of the time to an array of fractions of the way."""


class Tracks(Table):
    """Each track moves one channel of one row of a stage."""

    def __init__(self) -> None:
        super().__init__()
        self._target = np.zeros((1, 2), np.intp)  # row, channel
        self._span = np.zeros((1, 4))  # starting time, seconds, first value, last value
        self._tracks_of: dict[Curve, dict[int, None]] = {}
        self._curve_of: dict[int, Curve] = {}
        self._gathered: dict[Curve, tuple[Any, ...]] = {}

    def add(self, row: int, channel: int, span: tuple[float, float, float, float], curve: Curve) -> int:
        """`span` is the starting time, the seconds (above 0), the first value and the last."""
        track = self._take_row()
        self._target[track] = row, channel
        self._span[track] = span
        self._curve_of[track] = curve
        self._tracks_of.setdefault(curve, {})[track] = None
        self._gathered.pop(curve, None)
        return track

    def remove(self, track: int) -> None:
        self._free_row(track)
        curve = self._curve_of.pop(track)
        del self._tracks_of[curve][track]
        if not self._tracks_of[curve]:
            del self._tracks_of[curve]
        self._gathered.pop(curve, None)

    def apply(self, stage: Stage, time: float) -> None:
        for curve, tracks in self._tracks_of.items():
            if curve not in self._gathered:
                index = np.fromiter(tracks, np.intp, len(tracks))
                self._gathered[curve] = (*self._target[index].T.copy(), *self._span[index].T.copy())
            rows, channels, start, seconds, first, last = self._gathered[curve]
            way = curve(np.clip((time - start) / seconds, 0, 1))
            stage.set_channels(rows, channels, first + (last - first) * way)
