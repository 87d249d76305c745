"""How an emitter's motion reaches its particles. Vectors are complex numbers."""

from typing import Any

from nodes.bodies.body import Body
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import world_transform
from reactor import is_destroyed, loop_of

_TIME_STEP = 2.0**-16
"""The seconds of the finite difference that gives a velocity."""


def velocity_of(node: Node) -> complex:
    """The velocity that bodies and tweens give a node. A destroyed node has the last one of the nearest body above."""
    if is_destroyed(node):
        return next((complex(*body.velocity) for body in lineage(node) if isinstance(body, Body)), 0j)
    here, ahead = world_transform(node), world_transform(node, loop_of(node).now + _TIME_STEP)
    return complex(ahead.x - here.x, ahead.y - here.y) / _TIME_STEP


def transformed(pose: Any, vectors: Any) -> Any:
    """The vectors, turned and scaled by the axes of a pose. Either argument may hold arrays."""
    return (pose[0] + 1j * pose[1]) * vectors.real + (pose[2] + 1j * pose[3]) * vectors.imag
