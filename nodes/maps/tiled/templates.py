"""Objects that stand on templates."""

from pathlib import Path

from nodes.maps.tiled import schema
from nodes.maps.tiled.documents import beside, existing, read_document
from nodes.maps.tiled.schema import checked

_SHAPES = frozenset(("ellipse", "capsule", "point", "polygon", "polyline", "text"))


class TemplateReader:
    """Reads each template once, however many objects stand on it and however they spell its path."""

    def __init__(self) -> None:
        self._read: dict[Path, schema.Template] = {}

    def read(self, folder: Path, name: str) -> tuple[schema.Template, Path]:
        """And the folder that its paths start from."""
        if (path := beside(folder, name)) not in self._read:
            self._read[path] = checked(read_document(existing(folder, name, "file"), "template"), schema.Template)
        return self._read[path], path.parent


def instance(template: schema.Raw, fields: schema.Raw) -> schema.Object:
    """An object's own fields, over those of its template's object."""
    hidden = {"id", "x", "y", *(_SHAPES if _SHAPES & fields.keys() else ())}
    own = {name: value for name, value in fields.items() if value != ""}
    if own.keys() & {"type", "class"}:
        hidden |= {"type", "class"}
    return checked({name: value for name, value in template.items() if name not in hidden} | own, schema.Object)
