"""What reads and resamples sound files on this platform."""

import sys
from collections.abc import Iterable, Iterator

import numpy as np

from reactor.audio.format import Samples

if sys.platform == "emscripten":
    from reactor.audio.files.web.reading import decode, examine
else:
    from reactor.audio.files.decoding import decode, examine

__all__ = ["decode", "examine", "resampled"]


def resampled(chunks: Iterable[Samples], rate: int, new_rate: int, channels: int) -> Iterator[Samples]:
    """The same sound at another rate, a chunk at a time."""
    if rate == new_rate:
        yield from chunks
        return
    if sys.platform == "emscripten":  # only a mixer needs either library
        from reactor.audio.files.web.libraries import ResampleStream
    else:
        from soxr import ResampleStream
    resampler = ResampleStream(rate, new_rate, channels)
    for chunk in chunks:
        yield resampler.resample_chunk(chunk)
    yield resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True)
