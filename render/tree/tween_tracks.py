"""Channels of items that move from one value to another in time."""

from typing import cast, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from render.tree.items import RenderItem
from render.tree.layout import X
from render.tree.transforms import NONE


@final
class Track:
    """A handle for one tweened value: its index in a group."""

    def __init__(self, group: "CurveGroup", index: i64) -> None:
        self.group = group
        self.index = index


@final
class CurveGroup:
    """The tracks that share one easing curve. Each moves one channel of an item, or its x and y."""

    def __init__(self, curve: object) -> None:
        self.curve = curve
        self.tracks: list[Track] = []
        self._items: list[RenderItem] = []
        self._channels: vec[i64] = vec[i64]()
        self._numbers: vec[i64] = vec[i64]()  # of the items whose x and y both move, or `NONE`
        self._spans: vec[float] = vec[float]()  # the starting time and the seconds
        self._ends: vec[float] = vec[float]()  # the first value and the change, twice
        self._fractions: vec[float] = vec[float]()

    def add(
        self, item: RenderItem, first: i64, time: float, seconds: float, start: list[float], end: list[float]
    ) -> Track:
        """`start` and `end` have one value, or two if `first` is `X`."""
        track = Track(self, len(self.tracks))
        self.tracks.append(track)
        self._items.append(item)
        moves_origin = first == X and len(start) == 2 and not item.follows_position
        self._channels = append(self._channels, first)
        self._numbers = append(self._numbers, item.number if moves_origin else NONE)
        self._spans = append(append(self._spans, time), seconds)
        self._fractions = append(self._fractions, 0.0)
        for part in (0, -1):
            self._ends = append(append(self._ends, start[part]), end[part] - start[part])
        return track

    def remove(self, track: Track) -> None:
        """The last track takes the place of this one."""
        last, index = len(self.tracks) - 1, track.index
        self.tracks[index], self._items[index] = self.tracks[last], self._items[last]
        self.tracks[index].index = index
        self.tracks.pop()
        self._items.pop()
        self._channels[index], self._numbers[index] = self._channels[last], self._numbers[last]
        self._channels, self._numbers = pop(self._channels)[0], pop(self._numbers)[0]
        self._spans = _without(self._spans, index, 2)
        self._ends = _without(self._ends, index, 4)
        self._fractions = _without(self._fractions, index, 1)

    def fractions(self, time: float) -> vec[float]:
        """How far through its time each track is."""
        fractions, spans = self._fractions, self._spans
        for index in range(len(fractions)):
            fraction = (time - spans[2 * index]) / spans[2 * index + 1]
            fractions[index] = 0.0 if fraction < 0.0 else 1.0 if fraction > 1.0 else fraction
        return fractions

    def apply(self, floats: object) -> None:
        """Given the eased fraction for each track, write the values."""
        progress = cast(vec[float], floats)
        ends, numbers, items = self._ends, self._numbers, self._items
        transforms = items[0].changes.transforms
        origins = transforms.origins
        for index in range(len(progress)):
            eased, number = progress[index], numbers[index]
            value = ends[4 * index] + ends[4 * index + 1] * eased
            if number == NONE:
                items[index].set_channel(self._channels[index], value)
            else:
                origins[4 * number], origins[4 * number + 1] = value, ends[4 * index + 2] + ends[4 * index + 3] * eased
        for branching in transforms.update_origins(numbers):
            items[branching].mark_moved()


def _without(values: vec[float], index: i64, width: i64) -> vec[float]:
    last = len(values) - width
    for part in range(width):
        values[index * width + part] = values[last + part]
    for _ in range(width):
        values, _dropped = pop(values)
    return values
