"""Turning sound files into those that the engine reads in a browser, with exactly the same number of frames."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from reactor.audio.files import decoding
from reactor.audio.files.containers.libsndfile import opened
from reactor.audio.files.decoding import AudioFile
from reactor.audio.files.web import reading
from reactor.errors import ReactorError

_SIGNATURES = re.compile(
    rb"OggS|fLaC|ID3|\xff[\xe2-\xfb]|(RIFF|RIFX|RF64)....WAVE|FORM....AIF|riff|caff|\.snd", re.DOTALL
)
_SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3"}
_LOSSY = {"VORBIS", "OPUS", "MPEG_LAYER_III"}
_VORBIS_RATES = range(8_000, 192_001)
_COMPRESSION = 0.3
"""libsndfile's level for Vorbis's quality 7, which is about 220 kbit/s in stereo."""
_EARLY_VORBIS = b"Xiphophorus"
"""In the vendor's name of files from before version 1.0, which may use floor 0. stb_vorbis has no decoder for that."""


def is_sound(path: Path) -> bool:
    """Whether a file is named as a sound, or begins as one."""
    with path.open("rb") as file:
        return path.suffix.lower() in _SUFFIXES or _SIGNATURES.match(file.read(12)) is not None


def for_browser(path: Path) -> bytes | None:
    """What to pack under the name of any file of a game, or None for the file as it is.

    A short sound that has lost nothing so far becomes WAV, and any other becomes Vorbis.
    """
    if not is_sound(path):
        return None
    try:
        source = decoding.examine(path)
    except ValueError:  # no sound after all, or one for which the game gets an error on every platform
        return None
    try:
        return None if _is_read_alike(source) else _converted(source)
    except ValueError as error:
        raise ReactorError(f'cannot read the sound "{path}": {error}. Export or copy it again.') from None


def _is_read_alike(source: AudioFile) -> bool:
    try:
        there = reading.examine(source.path)
    except ValueError:
        return False
    with source.path.open("rb") as file:
        is_early = _EARLY_VORBIS in file.read(512)
    starts_early = any(part.view is not None and part.view.delayed for part in source.streams)
    return there == source._replace(streams=()) and not (is_early or starts_early)


def _converted(source: AudioFile) -> bytes:
    import soundfile

    with opened(source.path, source.streams[0].view) as original:
        is_lossy = original.subtype in _LOSSY
    chunks = decoding.decode(source, 0)
    if (is_lossy or source.streamed) and source.rate in _VORBIS_RATES:
        form = {"format": "OGG", "subtype": "VORBIS", "compression_level": _COMPRESSION}
    elif all(np.array_equal(chunk, _in_16_bits(chunk) / 2**15) for chunk in decoding.decode(source, 0)):
        form, chunks = {"format": "WAV", "subtype": "PCM_16"}, map(_in_16_bits, chunks)
    else:
        form = {"format": "WAV", "subtype": "FLOAT"}
    with soundfile.SoundFile(converted := io.BytesIO(), "w", source.rate, source.channels, **form) as file:
        for chunk in chunks:
            file.write(chunk)
    return converted.getvalue()


def _in_16_bits(chunk: Any) -> Any:
    return (chunk * 2**15).clip(-(2**15), 2**15 - 1).astype(np.int16)
