"""Fitting the mix to a device's rate and channels."""

from collections.abc import Callable

import numpy as np
import soxr

from reactor.audio.format import RATE, Samples


class FormatConverter:
    """Hands out the blocks that `mix` makes, in any number of frames at a time. It starts in the mix's own format."""

    def __init__(self, mix: Callable[[], Samples]) -> None:
        self._mix = mix
        self._rate: float = RATE
        self._channels = 2
        self._resampler: soxr.ResampleStream | None = None
        self._unplayed: Samples = np.empty((0, 2), np.float32)

    def set_format(self, rate: float, channels: int) -> None:
        if (rate, channels) != (self._rate, self._channels):
            self._rate, self._channels = rate, channels
            # The higher qualities take up to 30 ms of the mix at a time, which would make sounds start unevenly.
            self._resampler = None if rate == RATE else soxr.ResampleStream(RATE, rate, channels, quality="LQ")
            self._unplayed = np.empty((0, channels), np.float32)

    def fill(self, out: Samples) -> None:
        while len(self._unplayed) < len(out):
            self._unplayed = np.concatenate([self._unplayed, self._next_block()])
        out[:], self._unplayed = self._unplayed[: len(out)], self._unplayed[len(out) :]

    def _next_block(self) -> Samples:
        block = self._mix()
        if self._channels == 1:
            block = block.mean(axis=1, keepdims=True)
        return block if self._resampler is None else self._resampler.resample_chunk(block)
