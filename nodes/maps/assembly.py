"""Making the layer nodes of a map's plan."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from nodes.core.affine import Point
from nodes.core.node import Node
from nodes.maps.cells import Cells
from nodes.maps.image_layer import ImageLayer
from nodes.maps.layer import MapLayer
from nodes.maps.object_layer import ObjectLayer
from nodes.maps.plan import Backdrop, LayerPlan, MapPlan, ObjectList, within
from nodes.maps.solids.surfaces import flag
from nodes.maps.tile_layer import TileLayer

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap

Solid = bool | str | Iterable[str] | None


class _Inherited(NamedTuple):
    """What a group passes on to the layers in it."""

    solid: bool | None = None
    parallax: Point = (1.0, 1.0)
    y_sort: bool = False


class Assembly:
    def __init__(self, map: "TileMap", plan: MapPlan, solid: Solid) -> None:
        self._map = map
        self._plan = plan
        self._all = solid if isinstance(solid, bool) else None
        self.named = [] if solid is None or isinstance(solid, bool) else [solid] if isinstance(solid, str) else [*solid]
        """The layers that the caller has made solid."""

    def layers(self) -> list[MapLayer]:
        return list(self._add(self._map, self._plan.layers, _Inherited()))

    def _add(self, parent: Node, plans: list[LayerPlan], above: _Inherited) -> Iterator[MapLayer]:
        for plan in plans:
            stated = True if plan.name in self.named else flag(plan.properties, "solid")
            sorts = flag(plan.properties, "y_sort")
            own = _Inherited(
                above.solid if stated is None else stated,
                (above.parallax[0] * plan.parallax[0], above.parallax[1] * plan.parallax[1]),
                above.y_sort if sorts is None else sorts,
            )
            with within(f'layer "{plan.name}"'):
                layer = parent.add(self._layer(plan, self._solidity(plan, own)))
                layer.y_sort = own.y_sort
                yield layer
                if isinstance(plan.content, list):
                    yield from self._add(layer, plan.content, own)

    def _solidity(self, plan: LayerPlan, own: _Inherited) -> bool | None:
        """True if all in it is solid, False if nothing is, and None if that is up to its tiles and objects."""
        if self._all is False or (own.solid is None and own.parallax != (1, 1)):  # which is not where it is seen
            return False
        return self._all if own.solid is None and isinstance(plan.content, Cells) else own.solid

    def _layer(self, plan: LayerPlan, solid: bool | None) -> MapLayer:
        if isinstance(plan.content, Cells):
            return TileLayer(self._map, plan, plan.content, solid)
        if isinstance(plan.content, ObjectList):
            return ObjectLayer(self._map, plan, plan.content, solid)
        if isinstance(plan.content, Backdrop):
            return ImageLayer(self._map, plan, plan.content)
        return MapLayer(self._map, plan)


def sorted_group(map: "TileMap", members: list[MapLayer]) -> MapLayer:
    """Put layers into a new y-sorted group, in the place of the first."""
    if not members or (parent := members[0].parent) is None or any(each.parent is not parent for each in members):
        raise ValueError(f"name one or more layers of the same group to sort together, not {members}")
    siblings = parent.children
    first = min(siblings.index(member) for member in members)
    group = parent.add(MapLayer(map, LayerPlan("Sorted", [])))
    for sibling in siblings[first:]:
        (group if sibling in members else parent).add(sibling)
    for layer in Node.walk(group):
        layer.y_sort |= isinstance(layer, MapLayer)
    return group
