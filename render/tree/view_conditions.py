"""Noticing when what an item draws no longer suits the way that it is seen."""

import math
from typing import final

from render.tree.items import RenderItem
from render.tree.viewers import shows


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
        zoom = space.zoom_for(item.style)
        return (
            self.least_density < space.density * zoom * item.magnification() <= self.most_density
            and self.least_zoom < zoom <= self.most_zoom
            and not (self.unseen and is_seen(item))
        )


def is_seen(item: RenderItem) -> bool:
    """Whether a camera may see the item, or would if it were a little larger. One with no quads counts as seen."""
    space = item.style.space
    if space is None or not space.viewers or len(item.quads) == 0 or item.style.shifts():
        return True
    room = 2.0 * item.magnification() * (item.half_width + item.half_height)
    return item.listed and any(
        item.overlaps(viewer.x, viewer.y, viewer.half_width + room, viewer.half_height + room)
        and shows(viewer.cull_mask, item.style.layers)
        for viewer in space.viewers
    )


def unmet_conditions(conditions: dict[object, ViewCondition]) -> list[object]:
    return [key for key, condition in conditions.items() if not condition.holds()]
