"""Toggles and sliders."""

import math
from decimal import Decimal
from typing import Unpack

from nodes.core.affine import Point
from nodes.core.draw_list import DrawList
from nodes.core.registry import register
from nodes.ui.caption import Caption
from nodes.ui.captioned import Captioned
from nodes.ui.faces import grown, mixed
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
    """The player has flipped it. Setting `value` does not emit it."""
    focusable = True

    _is_solid_ = _is_control_ = True
    _narrowest_ems_ = 5
    _flipped_at_ = -math.inf

    def __init__(self, text: object = "", value: bool = False, **options: Unpack[WidgetOptions]) -> None:
        super().__init__(**options)
        self.label = self.add(Caption(self, text, "left"))
        self.value = value

    @property
    def value(self) -> bool:
        return self._value_

    @value.setter
    def value(self, value: bool) -> None:
        self._value_ = bool(value)
        self.queue_repaint()

    @property
    def _track_(self) -> Rectangle:
        height = 2 * round(0.6 * self.label.size)
        return Rectangle(self._box_.left, -height / 2, round(1.8 * height), height)

    def _natural_width_(self) -> float:
        return self._track_.width + (self.label._whole_.extent[0] + self._theme_.spacing if self.label.text else 0)

    def _natural_height_(self, width: float) -> float:
        return max(self._track_.height, self.label._whole_.height)

    def _arrange_(self) -> None:
        self.label.x = self._track_.left + self._track_.width + self._theme_.spacing
        self.label._cut_to_(self._size_[0] / 2 - self.label.x + 0.01)

    def on_paint(self, canvas: DrawList) -> None:
        faces = self._painter_(canvas)
        theme, track = self._theme_, self._track_
        done = min(1.0, (self.game.time - self._flipped_at_) / FLIP_SECONDS)
        if done < 1:
            canvas.repaint_next_frame()
        share, radius = done if self._value_ else 1 - done, track.height if theme.radius else 0
        if not faces.skin("fill" if self._value_ else "track", track):
            faces.box(track, faces.lit(mixed(theme.control, theme.accent, share)), radius)
            faces.box(track, theme.border, radius, 1)
        left = track.left + share * (track.width - track.height)
        knob = grown(Rectangle(left, track.top, track.height, track.height), -round(track.height / 8))
        faces.flat("knob", knob, theme.on_accent, radius)
        if self._focused_:
            faces.ring(track, radius)

    def _click_(self) -> None:
        self._activate_()

    def _activate_(self) -> None:
        self.value, self._flipped_at_ = not self._value_, self.game.time
        self._sound_("click")
        self.changed.emit(self._value_)

    def _own_state_(self) -> object:
        return self._value_


@register
class Slider(Widget):
    """A number from `low` to `high`. With a `step`, it is `low` plus a whole number of those, or else `high`."""

    changed = Signal[float]()
    """The player has moved it. Setting `value` does not emit it."""
    focusable = True

    _is_solid_ = _is_control_ = True
    _narrowest_ems_ = 3
    _grip_ = 0.0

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
        self._rescale_(value, low, high, step)

    def _rescale_(self, value: float, low: float, high: float, step: float | None) -> None:
        if not number(low, "low") < number(high, "high"):
            raise ValueError(f"a slider is Slider(value, low, high), with low below high: not {low} and {high}")
        if step is not None and number(step, "step") <= 0:
            raise ValueError(f"step must be above 0, or None, not {step}")
        self._low_, self._high_, self._notch_ = float(low), float(high), None if step is None else float(step)
        self.value = value

    @property
    def low(self) -> float:
        return self._low_

    @low.setter
    def low(self, low: float) -> None:
        self._rescale_(self._value_, low, self._high_, self._notch_)

    @property
    def high(self) -> float:
        return self._high_

    @high.setter
    def high(self, high: float) -> None:
        self._rescale_(self._value_, self._low_, high, self._notch_)

    @property
    def step(self) -> float | None:
        return self._notch_

    @step.setter
    def step(self, step: float | None) -> None:
        self._rescale_(self._value_, self._low_, self._high_, step)

    @property
    def value(self) -> float:
        return self._value_

    @value.setter
    def value(self, value: float) -> None:
        value = min(max(number(value, "value"), self._low_), self._high_)
        if self._notch_ is not None:
            notch = _plus(self._low_, round((value - self._low_) / self._notch_), self._notch_)
            value = min(min(notch, self._high_), self._high_, key=lambda stop: abs(stop - value))
        self._value_ = value
        self.queue_repaint()

    @property
    def _knob_(self) -> Rectangle:
        side = 2 * round(0.5 * self._theme_.text_size)
        share = (self._value_ - self._low_) / (self._high_ - self._low_)
        return Rectangle(self._box_.left + share * (self._size_[0] - side), -side / 2, side, side)

    def _natural_width_(self) -> float:
        return 8 * self._theme_.text_size

    def _natural_height_(self, width: float) -> float:
        return 1.35 * self._theme_.text_size

    def on_paint(self, canvas: DrawList) -> None:
        faces = self._painter_(canvas)
        theme, knob = self._theme_, self._knob_
        half, radius = max(1, round(knob.height / 6)), knob.height if theme.radius else 0
        track = self._box_._replace(top=-half, height=2 * half)
        faces.flat("track", track, theme.control, radius)
        faces.flat("fill", track._replace(width=knob.left + knob.width / 2 - track.left), theme.accent, radius)
        if not faces.skin("knob", knob):
            if faces.state in ("hovered", "pressed"):
                faces.box(grown(knob, 4), (*theme.accent[:3], 0.7 if faces.state == "pressed" else 0.4), radius)
            color = mixed(theme.on_accent, theme.panel, 0.55) if self._greyed_ else theme.on_accent
            faces.state = "normal"  # or the track would show through a disabled one
            faces.box(knob, color, radius)
            faces.box(knob, theme.border, radius, 1)
        if self._focused_:
            faces.ring(knob, radius)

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
        self._sound_("change")

    def _step_(self, right: int, down: int) -> bool:
        if right:
            stride = self._notch_ or (self._high_ - self._low_) / KEY_STEPS
            self._key_to_(_plus(self._value_, right, stride))
        return bool(right)

    def _key_(self, control: str, is_repeat: bool) -> bool:
        if control in ("home", "end"):
            self._key_to_(self._low_ if control == "home" else self._high_)
        return control in ("home", "end")

    def _key_to_(self, value: float) -> None:
        if min(max(value, self._low_), self._high_) != self._value_:
            self._sound_("change")
            self._move_to_(value)

    def _own_state_(self) -> object:
        return self._value_


def _plus(start: float, count: int, step: float) -> float:
    """In decimal, so that three steps of 0.1 are 0.3."""
    return float(Decimal(repr(start)) + count * Decimal(repr(step)))
