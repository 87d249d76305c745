"""Buttons."""

import math
from typing import Unpack

from nodes.core.checks import optional
from nodes.core.colors import RGBA, Color
from nodes.core.draw_list import DrawList
from nodes.core.fonts import FontSource
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.drawing.sprite import Sprite
from nodes.ui import checks
from nodes.ui.caption import Caption, StyledText, color_or_name
from nodes.ui.checks import Edges, Sides
from nodes.ui.containers import Stack
from nodes.ui.painter import FADED
from nodes.ui.widget import WidgetOptions, managed
from reactor import AssetPath, Signal

_FRAMES = {"hovered": 1, "pressed": 2}


@register
class Button(StyledText, Stack):
    """A button, which its theme draws unless it has an `image`.

    A click is a press and then a release of the left mouse button, both on it, or Enter, Space or the gamepad's A
    while it has the focus. Widgets that are added to it lie on its face.
    """

    clicked = Signal[None]()
    focusable = True
    primary = Property(
        False, changed=StyledText._restyle_text_, doc="Whether the button has the theme's accent colour."
    )
    text_color = Property(
        None,
        check=optional(color_or_name),
        changed=StyledText._restyle_text_,
        doc="A colour, or the name of one of the theme's. None suits the button's face.",
    ).resolved_by(lambda button: button.label._plain_color_)
    image = Property[AssetPath | None, AssetPath | None](
        get=lambda button: button._image_,
        fixed=MAKE_ANEW,
        doc="A row of three frames, normal, hovered and pressed, or None.",
    )

    _is_solid_ = _is_control_ = True
    _child_align_ = 0.5
    _face_: Sprite | None = None

    def __init__(
        self,
        text: object = "",
        *,
        image: AssetPath | None = None,
        primary: bool = False,
        markup: bool = False,
        font: FontSource | None = None,
        text_size: float | None = None,
        text_color: Color | str | None = None,
        padding: Sides | None = None,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(padding=padding, **options)
        if any(side is not None and side < 1 for side in self._fixed_size_):
            raise ValueError(
                f"a button's size must be at least 1 by 1, not {self._fixed_size_[0]} by {self._fixed_size_[1]}"
            )
        self._image_ = image
        if image is not None:
            if self._fixed_size_ != (None, None):
                raise ValueError("a button with an image has the size of its frames: use `scale` instead of `size`")
            self._face_ = self.add(managed(Sprite(image, frames=3, cosmetic=True)))
            self._state_changed_()
        self.label = self.add(Caption(self, text, "center", "text" if image is None else "on_accent", markup=markup))
        self.primary, self.text_color, self.text_size, self.font = primary, text_color, text_size, font

    def _text_color_(self) -> RGBA | str:
        return self.text_color or ("on_accent" if self._face_ is not None else "on_primary" if self.primary else "text")

    @property
    def _padding_(self) -> Edges:
        em = self.label.size
        return self.padding or checks.edges((round(em if self.text else 0.3 * em), round(0.3 * em)), "padding")

    def _measure_width_(self) -> None:
        if self._face_ is not None:
            self._fixed_size_ = self._face_.size.x, self._face_.size.y
        super()._measure_width_()

    def _natural_width_(self) -> float:
        return max(super()._natural_width_(), self.label._uncut_.extent[0] + self._padding_.along(0))

    def _natural_height_(self, width: float) -> float:
        text = self.label._uncut_.height or (0 if self._laid_out_() else self.label._line_height_)
        return max(super()._natural_height_(width), text + self._padding_.along(1))

    def _natural_narrowest_(self) -> float:
        return max(super()._natural_narrowest_(), 3 * self.label.size if self.text else 0)

    def _arrange_(self) -> None:
        """The text may take up the padding, and is cut short only if it would cross the button's edges."""
        super()._arrange_()
        width = self._size_[0]
        room = width - min(self._padding_.along(0), self.label.size)
        self.label._cut_to_(room if self.label._uncut_.width > width else math.inf)

    def _state_changed_(self) -> None:
        super()._state_changed_()
        if self._face_ is not None:
            self._face_.frame, self._face_.opacity = _FRAMES.get(self._state_, 0), FADED if self._is_disabled_ else 1

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        theme = self._theme_
        if self._face_ is None:
            color = theme.accent if self.primary else theme.control
            painter.raised(theme.primary_look if self.primary else "button", self._box_, color, theme.radius)
        if self._focused_:
            painter.ring(self._box_, theme.radius)

    def _click_(self) -> None:
        self._activate_()

    def _activate_(self) -> None:
        self._play_sound_("click")
        self.clicked.emit()
