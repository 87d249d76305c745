"""The keywords with which maps are made."""

from collections.abc import Mapping

from nodes.core.node import NodeOptions
from nodes.maps.assembly import Solid
from nodes.maps.building import Builder, Classes
from render import Filter


class MapOptions(NodeOptions, total=False):
    """The keywords of every way to make a map."""

    classes: Classes
    """The node classes, or functions, for the objects and tiles of each class."""
    build: Builder | None
    """Is offered each other object, and each other cell whose tile has a class."""
    solid: Solid
    """The layers of which every tile or object is solid. True is all tile layers, and False makes no colliders."""
    filter: Filter


class TableOptions(MapOptions, total=False):
    """Those of a map from an array or a CSV file."""

    tile_size: int | tuple[int, int]
    margin: int
    spacing: int
    legend: Mapping[str, int | None]
    """The tile id that each letter or word stands for, or None for no tile."""
    first_id: int
    """The number of the tileset's first tile. With 1, 0 is empty too."""
