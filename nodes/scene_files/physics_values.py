"""The values from `physics` as calls of their constructors, whose compiled classes do not tell their parameters."""

import math
from collections.abc import Callable
from typing import Any

from exactmath import atan2
from nodes.core.affine import Point
from physics import Box, Capsule, Chain, Circle, Compound, Field, Polygon, Segment, Shape, Weave


def _circle(radius: float) -> None: ...
def _box(width: float, height: float) -> None: ...
def _polygon(points: list[Point]) -> None: ...
def _segment(a: Point, b: Point) -> None: ...
def _chain(points: list[Point], *, loop: bool = False) -> None: ...
def _compound(*shapes: Shape) -> None: ...
def _field(*, gravity: Point | None = None, wind: Point = (0, 0), viscosity: float = 0) -> None: ...
def _weave(
    columns: int, rows: int, spacing: float, *, mass: float = 1, stiffness: float = 30, tears_at: float | None = None
) -> None: ...


SIGNATURES: dict[type, Callable[..., None]] = {
    Circle: _circle,
    Box: _box,
    Capsule: _box,
    Polygon: _polygon,
    Segment: _segment,
    Chain: _chain,
    Compound: _compound,
    Field: _field,
    Weave: _weave,
}


class ValueCall:
    """The call that makes a value again, for a value that does not keep its arguments."""

    def __init__(self, cls: type, **arguments: Any) -> None:
        self.cls, self.arguments = cls, arguments


def compound_call(shape: Shape) -> ValueCall:
    """For a compound, or a shape that has been moved. Such a shape knows only its convex parts."""
    pieces: list[ValueCall] = []
    for corners, radius in shape.parts:
        (x, y), (far_x, far_y) = corners[0], corners[-1]
        if len(corners) == 1:
            pieces.append(ValueCall(Circle, radius=radius, offset=(x, y)))
        elif radius:
            length, angle = math.hypot(far_x - x, far_y - y), atan2(far_y - y, far_x - x)
            width, middle = length + 2 * radius, ((x + far_x) / 2, (y + far_y) / 2)
            pieces.append(ValueCall(Capsule, width=width, height=2 * radius, offset=middle, rotation=angle))
        elif len(corners) > 2:
            pieces.append(ValueCall(Polygon, points=corners))
        elif pieces and pieces[-1].cls is Chain and pieces[-1].arguments["points"][-1] == corners[0]:
            pieces[-1].arguments["points"].append(corners[1])
        else:
            pieces.append(ValueCall(Chain, points=corners))
    for piece in pieces:
        if piece.cls is Chain and len(line := piece.arguments["points"]) > 3 and line[0] == line[-1]:
            piece.arguments.update(points=line[:-1], loop=True)
    return pieces[0] if len(pieces) == 1 else ValueCall(Compound, shapes=pieces)


def weave_call(weave: Weave) -> ValueCall:
    spacing, (_, _, stiffness, strength) = weave.points[1][0], weave.springs[0]
    rate = weave.knot_mass / 2 * (math.tau * stiffness) * (math.tau * stiffness)
    arguments = {"mass": round(weave.knot_mass * len(weave.points), 12), "stiffness": stiffness}
    if strength < math.inf:
        arguments["tears_at"] = round(1 + strength / (rate * spacing), 12)
    return ValueCall(Weave, columns=weave.columns, rows=weave.rows, spacing=spacing, **arguments)
