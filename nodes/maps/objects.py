"""The objects of a map, as data."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, Unpack

from nodes.core.affine import Affine, Point, Rectangle, bounds_of
from nodes.core.colors import RGBA
from nodes.core.node import Node, NodeOptions
from nodes.maps.cells import Cell
from nodes.maps.geometry import Geometry, as_rectangle, rectangle, shape_of, then, turn
from nodes.maps.tile_sprite import TileSprite
from nodes.maps.tiles import Properties, Tile
from physics import Shape
from reactor import Vector

if TYPE_CHECKING:
    from nodes.maps.layer import MapLayer
    from nodes.maps.tile_layer import TileLayer

Kind = Literal["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text", "tile"]


class MapText(NamedTuple):
    """What a text object says, and how."""

    text: str
    font_family: str
    size: float
    color: RGBA
    wrap: bool
    bold: bool
    italic: bool
    underline: bool
    strikeout: bool
    horizontal: str
    vertical: str


@dataclass(eq=False, repr=False)
class MapObject:
    """An object, or a cell whose tile becomes a node. Its points are in its layer's pixels, in every orientation."""

    kind: Kind
    position: Vector
    """The point that Tiled turns it about."""
    size: Vector
    _geometry: Geometry
    """Measured from `position`, before the object is turned."""
    rotation: float = 0.0
    """In radians."""
    id: int = 0
    name: str = ""
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    visible: bool = True
    opacity: float = 1.0
    tile: Tile | None = None
    text: MapText | None = None
    cell: Cell | None = None
    """Its cell, if it comes from a tile layer."""
    node: Node | None = None
    """The node that was made of it."""
    layer: "MapLayer" = field(init=False)
    _corner: Point = (0.0, 0.0)
    """The bottom-left corner of its tile's box, measured as `_geometry` is."""
    _hexagonal: bool = False

    def __repr__(self) -> str:
        return f"<MapObject {self.id or self.cell}: {self.kind} {self.name or self.class_name!r}>"

    @property
    def center(self) -> Vector:
        return Vector(*turn(self.rotation, (self.position.x, self.position.y)).point(self._geometry.middle))

    @property
    def points(self) -> list[Vector]:
        """Its corners, or the points of its line. Curves come as short sides."""
        placed = self._geometry.mapped(turn(self.rotation, (self.position.x, self.position.y)))
        return [Vector(*point) for point in placed.outline]

    @property
    def bounds(self) -> Rectangle:
        """Left, top, width and height."""
        return as_rectangle(bounds_of((point.x, point.y) for point in self.points))

    @property
    def world_center(self) -> Vector:
        """Its `center` in the world, with the offsets of its layer and the place of its map."""
        return self.layer.to_world(self.center)

    @property
    def world_points(self) -> list[Vector]:
        return [self.layer.to_world(point) for point in self.points]

    @property
    def world_bounds(self) -> Rectangle:
        return as_rectangle(bounds_of((point.x, point.y) for point in self.world_points))

    @property
    def shape(self) -> Shape:
        """The shape for a body at its `center` and `rotation`: its tile's collision shapes, or else its own."""
        geometries = tuple(geometry for geometry, _ in self._tile_shapes()) or (self._geometry,)
        x, y = self._geometry.middle
        if (shape := shape_of(geometries, Affine(x=-x, y=-y))) is None:
            raise ValueError(f"{self!r} has no size, and so no shape: give its body one, such as Circle(8)")
        return shape

    def sprite(self, **options: Unpack[NodeOptions]) -> TileSprite:
        """Its tile as the editor shows it, for a node at its `center` and `rotation`."""
        return self._sprite(self._geometry.middle, options)

    def _sprite(self, origin: Point, options: NodeOptions) -> TileSprite:
        if self.tile is None:
            raise ValueError(f"{self!r} has no tile to show")
        sprite = TileSprite(self.tile, size=self.size, filter=self.layer.map.filter, **options)
        sprite._corner_ = self._corner[0] - origin[0], self._corner[1] - origin[1]
        sprite._hexagonal_ = self._hexagonal
        return sprite

    def _placement(self, tile: Tile) -> Affine:
        in_box = tile._placement((self.size.x, self.size.y), self._hexagonal)
        return then(in_box, Affine(x=self._corner[0], y=self._corner[1]))

    def _tile_shapes(self) -> list[tuple[Geometry, Properties]]:
        return [] if self.tile is None else self.tile._shapes(self._placement(self.tile))


def object_of_cell(layer: "TileLayer", cell: Cell, tile: Tile) -> MapObject:
    """A cell as the object that a game's class or function is given."""
    layout = layer._cell_layout_
    position, size = Vector(*layout.anchor(*cell)), Vector(*layout.box_of(tile))
    made = MapObject("tile", position, size, Geometry(()), tile=tile, cell=cell, _hexagonal=layout.is_hexagonal)
    made.layer, made.class_name, made.properties = layer, tile.class_name, dict(tile.properties)
    made._geometry = rectangle(0, 0, *tile.size).mapped(made._placement(tile))
    return made
