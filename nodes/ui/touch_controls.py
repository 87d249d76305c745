"""The on-screen stick and buttons, which press actions on touch screens."""

import math
from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Unpack, get_args

from nodes.core.affine import Point
from nodes.core.checks import any_text, between, one_of, optional, positive
from nodes.core.draw_list import DrawList
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.state import scene_of
from nodes.drawing.control_icons import ControlIcons, button_cap
from nodes.ui.caption import Caption
from nodes.ui.checks import Edges
from nodes.ui.containers import Canvas
from nodes.ui.layout import relayout
from nodes.ui.painter import FADED, ThemePainter, faded
from nodes.ui.widget import Widget, WidgetOptions
from physics import World
from reactor import MOST_PLAYERS, is_destroyed
from render.text import Cap, Rectangle
from render.text.icons import Side

Icon = Literal["left", "right", "up", "down", "pause"]
_WAYS: dict[Side, Point] = {
    "left": (-1, 0),
    "right": (1, 0),
    "up": (0, -1),
    "down": (0, 1),
}
_CHEVRON = (-0.35, -0.9), (0.55, 0), (-0.35, 0.9)

BUTTON_WIDTH, STICK_RADIUS, EDGE = 0.19, 0.17, 0.045
"""As shares of the picture's shorter side, so that they suit a thumb in a game of any size."""
KNOB, TRAVEL, RIM = 0.44, 0.6, 0.9
"""As shares of a stick's radius: its knob's radius, the knob's travel to full strength, and where the rim begins."""


def _player(value: int, what: str) -> int:
    if type(value) is not int or not 0 <= value < MOST_PLAYERS:
        raise ValueError(f"{what} is a number from 0 to {MOST_PLAYERS - 1}, not {value!r}")
    return value


def _four_actions(value: Iterable[str | None], what: str) -> tuple[str | None, ...]:
    names = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else ()
    if len(names) != 4:
        raise TypeError(f"{what} is the actions for left, right, up and down, any of which may be None, not {value!r}")
    return tuple(None if name is None else any_text(name, what) for name in names)


def _short_side(widget: Widget) -> float:
    return 0 if scene_of(widget) is None else min(widget.game.size)


@register
class TouchControls(Canvas):
    """A canvas for on-screen controls. It keeps them off the picture's edges, and out of the digest."""

    cosmetic = True

    @property
    def _padding_(self) -> Edges:
        return self.padding or Edges(*[round(EDGE * _short_side(self) / self._zoom_)] * 4)


class TouchControl(Widget):
    """What a stick and a button share. One shows while the player plays by touch and its scene gets input."""

    cosmetic = True
    player = Property(0, check=_player, doc="The number of the local player whose actions it presses.")

    _keeps_finger_: ClassVar[bool] = False  # a finger cannot slide on or off it
    _is_showing_ = False

    def _caps_(self) -> dict[str, Cap]:
        """The actions that it presses, each with the icon that stands for it in a prompt."""
        raise NotImplementedError

    def _touch_at_(self, point: Point) -> dict[str, float]:
        """Follow a finger, and return the strengths of the actions."""
        raise NotImplementedError

    def _let_go_(self) -> None:
        self._set_state_("_pressed_", False)

    def _show_(self, is_showing: bool) -> None:
        self._set_state_("_is_showing_", is_showing)

    def _actions_changed_(self) -> None:
        if self._scene_ is not None:
            self._check_actions_()
            self.game.services[ControlIcons].set_on_screen(self, self._caps_())
        self._state_changed_()

    def _check_actions_(self) -> None:
        for action in self._caps_():
            self.input[action]

    def _check_entry_(self, world: World) -> None:
        super()._check_entry_(world)
        self._check_actions_()

    def _attach_(self) -> None:
        super()._attach_()
        self._actions_changed_()

    def _leave_(self) -> None:
        if self._scene_ is not None:
            self.game.services[ControlIcons].set_on_screen(self, {})
        super()._leave_()

    def _disc_(self, painter: ThemePainter, part: str, middle: Point, radius: float, *, is_lit: bool) -> None:
        """Dark glass with a pale rim, which shows over any scenery."""
        theme, box = self._theme_, Rectangle(middle[0] - radius, middle[1] - radius, 2 * radius, 2 * radius)
        if not painter.skin(part, box):
            painter.box(box, faded(theme.accent, 0.8) if is_lit else faded(theme.well, 0.42), radius)
            painter.box(box, faded(theme.text, 0.9 if is_lit else 0.55), radius, max(1, _short_side(self) / 220))

    def _arrow_(self, canvas: DrawList, middle: Point, way: Point, reach: float, opacity: float) -> None:
        (x, y), (right, down) = middle, (way[0] * reach, way[1] * reach)
        corners = [(x + on * right + aside * down, y + on * down + aside * right) for on, aside in _CHEVRON]
        color = faded(self._theme_.text, opacity * (FADED if self._is_disabled_ else 1))
        canvas.polyline(corners, color, width=0.55 * reach)


