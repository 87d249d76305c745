"""Turning tracks into frames at the mixer's rate."""

import itertools
import threading
from collections import OrderedDict
from collections.abc import Generator, Iterator
from typing import Literal, cast

import numpy as np

from reactor.audio.files.clip import AudioTrack
from reactor.audio.files.codecs import decode, resampled
from reactor.audio.files.decoding import CHUNK, AudioFile
from reactor.audio.format import RATE, Samples
from reactor.errors import AssetError

MOST_CACHED = 128_000_000
"""Bytes of samples: five and a half minutes of stereo. The least recently used are dropped first."""

_Form = Literal["native", "once", "loop"]
"""How a file is kept: at its own rate, or at the mixer's to be played once or in a loop."""


class SampleCache:
    """Keeps short files decoded and resampled, and streams long ones. Chunks are frames by channels."""

    def __init__(self) -> None:
        self._samples: OrderedDict[tuple[AudioFile, _Form], Samples] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()  # a sound begins in one thread, and loops in another

    def loading(self, track: AudioTrack) -> Iterator[None]:
        """Decode and keep the short files of a track, a chunk in each step."""
        form = _form_of(track)
        for source in track.intro, track.body:
            if source is not None and not source.streamed:
                yield from self._loading(source, form or "native")

    def chunks(self, track: AudioTrack, start: float) -> Iterator[Samples]:
        """The track from `start` seconds, without end if it loops."""
        body, intro, start = track.body, track.intro, track.folded(start)
        if (form := _form_of(track)) is not None:
            samples = self._whole(body, form)
            yield samples[round(start * RATE) :]
            if track.loop_from is not None:
                yield from itertools.repeat(_a_chunk_of(samples))
            return
        lead = 0.0 if intro is None else intro.seconds
        rest = self._body(track, round(max(0.0, start - lead) * body.rate))
        if intro is not None and start < lead:
            opening = (_widened(chunk, track) for chunk in self._native(intro, round(start * intro.rate)))
            if intro.rate == body.rate:  # one resampler for both, so that the seam is as smooth as in the files
                rest = itertools.chain(opening, rest)
            else:
                yield from resampled(opening, intro.rate, RATE, track.channels)
        yield from resampled(rest, body.rate, RATE, track.channels)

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
        return _decoded(source, first) if source.streamed else _cut(self._whole(source, "native")[first:])

    def _whole(self, source: AudioFile, form: _Form) -> Samples:
        steps = self._loading(source, form)
        while True:
            try:
                next(steps)
            except StopIteration as end:
                return cast(Samples, end.value)

    def _loading(self, source: AudioFile, form: _Form) -> Generator[None, None, Samples]:
        key = source, form
        with self._lock:
            if key in self._samples:
                self._samples.move_to_end(key)
                return self._samples[key]
        chunks = _decoded(source, 0)
        if form != "native":
            chunks = _one_turn(source) if form == "loop" else resampled(chunks, source.rate, RATE, source.channels)
        parts = []
        for chunk in chunks:
            parts.append(chunk)
            yield
        samples = np.concatenate(parts).copy("F")  # channel by channel, as a `SampleReader` reads it
        with self._lock:
            self._size += 0 if key in self._samples else samples.nbytes
            self._samples[key] = samples
            while self._size > MOST_CACHED:
                self._size -= self._samples.popitem(last=False)[1].nbytes
        return samples


def _form_of(track: AudioTrack) -> _Form | None:
    """The form in which the whole of a track is kept, or None if it is resampled as it plays."""
    if track.intro is not None or track.body.streamed or track.loop_from:
        return None
    return "native" if track.body.rate == RATE else "once" if track.loop_from is None else "loop"


def _one_turn(source: AudioFile) -> Iterator[Samples]:
    """One turn of a loop at the mixer's rate, in whole frames. It is one from among many, so it has no edges."""
    length, side = max(1, round(source.seconds * RATE)), 1 + 1_024 // source.frames
    place = -side * length
    for chunk in resampled(itertools.cycle(_decoded(source, 0)), source.frames, length, source.channels):
        yield chunk[max(0, -place) : length - place]
        if (place := place + len(chunk)) >= length:
            return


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
