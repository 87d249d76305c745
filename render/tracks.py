"""Values that follow a curve in time, evaluated in bulk."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from librt.vecs import vec

from render.quads import as_array, as_vec
from render.tree.items import RenderItem
from render.tree.layout import X
from render.tree.tween_tracks import CurveGroup, Track

Curve = Callable[[Any], Any]
"""Maps a fraction of the time to a fraction of the way, or an array of them to an array."""
FEW = 4
"""So many tracks take less time one by one than the fixed cost of numpy's calls."""


class TweenTracks:
    """Moves the tweened channels of items. A curve that many tracks share is called once a frame for them all."""

    def __init__(self) -> None:
        self._groups: dict[Curve, CurveGroup] = {}

    def add(
        self,
        item: RenderItem,
        first: int,
        time: float,
        seconds: float,
        start: Sequence[float],
        end: Sequence[float],
        curve: Curve,
    ) -> list[Track]:
        """Move the channels from `first` on, starting at `time`, for `seconds` (above 0)."""
        group = self._groups.get(curve) or self._groups.setdefault(curve, CurveGroup(curve))
        if first == X:
            return [group.add(item, X, time, seconds, [*start], [*end])]
        return [
            group.add(item, channel, time, seconds, [a], [b])
            for channel, (a, b) in enumerate(zip(start, end, strict=True), first)
        ]

    @staticmethod
    def remove(track: Track) -> None:
        track.group.remove(track)

    def apply(self, time: float) -> None:
        for curve, group in list(self._groups.items()):
            if not group.tracks:
                del self._groups[curve]
            elif len(fractions := group.fractions(time)) <= FEW:
                group.apply(vec[float]([float(curve(fraction)) for fraction in fractions]))
            else:
                progress = curve(given := as_array(fractions))
                group.apply(fractions if progress is given else as_vec(np.asarray(progress)))
