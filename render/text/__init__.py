"""Text: from a string to placed glyphs, and from a glyph to its picture."""

from render.text.carets import Carets, Rectangle
from render.text.font import Font, default_font, load_font
from render.text.glyph_quads import GlyphQuad, TextPaint, glyph_quads, quads_overlap
from render.text.layout import Layout, lay_out
from render.text.style import Align, Direction, TextStyle

__all__ = [
    "Align",
    "Carets",
    "Direction",
    "Font",
    "GlyphQuad",
    "Layout",
    "Rectangle",
    "TextPaint",
    "TextStyle",
    "default_font",
    "glyph_quads",
    "lay_out",
    "load_font",
    "quads_overlap",
]
