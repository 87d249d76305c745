"""Cameras."""

import math
from collections.abc import Iterable
from typing import Unpack

from exactmath import sin
from nodes.core.affine import Point, Rectangle
from nodes.core.camera.follower import Follower, checked_rectangle
from nodes.core.camera.snapping import Shifts, Snapper
from nodes.core.checks import optional
from nodes.core.colors import Color, rgba
from nodes.core.draw_options import checked_layers
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.render_texture import texture_of
from reactor import Pair, Vector, is_muted, number, pair
from render import ROTATION, View


def _zoom(zoom: float, name: str) -> float:
    if not 1e-6 <= number(zoom, name) <= 1e6:
        raise ValueError(f"{name} must be above 0, from a millionth to a million, not {zoom}")
    return float(zoom)


def _check_target(target: object, viewport: object) -> None:
    if target is not None and texture_of(target) is None:
        raise TypeError("`target` is a RenderTarget that it draws into. To track a node, use `camera.follow(node)`.")
    if target is not None and viewport is not None:
        raise TypeError("a camera fills its `target`, and so has no `viewport`: one of them has to be None")


@register
class Camera(Follower):
    """Its position is the middle of what it shows. Add it to a node, or have it `follow` one. Cameras are cosmetic.

    A scene looks through the camera that was added or enabled last, and through every one that has a `viewport` or a
    `target`.
    """

    cosmetic = True
    _reserved_ = "area catch_up screen_to_world world_to_screen time"
    _target_: Node | None = None
    _viewport_: Rectangle | None = None
    _snapper_: Snapper | None = None

    def _get_viewport_(self) -> Rectangle | None:
        return self._viewport_

    def _set_viewport_(self, viewport: Rectangle | None) -> None:
        _check_target(self._target_, viewport)
        self._viewport_ = viewport

    def _get_target_(self) -> Node | None:
        return self._target_

    def _set_target_(self, target: Node | None) -> None:
        _check_target(target, self._viewport_)
        self._target_ = target

    def _update_snapper_(self) -> None:
        if self.snap and self._scene_ is not None and not self._gone_:
            self._snapper_ = self._snapper_ or Snapper(self)
        else:
            self._stop_snapper_()

    zoom = Property(1, check=_zoom, doc="Above 1, things look larger.")
    turns_with_parent = Property(False, doc="Whether the picture turns when the nodes above the camera do.")
    viewport = Property(
        None,
        check=checked_rectangle,
        get=_get_viewport_,
        set=_set_viewport_,
        doc="Left, top, width and height of the part of the picture that it fills, for a split screen or a small map.",
    )
    target = Property(
        None, get=_get_target_, set=_set_target_, doc="The `RenderTarget` that it draws into, in place of the picture."
    )
    background = Property(
        None, check=optional(rgba), doc="A colour that it first lays over its part of the picture, or over its target."
    )
    cull_mask = Property(
        ("default",),
        check=checked_layers,
        doc="It shows the nodes and the lights that have one of these names among their `visibility_layers`.",
    )
    snap = Property(
        False,
        changed=_update_snapper_,
        doc="Whether it moves by whole pixels of the picture, along with the node that it follows or is added to.",
    )

    def __init__(
        self,
        *,
        zoom: float = 1,
        turns_with_parent: bool = False,
        limits: Iterable[float] | None = None,
        viewport: Iterable[float] | None = None,
        target: Node | None = None,
        background: Color | None = None,
        cull_mask: Iterable[str] = ("default",),
        snap: bool = False,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.zoom, self.turns_with_parent, self.limits, self.viewport = zoom, turns_with_parent, limits, viewport
        self.target, self.background, self.cull_mask, self.snap = target, background, cull_mask, snap
        self._shakes_: list[tuple[float, float, float]] = []  # strength, and the node's time at its start and end
        self._shake_phases_ = (0.0, 0.0)

    @property
    def area(self) -> Rectangle:
        """Left, top, width and height of the upright box of the world round what it shows, without any shake."""
        view = self._steady_view_()
        (x, y), (across, down) = view.centre, view.reach
        return x - across, y - down, 2 * across, 2 * down

    def shake(self, strength: float, seconds: float) -> None:
        """Shake the picture by up to `strength` pixels, dying away over `seconds`. Of several, the strongest shows."""
        shake = abs(number(strength, "strength")), self.time, self.time + number(seconds, "seconds")
        if is_muted():
            return
        self._shakes_ = [each for each in (*self._shakes_, shake) if each[2] > self.time]
        random = self.game.cosmetic_random
        self._shake_phases_ = random.uniform(0, math.tau), random.uniform(0, math.tau)

    def screen_to_world(self, point: Pair) -> Vector:
        (x, y), (left, top) = pair(point, "the point"), (self._viewport_ or (0, 0))[:2]
        return Vector(*self._view_().to_world((x - left, y - top)))

    def world_to_screen(self, point: Pair) -> Vector:
        (x, y), (left, top) = self._view_().to_screen(pair(point, "the point")), (self._viewport_ or (0, 0))[:2]
        return Vector(x + left, y + top)

    def _view_at_(self, centre: Point) -> View:
        size: Point = self.game.size if self._viewport_ is None else self._viewport_[2:]
        rotation = self._values_[ROTATION] if not self._tweens_ else Node._values_at_(self, None)[ROTATION]
        if self.turns_with_parent:
            rotation = self._parent_at_(None).child(Node._values_at_(self, None)).angle
        texture = None if self._target_ is None else texture_of(self._target_)
        return View.of_camera(size if texture is None else texture.size, centre, self.zoom, rotation)

    def _view_(self) -> View:
        return self._view_and_shifts_()[0]

    def _view_and_shifts_(self) -> tuple[View, Shifts]:
        view, shake = self._steady_view_(), self._shake_now_()
        if self._snapper_ is not None:
            return self._snapper_.snapped(view, shake)
        if any(shake):
            x, y = view.from_grid(shake)
            view = view.centred_on((view.centre[0] + x, view.centre[1] + y))
        return view, {}

    def _shake_now_(self) -> Point:
        """In pixels of the picture."""
        if not self._shakes_:
            return 0.0, 0.0
        time, (first, second) = self.time, self._shake_phases_
        fading = ((peak, (end - time) / (end - start)) for peak, start, end in self._shakes_ if time < end)
        strength = max((peak * left * left for peak, left in fading), default=0.0)
        # Two rates with no common beat, both slow enough to show at 60 frames a second.
        return strength * sin(83 * time + first), strength * sin(107 * time + second)

    def _stop_snapper_(self) -> None:
        if self._snapper_ is not None:
            self._snapper_.stop()
            self._snapper_ = None

    def _attach_(self) -> None:
        super()._attach_()
        self._update_snapper_()

    def _activity_changed_(self) -> None:
        super()._activity_changed_()
        if self._scene_ is not None and self._active_:
            self._scene_._cameras_.setdefault(self)
            self.input.pointer.look_into_new_scenes()
        elif self._scene_ is not None:
            self._scene_._cameras_.pop(self, None)

    def _leave_(self) -> None:
        super()._leave_()
        self._stop_snapper_()
        if self._scene_ is not None:
            self._scene_._cameras_.pop(self, None)
