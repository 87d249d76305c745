"""Stand-ins for numpy's functions whose results differ between platforms, for arrays that can reach a game's state."""

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from exactmath import sincos
from render.quads import Floats


def lengths(x: Floats, y: Floats) -> Floats:
    return np.sqrt(x * x + y * y)


def sines_and_cosines(angles: ArrayLike) -> tuple[Any, Any]:
    """Two arrays, or two floats for a single angle. Both are NaN for an angle that is not finite."""
    given = np.asarray(angles, float)
    if not given.ndim:
        return sincos(math.nan if math.isinf(given) else float(given))
    pairs = map(sincos, np.where(np.isinf(given), np.nan, given).ravel().tolist())
    both = np.fromiter(itertools.chain.from_iterable(pairs), float, 2 * given.size).reshape(*given.shape, 2)
    return both[..., 0], both[..., 1]
