"""The text on a widget."""

from typing import TYPE_CHECKING, Any, cast

from nodes.checks import between, one_of, optional
from nodes.colors import RGBA, Color, rgba
from nodes.drawing.font_file import FontFile
from nodes.drawing.label import Anchor, Label
from nodes.ui.faces import faded
from nodes.ui.theme import COLORS
from reactor import AssetPath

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

    def __init__(self, widget: "Widget", text: object, anchor: Anchor, color: RGBA | str = "text") -> None:
        super().__init__(text, anchor=anchor, name="Label")
        self._wishes_: tuple[RGBA | str, float | None, AssetPath | None] = color, None, None
        self._worn_: dict[str, Any] = {}
        self._widget_ = widget
        self._dress_()

    @property
    def _line_height_(self) -> float:
        """That of its first font, so that a text field keeps its height whatever is typed."""
        style = self.layout.style
        return style.fonts[0].line_height * style.size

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

    def _repaint_(self) -> None:
        super()._repaint_()
        if self._layout_ is None and self._widget_ is not None:
            self._widget_._relayout_()
