"""Widgets that only show something. The pointer goes through them."""

import math
from typing import Literal, Unpack, get_args

from nodes.core.checks import one_of, optional
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.fonts import FontSource
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.drawing.sprite import Sprite, SpriteImage
from nodes.ui.caption import Caption, StyledText, color_or_name
from nodes.ui.layout import relayout
from nodes.ui.painter import FADED
from nodes.ui.widget import Widget, WidgetOptions, managed
from reactor import Signal, not_negative
from render import Filter
from render.text import Align, Layout

Fit = Literal["contain", "stretch"]
NARROWEST_WRAP = 8
"""The width, in ems, that a long wrapping text asks for."""


def _pass_on_links(text: "Text") -> None:
    if not text._has_links_:
        text._has_links_ = True
        text.label.link_clicked.connect(text.link_clicked.emit, owner=text)
        text.label.link_hovered.connect(text.link_hovered.emit, owner=text)


@register
class Text(StyledText):
    """A label that takes part in a layout. `color` may name one of the theme's, such as "muted".

    With `wrap` it breaks into lines at the width that it is given. What does not fit ends in an ellipsis.
    `label` has further settings, such as `outline`.
    """

    link_clicked = Signal[str](on_listen=_pass_on_links)
    """Emitted with the value of a `[url]` tag that is clicked."""
    link_hovered = Signal[str | None](on_listen=_pass_on_links)
    """Emitted with the value of a `[url]` tag when the pointer comes over its text, and with None when it leaves."""

    wrap = Property(False, changed=relayout, doc="Whether the text breaks into lines at its width.")
    color = Property(
        "text",
        check=color_or_name,
        changed=StyledText._restyle_text_,
        doc="A colour, or the name of one of the theme's.",
    ).resolved_by(lambda text: text.label._plain_color_)

    def _get_align_(self) -> Align:
        return self.label.align or "start"

    def _set_align_(self, align: Align) -> None:
        self.label.align = align

    def _get_weight_(self) -> float | None:
        return self.label.weight

    def _set_weight_(self, weight: float | None) -> None:
        self.label.weight = weight

    align = Property("start", get=_get_align_, set=_set_align_, doc="Where the lines go within the widget's width.")
    weight = Property(None, get=_get_weight_, set=_set_weight_, doc="400 is regular and 700 bold. None is the font's.")

    _narrowest_ems_ = 2
    _has_links_ = False

    def __init__(
        self,
        text: object = "",
        *,
        markup: bool = False,
        text_size: float | None = None,
        color: Color | str = "text",
        font: FontSource | None = None,
        weight: float | None = None,
        align: Align = "start",
        wrap: bool = False,
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(**options)
        self.label = self.add(Caption(self, text, "left", markup=markup))
        self.color, self.text_size, self.font = color, text_size, font
        self.align, self.weight, self.wrap = align, weight, wrap

    def _text_color_(self) -> RGBA | str:
        return self.color

    def _layout_at_(self, width: float | None) -> Layout:
        return self.label._uncut_.at_width(width)

    def _natural_width_(self) -> float:
        width = self._layout_at_(None).width
        return min(width, NARROWEST_WRAP * self.label.size) if self.wrap else width

    def _natural_height_(self, width: float) -> float:
        return max(self._layout_at_(width if self.wrap else None).height, self.label._line_height_)

    def _arrange_(self) -> None:
        label, box = self.label, self._box_
        label.width, x = box.width if self.wrap else None, box.left
        start = float(label._uncut_.lines[0].is_rtl)
        share = {"left": 0, "center": 0.5, "right": 1, "end": 1 - start}.get(self.align, start)
        excess = label._uncut_.width - box.width
        left, right = self._overflow_() if excess > 0 and not self.wrap else (0, 0)
        fits = not self.wrap and excess * share <= left + 0.01 and excess * (1 - share) <= right + 0.01
        label._cut_to_(math.inf if fits else box.width, math.inf if self._fixed_size_[1] is None else box.height)
        label.x = x if self.wrap else x + round((box.width - label.layout.width) * share)

    def _own_state_(self) -> object:
        return self.text


@register
class Image(Widget):
    """A picture that takes part in a layout. It keeps its proportions, unless `fit` is "stretch"."""

    def _get_image_(self) -> SpriteImage:
        return self.sprite.image

    def _set_image_(self, image: SpriteImage) -> None:
        self.sprite.image = image
        self._relayout_()

    image = Property(get=_get_image_, set=_set_image_, doc="The picture that the widget shows.")
    fit: Property[Fit, Fit] = Property(
        "contain", check=one_of(get_args(Fit)), changed=relayout, doc="Whether the picture is stretched."
    )
    frames = Property[int | tuple[int, int], int | tuple[int, int]](
        get=lambda image: image._frames_,
        fixed=MAKE_ANEW,
        doc="The number of frames in the picture, or its columns and rows.",
    )
    frame = Property[int, int](
        get=lambda image: image.sprite.frame, fixed="set `image.sprite.frame`", doc="The frame that is shown."
    )
    filter = Property[Filter | None, Filter | None](
        get=lambda image: image._filter_, fixed=MAKE_ANEW, doc="How the picture is scaled. None is the theme's way."
    )

    sprite: Sprite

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
        self.fit, self._frames_, self._filter_ = fit, frames, filter
        managed(self.sprite)

    def _natural_width_(self) -> float:
        (width, height), fixed = self.sprite.size, self._fixed_size_[1]
        return width if fixed is None else width * fixed / height

    def _natural_height_(self, width: float) -> float:
        (across, height), fixed = self.sprite.size, self._fixed_size_[0]
        return height if fixed is None else height * fixed / across

    def _arrange_(self) -> None:
        sprite = self.sprite
        across, down = self._size_[0] / sprite.size.x, self._size_[1] / sprite.size.y
        sprite.scale = (across, down) if self.fit == "stretch" else min(across, down)
        sprite.filter, sprite.opacity = self._filter_ or self._theme_.filter, FADED if self._is_disabled_ else 1


@register
class ProgressBar(Widget):
    """A bar that is filled by `value` out of `high`. A value beyond its ends shows as the end."""

    value = Property(0.0, changed=Widget.queue_repaint, doc="How much of `high` is filled.")
    high = Property(1.0, check=not_negative, changed=Widget.queue_repaint, doc="The value at which the bar is full.")
    color = Property(
        None, check=optional(rgba), changed=Widget.queue_repaint, doc="The filled part's colour. None is the theme's."
    ).resolved_by(lambda bar: bar.theme.accent)

    _natural_ems_, _narrowest_ems_ = (8, 0.6), 3

    def __init__(
        self, value: float = 0, high: float = 1, *, color: Color | None = None, **options: Unpack[WidgetOptions]
    ) -> None:
        super().__init__(**options)
        self.value, self.high, self.color = value, high, color

    def on_paint(self, canvas: DrawList) -> None:
        painter = self._painter_(canvas)
        box, theme = self._box_, self._theme_
        share = min(max(self.value / self.high, 0), 1) if self.high else 1
        filled = box._replace(width=box.width * share)
        painter.sunken("track", box, theme.radius)
        if self.color is not None or not painter.skin("fill", filled):
            thinner = max(0, min(box.height, 2 * theme.radius) - filled.width)  # so a sliver stays in the round end
            filled = filled._replace(top=box.top + thinner / 2, height=box.height - thinner)
            painter.box(filled, self.color or theme.accent, theme.radius)

    def _own_state_(self) -> object:
        return self.value
