"""Finding the unions that need the two passes of `render/unions.py`, and packing them into the coverage buffer."""

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from render.figures import BOX, FRINGE
from render.tree.batch import Batch
from render.tree.draw_run import DrawRun
from render.tree.instances import ATTRIB_FLOATS
from render.tree.layout import MARK_STEP, NORMAL_BLEND
from render.tree.light_grid import with_four

Size = tuple[int, int]

_BOX: Final = float(BOX)
_FRINGE: Final = float(FRINGE)
_ROOM: Final = 2.0
"""Pixels round a quad that antialiasing may touch."""
_NUMBERS: Final = 2**15 - 1
"""Quads are numbered from 1 to this and then from 1 again, so that a number and a coverage fit into one float."""
# Among a quad's attribs.
_KIND: Final = 8
_MARK: Final = 9
_ALPHA: Final = 13


@final
class UnionPage:
    """Neighbouring quads, whose unions fit into the coverage buffer together."""

    def __init__(self, first: i64, strokes: bool) -> None:
        self.first = self.end = first
        self.size: Size = (0, 0)
        """How much of the buffer the unions take."""
        self.places = vec[float]()
        """Eight numbers for each quad: the offset from the viewport to its union's box, its number (0 if it is in no
        union), its layer, and the alphas of the union's fill and outline, first their own and then as they are drawn.
        """
        self.strokes = strokes
        """Whether its unions are all made of boxes, as polylines are. Those need one channel and shorter shaders."""
        self.only_boxes = strokes
        """Whether the quads between those unions are boxes too."""

    def add(self, union: "_Union", attribs: vec[float], x: int, y: int) -> None:
        """Take the quads up to the end of a union, whose box goes at (x, y)."""
        places, across, down = self.places, float(x - union.left), float(y - union.bottom)
        for quad in range(self.end, union.first):
            places = with_four(with_four(places, 0.0, 0.0, 0.0, 0.0), 0.0, 0.0, 0.0, 0.0)
            self.only_boxes = self.only_boxes and attribs[ATTRIB_FLOATS * quad + _KIND] == _BOX
        fill, outline = union.fill if union.own_fill else 0.0, union.outline if union.own_outline else 0.0
        number: i64 = 0
        for quad in range(union.first, union.end):
            if attribs[ATTRIB_FLOATS * quad + _KIND] != _FRINGE:  # a fringe has its triangle's number
                number += 1
            places = with_four(places, across, down, float(1 + number % _NUMBERS), float(_layer(_mark(attribs, quad))))
            places = with_four(places, union.own_fill, union.own_outline, fill, outline)
        self.places, self.end = places, union.end
        self.size = max(self.size[0], x + union.width), max(self.size[1], y + union.height)


@final
class _Union:
    def __init__(self, attribs: vec[float], first: i64, limit: i64) -> None:
        """It has the marked quads from `first` to the start of the next union, and ends by `limit`."""
        self.first = self.end = first
        self.own_fill = self.own_outline = 0.0  # the alphas of those layers' own colours
        self.fill = self.outline = self.shadow = 1.0  # the least alpha with which each layer is drawn
        self.only_boxes = True
        self.left = self.bottom = self.width = self.height = 0
        while self.end < limit and (mark := _mark(attribs, self.end)) and (self.end == first or not mark & 4):
            layer, own, drawn = _layer(mark), float(mark >> 3) / 255.0, attribs[ATTRIB_FLOATS * self.end + _ALPHA]
            if layer == 0:
                self.own_fill, self.fill = own, min(self.fill, drawn)
            elif layer == 1:
                self.own_outline, self.outline = own, min(self.outline, drawn)
            else:
                self.shadow = min(self.shadow, drawn)
            self.only_boxes = self.only_boxes and attribs[ATTRIB_FLOATS * self.end + _KIND] == _BOX
            self.end += 1

    def shows_overlaps(self) -> bool:
        """A shadow is nearly always translucent, but its glyphs overlap only where an outline has grown them."""
        return self.fill < 1.0 or self.outline < 1.0 or (self.shadow < 1.0 and self.own_outline > 0.0)

    def find_box(
        self, attribs: vec[float], corners: vec[float], first: i64, to_clip: tuple[float, ...], viewport: Size
    ) -> None:
        """Note the pixels of the viewport that it may touch. `corners` begins with the quad `first`."""
        across, up = float(viewport[0]) / 2.0, float(viewport[1]) / 2.0
        a, b, c, d = to_clip[0] * across, to_clip[1] * up, to_clip[3] * across, to_clip[4] * up
        left = bottom = 1e30
        right = top = -1e30
        for quad in range(self.first, self.end):
            at, u, v = ATTRIB_FLOATS * quad, corners[2 * (quad - first)], corners[2 * (quad - first) + 1]
            x, y = a * u + c * v, b * u + d * v
            ax, ay = a * attribs[at] + c * attribs[at + 1], b * attribs[at] + d * attribs[at + 1]
            dx, dy = a * attribs[at + 2] + c * attribs[at + 3], b * attribs[at + 2] + d * attribs[at + 3]
            left, right = min(left, x + min(ax, 0.0) + min(dx, 0.0)), max(right, x + max(ax, 0.0) + max(dx, 0.0))
            bottom, top = min(bottom, y + min(ay, 0.0) + min(dy, 0.0)), max(top, y + max(ay, 0.0) + max(dy, 0.0))
        x, y = (to_clip[6] + 1.0) * across, (to_clip[7] + 1.0) * up
        self.left, self.bottom = _pixel(x + left - _ROOM, viewport[0]), _pixel(y + bottom - _ROOM, viewport[1])
        self.width = _pixel(x + right + _ROOM + 1.0, viewport[0]) - self.left
        self.height = _pixel(y + top + _ROOM + 1.0, viewport[1]) - self.bottom


def pages_of(
    batch: Batch, run: DrawRun, corners: object, to_clip: tuple[float, ...], viewport: Size, side: int
) -> list[UnionPage]:
    """Pack those unions of a run that are in view and translucent onto shelves, in order.

    `corners` has the run's corners as they are drawn, and `side` is `unions.PAGE_SIDE`.
    """
    attribs, quad, end = batch.instances.attribs, run.first, run.first + run.count
    is_plain = run.style.blend == NORMAL_BLEND and run.style.material is None  # a material may be translucent
    unions: list[_Union] = []
    while quad < end:
        if not _mark(attribs, quad):
            quad += 1
            continue
        union = _Union(attribs, quad, end)
        quad = union.end
        if union.shows_overlaps() or not is_plain:
            union.find_box(attribs, cast(vec[float], corners), run.first, to_clip, viewport)
            if union.width > 0 and union.height > 0:
                unions.append(union)
    strokes = all(each.only_boxes for each in unions)
    side = 2 * side if strokes else side
    pages: list[UnionPage] = []
    x = y = 0
    for union in unions:
        if x + union.width > max(viewport[0], side):
            x, y = 0, pages[-1].size[1]
        if not pages or y + union.height > max(viewport[1], side):
            pages.append(UnionPage(union.first, strokes))
            x = y = 0
        pages[-1].add(union, attribs, x, y)
        x += union.width
    return pages


def _mark(attribs: vec[float], quad: i64) -> i64:
    """What `unions.mark` gave a quad, in its steps. It is 0 for a quad that is in no union."""
    return i64(int(attribs[ATTRIB_FLOATS * quad + _MARK])) // MARK_STEP


def _layer(mark: i64) -> i64:
    return (mark & 3) - 1


def _pixel(place: float, limit: int) -> int:
    return int(min(place, float(limit))) if place > 0.0 else 0
