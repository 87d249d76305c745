"""The arguments with which maps are made: their keywords, and where their files are looked for."""

from collections.abc import Mapping
from pathlib import Path

from nodes.core.asset import callers_folder
from nodes.core.node import NodeOptions
from nodes.maps.layer_builder import Solid
from nodes.maps.node_factory import Builder, Classes
from reactor import AssetError, AssetPath, Assets, current_runtime
from render import Filter


class MapOptions(NodeOptions, total=False):
    """The keywords of every way to make a map."""

    classes: Classes
    """The node classes, or functions, for the objects and tiles of each class."""
    build: Builder | None
    """A function that is offered each other object, and each other cell whose tile has a class."""
    solid: Solid
    """The layers of which every tile or object is solid. True is all tile layers, and False makes no colliders."""
    filter: Filter


class TableOptions(MapOptions, total=False):
    """The keywords of a map from an array or a CSV file."""

    tile_size: int | tuple[int, int]
    margin: int
    spacing: int
    legend: Mapping[str, int | None]
    """The tile id that each letter or word stands for, or None for no tile."""
    first_id: int
    """The number of the tileset's first tile. With 1, 0 is empty too."""


def located(path: AssetPath, kind: str) -> tuple[Path, Assets]:
    """A file, and the assets that it is among. Before a game runs, try the caller's folder and the working one."""
    if (runtime := current_runtime()) is not None:
        return runtime.assets.find(path, kind).absolute(), runtime.assets
    assets = Assets(callers_folder())
    try:
        return assets.find(path, kind), assets
    except AssetError:
        if not (working := Assets(Path.cwd())).has(path):
            raise
        return working.find(path, kind), assets
