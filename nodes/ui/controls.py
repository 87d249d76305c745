"""Toggles and sliders."""

import math
from decimal import Decimal
from typing import Unpack

from nodes.core.affine import Point
from nodes.core.checks import optional, positive
from nodes.core.draw_list import DrawList
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.ui.caption import Caption, Captioned
from nodes.ui.painter import grown, mixed
from nodes.ui.widget import Widget, WidgetOptions
from reactor import Signal, number
from render.text import Rectangle

FLIP_SECONDS = 0.12
KEY_STEPS = 20
"""How many presses take a slider with no `step` from end to end."""


@register
class Toggle(Captioned):
    """A switch, with its text beside it."""

    changed = Signal[bool]()
    """Emitted when the player flips the switch, and not when the game sets `value`."""
    focusable = True
    value = Property(False, changed=Widget.queue_repaint, doc="Whether the switch is on.")

    _is_solid_ = _is_control_ = True
    _narrowest_ems_ = 5
    _flipped_at_ = -math.inf

    def __init__(
        self, text: object = "", value: bool = False, *, markup: bool = False, **options: Unpack[WidgetOptions]
    ) -> None:
        super().__init__(**options)
        self.label = self.add(Caption(self, text, "left", markup=markup))
        self.value = value

    @property
    def _track_(self) -> Rectangle:
        height = 2 * round(0.6 * self.label.size)
        return Rectangle(self._box_.left, -height / 2, round(1.8 * height), height)

    def _natural_width_(self) -> float:
        return self._track_.width + (self.label._uncut_.extent[0] + self._theme_.spacing if self.label.text else 0)

    def _natural_height_(self, width: float) -> float:
        return max(self._track_.height, self.label._uncut_.height)

    def _arrange_(self) -> None:
        self.label.x = self._track_.left + self._track_.width + self._theme_.spacing
        self.label._cut_to_(self._size_[0] / 2 - self.label.x + 0.01)

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        theme, track = self._theme_, self._track_
        done = min(1.0, (self.game.time - self._flipped_at_) / FLIP_SECONDS)
        if done < 1:
            canvas.repaint_next_frame()
        share, radius = done if self.value else 1 - done, track.height if theme.radius else 0
        if not painter.skin("fill" if self.value else "track", track):
            painter.box(track, painter.lit(mixed(theme.control, theme.accent, share)), radius)
            painter.box(track, theme.border, radius, 1)
        left = track.left + share * (track.width - track.height)
        knob = grown(Rectangle(left, track.top, track.height, track.height), -round(track.height / 8))
        painter.flat("knob", knob, theme.on_accent, radius)
        if self._focused_:
            painter.ring(track, radius)

    def _click_(self) -> None:
        self._activate_()

    def _activate_(self) -> None:
        self.value, self._flipped_at_ = not self.value, self.game.time
        self._play_sound_("click")
        self.changed.emit(self.value)

    def _own_state_(self) -> object:
        return self.value


