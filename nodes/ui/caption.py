"""The text on a widget."""

import math
from bisect import bisect_right
from typing import Any, cast

from nodes.core.checks import between, one_of, optional
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.fonts import Anchor, FontFile
from nodes.core.properties import Property
from nodes.drawing.label import Label
from nodes.ui.layout import relayout
from nodes.ui.painter import faded
from nodes.ui.theme import COLORS
from nodes.ui.widget import Widget, managed
from reactor import AssetPath
from render.text import Layout, TextStyle, lay_out
from render.text.segments import grapheme_bounds

ELLIPSIS = "…"


def color_or_name(color: Color | str, what: str) -> RGBA | str:
    """Check a colour, or the name of one of a theme's colours."""
    name: str | None = one_of(COLORS)(color, what) if isinstance(color, str) else None
    return name or rgba(cast(Color, color), what)


def _font(path: AssetPath | None, what: str) -> AssetPath | None:
    return None if path is None else FontFile(path).path


class Caption(Label):
    """A label that follows its widget's theme. A value that a game sets on it stays until the theme's changes."""

    cosmetic = True
    _widget_: Widget | None = None
    _cut_: Layout | None = None  # what it shows in place of a text that does not fit
    _cut_for_: tuple[Layout, float, float] | None = None

    def __init__(self, widget: Widget, text: object, anchor: Anchor, color: RGBA | str = "text") -> None:
        super().__init__(text, anchor=anchor, name="Label")
        self._own_style_: tuple[RGBA | str, float | None, AssetPath | None] = color, None, None
        self._applied_: dict[str, Any] = {}
        self._widget_ = widget
        widget._theme_listeners_ += (self._apply_theme_,)
        managed(self)._apply_theme_()

    @property
    def layout(self) -> Layout:
        """The layout of the text as it is shown, which may be cut short."""
        if self._widget_ is not None:
            self._widget_._update_layout_()
        return self._cut_ or self._uncut_

    @property
    def _uncut_(self) -> Layout:
        """The layout of all of its text, by which its widget is measured."""
        return super().layout

    @property
    def _line_height_(self) -> float:
        """The first font's line height, so that a text field keeps its height whatever is typed."""
        style = self._uncut_.style
        return style.fonts[0].line_height * style.size

    def _cut_to_(self, width: float = math.inf, height: float = math.inf) -> None:
        """Show no more of its text than fits a box."""
        whole = self._uncut_
        if (whole, width, height) != self._cut_for_:
            self._cut_for_, cut = (whole, width, height), _cut_to_fit(whole, width, height)
            if cut is not whole or self._cut_ is not None:
                self._cut_ = None if cut is whole else cut
                self.queue_repaint()

    def _set_style_(self, color: RGBA | str, size: float | None, font: AssetPath | None) -> None:
        self._own_style_ = color, size, font
        self._apply_theme_()

    def _apply_theme_(self) -> None:
        assert self._widget_ is not None
        theme, (color, size, font) = self._widget_._theme_, self._own_style_
        color = self._plain_color_ = getattr(theme, color) if isinstance(color, str) else color
        themed = {
            "color": faded(color) if self._widget_._is_disabled_ else color,
            "size": theme.text_size if size is None else size,
            "font": font or theme.font,
            "fallbacks": theme.fallbacks,
            "filter": theme.filter,
        }
        for name, value in themed.items():
            if self._applied_.get(name, getattr(self, name)) != value:
                setattr(self, name, value)
        self._applied_ = themed

    def queue_repaint(self) -> None:
        super().queue_repaint()
        if self._layout_ is None and self._widget_ is not None:
            self._widget_._relayout_()


class Captioned(Widget):
    """A widget that has one text."""

    label: Caption

    def _get_text_(self) -> str:
        return self.label.text

    def _set_text_(self, text: object) -> None:
        self.label.text = text

    text = Property(
        "", get=_get_text_, set=_set_text_, doc="The widget's text. It takes anything, and shows its `str`."
    )


class StyledText(Captioned):
    """A widget whose text can differ from its theme's."""

    def _text_color_(self) -> RGBA | str:
        """The text's colour, or the name of one of the theme's."""
        raise NotImplementedError

    def _restyle_text_(self) -> None:
        self.label._set_style_(self._text_color_(), self.text_size, self.font)
        relayout(self)

    text_size = Property(
        None,
        check=optional(between(0.001, 100_000)),
        changed=_restyle_text_,
        doc="Pixels to the em. None is the theme's.",
    ).resolved_by(lambda widget: widget.label.size)
    font = Property(None, check=_font, changed=_restyle_text_, doc="A TTF, OTF or TTC asset. None is the theme's font.")


def _cut_to_fit(layout: Layout, width: float, height: float = math.inf) -> Layout:
    """End a text in an ellipsis, or return the layout itself if it fits.

    The first line always stays, as does a line that more than half fits.
    """
    text, style = layout.text, layout.style
    lines = [line for line in layout.lines if line.top - layout.top + line.height / 2 < height] or layout.lines[:1]
    has_more = bool(text[lines[-1].end :].strip())
    if not has_more and (style.width is not None or layout.width <= width):
        return layout
    if style.width is not None:
        last = lines[-1]
        return lay_out(text[: last.start] + _shortened(text[last.start : last.end], style, width), style)
    parts = [
        _shortened(text[line.start : line.end], style, width)
        if line.width > width or (has_more and line is lines[-1])
        else text[line.start : line.end]
        for line in lines
    ]
    return lay_out("\n".join(parts), style)


def _shortened(line: str, style: TextStyle, width: float) -> str:
    """The start of a line, with as many graphemes as fit before an ellipsis."""
    bounds, style = grapheme_bounds(line), style._replace(width=None)

    def cut_at(end: int) -> str:
        return line[:end].rstrip() + ELLIPSIS

    fitting = bisect_right(bounds, width, key=lambda end: lay_out(cut_at(end), style).width)
    return cut_at(bounds[max(0, fitting - 1)])
