"""Noticing when what a row draws no longer suits the way that it is seen."""

import math
from typing import final

from render.tree.items import RenderItem


@final
class ViewCondition:
    """Holds while the row's density and its camera's zoom stay in their ranges, and if `unseen`, while it is."""

    def __init__(self, row: RenderItem) -> None:
        self.row = row
        self.least_density, self.most_density = -math.inf, math.inf
        self.least_zoom, self.most_zoom = -math.inf, math.inf
        self.unseen = False

    def holds(self) -> bool:
        row = self.row
        space = row.style.space
        if space is None or (row.draws() and not row.listed):  # it is hidden
            return True
        return (
            self.least_density < space.density * row.magnification() <= self.most_density
            and self.least_zoom < space.zoom <= self.most_zoom
            and not (self.unseen and is_seen(row))
        )


def is_seen(row: RenderItem) -> bool:
    """Whether a camera may see it, or would if it were a little larger. A row with no quads counts as seen."""
    space = row.style.space
    if space is None or len(row.quads) == 0 or row.style.shifts():
        return True
    room = 2.0 * row.magnification() * (row.half_width + row.half_height)
    x, y = (space.left + space.right) / 2.0, (space.top + space.bottom) / 2.0
    return row.listed and row.overlaps(x, y, space.right - x + room, space.bottom - y + room)


def broken(watches: dict[object, ViewCondition]) -> list[object]:
    return [key for key, watch in watches.items() if not watch.holds()]
