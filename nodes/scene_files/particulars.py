"""Where what one of the engine's nodes has to save is not just the value of a property with a setter."""

import dataclasses
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from nodes.core.camera.camera import Camera
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.drawing.sketch import LiveSketch, Sketch
from nodes.drawing.sprite import Sprite
from nodes.maps.tile_layer import TileLayer
from nodes.picking.pickable import Pickable
from nodes.scene_files import registry
from nodes.scene_files.decoding import Table, called
from nodes.scene_files.encoding import Unsavable
from nodes.scene_files.schema import Property, attribute, signature_of
from nodes.scene_files.twins import is_private
from nodes.ui.caption import Caption
from nodes.ui.containers import Canvas
from nodes.ui.widget import Widget
from reactor import Pair, did_you_mean, is_destroyed, pair
from render import Effect

_WIDGETS_OWN = {"position", "scale", "visible", "tint", "frame", "image", "filter", "text", "width", "color", "size"}
_WIDGETS_OWN |= {"font", "fallbacks"}


def adjust(cls: type[Node], properties: dict[str, Property]) -> None:
    def read(name: str, get: Callable[[Any], Any]) -> None:
        if name in properties:
            properties[name] = dataclasses.replace(properties[name], get=get)

    if issubclass(cls, Scene):
        kinds = {"gravity": Pair, "unit": float, "layers": Sequence[str], "effects": list[Effect]}
        properties |= {name: attribute(name, kind, Scene) for name, kind in kinds.items()}
        properties["render_pass"] = attribute("render_pass", type(Scene.render_pass), Scene)
    if issubclass(cls, Sprite):
        read("pivot", lambda sprite: sprite._pivot_)
        read("frame", lambda sprite: 0 if _animation(sprite) else sprite.frame)
        properties["animate"] = Property(Table | str | None, _animation, _animate, home=Sprite)
    if issubclass(cls, Camera):
        properties["follow"] = Property(Table | Node | None, _following, _follow, home=Camera)
    if issubclass(cls, Sketch) and not issubclass(cls, LiveSketch):
        properties["figures"] = Property(Sequence[Table], _figures, _draw, home=Sketch)
    if issubclass(cls, Widget):
        properties["position"] = Property(Pair, _distance_from_home, _move_from_home)
        read("size", lambda widget: widget._fixed_)
        read("theme", lambda widget: widget._own_theme_)
        read("disabled", lambda widget: widget._disabled_)
    if issubclass(cls, Canvas):
        read("scale", lambda canvas: canvas.scale / canvas._zoom_)
    if issubclass(cls, Pickable):
        properties["takes_pointer"] = attribute("takes_pointer", bool, Node)
    if issubclass(cls, TileLayer):
        properties["tiles"] = Property(Any, lambda layer: _Tiles(layer._own_state_()), _set_tiles, home=TileLayer)


def managed_for(node: Node) -> Collection[str]:
    """The properties of a widget's caption or picture that the widget itself keeps setting."""
    widget = next((above for above in lineage(node.parent) if node in above._parts_made_), None)
    is_its_own = isinstance(node, Caption) or is_private(node) or (isinstance(node, Sprite) and node.cosmetic)
    if (not isinstance(node.parent, Widget) and not isinstance(node, Caption)) or widget is None or not is_its_own:
        return ()
    holder = node._widget_ if isinstance(node, Caption) else node.parent
    return _WIDGETS_OWN if hasattr(holder, "text") or not isinstance(node, Caption) else _WIDGETS_OWN - {"text"}


def _distance_from_home(widget: Widget) -> Pair:
    return tuple(round(part, 9) for part in widget.position - widget.home)


def _move_from_home(widget: Widget, distance: Pair) -> None:
    widget.position = widget.home + pair(distance, "position")


def _animation(sprite: Sprite) -> Table | None:
    if (playing := sprite._animation_) is None:
        return None
    request: Any = playing._request
    given = dict(zip(("frames", "fps", "loop", "events"), request, strict=False))
    given["speed"] = None if playing.speed == 1 else playing.speed
    return {name: value for name, value in given.items() if value is not None} or {"loop": True}


def _animate(sprite: Sprite, wanted: Table | str | None) -> None:
    if wanted is None:
        sprite.frame = sprite.frame
    else:
        given = {"frames": wanted} if isinstance(wanted, str) else wanted
        called(sprite.animate, signature_of(Sprite.animate, skip=1), given, "an animation")


def _following(camera: Camera) -> Table | Node | None:
    if camera._followed_ is None or is_destroyed(camera._followed_):
        return None
    manner = zip(("smoothing", "dead_zone", "offset"), camera._manner_, strict=True)
    given = {name: value for name, value in manner if value not in (0, (0, 0))}
    return {"target": camera._followed_, **given} if given else camera._followed_


def _follow(camera: Camera, wanted: Table | Node | None) -> None:
    def follow(target: Node | None, smoothing: float = 0, dead_zone: Pair = (0, 0), offset: Pair = (0, 0)) -> None:
        camera.follow(target, smoothing=smoothing, dead_zone=dead_zone, offset=offset)

    called(follow, signature_of(follow), wanted if isinstance(wanted, dict) else {"target": wanted}, "following")


def _figures(sketch: Sketch) -> list[Table]:
    calls = sketch._calls_ or []
    figures = [
        {"draw": name, **signature_of(getattr(Sketch, name or ""), skip=1).by_name(args, keywords)}
        for name, args, keywords in calls
    ]
    again = Sketch()
    for name, args, keywords in calls:
        getattr(again, name or "")(*args, **keywords)
    if not np.array_equal(again._figures_(), sketch._figures_()):  # type: ignore[arg-type]
        raise Unsavable("were drawn from arrays that have changed since: draw from copies")
    return figures


def _draw(sketch: Sketch, figures: Sequence[Table]) -> None:
    known = [name for name, method in vars(Sketch).items() if registry.marked(method, "_is_figure_")]
    sketch.clear()
    for figure in figures:
        given = dict(figure)
        if (name := given.pop("draw", "")) not in known:
            hint = did_you_mean(str(name), known)
            raise LookupError(f'each figure has draw = one of {", ".join(known)}: not "{name}"{hint}')
        called(getattr(sketch, name), signature_of(getattr(Sketch, name), skip=1), given, f"a {name}")


@dataclasses.dataclass
class _Tiles:
    """Only there to be compared."""

    digest: object
    why_unsavable = "have been changed since the map was made, and only a map's own file can hold them"


def _set_tiles(layer: TileLayer, value: object) -> None:
    raise TypeError("only a map's own file can hold its tiles")
