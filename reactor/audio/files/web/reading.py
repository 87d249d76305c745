"""Reading uncompressed WAV, and Ogg Vorbis that is one stream from sample 0. Their headers give their lengths."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reactor.audio.files.containers import wav
from reactor.audio.files.containers.ogg_pages import VORBIS, pages
from reactor.audio.files.containers.view import CUT_SHORT, FileBytes
from reactor.audio.files.decoding import CHUNK, AudioFile, check_limits
from reactor.audio.format import Samples

_INTEGERS, _FLOATS = 1, 3
_WIDTHS = {_INTEGERS: (1, 2, 3, 4), _FLOATS: (4, 8)}
_UNREADABLE = "it is damaged, or was not converted by packing: a browser reads only uncompressed WAV and Ogg Vorbis"


class _Layout(NamedTuple):
    rate: int
    channels: int
    frames: int
    codec: int | None = None
    """Of a WAV file, as are the bytes of a sample and the place of the first."""
    width: int = 0
    start: int = 0


def examine(path: Path) -> AudioFile:
    """Nothing is decoded, since packing has checked the file. A bad file raises `ValueError`."""
    layout = _layout(path)
    source = AudioFile(path, path.stat().st_mtime_ns, layout.rate, layout.channels, layout.frames, ())
    check_limits(source)
    return source


def decode(source: AudioFile, first: int) -> Iterator[Samples]:
    """Exactly the frames from `first` to the end, in chunks of frames by channels."""
    with source.path.open("rb") as file:
        if file.read(4) == b"OggS":
            from reactor.audio.files.web.libraries import decode_vorbis

            yield from decode_vorbis(source, first)
            return
        layout = _wav_layout(FileBytes(file))
        if layout[:3] != (source.rate, source.channels, source.frames):
            raise ValueError("it has changed since it was loaded")
        frame_size = layout.width * layout.channels
        file.seek(layout.start + first * frame_size)
        for left in range(layout.frames - first, 0, -CHUNK):
            yield _as_floats(file.read(min(CHUNK, left) * frame_size), layout).reshape(-1, layout.channels)


def _layout(path: Path) -> _Layout:
    with path.open("rb") as file:
        data = FileBytes(file)
        return _vorbis_layout(data) if data[0:4] == b"OggS" else _wav_layout(data)


def _vorbis_layout(data: FileBytes) -> _Layout:
    found = pages(data, 0)
    first = last = next(found)
    header = data[first.body : first.end]
    for page in found:
        if (page.serial, page.first) != (first.serial, last.end):
            raise ValueError(_UNREADABLE)
        last = page
    if not header.startswith(VORBIS) or len(header) < 16 or last.end != data.size:
        raise ValueError(_UNREADABLE)
    channels, rate = struct.unpack_from("<BI", header, 11)
    return _Layout(rate, channels, max(0, last.granule))


def _wav_layout(data: FileBytes) -> _Layout:
    if (data[0:4], data[8:12]) != (b"RIFF", b"WAVE"):
        raise ValueError(_UNREADABLE)
    chunks, start, size = wav.chunks_of(data, 12, "little")
    form = chunks.get(b"fmt ", b"").ljust(16, b"\0")
    channels, rate, frame_size, bits = struct.unpack_from("<2xHI4xHH", form)
    codec, width = wav.codec_of(form, "little"), bits // 8
    if width not in _WIDTHS.get(codec, ()) or not frame_size or 8 * frame_size != bits * channels:
        raise ValueError(_UNREADABLE)
    if start + size > data.size:
        raise ValueError(CUT_SHORT)
    return _Layout(rate, channels, size // frame_size, codec, width, start)


def _as_floats(data: bytes, layout: _Layout) -> Samples:
    if layout.codec == _FLOATS:
        samples = np.frombuffer(data, f"<f{layout.width}").astype(np.float32)
        if not np.isfinite(samples).all():
            raise ValueError("it holds samples that are not numbers")
        return samples
    wide = np.zeros((len(data) // layout.width, 4), np.uint8)
    wide[:, -layout.width :] = np.frombuffer(data, np.uint8).reshape(-1, layout.width)
    if layout.width == 1:  # which alone has no sign
        wide[:, -1] ^= 0x80
    return wide.view("<i4").ravel().astype(np.float32) * np.float32(2**-31)
