"""The figure that an object's fields describe."""

import math

from nodes.core.affine import Affine
from nodes.maps.figures import Figure, capsule, ellipse, rectangle
from nodes.maps.objects import Kind
from nodes.maps.tiled import schema

MOST_POINTS = 2_000_000
"""In all objects together, and in all tiles' shapes together. Each copy of a template counts."""


def radians(entry: schema.Object) -> float:
    return math.radians(entry.rotation)


def figure_of(entry: schema.Object, projection: Affine) -> tuple[Kind, Figure]:
    """From the object's position, before it is turned. Tiles and text stand upright, and the rest lie on the map."""
    box = rectangle(0, 0, entry.width, entry.height)
    if entry.gid or entry.text is not None:
        return "tile" if entry.gid else "text", box
    kind: Kind
    if entry.polygon is not None or entry.polyline is not None:
        closed = entry.polygon is not None
        points = tuple((point.x, point.y) for point in entry.polygon or entry.polyline or [schema.Point()])
        kind, figure = "polygon" if closed else "polyline", Figure(points, closed)
    elif entry.point:
        kind, figure = "point", Figure(((0.0, 0.0),))
    elif entry.ellipse:
        kind, figure = "ellipse", ellipse(entry.width, entry.height)
    elif entry.capsule:
        kind, figure = "capsule", capsule(entry.width, entry.height)
    else:
        kind, figure = "rectangle", box
    return kind, figure.mapped(projection._replace(x=0.0, y=0.0))
