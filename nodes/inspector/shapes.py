"""Shapes as a scene file writes them."""

from nodes.core.affine import Point, bounds_of
from nodes.core.construction import Table
from physics import Shape

PLAIN_SHAPES = ("Box", "Circle", "Capsule", "Polygon", "Segment", "Chain")


def shape_table(kind: str, width: float, height: float) -> Table:
    """A shape of one of the `PLAIN_SHAPES`, of about this size."""
    x, y = width / 2, height / 2
    tables: dict[str, Table] = {
        "Circle": {"radius": max(x, y)},
        "Polygon": {"points": [[-x, -y], [x, -y], [x, y], [-x, y]]},
        "Segment": {"a": [-x, 0], "b": [x, 0]},
        "Chain": {"points": [[-x, y], [0, -y], [x, y]]},
    }
    return {"type": kind} | tables.get(kind, {"width": width, "height": height})


def extent_of(shape: Shape) -> Point:
    corners = [(x + r, y + r) for points, radius in shape.parts for x, y in points for r in (-radius, radius)]
    left, top, right, bottom = bounds_of(corners)
    return max(1.0, round(right - left, 2)), max(1.0, round(bottom - top, 2))
