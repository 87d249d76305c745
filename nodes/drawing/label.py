"""Text."""

import os
import re
from collections.abc import Iterable
from typing import Literal, Unpack, get_args

from nodes.core.affine import Area, Point
from nodes.core.checks import between, one_of, optional, positive
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from nodes.core.setting import Setting
from nodes.core.tweens.tween import Tween
from nodes.drawing.font_file import FontFile
from physics import World
from reactor import AssetPath, Change, Pair, Vector, not_negative, pair
from render.text import (
    Align,
    Direction,
    Font,
    GlyphQuad,
    Layout,
    TextPaint,
    TextStyle,
    default_font,
    glyph_quads,
    lay_out,
    quads_overlap,
)
from render.unions import FILL, OUTLINE, SHADOW, mark

Anchor = Literal["top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"]
Filter = Literal["linear", "nearest"]

LONGEST_TEXT = 100_000
_ANCHORS = {
    f"{row}_{column}".strip("_") or "center": (x, y)
    for row, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for column, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}


def _language_tag(tag: str, name: str) -> str:
    if not isinstance(tag, str) or not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*", tag):
        raise ValueError(f'{name} must be a tag such as "sr" or "zh-Hant", not {tag!r}')
    return tag


@register
class Label(Node):
    """Lines of text. Each argument is also an attribute, which can be changed."""

    size = Setting(between(0.001, 100_000), restyles=True)
    """Pixels to the em."""
    weight = Setting(optional(between(1, 1_000)), restyles=True)
    """400 is regular and 700 is bold. None is the font's own."""
    width = Setting(optional(not_negative), restyles=True)
    """Lines wrap at this, and are aligned within it."""
    anchor: Setting[Anchor, Anchor] = Setting(one_of(list(_ANCHORS)), restyles=True)
    """The point of the text's box that sits on the position."""
    align = Setting[Align | None, Align | None](optional(one_of(get_args(Align))), restyles=True)
    """With None, lines keep to the anchor's side."""
    direction: Setting[Direction, Direction] = Setting(one_of(get_args(Direction)), restyles=True)
    """With "auto", each paragraph runs as its first letter does."""
    line_spacing = Setting(between(0, 100), restyles=True)
    """Times the font's own."""
    language = Setting(optional(_language_tag), restyles=True)
    """Chooses among a font's local forms of letters."""
    color: Setting[Color, RGBA] = Setting(rgba)
    outline = Setting(between(0, 100_000))
    outline_color: Setting[Color, RGBA] = Setting(rgba)
    shadow = Setting[Pair, Vector](lambda value, what: Vector(*pair(value, what)))
    """How far right and down the shadow falls. At (0, 0) there is none."""
    shadow_color: Setting[Color, RGBA] = Setting(rgba)
    filter = Setting[Filter, Filter](one_of(get_args(Filter)))
    """With "nearest", glyphs are made of whole pixels, and scaling enlarges those."""

    _reserved_ = "layout extent"

    def __init__(
        self,
        text: object = "",
        *,
        size: float = 24,
        color: Color = (1, 1, 1),
        font: AssetPath | None = None,
        fallbacks: Iterable[AssetPath] = (),
        weight: float | None = None,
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
        super().__init__(**options)
        self._style_: TextStyle | None = None
        self._layout_: Layout | None = None
        self._recipe_: tuple[Layout, TextPaint, float] | None = None
        self._stamps_: list[GlyphQuad] = []
        self._is_union_ = False
        self._revealing_: Tween | None = None
        self._shown_: int | None = None
        self._text_ = ""
        self.text, self.shown = text, shown
        self.font, self.fallbacks, self.size, self.weight, self.language = font, fallbacks, size, weight, language
        self.anchor, self.width, self.align = anchor, width, align
        self.direction, self.line_spacing = direction, line_spacing
        self.color, self.outline, self.outline_color = color, outline, outline_color
        self.shadow, self.shadow_color, self.filter = shadow, shadow_color, filter
        if outline > size:
            raise ValueError(f"outline must be from 0 to the size, {size}, not {outline}")

    @property
    def text(self) -> str:
        """Takes anything, and shows its `str`."""
        return self._text_

    @text.setter
    def text(self, value: object) -> None:
        text = str(value)
        if len(text) > LONGEST_TEXT:
            raise ValueError(f"a label holds at most {LONGEST_TEXT:,} characters, not {len(text):,}")
        if text != self._text_:
            if self._revealing_ is not None:
                self.shown = None
            self._text_, self._layout_ = text, None
            self.queue_repaint()

    @property
    def font(self) -> AssetPath | None:
        """A TTF, OTF or TTC asset, or None for Noto Sans."""
        return None if self._font_ is None else self._font_.path

    @font.setter
    def font(self, path: AssetPath | None) -> None:
        self._font_ = None if path is None else FontFile(path)
        self._style_ = self._layout_ = None
        self.queue_repaint()

    @property
    def fallbacks(self) -> tuple[AssetPath, ...]:
        """The fonts that are tried in turn for what `font` lacks. Noto Sans comes after them."""
        return tuple(file.path for file in self._fallbacks_)

    @fallbacks.setter
    def fallbacks(self, paths: Iterable[AssetPath]) -> None:
        self._fallbacks_ = [FontFile(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        self._style_ = self._layout_ = None
        self.queue_repaint()

    @property
    def shown(self) -> int:
        """How many characters are drawn. Set to None or to the text's length, it shows all of any later text too."""
        return len(self._text_) if self._shown_ is None else min(self._shown_, len(self._text_))

    @shown.setter
    def shown(self, count: float | None) -> None:
        whole = None if count is None else int(not_negative(count, "shown"))
        if self._revealing_ is not None:
            self._revealing_.stop()
        self._revealing_, self._shown_ = None, None if whole and whole >= len(self._text_) else whole
        self.queue_repaint()

    def reveal(self, per_second: float = 30) -> Tween:
        """Show the text a character at a time. Awaiting it gives false if `shown` or `text` was set meanwhile."""
        positive(per_second, "per_second")
        self.shown = 0
        self._revealing_ = self.tween("_revealed_", to=len(self._text_), seconds=len(self._text_) / per_second)
        return self._revealing_

    @property
    def _revealed_(self) -> int:
        """`shown`, for the reveal itself to write."""
        return self.shown

    @_revealed_.setter
    def _revealed_(self, count: int) -> None:
        if (shown := None if count >= len(self._text_) else count) != self._shown_:
            self._shown_ = shown
            self.queue_repaint()

    @property
    def layout(self) -> Layout:
        """Its lines, glyphs and carets, in its own coordinates."""
        if self._layout_ is None:
            self._style_ = self._style_ or self._make_style_()
            self._layout_ = lay_out(self._text_, self._style_)
        return self._layout_

    @property
    def extent(self) -> Vector:
        """The width and height of its lines, before scaling."""
        return Vector(*self.layout.extent)

    def _make_style_(self) -> TextStyle:
        first = default_font() if self._font_ is None else self._font_.get()
        fonts = dict.fromkeys([first, *(file.get() for file in self._fallbacks_), default_font()])
        anchor = _ANCHORS[self.anchor]
        sides: dict[float, Align] = {0: "left" if self.width is None else "start", 0.5: "center", 1: "right"}
        return TextStyle(
            tuple(font.variant(weight=self.weight) for font in fonts),
            self.size,
            self.width,
            self.align or sides[anchor[0]],
            self.direction,
            self.line_spacing,
            self.language,
            anchor,
        )

    def _file_changed_(self, change: Change) -> None:
        if isinstance(change.new, Font):
            self._style_ = self._layout_ = None
            self.queue_repaint()

    def _check_entry_(self, world: World) -> None:
        for file in filter(None, (self._font_, *self._fallbacks_)):
            file.get()

    def _setting_changed_(self, restyles: bool) -> None:
        if restyles:
            self._style_ = self._layout_ = None
        self.queue_repaint()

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
        layout, filter = self.layout, self.filter
        blocky = filter == "nearest"
        ink = TextPaint(
            self.color, self.outline, self.outline_color, (self.shadow.x, self.shadow.y), self.shadow_color, blocky
        )
        recipe = (layout, ink, 1.0 if blocky else canvas.density)
        if recipe != self._recipe_:
            self._stamps_ = glyph_quads(*recipe, lambda: canvas.areas)
            self._is_union_ = quads_overlap(layout, self._stamps_)
            self._recipe_ = recipe if canvas.covered is None else None  # cut to the view, they serve this once
        shown = len(self._text_) if self._shown_ is None else layout.carets.snap(self._shown_)
        marks, is_first = (0, 0, 0), self._is_union_
        if self._is_union_:
            marks = mark(FILL, ink.color[3]), mark(OUTLINE, ink.outline_color[3]), mark(SHADOW, ink.shadow_color[3])
        for image, left, top, width, height, color, character, layer in self._stamps_:
            if character < shown:
                down, across, _ = image.pixels.shape
                own, is_first = mark(layer, color[3], is_first=True) if is_first else marks[layer], False
                canvas.image_region(image, (0, 0, across, down), left, top, width, height, filter, color, own)

    def _own_state_(self) -> object:
        return self._text_, self.color
