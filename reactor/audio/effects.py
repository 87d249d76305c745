"""Effects for buses."""

import cmath
import math
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from reactor.audio.format import BLOCK, RATE, Samples
from reactor.errors import did_you_mean
from reactor.vectors import number

_HUM = 1e-18  # keeps a dying tail out of the denormal numbers, which are slow

effect_observers: list[Any] = []
"""Each open run has a `render.ResourceObserver` here, so that it can undo its changes to effects when it ends."""


class Effect:
    """The base of a bus's effects. A subclass writes `process`.

    Each mixer works on a copy of its own. Setting a public attribute of the original sets it on the copies, at that
    game time.
    """

    _ranges: ClassVar[dict[str, tuple[float, float]]] = {}
    _watchers: tuple[Callable[[str, object], None], ...] = ()

    def __new__(cls, /, *args: Any, **keywords: Any) -> Self:
        made = super().__new__(cls)
        for observer in tuple(effect_observers):
            observer.made(made)
        return made

    def process(self, samples: Samples) -> NDArray[np.floating[Any]]:
        """Take the next 480 frames by 2 channels, at 48 kHz, and return as many."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `process(self, samples)`")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._ranges:
            low, high = self._ranges[name]
            if not low <= (value := number(value, name)) <= high:
                raise ValueError(f"{name} must be from {low:g} to {high:g}, not {value:g}")
        elif type(self).__module__ == __name__ and not name.startswith("_"):
            raise AttributeError(f'{type(self).__name__} has no setting "{name}"{did_you_mean(name, self._ranges)}')
        if name.startswith("_"):
            super().__setattr__(name, value)
            return
        # A dataclass's constructor sets each field, though the class has the default under that name.
        has_value = name in vars(self) if name in getattr(self, "__dataclass_fields__", ()) else hasattr(self, name)
        for observer in tuple(effect_observers):
            observer.changing(self, not has_value)
        super().__setattr__(name, value)
        for watcher in self._watchers:
            watcher(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_watchers"}


def sweep(start: float, end: float) -> Any:
    """A column that goes from `start` to `end` over one block, so that a change does not click."""
    return end if start == end else np.linspace(start, end, BLOCK + 1, dtype=np.float32)[1:, None]


class LowPass(Effect):
    """Muffles what is above `cutoff` hertz, by 12 dB an octave."""

    _ranges: ClassVar = {"cutoff": (10, 22_000)}

    def __init__(self, cutoff: float = 800) -> None:
        self.cutoff = cutoff
        self._filter: _Butterworth | None = None

    def process(self, samples: Samples) -> NDArray[np.floating[Any]]:
        old = self._filter
        if old is not None and old.cutoff == self.cutoff:
            return old.run(samples)
        self._filter = new = _Butterworth(self.cutoff, np.zeros(2, complex) if old is None else old.state)
        if old is None:
            return new.run(samples)
        before = old.run(samples)
        blend: NDArray[np.float64] = before + (new.run(samples) - before) * sweep(0, 1)
        return blend


class _Butterworth:
    """A second-order low-pass, by the bilinear transform. It is one complex pole, so numpy can run the recursion."""

    def __init__(self, cutoff: float, state: NDArray[np.complex128]) -> None:
        self.cutoff, self.state = cutoff, state
        analog = math.tan(math.pi * cutoff / RATE) * cmath.exp(0.75j * math.pi)
        pole = (1 + analog) / (1 - analog)
        # H(z) = k (1 + 1/z)² / ((1 - p/z)(1 - p*/z)) = direct + r / (1 - p/z) + r* / (1 - p*/z)
        k = abs(1 - pole) ** 2 / 4
        self._direct = k / abs(pole) ** 2
        self._residue = k * (1 + 1 / pole) ** 2 / (1 - pole.conjugate() / pole) / (1 - pole)
        self._powers = pole ** np.arange(1, BLOCK + 1)[:, None]  # |p| > 0.41, so these are above 1e-186
        self._weights = (1 - pole) / self._powers

    def run(self, samples: Samples) -> NDArray[np.float64]:
        # s[n] = p s[n-1] + (1 - p) x[n] = p^(n+1) (s[-1] + Σ (1 - p) x[i] / p^(i+1))
        states = self._powers * (self.state + np.cumsum(samples * self._weights, axis=0))
        self.state = states[-1] + _HUM
        result: NDArray[np.float64] = self._direct * samples + 2 * (self._residue * states).real
        return result


class _DelayLine:
    """A ring buffer of the last `length` frames."""

    def __init__(self, length: int, channels: int) -> None:
        self._ring = np.zeros((length + -length % BLOCK, channels), np.float32)
        self._place = 0

    def back(self, frames: Any) -> Samples:
        """The block that was written `frames` ago: a block or more, given once or for each channel."""
        rows = (self._place - frames + np.arange(BLOCK)[:, None]) % len(self._ring)
        return np.take_along_axis(self._ring, rows, axis=0)

    def write(self, block: NDArray[np.floating[Any]]) -> None:
        self._ring[self._place : self._place + BLOCK] = block + _HUM
        self._place = (self._place + BLOCK) % len(self._ring)


class Echo(Effect):
    """Repeats the sound after `seconds`, `wet` times as loud. Each further repeat is `feedback` times the last."""

    _ranges: ClassVar = {"seconds": (BLOCK / RATE, 5), "feedback": (0, 0.99), "wet": (0, 10)}

    def __init__(self, seconds: float = 0.3, *, feedback: float = 0.4, wet: float = 0.5) -> None:
        self.seconds, self.feedback, self.wet = seconds, feedback, wet
        self._line: _DelayLine | None = None

    def process(self, samples: Samples) -> NDArray[np.floating[Any]]:
        now = round(self.seconds * RATE), self.feedback, self.wet
        if self._line is None:
            self._line, self._last = _DelayLine(5 * RATE, 2), now
        (delay, feedback, wet), self._last = self._last, now
        echo = self._line.back(delay)
        if now[0] != delay:
            echo += (self._line.back(now[0]) - echo) * sweep(0, 1)
        self._line.write(samples + echo * sweep(feedback, self.feedback))
        result: Samples = samples + echo * sweep(wet, self.wet)
        return result


class Reverb(Effect):
    """A room whose sound takes `seconds` to fall by 60 dB. `damping` makes the highs die sooner."""

    _ranges: ClassVar = {"seconds": (0.1, 30), "damping": (0, 1), "wet": (0, 10)}
    # A feedback delay network: eight lines of prime lengths, which an orthogonal matrix stirs into each other.
    _DELAYS = np.array([601, 887, 1_153, 1_447, 1_741, 2_087, 2_459, 2_903])
    _STIR = np.array([[(-1) ** (i & j).bit_count() for j in range(8)] for i in range(8)], np.float32) / 8**0.5
    _PORTS = np.array([[1, 0, -1, 0, 0, 1, 0, -1], [0, 1, 0, 1, -1, 0, -1, 0]], np.float32) / 2

    def __init__(self, seconds: float = 1.5, *, damping: float = 0.5, wet: float = 0.3) -> None:
        self.seconds, self.damping, self.wet = seconds, damping, wet
        self._line: _DelayLine | None = None

    def process(self, samples: Samples) -> NDArray[np.floating[Any]]:
        if self._line is None:
            self._line, self._wet = _DelayLine(int(self._DELAYS[-1]), 8), self.wet
            self._edge = np.zeros((2, 8), np.float32)
        wet, self._wet = self._wet, self.wet
        taps = np.concatenate([self._edge, self._line.back(self._DELAYS)])
        self._edge = taps[-2:]
        dulled = taps[1:-1] * (1 - self.damping / 2) + (taps[:-2] + taps[2:]) * (self.damping / 4)
        dulled *= 0.001 ** (self._DELAYS / (self.seconds * RATE))
        self._line.write(dulled @ self._STIR + samples @ self._PORTS)
        result: Samples = samples + dulled @ self._PORTS.T * sweep(wet, self.wet)
        return result
