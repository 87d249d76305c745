"""Drawing overlapping quads as one picture: a polyline, a shape of many parts, or text with an outline and a shadow.

Such quads are a union, which has up to three layers: a fill, an outline and a shadow. A first pass draws each union
into a box of its own in a coverage buffer, with a channel for each layer. Blending by the maximum leaves in each pixel
the layer's strongest coverage, and the number of the quad that gives it. The second pass draws the union in its turn.
Only that quad paints the pixel, and only with what the layers in front leave uncovered. An opaque union skips all this.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.figures import BOX, FRINGE
from render.quads import Floats
from render.tree.batch import DrawRun
from render.tree.layout import MARK_STEP, NORMAL_BLEND

Size = tuple[int, int]

FILL, OUTLINE, SHADOW = range(3)
"""The layers of a union, from front to back. A figure has only a fill."""
PAGE_SIDE = 1_024
"""Boxes are packed into a square of this side, or into the viewport's size where that is larger.

Strokes take a quarter of the memory for each pixel, and get a square of twice the side.
"""
_ROOM = 2
"""Pixels round a quad that antialiasing may touch."""
_NUMBERS = 2**15 - 1
"""Quads are numbered from 1 to this and then from 1 again, so that a number and a coverage fit into one float."""
_KIND, _MARK, _ALPHA = 8, 9, 13  # among a quad's attribs


def mark(layer: int = FILL, alpha: float = 1, is_first: bool = False) -> int:
    """What a quad of a union adds to its filter. `alpha` is that of the layer's own colour."""
    return MARK_STEP * (1 + layer + 4 * is_first + 8 * round(255 * min(max(alpha, 0), 1)))


def union(quads: Floats) -> Floats:
    """Mark the quads of figures as one union. The triangles among them must not overlap each other."""
    if len(quads) > 1:
        quads[0, 11], quads[1:, 11] = mark(is_first=True), mark()
    return quads


class UnionPage(NamedTuple):
    """Neighbouring quads, whose unions fit into the coverage buffer together."""

    first: int
    size: Size
    """How much of the buffer the unions take."""
    places: NDArray[np.float32]
    """Eight numbers for each quad: the offset from the viewport to its union's box, its number (0 if it is in no
    union), its layer, and the alphas of the union's fill and outline, first their own and then as they are drawn."""
    strokes: bool
    """Whether its unions are all made of boxes, as polylines are. Those need one channel, and far shorter shaders."""
    only_boxes: bool
    """Whether the quads between those unions are boxes too."""


def pages_of(
    run: DrawRun, corners: NDArray[np.float32], attribs: Floats, to_clip: tuple[float, ...], viewport: Size
) -> list[UnionPage]:
    """The pages for those unions of a run that are in view and translucent, from a row of numbers for each quad."""
    members = np.flatnonzero(attribs[:, _MARK] >= MARK_STEP)
    is_plain = run.style.blend == NORMAL_BLEND and run.style.material is None
    if is_plain and attribs[members, _ALPHA].min() >= 1:
        return []
    is_box, attribs = attribs[:, _KIND] == BOX, attribs[members]
    marks = attribs[:, _MARK].astype(np.int64) // MARK_STEP
    layers, starts, unions = (marks & 3) - 1, np.flatnonzero(marks & 4), np.cumsum(marks >> 2 & 1) - 1
    own, drawn = np.zeros((len(starts), 3)), np.ones((len(starts), 3))
    own[unions, layers] = (marks >> 3) / 255
    np.minimum.at(drawn, (unions, layers), attribs[:, _ALPHA])
    # A shadow is nearly always translucent, but its glyphs overlap only where an outline has grown them.
    needed = (drawn[:, :SHADOW].min(axis=1) < 1) | ((drawn[:, SHADOW] < 1) & (own[:, OUTLINE] > 0))
    needed |= not is_plain  # a material may make anything translucent
    if not needed.any():
        return []
    low, high = _boxes(corners[members].astype(float), attribs, starts, to_clip, viewport)
    needed &= (high > low).all(axis=1)
    strokes = bool(is_box[members[needed[unions]]].all())
    side = 2 * PAGE_SIDE if strokes else PAGE_SIDE
    spots, pages = _packed((high - low)[needed].tolist(), (max(viewport[0], side), max(viewport[1], side)))
    shared = np.zeros((len(starts), 8))
    shared[needed, :2] = np.reshape(spots, (-1, 2)) - low[needed]
    shared[:, 4:6], shared[:, 6:] = own[:, :SHADOW], (drawn * (own > 0))[:, :SHADOW]
    places = np.zeros((run.count, 8), np.float32)
    places[members], numbers = shared[unions], np.cumsum(attribs[:, _KIND] != FRINGE)  # a fringe has its triangle's
    places[members, 2], places[members, 3] = (1 + numbers % _NUMBERS) * needed[unions], layers
    firsts, lasts = members[starts][needed].tolist(), members[np.append(starts[1:], 0) - 1][needed].tolist()
    spans = [(slice(firsts[a], lasts[b] + 1), size) for a, b, size in pages]
    return [
        UnionPage(run.first + span.start, size, places[span], strokes, bool(is_box[span].all())) for span, size in spans
    ]


def _boxes(
    corners: Floats, attribs: Floats, starts: NDArray[np.intp], to_clip: tuple[float, ...], viewport: Size
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The lowest and the highest corner of the viewport's pixels that each union may touch."""
    matrix = np.reshape(to_clip, (3, 3))[:, :2] * viewport / 2
    across, down = attribs[:, :2] @ matrix[:2] / 2, attribs[:, 2:4] @ matrix[:2] / 2
    middle, half = corners @ matrix[:2] + across + down, abs(across) + abs(down)
    origin = matrix[2] + np.divide(viewport, 2)
    low = np.minimum.reduceat(middle - half, starts) + origin - _ROOM
    high = np.maximum.reduceat(middle + half, starts) + origin + _ROOM + 1
    return np.fmin(np.fmax(low, 0), viewport).astype(np.int64), np.fmin(np.fmax(high, 0), viewport).astype(np.int64)


def _packed(boxes: list[list[int]], limit: Size) -> tuple[list[Size], list[tuple[int, int, Size]]]:
    """Shelf packing, in order. Returns each box's corner, and each page's first box, last box and size."""
    spots: list[Size] = []
    pages: list[tuple[int, int, Size]] = []
    first = x = y = right = top = 0
    for index, (width, height) in enumerate(boxes):
        if x + width > limit[0]:
            x, y = 0, top
        if y + height > limit[1]:
            pages.append((first, index - 1, (right, top)))
            first, x, y, right, top = index, 0, 0, 0, 0
        spots.append((x, y))
        x += width
        right, top = max(right, x), max(top, y + height)
    return spots, [*pages, (first, len(boxes) - 1, (right, top))] if boxes else []
