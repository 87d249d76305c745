"""Sound files, decoded."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 48_000
"""Samples a second, in the mixer and all that it feeds."""
LONGEST_SECONDS = 3_600

Samples = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Clip:
    samples: Samples
    """Frames by channels, at `RATE`. There are one or two channels."""
    seconds: float


def load_clip(path: Path) -> Clip:
    """Decode any format that libsndfile knows: WAV, FLAC, Ogg Vorbis, Opus, MP3."""
    import soundfile  # a silent game starts sooner without it

    try:
        with soundfile.SoundFile(path) as file:
            rate, channels = file.samplerate, file.channels
            if channels > 2:
                raise ValueError(f"it has {channels} channels, and only mono and stereo can be played")
            if file.frames > LONGEST_SECONDS * rate:
                raise ValueError("it is cut short, or is longer than the limit of one hour")
            samples = file.read(dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise ValueError(f"it is damaged, or not a sound file ({error.error_string.rstrip('.')})") from None
    if not len(samples) or not np.isfinite(samples).all():
        raise ValueError("it holds no sound")
    seconds = len(samples) / rate
    if rate != RATE:
        import soxr

        samples = soxr.resample(samples, rate, RATE)
    return Clip(samples, seconds)