@register
class TouchButton(TouchControl):
    """A round button that holds an action while a finger is on it. A finger may slide from one button to another."""

    def _face_changed_(self) -> None:
        self._actions_changed_()
        self._relayout_()

    action = Property("", check=any_text, changed=_face_changed_, doc="The name of the action that the button holds.")
    text: Property[object, object] = Property(
        None, changed=_face_changed_, doc="The button's caption. None makes one from the action's name."
    )
    icon: Property[Icon | None, Icon | None] = Property(
        None,
        check=optional(one_of(get_args(Icon))),
        changed=_face_changed_,
        doc="A sign in place of the caption. An action that has the name of one gets it, unless there is a `text`.",
    )

    _caption_: Caption | None = None

    def __init__(
        self,
        action: str,
        text: object = None,
        *,
        icon: Icon | None = None,
        player: int = 0,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(**options)
        self.action, self.text, self.icon, self.player = action, text, icon, player
        self._caption_ = self.add(Caption(self, "", "center"))
        self._state_changed_()

    @property
    def _sign_(self) -> Any:
        return self.icon or (self.action if self.text is None and self.action in get_args(Icon) else None)

    @property
    def _words_(self) -> object:
        return self.action.replace("_", " ").capitalize() if self.text is None else self.text

    def _caps_(self) -> dict[str, Cap]:
        return {self.action: button_cap(self._sign_) if self._sign_ else Cap("round", str(self._words_))}

    def _touch_at_(self, point: Point) -> dict[str, float]:
        self._set_state_("_pressed_", True)
        return {self.action: 1.0}

    def _natural_width_(self) -> float:
        return self._natural_height_(0)

    def _natural_height_(self, width: float) -> float:
        fixed = [side for side in self._fixed_size_ if side is not None]
        return fixed[0] if fixed else BUTTON_WIDTH * _short_side(self) * (0.62 if self._sign_ == "pause" else 1)

    def _state_changed_(self) -> None:
        """The caption has no text until it shows, so that a game which is not played by touch lays none out."""
        super()._state_changed_()
        words = self._words_ if self._is_showing_ and not self._sign_ else ""
        if self._caption_ is not None and not is_destroyed(self._caption_):
            self._caption_.text = words

    def _arrange_(self) -> None:
        if (caption := self._caption_) is not None and caption.text:
            width = min(self._size_)
            scale = min(0.27 * width / caption.size, 0.76 * width / max(caption._uncut_.width, 1))
            caption.scale = math.floor(scale) if scale > 1 and caption.filter == "nearest" else scale

    def on_paint(self, canvas: DrawList) -> None:
        if not self._is_showing_:
            return
        radius, painter = min(self._size_) / 2, self._painter_(canvas)
        self._disc_(painter, "touch_button", (0, 0), radius, is_lit=self._pressed_)
        if self._sign_ in _WAYS:
            self._arrow_(canvas, (0, 0), _WAYS[self._sign_], 0.34 * radius, 1)
        elif self._sign_ == "pause":
            for left in (-0.32, 0.1):
                bar = Rectangle(left * radius, -0.38 * radius, 0.22 * radius, 0.76 * radius)
                painter.box(bar, self._theme_.text, 0.06 * radius)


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
        return self.radius or STICK_RADIUS * _short_side(self)

    @property
    def _rest_(self) -> Point:
        """The stick's middle while no finger is on it: towards its `anchor`, within its area."""
        shares = (0.5 if share == "fill" else share for share in self.anchor or (0.5, 0.5))
        x, y = (
            (share - 0.5) * max(0, side - 2 * self._radius_) for share, side in zip(shares, self._size_, strict=True)
        )
        return x, y

    def _caps_(self) -> dict[str, Cap]:
        ways: list[tuple[str | None, Side]] = [(self.rim_action, "right"), *zip(self.actions, _WAYS, strict=True)]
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
        for action, (right, down) in zip(self.actions, _WAYS.values(), strict=True):
            if action and "stick" not in self._theme_.skins:
                place = x + 0.74 * radius * right, y + 0.74 * radius * down
                self._arrow_(canvas, place, (right, down), 0.11 * radius, 0.7)
        knob = x + TRAVEL * radius * self._tilt_[0], y + TRAVEL * radius * self._tilt_[1]
        self._disc_(painter, "stick_knob", knob, KNOB * radius, is_lit=self._pressed_)
