"""A sixteen-bar waltz in G major for kalimba, marimba and bass."""

from collections.abc import Iterator

import numpy as np

from tools.synth import BASS, KALIMBA, MARIMBA, RATE, Signal, noise, normalise, pitch, strike, times

QUAVER = 60 / 108 / 2
# Each bar's melody, as six quavers with "." for none, then its bass note and the marimba's three notes.
BARS = (
    ("B4  .  D5 .  G5  . ", "G2", "G3  D4 B3 "),
    ("F#5 .  .  E5 D5  . ", "B2", "F#3 D4 B3 "),
    ("E5  .  G5 E5 D5  C5", "C3", "G3  E4 C4 "),
    ("D5  .  .  .  B4  . ", "G2", "G3  D4 B3 "),
    ("G4  .  B4 .  E5  . ", "E2", "G3  E4 B3 "),
    ("D5  .  .  C5 B4  . ", "C3", "G3  E4 C4 "),
    ("A4  .  C5 E5 D5  B4", "A2", "A3  E4 C4 "),
    ("A4  .  .  .  .   . ", "D3", "A3  F#4 D4"),
    ("B4  .  D5 .  G5  A5", "G2", "G3  D4 B3 "),
    ("B5  .  .  A5 F#5 . ", "B2", "F#3 D4 B3 "),
    ("G5  .  A5 G5 E5  . ", "C3", "G3  E4 C4 "),
    ("D5  .  .  .  B4  D5", "B2", "G3  D4 B3 "),
    ("E5  .  G5 .  C5  . ", "A2", "A3  E4 C4 "),
    ("D5  .  E5 D5 A4  . ", "D3", "A3  F#4 D4"),
    ("B4  .  A4 .  G4  . ", "G2", "G3  D4 B3 "),
    (".   .  .  .  F#4 A4", "D3", "A3  D4 C4 "),
)
LEAD_IN = 0.02  # Puts the loop point in the quiet just before the first beat.


def music() -> Signal:
    """The stereo loop. Notes and reverberation that outlast it wrap round to its start."""
    rng = np.random.default_rng(2)
    loop = np.zeros((round(len(BARS) * 6 * QUAVER * RATE), 2))
    for quaver, pan, note in _notes():
        start = round((LEAD_IN + quaver * QUAVER + rng.uniform(0, 0.006)) * RATE)
        angle = (pan + 1) * np.pi / 4
        stereo = np.outer(note * rng.uniform(0.88, 1), (np.cos(angle), np.sin(angle)))
        loop[(start + np.arange(len(note))) % len(loop)] += stereo
    for channel in loop.T:
        room = noise(rng, 2, 1400, 1.3) * np.exp(-times(2) / 0.3)
        room *= 0.13 / np.linalg.norm(room)
        channel += np.fft.irfft(np.fft.rfft(channel) * np.fft.rfft(room, len(loop)), len(loop))
    return normalise(loop, -16)


def _notes() -> Iterator[tuple[int, float, Signal]]:
    """Every note's start in quavers, its pan from -1 to 1, and its sound."""
    for bar, (melody, bass, chord) in enumerate(BARS):
        start = bar * 6
        yield start, 0, 0.7 * strike(BASS, pitch(bass), 1.7, 0.012)
        for i, note in enumerate(melody.split()):
            if note != ".":
                yield start + i, 0.18, (0.65 if i % 2 else 0.85) * strike(KALIMBA, pitch(note), 1.8)
        low, high, middle = chord.split()
        for i, note, level in ((1, low, 0.25), (2, high, 0.3), (2, middle, 0.22), (4, high, 0.2), (4, middle, 0.25)):
            yield start + i, -0.45, level * strike(MARIMBA, pitch(note), 0.9)
