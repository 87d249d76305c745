"""Putting a camera on whole pixels of the picture, in step with the node that it moves with.

Rounding the camera and its subject separately makes the subject jump back and forth on the screen. Rounding only the
distance between the two makes the world jump instead. So the subject is rounded, and the camera takes the pixel on one
side of it or the other, such that neither the world nor the subject steps against its true direction on the screen.
"""

import math
from typing import NamedTuple

from nodes.core.affine import Affine, Point
from nodes.core.camera.follower import Follower
from nodes.core.lifecycle import walk
from nodes.core.node import Node
from reactor import Phase
from render import View, round_pixel

Shifts = dict[Node, Point]
"""How far nodes are drawn from their places, each with all below it. A node comes after those above it."""

_STILL = 1e-6
"""A move of fewer pixels than this is a rounding error."""
_ABREAST = 0.01
"""A camera whose speed is within this share of its subject's puts the subject on the pixel nearest its true place."""


class AxisSnap(NamedTuple):
    """The rounding along one axis of the picture. Places are in pixels, from the world's origin."""

    edge: float
    """The left or top of the view."""
    subject: float
    snapped_edge: int


class Snap(NamedTuple):
    """How a view and its subject are rounded at one instant."""

    x: AxisSnap
    y: AxisSnap
    node: Node | None

    @classmethod
    def of(cls, view: View, camera: Follower, before: "Snap | None") -> "Snap":
        node, (across, down) = _subject(camera, camera._followed_, view)
        smoothed = camera._followed_ is not None and camera._smoothing_ > 0
        middle, (width, height) = view.to_grid(view.centre), view.size
        x = _axis(middle[0] - width / 2, across, before.x if before else None, smoothed)
        y = _axis(middle[1] - height / 2, down, before.y if before else None, smoothed)
        return cls(x, y, node)


def _axis(edge: float, subject: float, before: AxisSnap | None, smoothed: bool) -> AxisSnap:
    rounded = round_pixel(subject)
    if before is None:
        return AxisSnap(edge, subject, rounded - round_pixel(subject - edge))
    scrolled, walked = edge - before.edge, subject - before.subject
    # Round the edge as it would be with the subject on its pixel. Each step of the subject then goes either to the
    # camera or to the subject's place on the screen, in proportion to their speeds.
    share = min(max(scrolled / walked, 0.0), 1.0) if smoothed and abs(walked) > _STILL else 1.0
    snapped = -round_pixel(-edge - share * (rounded - subject))
    # That share changes with the speeds, which must not cause a step the wrong way.
    if abs(scrolled - walked) > _ABREAST * abs(walked):
        keeps_subject = before.snapped_edge + rounded - round_pixel(before.subject)
        snapped = _only_towards(snapped, keeps_subject, scrolled - walked)
    snapped = _only_towards(snapped, before.snapped_edge, scrolled)
    return AxisSnap(edge, subject, min(max(snapped, math.floor(edge + _STILL)), math.ceil(edge - _STILL)))


def _only_towards(value: int, start: int, direction: float) -> int:
    """`value`, if it lies in that direction from `start`, and otherwise `start`."""
    return value if abs(direction) > _STILL and (value - start) * direction > 0 else start


def _subject(camera: Node, followed: Node | None, view: View) -> tuple[Node | None, Point]:
    """The node that the camera moves with, and the point of it that goes on a whole pixel, in the view's grid.

    Of the followed node (or else the camera's parent) and those above it, that is the nearest body, or failing that the
    nearest with anything to draw.
    """
    if (node := _subject_above(followed or camera._parent_)) is None:
        return None, (0.0, 0.0)
    world = node._world_at_(None)
    x, y = view.to_grid(world[4:])
    is_small = node is followed or node._is_drawn_ or node._is_body_  # any other node may hold a whole level
    if is_small and (corner := _texel_corner(node, world)) is not None:
        # A centred sprite of an odd size has its texels on whole pixels when its node is between two.
        left, top = view.to_grid(corner)
        return node, (x + _half(left - x), y + _half(top - y))
    return node, (x, y)


def _subject_above(node: Node | None) -> Node | None:
    line = []
    while node is not None and node._parent_ is not None:
        if node._is_body_:
            return node
        line.append(node)
        node = node._parent_
    return next((each for each in line if any(below._is_drawn_ for below in walk(each))), None)


def _texel_corner(node: Node, world: Affine) -> Point | None:
    """The corner, in the world, of the first node with a grid of texels at or below one that has this transform."""
    if node._has_texel_grid_ and (bounds := node.local_bounds()) is not None:
        return world.point(bounds[:2])
    for child in node._children_:
        may_have_one = child._has_texel_grid_ or child._children_
        if may_have_one and (corner := _texel_corner(child, world.child(child._values_at_(None)))) is not None:
            return corner
    return None


def _half(offset: float) -> float:
    return 0.5 if abs(offset % 1 - 0.5) < _STILL else 0.0


class Snapper:
    """Remembers a camera's `Snap` from tick to tick, so that the rounding does not depend on when frames are drawn.

    As a system of the loop, it looks just before the clock moves on, when scripts have moved the subject.
    """

    def __init__(self, camera: Follower) -> None:
        self._camera = camera
        self._loop = camera._running_loop_.loop
        self._last: Snap | None = None
        self._looked_at_tick = -1
        self._loop.add_system(self, Phase.CAMERAS)

    def snapped(self, view: View, shake: Point) -> tuple[View, Shifts]:
        """The camera's steady view, on whole pixels and moved by a shake of that many, and its shifts."""
        (x, y, subject), (width, height) = Snap.of(view, self._camera, self._last), view.size
        rounding = round_pixel(x.subject) - x.subject, round_pixel(y.subject) - y.subject
        shifts = {} if subject is None else {subject: view.from_grid(rounding)}
        shifts[self._camera] = view.from_grid((x.snapped_edge - x.edge, y.snapped_edge - y.edge))
        left, top = x.snapped_edge + round_pixel(shake[0]), y.snapped_edge + round_pixel(shake[1])
        centre = view.from_grid((left + width / 2, top + height / 2))
        return View(view.size, centre, view.axes, view.parallax, True), shifts

    def next_event(self, limit: float) -> float:
        loop = self._loop
        return loop.now if self._looked_at_tick != loop.ticks.count and limit > loop.now else math.inf

    def emit(self, now: float) -> None:
        self._looked_at_tick = self._loop.ticks.count
        self._last = Snap.of(self._camera._steady_view_(), self._camera, self._last)

    def stop(self) -> None:
        self._loop.remove_system(self)
