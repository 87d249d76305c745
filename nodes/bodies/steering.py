"""Moving a body in the world after its node, on straight segments, so that it is swept and never teleported."""

import math

from nodes.bodies.body import Body
from nodes.tree.affine import Point
from nodes.tree.lifecycle import lineage
from nodes.tree.node import Node
from physics import Circle, Motion
from render import OPACITY, ROTATION, Y

SHORTEST_SEGMENT = 1e-7
"""In seconds. A shorter one would need an absurd speed."""
ARRIVED = 1e-6
"""In pixels."""


def steer(node: Body) -> float:
    """Set the velocity of the node's body, and return the game time at which to do so again."""
    body = node._body_
    if body is None or (node._frozen_ and node._free_):
        return math.inf
    loop = node._running_loop_
    node._turn_()
    until = loop.ticks.next_time
    if until - loop.now < SHORTEST_SEGMENT:
        until = (loop.ticks.count + 2) / loop.ticks.rate
    curved, tween_ends = _curves(node)
    until = min([until, *(end for end in tween_ends if end - loop.now >= SHORTEST_SEGMENT)])
    if node._free_:
        return until if tween_ends else math.inf
    if node._frozen_:  # it cannot be swept, so it jumps along with a parent that goes on moving
        here = node._world_at_(None)[4:]
        if math.dist(here, body.position) >= ARRIVED:
            body.position = here
        return until if any(not above._frozen_ and _moves(above) for above in lineage(node._parent_)) else math.inf
    here = body.position
    if not curved and math.dist(here, node._world_at_(None)[4:]) < ARRIVED:
        velocity, until = _steady_velocity(node), math.inf
    else:
        target, seconds = node._world_at_(until), until - loop.now
        velocity = (target.x - here[0]) / seconds, (target.y - here[1]) / seconds
    # Once a static body has moved it stays kinematic, or each stop would end its contacts with static ones.
    if body.motion is not Motion.STATIC or node._motion_ is not Motion.STATIC or any(velocity):
        body.motion = Motion.KINEMATIC
    body.velocity = velocity
    return until


def _moves(node: Node) -> bool:
    return bool(node._tweens_) or (isinstance(node, Body) and (node._free_ or any(node._velocity_)))


def _curves(node: Body) -> tuple[bool, list[float]]:
    """Whether anything makes its path other than a straight line, and when the tweens that bear on it end."""
    now, turns = node._running_loop_.now, not isinstance(node._shape_, Circle)
    ends: list[float] = []
    flies = False
    for member in lineage(node):
        for channel, tween in member._tweens_.items():
            moves = not node._free_ and channel < (Y + 1 if member is node else OPACITY)
            if (moves or (turns and channel == ROTATION)) and tween.ends_at > now:
                ends.append(tween.ends_at)
        flies = flies or (isinstance(member, Body) and member._free_)
    return flies or bool(ends), ends


def _steady_velocity(node: Body) -> Point:
    x = y = 0.0
    for member in lineage(node):
        if isinstance(member, Body) and any(member._velocity_):
            own_x, own_y = member._parent_at_(None).direction(member._velocity_)
            x, y = x + own_x, y + own_y
    return x, y
