"""The default broad phase: a hierarchy of hashed grids.

Cell sizes are powers of two. A box lives on the finest level whose cells are at least its size, whether it is a bullet
or the floor, and is filed under the one cell that holds its top left corner. So it reaches at most into the next
column and the next row, and a search looks that much further back.
"""

from math import frexp, inf, ldexp
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.broad.index import Index, RayTarget
from physics.geometry.ray import Ray

NONE: Final = -1
# Reading this many boxes is about as quick as looking into one cell.
BOXES_PER_CELL: Final = 2.0
# Cell numbers run from zero to twice this, with the origin in the middle. What lies beyond shares the last cell.
MIDDLE_CELL: Final = 1e9
# Each key has this many whole numbers: the next key in its bucket, its cell, its level and its place on that level.
FIELDS: Final = 4
NEXT: Final = 0
CELL: Final = 1
LEVEL: Final = 2
MEMBER: Final = 3
# A cell is named by row * ROW + column. The low bits of that pick its bucket, so a row's buckets are side by side.
ROW: Final = (1 << 31) + 40503


class Level:
    """The boxes of one size class."""

    def __init__(self, number: i64, size: float) -> None:
        self.number: Final = number
        self.size: Final = size
        self.scale: Final = 1.0 / size
        # No box that has been on this level since it was last empty was wider, or taller, than these.
        self.widest = 0.0
        self.tallest = 0.0
        # The first `count` of these are the keys on this level.
        self.members = vec[i64]()
        self.count: i64 = 0
        # The first key in each bucket.
        self.heads = vec[i64]([NONE] * 16)

    def cell(self, coordinate: float) -> i64:
        return i64(max(0.0, min(coordinate * self.scale + MIDDLE_CELL, 2.0 * MIDDLE_CELL)))

    def bucket(self, cell: i64) -> i64:
        return cell & (len(self.heads) - 1)


