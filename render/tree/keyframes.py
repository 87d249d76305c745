"""Channels whose values are mixed from the keys of several clips, as functions of the time.

The game's state reads these too, so nothing here may use a function that differs between platforms.
"""

import math
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from render.tree.items import RenderItem

EARLY: Final = 2e-9
"""A key, or the end of a fade, comes this many seconds early, so that rounding cannot hold it past its tick."""


@final
class SampledCurve:
    """An easing curve, with its values at even steps, between which a picture needs no call into Python."""

    def __init__(self, curve: Any, samples: list[float]) -> None:
        self._curve = curve
        self._samples = vec[float](samples)

    def at(self, fraction: float, exact: bool) -> float:
        if exact:
            return float(self._curve(fraction))
        samples = self._samples
        steps = fraction * float(len(samples) - 1)
        step = i64(steps)
        if step >= len(samples) - 1:
            return samples[step]
        return samples[step] + (samples[step + 1] - samples[step]) * (steps - float(step))


@final
class Keyframes:
    """The keys of one channel. After a key, the value goes by its `change` along its curve, which is None if linear."""

    def __init__(
        self, times: list[float], values: list[float], changes: list[float], curves: list[SampledCurve | None]
    ) -> None:
        self._times, self._values, self._changes = vec[float](times), vec[float](values), vec[float](changes)
        self._curves = curves

    def at(self, time: float, exact: bool) -> float:
        times = self._times
        index: i64 = 0
        high: i64 = len(times)
        while high - index > 1:
            middle = (index + high) >> 1
            if times[middle] <= time + EARLY:
                index = middle
            else:
                high = middle
        if high == len(times) or time <= times[index] + EARLY or self._changes[index] == 0.0:
            return self._values[index]
        fraction, curve = (time - times[index]) / (times[high] - times[index]), self._curves[index]
        return self._values[index] + self._changes[index] * (fraction if curve is None else curve.at(fraction, exact))


@final
class ClipState:
    """One playing of a clip: where its playhead is, and how far it has faded in."""

    def __init__(self, clock: Any, layer: i64, weight: float, fade: float, seconds: float, lap: float) -> None:
        """`clock` gives its owner's time, for a later time of the scene or None. A ping-pong's `lap` goes both ways."""
        self._clock = clock
        self.layer = layer
        self.weight = weight
        self.fade = fade
        """The seconds that it takes to replace what is before it in its layer."""
        self.time = self.faded = 0.0
        self.frame: object = None
        self._seconds, self._lap = seconds, lap
        self._began = self._since = float(self._clock(None))
        self._offset = self._speed = self._least = self._most = 0.0

    def set_course(self, offset: float, speed: float, least: float, most: float) -> None:
        """The playhead is `offset` seconds into a lap, and goes on through the laps as far as `least` or `most`."""
        self._since = float(self._clock(None))
        self._offset, self._speed, self._least, self._most = offset, speed, least, most

    def update(self, when: object) -> None:
        """Work out `time` and `faded`."""
        now, lap = float(self._clock(when)), self._lap
        place = min(max(self._offset + (now - self._since) * self._speed, self._least), self._most)
        if place > lap or place < 0.0:
            place %= lap
            if place < EARLY and self._speed > 0.0:
                place = lap
        self.time = place if place <= self._seconds else lap - place
        self.faded = 1.0 if now - self._began + EARLY >= self.fade else (now - self._began) / self.fade


@final
class MixInput:
    """A clip's part in one channel. `shift` is added to its keys."""

    def __init__(self, state: ClipState, keys: Keyframes, shift: float) -> None:
        self.state = state
        self.keys = keys
        self.shift = shift


@final
class ChannelMix:
    """Each layer is laid over those below by its weight. Within a layer, each input fades in over those before it."""

    def __init__(self, channel: i64, base: float) -> None:
        self.channel = channel
        self.base = base
        self.inputs: list[MixInput] = []
        """In the order of their layers."""
        self.shown = math.nan

    def value_at(self, when: object) -> float:
        for each in self.inputs:
            each.state.update(when)
        return self.mixed(True)

    def mixed(self, exact: bool) -> float:
        value = below = self.base
        layer: i64 = 0
        for each in self.inputs:
            state = each.state
            if state.layer != layer:
                layer, below = state.layer, value
            own = _between(below, each.keys.at(state.time, exact) + each.shift, state.weight)
            value = _between(value, own, state.faded)
        return value


@final
class MixedChannels:
    """Writes the mixed channels of a tree's items."""

    def __init__(self) -> None:
        self._items: dict[ChannelMix, RenderItem] = {}

    def add(self, mix: ChannelMix, item: RenderItem) -> None:
        self._items[mix], mix.shown = item, math.nan

    def remove(self, mix: ChannelMix) -> None:
        del self._items[mix]

    def apply(self) -> None:
        frame = object()
        for mix, item in self._items.items():
            for each in mix.inputs:
                if each.state.frame is not frame:
                    each.state.frame = frame
                    each.state.update(None)
            value = mix.mixed(False)
            if value != mix.shown:
                mix.shown = value
                item.set_channel(mix.channel, value)


def _between(start: float, end: float, share: float) -> float:
    return end if share == 1.0 else start + (end - start) * share
