"""Arrays of quads, one to a row, in the layout that `tree/layout.py` describes."""

from typing import Any, Literal, cast

import numpy as np
from librt.vecs import vec
from numpy.typing import NDArray

from render.tree.layout import LINEAR, MIPMAP, NEAREST

Floats = NDArray[np.float64]
Filter = Literal["linear", "nearest", "mipmap"]
FILTERS = {"linear": LINEAR, "nearest": NEAREST, "mipmap": MIPMAP}


def quad_rows(*columns: Any) -> Floats:
    """Quads from sixteen columns, each a number or an array."""
    return np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, columns))).astype(np.float64, copy=False)


def as_vec(values: NDArray[Any]) -> vec[float]:
    """A flat copy, for compiled code."""
    return vec[float](np.ascontiguousarray(values, np.float64).ravel())


def as_array(values: vec[float]) -> Floats:
    """A read-only array that shares the numbers."""
    return np.frombuffer(cast(bytes, values))
