"""Resampling by a cubic through the four nearest frames. It has no filter, and so suits small steps."""

import numpy as np

from reactor.audio.format import Samples

# A place is a whole number: the frame, then which of the phases between two frames it is at, then finer bits.
_PHASE_BITS, _FINE_BITS = 11, 25
_PHASES, _ONE = 1 << _PHASE_BITS, 1 << _PHASE_BITS + _FINE_BITS
_FOUR_WEIGHTS = np.vander(np.arange(_PHASES) / _PHASES, 4) @ np.linalg.inv(np.vander([-1, 0, 1, 2]))
# Four numbers count as one item, since numpy gathers 16 bytes as fast as 4.
_WEIGHTS = _FOUR_WEIGHTS.astype(np.float32).view(np.complex128).ravel()


class Cubic:
    """Makes frames that are `step` apart."""

    def __init__(self, step: float) -> None:
        self._step = round(step * _ONE)

    def ahead(self, count: int) -> int:
        """The most frames that are read to make `count`, counted from the frame at the first place."""
        return (count - 1) * self._step // _ONE + 5

    def resample(self, frames: Samples, place: float, count: int) -> Samples:
        """`count` frames from the index `place` on. Channels by frames, in and out, and `frames` is contiguous."""
        first = int(place)
        start = round((place - first + 0.5 / _PHASES) * _ONE)
        phase = np.arange(start, start + count * self._step, self._step, dtype=np.int64)
        phase >>= _FINE_BITS
        index = phase >> _PHASE_BITS
        phase &= _PHASES - 1
        fours = np.ndarray((len(frames), self.ahead(count) - 2), np.complex128, frames, 4 * first - 4, frames.strides)
        terms = fours.take(index, axis=1, mode="wrap").view(np.float32)
        terms *= _WEIGHTS.take(phase, mode="wrap").view(np.float32)
        halves = terms.view(np.complex64)
        pairs = halves[:, ::2] + halves[:, 1::2]
        made: Samples = pairs.real + pairs.imag
        return made
