"""Checks of volumes, pans and pitches. Each takes a value and its name for the error."""

from reactor.vectors import not_negative, number

LOWEST_PITCH, HIGHEST_PITCH = 0.01, 16.0

LOUDEST = 1_000_000
"""Far above any use, and far below where volumes that multiply would overflow the mix."""


def checked_volume(volume: float, name: str = "volume") -> float:
    if not_negative(volume, name) > LOUDEST:
        raise ValueError(f"{name} must be at most {LOUDEST:,}, not {volume}: 1 is as it was recorded")
    return float(volume)


def checked_pan(pan: float, name: str = "pan") -> float:
    if not -1 <= number(pan, name) <= 1:
        raise ValueError(f"{name} must be from -1 (left) to 1 (right), not {pan}")
    return float(pan)


def checked_pitch(pitch: float, name: str = "pitch") -> float:
    if not LOWEST_PITCH <= number(pitch, name) <= HIGHEST_PITCH:
        raise ValueError(f"{name} must be from {LOWEST_PITCH} to {HIGHEST_PITCH:g}, not {pitch}: 2 is an octave up")
    return float(pitch)
