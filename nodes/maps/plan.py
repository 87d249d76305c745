"""A map as it has been read, before any node is made of it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nodes.core.affine import Point
from nodes.core.colors import RGBA
from nodes.maps.cells import Cells
from nodes.maps.lattice import Lattice, Span
from nodes.maps.objects import MapObject
from nodes.maps.tiles import Palette, Properties
from reactor import AssetError
from render import Image


@dataclass
class Backdrop:
    image: Image | None
    repeat: tuple[bool, bool]


@dataclass
class ObjectList:
    objects: list[MapObject]
    """In the order of the file."""
    drawn: list[MapObject]
    """From back to front."""


@dataclass
class LayerPlan:
    name: str
    content: "Cells | ObjectList | Backdrop | list[LayerPlan]"
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    offset: Point = (0.0, 0.0)
    opacity: float = 1.0
    tint: RGBA = (1.0, 1.0, 1.0, 1.0)
    visible: bool = True
    parallax: Point = (1.0, 1.0)
    blend: str = "normal"


@dataclass
class MapPlan:
    source: str
    """Names it in messages."""
    lattice: Lattice
    palette: Palette
    layers: list[LayerPlan]
    span: Span
    infinite: bool = False
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    background: RGBA | None = None
    parallax_origin: Point = (0.0, 0.0)
    file: Path | None = None
    """Where Tiled saved it."""


@contextlib.contextmanager
def within(place: str, error: type[Exception] = ValueError) -> Iterator[None]:
    """Put a place, such as a layer, in front of the message of any fault in what is being read."""
    try:
        yield
    except (ValueError, OSError, AssetError) as fault:
        raise error(f"{place}: {fault}") from None


def check_cells(cells: Cells, palette: Palette) -> None:
    """Refuse the first cell whose tile there is not."""
    for gid in cells.distinct():
        try:
            palette.tile(gid)
        except ValueError as fault:
            raise ValueError(f"cell {cells.find([gid])[0]}: {fault}") from None
