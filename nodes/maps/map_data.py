"""A map as it has been read, before any node is made of it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nodes.core.affine import Point
from nodes.core.colors import RGBA
from nodes.drawing.patterns import Repeat
from nodes.maps.cell_layout import CellLayout
from nodes.maps.cells import Cells, Span
from nodes.maps.objects import MapObject
from nodes.maps.tiles import Properties, TilePalette
from reactor import AssetError
from render import Image


@dataclass
class ImageData:
    image: Image | None
    repeat: Repeat | None


@dataclass
class ObjectData:
    objects: list[MapObject]
    """In the order of the file."""
    drawn: list[MapObject]
    """From back to front."""


@dataclass
class LayerData:
    name: str
    content: "Cells | ObjectData | ImageData | list[LayerData]"
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    offset: Point = (0.0, 0.0)
    opacity: float = 1.0
    tint: RGBA = (1.0, 1.0, 1.0, 1.0)
    visible: bool = True
    parallax: Point = (1.0, 1.0)
    blend: str = "normal"


@dataclass
class MapData:
    source: str
    """How messages name the map."""
    layout: CellLayout
    palette: TilePalette
    layers: list[LayerData]
    span: Span
    infinite: bool = False
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    background: RGBA | None = None
    parallax_origin: Point = (0.0, 0.0)
    file: Path | None = None
    """Its file, if Tiled saved it."""


@contextlib.contextmanager
def within(place: str, error: type[Exception] = ValueError) -> Iterator[None]:
    """Put a place, such as a layer, in front of the message of any fault in what is being read."""
    try:
        yield
    except (ValueError, OSError, AssetError) as fault:
        raise error(f"{place}: {fault}") from None


def check_cells(cells: Cells, palette: TilePalette) -> None:
    """Refuse the first cell whose tile does not exist."""
    for gid in cells.distinct():
        try:
            palette.tile(gid)
        except ValueError as fault:
            raise ValueError(f"cell {cells.find([gid])[0]}: {fault}") from None
