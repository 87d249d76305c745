"""Finds the circles that are near a box.

It is a hierarchy of hashed grids, as the world's broad phase is. That one follows single boxes as they move. This one
is sorted afresh for each use, which puts the circles of a row of cells side by side and makes a search much quicker.
"""

from math import inf
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from physics.broad_phase.grid import MIDDLE_CELL, ROW_SHARE

CELL_IN_RADII: Final = 5.0
# A cell is this many times as high as it is wide. A search pays for each row, and nothing for a column.
NARROWNESS: Final = 6.0
SMALLEST_CELL: Final = 1e-3
# Each level's cells are this many times as large as the last's. A circle is on the first with cells as high as it is.
GROWTH: Final = 4.0
LEVELS: Final = 32


class CircleGrid:
    """Call `reset`, write the circles, and `sort`. A circle's key is its number."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.cell_size = 1.0
        # The box round all circles.
        self.left = self.top = inf
        self.right = self.bottom = -inf
        self.found = vec[i64]()
        # In the order of the buckets: each circle's key, its level and row as one number, and its x, y and radius.
        self.keys = vec[i64]()
        self._tags = vec[i64]()
        self._sorted = vec[float]()
        # By key: its x, y and radius, and its bucket and tag.
        self._circles = vec[float]()
        self._places = vec[i64]()
        self._starts = vec[i64]([0, 0])
        self._is_sorted = False
        self._stride: i64 = 1
        self._levels: i64 = 0
        self._largest = vec[float]([-1.0] * LEVELS)

    def reset(self, count: i64) -> vec[float]:
        """Return the place for the x, y and radius of each circle."""
        self.count, self._is_sorted = count, False
        if len(self.keys) <= count:
            room = 2 * count + 1
            self.keys, self._tags, self.found = vec[i64]([0] * room), vec[i64]([0] * room), vec[i64]([0] * room)
            self._circles, self._sorted = vec[float]([0.0] * (3 * room)), vec[float]([0.0] * (3 * room))
            self._places = vec[i64]([0] * (2 * room))
        return self._circles

    def circle(self, key: i64) -> tuple[float, float, float]:
        return self._circles[3 * key], self._circles[3 * key + 1], self._circles[3 * key + 2]

    def largest(self) -> float:
        """The largest radius, once it is sorted."""
        return max(self._largest[self._levels - 1], 0.0)

    def sort(self) -> None:
        """A counting sort by bucket. The order depends only on the circles, and not on the grid's earlier uses."""
        if self._is_sorted:
            return
        self._is_sorted = True
        self._measure()
        starts, places, circles, largest = self._empty_buckets(), self._places, self._circles, self._largest
        mask, finest = len(starts) - 2, 1.0 / self.cell_size
        for key in range(self.count):
            radius, scale = circles[3 * key + 2], finest
            level: i64 = 0
            while radius * scale > 0.5 and level < LEVELS - 1:
                level, scale = level + 1, scale / GROWTH
            largest[level] = max(largest[level], radius)
            if level >= self._levels:
                self._levels = level + 1
            row = _cell(circles[3 * key + 1], scale)
            bucket = (row * self._stride + _cell(circles[3 * key], NARROWNESS * scale)) & mask
            places[2 * key], places[2 * key + 1] = bucket, row * LEVELS + level
            starts[bucket] += 1
        for bucket in range(i64(1), len(starts)):
            starts[bucket] += starts[bucket - 1]
        keys, tags, ordered = self.keys, self._tags, self._sorted
        for key in range(self.count - 1, -1, -1):
            at = starts[places[2 * key]] - 1
            starts[places[2 * key]] = at
            keys[at], tags[at] = key, places[2 * key + 1]
            ordered[3 * at], ordered[3 * at + 1] = circles[3 * key], circles[3 * key + 1]
            ordered[3 * at + 2] = circles[3 * key + 2]

    def search(self, left: float, top: float, right: float, bottom: float) -> i64:
        """Put into `found` the keys of the circles whose boxes overlap a box, and return their number."""
        return self.search_some(left, top, right, bottom, self.count)

    def search_some(self, left: float, top: float, right: float, bottom: float, most: i64) -> i64:
        """The same, but stop at `most`."""
        starts, tags, keys, ordered, found = self._starts, self._tags, self.keys, self._sorted, self.found
        x, y, wide, high = 0.5 * (left + right), 0.5 * (top + bottom), 0.5 * (right - left), 0.5 * (bottom - top)
        buckets, scale = len(starts) - 1, GROWTH / self.cell_size
        count: i64 = 0
        for level in range(self._levels):
            scale /= GROWTH
            reach = self._largest[level]
            if reach < 0.0:
                continue
            first_row, last_row = _cell(top - reach, scale), _cell(bottom + reach, scale)
            column = _cell(left - reach, NARROWNESS * scale)
            columns = _cell(right + reach, NARROWNESS * scale) - column + 1
            # Other rows and levels share these buckets, and their tags tell them apart.
            tag_mask: i64 = -1
            if columns * (last_row - first_row + 1) >= buckets:
                first_row, last_row, column, columns, tag_mask = 0, 0, 0, buckets, LEVELS - 1
            for row in range(first_row, last_row + 1):
                tag, bucket = row * LEVELS + level, (row * self._stride + column) & (buckets - 1)
                end = bucket + columns
                last = starts[end] if end <= buckets else self.count + starts[end - buckets]
                for place in range(starts[bucket], last):
                    at = place if place < self.count else place - self.count
                    radius = ordered[3 * at + 2]
                    found[count] = keys[at]
                    near = (abs(ordered[3 * at] - x) <= wide + radius) & (abs(ordered[3 * at + 1] - y) <= high + radius)
                    count += i64(near & (tags[at] & tag_mask == tag))
                    if count >= most:
                        return count
        return count

    def _measure(self) -> None:
        """Find the box round all circles, and size the cells by a mean radius in which a giant counts for little."""
        circles = self._circles
        left, top, right, bottom, total = inf, inf, -inf, -inf, 0.0
        for key in range(self.count):
            x, y, radius = circles[3 * key], circles[3 * key + 1], circles[3 * key + 2]
            left, right = min(left, x - radius), max(right, x + radius)
            top, bottom = min(top, y - radius), max(bottom, y + radius)
            total += radius
        self.left, self.top, self.right, self.bottom = left, top, right, bottom
        count = max(float(self.count), 1.0)
        limit, total = 2.0 * total / count, 0.0
        for key in range(self.count):
            total += min(circles[3 * key + 2], limit)
        self.cell_size = max(CELL_IN_RADII * total / count, SMALLEST_CELL)

    def _empty_buckets(self) -> vec[i64]:
        buckets: i64 = 16
        while buckets < 2 * self.count:
            buckets *= 2
        if len(self._starts) != buckets + 1:
            self._starts = vec[i64]([0] * (buckets + 1))
        starts = self._starts
        for bucket in range(buckets + 1):
            starts[bucket] = 0
        for level in range(self._levels):
            self._largest[level] = -1.0
        self._stride, self._levels = i64(ROW_SHARE * float(buckets)) | 1, 0
        return starts


def _cell(coordinate: float, scale: float) -> i64:
    return i64(max(0.0, min(coordinate * scale + MIDDLE_CELL, 2.0 * MIDDLE_CELL)))
