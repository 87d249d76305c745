"""What the render tree knows of the cameras that look at a space."""

from typing import Any, final


@final
class Viewer:
    """A camera's zoom, the upright box round what it sees, and the visibility layers that it shows."""

    def __init__(self, zoom: float, x: float, y: float, half_width: float, half_height: float, mask: object) -> None:
        self.zoom = zoom
        self.x, self.y, self.half_width, self.half_height = x, y, half_width, half_height
        self.cull_mask = mask


def shows(cull_mask: Any, layers: Any) -> bool:
    """Both are sets of the names of layers. A mask of None shows everything."""
    return cull_mask is None or cull_mask is layers or not cull_mask.isdisjoint(layers)
