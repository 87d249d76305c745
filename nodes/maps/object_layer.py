"""A layer of objects."""

from typing import TYPE_CHECKING, cast, get_args

from nodes.core.affine import IDENTITY
from nodes.core.fonts import Anchor
from nodes.core.node import Node
from nodes.core.properties import Property
from nodes.drawing.label import Label
from nodes.drawing.sketch import Sketch
from nodes.maps.collision.body import MapBody
from nodes.maps.collision.settings import ColliderSettings, flag, settings_of
from nodes.maps.geometry import Geometry, convex_parts
from nodes.maps.layer import MapLayer
from nodes.maps.map_data import LayerData, ObjectData, within
from nodes.maps.node_factory import NodeFactory
from nodes.maps.objects import MapObject, MapText
from reactor import AssetError
from render.text import Align

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap

MOST_PARTS = 100_000
"""The limit on the convex parts of a map's solid objects, of which each copy of a template can have hundreds."""
_LEEWAY = 1.2
"""How much wider than its box a line may be. The editor fits the box to a font that may be narrower than ours."""
_UNDERLINE, _STRIKEOUT, _THICKNESS = 0.11, -0.29, 0.06
"""In ems: how far the two lines are below the baseline, and how thick they are."""


class ObjectLayer(MapLayer):
    """Its children are the nodes of its objects, in the order in which Tiled draws them."""

    solid = Property[bool | None, bool | None](
        get=lambda layer: layer._solid_,
        fixed="load its map again",
        saved=False,
        doc="True if all its objects are solid, False if none is, and None if that is up to each.",
    )
    objects: list[MapObject]
    """Its objects, in the order of the file."""

    def __init__(self, map: "TileMap", data: LayerData, content: ObjectData, solid: bool | None) -> None:
        super().__init__(map, data)
        self.objects, self._drawn_, self._solid_ = content.objects, content.drawn, solid
        self._walls_: list[MapBody] = []  # the objects' colliders that are neither triggers nor one-way
        for source in self.objects:
            source.layer = self

    def _populate_(self, factory: NodeFactory) -> None:
        for source in self._drawn_:
            if (node := factory.make(source)) is None:
                with within(f'cannot load {self.map._title_}: layer "{self.name}": object {source.id}', AssetError):
                    node = source.node = self._plain_node_(source)
            if node is not None and node.parent is None:
                self.add(node)

    def _plain_node_(self, source: MapObject) -> Node | None:
        """A tile or a text with its colliders below it, or a shape's collider, or nothing."""
        bodies = self._bodies_(source)
        node: Node
        if source.tile is not None:
            node = source._sprite((0.0, 0.0), {})
        elif source.text is not None:
            node = Node()
            node.add(_label_of(source.text, source.size.x, source.size.y))
        elif bodies:
            node = bodies.pop()
        else:
            return None
        node.position, node.rotation = source.position, source.rotation
        node.name, node.visible, node.opacity = source.name or node.name, source.visible, source.opacity
        for body in bodies:
            node.add(body)
        return node

    def _bodies_(self, source: MapObject) -> list[MapBody]:
        shared = {**({} if source.tile is None else source.tile.tileset.properties), **source.properties}
        if self._solid_ is False or (solid := flag(shared, "solid")) is False:
            return []
        turned = IDENTITY if source.tile is None else source._placement(source.tile)
        alike: dict[ColliderSettings, list[Geometry]] = {}
        for geometry, own in source._tile_shapes() or ([(source._geometry, {})] if solid or self._solid_ else []):
            if flag(own, "solid") is not False and (parts := convex_parts(geometry)):
                self.map._object_parts_ += parts
                if self.map._object_parts_ > MOST_PARTS:
                    advice = "Give them fewer corners, or load the map with solid=False"
                    raise ValueError(f"solid objects are past the limit of {MOST_PARTS:,} convex parts. {advice}")
                settings = settings_of(source.class_name, self.properties | shared | own, turned)
                alike.setdefault(settings, []).append(geometry)
        bodies = [MapBody(tuple(geometries), settings, (0.0, 0.0)) for settings, geometries in alike.items()]
        for body in bodies:
            body.source = source
        self._walls_ += [body for body, settings in zip(bodies, alike, strict=True) if settings.blocks]
        return bodies


def _label_of(text: MapText, width: float, height: float) -> Label:
    """A text's label, in the coordinates of its box's top-left corner."""
    across = {"center": 0.5, "right": 1.0}.get(text.horizontal, 0.0)
    down = {"center": 0.5, "bottom": 1.0}.get(text.vertical, 0.0)
    label = Label(text.text, size=text.size, color=text.color, weight=700 if text.bold else None)
    label.anchor, label.align = get_args(Anchor)[int(6 * down + 2 * across)], cast(Align, text.horizontal)
    label.position = across * width, down * height
    if text.wrap:
        _wrap(label, abs(width), room=max(abs(height) // text.size, 1))
    if rules := [_UNDERLINE] * text.underline + [_STRIKEOUT] * text.strikeout:
        sketch = label.add(Sketch())
        for line in label.layout.lines:
            for rule in rules:
                middle = line.left + line.width / 2, line.baseline + rule * text.size
                sketch.rectangle(middle, (line.width, max(_THICKNESS * text.size, 1)), text.color)
    return label


def _wrap(label: Label, width: float, room: float) -> None:
    """Wrap at `width`, or a little later if that keeps the text to the `room` lines that its box has."""
    for tried in (width, width * _LEEWAY):
        label.width = tried
        if len(label.layout.lines) <= room:
            return
    label.width = width
