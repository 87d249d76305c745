"""The default broad phase: a hierarchy of hashed grids.

Cell sizes are powers of two. A box lives on the finest level whose cells are at least its size, whether it is a
bullet or the floor, and is filed under the one cell that holds its top left corner. A search looks further back by
the size of the level's largest box.
"""

from math import frexp, ldexp
from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from physics.broad.index import Index, RayTarget
from physics.geometry.ray import Ray

NONE: Final = -1
# Reading this many boxes is about as quick as looking into one cell.
BOXES_PER_CELL: Final = 2.0
# Cell numbers run from zero to twice this, with the origin in the middle. What lies beyond shares the last cell.
MIDDLE_CELL: Final = 1e9
# A cell is named by row * ROW + column. The low bits of that pick its bucket, so a row's buckets are side by side.
ROW: Final = (1 << 31) + 2667701
# With that number, no two cells of a square this wide share a bucket in a table of this size or more.
SAFE_SPAN: Final = 6
SAFE_BUCKETS: Final = 64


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
        self.heads = vec[i32]([NONE] * 16)

    def cell(self, coordinate: float) -> i64:
        return i64(max(0.0, min(coordinate * self.scale + MIDDLE_CELL, 2.0 * MIDDLE_CELL)))

    def bucket(self, cell: i64) -> i64:
        return cell & (len(self.heads) - 1)