class Grid(Index):
    """Hashed grids, one for each size of box. It suits most scenes, and needs no tuning."""

    def __init__(self) -> None:
        super().__init__()
        self._levels: Final[list[Level]] = []
        self._filing = vec[i64]()

    def move(self, key: i64, left: float, top: float, right: float, bottom: float) -> None:
        while FIELDS * key >= len(self._filing):
            self._filing = append(self._filing, NONE)
        while len(self._filing) % FIELDS != 0:
            self._filing = append(self._filing, NONE)
        size = max(right - left, bottom - top, 1e-100) * 1.001
        number = self._filing[FIELDS * key + LEVEL]
        # A box may stay on a level somewhat too coarse for it, so that one near a boundary does not hop.
        if number == NONE or size > self._levels[number].size or 4.0 * size < self._levels[number].size:
            self.remove(key)
            number = self._join_level(key, size)
        self.store(key, left, top, right, bottom)
        level = self._levels[number]
        level.widest = max(level.widest, right - left)
        level.tallest = max(level.tallest, bottom - top)
        cell = level.cell(top) * ROW + level.cell(left)
        if cell != self._filing[FIELDS * key + CELL]:
            self._unlink(key, level)
            self._link(key, level, cell)

    def remove(self, key: i64) -> None:
        if FIELDS * key >= len(self._filing) or self._filing[FIELDS * key + LEVEL] == NONE:
            return
        super().remove(key)
        level = self._levels[self._filing[FIELDS * key + LEVEL]]
        self._unlink(key, level)
        self._filing[FIELDS * key + LEVEL] = NONE
        level.count -= 1
        last, place = level.members[level.count], self._filing[FIELDS * key + MEMBER]
        level.members[place] = last
        self._filing[FIELDS * last + MEMBER] = place
        if level.count == 0:
            level.widest = level.tallest = 0.0

    def search(self, left: float, top: float, right: float, bottom: float) -> i64:
        count: i64 = 0
        for level in self._levels:
            if level.count == 0:
                continue
            # The factor covers the rounding of the widths.
            from_x, from_y = left - level.widest * 1.0001, top - level.tallest * 1.0001
            cells = ((right - from_x) * level.scale + 1.0) * ((bottom - from_y) * level.scale + 1.0)
            if cells * BOXES_PER_CELL > float(level.count):
                for i in range(level.count):
                    if self.overlaps(level.members[i], left, top, right, bottom):
                        self.found[count] = level.members[i]
                        count += 1
                continue
            first_column, last_column = level.cell(from_x), level.cell(right)
            for row in range(level.cell(from_y), level.cell(bottom) + 1):
                for cell in range(row * ROW + first_column, row * ROW + last_column + 1):
                    key = level.heads[level.bucket(cell)]
                    while key != NONE:
                        if self.overlaps(key, left, top, right, bottom) and self._filing[FIELDS * key + CELL] == cell:
                            self.found[count] = key
                            count += 1
                        key = self._filing[FIELDS * key + NEXT]
        return count

    def cast(self, ray: Ray, target: RayTarget) -> None:
        for level in self._levels:
            if level.count > 0 and not self._walk(level, ray, target):
                for i in range(level.count):
                    if self.is_crossed(level.members[i], ray):
                        target.cut(ray, level.members[i])

    def _walk(self, level: Level, ray: Ray, target: RayTarget) -> bool:
        """Follow the ray strip by strip. Give up, and return False, once reading the whole level is quicker."""
        if (abs(ray.x) + abs(ray.y)) * level.scale + float(level.count) + 4.0 >= MIDDLE_CELL:
            return False
        # The strips are columns for a ray that is nearer to level than to upright, and otherwise rows.
        flat = abs(ray.dx) >= abs(ray.dy)
        start, delta, side, drift = (ray.x, ray.dx, ray.y, ray.dy) if flat else (ray.y, ray.dy, ray.x, ray.dx)
        if delta == 0.0:
            return True
        length, breadth = (level.widest, level.tallest) if flat else (level.tallest, level.widest)
        margin = 1e-4 * level.size
        pace = 1.0 / delta
        strip = level.cell(start - length - margin if delta > 0.0 else start)
        edge = (float(strip) - MIDDLE_CELL) * level.size - start
        for _ in range(level.count // 4):
            # Boxes filed in this strip lie between its near edge and `length` past its far one.
            one, other = (edge - margin) * pace, (edge + level.size + length + margin) * pace
            enter, leave = max(min(one, other), 0.0), min(max(one, other), ray.fraction)
            if enter > ray.fraction:
                return True
            one, other = side + drift * enter, side + drift * leave
            for across in range(level.cell(min(one, other) - breadth - margin), level.cell(max(one, other)) + 1):
                key = level.heads[level.bucket(across * ROW + strip if flat else strip * ROW + across)]
                while key != NONE:
                    if self.is_crossed(key, ray):
                        target.cut(ray, key)
                    key = self._filing[FIELDS * key + NEXT]
            strip += 1 if delta > 0.0 else -1
            edge += level.size if delta > 0.0 else -level.size
        return False

    def _join_level(self, key: i64, size: float) -> i64:
        number: i64 = NONE
        finest = inf
        for level in self._levels:
            # Sharing a level that is one step too coarse saves every search from visiting another.
            if size < level.size <= (4.0 if level.count > 0 else 2.0) * size and level.size < finest:
                number, finest = level.number, level.size
        if number == NONE:
            number = len(self._levels)
            self._levels.append(Level(number, ldexp(1.0, frexp(size)[1])))
        level = self._levels[number]
        if 4 * level.count >= len(level.heads):
            level.heads = vec[i64]([NONE] * (2 * len(level.heads)))
            for i in range(level.count):
                self._link(level.members[i], level, self._filing[FIELDS * level.members[i] + CELL])
        if level.count == len(level.members):
            level.members = append(level.members, key)
        level.members[level.count] = key
        self._filing[FIELDS * key + LEVEL] = number
        self._filing[FIELDS * key + MEMBER] = level.count
        level.count += 1
        return number

    def _link(self, key: i64, level: Level, cell: i64) -> None:
        self._filing[FIELDS * key + CELL] = cell
        self._filing[FIELDS * key + NEXT] = level.heads[level.bucket(cell)]
        level.heads[level.bucket(cell)] = key

    def _unlink(self, key: i64, level: Level) -> None:
        cell = self._filing[FIELDS * key + CELL]
        if cell == NONE:
            return
        self._filing[FIELDS * key + CELL] = NONE
        before, after = level.heads[level.bucket(cell)], self._filing[FIELDS * key + NEXT]
        if before == key:
            level.heads[level.bucket(cell)] = after
            return
        while self._filing[FIELDS * before + NEXT] != key:
            before = self._filing[FIELDS * before + NEXT]
        self._filing[FIELDS * before + NEXT] = after
