"""Which clock each node runs on, and hit-stops.

A node shares the clock of its parent until its rate first differs. From then on it has one of its own, for as long as
it stays in its scene. A scene's world runs on the scene's clock, which `loop_of` gives for each of its nodes.
"""

from typing import TYPE_CHECKING

from reactor import Clock, RealTimer, ScaledClock, is_muted, not_negative, number

if TYPE_CHECKING:
    from nodes.core.node import Node

FASTEST = 1_000.0
SLOWEST_PACE = 1 / FASTEST
"""Bodies whose time runs slower than this, against their scene's, stand still."""


def checked_time_scale(scale: float, name: str) -> float:
    if not 0 <= number(scale, name) <= FASTEST:
        raise ValueError(f"{name} must be from 0 to {FASTEST:,g}, not {scale}")
    return float(scale)


class HitStop(RealTimer):
    """What `node.hit_stop` returns. Awaiting it gives true once it has had its length, or false if it was stopped."""

    def __init__(self, node: "Node", seconds: float) -> None:
        seconds = not_negative(seconds, "seconds")
        type(node).time_scale.check(0.0)  # a class may refuse to be slowed
        self._node, self._holds = node, seconds > 0 and not is_muted()
        if self._holds:
            node._hit_stops_ += 1
            node._retime_()
        super().__init__(node, seconds if self._holds else 0.0)

    def _label(self) -> str:
        return "a hit-stop"

    def _ended(self) -> None:
        if self._holds:
            self._node._hit_stops_ -= 1
            self._node._retime_()


def pace_of(node: "Node") -> float:
    """The node's seconds to one of its scene's, within the limits that bodies need."""
    if node._clock_ is node._loop_:
        return 1.0
    pace = node._running_clock_.rate_against(node._running_loop_)
    return 0.0 if pace < SLOWEST_PACE else min(pace, FASTEST)


def clock_above(node: "Node") -> Clock:
    """The clock whose rate the node's own `time_scale` multiplies."""
    loop = node._running_loop_.loop
    if node.ignore_time_scale:
        return loop.real
    return loop if node._parent_ is None else node._parent_._running_clock_


def choose_clock(node: "Node") -> None:
    """Put a node of a running scene on the right clock, at the right rate. The nodes above it are on theirs."""
    above, own = clock_above(node), node._own_clock_
    scale = 0.0 if node._hit_stops_ else node.time_scale
    old, is_moved = node._clock_, own is not None and own.parent is not above
    if own is None and (scale != 1 or node.ignore_time_scale):
        # It starts in step with the clock that it would be on, and a scene's with its world.
        like = node._running_loop_ if node._is_scene_ else above if node._frozen_ else node._running_clock_
        own = node._own_clock_ = ScaledClock(above, above if like.is_closed else like)
    if own is not None:
        own.set_parent(above)
        own.set_scale(scale)
        if node.ignore_time_scale and not node._is_scene_:
            node.scene._exempt_[node] = None
    clock = own or above
    node._loop_ = clock if node._is_scene_ else node.scene._loop_
    if old is not clock or is_moved:  # a tween of its time scale runs on the clock above
        if old is not None and not node._frozen_:
            node._time_zero_ += clock.now - old.now
        node._set_clock_(clock)
        node._clock_changed_()


def drop_clock(node: "Node") -> None:
    if node._own_clock_ is not None:
        node._own_clock_.close()
        node._own_clock_ = None
        node.scene._exempt_.pop(node, None)
