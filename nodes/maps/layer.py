"""What all of a map's layers have."""

import logging
from typing import TYPE_CHECKING, cast

from nodes.core.affine import IDENTITY, Affine
from nodes.core.appearance import Layering
from nodes.core.draw_options import Blend
from nodes.core.node import Node
from nodes.core.properties import Property
from nodes.core.render_link import RenderLink
from nodes.core.state import channel_values, world_transform
from nodes.drawing.layers import Layer
from nodes.maps.geometry import then
from nodes.maps.map_data import LayerData
from nodes.maps.tiles import Properties
from render import Style

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap

log = logging.getLogger("reactor")


class MapLayer(Layer):
    """A group, and the common part of the other layers. Its offset is its `position`.

    With no `parallax_origin` of its own it has the map's, wherever the map goes.
    """

    map: "Property[TileMap, TileMap]" = Property(
        fixed="load another map", saved=False, doc="The map that the layer is of."
    )
    class_name: str
    properties: Properties

    _reserved_ = "map"

    def __init__(self, map: "TileMap", data: LayerData) -> None:
        super().__init__(name=data.name, position=data.offset, parallax=data.parallax, visible=data.visible)
        self.opacity, self.tint = min(max(data.opacity, 0), 1) * data.tint[3], data.tint[:3]
        self.map, self.class_name, self.properties = map, data.class_name, data.properties
        if data.blend in ("add", "multiply", "screen"):
            self.blend = cast(Blend, data.blend)
        elif data.blend != "normal":
            log.warning('%s: layer "%s" is drawn without its blend mode, "%s"', map._title_, data.name, data.blend)

    def _layering_(self) -> Layering:
        own = super()._layering_()
        return own if own.origin else own._replace(origin=self.map._parallax_tracker_.origin())

    def _render_style_(self, link: RenderLink) -> Style:
        if tuple(self.parallax) != (1, 1):
            self.map._parallax_tracker_.track(self._restyle_)
        return super()._render_style_(link)

    def _resync_(self) -> None:
        super()._resync_()
        if self._render_link_ is not None:
            self.map._check_sorting_()


def transform_in(map: Node, node: Node) -> Affine:
    """From the coordinates of a node in a map to the map's, whatever the map's own place and scale."""
    to, above = IDENTITY, node
    while above is not map and above.parent is not None:
        to, above = then(to, IDENTITY.child(channel_values(above))), above.parent
    if above is not map:  # the game has moved the node out of its map
        to = then(world_transform(node), world_transform(map).inverse())
    return Affine(*(round(value, 9) + 0.0 for value in to))


def is_counted(node: Node, map: Node) -> bool:
    """Whether a node is part of its map's arrays and grids, which it is while it and its groups are enabled."""
    above: Node | None = node
    while above is not None and above is not map and above.enabled:
        above = above.parent
    return node.alive and (above is None or above is map)