class Grid(Index):
    """Hashed grids, one for each size of box. It suits most scenes, and needs no tuning."""

    def __init__(self) -> None:
        super().__init__()
        self._levels: Final[list[Level]] = []
        # By key: the next key in its bucket, its cell, its level and its place on that level.
        self._next = vec[i32]()
        self._cells = vec[i64]()
        self._level_numbers = vec[i32]()
        self._places = vec[i64]()

    def reserve(self, count: i64) -> None:
        """Make room for the keys below this one."""
        more = max(count - len(self._next), 0)
        self._next = extend(self._next, vec[i32]([NONE] * more))
        self._level_numbers = extend(self._level_numbers, vec[i32]([NONE] * more))
        self._cells = extend(self._cells, vec[i64]([NONE] * more))
        self._places = extend(self._places, vec[i64]([NONE] * more))

    def move(self, key: i64, left: float, top: float, right: float, bottom: float) -> None:
        if key >= len(self._next):
            self.reserve(2 * key + 1)
        size = max(max(right - left, bottom - top), 1e-100)
        number = i64(self._level_numbers[key])
        # A box may stay on a level somewhat too coarse for it, so that one near a boundary does not hop.
        if number == NONE or size > self._levels[number].size or 8.0 * size < self._levels[number].size:
            self.remove(key)
            number = self._join_level(key, size)
        self.store(key, left, top, right, bottom)
        level = self._levels[number]
        level.widest = max(level.widest, right - left)
        level.tallest = max(level.tallest, bottom - top)
        cell = level.cell(top) * ROW + level.cell(left)
        if cell != self._cells[key]:
            self._unlink(key, level)
            self._link(key, level, cell)

    def remove(self, key: i64) -> None:
        if key >= len(self._next) or self._level_numbers[key] == NONE:
            return
        super().remove(key)
        level = self._levels[i64(self._level_numbers[key])]
        self._unlink(key, level)
        self._level_numbers[key] = NONE
        level.count -= 1
        last, place = level.members[level.count], self._places[key]
        level.members[place] = last
        self._places[last] = place
        if level.count == 0:
            level.widest = level.tallest = 0.0

    def search(self, left: float, top: float, right: float, bottom: float) -> i64:
        # Gathering first and sifting afterwards lets the processor fetch many boxes at once.
        gathered: i64 = 0
        for level in self._levels:
            if level.count > 0:
                # The factor covers the rounding of the widths.
                from_x, from_y = left - level.widest * 1.0001, top - level.tallest * 1.0001
                gathered = self._gather(level, from_x, from_y, right, bottom, gathered)
        found, boxes = self.found, self.boxes
        count: i64 = 0
        for i in range(gathered):
            key = found[i]
            found[count] = key
            across = (boxes[4 * key] <= right) & (boxes[4 * key + 2] >= left)
            count += i64(across & (boxes[4 * key + 1] <= bottom) & (boxes[4 * key + 3] >= top))
        return count

    def _gather(self, level: Level, left: float, top: float, right: float, bottom: float, count: i64) -> i64:
        """Add to `found` the keys of a level that are filed within a box, or all of them if that is quicker."""
        found = self.found
        cells = ((right - left) * level.scale + 1.0) * ((bottom - top) * level.scale + 1.0)
        if cells * BOXES_PER_CELL > float(level.count):
            for i in range(level.count):
                found[count + i] = level.members[i]
            return count + level.count
        heads, following = level.heads, self._next
        first_column, last_column, mask = level.cell(left), level.cell(right), len(heads) - 1
        first_row, last_row = level.cell(top), level.cell(bottom)
        # A bucket met twice would give its keys twice. That takes a wide search, or a small table.
        careful = len(heads) < SAFE_BUCKETS or max(last_row - first_row, last_column - first_column) >= SAFE_SPAN
        for row in range(first_row, last_row + 1):
            for cell in range(row * ROW + first_column, row * ROW + last_column + 1):
                key = i64(heads[cell & mask])
                while key != NONE:
                    if not careful or self._cells[key] == cell:
                        found[count] = key
                        count += 1
                    key = i64(following[key])
        return count

    def cast(self, ray: Ray, target: RayTarget) -> None:
        # The fullest level is the likeliest to cut the ray short for the others.
        fullest: i64 = 0
        for number in range(1, len(self._levels)):
            if self._levels[number].count > self._levels[fullest].count:
                fullest = number
        for turn in range(len(self._levels)):
            level = self._levels[fullest if turn == 0 else 0 if turn == fullest else turn]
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
        for _strip in range(level.count // 4):
            # Boxes filed in this strip lie between its near edge and `length` past its far one.
            one, other = (edge - margin) * pace, (edge + level.size + length + margin) * pace
            enter, leave = max(min(one, other), 0.0), min(max(one, other), ray.fraction)
            if enter > ray.fraction:
                return True
            one, other = side + drift * enter, side + drift * leave
            for across in range(level.cell(min(one, other) - breadth - margin), level.cell(max(one, other)) + 1):
                key = i64(level.heads[level.bucket(across * ROW + strip if flat else strip * ROW + across)])
                while key != NONE:
                    if self.is_crossed(key, ray):
                        target.cut(ray, key)
                    key = i64(self._next[key])
            strip += 1 if delta > 0.0 else -1
            edge += level.size if delta > 0.0 else -level.size
        return False

    def _join_level(self, key: i64, size: float) -> i64:
        number: i64 = NONE
        coarsest = 0.0
        for level in self._levels:
            # Sharing a level that is a little too coarse saves every search from visiting another.
            if max(size, coarsest) < level.size <= (5.0 if level.count > 0 else 2.0) * size:
                number, coarsest = level.number, level.size
        if number == NONE:
            number = len(self._levels)
            self._levels.append(Level(number, ldexp(1.0, frexp(size)[1])))
        level = self._levels[number]
        if 2 * level.count >= len(level.heads):
            # A small table grows in strides, since every key has to be filed again.
            level.heads = vec[i32]([NONE] * ((8 if level.count < 512 else 2) * len(level.heads)))
            for i in range(level.count):
                self._link(level.members[i], level, self._cells[level.members[i]])
        if level.count == len(level.members):
            level.members = append(level.members, key)
        level.members[level.count] = key
        self._level_numbers[key] = i32(number)
        self._places[key] = level.count
        level.count += 1
        return number

    def _link(self, key: i64, level: Level, cell: i64) -> None:
        self._cells[key] = cell
        self._next[key] = level.heads[level.bucket(cell)]
        level.heads[level.bucket(cell)] = i32(key)

    def _unlink(self, key: i64, level: Level) -> None:
        cell = self._cells[key]
        if cell == NONE:
            return
        self._cells[key] = NONE
        before, after = i64(level.heads[level.bucket(cell)]), self._next[key]
        if before == key:
            level.heads[level.bucket(cell)] = after
            return
        while i64(self._next[before]) != key:
            before = i64(self._next[before])
        self._next[before] = after
