"""Moving a body in the world after its node, on straight segments, so that it is swept and never teleported."""

import heapq
import math
from typing import TYPE_CHECKING

from nodes.core.context import GameContext
from nodes.core.lifecycle import lineage
from nodes.core.scene import Scene
from nodes.core.state import channel_tweens, is_constrained, parent_angle, parent_transform
from nodes.core.tweens.easing import EASES
from physics import Motion
from reactor import loop_of
from render import OPACITY, ROTATION

if TYPE_CHECKING:
    from nodes.bodies.physics_node import PhysicsNode

Pose = tuple[float, float, float]
"""x, y and the angle, or their rates of change."""

SHORTEST_SEGMENT = 1e-7
"""The shortest time, in seconds, over which a body is steered. Less would need an absurd speed."""
ARRIVED = 1e-6
"""A body this near to its node, in pixels and radians, counts as there."""

_Schedule = tuple[list[float], "dict[float, dict[PhysicsNode, None]]"]
"""A heap of times on a scene's clock, and the nodes that are to be steered at each."""


class Steering:
    """A run's service, which knows when each body has to be given a new velocity."""

    def __init__(self, game: GameContext) -> None:
        self.pending: dict[PhysicsNode, None] = {}
        """The nodes whose bodies have to be steered before the worlds advance."""
        self._schedules: dict[Scene, _Schedule] = {}
        self._constrained: dict[PhysicsNode, tuple[float, float, Pose]] = {}
        """For each body that follows inverse kinematics: when it was steered, until when, and to what pose."""

    def update(self) -> float:
        """Steer those that are due, and return the game time at which the next one is."""
        schedules, soonest = self._schedules, math.inf
        if not (schedules or self.pending):
            return soonest
        for scene, (times, due) in schedules.items():
            while times and times[0] <= loop_of(scene).now:
                self.pending |= due.pop(heapq.heappop(times))
        for node, (since, until, goal) in tuple(self._constrained.items()):
            if node._body_ is None or loop_of(node).now != since:
                del self._constrained[node]
            elif node._pose_at_(until) != goal:  # a script of this instant has moved a target, which tells nobody
                self.pending[node] = None
        if self.pending:
            nodes, self.pending = self.pending, {}
            for node in nodes:
                if (again := _steer(node)) != math.inf:
                    times, due = schedules.get(node.scene) or schedules.setdefault(node.scene, ([], {}))
                    if again not in due:
                        due[again] = {}
                        heapq.heappush(times, again)
                    due[again][node] = None
                    if _is_constrained(node):
                        self._constrained[node] = loop_of(node).now, again, node._pose_at_(again)
        for scene, (times, _) in tuple(schedules.items()):
            if times and scene.alive:
                soonest = min(soonest, loop_of(scene).stop_at(times[0]))
            else:
                del schedules[scene]
        return soonest


def _steer(node: "PhysicsNode") -> float:
    """Set the velocity and spin of the node's body, and return when to do so again, on its scene's clock."""
    body = node._body_
    if body is None or (node._free_ and (node._is_still_ or ROTATION not in channel_tweens(node))):
        return math.inf
    loop = loop_of(node)
    tick = loop.ticks.next_time
    if tick - loop.now < SHORTEST_SEGMENT:
        tick = (loop.ticks.count + 2) / loop.ticks.rate
    here, wanted = (*body.position, body.rotation), node._pose_at_(None)
    if node._is_still_:  # it cannot be swept, so it jumps along with a parent that goes on moving
        if math.dist(here, wanted) >= ARRIVED:
            body.position, body.rotation = wanted[:ROTATION], wanted[ROTATION]
        return math.inf if node._pose_at_(tick) == wanted else tick

    node._follow_mirror_()
    curved, until = _course(node)
    if until - loop.now < SHORTEST_SEGMENT:
        until = tick
    if curved or math.dist(here, wanted) >= ARRIVED:
        until = min(until, tick)
    if until == math.inf:
        vx, vy, spin = _steady_rates(node)
    else:
        goal = node._pose_at_(until)
        if abs(turn := goal[ROTATION] - here[ROTATION]) > math.pi and _is_constrained(node):
            body.rotation += math.tau * round(turn / math.tau)  # a solved angle wraps round, which is not a spin
            here = (*body.position, body.rotation)
        vx, vy, spin = ((end - start) / (until - loop.now) for start, end in zip(here, goal, strict=True))

    if not node._free_:
        # Once a static body has moved it stays kinematic, or each stop would end its contacts with static ones.
        if body.motion is not Motion.STATIC or node._motion_ is not Motion.STATIC or vx or vy or spin:
            body.motion = Motion.KINEMATIC
        body.velocity = vx, vy
        node._steady_ = until == math.inf and node._can_be_steady_()
    body.angular_velocity = spin
    return until


def _is_constrained(node: "PhysicsNode") -> bool:
    return not node._uses_world_axes_() and any(map(is_constrained, lineage(node)))


def _course(node: "PhysicsNode") -> tuple[bool, float]:
    """Whether its pose changes other than at a steady rate, and when the first tween that bears on it ends."""
    loop, curved, first_end = loop_of(node), False, math.inf
    for member in (node,) if node._uses_world_axes_() else lineage(node):
        above = member is not node
        curved |= is_constrained(member)
        for channel, tween in channel_tweens(member).items():
            bears = channel < (OPACITY if above else ROTATION + 1)
            curved |= bears and tween.mix is not None
            if bears and tween.ends_at < math.inf and loop.now < (end := loop.time_when(tween.clock, tween.ends_at)):
                first_end = min(first_end, end)
                curved |= tween.curve is not EASES["linear"] or (above and channel >= ROTATION)
    for member in node._moving_line_():
        curved |= member._free_ or (member is not node and member._rates_[ROTATION] != 0)
    return curved, first_end


def _steady_rates(node: "PhysicsNode") -> Pose:
    x = y = 0.0
    for member in node._moving_line_():
        if any(member._rates_):
            own_x, own_y = parent_transform(member).direction(member._rates_[:2])
            x, y = x + own_x, y + own_y
    return x, y, node._rates_[ROTATION] * parent_angle(node)[1]
