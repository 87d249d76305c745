"""A layer that is one picture."""

from typing import TYPE_CHECKING

from nodes.core.node import Node
from nodes.drawing.patterns import Pattern
from nodes.drawing.sprite import Sprite
from nodes.maps.layer import MapLayer
from nodes.maps.map_data import ImageData, LayerData
from nodes.maps.tile_quads import nudge
from render import Image

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap


class ImageLayer(MapLayer):
    """A picture with its top-left corner at the layer's position, repeated without end along the axes that say so."""

    _image_node_: Node | None = None

    def __init__(self, map: "TileMap", data: LayerData, content: ImageData) -> None:
        super().__init__(map, data)
        if (image := content.image) is None:
            return
        if image.density != 1:  # Tiled knows nothing of densities
            image = Image(image.pixels, name=image.name)
        if content.repeat is None:
            self._image_node_ = self.add(Sprite(image, position=(image.width / 2, image.height / 2), filter=map.filter))
        else:
            self._image_node_ = self.add(Pattern(image, repeat=content.repeat, filter=map.filter))

    def awake(self) -> None:
        if self._image_node_ is not None:
            self._image_node_.position += nudge(self.world_position, self.map.filter)
