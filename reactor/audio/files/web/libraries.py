"""stb_vorbis and libsoxr, which are compiled to WebAssembly as one library."""

import os
import weakref
from collections.abc import Iterator
from ctypes import CDLL, byref, c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p
from importlib import resources
from typing import Any

import numpy as np

from reactor.audio.files.decoding import CHUNK, AudioFile
from reactor.audio.format import Samples

_library = CDLL(str(resources.files("reactor_sound") / "libsound.so"))
_PADDING = 8_192
"""Frames of Vorbis's longest block, by which a stream's last page may claim more than it holds."""


def _function(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, name)
    function.restype, function.argtypes = result, arguments
    return function


_open = _function("stb_vorbis_open_filename", c_void_p, c_char_p, c_void_p, c_void_p)
_seek = _function("stb_vorbis_seek", c_int, c_void_p, c_uint)
_read = _function("stb_vorbis_get_samples_float_interleaved", c_int, c_void_p, c_int, c_void_p, c_int)
_close = _function("stb_vorbis_close", None, c_void_p)
_create = _function("soxr_create", c_void_p, c_double, c_double, c_uint, *[c_void_p] * 4)
_process = _function("soxr_process", c_char_p, c_void_p, c_void_p, c_size_t, c_void_p, c_void_p, c_size_t, c_void_p)
_delete = _function("soxr_delete", None, c_void_p)


def decode_vorbis(source: AudioFile, first: int) -> Iterator[Samples]:
    if first >= source.frames:
        return
    if not (decoder := _open(os.fsencode(source.path), None, None)):
        raise ValueError("it is damaged")
    try:
        if first and not _seek(decoder, first):
            raise ValueError("it is damaged")
        for left in range(source.frames - first, 0, -CHUNK):
            chunk = np.zeros((min(CHUNK, left), source.channels), np.float32)
            count = _read(decoder, source.channels, chunk.ctypes.data, chunk.size)
            if count < len(chunk) and left - count > _PADDING:
                raise ValueError("it is damaged, or cut short")
            yield chunk
    finally:
        _close(decoder)


class ResampleStream:
    """The part of `soxr.ResampleStream` that the mixer uses, with the same default quality."""

    def __init__(self, rate: float, new_rate: float, channels: int) -> None:
        self._soxr = _create(rate, new_rate, channels, None, None, None, None)
        if not self._soxr:
            raise MemoryError
        weakref.finalize(self, _delete, self._soxr)
        self._channels = channels

    def resample_chunk(self, chunk: Samples, last: bool = False) -> Samples:
        parts = self._process(np.ascontiguousarray(chunk)) + (self._process(None) if last else [])
        return np.concatenate(parts)

    def _process(self, chunk: Samples | None) -> list[Samples]:
        """Give soxr a chunk, or None for the end, and take all that it has ready."""
        given, count = (None, 0) if chunk is None else (chunk.ctypes.data, len(chunk))
        parts, made = [], c_size_t(2 * CHUNK)
        while made.value == 2 * CHUNK:
            out = np.empty((2 * CHUNK, self._channels), np.float32)
            if error := _process(self._soxr, given, count, None, out.ctypes.data, len(out), byref(made)):
                raise RuntimeError(error.decode())
            parts.append(out[: made.value])
            count = 0
        return parts
