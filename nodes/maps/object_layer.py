"""A layer of objects."""

from typing import TYPE_CHECKING, Any

from nodes.core.affine import IDENTITY
from nodes.core.node import Node
from nodes.core.setting import Fixed
from nodes.maps.building import Workshop
from nodes.maps.figures import Figure, shape_of
from nodes.maps.layer import MapLayer
from nodes.maps.lettering import label_of
from nodes.maps.objects import MapObject
from nodes.maps.plan import LayerPlan, ObjectList, within
from nodes.maps.solids.body import MapBody
from nodes.maps.solids.surfaces import Surface, flag, surface_of
from reactor import AssetError

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap


class ObjectLayer(MapLayer):
    """Its children are the nodes of its objects, in the order in which Tiled draws them."""

    solid = Fixed[Any]("load its map again")

    def __init__(self, map: "TileMap", plan: LayerPlan, content: ObjectList, solid: bool | None) -> None:
        super().__init__(map, plan)
        self.objects = content.objects
        """In the order of the file."""
        self._drawn_ = content.drawn
        self._solid_ = solid
        self._walls_: list[MapBody] = []
        """Its objects' colliders that are neither triggers nor one-way."""
        for source in self.objects:
            source.layer = self

    def _populate_(self, workshop: Workshop) -> None:
        for source in self._drawn_:
            if (node := workshop.make(source)) is None:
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
            node.add(label_of(source.text, source.size.x, source.size.y))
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
        solid, shapes = flag(shared, "solid"), source._tile_shapes()
        if self._solid_ is False or solid is False:
            return []
        if not shapes and (solid or self._solid_):
            shapes = [(source._figure, {})]
        turned = IDENTITY if source.tile is None else source._placement(source.tile)
        figures: dict[Surface, list[Figure]] = {}
        for figure, own in shapes:
            if flag(own, "solid") is not False and shape_of((figure,), IDENTITY) is not None:
                surface = surface_of(source.class_name, self.properties | shared | own, turned)
                figures.setdefault(surface, []).append(figure)
        bodies = [MapBody(tuple(parts), surface, (0.0, 0.0)) for surface, parts in figures.items()]
        for body in bodies:
            body.source = source
        self._walls_ += [body for body in bodies if body._surface_.blocks]
        return bodies
