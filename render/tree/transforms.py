"""Where every row is, in flat arrays.

Most changes only move rows. Ten thousand of those fit the processor's cache here, unlike the rows themselves.
A row under one that follows a pose is kept relative to that pose, so a body that does not turn changes no row.
"""

from typing import Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

NONE: Final = -1
SEVERAL: Final = -2


@final
class Places:
    """Indexed by a row's number. The numbers of removed rows are used again."""

    def __init__(self) -> None:
        self.origins: vec[float] = vec[float]()
        """x and y, and then where that is in the world, less the pose that carries it."""
        self.poses: vec[float] = vec[float]()
        """x, y and an angle for each slot in turn."""
        self.axes: vec[float] = vec[float]()
        """a, b, c and d: in the world, a row's (u, v) is (a u + c v, b u + d v) from its origin."""
        self.anchors: vec[i64] = vec[i64]()
        """The row that x and y are relative to, or `NONE` for the root and those that follow poses."""
        self.heirs: vec[i64] = vec[i64]()
        """Its only child, or `NONE`, or `SEVERAL`."""
        self.shifted: vec[i64] = vec[i64]()
        """The first `shifts` are the rows whose origin in the world has been worked out during this update."""
        self.shifts: i64 = 0
        self._free: vec[i64] = vec[i64]()

    def take(self, anchor: i64) -> i64:
        if len(self._free) > 0:
            self._free, number = pop(self._free)
        else:
            number = len(self.anchors)
            self.anchors, self.heirs = append(self.anchors, NONE), append(self.heirs, NONE)
            for _ in range(4):
                self.origins, self.axes = append(self.origins, 0.0), append(self.axes, 0.0)
        self.anchors[number], self.heirs[number] = anchor, NONE
        self.origins[4 * number], self.origins[4 * number + 1] = 0.0, 0.0
        return number

    def free(self, number: i64) -> None:
        self._free, self.heirs[number] = append(self._free, number), NONE

    def settle(self, number: i64) -> None:
        """Work out a row's origin in the world from its anchor's."""
        self._make_room(1)
        origins = self.origins
        a, b, c, d, left, top = _frame(self.anchors[number], origins, self.axes)
        x, y = origins[4 * number], origins[4 * number + 1]
        origins[4 * number + 2], origins[4 * number + 3] = left + a * x + c * y, top + b * x + d * y
        self.shifted[self.shifts] = number
        self.shifts += 1

    def _make_room(self, shifts: i64) -> None:
        while len(self.shifted) < self.shifts + shifts:
            self.shifted = append(self.shifted, 0)

    def glide(self, numbers: vec[i64]) -> list[int]:
        """Settle rows whose x and y have been written, each with its line of only children.

        Returns the places in `numbers` of those that have more than that under them. A number of `NONE` is skipped.
        """
        self._make_room(2 * len(numbers))
        origins, axes, anchors, heirs = self.origins, self.axes, self.anchors, self.heirs
        shifted, shifts = self.shifted, self.shifts
        branching: list[int] = []
        anchor: i64 = NONE
        a, b, c, d, left, top = _frame(anchor, origins, axes)
        for index in range(len(numbers)):
            number = numbers[index]
            while number >= 0 and shifts < len(shifted):
                if anchors[number] != anchor:  # neighbours mostly share one
                    anchor = anchors[number]
                    a, b, c, d, left, top = _frame(anchor, origins, axes)
                x, y = origins[4 * number], origins[4 * number + 1]
                origins[4 * number + 2], origins[4 * number + 3] = left + a * x + c * y, top + b * x + d * y
                shifted[shifts] = number
                number, shifts = heirs[number], shifts + 1
            if number != NONE:
                branching.append(index)
        self.shifts = shifts
        return branching


def _frame(anchor: i64, origins: vec[float], axes: vec[float]) -> tuple[float, float, float, float, float, float]:
    """An anchor's axes and origin."""
    if anchor == NONE:
        return 1.0, 0.0, 0.0, 1.0, 0.0, 0.0
    at = 4 * anchor
    return axes[at], axes[at + 1], axes[at + 2], axes[at + 3], origins[at + 2], origins[at + 3]
