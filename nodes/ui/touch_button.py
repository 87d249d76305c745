"""The on-screen button."""

import math
from typing import Literal, Unpack, get_args

from nodes.core.affine import Point
from nodes.core.checks import any_text, one_of, optional
from nodes.core.draw_list import DrawList
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.drawing.control_icons import button_cap
from nodes.ui.caption import Caption
from nodes.ui.touch_controls import WAYS, TouchControl, short_side
from nodes.ui.widget import WidgetOptions
from reactor import is_destroyed
from render.text import Cap, Rectangle

Icon = Literal["left", "right", "up", "down", "pause"]
WIDTH, PAUSE_WIDTH = 0.19, 0.12
"""As shares of the picture's shorter side. Pausing is rare, and its button keeps out of the way."""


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
    def _sign_(self) -> Icon | None:
        named: Icon | None = next((icon for icon in get_args(Icon) if icon == self.action), None)
        return self.icon or (named if self.text is None else None)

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
        return fixed[0] if fixed else (PAUSE_WIDTH if self._sign_ == "pause" else WIDTH) * short_side(self)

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
        if (sign := self._sign_) is not None and sign != "pause":
            self._arrow_(canvas, (0, 0), WAYS[sign], 0.34 * radius, 1)
        elif sign == "pause":
            for left in (-0.32, 0.1):
                bar = Rectangle(left * radius, -0.38 * radius, 0.22 * radius, 0.76 * radius)
                painter.box(bar, self._theme_.text, 0.06 * radius)
