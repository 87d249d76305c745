"""The text on a widget."""

import math
from typing import TYPE_CHECKING, Any, cast

from nodes.core.checks import between, one_of, optional
from nodes.core.colors import RGBA, Color, rgba
from nodes.drawing.font_file import FontFile
from nodes.drawing.label import Anchor, Label
from nodes.ui.ellipsis import cut_to_fit
from nodes.ui.faces import faded
from nodes.ui.theme import COLORS
from reactor import AssetPath
from render.text import Layout

if TYPE_CHECKING:
    from nodes.ui.widget import Widget

checked_size = optional(between(0.001, 100_000))


def checked_ink(color: Color | str, what: str) -> RGBA | str:
    """A colour, or the name of one of a theme's."""
    name: str | None = one_of(COLORS)(color, what) if isinstance(color, str) else None
    return name or rgba(cast(Color, color), what)


def checked_font(path: AssetPath | None, what: str) -> AssetPath | None:
    return None if path is None else FontFile(path).path


class Caption(Label):
    """A label in its widget's theme. `color` may name one of the theme's. What is set on it by hand stays."""

    cosmetic = True
    _widget_: "Widget | None" = None
    _cut_: Layout | None = None  # what it shows in place of a text that does not fit
    _cut_for_: tuple[Layout, float, float] | None = None

    def __init__(self, widget: "Widget", text: object, anchor: Anchor, color: RGBA | str = "text") -> None:
        super().__init__(text, anchor=anchor, name="Label")
        self._wishes_: tuple[RGBA | str, float | None, AssetPath | None] = color, None, None
        self._worn_: dict[str, Any] = {}
        self._widget_ = widget
        self._dress_()

    @property
    def layout(self) -> Layout:
        """As it is shown, which may be cut short."""
        if self._cut_ is not None and self._widget_ is not None:
            self._widget_._settle_()
        return self._cut_ or self._whole_

    @property
    def _whole_(self) -> Layout:
        """The layout of all of its text, by which its widget is measured."""
        return super().layout

    @property
    def _line_height_(self) -> float:
        """That of its first font, so that a text field keeps its height whatever is typed."""
        style = self._whole_.style
        return style.fonts[0].line_height * style.size

    def _cut_to_(self, width: float = math.inf, height: float = math.inf) -> None:
        """Show no more of its text than fits a box."""
        whole = self._whole_
        if (whole, width, height) != self._cut_for_:
            self._cut_for_, cut = (whole, width, height), cut_to_fit(whole, width, height)
            if cut is not whole or self._cut_ is not None:
                self._cut_ = None if cut is whole else cut
                self.queue_repaint()

    def _wear_(self, color: RGBA | str, size: float | None, font: AssetPath | None) -> None:
        self._wishes_ = color, size, font
        self._dress_()

    def _dress_(self) -> None:
        assert self._widget_ is not None
        theme, (color, size, font) = self._widget_._theme_, self._wishes_
        color = self._undimmed_ = getattr(theme, color) if isinstance(color, str) else color
        outfit = {
            "color": faded(color) if self._widget_._greyed_ else color,
            "size": theme.text_size if size is None else size,
            "font": font or theme.font,
            "fallbacks": theme.fallbacks,
            "filter": theme.filter,
        }
        for name, value in outfit.items():
            if self._worn_.get(name, getattr(self, name)) != value:
                setattr(self, name, value)
        self._worn_ = outfit

    def _attach_(self) -> None:
        super()._attach_()
        self._dress_()

    def queue_repaint(self) -> None:
        super().queue_repaint()
        if self._layout_ is None and self._widget_ is not None:
            self._widget_._relayout_()