@register
class Slider(Widget):
    """Chooses a number from `low` to `high`. With a `step`, that is `low` plus whole steps, or else `high`."""

    changed = Signal[float]()
    """Emitted when the player moves the knob, and not when the game sets `value`."""
    focusable = True

    _is_solid_ = _is_control_ = _follows_drags_ = True
    _natural_ems_, _narrowest_ems_ = (8, 1.35), 3
    _grip_ = _value_ = _low_ = 0.0
    _high_ = 1.0

    def _set_value_(self, value: float) -> None:
        value = min(max(value, self._low_), self._high_)
        if self.step is not None:
            notch = _plus(self._low_, round((value - self._low_) / self.step), self.step)
            value = min(min(notch, self._high_), self._high_, key=lambda stop: abs(stop - value))
        self._value_ = value
        self.queue_repaint()

    def _set_range_(self, low: float, high: float) -> None:
        if not number(low, "low") < number(high, "high"):
            raise ValueError(f"a slider is Slider(value, low, high), with low below high: not {low} and {high}")
        self._low_, self._high_ = float(low), float(high)
        self._set_value_(self._value_)

    value: Property[float, float] = Property(
        0.0, check=number, get=lambda slider: slider._value_, set=_set_value_, doc="The number that the knob stands at."
    )
    low: Property[float, float] = Property(
        0.0,
        check=number,
        get=lambda slider: slider._low_,
        set=lambda slider, low: slider._set_range_(low, slider._high_),
        doc="The value at the slider's left end.",
    )
    high: Property[float, float] = Property(
        1.0,
        check=number,
        get=lambda slider: slider._high_,
        set=lambda slider, high: slider._set_range_(slider._low_, high),
        doc="The value at the slider's right end.",
    )
    step = Property(
        None,
        check=optional(positive),
        changed=lambda slider: slider._set_value_(slider._value_),
        doc="The distance between the values that the slider can have. With None it can have any.",
    )

    def __init__(
        self,
        value: float = 0,
        low: float = 0,
        high: float = 1,
        *,
        step: float | None = None,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(**options)
        self._set_range_(low, high)
        self.step, self.value = step, value

    @property
    def _knob_(self) -> Rectangle:
        side = 2 * round(0.5 * self._theme_.text_size)
        share = (self._value_ - self._low_) / (self._high_ - self._low_)
        return Rectangle(self._box_.left + share * (self._size_[0] - side), -side / 2, side, side)

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        theme, knob = self._theme_, self._knob_
        half, radius = max(1, round(knob.height / 6)), knob.height if theme.radius else 0
        track = self._box_._replace(top=-half, height=2 * half)
        painter.flat("track", track, theme.control, radius)
        painter.flat("fill", track._replace(width=knob.left + knob.width / 2 - track.left), theme.accent, radius)
        if not painter.skin("knob", knob):
            if painter.state in ("hovered", "pressed"):
                painter.box(grown(knob, 4), (*theme.accent[:3], 0.7 if painter.state == "pressed" else 0.4), radius)
            color = mixed(theme.on_accent, theme.panel, 0.55) if self._is_disabled_ else theme.on_accent
            painter.state = "normal"  # or the track would show through a disabled knob
            painter.box(knob, color, radius)
            painter.box(knob, theme.border, radius, 1)
        if self._focused_:
            painter.ring(knob, radius)

    def _move_to_(self, value: float) -> None:
        old, self.value = self._value_, value
        if self._value_ != old:
            self.changed.emit(self._value_)

    def _press_at_(self, point: Point, count: int) -> None:
        knob = self._knob_
        offset = point[0] - knob.left - knob.width / 2
        self._grip_ = offset if abs(offset) <= knob.width / 2 else 0
        if abs(offset) > knob.width / 2:
            self._drag_to_(point)

    def _drag_to_(self, point: Point) -> None:
        travel = max(self._size_[0] - self._knob_.width, 1)
        self._move_to_(self._low_ + (self._high_ - self._low_) * ((point[0] - self._grip_) / travel + 0.5))

    def _click_(self) -> None:
        self._play_sound_("change")

    def _step_(self, right: int, down: int) -> bool:
        if right:
            stride = self.step or (self._high_ - self._low_) / KEY_STEPS
            self._key_to_(_plus(self._value_, right, stride))
        return bool(right)

    def _key_(self, control: str, is_repeat: bool) -> bool:
        if control in ("home", "end"):
            self._key_to_(self._low_ if control == "home" else self._high_)
        return control in ("home", "end")

    def _key_to_(self, value: float) -> None:
        if min(max(value, self._low_), self._high_) != self._value_:
            self._play_sound_("change")
            self._move_to_(value)

    def _own_state_(self) -> object:
        return self._value_


def _plus(start: float, count: int, step: float) -> float:
    """Add steps in decimal, so that three steps of 0.1 are 0.3."""
    return float(Decimal(repr(start)) + count * Decimal(repr(step)))
