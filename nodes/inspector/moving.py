"""Moving and turning nodes as one rigid piece, with all that joints hold to them."""

import math
from collections.abc import Iterable

from nodes.core.affine import IDENTITY, Point
from nodes.core.lifecycle import lineage, walk
from nodes.core.node import Node
from nodes.core.properties import properties_of
from nodes.core.state import is_body, joined_to, parent_angle, parent_transform, world_angle, world_transform
from nodes.inspector.editing import EditingState
from nodes.scene_files.schema import schema_of
from physics import Motion
from reactor import Vector

ROUNDING = 1e-5


def assembly(nodes: Iterable[Node]) -> list[Node]:
    """The nodes, the joints of their bodies, the other bodies of those joints, and so on.

    A joint that is given stays alone, which is how its anchor is placed. The joints come before the bodies, since a
    body that jumps looks where its joints are.
    """
    members, reached = dict.fromkeys(nodes), set[Node]()
    pending = [each for node in members for each in walk(node) if is_body(each)]
    while pending:
        for other in joined_to(pending.pop()):
            if other not in reached:
                reached.add(other)
                members[other] = None
                pending += [other, *filter(is_body, walk(other))]
    return sorted(members, key=lambda node: (any(map(is_body, lineage(node))), len(list(lineage(node)))))


def origin_of(node: Node) -> Point:
    return world_transform(node)[4:]


def move(state: EditingState, nodes: Iterable[Node], shift: Point, turn: float = 0, pivot: Point = (0, 0)) -> None:
    """Turn the nodes about `pivot`, and then shift them. All are in the world's coordinates."""
    motion = IDENTITY.child((pivot[0] + shift[0], pivot[1] + shift[1], turn, 1, 1))
    plans = {}
    for node in assembly(nodes):
        properties, (x, y) = schema_of(node).properties, origin_of(node)
        if (position := properties.get("position")) is not None:
            offset = Vector(*state.value(node, position)) - node.position  # a widget's counts from its home
            plans[node] = position, offset, motion.point((x - pivot[0], y - pivot[1])), world_angle(node)[0] + turn
    for node, (_, _, target, angle) in plans.items():  # a body may jump only once after its joints have moved
        is_outermost = plans.keys().isdisjoint(lineage(node.parent))
        if is_body(node) and is_outermost and math.dist(origin_of(node), target) > ROUNDING:
            _turn_to(state, node, angle)
    for node, (position, offset, target, angle) in plans.items():
        if math.dist(origin_of(node), target) > ROUNDING:
            x, y = offset + Vector(*parent_transform(node).inverse_point(target))
            state.change(node, position, (round(x, 6), round(y, 6)))
            if is_body(node) and getattr(node, "motion", None) is Motion.DYNAMIC:
                state.change(node, properties_of(type(node))["velocity"], (0, 0), keep=False)
        _turn_to(state, node, angle)


def _turn_to(state: EditingState, node: Node, angle: float) -> None:
    left = angle - world_angle(node)[0]
    if abs(left) > ROUNDING and (rotation := schema_of(node).properties.get("rotation")) is not None:
        turned = state.value(node, rotation) + left * parent_angle(node)[1]
        state.change(node, rotation, math.radians(round(math.degrees(turned), 6)))
