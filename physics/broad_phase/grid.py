"""The default broad phase: a hierarchy of hashed grids.

Cell sizes are powers of two. A box lives on the finest level whose cells are at least its size, whether it is a
bullet or the floor, and is filed under the one cell that holds its top left corner. A search looks further back by
the size of the level's largest box.
"""

from math import frexp, ldexp
from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from physics.broad_phase.index import RayTarget, SpatialIndex
from physics.geometry.ray import Ray

NONE: Final = -1
# Reading this many boxes is about as quick as looking into one cell.
BOXES_PER_CELL: Final = 2.0
# Cell numbers run from zero to twice this, with the origin in the middle. What lies beyond shares the last cell.
MIDDLE_CELL: Final = 1e9
# A cell is named by row * ROW + column.
ROW_BITS: Final = 31
ROW: Final = 1 << ROW_BITS
# A row's buckets are side by side, and the next row's begin this share of the table further on. The golden ratio
# spreads any number of rows evenly, where a share near a simple fraction would lay every few rows on one another.
ROW_SHARE: Final = 0.6180339887498949
# With that share, no two cells of a square this wide share a bucket in a table of this size or more.
SAFE_SPAN: Final = 6
SAFE_BUCKETS: Final = 128
# A sketch is a box in one word: its left, top, -right and -bottom in steps of a small share of a cell, each in a lane
# of bits that wraps round. One subtraction then compares all four sides of two boxes that are a few cells apart.
STEPS_IN_A_CELL: Final = 64.0
LANE_BITS: Final = 15
LANE: Final = (1 << LANE_BITS) - 1
LANE_ONES: Final = 1 | 1 << LANE_BITS | 1 << 2 * LANE_BITS | 1 << 3 * LANE_BITS
LANE_SIGNS: Final = LANE_ONES << LANE_BITS - 1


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
        self.heads = vec[i32]()
        # How many buckets lie between a cell and the one below it.
        self.stride: i64 = 0
        self.empty_buckets(16)

    def empty_buckets(self, count: i64) -> None:
        """Start on a new table, whose size is a power of two."""
        self.heads = vec[i32]([NONE] * count)
        self.stride = i64(ROW_SHARE * float(count)) | 1

    def cell(self, coordinate: float) -> i64:
        return i64(max(0.0, min(coordinate * self.scale + MIDDLE_CELL, 2.0 * MIDDLE_CELL)))

    def step(self, coordinate: float) -> i64:
        return i64(STEPS_IN_A_CELL * max(0.0, min(coordinate * self.scale + MIDDLE_CELL, 2.0 * MIDDLE_CELL)))

    def sketch(self, left: float, top: float, right: float, bottom: float) -> i64:
        near = (self.step(left) & LANE) | (self.step(top) & LANE) << LANE_BITS
        far = (-self.step(right) & LANE) | (-self.step(bottom) & LANE) << LANE_BITS
        return near | far << 2 * LANE_BITS

    def bucket(self, cell: i64) -> i64:
        return ((cell >> ROW_BITS) * self.stride + cell) & (len(self.heads) - 1)


class Grid(SpatialIndex):
    """Hashed grids, one for each size of box. It suits most scenes, and needs no tuning."""

    def __init__(self) -> None:
        super().__init__()
        self._levels: Final[list[Level]] = []
        # By key: the next key in its bucket, its sketch, its cell, its level and its place on that level.
        self._next = vec[i32]()
        self._sketches = vec[i64]()
        self._cells = vec[i64]()
        self._level_numbers = vec[i32]()
        self._places = vec[i64]()
        # Scratch space for a search, with room for every key and one more.
        self._queue = vec[i32]([NONE])

    def reserve(self, count: i64) -> None:
        """Make room for the keys below this one."""
        more = max(count - len(self._next), 0)
        self._next = extend(self._next, vec[i32]([NONE] * more))
        self._level_numbers = extend(self._level_numbers, vec[i32]([NONE] * more))
        self._queue = extend(self._queue, vec[i32]([NONE] * more))
        self._sketches = extend(self._sketches, vec[i64]([0] * more))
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
        self._sketches[key] = level.sketch(left, top, right, bottom)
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
        gathered = self.search_roughly(left, top, right, bottom)
        found, boxes = self.found, self.boxes
        count: i64 = 0
        for i in range(gathered):
            key = found[i]
            found[count] = key
            across = (boxes[4 * key] <= right) & (boxes[4 * key + 2] >= left)
            count += i64(across & (boxes[4 * key + 1] <= bottom) & (boxes[4 * key + 3] >= top))
        return count

    def search_roughly(self, left: float, top: float, right: float, bottom: float) -> i64:
        count: i64 = 0
        for level in self._levels:
            if level.count > 0:
                count = self._gather(level, left, top, right, bottom, count)
        return count

    def _gather(self, level: Level, left: float, top: float, right: float, bottom: float, count: i64) -> i64:
        """Add to `found` the keys of a level whose boxes overlap a box, and perhaps some that nearly do."""
        # The factor covers the rounding of the widths.
        from_x, from_y = left - level.widest * 1.0001, top - level.tallest * 1.0001
        cells = ((right - from_x) * level.scale + 1.0) * ((bottom - from_y) * level.scale + 1.0)
        if cells * BOXES_PER_CELL > float(level.count):
            return self._gather_all(level, left, top, right, bottom, count)
        first_column, last_column = level.cell(from_x), level.cell(right)
        first_row, last_row = level.cell(from_y), level.cell(bottom)
        found, heads, following = self.found, level.heads, self._next
        if len(heads) < SAFE_BUCKETS or max(last_row - first_row, last_column - first_column) >= SAFE_SPAN:
            # A bucket may be met twice, and sketches may wrap round.
            for row in range(first_row, last_row + 1):
                for cell in range(row * ROW + first_column, row * ROW + last_column + 1):
                    key = i64(heads[level.bucket(cell)])
                    while key != NONE:
                        if self._cells[key] == cell and self.overlaps(key, left, top, right, bottom):
                            found[count] = key
                            count += 1
                        key = i64(following[key])
            return count

        # The buckets are read abreast, through a queue and with no branch on a key, so that waits for memory overlap.
        queue, sketches, mask = self._queue, self._sketches, len(heads) - 1
        queued: i64 = 0
        for row in range(first_row, last_row + 1):
            for bucket in range(row * level.stride + first_column, row * level.stride + last_column + 1):
                first = heads[bucket & mask]
                queue[queued] = first
                queued += i64(first != NONE)
        # Boxes overlap if no lane of (right, bottom, -left, -top) minus a sketch is negative. The step that is added
        # to each lane makes up for a borrow from the one below.
        limits = level.sketch(right, bottom, left, top) + LANE_ONES
        taken: i64 = 0
        while taken < queued:
            key = i64(queue[taken])
            taken += 1
            after = following[key]
            queue[queued] = after
            queued += i64(after != NONE)
            found[count] = key
            count += i64((limits - sketches[key]) & LANE_SIGNS == 0)
        return count

    def _gather_all(self, level: Level, left: float, top: float, right: float, bottom: float, count: i64) -> i64:
        """The same by reading every box of the level."""
        found, boxes, members = self.found, self.boxes, level.members
        for i in range(level.count):
            key = members[i]
            found[count] = key
            across = (boxes[4 * key] <= right) & (boxes[4 * key + 2] >= left)
            count += i64(across & (boxes[4 * key + 1] <= bottom) & (boxes[4 * key + 3] >= top))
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
            level.empty_buckets((8 if level.count < 512 else 2) * len(level.heads))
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
