"""Writes the playground's sounds: `python -m tools.playground_sounds`."""

from pathlib import Path

import numpy as np

from tools.audio_files import write_wav
from tools.synth import Mode, Signal, glide, mix, noise, normalise, strike, taper, times

ASSETS = Path(__file__).resolve().parents[1] / "demos" / "playground" / "assets"

WOOD: tuple[Mode, ...] = ((1, 1, 0.035), (2.3, 0.6, 0.02), (3.9, 0.35, 0.012), (6.1, 0.15, 0.006))
STEEL: tuple[Mode, ...] = ((1, 1, 0.012), (1.6, 0.7, 0.02), (2.7, 0.4, 0.03))


def sounds() -> dict[str, Signal]:
    rng = np.random.default_rng(7)

    def burst(seconds: float, centre: float, decay: float) -> Signal:
        return taper(noise(rng, seconds, centre, 1.1) * np.exp(-times(seconds) / decay), 0.001, seconds / 3)

    def drop(seconds: float, low: float, high: float, decay: float) -> Signal:
        t = times(seconds)
        return taper(glide(low + (high - low) * np.exp(-t / 0.03)) * np.exp(-t / decay), 0.002, seconds / 3)

    return {
        "knock": normalise(mix((0, strike(WOOD, 290, 0.16, 0.001)), (0, 0.25 * burst(0.04, 1500, 0.006))), -10),
        "clack": normalise(strike(STEEL, 2300, 0.14, 0.0005), -11),
        "thud": normalise(mix((0, drop(0.22, 70, 170, 0.05)), (0, 0.2 * burst(0.08, 500, 0.015))), -9),
        "boom": normalise(mix((0, drop(0.6, 48, 190, 0.13)), (0, 0.45 * burst(0.5, 420, 0.08))), -7),
        "rip": normalise(mix(*((0.013 * i, burst(0.03, 2400 + 200 * i, 0.005)) for i in range(6))), -17),
        "splash": normalise(mix((0, burst(0.45, 1700, 0.1)), (0.01, 1.2 * drop(0.2, 520, 210, 0.05))), -14),
    }


if __name__ == "__main__":
    for name, samples in sounds().items():
        write_wav(ASSETS / f"{name}.wav", samples)
