"""Checking the length of a WAV file, of which libsndfile plays whatever is left, and supplying one that is missing."""

import struct
from collections.abc import Iterator
from typing import Literal

from reactor.audio.files.containers import mp3
from reactor.audio.files.containers.view import CUT_SHORT, FileBytes, FileView

_UNCOMPRESSED = {0x01, 0x03, 0x06, 0x07}  # integers, floats, A-law and mu-law
_COMPRESSED = {0x02, 0x11, 0x31, 0x38, 0x40}  # ADPCM of four kinds, and GSM
_MP3, _EXTENSIBLE = 0x55, 0xFFFE
_NAMES = {0x20: "Yamaha ADPCM", 0x50: "MP2", 0xFF: "AAC", 0x161: "WMA", 0x2000: "AC-3", 0x2001: "DTS"}
_LARGEST = 0xFFFF_FFFF
PLACEHOLDERS_FROM = 0x7FFF_0000
"""A program that writes to a pipe claims this size or more."""
_SLACK = 2_304
"""Bytes by which a size may be too large. Some programs count the header in."""


def streams(data: FileBytes, first: int) -> Iterator[FileView | None]:
    riff = data[first : first + 8]
    order: Literal["big", "little"] = "big" if riff.startswith(b"RIFX") else "little"
    chunks, start, size = chunks_of(data, first + 12, order)
    layout, present = chunks.get(b"fmt ", b""), data.size - start
    codec = codec_of(layout, order)
    if codec and codec not in {*_UNCOMPRESSED, *_COMPRESSED, _MP3}:
        name = _NAMES.get(codec, f"the codec {codec:#06x}")
        raise ValueError(f"it is a WAV file that is compressed with {name}, which cannot be played")
    if b"ds64" in chunks:
        size = int.from_bytes(chunks[b"ds64"][8:16], order)
    if size > present + _SLACK and (b"ds64" in chunks or size < PLACEHOLDERS_FROM):
        raise ValueError(CUT_SHORT)
    only_chunks_follow = first + 8 + int.from_bytes(riff[4:], order) == data.size
    is_unsized = (size == 0 and not only_chunks_follow) or size == _LARGEST < present
    if codec == _MP3:
        yield from mp3.streams(data, start, data.size if is_unsized else min(start + size, data.size))
    elif is_unsized and codec in _UNCOMPRESSED and order == "little":
        yield data.view_from(start, _rf64_head(layout, present))
    else:
        yield data.view_from(first)


def codec_of(layout: bytes, order: Literal["big", "little"]) -> int:
    """The number of the codec that a format chunk names."""
    codec = int.from_bytes(layout[:2], order)
    return int.from_bytes(layout[24:26], order) if codec == _EXTENSIBLE else codec


def chunks_of(data: FileBytes, place: int, order: Literal["big", "little"]) -> tuple[dict[bytes, bytes], int, int]:
    """The chunks that describe the samples, the byte at which the samples begin, and the size that they claim."""
    chunks: dict[bytes, bytes] = {}
    while len(header := data[place : place + 8]) == 8:
        name, size, place = header[:4], int.from_bytes(header[4:], order), place + 8
        if name == b"data":
            return chunks, place, size
        if not all(32 <= letter < 127 for letter in name):
            raise ValueError("it is damaged: its header does not lead to its samples")
        if name in (b"fmt ", b"ds64"):
            chunks[name] = data[place : place + min(size, 40)]
        place += size
        place += size % 2 and data[place : place + 1] == b"\0"  # some programs leave the padding out
    raise ValueError(CUT_SHORT)


def _rf64_head(layout: bytes, size: int) -> bytes:
    """The header for `size` bytes of samples, in the form of WAV that has room for any size."""
    rest = b"fmt " + struct.pack("<I", len(layout)) + layout + b"data" + struct.pack("<I", _LARGEST)
    return struct.pack("<4sI8sIQQQI", b"RF64", _LARGEST, b"WAVEds64", 28, 40 + len(rest) + size, size, 0, 0) + rest
