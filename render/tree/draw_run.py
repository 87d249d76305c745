"""The quads of a batch that one draw call takes."""

import math
from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.items import RenderItem, Style
from render.tree.layout import ADD_BLEND, NORMAL_BLEND
from render.tree.uniforms import Uniforms, own_values


@final
class DrawRun:
    """One draw call: neighbouring quads that need the same state, or neighbouring items' `custom`."""

    def __init__(self, item: RenderItem, first: i64, x: float, y: float, grid: float) -> None:
        """The instances are relative to a point of a grid near (x, y), so that single precision is enough."""
        self.item = item
        self.style = item.style
        self.first = first
        self.count: i64 = 0
        self.needs: i64 = 0
        self.custom_items: list[RenderItem] = []
        """Those that the first one's `custom` draws. There are several only if its class has a true `batches`."""
        self.materials: list[Uniforms] = []
        """Those of the quads, in turn."""
        self._ends: vec[i64] = vec[i64]()  # for each, the count of the quads up to its last
        self.origin_x = float(math.floor(x / grid)) * grid
        self.origin_y = float(math.floor(y / grid)) * grid

    def admits(self, style: Style) -> bool:
        own = self.style
        mine, other = own.uniforms, style.uniforms
        return (
            _blend_state(style) == _blend_state(own)
            and (other is None if mine is None else other is not None and mine.batches_with(other))
            and style.clip is own.clip
            and style.lit == own.lit
            and style.seen_from(0.0, 0.0) == own.seen_from(0.0, 0.0)
            and style.parallax_x == own.parallax_x
            and style.parallax_y == own.parallax_y
        )

    def admits_custom(self, item: RenderItem) -> bool:
        is_alike = type(item.custom) is type(self.item.custom) and item.style.uniforms is self.style.uniforms
        return is_alike and bool(getattr(item.custom, "batches", False)) and self.admits(item.style)

    def take(self, item: RenderItem, end: i64) -> None:
        """Take the quads up to `end` of the batch, which are an item's."""
        self.count, self.needs = end - self.first, self.needs | item.needs
        if item.custom is not None:
            self.custom_items.append(item)
        uniforms = item.style.uniforms
        if uniforms is not None:
            if self.materials and self.materials[-1] is uniforms:
                self._ends[len(self._ends) - 1] = self.count
            else:
                self.materials.append(uniforms)
                self._ends = append(self._ends, self.count)

    def holds(self) -> bool:
        """Whether its materials can still share a draw call."""
        return all(self.materials[0].batches_with(each) for each in self.materials)

    def own_values(self, floats: i64) -> vec[float]:
        """So many of its material's own numbers for each quad."""
        return own_values(self.materials, self._ends, floats)


def _blend_state(style: Style) -> i64:
    return NORMAL_BLEND if style.blend == ADD_BLEND else style.blend
