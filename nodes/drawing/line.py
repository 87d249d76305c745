"""A line whose width and colour change along it, and the trail of a moving node."""

from collections.abc import Iterable
from typing import Unpack

import numpy as np
from librt.vecs import vec
from numpy.typing import ArrayLike

from nodes.core.affine import Area, Point
from nodes.core.checks import flag, optional
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import painted
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.spatial import Rider, dismount, mount
from nodes.picking.outlines import in_figures
from nodes.picking.pickable import Pickable
from reactor import Connection, not_negative
from render import Floats, Trail, as_array, as_vec, profiled, stroke_quads

_TAPER, _FADE = (1.0, 0.0), ((1.0, 1.0, 1.0, 1.0), (1.0, 1.0, 1.0, 0.0))


def _checked_points(value: ArrayLike, name: str) -> Floats:
    points = np.array(value, float)
    if points.size and (points.ndim != 2 or points.shape[1] != 2 or not np.isfinite(points).all()):
        raise ValueError(f"{name} must be pairs of finite numbers, not {value!r}")
    points = points.reshape(-1, 2)
    points.flags.writeable = False  # a change in place would not show
    return points


def _checked_curve(value: Iterable[float], name: str) -> tuple[float, ...]:
    if not isinstance(value, Iterable) or not (keys := tuple(not_negative(key, f"each of {name}") for key in value)):
        raise TypeError(f"{name} must be one or more numbers, such as (1, 0), not {value!r}")
    return keys


def _checked_gradient(value: Iterable[Color], name: str) -> tuple[RGBA, ...]:
    if not isinstance(value, Iterable) or not (keys := tuple(rgba(key, f"each colour of {name}") for key in value)):
        raise TypeError(f"{name} must be one or more colours, such as [(1, 1, 0), (1, 0, 0)], not {value!r}")
    return keys


@register
class Line(Pickable, Rider):
    """One stroke through its `points`, with round joints and ends, which paints each pixel once.

    With a `trail`, it runs back through the places where it has been: `ship.add(Line(trail=0.5))`.
    """

    _recording_: Connection | None = None
    _points_ = _checked_points((), "points")

    def _get_points_(self) -> Floats:
        return self._points_

    def _set_points_(self, points: Floats) -> None:
        self._points_ = points

    def _update_recording_(self) -> None:
        if self.trail and self._scene_ is not None and not self._gone_:
            if self._recording_ is None:
                self._recording_ = self.game.tick.connect(self._record_, owner=self)
                mount(self, self)
        else:
            self._stop_recording_()
            self._marks_.clear()
        self.queue_repaint()

    points = Property(
        (),
        check=_checked_points,
        get=_get_points_,
        set=_set_points_,
        changed=Pickable.queue_repaint,
        doc="In its own coordinates. Assign a whole array to change them. A trail does not use them.",
    ).edited_as("points")
    width = painted(4, not_negative, "In pixels. 0 is one pixel of the screen, at any scale.")
    color = painted((1, 1, 1), rgba, "Its colour, which the `gradient` multiplies.")
    width_curve = painted(
        None,
        optional(_checked_curve),
        "Multiples of `width`, spread evenly from its start to its end. With None, a trail narrows to nothing.",
    )
    gradient = painted(
        None, optional(_checked_gradient), "Colours, spread evenly from its start to its end. With None, a trail fades."
    )
    closed = painted(False, flag, "Whether it goes on from its last point to its first.")
    trail = Property(
        0,
        check=not_negative,
        changed=_update_recording_,
        doc="Above 0, it runs from its position back through where that has been in the last so many seconds.",
    )

    def __init__(
        self,
        points: ArrayLike = (),
        *,
        width: float = 4,
        color: Color = (1, 1, 1),
        width_curve: Iterable[float] | None = None,
        gradient: Iterable[Color] | None = None,
        closed: bool = False,
        trail: float = 0,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self._marks_ = Trail()
        self.points, self.width, self.color, self.closed, self.trail = points, width, color, closed, trail
        self.width_curve, self.gradient = width_curve, gradient

    def clear_trail(self) -> None:
        """Forget where it has been. A `teleport` of it or of a node above it does the same, and so does disabling."""
        self._marks_.clear()
        self.queue_repaint()

    def local_bounds(self) -> Area | None:
        if len(points := as_array(self._path_()).reshape(-1, 2)) < 2:
            return None
        reach = self.width * max(self.width_curve or (1,)) / 2
        (left, top), (right, bottom) = (points.min(axis=0) - reach).tolist(), (points.max(axis=0) + reach).tolist()
        return left, top, right, bottom

    def hit_test(self, point: Point) -> bool:
        """The pointer passes through a trail."""
        return not self.trail and in_figures(self._quads_(), point)

    def on_paint(self, canvas: DrawList) -> None:
        canvas.quads(self._quads_())
        if self.trail and not self._frozen_:
            canvas.repaint_next_frame()

    def _path_(self) -> vec[float]:
        """The x and the y of each point in turn."""
        if not self.trail:
            return as_vec(np.concatenate([self._points_, self._points_[:1]]) if self.closed else self._points_)
        if not (world := self._world_at_(None)).determinant:
            return vec[float]()
        return self._marks_.path(self._time_, world.x, world.y, self.trail, world.inverse()[:4])

    def _quads_(self) -> Floats:
        widths = [self.width * key for key in self.width_curve or _TAPER[: 2 if self.trail else 1]]
        gradient = self.gradient or _FADE[: 2 if self.trail else 1]
        colors = [part * own for key in gradient for part, own in zip(key, self.color, strict=True)]
        return as_array(stroke_quads(profiled(self._path_(), widths, colors))).reshape(-1, 16)

    def _record_(self, _: object = None) -> None:
        world = self._world_at_(None)
        self._marks_.record(self._time_, world.x, world.y, self.trail)

    def _stop_recording_(self) -> None:
        if self._recording_ is not None:
            self._recording_.disconnect()
            self._recording_ = None
            dismount(self, self)

    def _carrier_will_teleport_(self) -> None:
        """Only `teleport` says this. A body also jumps at each write of its position, which is no reason to cut."""
        Line.clear_trail(self)

    def _activity_changed_(self) -> None:
        super()._activity_changed_()
        if not self._active_:
            self._marks_.clear()
        self.queue_repaint()

    def _attach_(self) -> None:
        super()._attach_()
        self._update_recording_()

    def _detach_(self) -> None:
        self._stop_recording_()
        super()._detach_()

    def _leave_(self) -> None:
        super()._leave_()
        self._marks_.clear()
