"""Text."""

import math
from collections.abc import Sequence
from typing import Literal, Unpack

from nodes.asset import Asset
from nodes.colors import RGBA, Color, rgba
from nodes.drawing.painter import Piece
from nodes.tree.channels import Values
from nodes.tree.node import Node, NodeOptions
from physics import World
from reactor import AssetPath, Vector, did_you_mean, number
from render import SCALE_X, Font, default_font, load_font

Anchor = Literal["top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"]

LONGEST_TEXT = 100_000
_ANCHORS = {
    f"{row}_{column}".strip("_") or "center": (x, y)
    for row, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for column, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}


class Label(Node):
    """Lines of text. `anchor` is the point of the text that sits on the position, and the side that lines keep to."""

    _is_drawn_ = True

    def __init__(
        self,
        text: object = "",
        *,
        size: float = 24,
        color: Color = (1, 1, 1),
        font: AssetPath | None = None,
        anchor: Anchor = "top_left",
        outline: float = 0,
        outline_color: Color = (0, 0, 0),
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        if anchor not in _ANCHORS:
            raise ValueError(f'no anchor "{anchor}"{did_you_mean(anchor, _ANCHORS)}')
        if number(size, "size") <= 0 or not 0 <= number(outline, "outline") <= size:
            raise ValueError(f"size must be above 0, and outline from 0 to size: not {size} and {outline}")
        self._font_ = None if font is None else Asset(font, "font", load_font)
        self._size_ = float(size)
        self._anchor_ = _ANCHORS[anchor]
        self._outline_ = float(outline)
        self._outline_color_ = rgba(outline_color, "outline_color")
        self._text_ = ""
        self.text = text
        self.color = color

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
            self._text_ = text
            self._repaint_()

    @property
    def color(self) -> RGBA:
        return self._color_

    @color.setter
    def color(self, color: Color) -> None:
        self._color_ = rgba(color, "color")
        self._repaint_()

    @property
    def extent(self) -> Vector:
        """The width and height of its lines, before scaling."""
        layout = self._face_().layout(self._text_, self._size_)
        return Vector(layout.width, layout.height)

    def _write_(self, first: int, values: Values) -> None:
        super()._write_(first, values)
        if first == SCALE_X:  # its glyphs may need another size
            self._repaint_()

    def _face_(self) -> Font:
        return default_font() if self._font_ is None else self._font_.get()

    def _check_entry_(self, world: World) -> None:
        if self._font_ is not None:
            self._font_.get()

    def _pieces_(self, density: float) -> Sequence[Piece]:
        font = self._face_()
        layout = font.layout(self._text_, self._size_, self._anchor_[0])
        left, top = -layout.width * self._anchor_[0], -layout.height * self._anchor_[1]
        world = self._world_at_(None)
        # At least double, which keeps it sharp between pixels and while a tween swells it.
        wanted = max(2.0, density * math.hypot(world.a, world.b), density * math.hypot(world.c, world.d))
        density = 2.0 ** math.ceil(math.log2(wanted) - 0.01)
        passes = [(self._outline_, self._outline_color_)] if self._outline_ else []
        pieces = []
        for outline, color in [*passes, (0.0, self._color_)]:
            for index, x, y in layout.pens:
                if glyph := font.glyph(index, self._size_, density, outline):
                    image = glyph.image
                    # On whole pixels of the glyph's picture, or sampling would blur it.
                    pen_x, pen_y = (round(value * image.density) / image.density for value in (left + x, top + y))
                    texels = (0, 0, image.width, image.height)
                    pieces.append(Piece(image, texels, pen_x + glyph.left, pen_y + glyph.top, color=color))
        return pieces

    def _own_state_(self) -> object:
        return self._text_, self._color_
