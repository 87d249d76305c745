"""Moving a body in the world after its node, on straight segments, so that it is swept and never teleported."""

import math

from nodes.bodies.body import Body
from nodes.tree.affine import Point
from nodes.tree.lifecycle import lineage
from physics import Circle, Motion
from render import OPACITY, ROTATION, Y

SHORTEST_SEGMENT = 1e-7
"""In seconds. A shorter one would need an absurd speed."""
ARRIVED = 1e-6
"""In pixels."""


def steer(node: Body) -> float:
    """Set the velocity of the node's body, and return the game time at which to do so again."""
    body = node._body
    if body is None or node._frozen:
        return math.inf
    loop = node._running_loop
    node._turn()
    until = loop.ticks.next_time
    if until - loop.now < SHORTEST_SEGMENT:
        until = (loop.ticks.count + 2) / loop.ticks.rate
    curved, tween_ends = _curves(node)
    until = min([until, *(end for end in tween_ends if end - loop.now >= SHORTEST_SEGMENT)])
    if node._free:
        return until if tween_ends else math.inf
    here = body.position
    if not curved and math.dist(here, node._world_at(None)[4:]) < ARRIVED:
        velocity, until = _steady_velocity(node), math.inf
    else:
        target, seconds = node._world_at(until), until - loop.now
        velocity = (target.x - here[0]) / seconds, (target.y - here[1]) / seconds
    stands = node._motion is Motion.STATIC and until == math.inf and not any(velocity)
    body.motion = Motion.STATIC if stands else Motion.KINEMATIC
    body.velocity = velocity
    return until


def _curves(node: Body) -> tuple[bool, list[float]]:
    """Whether anything makes its path other than a straight line, and when the tweens that bear on it end."""
    now, turns = node._running_loop.now, not isinstance(node._shape, Circle)
    ends: list[float] = []
    flies = False
    for member in lineage(node):
        for channel, tween in member._tweens.items():
            moves = not node._free and channel < (Y + 1 if member is node else OPACITY)
            if (moves or (turns and channel == ROTATION)) and tween.ends_at > now:
                ends.append(tween.ends_at)
        flies = flies or (isinstance(member, Body) and member._free)
    return flies or bool(ends), ends


def _steady_velocity(node: Body) -> Point:
    x = y = 0.0
    for member in lineage(node):
        if isinstance(member, Body) and any(member._velocity):
            own_x, own_y = member._parent_at(None).direction(member._velocity)
            x, y = x + own_x, y + own_y
    return x, y
