"""Reading a track at any pace."""

import functools
import math
from collections.abc import Iterator

import numpy as np

from reactor.audio.files.decoding import CHUNK
from reactor.audio.format import BLOCK, Samples
from reactor.audio.mixing.cubic import Cubic
from reactor.audio.mixing.ramp import CHANGE
from reactor.audio.mixing.sinc import REACH, Sinc

_LONGEST_RUN = 10 * BLOCK
"""The most frames that are made before they are asked for."""
_LONGEST_READ = 40 * BLOCK
"""The most frames of the track that are read for one run."""
_FILTERED_FROM = 1.25
"""Up to this step, all that can be heard in a file is still below half of the rate, and so cannot alias."""


class SampleReader:
    """A window that moves along a stream of chunks. It returns channels by frames, and silence past the end."""

    def __init__(self, chunks: Iterator[Samples], channels: int) -> None:
        self.cursor = 0.0
        self.length = math.inf
        """The track's length in frames, once its end has been seen."""
        self._chunks = chunks
        self._mark: float | None = None
        self._window = np.zeros((channels, REACH), np.float32)
        self._first, self._end = -REACH, 0
        self._chunk, self._chunk_first, self._chunk_end = self._window, self._first, self._end  # the latest
        # Frames that were resampled ahead, because numpy is slow on few: their step, and how many have been used.
        self._run, self._run_step, self._used = self._window, 1.0, 0
        self._fetch(1)

    def mark(self) -> None:
        """Keep the frames from the present place on, so that `unmark` can go back to them."""
        self._mark = self.cursor

    def unmark(self, *, go_back: bool) -> None:
        if go_back and self._mark is not None:
            self.cursor, self._run_step = self._mark, 1.0
        self._mark = None

    def peek(self, count: int, step: float) -> Samples:
        """The next `count` frames, `step` apart."""
        if step == 1:
            self.cursor = first = round(self.cursor)
            end = first + count
            if end >= self._end:  # one frame further, to see the end in time
                self._fetch(end + 1)
            return self._window[:, first - self._first : end - self._first]
        if step != self._run_step:  # if it is a change, a tween may make the next in a tick
            self._run, self._used = self._resample(self.cursor, step, count, CHANGE if self.cursor else 5 * BLOCK), 0
            self._run_step = step
        elif (left := self._run.shape[1] - self._used) < count:
            wanted = min(4 * self._run.shape[1], _LONGEST_RUN) - left
            more = self._resample(self.cursor + left * step, step, count - left, wanted)
            self._run, self._used = np.concatenate([self._run[:, self._used :], more], axis=1) if left else more, 0
        return self._run[:, self._used : self._used + count]

    def read(self, count: int, step: float) -> Samples:
        """As `peek`, and move past the frames."""
        frames = self.peek(count, step)
        self.cursor += count * step
        self._used += count
        self._run_step = step
        return frames

    def can_foresee(self, count: int, step: float) -> bool:
        """Whether `count` frames can be read in one go, and the track goes on after them."""
        if count * step > _LONGEST_READ:
            return False
        end = math.ceil(self.cursor + count * step) + 1
        if self._end <= end < self.length:
            self._fetch(end + 1)
        return end < self.length

    def skip(self, count: int, step: float) -> None:
        self.cursor, self._run_step = self.cursor + count * step, 1.0
        if self.cursor > self._end:
            self._fetch(math.ceil(self.cursor))

    def _resample(self, place: float, step: float, needed: int, wanted: int) -> Samples:
        resampler, count = _resampler(step), max(needed, min(wanted, int(_LONGEST_READ / step)))
        if (end := int(place) + resampler.ahead(count)) > self._end:
            self._fetch(end)
        count = max(needed, int(min(count, (self.length - place) / step + BLOCK)))
        return resampler.resample(self._window, place - self._first, count)

    def _fetch(self, end: int) -> None:
        keep = min(int(self.cursor if self._mark is None else self._mark) - REACH, self._end)
        if self._chunk_first <= keep and end <= self._chunk_end and self._chunk.flags.c_contiguous:  # a whole file
            self._window, self._first, self._end = self._chunk, self._chunk_first, self._chunk_end
            return
        parts = [self._window[:, keep - self._first :]]
        while self._end < end:
            if self._end == self._chunk_end:
                self._next_chunk(end)
            last = min(max(end, self._end + CHUNK), self._chunk_end)
            parts.append(self._chunk[:, self._end - self._chunk_first : last - self._chunk_first])
            self._end = last
        self._window = np.concatenate(parts, axis=1, out=np.empty((len(self._window), self._end - keep), np.float32))
        self._first = keep

    def _next_chunk(self, end: int) -> None:
        if (chunk := next(self._chunks, None)) is None:
            self.length = min(self.length, self._end)
            chunk = np.zeros((end - self._end, len(self._window)), np.float32)
        self._chunk, self._chunk_first, self._chunk_end = chunk.T, self._end, self._end + len(chunk)


@functools.lru_cache(maxsize=128)
def _resampler(step: float) -> Cubic | Sinc:
    return Sinc(step) if step > _FILTERED_FROM else Cubic(step)
