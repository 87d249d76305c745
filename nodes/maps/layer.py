"""What all of a map's layers have."""

import logging
from typing import TYPE_CHECKING, cast

from nodes.core.appearance import Layering
from nodes.core.draw_options import Blend
from nodes.core.render_link import RenderLink
from nodes.core.setting import Fixed
from nodes.drawing.layers import Layer
from nodes.maps.parallax import OriginWatch
from nodes.maps.plan import LayerPlan
from nodes.maps.tiles import Properties
from render import Style

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap

log = logging.getLogger("reactor")

_BLENDS = ("add", "multiply", "screen")


class MapLayer(Layer):
    """A group, and the common part of the other layers. Its offset is its `position`."""

    map = Fixed["TileMap"]("load another map")
    class_name: str
    properties: Properties

    _reserved_ = "map"

    def __init__(self, map: "TileMap", plan: LayerPlan) -> None:
        super().__init__(name=plan.name, position=plan.offset, parallax=plan.parallax, visible=plan.visible)
        self.opacity, self.tint = min(max(plan.opacity, 0), 1) * plan.tint[3], plan.tint[:3]
        vars(self)["map"], self.class_name, self.properties = map, plan.class_name, plan.properties
        if plan.blend in _BLENDS:
            self.blend = cast(Blend, plan.blend)
        elif plan.blend != "normal":
            log.warning('%s: layer "%s" is drawn without its blend mode, "%s"', map._title_, plan.name, plan.blend)

    def _layering_(self) -> Layering:
        """With no `parallax_origin` of its own, it has the map's, wherever the map goes."""
        own = super()._layering_()
        return own if own.origin else own._replace(origin=self.map._origin_in_world_())

    def _render_style_(self, link: RenderLink) -> Style:
        if self.parallax != (1, 1) and self.map._origin_watch_ is None and self.map._render_link_ is not None:
            self.map._origin_watch_ = OriginWatch(self.map)
        return super()._render_style_(link)

    def _resync_(self) -> None:
        super()._resync_()
        if self._render_link_ is not None:
            self.map._check_sorting_()
