"""Making the layer nodes of a map's data."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from nodes.core.affine import Point
from nodes.core.node import Node
from nodes.maps.cells import Cells
from nodes.maps.collision.settings import flag
from nodes.maps.image_layer import ImageLayer
from nodes.maps.layer import MapLayer
from nodes.maps.map_data import ImageData, LayerData, ObjectData, within
from nodes.maps.object_layer import ObjectLayer
from nodes.maps.tile_layer import TileLayer

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap

Solid = bool | str | Iterable[str] | None


class _Inherited(NamedTuple):
    """What a group passes on to the layers in it."""

    solid: bool | None = None
    parallax: Point = (1.0, 1.0)
    y_sort: bool = False


_OUTERMOST = _Inherited()


class LayerBuilder:
    def __init__(self, map: "TileMap", solid: Solid) -> None:
        self._map = map
        self._all = solid if isinstance(solid, bool) else None
        self.named = [] if solid is None or isinstance(solid, bool) else [solid] if isinstance(solid, str) else [*solid]
        """The layers that the caller has made solid."""

    def add(self, parent: Node, layers: list[LayerData], above: _Inherited = _OUTERMOST) -> Iterator[MapLayer]:
        """Add layers to a parent, and yield each before the layers in it."""
        for data in layers:
            stated = True if data.name in self.named else flag(data.properties, "solid")
            sorts = flag(data.properties, "y_sort")
            own = _Inherited(
                above.solid if stated is None else stated,
                (above.parallax[0] * data.parallax[0], above.parallax[1] * data.parallax[1]),
                above.y_sort if sorts is None else sorts,
            )
            with within(f'layer "{data.name}"'):
                layer = parent.add(self._layer(data, self._solidity(data, own)))
                layer.y_sort = own.y_sort
                yield layer
                if isinstance(data.content, list):
                    yield from self.add(layer, data.content, own)

    def _solidity(self, data: LayerData, own: _Inherited) -> bool | None:
        """True if all in a layer is solid, False if nothing is, and None if that is up to its tiles and objects."""
        if self._all is False or (own.solid is None and own.parallax != (1, 1)):  # parallax draws a layer elsewhere
            return False
        return self._all if own.solid is None and isinstance(data.content, Cells) else own.solid

    def _layer(self, data: LayerData, solid: bool | None) -> MapLayer:
        if isinstance(data.content, Cells):
            return TileLayer(self._map, data, data.content, solid)
        if isinstance(data.content, ObjectData):
            return ObjectLayer(self._map, data, data.content, solid)
        if isinstance(data.content, ImageData):
            return ImageLayer(self._map, data, data.content)
        return MapLayer(self._map, data)


def sorted_group(map: "TileMap", members: list[MapLayer]) -> MapLayer:
    """Put layers into a new y-sorted group, in the place of the first."""
    if not members or (parent := members[0].parent) is None or any(each.parent is not parent for each in members):
        raise ValueError(f"name one or more layers of the same group to sort together, not {members}")
    siblings = parent.children
    first = min(siblings.index(member) for member in members)
    group = parent.add(MapLayer(map, LayerData("Sorted", [])))
    for sibling in siblings[first:]:
        (group if sibling in members else parent).add(sibling)
    for layer in Node.walk(group):
        layer.y_sort |= isinstance(layer, MapLayer)
    return group
