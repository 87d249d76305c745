"""The broad phase: a hierarchy of hashed grids over numbered boxes.

Cell sizes are powers of two. A box lives on the finest level whose cells are at least its size, so it is in at most
four cells whether it is a bullet or the floor. Results come in no particular order, and callers must not depend on it.
"""

import math
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.geometry.outline import INFINITY
from physics.geometry.ray import Ray

NONE: Final = -1
# Reading this many boxes is about as quick as looking into one cell.
BOXES_PER_CELL: Final = 4
# Cell numbers are clamped to this, which keeps their hashes within 64 bits.
LAST_CELL: Final = 1e9


class RayTarget:
    """Whatever knows the shapes within the boxes."""

    def cut(self, ray: Ray, slot: i64) -> None:
        """Shorten the ray if it hits what is in this box. It may be asked about one box more than once."""
        raise NotImplementedError


class Level:
    """The boxes of one size class."""

    def __init__(self, size: float, salt: i64) -> None:
        self.size: Final = size
        self.scale: Final = 1.0 / size
        self.salt: Final = salt
        # The first `count` of these are the slots on this level.
        self.members = vec[i64]()
        self.count: i64 = 0

    def cell(self, coordinate: float) -> i64:
        return math.floor(max(-LAST_CELL, min(coordinate * self.scale, LAST_CELL)))


class Place:
    """Where one box is filed."""

    def __init__(self) -> None:
        self.level: Level | None = None
        self.member: i64 = 0
        self.first_column: i64 = 0
        self.last_column: i64 = 0
        self.first_row: i64 = 0
        self.last_row: i64 = 0


