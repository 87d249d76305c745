"""A stable bucket sort of numbers, which takes linear time for keys that are spread out, as places on a map are."""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

_FEW: Final = 12
"""So many keys are left to an insertion sort."""


def sort_by_key(keys: vec[float], values: vec[i64]) -> None:
    """Sort the keys in place, and the values along with them."""
    _sort_roughly(keys, values, 0, len(keys))
    for index in range(1, len(keys)):
        key, value, at = keys[index], values[index], index
        while at > 0 and keys[at - 1] > key:
            keys[at], values[at] = keys[at - 1], values[at - 1]
            at -= 1
        keys[at], values[at] = key, value


def _sort_roughly(keys: vec[float], values: vec[i64], first: i64, end: i64) -> None:
    """Leave each key of a range within a few places of its own."""
    least, most, count = math.inf, -math.inf, end - first
    for index in range(first, end):
        least, most = min(least, keys[index]), max(most, keys[index])
    if count <= _FEW or not 1e-290 < most - least < math.inf:
        return
    old_keys, old_values, rate = keys[first:end], values[first:end], float(count - 1) / (most - least)
    buckets, ends = vec[i64]([0] * count), vec[i64]([0] * (count + 1))
    for index in range(count):
        place = (old_keys[index] - least) * rate
        bucket: i64 = i64(place) if place > 0.0 else 0
        buckets[index] = bucket
        ends[bucket + 1] += 1
    for bucket in range(count):
        ends[bucket + 1] += ends[bucket]
    for index in range(count):  # this moves each entry of `ends` from its bucket's start to its end
        at = first + ends[buckets[index]]
        keys[at], values[at] = old_keys[index], old_values[index]
        ends[buckets[index]] += 1
    start: i64 = 0
    for bucket in range(count):
        if ends[bucket] - start > _FEW:
            _sort_roughly(keys, values, first + start, first + ends[bucket])
        start = ends[bucket]
