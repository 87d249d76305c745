"""The sound effects. The pitched ones are in G major, like the music."""

import numpy as np

from tools.synth import CHIME, MARIMBA, Signal, glide, mix, noise, normalise, pitch, strike, taper, times


def effects() -> dict[str, Signal]:
    rng = np.random.default_rng(1)
    return {
        "flap": normalise(_flap(rng), -9.5),
        "score": normalise(_score(), -10),
        "hit": normalise(_hit(rng), -8),
        "fall": normalise(_fall(rng), -15),  # A held tone sounds louder than its peak suggests.
        "swoosh": normalise(_swoosh(rng), -11),
        "hover": normalise(strike(((1, 1, 0.006), (2, 0.2, 0.003)), pitch("G6"), 0.04, 0.001), -20),
        "click": normalise(_click(), -10),
        "best": normalise(_best(), -9),
    }


def _flap(rng: np.random.Generator) -> Signal:
    t = times(0.15)
    air = noise(rng, 0.15, 1300, 0.7) * np.exp(-t / 0.04) + noise(rng, 0.15, 480, 0.6) * np.exp(-t / 0.07)
    push = glide(170 + 900 * t) * np.exp(-t / 0.045)
    return taper(air + 1.2 * push, 0.03, 0.07)


def _score() -> Signal:
    return mix((0, 0.75 * strike(CHIME, pitch("D6"), 0.25)), (0.08, strike(CHIME, pitch("G6"), 0.45)))


def _hit(rng: np.random.Generator) -> Signal:
    t = times(0.5)
    tube = ((1, 1, 0.11), (1.02, 0.4, 0.13), (1.51, 0.4, 0.07), (2.76, 0.6, 0.08), (4.1, 0.22, 0.05), (5.4, 0.2, 0.035))
    thud = glide(110 + 170 * np.exp(-t / 0.02)) * np.exp(-t / 0.045)
    knock = noise(rng, 0.5, 1400, 0.8) * np.exp(-t / 0.007)
    return taper(strike(tube, pitch("D4"), 0.5, 0.001) + 0.9 * thud + 0.4 * knock, 0.001, 0.1)


def _fall(rng: np.random.Generator) -> Signal:
    t = times(0.5)
    frequency = pitch("E6") * 2 ** (-1.6 * (t / 0.5) ** 1.4) * (1 + 0.012 * np.sin(2 * np.pi * 15 * t))
    whistle = glide(frequency) + 0.07 * glide(2 * frequency) + 0.03 * noise(rng, 0.5, 1500, 0.6)
    return taper(whistle * np.exp(-t / 0.5), 0.04, 0.2)


def _swoosh(rng: np.random.Generator) -> Signal:
    t = times(0.36)
    bands = ((380, 0.09, 0.7), (800, 0.15, 1), (1600, 0.2, 0.7), (3000, 0.24, 0.25))
    air = [size * noise(rng, 0.36, centre, 0.5) * np.exp(-(((t - at) / 0.07) ** 2)) for centre, at, size in bands]
    return taper(np.sum(air, axis=0), 0.06, 0.08)


def _click() -> Signal:
    wood = ((1, 1, 0.016), (2.4, 0.3, 0.007))
    return mix((0, strike(wood, pitch("D5"), 0.07, 0.001)), (0.03, 0.7 * strike(wood, pitch("G5"), 0.08, 0.001)))


def _best() -> Signal:
    bell = ((1, 1, 0.3), (2, 0.3, 0.18), (3, 0.1, 0.1))
    run = [(i * 0.095, strike(CHIME, pitch(note), 0.4)) for i, note in enumerate(("D5", "G5", "B5", "D6"))]
    chord = [(0.47 + i * 0.012, 0.5 * strike(bell, pitch(note), 0.95)) for i, note in enumerate(("B5", "D6", "G6"))]
    return mix(*run, *chord, (0.47, 0.6 * strike(MARIMBA, pitch("G4"), 0.8)))