class Grid:
    """Boxes by slot. Each slot owns four links, which chain it into the buckets of the cells that it covers."""

    def __init__(self) -> None:
        # Left, top, right and bottom of each slot.
        self.boxes = vec[float]()
        # What the latest `query` found.
        self.found = vec[i64]()
        self._places: list[Place] = []
        self._levels: list[Level] = []
        self._heads = vec[i64]([NONE] * 64)
        self._next = vec[i64]()
        self._previous = vec[i64]()
        self._seen = vec[i64]()
        self._query: i64 = 0

    def move(self, slot: i64, left: float, top: float, right: float, bottom: float) -> None:
        """Add a box, or replace the one in this slot."""
        while slot >= len(self._places):
            self._grow()
        self.boxes[4 * slot] = left
        self.boxes[4 * slot + 1] = top
        self.boxes[4 * slot + 2] = right
        self.boxes[4 * slot + 3] = bottom
        place = self._places[slot]
        size = max(right - left, bottom - top) * 1.000001
        level = place.level
        # A box may stay on a level somewhat too coarse for it, so that one near a boundary does not hop.
        if level is None or size > level.size or 4.0 * size < level.size:
            self.remove(slot)
            level = self._join_level(slot, place, size)
        elif (
            level.cell(left) == place.first_column
            and level.cell(right) == place.last_column
            and level.cell(top) == place.first_row
            and level.cell(bottom) == place.last_row
        ):
            return
        else:
            self._unlink(slot, place, level)
        place.first_column = level.cell(left)
        place.last_column = level.cell(right)
        place.first_row = level.cell(top)
        place.last_row = level.cell(bottom)
        self._link(slot, place, level)

    def remove(self, slot: i64) -> None:
        place = self._places[slot]
        level = place.level
        if level is None:
            return
        self._unlink(slot, place, level)
        place.level = None
        level.count -= 1
        last = level.members[level.count]
        level.members[place.member] = last
        self._places[last].member = place.member
        if level.count == 0:
            self._levels.remove(level)

    def query(self, left: float, top: float, right: float, bottom: float) -> i64:
        """Put the slots whose boxes overlap this one at the start of `found`, and return how many there are."""
        self._query += 1
        count: i64 = 0
        for level in self._levels:
            cells = ((right - left) * level.scale + 1.0) * ((bottom - top) * level.scale + 1.0)
            if cells * BOXES_PER_CELL > float(level.count):
                for i in range(level.count):
                    if self._overlaps(level.members[i], left, top, right, bottom):
                        self.found[count] = level.members[i]
                        count += 1
                continue
            first_column, last_column = level.cell(left), level.cell(right)
            for row in range(level.cell(top), level.cell(bottom) + 1):
                for column in range(first_column, last_column + 1):
                    link = self._heads[self._bucket(level, column, row)]
                    while link != NONE:
                        slot = link >> 2
                        # A bucket can hold boxes of other levels too, which those levels will find.
                        if self._overlaps(slot, left, top, right, bottom) and self._is_new(slot, level):
                            self.found[count] = slot
                            count += 1
                        link = self._next[link]
        return count

    def cast(self, ray: Ray, target: RayTarget) -> None:
        """Offer the target every box that the ray may reach, while the target shortens the ray."""
        for level in self._levels:
            if not self._walk(level, ray, target):
                for i in range(level.count):
                    self._offer(level.members[i], ray, target)

    def _walk(self, level: Level, ray: Ray, target: RayTarget) -> bool:
        """Follow the ray from cell to cell. Give up, and return False, once reading the whole level is quicker."""
        if (abs(ray.x) + abs(ray.y)) * level.scale + float(level.count) >= LAST_CELL:
            return False
        column, row = level.cell(ray.x), level.cell(ray.y)
        column_step: i64 = 1 if ray.dx > 0.0 else -1
        row_step: i64 = 1 if ray.dy > 0.0 else -1
        for _ in range(level.count // BOXES_PER_CELL):
            link = self._heads[self._bucket(level, column, row)]
            while link != NONE:
                self._offer(link >> 2, ray, target)
                link = self._next[link]
            to_next_column = _fraction_to_edge(column, level.size, ray.x, ray.dx)
            to_next_row = _fraction_to_edge(row, level.size, ray.y, ray.dy)
            if min(to_next_column, to_next_row) > ray.fraction:
                return True
            if to_next_column < to_next_row:
                column += column_step
            else:
                row += row_step
        return False

    def _offer(self, slot: i64, ray: Ray, target: RayTarget) -> None:
        end_x, end_y = ray.x + ray.dx * ray.fraction, ray.y + ray.dy * ray.fraction
        if self._overlaps(slot, min(ray.x, end_x), min(ray.y, end_y), max(ray.x, end_x), max(ray.y, end_y)):
            target.cut(ray, slot)

    def _overlaps(self, slot: i64, left: float, top: float, right: float, bottom: float) -> bool:
        return (
            self.boxes[4 * slot] <= right
            and self.boxes[4 * slot + 2] >= left
            and self.boxes[4 * slot + 1] <= bottom
            and self.boxes[4 * slot + 3] >= top
        )

    def _is_new(self, slot: i64, level: Level) -> bool:
        if self._seen[slot] == self._query or self._places[slot].level is not level:
            return False
        self._seen[slot] = self._query
        return True

    def _bucket(self, level: Level, column: i64, row: i64) -> i64:
        return (column + row * 40503 + level.salt) & (len(self._heads) - 1)

    def _join_level(self, slot: i64, place: Place, size: float) -> Level:
        level: Level | None = None
        for candidate in self._levels:
            if size < candidate.size <= 2.0 * size:
                level = candidate
        if level is None:
            exponent = math.frexp(size)[1]
            level = Level(math.ldexp(1.0, exponent), exponent * 7368787)
            self._levels.append(level)
        if level.count == len(level.members):
            level.members = append(level.members, slot)
        level.members[level.count] = slot
        place.level = level
        place.member = level.count
        level.count += 1
        return level

    def _link(self, slot: i64, place: Place, level: Level) -> None:
        link = 4 * slot
        for row in range(place.first_row, place.last_row + 1):
            for column in range(place.first_column, place.last_column + 1):
                bucket = self._bucket(level, column, row)
                head = self._heads[bucket]
                self._next[link] = head
                self._previous[link] = NONE
                if head != NONE:
                    self._previous[head] = link
                self._heads[bucket] = link
                link += 1

    def _unlink(self, slot: i64, place: Place, level: Level) -> None:
        link = 4 * slot
        for row in range(place.first_row, place.last_row + 1):
            for column in range(place.first_column, place.last_column + 1):
                before, after = self._previous[link], self._next[link]
                if before == NONE:
                    self._heads[self._bucket(level, column, row)] = after
                else:
                    self._next[before] = after
                if after != NONE:
                    self._previous[after] = before
                link += 1

    def _grow(self) -> None:
        """Make room for one more slot, and keep at least eight buckets a slot."""
        self._places.append(Place())
        self.found = append(self.found, NONE)
        self._seen = append(self._seen, 0)
        for _ in range(4):
            self.boxes = append(self.boxes, 0.0)
            self._next = append(self._next, NONE)
            self._previous = append(self._previous, NONE)
        if 8 * len(self._places) > len(self._heads):
            self._heads = vec[i64]([NONE] * (2 * len(self._heads)))
            for slot, place in enumerate(self._places):
                if place.level is not None:
                    self._link(slot, place, place.level)


def _fraction_to_edge(cell: i64, size: float, start: float, delta: float) -> float:
    """How far along a ray, on one axis, it leaves a cell."""
    if delta == 0.0:
        return INFINITY
    return (float(cell + 1 if delta > 0.0 else cell) * size - start) / delta
