"""Where what one of the engine's nodes has to save is not just the value of a property with a setter."""

from collections.abc import Callable, Collection
from typing import Any

from nodes.core.construction import construction_of
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.drawing.sprite import Sprite
from nodes.scene_files.baselines import is_private
from nodes.scene_files.property_table import AnyProperty, adapt
from nodes.ui.caption import Caption
from nodes.ui.containers import Canvas
from nodes.ui.widget import Widget
from reactor import Pair, pair

_WIDGETS_OWN = {"position", "scale", "visible", "tint", "frame", "image", "filter", "text", "width", "color", "size"}
_WIDGETS_OWN |= {"font", "fallbacks"}


def adjust(cls: type[Node], properties: dict[str, AnyProperty]) -> None:
    def read(name: str, get: Callable[[Any], Any]) -> None:
        if name in properties:
            properties[name] = adapt(cls, name, properties[name].given_type, get)

    if issubclass(cls, Sprite):
        read("pivot", lambda sprite: sprite._pivot_)
    if issubclass(cls, Widget):
        properties["position"] = adapt(Node, "position", Pair, _distance_from_home, _move_from_home)
        read("size", lambda widget: widget._fixed_)
        read("theme", lambda widget: widget._own_theme_)
        read("disabled", lambda widget: widget._disabled_)
    if issubclass(cls, Canvas):
        read("scale", lambda canvas: canvas.scale / canvas._zoom_)


def managed_for(node: Node) -> Collection[str]:
    """The properties of a widget's caption or picture that the widget itself keeps setting."""
    widget = next((above for above in lineage(node.parent) if node in construction_of(above).parts), None)
    is_its_own = isinstance(node, Caption) or is_private(node) or (isinstance(node, Sprite) and node.cosmetic)
    if (not isinstance(node.parent, Widget) and not isinstance(node, Caption)) or widget is None or not is_its_own:
        return ()
    holder = node._widget_ if isinstance(node, Caption) else node.parent
    return _WIDGETS_OWN if hasattr(holder, "text") or not isinstance(node, Caption) else _WIDGETS_OWN - {"text"}


def _distance_from_home(widget: Widget) -> Pair:
    return tuple(round(part, 9) for part in widget.position - widget.home)


def _move_from_home(widget: Widget, distance: Pair) -> None:
    widget.position = widget.home + pair(distance, "position")
