"""Text: from a string to placed glyphs, and from a glyph to its picture."""

from render.text.bitmap_font import load_bitmap_font
from render.text.carets import Carets, Rectangle
from render.text.font import Font, default_font, load_font
from render.text.glyph_quads import GlyphQuads, TextPaint
from render.text.icons import Cap, Icon
from render.text.inline import PLACEHOLDER, Inline, InlineImage, InlineRow
from render.text.layout import Layout, lay_out
from render.text.style import Align, Direction, Ink, Span, Sway, TextStyle
from render.text.typeface import Typeface

__all__ = [
    "PLACEHOLDER",
    "Align",
    "Cap",
    "Carets",
    "Direction",
    "Font",
    "GlyphQuads",
    "Icon",
    "Ink",
    "Inline",
    "InlineImage",
    "InlineRow",
    "Layout",
    "Rectangle",
    "Span",
    "Sway",
    "TextPaint",
    "TextStyle",
    "Typeface",
    "default_font",
    "lay_out",
    "load_bitmap_font",
    "load_font",
]
