"""Shapes and weaves, as the arguments that make them again."""

import math
from typing import Any

from physics import Box, Capsule, Chain, Circle, Compound, Polygon, Segment, Shape, Weave

Point = tuple[float, float]


class ValueCall:
    """Stands for a shape that has been moved, which no longer knows what it was."""

    def __init__(self, cls: type, **arguments: Any) -> None:
        self.cls, self.arguments = cls, arguments


def shape_arguments(shape: Shape) -> ValueCall:
    for cls, names in _PLAIN.items():
        if type(shape) is cls:
            arguments = {name: getattr(shape, name) for name in names}
            return ValueCall(cls, **{name: value for name, value in arguments.items() if value is not False})
    pieces = _pieces(shape)
    return pieces[0] if len(pieces) == 1 else ValueCall(Compound, shapes=pieces)


_PLAIN = {
    Circle: ("radius",),
    Box: ("width", "height"),
    Capsule: ("width", "height"),
    Polygon: ("points",),
    Segment: ("a", "b"),
    Chain: ("points", "loop"),
}


def _pieces(shape: Shape) -> list[ValueCall]:
    pieces: list[ValueCall] = []
    for corners, radius in shape.parts:
        (x, y), (far_x, far_y) = corners[0], corners[-1]
        if len(corners) == 1:
            pieces.append(ValueCall(Circle, radius=radius, offset=(x, y)))
        elif radius:
            length, angle = math.hypot(far_x - x, far_y - y), math.atan2(far_y - y, far_x - x)
            middle = (x + far_x) / 2, (y + far_y) / 2
            pieces.append(
                ValueCall(Capsule, width=length + 2 * radius, height=2 * radius, offset=middle, rotation=angle)
            )
        elif len(corners) > 2:
            pieces.append(ValueCall(Polygon, points=corners))
        elif pieces and pieces[-1].cls is Chain and pieces[-1].arguments["points"][-1] == corners[0]:
            pieces[-1].arguments["points"].append(corners[1])
        else:
            pieces.append(ValueCall(Chain, points=corners))
    for piece in pieces:
        if piece.cls is Chain and len(line := piece.arguments["points"]) > 3 and line[0] == line[-1]:
            piece.arguments.update(points=line[:-1], loop=True)
    return pieces


def weave_arguments(weave: Weave) -> ValueCall:
    spacing, (_, _, stiffness, strength) = weave.points[1][0], weave.springs[0]
    rate = weave.knot_mass / 2 * (math.tau * stiffness) ** 2
    arguments = {"mass": round(weave.knot_mass * len(weave.points), 12), "stiffness": stiffness}
    if strength < math.inf:
        arguments["tears_at"] = round(1 + strength / (rate * spacing), 12)
    return ValueCall(Weave, columns=weave.columns, rows=weave.rows, spacing=spacing, **arguments)
