"""The sample format of the mix."""

import numpy as np
from numpy.typing import NDArray

RATE = 48_000
"""Frames a second, in the mixer and its outputs."""
BLOCK = 480
"""Frames that are mixed at a time."""

Samples = NDArray[np.float32]
