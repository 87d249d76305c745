"""Writes sound files whose bytes depend only on their samples."""

import io
from pathlib import Path

import numpy as np
import soundfile

from tools.synth import RATE, Signal

BLOCK = 4096  # libsndfile's Vorbis encoder can overflow the stack on one long write.


def write_wav(path: Path, samples: Signal) -> None:
    soundfile.write(path, np.round(samples * 32767).astype(np.int16), RATE, subtype="PCM_16")


def write_ogg(path: Path, samples: Signal) -> None:
    stream = io.BytesIO()
    with soundfile.SoundFile(stream, "w", RATE, 2, "VORBIS", format="OGG", compression_level=0.45) as file:
        for start in range(0, len(samples), BLOCK):
            file.write(samples[start : start + BLOCK])
    path.write_bytes(_with_fixed_serial(stream.getvalue()))


def _with_fixed_serial(stream: bytes) -> bytes:
    """Replaces the random serial number that libsndfile puts in each Ogg page, and updates the checksums."""
    pages = bytearray()
    while stream:
        header_size = 27 + stream[26]
        size = header_size + sum(stream[27:header_size])
        page, stream = bytearray(stream[:size]), stream[size:]
        page[14:18] = (1).to_bytes(4, "little")
        page[22:26] = bytes(4)
        page[22:26] = _checksum(page).to_bytes(4, "little")
        pages += page
    return bytes(pages)


def _checksum(page: bytearray) -> int:
    crc = 0
    for byte in page:
        crc ^= byte << 24
        for _ in range(8):
            crc = (crc << 1) ^ (0x1_04C1_1DB7 if crc >> 31 else 0)
    return crc
