"""Plucked strings, wood blocks and drums, in two pentatonic scales."""

import numpy as np

from tools.synth import (
    BASS,
    CHIME,
    KALIMBA,
    MARIMBA,
    Mode,
    Signal,
    glide,
    mix,
    noise,
    normalise,
    pitch,
    strike,
    taper,
    times,
)
from tools.tunes import Part, tune

KOTO: tuple[Mode, ...] = ((1, 1, 0.6), (2, 0.6, 0.35), (3, 0.45, 0.2), (4, 0.2, 0.12), (5, 0.16, 0.07), (7, 0.08, 0.04))
DRUM: tuple[Mode, ...] = ((1, 1, 0.16), (1.59, 0.5, 0.08), (2.14, 0.3, 0.05), (2.9, 0.15, 0.03))
BLOCK: tuple[Mode, ...] = ((1, 1, 0.025), (2.6, 0.5, 0.012))


def run(notes: str, step: float, instrument: tuple[Mode, ...] = KOTO, seconds: float = 0.7) -> Signal:
    return mix(*((n * step, strike(instrument, pitch(note), seconds)) for n, note in enumerate(notes.split())))


def slide(start: float, end: float, seconds: float, rasp: float = 0) -> Signal:
    frequency = np.geomspace(start, end, len(times(seconds)))
    return taper(
        np.tanh((1 + rasp) * glide(frequency)) * (1 + min(rasp, 0.5) * np.sin(260 * times(seconds))),
        0.008,
        seconds * 0.7,
    )


def effects() -> dict[str, Signal]:
    rng = np.random.default_rng(1)

    def hiss(seconds: float, centre: float, attack: float) -> Signal:
        return 0.3 * taper(noise(rng, seconds, centre, 0.8), attack, seconds - attack)

    sounds = {
        "jump": (slide(300, 620, 0.12), -20),
        "land": (strike(DRUM, 130, 0.12), -22),
        "swing": (hiss(0.18, 1500, 0.07), -18),
        "bonk": (mix((0, strike(BLOCK, 520, 0.15)), (0, strike(DRUM, 150, 0.3))), -9),
        "hurt": (slide(560, 170, 0.3, 1), -15),
        "found": (run("D5 G5 A5 D6", 0.07), -14),
        "eat": (mix(*((0.12 * n, hiss(0.07, 900, 0.01)) for n in range(3))), -16),
        "voice": (strike(MARIMBA, 440, 0.07), -23),
        "click": (strike(BLOCK, 880, 0.08), -18),
        "creak": (slide(110, 190, 0.25, 6), -23),
        "thud": (mix((0, strike(DRUM, 72, 0.6)), (0, hiss(0.12, 500, 0.005))), -8),
        "splash": (hiss(0.6, 2200, 0.03), -14),
        "cry": (mix((0, slide(700, 480, 0.2, 5)), (0.2, slide(820, 330, 0.45, 5))), -16),
        "moonrise": (run("D4 E4 G4 A4 B4 D5 E5 G5 A5 B5 D6", 0.13, KOTO, 1.6), -12),
    }
    return {name: normalise(samples, peak) for name, (samples, peak) in sounds.items()}


def music() -> dict[str, Signal]:
    dusk = """D5 . . B4 A4 . G4 . A4 . B4 D5 A4 . . . G4 . . E4 D4 . E4 G4 A4 . . . . . . .
              D5 . E5 G5 E5 . D5 . B4 . D5 B4 A4 . . . G4 A4 B4 . A4 G4 E4 . G4 . . . . . . ."""
    grove = """E5 . B4 C5 B4 . A4 . F4 . A4 B4 E4 . . . A4 . B4 C5 E5 . F5 E5 C5 . B4 A4 B4 . . .
               E5 . F5 A5 F5 . E5 . C5 . E5 C5 B4 . . . A4 B4 C5 . B4 A4 F4 . E4 . . . . . . ."""
    night = "A4 . . . B4 . C5 . E5 . . . . . . . F5 . E5 . C5 . B4 . A4 . . . . . . ."
    fight = """A4 A4 . E5 . C5 B4 . A4 A4 . F5 . E5 . . A4 A4 . E5 . F5 A5 . B5 A5 F5 E5 C5 . B4 .
               E5 E5 . A5 . F5 E5 . C5 C5 . E5 . B4 . . A4 B4 C5 E5 F5 E5 C5 B4 A4 . E4 . A4 . . ."""
    return {
        "dusk": tune(
            [Part(dusk, KOTO, 1, 0.2), Part("G2 . D3 . G3 . D3 . E2 . B2 . E3 . D3 .", KALIMBA, 0.7, -0.3)], 64, 0.3
        ),
        "grove": tune(
            [
                Part(grove, KOTO, 1, -0.2),
                Part("E2 . . B2 . . E3 . A2 . . E3 . . B2 .", BASS, 0.6),
                Part(". . E6 . . E6 B5 .", BLOCK, 0.4, 0.5),
            ],
            64,
            0.22,
        ),
        "night": tune(
            [
                Part(night, KOTO, 1),
                Part("A2 . E3 . A3 . . . F2 . C3 . E3 . . .", KALIMBA, 0.7, 0.3),
                Part(". . . . . E6 . . . . .", CHIME, 0.2, -0.6),
            ],
            32,
            0.4,
        ),
        "fight": tune(
            [
                Part(fight, KOTO, 0.9, 0.2),
                Part("A1 . . A1 . . E2 E2", DRUM, 1.6),
                Part(". . A5 . . A5 . .", BLOCK, 0.6, -0.5),
            ],
            64,
            0.15,
        ),
    }
