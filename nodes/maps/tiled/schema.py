"""The fields of Tiled's JSON format, with their types and defaults. Others are ignored."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from nodes.maps.tiles import GID, SIGNED

T = TypeVar("T")

Real = Annotated[float, Meta(ge=-1e9, le=1e9)]
Whole = Annotated[int, Meta(ge=-(10**9), le=10**9)]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Side = Annotated[int, Meta(ge=1, le=10**6)]
Raw = dict[str, Any]
"""A part that is checked when its turn comes, so that a message can name it."""
Alignment = Literal[
    "unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"
]


def checked(value: object, kind: type[T]) -> T:
    if isinstance(value, dict):  # other programs write null or "" for what they leave unset
        value = {name: part for name, part in value.items() if part is not None and (part != "" or name == "data")}
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        message = str(error).replace("`$.", "`").replace("Object missing required field", "it has no")
        # In XML every value is text, so "got `str`" would say nothing.
        text = value.get(message.rpartition(" - at `")[2][:-1]) if isinstance(value, dict) else value
        if isinstance(text, str):
            message = message.replace("got `str`", f"got {text[:20]!r}")
        raise ValueError(message[0].lower() + message[1:]) from None


class TiledProperty(Struct):
    name: str = ""
    type: str = ""
    propertytype: str = ""
    value: Any = ""


class Described(Struct, kw_only=True):
    name: str = ""
    class_name: str = field(name="class", default="")
    # Before Tiled 1.2 these were a mapping, with their types beside them.
    properties: list[TiledProperty] | Raw | None = None
    propertytypes: dict[str, str] = {}


class TiledPoint(Struct):
    x: Real = 0
    y: Real = 0


class TiledText(Struct):
    text: str = ""
    fontfamily: str = "sans-serif"
    pixelsize: Side = 16
    color: str = "#000000"
    wrap: bool = False
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikeout: bool = False
    halign: Literal["left", "center", "right", "justify"] = "left"
    valign: Literal["top", "center", "bottom"] = "top"


class TiledObject(Described):
    id: Count = 0
    type: str = ""
    x: Real = 0
    y: Real = 0
    width: Real = 0
    height: Real = 0
    rotation: Real = 0
    opacity: Real = 1
    visible: bool = True
    gid: int = 0
    template: str = ""
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[TiledPoint] | None = None
    polyline: list[TiledPoint] | None = None
    text: TiledText | None = None

    def __post_init__(self) -> None:
        if -(2**31) <= self.gid < SIGNED:
            self.gid += 2**32
        if self.gid >> 32:
            raise ValueError(f"{self.gid} is not the number of a tile")
        if not self.gid & GID:  # flags on no tile
            self.gid = 0


class TiledChunk(Struct):
    x: Whole
    y: Whole
    width: Count
    height: Count
    data: Any


class TiledLayer(Described):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"] = "objectgroup"
    x: Real = 0
    y: Real = 0
    offsetx: Real | None = None
    offsety: Real | None = None
    opacity: Real = 1
    visible: bool = True
    tintcolor: str = ""
    parallaxx: Real = 1
    parallaxy: Real = 1
    mode: str = "normal"
    width: Count | None = None
    height: Count | None = None
    encoding: Literal["", "csv", "base64"] = ""
    compression: Literal["", "gzip", "zlib", "zstd"] = ""
    data: Any = None
    chunks: list[TiledChunk] = []
    draworder: Literal["topdown", "index"] = "topdown"
    objects: list[Raw] = []
    image: str = ""
    transparentcolor: str = ""
    repeatx: bool = False
    repeaty: bool = False
    layers: list[Raw] = []


class TiledFrame(Struct):
    tileid: Count
    duration: Count = 0


class TiledTile(Described):
    id: Count = 0
    type: str = ""
    image: str = ""
    transparentcolor: str = ""
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0
    animation: list[TiledFrame] = []
    objectgroup: TiledLayer | None = None


class TiledGrid(Struct):
    orientation: str = "orthogonal"
    width: Count = 0
    height: Count = 0

    @property
    def isometric(self) -> bool:
        return self.orientation == "isometric" and self.width * self.height > 0


class TiledTileset(Described):
    tilewidth: Count = 0
    tileheight: Count = 0
    margin: Count = 0
    spacing: Count = 0
    image: str = ""
    transparentcolor: str = ""
    tileoffset: TiledPoint = field(default_factory=TiledPoint)
    grid: TiledGrid = field(default_factory=TiledGrid)
    objectalignment: Alignment = "unspecified"
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    # Before Tiled 1.2 tiles were a mapping from their ids, with their properties beside them.
    tiles: list[Raw] | dict[str, Raw] = []
    tileproperties: dict[str, Raw] = {}
    tilepropertytypes: dict[str, Raw] = {}


class TilesetReference(Struct):
    firstgid: Annotated[int, Meta(ge=1, lt=2**28)] = 1
    source: str = ""


class TiledTemplate(Struct):
    object: Raw
    tileset: TilesetReference | None = None


class TiledMap(Described, kw_only=True):
    tilewidth: Side
    tileheight: Side
    width: Count = 0
    height: Count = 0
    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal", "oblique"] = "orthogonal"
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    infinite: bool = False
    hexsidelength: Whole = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    skewx: Real = 0
    skewy: Real = 0
    parallaxoriginx: Real = 0
    parallaxoriginy: Real = 0
    backgroundcolor: str = ""
    tilesets: list[Raw] = []
    layers: list[Raw] = []


class TiledMember(Struct):
    name: str
    type: str = "string"
    propertytype: str = field(name="propertyType", default="")
    value: Any = ""


class PropertyType(Struct):
    name: str
    members: list[TiledMember] = []


class TiledProject(Struct, rename="camel"):
    folders: list[str] = []
    property_types: list[PropertyType] = []
