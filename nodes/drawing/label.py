"""Text."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, Unpack, get_args

from nodes.core.affine import Area, Point
from nodes.core.checks import Given, Kept, between, flag, one_of, optional, positive, vector
from nodes.core.colors import Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import painted
from nodes.core.fonts import (
    ANCHORS,
    Anchor,
    FontFile,
    FontSource,
    align_at,
    as_sources,
    checked_anchor,
    checked_font_size,
    checked_text,
    font_stack,
    text_or_translatable,
)
from nodes.core.languages import present_wording, translated
from nodes.core.markup import Markup, MarkupError
from nodes.core.markup_parser import RichText, parse_markup
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.state import time_of
from nodes.core.tweens.tween import Tween
from nodes.drawing.control_icons import ControlIcons
from nodes.drawing.links import Links
from nodes.drawing.text_spans import BaseStyle, shows_controls, spans_of
from nodes.picking.pickable import Pickable
from physics import World
from reactor import Change, Pair, Signal, Translatable, TranslationError, Vector, current_runtime, not_negative, pair
from render import Image
from render.text import Align, Direction, GlyphQuads, Layout, Span, TextPaint, TextStyle, Typeface, lay_out

Filter = Literal["linear", "nearest"]


def _language_tag(tag: str, name: str) -> str:
    if not isinstance(tag, str) or not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*", tag):
        raise ValueError(f'{name} must be a tag such as "sr" or "zh-Hant", not {tag!r}')
    return tag


def _styled(default: Any, check: Callable[[Given, str], Kept], doc: str) -> Property[Given, Kept]:
    """A property whose change lays the text out again."""
    return Property(default, check=check, changed=operator.methodcaller("_style_changed_"), doc=doc)


def _watch_links(label: "Label") -> None:
    label._links_ = label._links_ or Links(label)


@register
class Label(Pickable):
    """Lines of text, which may have markup. Each argument is also an attribute, which can be changed."""

    link_clicked = Signal[str](on_listen=_watch_links)
    """Emitted with the value of a `[url]` tag, for a press and a release of the left mouse button on its text."""
    link_hovered = Signal[str | None](on_listen=_watch_links)
    """Emitted with the value of a `[url]` tag when the pointer comes over its text, and with None when it leaves."""

    _reserved_ = "layout extent link_at"
    _text_value_ = ""  # where `text` is kept, since a subclass may give that a getter of its own
    _plain_ = ""
    _markup_ = False
    _translatable_: Translatable | None = None
    _rich_: RichText | None = None
    _font_: FontFile | None = None
    _fallbacks_: tuple[FontFile, ...] = ()
    _shown_: int | None = None
    _revealing_: Tween | None = None
    _reveal_count_ = _reveal_length_ = 0  # in characters of the text with which the reveal began
    _style_: TextStyle | None = None
    _spans_: list[Span] | None = None
    _layout_: Layout | None = None
    _glyphs_: GlyphQuads | None = None
    _links_: Links | None = None

    def _get_text_(self) -> str:
        return self._text_value_

    def _set_text_(self, text: str | Translatable) -> None:
        self._take_(text, self._markup_)

    def _get_markup_(self) -> bool:
        return self._markup_

    def _set_markup_(self, markup: bool) -> None:
        if markup != self._markup_:
            self._take_(self._translatable_ or self._text_value_, markup)

    def _take_(self, given: str | Translatable, markup: bool, *, ends_reveal: bool = True) -> None:
        source = None if isinstance(given, str) else given
        text = given if isinstance(given, str) else checked_text(translated(given, markup), "text")
        if text != self._text_value_ or type(text) is not type(self._text_value_) or markup != self._markup_:
            try:
                self._show_(text, markup)
            except MarkupError as error:
                if source is None or (place := source.place) is None:
                    raise
                raise TranslationError(f"{place}: {error}") from None
            if self._revealing_ is not None and ends_reveal:
                self.shown = None
            elif self._revealing_ is not None:
                self._reveal_to_(self._reveal_count_)
        self._translatable_ = source

    def _language_changed_(self) -> None:
        self._wording_ = present_wording()
        if self._translatable_ is not None:
            self._take_(self._translatable_, self._markup_, ends_reveal=False)
        self._style_changed_()

    def _show_(self, text: str, markup: bool) -> None:
        """A mistake in the markup raises before anything has changed."""
        rich = parse_markup(text) if markup or isinstance(text, Markup) else None
        self._spans_ = None if rich is None or current_runtime() is None else self._spans_of_(rich)
        self._text_value_, self._markup_, self._rich_ = text, markup, rich
        self._plain_, self._layout_ = text if rich is None else rich.plain, None
        self.queue_repaint()

    def _spans_of_(self, rich: RichText) -> list[Span]:
        base = BaseStyle(self._font_, self._fallbacks_, self.size, self.weight, self.italic, self.filter == "nearest")
        spans = spans_of(rich, base, self)
        if shows_controls(rich):
            self.game.services[ControlIcons].follow(self, self._style_changed_)
        return spans

    def _style_changed_(self) -> None:
        self._style_ = self._spans_ = self._layout_ = None
        self.queue_repaint()

    def _get_font_(self) -> FontSource | None:
        return None if self._font_ is None else self._font_.path

    def _set_font_(self, path: FontSource | None) -> None:
        self._font_ = None if path is None else FontFile(path)
        self._style_changed_()

    def _get_fallbacks_(self) -> tuple[FontSource, ...]:
        return tuple(file.path for file in self._fallbacks_)

    def _set_fallbacks_(self, paths: Iterable[FontSource]) -> None:
        self._fallbacks_ = tuple(map(FontFile, as_sources(paths)))
        self._style_changed_()

    def _get_shown_(self) -> int:
        return len(self._plain_) if self._shown_ is None else min(self._shown_, len(self._plain_))

    def _set_shown_(self, count: float | None) -> None:
        whole = None if count is None else int(not_negative(count, "shown"))
        if self._revealing_ is not None:
            self._revealing_.stop()
        self._revealing_, self._shown_ = None, None if whole and whole >= len(self._plain_) else whole
        self.queue_repaint()

    def _reveal_to_(self, count: int) -> None:
        """After a change of language, the same share of the new text is shown."""
        self._reveal_count_, length = count, self._reveal_length_
        if (shown := None if count >= length else count * len(self._plain_) // length) != self._shown_:
            self._shown_ = shown
            self.queue_repaint()

    def _get_revealed_(self) -> int:
        return self._reveal_count_

    _revealed_ = property(_get_revealed_, _reveal_to_)  # for the reveal's own tween, which a write to `shown` stops

    text = Property(
        "",
        check=text_or_translatable,
        get=_get_text_,
        set=_set_text_,
        saved=lambda label: label._translatable_ or label.text,
        doc="It takes any value, and shows its `str`. A text from `tr` follows the game's language.",
    )
    markup = Property(
        False,
        check=flag,
        get=_get_markup_,
        set=_set_markup_,
        doc="Whether tags such as `[b]` take effect. Those of a `Markup` always do.",
    )
    size = _styled(24, checked_font_size, "The font's size, in pixels to the em.")
    color = painted((1, 1, 1), rgba, "The colour of the letters.")
    font = Property(
        None, get=_get_font_, set=_set_font_, doc="A TTF, OTF, TTC or FNT asset, a `FontFamily`, or None for Noto Sans."
    )
    fallbacks = Property(
        (), get=_get_fallbacks_, set=_set_fallbacks_, doc="The fonts that are tried for what `font` lacks, in turn."
    )
    weight = _styled(
        None, optional(between(1, 1_000)), "400 is regular and 700 is bold. None is the font's own weight."
    )
    italic = _styled(False, flag, "Whether the letters lean.")
    anchor: Property[Anchor, Anchor] = _styled(
        "top_left", checked_anchor, "The point of the text's box at the position."
    )
    width = _styled(None, optional(not_negative), "Lines wrap at this, and are aligned within it.")
    align: Property[Align | None, Align | None] = _styled(
        None, optional(one_of(get_args(Align))), "The side to which lines keep. With None, that is the anchor's side."
    )
    direction: Property[Direction, Direction] = _styled(
        "auto",
        one_of(get_args(Direction)),
        'Which way paragraphs run. With "auto", each runs as its first letter does.',
    )
    line_spacing = _styled(1, between(0, 100), "Multiplies the font's line height.")
    language = _styled(None, optional(_language_tag), "Chooses among a font's local letter forms. None is the game's.")
    outline = painted(0, between(0, 100_000), "The outline's width, in pixels.")
    outline_color = painted((0, 0, 0), rgba, "The colour of the outline.")
    shadow = painted((0, 0), vector, "How far right and down a shadow falls. (0, 0) is none.")
    shadow_color = painted((0, 0, 0, 0.5), rgba, "The colour of the shadow.")
    filter: Property[Filter, Filter] = _styled(
        "linear",
        one_of(get_args(Filter)),
        'With "nearest", glyphs are made of whole pixels, and scaling enlarges those.',
    )
    shown = Property(
        get=_get_shown_,
        set=_set_shown_,
        doc="How many characters are drawn. Set to None or to the text's length, it shows all of any later text too.",
    )

    def __init__(
        self,
        text: object = "",
        *,
        markup: bool = False,
        size: float = 24,
        color: Color = (1, 1, 1),
        font: FontSource | None = None,
        fallbacks: Iterable[FontSource] = (),
        weight: float | None = None,
        italic: bool = False,
        anchor: Anchor = "top_left",
        width: float | None = None,
        align: Align | None = None,
        direction: Direction = "auto",
        line_spacing: float = 1,
        language: str | None = None,
        outline: float = 0,
        outline_color: Color = (0, 0, 0),
        shadow: Pair = (0, 0),
        shadow_color: Color = (0, 0, 0, 0.5),
        filter: Filter = "linear",
        shown: float | None = None,
        **options: Unpack[NodeOptions],
    ) -> None:
        self._wording_ = present_wording()
        super().__init__(**options)
        self.font, self.fallbacks, self.size, self.weight, self.language = font, fallbacks, size, weight, language
        self.italic, self.anchor, self.width, self.align = italic, anchor, width, align
        self.direction, self.line_spacing = direction, line_spacing
        self.color, self.outline, self.outline_color = color, outline, outline_color
        self.shadow, self.shadow_color, self.filter = shadow, shadow_color, filter
        self.markup, self.text, self.shown = markup, text, shown
        if outline > size:
            raise ValueError(f"outline must be from 0 to the size, {size}, not {outline}")

    def reveal(self, per_second: float = 30) -> Tween:
        """Show the text a character at a time. Awaiting it gives false if `shown` or `text` was set meanwhile."""
        positive(per_second, "per_second")
        self.shown, self._reveal_count_, self._reveal_length_ = 0, 0, len(self._plain_)
        self._revealing_ = self.tween("_revealed_", to=len(self._plain_), seconds=len(self._plain_) / per_second)
        return self._revealing_

    @property
    def layout(self) -> Layout:
        """Its lines, glyphs and carets, in its own coordinates."""
        if self._layout_ is None:
            if self._style_ is None:
                fonts = font_stack(self._font_, self._fallbacks_, self.weight, self.italic)
                align, anchor = self.align or align_at(self.anchor, self.width), ANCHORS[self.anchor]
                language = self.language or present_wording().language
                self._style_ = TextStyle(
                    fonts, self.size, self.width, align, self.direction, self.line_spacing, language, anchor
                )
            if self._spans_ is None and self._rich_ is not None:
                self._spans_ = self._spans_of_(self._rich_)
            self._layout_ = lay_out(self._plain_, self._style_, self._spans_ or ())
        return self._layout_

    @property
    def plain_text(self) -> str:
        """The text without its tags, which `shown` and the layout's indices count. An image is one character."""
        return self._plain_

    def link_at(self, point: Pair) -> str | None:
        """The value of the `[url]` tag whose text shows at a point of its own coordinates, or None."""
        return self.layout.link_at(pair(point, "point"), self._get_shown_())

    @property
    def extent(self) -> Vector:
        """The width and height of its lines, before scaling."""
        return Vector(*self.layout.extent)

    def local_bounds(self) -> Area | None:
        """The box round its lines."""
        if not (lines := self.layout.lines):
            return None
        left, right = min(line.left for line in lines), max(line.left + line.width for line in lines)
        return left, lines[0].top, right, lines[-1].top + lines[-1].height

    def hit_test(self, point: Point) -> bool:
        """Whether the point is in the box of one of its lines. A label that shows nothing covers nothing."""
        has_outline, has_shadow = self.outline and self.outline_color[3], any(self.shadow) and self.shadow_color[3]
        lines = self.layout.lines if self.shown and (self.color[3] or has_outline or has_shadow) else ()
        return any(0 <= point[0] - line.left < line.width and 0 <= point[1] - line.top < line.height for line in lines)

    def on_paint(self, canvas: DrawList) -> None:
        layout, shadow, blocky = self.layout, (self.shadow.x, self.shadow.y), self.filter == "nearest"
        link = None if self._links_ is None else self._links_.hovered
        paint = TextPaint(self.color, self.outline, self.outline_color, shadow, self.shadow_color, blocky, link)
        shown = self._shown_ and layout.carets.snap(self._shown_)
        self._glyphs_ = canvas.glyphs(layout, paint, shown, time_of(self), self._glyphs_)
        if self._glyphs_.moves:
            canvas.repaint_at(math.nextafter(self.game.time, math.inf))

    def _file_changed_(self, change: Change) -> None:
        if isinstance(change.new, Typeface) or (isinstance(change.new, Image) and self._rich_ is not None):
            self._style_changed_()

    def _check_entry_(self, world: World) -> None:
        for file in filter(None, (self._font_, *self._fallbacks_)):
            file.load()
        if self._wording_ is not present_wording():  # it has been outside all scenes
            self._language_changed_()
        if self._spans_ is None and self._rich_ is not None:
            self._spans_ = self._spans_of_(self._rich_)

    def _own_state_(self) -> object:
        return self._text_value_, self.color
