"""Mixing steady voices ahead, since Python's time for each voice in each block outweighs the arithmetic."""

import numpy as np

from reactor.audio.format import BLOCK, Samples
from reactor.audio.mixing.sample_reader import SampleReader

AHEAD = 20 * BLOCK


class Premix:
    """The sum of some readers' next frames. The readers stand still until the sum is used up, or dissolved."""

    def __init__(self, readers: dict[SampleReader, float], weights: list[float]) -> None:
        """`readers` has the step of each. `weights` has the gains to the left and right of each of their channels."""
        rows = np.concatenate([reader.peek(AHEAD, step) for reader, step in readers.items()])
        self._samples = np.array(weights, np.float32).reshape(-1, 2).T @ rows
        self.readers = readers
        self._used = 0

    def add_to(self, out: Samples) -> None:
        first, self._used = self._used, self._used + out.shape[1]
        out += self._samples[:, first : self._used]
        if self._used == AHEAD:
            self.dissolve()

    def dissolve(self) -> None:
        """Move the readers past what has been heard, and let go of them."""
        for reader, step in self.readers.items():
            reader.read(self._used, step)
        self.readers = {}
