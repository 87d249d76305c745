"""Nodes that change where and when all below them is drawn."""

from typing import Unpack

from nodes.core.appearance import Layering
from nodes.core.channels import scale_pair
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from nodes.core.render_link import RenderLink
from nodes.drawing.render_sync import RenderSync
from nodes.lighting.light_node import LightNode
from reactor import Pair, Vector, number, pair
from render import Style


@register
class Layer(Node):
    """All in a layer of higher `order` is in front of all in a lower one, whatever their `z`. What is in none has 0.

    `parallax` is how fast it scrolls, against the world's 1: at 0 it stands still behind or before the rest.
    In a layer inside another, the orders add up and the parallaxes multiply.
    """

    def __init__(
        self,
        *,
        order: float = 0,
        parallax: Pair | float = 1,
        parallax_origin: Pair | None = None,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.order = order
        self.parallax = parallax
        self.parallax_origin = parallax_origin

    @property
    def order(self) -> float:
        return self._order_

    @order.setter
    def order(self, order: float) -> None:
        self._order_ = number(order, "order")
        self._restyle_()

    @property
    def parallax(self) -> Vector:
        """Takes a pair, or one number for both axes."""
        return Vector(*self._parallax_)

    @parallax.setter
    def parallax(self, parallax: Pair | float) -> None:
        self._parallax_ = scale_pair(parallax, "parallax")
        self._shifted_()

    @property
    def parallax_origin(self) -> Vector | None:
        """Where in the world a camera is when the layer is not shifted. None is the middle of the picture."""
        return None if self._parallax_origin_ is None else Vector(*self._parallax_origin_)

    @parallax_origin.setter
    def parallax_origin(self, origin: Pair | None) -> None:
        self._parallax_origin_ = None if origin is None else pair(origin, "parallax_origin")
        self._shifted_()

    def _layering_(self) -> Layering:
        across, down = self._parallax_
        return Layering(self._order_, (across, down), self._parallax_origin_)

    def _shifted_(self) -> None:
        self._restyle_()
        if isinstance(self._render_link_, RenderSync) and self._render_link_.rigs:
            for node in Node.walk(self):
                if isinstance(node, LightNode):
                    node._layer_changed_()

    def _render_style_(self, link: RenderLink) -> Style:
        style, (width, height) = super()._render_style_(link) or Style(), self.game.size
        style.order = self._order_
        style.parallax_x, style.parallax_y = self._parallax_
        style.origin_x, style.origin_y = self._parallax_origin_ or (width / 2, height / 2)
        return style


@register
class Overlay(Node):
    """What is below it is placed in the picture, not in the world, and drawn in front of the rest of its scene."""

    _is_overlay_ = True

    def _render_style_(self, link: RenderLink) -> Style:
        style = super()._render_style_(link) or Style()
        style.space = link.overlay
        return style
