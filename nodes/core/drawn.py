"""What the engine's other parts may know of how a node is drawn, without asking the renderer."""

from collections.abc import Iterable

from nodes.core.affine import Area, Point
from nodes.core.appearance import Layering
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.render_texture import texture_of
from render import DEFAULT_LAYERS, OPACITY, SCALE_X, SCALE_Y, RenderItem

_NOT_A_LAYER = Node._layering_


def paints(node: Node) -> bool:
    """Whether its class overrides `on_paint`."""
    return node._is_drawn_


def render_item_of(node: Node) -> RenderItem:
    """For `on_paint`: the item of a node that paints, or is above one that does."""
    assert node._render_item_ is not None
    return node._render_item_


def has_picture(node: Node) -> bool:
    """Whether it paints, or has parts that paint on its behalf."""
    return node._is_drawn_ or node._is_drawn_by_parts_


def is_left_out(node: Node) -> bool:
    """Whether the renderer skips it and all below it."""
    return not (node.visible and node.enabled) or node._is_out_of_view_


def is_overlay(node: Node) -> bool:
    """Whether the nodes below it are placed in the picture, and not in the world."""
    return node._is_overlay_


def is_render_target(node: Node) -> bool:
    return texture_of(node) is not None


def is_culled(node: Node, cull_mask: Iterable[str]) -> bool:
    """Whether a camera with this mask leaves it out. Inside a render target, the target's own layers count."""
    layers = None
    for each in lineage(node):
        if each._is_overlay_:
            return False
        if layers is None or is_render_target(each):
            layers = each.visibility_layers
    return frozenset(cull_mask).isdisjoint(DEFAULT_LAYERS if layers is None else layers)


def layering_of(node: Node) -> Layering | None:
    """Its order and parallax, if it is a layer."""
    return node._layering_()


def parent_in_space(node: Node) -> Node | None:
    """Its parent, unless the node is an overlay or a layer, to which a camera may do something else than to that."""
    return None if node._is_overlay_ or type(node)._layering_ is not _NOT_A_LAYER else node._parent_


def shown_values(node: Node) -> list[float] | None:
    """Its `channel_values` now, or None if it is itself invisible, or is not active."""
    return (node._direct_ or node._values_at_(None)) if node._active_ and node.visible else None


def clip_area(node: Node) -> Area | None:
    """The part of its own coordinates outside which its children do not show."""
    return node._clip_area_()


def draws_tiles(node: Node) -> bool:
    """Whether what it draws is y-sorted tile by tile, among its siblings, when its parent sorts."""
    return type(node)._foot_at_ is not Node._foot_at_


def foot_at(node: Node, point: Point) -> float | None:
    """The y of the foot of its front tile at a point of its own coordinates, if it has a tile there."""
    return node._foot_at_(point)


def is_transparent(node: Node) -> bool:
    """Whether its own opacity is 0 or less. A node that is starting to fade in does not count."""
    return max(_now_and_next(node, OPACITY)) <= 0


def has_vanished(node: Node) -> bool:
    """Whether it, or a node above it, is transparent or has a scale of 0 that is not about to grow."""
    for each in lineage(node):
        if each._tweens_ or min(each._values_[SCALE_X : OPACITY + 1]) <= 0:  # which spares most nodes a closer look
            has_area = any(_now_and_next(each, SCALE_X)) and any(_now_and_next(each, SCALE_Y))
            if not has_area or is_transparent(each):
                return True
    return False


def _now_and_next(node: Node, channel: int) -> tuple[float, ...]:
    """A channel's value, and the one that a tween is taking it to."""
    if (tween := node._tweens_.get(channel)) is None:
        return (node._values_[channel],)
    return tween.channel_at(channel, None), tween.end[channel - tween.first]
