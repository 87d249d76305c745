"""Directions for a crowd."""

import numpy as np
from librt.vecs import vec
from numpy.typing import ArrayLike, NDArray

from physics.paths.flow import Flow
from reactor import Pair, Vector, pair


class FlowField:
    """The way from everywhere to the cheapest goal, on the grid as it was when the field was asked for."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    def direction(self, point: Pair) -> Vector:
        """The way to go from a point. It has length 1, or is (0, 0) on a goal and wherever no way leads to one."""
        return Vector(*self._flow.direction(*pair(point, "the point")))

    def cost(self, point: Pair) -> float:
        """The cost from the point's cell to the goal's, or `math.inf` if there is no way."""
        return self._flow.cost(*pair(point, "the point"))

    def directions(self, points: ArrayLike) -> NDArray[np.float64]:
        """For an array of n by 2 coordinates, the n by 2 directions."""
        return _array(self._flow.directions(_flat(points))).reshape(-1, 2)

    def costs(self, points: ArrayLike) -> NDArray[np.float64]:
        return _array(self._flow.costs(_flat(points)))


def point_array(points: object, what: str) -> NDArray[np.float64]:
    """Points as n by 2 finite numbers. One pair alone counts as one point."""
    try:
        array = np.asarray(points, float)
    except (TypeError, ValueError):
        raise TypeError(f"{what} must be pairs of numbers, such as [(10, 20), (30, 40)], not {points!r}") from None
    if array.size and (array.ndim > 2 or array.shape[-1:] != (2,)):
        raise ValueError(f"{what} must be an array of n by 2 numbers, but its shape is {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{what} must be finite")
    return array.reshape(-1, 2)


def _flat(points: ArrayLike) -> vec[float]:
    return vec[float](point_array(points, "the points").ravel())


def _array(values: vec[float]) -> NDArray[np.float64]:
    return np.array(memoryview(values), float)
