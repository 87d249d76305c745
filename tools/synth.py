"""Instruments and the signal arithmetic behind them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

RATE = 48_000
Signal = NDArray[np.float64]
# A mode of vibration: its frequency as a multiple of the fundamental, its amplitude, and its decay time in seconds.
Mode = tuple[float, float, float]

KALIMBA: tuple[Mode, ...] = ((1, 1, 0.5), (2, 0.12, 0.22), (3, 0.04, 0.12), (5.9, 0.12, 0.035))
MARIMBA: tuple[Mode, ...] = ((1, 1, 0.24), (4, 0.2, 0.05), (9.9, 0.03, 0.015))
BASS: tuple[Mode, ...] = ((1, 1, 0.55), (2, 0.42, 0.3), (3, 0.14, 0.18), (4, 0.05, 0.1))
CHIME: tuple[Mode, ...] = ((1, 1, 0.11), (2, 0.25, 0.07), (3, 0.08, 0.04), (4.2, 0.05, 0.02))


def times(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def pitch(note: str) -> float:
    """The frequency of a note such as "A4" or "F#5"."""
    semitone = "C.D.EF.G.A.B".index(note[0]) + note.count("#") + 12 * int(note[-1])
    return 440 * 2 ** ((semitone - 57) / 12)


def taper(signal: Signal, attack: float, release: float) -> Signal:
    """Fades both ends to exactly zero."""
    t = np.arange(len(signal)) / RATE
    ramp = np.minimum(np.minimum(t / attack, t[::-1] / release), 1)
    return np.asarray(signal * np.sin(ramp * np.pi / 2) ** 2)


def strike(modes: Iterable[Mode], frequency: float, seconds: float, attack: float = 0.003) -> Signal:
    t = times(seconds)
    partials = [size * np.sin(2 * np.pi * frequency * ratio * t) * np.exp(-t / decay) for ratio, size, decay in modes]
    return taper(np.sum(partials, axis=0), attack, seconds / 3)


def glide(frequency: Signal) -> Signal:
    """A sine with a frequency for each sample."""
    return np.sin(2 * np.pi * np.cumsum(frequency) / RATE)


def noise(rng: np.random.Generator, seconds: float, centre: float, octaves: float) -> Signal:
    """A bell-shaped band of noise, with an RMS of 1."""
    count = round(seconds * RATE)
    distance = np.log2(np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1) / centre) / octaves
    band = np.fft.irfft(np.fft.rfft(rng.standard_normal(count)) * np.exp(-0.5 * distance**2), count)
    return np.asarray(band / band.std())


def mix(*parts: tuple[float, Signal]) -> Signal:
    """Sums signals, each with its start time in seconds."""
    total = np.zeros(max(round(start * RATE) + len(signal) for start, signal in parts))
    for start, signal in parts:
        total[round(start * RATE) :][: len(signal)] += signal
    return total


def normalise(signal: Signal, peak_dbfs: float) -> Signal:
    return np.asarray(signal * 10 ** (peak_dbfs / 20) / abs(signal).max())
