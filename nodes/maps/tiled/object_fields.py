"""An object's fields, taken together with those of its template, and the geometry that they describe."""

import math
from pathlib import Path
from typing import NamedTuple

import msgspec

from nodes.core.affine import Affine
from nodes.maps.geometry import Geometry, capsule, ellipse, rectangle
from nodes.maps.map_data import within
from nodes.maps.objects import Kind
from nodes.maps.tiled import schema
from nodes.maps.tiled.documents import beside, existing, read_document
from nodes.maps.tiled.properties import PropertyEntry, entries_of
from nodes.maps.tiled.schema import checked

MOST_POINTS = 2_000_000
"""The limit for all objects together, and for all tiles' shapes together. Each copy of a template counts."""

_SHAPES = frozenset(("ellipse", "capsule", "point", "polygon", "polyline", "text"))


class Template(NamedTuple):
    object: schema.TiledObject
    tileset: schema.TilesetReference | None
    folder: Path
    """The folder that its paths start from."""
    geometries: dict[Affine, tuple[Kind, Geometry]]
    """Its geometry by projection, which the copies that keep the template's shape share."""


class ObjectFields(NamedTuple):
    entry: schema.TiledObject
    properties: list[PropertyEntry]
    kind: Kind
    geometry: Geometry
    """From the object's position, before it is turned by `rotation`, which is in radians."""
    rotation: float
    template: Template | None


class ObjectFieldReader:
    """Reads each template once, however its path is spelled. `what` names the objects in the error for too many."""

    def __init__(self, what: str) -> None:
        self._what, self._points = what, 0
        self._templates: dict[Path, Template] = {}

    def read(self, fields: schema.Raw, folder: Path, projection: Affine) -> ObjectFields:
        entry = checked(fields, schema.TiledObject)
        properties, template, shared = entries_of(entry, folder), None, {}
        if entry.template:
            template = self._template(folder, entry.template)
            entry = _instance(template, entry, fields)
            properties = entries_of(template.object, template.folder) + properties
            if not fields.keys() & {*_SHAPES, "width", "height", "gid"}:
                shared = template.geometries
        kind, geometry = shared[projection] = shared.get(projection) or _geometry_of(entry, projection)
        self._points += len(geometry.points)
        if self._points > MOST_POINTS:
            raise ValueError(f"{self._what} are past the limit of {MOST_POINTS:,} points")
        return ObjectFields(entry, properties, kind, geometry, math.radians(entry.rotation), template)

    def _template(self, folder: Path, name: str) -> Template:
        if (path := beside(folder, name)) not in self._templates:
            with within(f'template "{name}"'):
                file = checked(read_document(existing(folder, name, "file"), "template"), schema.TiledTemplate)
                entry = checked(file.object, schema.TiledObject)
            self._templates[path] = Template(entry, file.tileset, path.parent, {})
        return self._templates[path]


def _instance(template: Template, entry: schema.TiledObject, fields: schema.Raw) -> schema.TiledObject:
    """The template's object, with the fields that an instance states. One shape or class replaces all the others."""
    own = {"id", "x", "y", *(name for name, value in fields.items() if value != "")}
    if _SHAPES & fields.keys():
        own |= _SHAPES
    if own & {"type", "class"}:
        own |= {"type", "class_name"}
    changes = {name: getattr(entry, name) for name in entry.__struct_fields__ if name in own}
    return msgspec.structs.replace(template.object, **changes)


def _geometry_of(entry: schema.TiledObject, projection: Affine) -> tuple[Kind, Geometry]:
    """Tiles and text stand upright, and the other kinds lie on the map."""
    box = rectangle(0, 0, entry.width, entry.height)
    if entry.gid or entry.text is not None:
        return "tile" if entry.gid else "text", box
    kind: Kind
    if entry.polygon is not None or entry.polyline is not None:
        closed = entry.polygon is not None
        points = tuple((point.x, point.y) for point in entry.polygon or entry.polyline or [schema.TiledPoint()])
        kind, geometry = "polygon" if closed else "polyline", Geometry(points, closed)
    elif entry.point:
        kind, geometry = "point", Geometry(((0.0, 0.0),))
    elif entry.ellipse:
        kind, geometry = "ellipse", ellipse(entry.width, entry.height)
    elif entry.capsule:
        kind, geometry = "capsule", capsule(entry.width, entry.height)
    else:
        kind, geometry = "rectangle", box
    return kind, geometry.mapped(projection._replace(x=0.0, y=0.0))
