"""A layer that is one picture."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from nodes.core.node import Node
from nodes.drawing.patterns import Pattern
from nodes.drawing.sprite import Sprite
from nodes.maps.layer import MapLayer
from nodes.maps.painting import nudge
from nodes.maps.plan import Backdrop, LayerPlan
from render import Image

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap

_LEAST_REPEAT = 256
"""In pixels. A smaller image is repeated beforehand, so that few copies fill the view."""


class ImageLayer(MapLayer):
    """A picture with its top-left corner at the layer's position, repeated without end along the axes that say so."""

    _picture_: Node | None = None

    def __init__(self, map: "TileMap", plan: LayerPlan, backdrop: Backdrop) -> None:
        super().__init__(map, plan)
        image, (across, down) = backdrop.image, backdrop.repeat
        if image is None:
            return
        columns = -(-_LEAST_REPEAT // image.width) if across else 1
        rows = -(-_LEAST_REPEAT // image.height) if down else 1
        if columns * rows > 1 or image.density != 1:  # Tiled knows nothing of densities
            image = Image(np.tile(image.pixels, (rows, columns, 1)), name=image.name)
        if across or down:
            repeat: Literal["x", "y", "both"] = "both" if across and down else "x" if across else "y"
            self._picture_ = self.add(Pattern(image, repeat=repeat, filter=map.filter))
        else:
            self._picture_ = self.add(Sprite(image, position=(image.width / 2, image.height / 2), filter=map.filter))

    def awake(self) -> None:
        if self._picture_ is not None:
            self._picture_.position += nudge(self.world_position, self.map.filter)
