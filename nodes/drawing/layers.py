"""Nodes that change where and when all below them is drawn."""

from typing import Unpack

from nodes.core.appearance import Layering
from nodes.core.channels import scale_pair
from nodes.core.checks import optional, vector
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.render_link import RenderLink
from reactor import Pair, Vector
from render import Style


def _rates(value: Pair | float, name: str) -> Vector:
    return Vector(*scale_pair(value, name))


@register
class Layer(Node):
    """All in a layer of higher `order` is in front of all in a lower one, whatever their `z`. What is in none has 0.

    In a layer inside another, the orders add up and the parallaxes multiply.
    """

    def _layering_changed_(self) -> None:
        self._restyle_()

    order = Property(0.0, changed=_layering_changed_, doc="A layer of higher order is drawn in front.")
    parallax = Property(
        1,
        check=_rates,
        changed=_layering_changed_,
        doc="How fast it scrolls, against the world's 1: a pair, or one number for both axes. At 0 it stands still.",
    )
    parallax_origin = Property(
        None,
        check=optional(vector),
        changed=_layering_changed_,
        doc="Where in the world a camera is when the layer is not shifted. None is the middle of the picture.",
    )

    def __init__(
        self,
        *,
        order: float = 0,
        parallax: Pair | float = 1,
        parallax_origin: Pair | None = None,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.order, self.parallax, self.parallax_origin = order, parallax, parallax_origin

    def _layering_(self) -> Layering:
        rates, origin = self.parallax, self.parallax_origin
        return Layering(self.order, (rates.x, rates.y), None if origin is None else (origin.x, origin.y))

    def _render_style_(self, link: RenderLink) -> Style:
        style, (width, height) = super()._render_style_(link) or Style(), self.game.size
        style.order, (style.parallax_x, style.parallax_y), origin = self._layering_()
        style.origin_x, style.origin_y = origin or (width / 2, height / 2)
        return style


@register
class Overlay(Node):
    """What is below it is placed in the picture, not in the world, and drawn in front of the rest of its scene."""

    _is_overlay_ = True

    def _render_style_(self, link: RenderLink) -> Style:
        style = super()._render_style_(link) or Style()
        style.space = link.overlay
        return style
