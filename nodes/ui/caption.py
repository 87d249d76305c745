"""The text on a widget."""

import math
from bisect import bisect_right
from typing import Any, cast

from nodes.core.checks import between, flag, one_of, optional
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.fonts import Anchor, FontFile, FontSource
from nodes.core.properties import Property
from nodes.drawing.label import Label
from nodes.ui.layout import relayout
from nodes.ui.painter import faded
from nodes.ui.theme import COLORS
from nodes.ui.widget import Widget, managed
from render.text import Layout
from render.text.lines import TextLine
from render.text.segments import grapheme_bounds

ELLIPSIS = "…"


def color_or_name(color: Color | str, what: str) -> RGBA | str:
    """Check a colour, or the name of one of a theme's colours."""
    name: str | None = one_of(COLORS)(color, what) if isinstance(color, str) else None
    return name or rgba(cast(Color, color), what)


def _font(path: FontSource | None, what: str) -> FontSource | None:
    return None if path is None else FontFile(path).path


class Caption(Label):
    """A label that follows its widget's theme. A value that a game sets on it stays until the theme's changes."""

    cosmetic = True
    _widget_: Widget | None = None
    _cut_: Layout | None = None  # what it shows in place of a text that does not fit
    _cut_for_: tuple[Layout, float, float] | None = None

    def __init__(
        self, widget: Widget, text: object, anchor: Anchor, color: RGBA | str = "text", *, markup: bool = False
    ) -> None:
        super().__init__(text, markup=markup, anchor=anchor, name="Label")
        self._own_style_: tuple[RGBA | str, float | None, FontSource | None] = color, None, None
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

    def _set_style_(self, color: RGBA | str, size: float | None, font: FontSource | None) -> None:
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

    def _get_markup_(self) -> bool:
        return self.label.markup

    def _set_markup_(self, markup: bool) -> None:
        self.label.markup = markup

    text = Property(
        "",
        get=_get_text_,
        set=_set_text_,
        saved=lambda widget: Label.text.value_to_save(widget.label),
        doc="The widget's text. It takes anything, and shows its `str`.",
    )
    markup = Property(
        False,
        check=flag,
        get=_get_markup_,
        set=_set_markup_,
        doc="Whether tags such as `[b]` take effect. Those of a `Markup` always do.",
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
    font = Property(None, check=_font, changed=_restyle_text_, doc="As a label's. None is the theme's font.")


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
        return layout.excerpt([(0, _shortened(layout, last, width), ELLIPSIS)], style.width)
    pieces = []
    for line in lines:
        end = "" if line is lines[-1] else "\n"
        if line.width > width or (has_more and line is lines[-1]):
            pieces.append((line.start, _shortened(layout, line, width), ELLIPSIS + end))
        else:
            pieces.append((line.start, line.end, end))
    return layout.excerpt(pieces, None)


def _shortened(layout: Layout, line: TextLine, width: float) -> int:
    """The index at which a line has to end, after as many graphemes as fit before an ellipsis."""
    text = layout.text[line.start : line.end]
    bounds = grapheme_bounds(text)

    def end_at(bound: int) -> int:
        return line.start + len(text[:bound].rstrip())

    fitting = bisect_right(
        bounds, width, key=lambda at: layout.excerpt([(line.start, end_at(at), ELLIPSIS)], None).width
    )
    return end_at(bounds[max(0, fitting - 1)])
