"""The effects, a sea shanty in E minor, and a faster tune for the Dowager."""

import numpy as np

from tools.synth import (
    BASS,
    CHIME,
    KALIMBA,
    MARIMBA,
    RATE,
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
)  # fmt: skip
from tools.tunes import Part, tune

BELL = ((0.5, 0.5, 0.9), (1, 1, 0.7), (1.19, 0.4, 0.5), (1.5, 0.25, 0.4), (2, 0.5, 0.3), (2.74, 0.2, 0.15))
REED = tuple((n, 1 / n, 0.22) for n in (1, 1.004, 2, 3, 3.01, 4, 5))
SHANTY = """
E4 . E4 G4 . A4  B4 . . B4 A4 G4  A4 . A4 F#4 . D4  F#4 . A4 . . .
E4 . E4 G4 . A4  B4 . . E5 . D5  C5 B4 A4 B4 . F#4  E4 . . . . .
G5 . F#5 E5 . D5  B4 . D5 . . B4  A4 . D5 F#5 . E5  D5 . A4 . . .
C5 . E5 G5 . E5  B4 . D5 G5 . D5  A4 B4 C5 B4 . D#5  E5 . . . . .
"""
CHORDS = {
    "E": "E3 G3 B3", "G": "D3 G3 B3", "D": "D3 F#3 A3", "C": "E3 G3 C4", "B": "D#3 F#3 B3", "F": "F3 A3 C4",
}  # fmt: skip


def _sweep(start: float, end: float, seconds: float, harmonics: int = 1) -> Signal:
    t = times(seconds)
    frequency = start * (end / start) ** (t / seconds)
    tone = sum(glide(frequency * n) / n for n in range(1, harmonics + 1))
    return taper(tone * np.exp(-3 * t / seconds), 0.003, seconds / 3)


def _phrase(notes: str, gap: float, modes: tuple[Mode, ...] = CHIME, seconds: float = 0.4) -> Signal:
    return mix(*((index * gap, strike(modes, pitch(note), seconds)) for index, note in enumerate(notes.split())))


def _with_drums(loop: Signal, pattern: str, step_seconds: float) -> Signal:
    """In the pattern, "o" is the drum and "x" the shaker."""
    shaker = 0.012 * taper(noise(np.random.default_rng(1), 0.07, 5000, 0.6), 0.004, 0.06)
    kit = {"o": 0.11 * _sweep(140, 45, 0.2), "x": shaker}
    for step in range(round(len(loop) / RATE / step_seconds)):
        if (sound := kit.get(pattern[step % len(pattern)])) is not None:
            loop[(round(step * step_seconds * RATE) + np.arange(len(sound))) % len(loop)] += sound[:, None]
    return normalise(loop, -10)


def shanty() -> Signal:
    bars, rest, step = "EGDDEGBEEGDDCGBE", ". " * len(SHANTY.split()), 0.16
    parts = (
        Part(SHANTY + rest, KALIMBA, 1, 0.2),
        Part(rest + SHANTY, REED, 0.6, 0.2),
        Part(" ".join(f"{bar}2 . . {bar}2 . {bar}3" for bar in bars), BASS, 0.7),
        Part(" ".join(". {1} {2} {0} {1} {2}".format(*CHORDS[bar].split()) for bar in bars), MARIMBA, 0.4, -0.5),
        Part("E5" + " ." * 23, BELL, 0.25, 0.5),
    )
    return _with_drums(tune(parts, 2 * len(bars) * 6, step), "o.xoxx", step)


def dirge() -> Signal:
    bars, step = "EEFFEECB", 0.125
    melody = "E5 . . B4 . . E5 . G5 . F#5 . E5 . B4 . F5 . . C5 . . F5 . A5 . G5 . F5 . C5 . "
    melody += "B5 . . G5 . . E5 . G5 . F#5 . E5 . G5 . E5 . . C5 . . E5 . D#5 . F#5 . B5 . . . "
    parts = (
        Part(". " * 64 + melody * 2, REED, 0.65, 0.2),
        Part(" ".join(f"{bar}2 . {bar}2 {bar}2 . {bar}2 {bar}3 {bar}2" for bar in bars), BASS, 0.6),
        Part(" ".join("{0} {1} {2} {1} ".format(*CHORDS[bar].split()) * 2 for bar in bars), MARIMBA, 0.5, -0.5),
        Part(" ".join(f"{bar}4" + " ." * 15 for bar in bars[::2]), BELL, 0.6, 0.4),
    )
    return _with_drums(tune(parts, 192, step), "o.xo.xox", step)


def effects() -> dict[str, Signal]:
    rng = np.random.default_rng(7)

    def hiss(seconds: float, centre: float, attack: float = 0.002) -> Signal:
        return taper(noise(rng, seconds, centre, 0.8) * np.exp(-3 * times(seconds) / seconds), attack, seconds / 3)

    def bubbles(count: int, seconds: float) -> Signal:
        notes = rng.uniform(350, 900, count)
        return mix(*((seconds * n / count, _sweep(note, 2 * note, 0.06)) for n, note in enumerate(notes)))

    buzz = _sweep(900, 240, 0.22, 9) * np.sign(np.sin(2 * np.pi * 55 * times(0.22)))
    growl = _sweep(95, 48, 1.8, 12) * (1 + 0.5 * np.sin(2 * np.pi * 17 * times(1.8)))
    made = {
        "harpoon": (-20, mix((0, _sweep(520, 190, 0.12, 3)), (0, 0.4 * hiss(0.14, 2400, 0.01)))),
        "bell": (-13, strike(BELL, pitch("E4"), 1.4)),
        "eel": (-20, mix((0, taper(buzz, 0.002, 0.05)), (0, 0.4 * hiss(0.15, 4200)))),
        "blast": (-10, mix((0, 2 * _sweep(130, 34, 0.5, 3)), (0, 0.6 * hiss(0.4, 420)), (0.1, 0.3 * bubbles(6, 0.3)))),
        "hit": (-24, mix((0, _sweep(260, 110, 0.06, 3)), (0, 0.3 * hiss(0.03, 1500)))),
        "pop": (-20, bubbles(2, 0.06)),
        "gem": (-22, _phrase("B5", 0, seconds=0.15)),
        "air": (-13, mix((0, bubbles(7, 0.3)), (0.1, _phrase("G5 B5 E6", 0.07)))),
        "hurt": (
            -8,
            mix((0, _sweep(200, 60, 0.25, 5)), (0, 0.6 * strike(BELL, 740, 0.2)), (0.05, 0.4 * bubbles(4, 0.2))),
        ),
        "level": (-11, _phrase("E5 G5 B5 D6 E6", 0.07, KALIMBA, 0.6)),
        "wave": (-12, _phrase("B3 B3", 0.3, BELL, 1.2)),
        "roar": (-6, mix((0, growl), (0, 0.4 * hiss(1.8, 260, 0.3)))),
        "sting": (-21, mix((0, _sweep(300, 760, 0.2, 2)), (0.03, 0.6 * _sweep(450, 1140, 0.2)))),
        "won": (-8, _phrase("E4 G#4 B4 E5 B4 E5 G#5 B5", 0.13, KALIMBA, 1.2)),
        "lost": (-9, mix((0, _phrase("B4 G4 F#4 E3", 0.3, BELL, 1.3)), (0, 0.3 * bubbles(12, 1.2)))),
        "tick": (-22, _sweep(600, 1100, 0.05)),
        "choose": (-15, _phrase("E5 B5", 0.06, KALIMBA, 0.3)),
    }
    return {name: normalise(signal, level) for name, (level, signal) in made.items()}
