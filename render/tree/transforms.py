"""Where every item is, in flat arrays.

Most changes only move items. Ten thousand positions fit the processor's cache, as the items themselves do not.
A descendant of an item that follows a pose is kept relative to that pose, so a body that does not turn changes no item.
"""

from typing import Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

NONE: Final = -1
SEVERAL: Final = -2


@final
class TransformArrays:
    """Each array is indexed by an item's number. The numbers of removed items are used again."""

    def __init__(self) -> None:
        self.origins: vec[float] = vec[float]()
        """The item's x and y, and then that point in the world, less the pose that carries the item."""
        self.poses: vec[float] = vec[float]()
        """x, y and an angle for each slot in turn."""
        self.axes: vec[float] = vec[float]()
        """a, b, c and d: in the world, an item's (u, v) is (a u + c v, b u + d v) from its origin."""
        self.anchors: vec[i64] = vec[i64]()
        """The item that x and y are relative to, or `NONE` for the root and for items that follow poses."""
        self.only_children: vec[i64] = vec[i64]()
        """The number of the only child, or `NONE`, or `SEVERAL`."""
        self.updated: vec[i64] = vec[i64]()
        """Its first `updated_count` entries are the items whose origins this update has worked out."""
        self.updated_count: i64 = 0
        self._free: vec[i64] = vec[i64]()

    def allocate(self, anchor: i64) -> i64:
        if len(self._free) > 0:
            self._free, number = pop(self._free)
        else:
            number = len(self.anchors)
            self.anchors, self.only_children = append(self.anchors, NONE), append(self.only_children, NONE)
            for _ in range(4):
                self.origins, self.axes = append(self.origins, 0.0), append(self.axes, 0.0)
        self.anchors[number], self.only_children[number] = anchor, NONE
        self.origins[4 * number], self.origins[4 * number + 1] = 0.0, 0.0
        return number

    def free(self, number: i64) -> None:
        self._free, self.only_children[number] = append(self._free, number), NONE

    def update_origin(self, number: i64) -> None:
        """Work out an item's origin in the world from its anchor's."""
        self._make_room(1)
        origins = self.origins
        a, b, c, d, left, top = _frame(self.anchors[number], origins, self.axes)
        x, y = origins[4 * number], origins[4 * number + 1]
        origins[4 * number + 2], origins[4 * number + 3] = left + a * x + c * y, top + b * x + d * y
        self.updated[self.updated_count] = number
        self.updated_count += 1

    def _make_room(self, updated_count: i64) -> None:
        while len(self.updated) < self.updated_count + updated_count:
            self.updated = append(self.updated, 0)

    def update_origins(self, numbers: vec[i64]) -> list[int]:
        """Work out the origins of items whose x and y have been written, each with its chain of only children.

        Returns the indices in `numbers` of the items that have other descendants too. `NONE` is skipped.
        """
        self._make_room(2 * len(numbers))
        origins, axes, anchors, only_children = self.origins, self.axes, self.anchors, self.only_children
        updated, updated_count = self.updated, self.updated_count
        branching: list[int] = []
        anchor: i64 = NONE
        a, b, c, d, left, top = _frame(anchor, origins, axes)
        for index in range(len(numbers)):
            number = numbers[index]
            while number >= 0 and updated_count < len(updated):
                if anchors[number] != anchor:  # neighbours mostly share one
                    anchor = anchors[number]
                    a, b, c, d, left, top = _frame(anchor, origins, axes)
                x, y = origins[4 * number], origins[4 * number + 1]
                origins[4 * number + 2], origins[4 * number + 3] = left + a * x + c * y, top + b * x + d * y
                updated[updated_count] = number
                number, updated_count = only_children[number], updated_count + 1
            if number != NONE:
                branching.append(index)
        self.updated_count = updated_count
        return branching


def _frame(anchor: i64, origins: vec[float], axes: vec[float]) -> tuple[float, float, float, float, float, float]:
    """An anchor's axes and origin."""
    if anchor == NONE:
        return 1.0, 0.0, 0.0, 1.0, 0.0, 0.0
    at = 4 * anchor
    return axes[at], axes[at + 1], axes[at + 2], axes[at + 3], origins[at + 2], origins[at + 3]
