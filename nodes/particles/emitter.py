"""How an emitter moves."""

from typing import Any

from nodes.bodies.body import Body
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.spatial import Spatial
from nodes.core.state import world_transform
from reactor import is_destroyed, loop_of
from render import OPACITY

_GLANCE = 2.0**-16
"""The seconds for which it looks ahead to find a velocity."""


def velocity_of(node: Node) -> complex:
    """That which bodies and tweens give it. A destroyed node has the last of the body that it was, or was on."""
    if is_destroyed(node):
        return next((complex(*body.velocity) for body in lineage(node) if isinstance(body, Body)), 0j)
    here, ahead = world_transform(node), world_transform(node, loop_of(node).now + _GLANCE)
    return complex(ahead.x - here.x, ahead.y - here.y) / _GLANCE


def moves_only_when_written(node: Node) -> bool:
    return all(
        type(member)._values_at_ is Spatial._values_at_ and all(channel >= OPACITY for channel in member._tweens_)
        for member in lineage(node)
    )


def turned(pose: Any, vectors: Any) -> Any:
    """Complex vectors, through the axes of a pose. Either may hold arrays."""
    return (pose[0] + 1j * pose[1]) * vectors.real + (pose[2] + 1j * pose[3]) * vectors.imag
