"""Drawing overlapping quads as one picture: a polyline, a shape of many parts, or text with an outline and a shadow.

Such quads are a union, which has up to three layers: a fill, an outline and a shadow. A first pass draws each union
into a box of its own in a coverage buffer, with a channel for each layer. Blending by the maximum leaves in each pixel
the layer's strongest coverage, and the number of the quad that gives it. The second pass draws the union in its turn.
Only that quad paints the pixel, and only with what the layers in front leave uncovered. An opaque union skips all this.
`tree/union_pages.py` finds the others, and gives them their boxes.
"""

from render.quads import Floats
from render.tree.layout import MARK_STEP

FILL, OUTLINE, SHADOW = range(3)
"""The layers of a union, from front to back. A figure has only a fill."""
PAGE_SIDE = 1_024
"""Boxes are packed into a square of this side, or into the viewport's size where that is larger.

Strokes take a quarter of the memory for each pixel, and get a square of twice the side.
"""


def mark(layer: int = FILL, alpha: float = 1, is_first: bool = False) -> int:
    """What a quad of a union adds to its filter. `alpha` is that of the layer's own colour."""
    return MARK_STEP * (1 + layer + 4 * is_first + 8 * round(255 * min(max(alpha, 0), 1)))


def union(quads: Floats) -> Floats:
    """Mark the quads of figures as one union. The triangles among them must not overlap each other."""
    if len(quads) > 1:
        quads[0, 11], quads[1:, 11] = mark(is_first=True), mark()
    return quads
