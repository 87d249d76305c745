"""The on-screen stick."""

import math
from collections.abc import Iterable
from typing import Unpack

from nodes.core.affine import Point
from nodes.core.checks import any_text, between, optional, positive
from nodes.core.draw_list import DrawList
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.ui.layout import relayout
from nodes.ui.touch_controls import WAYS, TouchControl, short_side
from nodes.ui.widget import WidgetOptions
from render.text import Cap
from render.text.icons import Side

RADIUS = 0.17
"""As a share of the picture's shorter side."""
KNOB, TRAVEL, RIM = 0.44, 0.6, 0.9
"""As shares of a stick's radius: its knob's radius, the knob's travel to full strength, and where the rim begins."""


def _four_actions(value: Iterable[str | None], what: str) -> tuple[str | None, ...]:
    names = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else ()
    if len(names) != 4:
        raise TypeError(f"{what} is the actions for left, right, up and down, any of which may be None, not {value!r}")
    return tuple(None if name is None else any_text(name, what) for name in names)


@register
class TouchStick(TouchControl):
    """A stick that pushes four actions with analogue strength, as a gamepad's does.

    Give it a `size` that is larger than itself, and it comes to a thumb that goes down anywhere in that area.
    """

    actions = Property(
        ("left", "right", "up", "down"),
        check=_four_actions,
        changed=TouchControl._actions_changed_,
        doc="The actions for left, right, up and down. With None for both of a pair, it moves along the other only.",
    )
    rim_action = Property(
        None,
        check=optional(any_text),
        changed=TouchControl._actions_changed_,
        doc="An action, such as running, that is held while the thumb is at the stick's rim or beyond it.",
    )
    radius = Property(
        None, check=optional(positive), changed=relayout, doc="In pixels. None suits the size of the picture."
    )
    dead_zone = Property(0.15, check=between(0, 0.99), doc="The share of its travel within which it counts as centred.")

    _keeps_finger_ = True
    _base_: Point | None = None
    _tilt_: Point = (0, 0)
    _is_at_rim_ = False

    def __init__(
        self,
        actions: Iterable[str | None] = ("left", "right", "up", "down"),
        *,
        rim_action: str | None = None,
        radius: float | None = None,
        dead_zone: float = 0.15,
        player: int = 0,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(**options)
        self.actions, self.rim_action = actions, rim_action
        self.radius, self.dead_zone, self.player = radius, dead_zone, player

    @property
    def _radius_(self) -> float:
        return self.radius or RADIUS * short_side(self)

    @property
    def _rest_(self) -> Point:
        """The stick's middle while no finger is on it: towards its `anchor`, within its area."""
        shares = (0.5 if share == "fill" else share for share in self.anchor or (0.5, 0.5))
        x, y = (
            (share - 0.5) * max(0, side - 2 * self._radius_) for share, side in zip(shares, self._size_, strict=True)
        )
        return x, y

    def _caps_(self) -> dict[str, Cap]:
        ways: list[tuple[str | None, Side]] = [(self.rim_action, "right"), *zip(self.actions, WAYS, strict=True)]
        return {action: Cap("stick", side=way) for action, way in ways if action}

    def _touch_at_(self, point: Point) -> dict[str, float]:
        if self._base_ is None:
            self._base_ = self._rest_ if math.dist(point, self._rest_) <= self._radius_ else point
        left, right, up, down = self.actions
        x = (point[0] - self._base_[0]) / (TRAVEL * self._radius_) if left or right else 0
        y = (point[1] - self._base_[1]) / (TRAVEL * self._radius_) if up or down else 0
        length = math.hypot(x, y)
        self._tilt_ = x / max(1, length), y / max(1, length)
        self._is_at_rim_ = self.rim_action is not None and length * TRAVEL >= RIM
        self._set_state_("_pressed_", True)
        self.queue_repaint()
        gain = (min(1, length) - self.dead_zone) / (1 - self.dead_zone) / length if length > self.dead_zone else 0
        pushes = zip(self.actions, (-x, x, -y, y), strict=True)
        strengths = {action: min(1.0, gain * push) for action, push in pushes if action and push > 0}
        return strengths | {self.rim_action: 1.0} if self.rim_action and self._is_at_rim_ else strengths

    def _let_go_(self) -> None:
        self._base_, self._tilt_, self._is_at_rim_ = None, (0, 0), False
        super()._let_go_()

    def _natural_width_(self) -> float:
        return 2 * self._radius_

    def _natural_height_(self, width: float) -> float:
        return 2 * self._radius_

    def on_paint(self, canvas: DrawList) -> None:
        if not self._is_showing_:
            return
        (x, y), radius, painter = self._base_ or self._rest_, self._radius_, self._painter_(canvas)
        self._disc_(painter, "stick", (x, y), radius, is_lit=self._is_at_rim_)
        for action, (right, down) in zip(self.actions, WAYS.values(), strict=True):
            if action and "stick" not in self._theme_.skins:
                place = x + 0.74 * radius * right, y + 0.74 * radius * down
                self._arrow_(canvas, place, (right, down), 0.11 * radius, 0.7)
        knob = x + TRAVEL * radius * self._tilt_[0], y + TRAVEL * radius * self._tilt_[1]
        self._disc_(painter, "stick_knob", knob, KNOB * radius, is_lit=self._pressed_)
