"""Widgets that only show something. The pointer goes through them."""

import math
from typing import Any, Literal, Unpack, get_args

from nodes.core.checks import flag, one_of, optional
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.registry import register
from nodes.core.setting import Fixed, Setting
from nodes.drawing.sprite import Sprite, SpriteImage
from nodes.ui.caption import Caption, checked_font, checked_ink, checked_size
from nodes.ui.captioned import Captioned
from nodes.ui.faces import FADED
from nodes.ui.widget import Widget, WidgetOptions
from reactor import AssetPath, not_negative, number
from render import Filter
from render.text import Align, Layout, lay_out

Fit = Literal["contain", "stretch"]
NARROWEST_WRAP = 8
"""In ems."""


@register
class Text(Captioned):
    """A label that takes part in a layout. `color` may name one of the theme's, such as "muted".

    With `wrap` it breaks into lines at the width that it is given. What does not fit ends in an ellipsis.
    `label` has further settings, such as `outline`.
    """

    wrap = Setting(flag, False)
    color = Setting[Color | str, RGBA | str](checked_ink, "text", restyles=True)
    text_size = Setting[float | None, float | None](checked_size, None, restyles=True)
    font = Setting[AssetPath | None, AssetPath | None](checked_font, None, restyles=True)

    _narrowest_ems_ = 2

    def __init__(
        self,
        text: object = "",
        *,
        text_size: float | None = None,
        color: Color | str = "text",
        font: AssetPath | None = None,
        weight: float | None = None,
        align: Align = "start",
        wrap: bool = False,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(**options)
        self.label = self.add(Caption(self, text, "left"))
        self.color, self.text_size, self.font = color, text_size, font
        self.align, self.weight, self.wrap = align, weight, wrap

    @property
    def align(self) -> Align:
        return self.label.align or "start"

    @align.setter
    def align(self, align: Align) -> None:
        self.label.align = align

    @property
    def weight(self) -> float | None:
        return self.label.weight

    @weight.setter
    def weight(self, weight: float | None) -> None:
        self.label.weight = weight

    def _redress_(self) -> None:
        self.label._wear_(self.color, self.text_size, self.font)

    def _themed_(self, setting: str) -> object:
        return self.label._undimmed_ if setting == "color" else self.label.size if setting == "text_size" else None

    def _set_in_(self, width: float | None) -> Layout:
        layout = self.label._whole_
        return layout if layout.style.width == width else lay_out(layout.text, layout.style._replace(width=width))

    def _natural_width_(self) -> float:
        width = self._set_in_(None).width
        return min(width, NARROWEST_WRAP * self.label.size) if self.wrap else width

    def _natural_height_(self, width: float) -> float:
        return max(self._set_in_(width if self.wrap else None).height, self.label._line_height_)

    def _arrange_(self) -> None:
        label, box = self.label, self._box_
        label.width, x = box.width if self.wrap else None, box.left
        start = float(label._whole_.lines[0].is_rtl)
        share = {"left": 0, "center": 0.5, "right": 1, "end": 1 - start}.get(self.align, start)
        excess, (left, right) = label._whole_.width - box.width, self._leeway_()
        fits = not self.wrap and excess * share <= left + 0.01 and excess * (1 - share) <= right + 0.01
        label._cut_to_(math.inf if fits else box.width, math.inf if self._fixed_[1] is None else box.height)
        label.x = x if self.wrap else x + round((box.width - label.layout.width) * share)

    def _own_state_(self) -> object:
        return self.text


@register
class Image(Widget):
    """A picture that takes part in a layout. It keeps its proportions, unless `fit` is "stretch"."""

    frames = Fixed[Any]()
    filter = Fixed[Any]()
    frame = Fixed[Any]("set `image.sprite.frame`")

    fit: Setting[Fit, Fit] = Setting(one_of(get_args(Fit)), "contain")

    def __init__(
        self,
        image: SpriteImage,
        *,
        fit: Fit = "contain",
        frames: int | tuple[int, int] = 1,
        frame: int = 0,
        filter: Filter | None = None,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(**options)
        self.sprite = self.add(Sprite(image, frames=frames, frame=frame, filter=filter or "linear", cosmetic=True))
        self.fit, self._filter_ = fit, filter

    @property
    def image(self) -> SpriteImage:
        return self.sprite.image

    @image.setter
    def image(self, image: SpriteImage) -> None:
        self.sprite.image = image
        self._relayout_()

    def _natural_width_(self) -> float:
        (width, height), fixed = self.sprite.size, self._fixed_[1]
        return width if fixed is None else width * fixed / height

    def _natural_height_(self, width: float) -> float:
        (across, height), fixed = self.sprite.size, self._fixed_[0]
        return height if fixed is None else height * fixed / across

    def _arrange_(self) -> None:
        sprite = self.sprite
        across, down = self._size_[0] / sprite.size.x, self._size_[1] / sprite.size.y
        sprite.scale = (across, down) if self.fit == "stretch" else min(across, down)
        sprite.filter, sprite.opacity = self._filter_ or self._theme_.filter, FADED if self._greyed_ else 1


@register
class ProgressBar(Widget):
    """Filled by `value` out of `high`. A value beyond its ends shows as the end."""

    high = Setting(not_negative, 1.0)
    color = Setting[Color | None, RGBA | None](optional(rgba), None)

    _narrowest_ems_ = 3

    def __init__(
        self, value: float = 0, high: float = 1, *, color: Color | None = None, **options: Unpack[WidgetOptions]
    ) -> None:
        super().__init__(**options)
        self.value, self.high, self.color = value, high, color

    @property
    def value(self) -> float:
        return self._value_

    @value.setter
    def value(self, value: float) -> None:
        self._value_ = number(value, "value")
        self.queue_repaint()

    def _themed_(self, setting: str) -> object:
        return self._theme_.accent if setting == "color" else None

    def _natural_width_(self) -> float:
        return 8 * self._theme_.text_size

    def _natural_height_(self, width: float) -> float:
        return 0.6 * self._theme_.text_size

    def on_paint(self, canvas: DrawList) -> None:
        faces = self._painter_(canvas)
        box, theme = self._box_, self._theme_
        share = min(max(self._value_ / self.high, 0), 1) if self.high else 1
        filled = box._replace(width=box.width * share)
        faces.sunken("track", box, theme.radius)
        if self.color is not None or not faces.skin("fill", filled):
            thinner = max(0, min(box.height, 2 * theme.radius) - filled.width)  # so a sliver stays in the round end
            filled = filled._replace(top=box.top + thinner / 2, height=box.height - thinner)
            faces.box(filled, self.color or theme.accent, theme.radius)

    def _own_state_(self) -> object:
        return self._value_
