"""Noticing when what an item draws no longer suits the way that it is seen."""

import math
from typing import final

from render.tree.items import RenderItem


@final
class ViewCondition:
    """Holds while the item's density and its camera's zoom stay in their ranges. With `unseen`, no camera sees it."""

    def __init__(self, item: RenderItem) -> None:
        self.item = item
        self.least_density, self.most_density = -math.inf, math.inf
        self.least_zoom, self.most_zoom = -math.inf, math.inf
        self.unseen = False

    def holds(self) -> bool:
        item = self.item
        space = item.style.space
        if space is None or (item.draws() and not item.listed):  # the item is hidden
            return True
        return (
            self.least_density < space.density * item.magnification() <= self.most_density
            and self.least_zoom < space.zoom <= self.most_zoom
            and not (self.unseen and is_seen(item))
        )


def is_seen(item: RenderItem) -> bool:
    """Whether a camera may see the item, or would if it were a little larger. One with no quads counts as seen."""
    space = item.style.space
    if space is None or len(item.quads) == 0 or item.style.shifts():
        return True
    room = 2.0 * item.magnification() * (item.half_width + item.half_height)
    x, y = (space.left + space.right) / 2.0, (space.top + space.bottom) / 2.0
    return item.listed and item.overlaps(x, y, space.right - x + room, space.bottom - y + room)


def unmet_conditions(conditions: dict[object, ViewCondition]) -> list[object]:
    return [key for key, condition in conditions.items() if not condition.holds()]
