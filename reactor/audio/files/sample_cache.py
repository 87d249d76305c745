"""Turning tracks into frames at the mixer's rate."""

import itertools
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import soxr

from reactor.audio.files.clip import AudioTrack
from reactor.audio.files.decoding import CHUNK, AudioFile, decode
from reactor.audio.format import RATE, Samples
from reactor.errors import AssetError

MOST_CACHED = 128_000_000
"""Bytes of samples: five and a half minutes of stereo. The least recently used are dropped first."""


class SampleCache:
    """Keeps short files decoded and resampled, and streams long ones. Chunks are frames by channels."""

    def __init__(self) -> None:
        self._samples: OrderedDict[tuple[AudioFile, str], Samples] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()  # a sound begins in one thread, and loops in another

    def preload(self, track: AudioTrack) -> None:
        """Do now the work that playing `track` would begin with."""
        if not track.body.streamed:
            next(self.chunks(track, 0))

    def chunks(self, track: AudioTrack, start: float) -> Iterator[Samples]:
        """The track from `start` seconds, without end if it loops."""
        body, intro, start = track.body, track.intro, track.folded(start)
        if intro is None and not body.streamed and not track.loop_from:
            loops = track.loop_from is not None
            samples = self._resampled(body, loops)
            yield samples[round(start * RATE) :]
            if loops:
                yield from itertools.repeat(_a_chunk_of(samples))
            return
        lead = 0.0 if intro is None else intro.seconds
        rest = self._body(track, round(max(0.0, start - lead) * body.rate))
        if intro is not None and start < lead:
            opening = (_widened(chunk, track) for chunk in self._native(intro, round(start * intro.rate)))
            if intro.rate == body.rate:  # one resampler for both, so that the seam is as smooth as in the files
                rest = itertools.chain(opening, rest)
            else:
                yield from _at_mixer_rate(opening, intro.rate, track.channels)
        yield from _at_mixer_rate(rest, body.rate, track.channels)

    def _body(self, track: AudioTrack, first: int) -> Iterator[Samples]:
        body, loop_from = track.body, track.loop_from
        for chunk in self._native(body, first):
            yield _widened(chunk, track)
        if loop_from is not None and (body.frames - loop_from) / body.rate <= 1:
            turn = _widened(np.concatenate(list(self._native(body, loop_from))), track)
            yield from itertools.cycle(_cut(_a_chunk_of(turn)))
        while loop_from is not None:
            for chunk in self._native(body, loop_from):
                yield _widened(chunk, track)

    def _native(self, source: AudioFile, first: int) -> Iterator[Samples]:
        return _decoded(source, first) if source.streamed else _cut(self._whole(source)[first:])

    def _whole(self, source: AudioFile) -> Samples:
        return self._cached(source, "native", lambda: _all_of(source))

    def _resampled(self, source: AudioFile, loops: bool) -> Samples:
        if source.rate == RATE:
            return self._whole(source)
        if loops:
            return self._cached(source, "loop", lambda: _one_turn(source))
        return self._cached(source, "once", lambda: soxr.resample(_all_of(source), source.rate, RATE))

    def _cached(self, source: AudioFile, form: str, make: Callable[[], Samples]) -> Samples:
        key = source, form
        with self._lock:
            if key in self._samples:
                self._samples.move_to_end(key)
                return self._samples[key]
        samples = make().copy("F")  # channel by channel, as a `SampleReader` reads it
        with self._lock:
            self._size += 0 if key in self._samples else samples.nbytes
            self._samples[key] = samples
            while self._size > MOST_CACHED:
                self._size -= self._samples.popitem(last=False)[1].nbytes
        return samples


def _all_of(source: AudioFile) -> Samples:
    return np.concatenate(list(_decoded(source, 0)))


def _one_turn(source: AudioFile) -> Samples:
    """One turn of a loop at the mixer's rate, in whole frames. It is the middle one of several, so it has no edges."""
    length, side = max(1, round(source.seconds * RATE)), 1 + 1_024 // source.frames
    turns: Samples = soxr.resample(np.tile(_all_of(source), (2 * side + 1, 1)), source.frames, length)
    return turns[side * length : (side + 1) * length]


def _decoded(source: AudioFile, first: int) -> Iterator[Samples]:
    try:
        yield from decode(source, first)
    except (OSError, ValueError) as error:
        raise AssetError(f'cannot read the sound "{source.path}": {error}. Export or copy it again.') from None


def _cut(samples: Samples) -> Iterator[Samples]:
    return (samples[first : first + 2 * CHUNK] for first in range(0, len(samples), 2 * CHUNK))


def _a_chunk_of(turn: Samples) -> Samples:
    """Enough turns of a loop to be worth fetching."""
    return turn if len(turn) >= CHUNK else np.tile(turn, (CHUNK // len(turn), 1))


def _widened(chunk: Samples, track: AudioTrack) -> Samples:
    return chunk if chunk.shape[1] == track.channels else np.repeat(chunk, 2, axis=1)


def _at_mixer_rate(chunks: Iterable[Samples], rate: int, channels: int) -> Iterator[Samples]:
    if rate == RATE:
        yield from chunks
        return
    resampler = soxr.ResampleStream(rate, RATE, channels)
    for chunk in chunks:
        yield resampler.resample_chunk(chunk)
    yield resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True)
