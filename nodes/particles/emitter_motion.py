"""How an emitter's motion reaches its particles."""

from nodes.bodies.body import Body
from nodes.core.affine import Point
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import world_transform
from nodes.core.time_scale import pace_of
from reactor import is_destroyed, loop_of

_TIME_STEP = 2.0**-16
"""The seconds of the finite difference that gives a velocity."""


def velocity_of(node: Node) -> Point:
    """The velocity that bodies and tweens give a node. A destroyed node has the last one of the nearest body above."""
    if is_destroyed(node):
        return next((body.velocity.to_tuple() for body in lineage(node) if isinstance(body, Body)), (0.0, 0.0))
    here, ahead = world_transform(node), world_transform(node, loop_of(node).now + _TIME_STEP)
    seconds = _TIME_STEP * (pace_of(node) or 1.0)
    return (ahead.x - here.x) / seconds, (ahead.y - here.y) / seconds
