"""Band-limited resampling at any step above 1, as one product of matrices.

A windowed sinc weighs the frames round each new one, and is widened by the step so that nothing aliases. numpy is too
slow to look its weights up frame by frame, and soxr's variable rate takes six times as long as this. So new frames are
made in short groups. A group's weights depend only on its phase, which is how far past a frame it begins, and they are
fitted with a parabola in that. One product then gives the parabola's three terms for all groups.
"""

import math

import numpy as np

from reactor.audio.format import Samples

_LOBES = 5
"""Lobes of the sinc on each side."""
_WIDEST = 16
"""The largest step for which the sinc is widened."""
REACH = _LOBES * _WIDEST
"""The most frames before a place that have a weight."""
_LARGEST_PRODUCT = 500_000
"""The most multiplications in one product. For more, OpenBLAS wakes threads, which then spin."""

_DISTANCES = np.linspace(-_LOBES, _LOBES, 1_025)
_WEIGHTS = np.sinc(_DISTANCES) * np.kaiser(len(_DISTANCES), 6.2)
_PHASES = np.array([0.5 - 0.75**0.5 / 2, 0.5, 0.5 + 0.75**0.5 / 2])  # Chebyshev's nodes, for the least error
_TO_TERMS = np.linalg.inv(np.vander(_PHASES, increasing=True))


class Sinc:
    """Makes frames that are `step` apart."""

    def __init__(self, step: float) -> None:
        width = min(step, _WIDEST)
        self._group = 1 if step > _WIDEST else 8
        self._stride = self._group * step
        self._before = math.ceil(_LOBES * width) - 1
        self._span = self._before + math.ceil(1 + self._stride - step + _LOBES * width)
        self._item = np.dtype((np.void, 4 * self._span))
        places = _PHASES[:, None] + np.arange(self._group) * step
        distances = (np.arange(-self._before, self._span - self._before) - places[..., None]) / width
        weights = np.interp(distances, _DISTANCES, _WEIGHTS)
        weights /= weights.sum(axis=2, keepdims=True)
        self._matrix = (_TO_TERMS @ weights.reshape(3, -1)).astype(np.float32).reshape(-1, self._span)

    def ahead(self, count: int) -> int:
        """The most frames that are read to make `count`, counted from the frame at the first place."""
        return math.ceil((count - 1) // self._group * self._stride) + 1 + self._span - self._before

    def resample(self, frames: Samples, place: float, count: int) -> Samples:
        """`count` frames from the index `place` on. Channels by frames, in and out, and `frames` is contiguous."""
        (channels, length), groups, first = frames.shape, -(-count // self._group), place - self._before
        places = np.arange(first, first + (groups - 0.5) * self._stride, self._stride)
        starts = places.astype(np.intp)
        places -= starts
        powers = np.empty((3, groups), np.float32)
        powers[0], powers[1] = 1, places
        np.square(powers[1], powers[2])
        # The frames that a group reads count as one item, which numpy gathers three times as fast as a row.
        spans = np.ndarray(frames.size - self._span + 1, self._item, frames, 0, 4)
        rows = spans[starts if channels == 1 else np.concatenate([starts, starts + length])].view(np.float32)
        columns, terms = (
            rows.reshape(channels, groups, -1).mT,
            np.empty((channels, 3 * self._group, groups), np.float32),
        )
        most = _LARGEST_PRODUCT // self._matrix.size
        for group in range(0, groups, most):
            np.matmul(self._matrix, columns[..., group : group + most], terms[..., group : group + most])
        made: Samples = np.einsum("ctfg,tg->cfg", terms.reshape(channels, 3, -1, groups), powers)
        return made.mT.reshape(channels, -1)[:, :count]
