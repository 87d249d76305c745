"""Turning Tiled's XML into the structure of its JSON format. Numbers stay text until the schema reads them."""

from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

DEEPEST = 100
MOST_ELEMENTS = 1_000_000

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}


class _ElementBuilder:
    """Builds the elements, but keeps the `<tile>` cells of a layer, which may be millions, as CSV text."""

    def __init__(self) -> None:
        self.builder = TreeBuilder()
        self._open: list[str] = []
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "tile" and self._open and self._open[-1] in ("data", "chunk"):
            self.builder.data(attributes.get("gid", "0") + ",")
            tag = ""
        else:
            self.builder.start(tag, attributes)
            self._count += 1
        self._open.append(tag)
        if len(self._open) > DEEPEST or self._count > MOST_ELEMENTS:
            raise ValueError(f"its XML is past the limit of {MOST_ELEMENTS:,} elements, nested {DEEPEST} deep")

    def end(self, tag: str) -> None:
        if self._open.pop():
            self.builder.end(tag)


def parse_xml(data: bytes) -> dict[str, Any]:
    def doctype(name: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            raise ValueError(
                "it declares XML entities or defaults, which Tiled never does and which can fill all memory"
            )

    tree, parser = _ElementBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = doctype
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.builder.data
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(f"its XML is damaged ({error})") from None
    root = tree.builder.close()
    convert = {"map": _map, "tileset": _tileset, "template": _template}.get(root.tag, _plain)
    return convert(root) | {"type": root.tag}


def _plain(element: Element) -> dict[str, Any]:
    """An element's attributes and its properties."""
    return {**element.attrib, "properties": _properties(element)}


def _properties(element: Element) -> list[dict[str, Any]]:
    return [_property(each) for group in element.findall("properties") for each in group.findall("property")]


def _property(element: Element) -> dict[str, Any]:
    if element.get("type") == "class":
        return {**element.attrib, "value": _properties(element)}
    if element.get("type") == "list":
        return {**element.attrib, "value": [_property(item) for item in element.findall("item")]}
    return {"value": element.text or "", **element.attrib}


def _map(element: Element) -> dict[str, Any]:
    return _plain(element) | {"tilesets": list(map(_tileset, element.findall("tileset"))), "layers": _layers(element)}


def _template(element: Element) -> dict[str, Any]:
    convert = {"tileset": _tileset, "object": _object}
    return {child.tag: convert[child.tag](child) for child in element if child.tag in convert}


def _tileset(element: Element) -> dict[str, Any]:
    parts = {child.tag: child.attrib for child in element if child.tag in ("tileoffset", "grid")}
    return _plain(element) | _image(element) | parts | {"tiles": list(map(_tile, element.findall("tile")))}


def _tile(element: Element) -> dict[str, Any]:
    tile = _plain(element) | _image(element)
    tile["animation"] = [frame.attrib for frame in element.findall("animation/frame")]
    if (shapes := element.find("objectgroup")) is not None:
        tile["objectgroup"] = _layer(shapes)
    return tile


def _image(element: Element) -> dict[str, Any]:
    if (image := element.find("image")) is None:
        return {}
    embedded = image.findtext("data")
    source = image.get("source") or ("" if embedded is None else f"data:;base64,{embedded}")
    return {"image": source, "transparentcolor": image.get("trans", "")}


def _layers(element: Element) -> list[dict[str, Any]]:
    return [_layer(child) for child in element if child.tag in _LAYERS]


def _layer(element: Element) -> dict[str, Any]:
    layer = _plain(element) | _image(element) | {"type": _LAYERS[element.tag], "layers": _layers(element)}
    layer["objects"] = list(map(_object, element.findall("object")))
    if (data := element.find("data")) is not None:
        layer |= data.attrib
        layer["chunks"] = [{**chunk.attrib, "data": chunk.text or ""} for chunk in data.findall("chunk")]
        if not layer["chunks"]:
            layer["data"] = data.text or ""
    return layer


def _object(element: Element) -> dict[str, Any]:
    converted = _plain(element)
    for child in element:
        if child.tag in ("ellipse", "capsule", "point"):
            converted[child.tag] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            converted[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag == "text":
            converted["text"] = {**child.attrib, "text": child.text or ""}
    return converted
