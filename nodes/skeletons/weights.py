"""How much each bone has to say in the place of each vertex: a row for each vertex, which adds up to 1."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from reactor import not_negative
from render import Floats

LEAST_SHARE = 0.01
"""A bone whose pull on a vertex is less than this part of the nearest bone's has none."""


def checked_names(names: Iterable[str], name: str) -> tuple[str, ...]:
    listed = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (names,)
    if not listed or not all(isinstance(each, str) for each in listed):
        raise TypeError(f'{name} must be the names of bones, such as ("Thigh", "Shin"), not {names!r}')
    return tuple(dict.fromkeys(listed))


def checked_weights(weights: Mapping[str, Sequence[float]], name: str) -> dict[str, tuple[float, ...]]:
    is_table = isinstance(weights, Mapping) and all(isinstance(each, Iterable) for each in weights.values())
    if not is_table or not weights:
        raise TypeError(f'{name} has a list for each bone\'s name, as in {{"Thigh": [1, 1, 0], "Shin": [0, 0, 1]}}')
    return {
        bone: tuple(float(not_negative(weight, f'a weight of "{bone}"')) for weight in weights[bone])
        for bone in checked_names(weights, f"the keys of {name}")
    }


def given_weights(weights: Mapping[str, Sequence[float]], count: int, who: str) -> Floats:
    for bone, column in weights.items():
        if len(column) != count:
            raise ValueError(f'{who} has {count} vertices, and {len(column)} weights for "{bone}"')
    table = np.array([*weights.values()], float).T
    if (loose := np.flatnonzero(~table.any(axis=1))).size:
        raise ValueError(f"vertex {loose[0]} of {who} has no weight for any bone")
    return _normalised(table)


def weights_by_distance(points: Floats, segments: Floats) -> Floats:
    """A bone's pull falls with the fourth power of the distance, so a joint bends over about the limb's width."""
    (start_x, end_x), (start_y, end_y) = segments.T
    along_x, along_y, x, y = end_x - start_x, end_y - start_y, points[:, :1] - start_x, points[:, 1:] - start_y
    part = ((x * along_x + y * along_y) / np.maximum(along_x * along_x + along_y * along_y, 1e-12)).clip(0, 1)
    x, y = x - part * along_x, y - part * along_y
    squares = x * x + y * y + 1e-12
    nearness = squares.min(axis=1, keepdims=True) / squares
    return _normalised(np.maximum(nearness * nearness - LEAST_SHARE, 0))


def _normalised(table: Floats) -> Floats:
    """`cumsum` adds in one order on every platform, as `sum` need not."""
    totals: Floats = table.cumsum(axis=1)[:, -1:]
    return table / totals
