"""Text: from a string to placed glyphs, and from a glyph to its picture."""

from render.text.carets import Caret, Carets, Rectangle
from render.text.font import Font, default_font, load_font
from render.text.glyphs import Glyph
from render.text.layout import Layout, lay_out
from render.text.stamps import Ink, Stamp, overlap, stamps
from render.text.style import Align, Direction, TextStyle

__all__ = [
    "Align",
    "Caret",
    "Carets",
    "Direction",
    "Font",
    "Glyph",
    "Ink",
    "Layout",
    "Rectangle",
    "Stamp",
    "TextStyle",
    "default_font",
    "lay_out",
    "load_font",
    "overlap",
    "stamps",
]
