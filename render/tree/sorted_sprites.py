"""Sorting the sprites of several items by y, among each other and among ordinary items."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.items import RenderItem
from render.tree.sorting import sort_by_key
from render.tree.sprites import SPRITE_FLOATS

INDEX_BITS: Final = 32
INDEX_MASK: Final = 2**32 - 1


@final
class SortedSprites:
    """The sprites that one y-sorted item sorts and that have the same space, layer and z, from back to front.

    Ordinary items cut them into stretches. The first of `items` stands in the order of drawing once for each stretch.
    """

    def __init__(self, item: RenderItem) -> None:
        self.items = [item]
        self.entries: vec[i64] = vec[i64]()
        """For each sprite, the index of its item, and in the low `INDEX_BITS` its own index in that."""
        self.cuts: vec[i64] = vec[i64]([0])
        """Where each stretch of `entries` starts, and where the last one ends."""
        self._ys: vec[float] = vec[float]()
        self._axes: list[tuple[float, float, float]] = []

    def admits(self, item: RenderItem) -> bool:
        first = self.items[0]
        return (
            item.style.space is first.style.space
            and item.style.order == first.style.order
            and item.total_z == first.total_z
        )

    def sort(self) -> None:
        count: i64 = 0
        for item in self.items:
            assert item.sprites is not None
            count += item.sprites.count
        ys, entries = vec[float]([0.0] * count), vec[i64]([0] * count)
        at: i64 = 0
        for index_of_item, item in enumerate(self.items):
            owner: i64 = index_of_item
            assert item.sprites is not None
            rows = item.sprites.rows
            b, d, top = _y_axis(item)
            self._axes.append((b, d, top))
            for index in range(item.sprites.count):
                ys[at] = top + b * rows[SPRITE_FLOATS * index] + d * rows[SPRITE_FLOATS * index + 1]
                entries[at] = owner << INDEX_BITS | index
                at += 1
        sort_by_key(ys, entries)
        self._ys, self.entries = ys, entries

    def holds(self) -> bool:
        """Whether no item has moved its sprites up or down."""
        return all(_y_axis(item) == self._axes[index] for index, item in enumerate(self.items))

    def cut_before(self, member: RenderItem | None) -> bool:
        """End a stretch with the last sprite that is behind `member`, or with the last of all. False if it is empty."""
        ys, start = self._ys, self.cuts[len(self.cuts) - 1]
        end: i64 = len(ys) if member is None else start
        while member is not None and end < len(ys) and ys[end] <= member.sort_y:
            if ys[end] == member.sort_y and self.items[self.entries[end] >> INDEX_BITS].place > member.place:
                break
            end += 1
        if end > start:
            self.cuts = append(self.cuts, end)
        return end > start


def _y_axis(item: RenderItem) -> tuple[float, float, float]:
    """What takes a sprite's position to the y that it is sorted by. The `sort_offset` of the item's parent counts."""
    assert item.parent is not None
    return item.b, item.d, item.top + item.parent.sort_offset * item.d
