"""Buttons."""

import math
from typing import Any, Unpack

from nodes.core.checks import flag, optional
from nodes.core.colors import RGBA, Color
from nodes.core.draw_list import DrawList
from nodes.core.registry import register
from nodes.core.setting import Fixed, Setting
from nodes.drawing.sprite import Sprite
from nodes.ui import settings
from nodes.ui.caption import Caption, checked_font, checked_ink, checked_size
from nodes.ui.captioned import Captioned
from nodes.ui.containers import Stack
from nodes.ui.faces import FADED
from nodes.ui.settings import Edges, Sides
from nodes.ui.widget import WidgetOptions
from reactor import AssetPath, Signal

_FRAMES = {"hovered": 1, "pressed": 2}


@register
class Button(Captioned, Stack):
    """`image` is a row of three frames: normal, hovered and pressed. Without one, the theme draws it.

    A click is a press and then a release of the left mouse button, both on it, or Enter, Space or the gamepad's A
    while it has the focus. A `primary` one has the accent's colour. Widgets that are added to it lie on its face.
    """

    image = Fixed[Any]()

    clicked = Signal[None]()
    focusable = True
    primary = Setting(flag, False, restyles=True)
    text_color = Setting[Color | str | None, RGBA | str | None](optional(checked_ink), None, restyles=True)
    text_size = Setting[float | None, float | None](checked_size, None, restyles=True)
    font = Setting[AssetPath | None, AssetPath | None](checked_font, None, restyles=True)

    label: Caption
    _is_solid_ = _is_control_ = True
    _share_ = 0.5
    _face_: Sprite | None = None

    def __init__(
        self,
        text: object = "",
        *,
        image: AssetPath | None = None,
        primary: bool = False,
        font: AssetPath | None = None,
        text_size: float | None = None,
        text_color: Color | str | None = None,
        padding: Sides | None = None,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(padding=padding, **options)
        if any(side is not None and side < 1 for side in self._fixed_):
            raise ValueError(f"a button's size must be at least 1 by 1, not {self._fixed_[0]} by {self._fixed_[1]}")
        if image is not None:
            if self._fixed_ != (None, None):
                raise ValueError("a button with an image has the size of its frames: use `scale` instead of `size`")
            self._face_ = self.add(Sprite(image, frames=3, cosmetic=True))
            self._restate_()
        self.label = self.add(Caption(self, text, "center", "text" if image is None else "on_accent"))
        self.primary, self.text_color, self.text_size, self.font = primary, text_color, text_size, font

    def _redress_(self) -> None:
        usual = "on_accent" if self.primary or self._face_ is not None else "text"
        self.label._wear_(self.text_color or usual, self.text_size, self.font)

    def _themed_(self, setting: str) -> object:
        return self.label._undimmed_ if setting == "text_color" else self.label.size if setting == "text_size" else None

    @property
    def _inset_(self) -> Edges:
        em = self.label.size
        return self.padding or settings.edges((round(em if self.text else 0.3 * em), round(0.3 * em)), "padding")

    def _measure_width_(self) -> None:
        if self._face_ is not None:
            self._fixed_ = self._face_.size.x, self._face_.size.y
        super()._measure_width_()

    def _natural_width_(self) -> float:
        return max(super()._natural_width_(), self.label._whole_.extent[0] + self._inset_.along(0))

    def _natural_height_(self, width: float) -> float:
        text = self.label._whole_.height or (0 if self._laid_out_() else self.label._line_height_)
        return max(super()._natural_height_(width), text + self._inset_.along(1))

    def _natural_narrowest_(self) -> float:
        return max(super()._natural_narrowest_(), 3 * self.label.size if self.text else 0)

    def _arrange_(self) -> None:
        """Its text may take up its padding, and is cut short only if it would cross its edges."""
        super()._arrange_()
        width = self._size_[0]
        room = width - min(self._inset_.along(0), self.label.size)
        self.label._cut_to_(room if self.label._whole_.width > width else math.inf)

    def _restate_(self) -> None:
        super()._restate_()
        if self._face_ is not None:
            self._face_.frame, self._face_.opacity = _FRAMES.get(self._state_, 0), FADED if self._greyed_ else 1

    def on_paint(self, canvas: DrawList) -> None:
        faces = self._painter_(canvas)
        theme = self._theme_
        if self._face_ is None:
            is_apart = self.primary and ("primary" in theme.skins or "button" not in theme.skins)
            color = theme.accent if self.primary else theme.control
            faces.raised("primary" if is_apart else "button", self._box_, color, theme.radius)
        if self._focused_:
            faces.ring(self._box_, theme.radius)

    def _click_(self) -> None:
        self._activate_()

    def _activate_(self) -> None:
        self._sound_("click")
        self.clicked.emit()
