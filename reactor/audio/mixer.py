"""Mixing, in step with game time."""

import math
from typing import Protocol

import numpy as np

from reactor.audio.clip import RATE, Clip, Samples
from reactor.scripts.owner import Owner
from reactor.time.activity import Activity
from reactor.time.loop import Loop


class Sink(Protocol):
    def write(self, samples: Samples, /) -> None:
        """Take the next stereo frames."""


class Mixer:
    """Mixes the sound of the game time that has passed.

    Every change (a start, a stop, a volume, the game's speed) first mixes up to its own instant, so it falls on the
    right sample whatever the frame rate. With no sinks, nothing is mixed.
    """

    def __init__(self, loop: Loop) -> None:
        self.sinks: list[Sink] = []
        self.voices: dict[Playback, None] = {}
        self._loop = loop
        self._speed = 1.0
        self._since = (0.0, 0.0)  # the game time at which the speed was set, and the output's position then
        self._written = 0

    def set_speed(self, speed: float) -> None:
        """Sound follows the game's speed, as on a tape, so that it still ends at its game time."""
        self.catch_up()
        self._since, self._speed = (self._loop.now, self._position()), speed

    def catch_up(self) -> None:
        if not self.sinks:
            return
        count = round(self._position()) - self._written
        if count <= 0:
            return
        self._written += count
        mix = np.zeros((count, 2), np.float32)
        for voice in self.voices:
            voice._add_to(mix, self._speed)
        np.clip(mix, -1, 1, out=mix)
        for sink in self.sinks:
            sink.write(mix)

    def _position(self) -> float:
        time, position = self._since
        return position + (self._loop.now - time) / self._speed * RATE


class Playback(Activity):
    """One playing of a sound. Await it for its end, which comes at the same game time with or without a device."""

    def __init__(self, owner: Owner, mixer: Mixer, clip: Clip, *, volume: float, loop: bool) -> None:
        super().__init__(owner, math.inf if loop else clip.seconds)
        self._mixer = mixer
        self._samples = clip.samples
        self._volume = volume
        self._looping = loop
        self._cursor = 0.0
        self._begin()

    @property
    def volume(self) -> float:
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._mixer.catch_up()
        self._volume = volume

    def _label(self) -> str:
        return "a sound"

    def _retimed(self) -> None:
        self._mixer.catch_up()
        if self.origin is None:
            self._mixer.voices.pop(self, None)
        else:
            self._mixer.voices[self] = None

    def _ended(self) -> None:
        self._retimed()

    def _add_to(self, mix: Samples, speed: float) -> None:
        start, count, length = self._cursor, len(mix), len(self._samples)
        self._cursor += count * speed
        if self._looping:
            self._cursor %= length
        if speed == 1 and (start + count <= length or not self._looping):
            part = self._samples[int(start) : int(start) + count]
        else:
            places = start + speed * np.arange(count)
            if not self._looping:
                places = places[places < length - 1]
            before = places.astype(np.intp)
            a, b = (self._samples.take(index, axis=0, mode="wrap") for index in (before, before + 1))
            part = a + (b - a) * (places - before).astype(np.float32)[:, None]
        mix[: len(part)] += part * self._volume
