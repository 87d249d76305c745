"""A batch's quads on the GPU."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np
from librt.vecs import vec
from numpy.typing import NDArray

from render import unions
from render.programs import Program
from render.quads import as_array, as_vec
from render.tree.batch import CORNERS, EVERYTHING, Batch
from render.tree.draw_run import DrawRun
from render.tree.instances import ATTRIB_FLOATS
from render.tree.items import RenderItem, Space
from render.tree.render_tree import RenderTree
from render.tree.union_pages import Size, UnionPage, pages_of
from render.view import Point, View

if TYPE_CHECKING:
    import moderngl

_TRIANGLE_STRIP = 5
# The location, format and offset of each in quads.vert.glsl.
_ATTRIBS = ((1, "4f", 0), (2, "4f", 16), (3, "2f", 32), (4, "4f", 40), (7, "2f", 56))


class InstanceBuffer:
    """The instances that one camera sees. Only the arrays that have changed are sent again."""

    def __init__(self, context: "moderngl.Context") -> None:
        self.batch = Batch()
        self._pages: dict[int, tuple[object, list[UnionPage]]] = {}  # by a run's first quad, with the view they are for
        self._sent_corners: NDArray[np.complex64] = np.empty(0, np.complex64)
        self._corners = context.buffer(reserve=8, dynamic=True)
        self._attribs = context.buffer(reserve=4 * ATTRIB_FLOATS, dynamic=True)
        self._shifts: Mapping[RenderItem, Point] = {}

    def update(
        self, tree: RenderTree, space: Space, view: View, shifts: Mapping[RenderItem, Point] = MappingProxyType({})
    ) -> None:
        """`shifts` moves items and their descendants for this camera alone. It lists an item after its ancestors."""
        batch = self.batch
        changed = batch.pack(tree, space, *view.centre, *view.reach, view.parallax, view.cull_mask)
        shifted, self._shifts = self._shifts, shifts
        if batch.instances.count and (changed >= CORNERS or shifts != shifted):
            exact = as_array(batch.instances.corners).view(complex)[
                : batch.instances.count
            ]  # x + iy, so that a shift is one number
            corners = exact.astype(np.complex64)
            for item, shift in shifts.items():
                for first, end in batch.spans_under(item):
                    corners[first:end] = exact[first:end] + complex(*shift)
            self._sent_corners, self._pages = corners, {}
            _send(corners, batch.instances.corners, self._corners)
            if changed == EVERYTHING:
                attribs = as_array(batch.instances.attribs)[: ATTRIB_FLOATS * batch.instances.count]
                _send(attribs.astype(np.float32), batch.instances.attribs, self._attribs)

    def shift_of(self, item: RenderItem) -> Point:
        """How far from its place in the world this camera draws an item."""
        above = item if self._shifts else None
        while above is not None and above not in self._shifts:
            above = above.parent
        return (0.0, 0.0) if above is None else self._shifts[above]

    def pages(self, run: DrawRun, to_clip: tuple[float, ...], viewport: Size) -> list[UnionPage]:
        """The union pages of a run, which are cached until the batch or the view changes."""
        known = self._pages.get(run.first)
        if known is None or known[0] != (to_clip, viewport):
            corners = as_vec(self._sent_corners[run.first : run.first + run.count].view(np.float32))
            pages = pages_of(self.batch, run, corners, to_clip, viewport, unions.PAGE_SIDE)
            known = self._pages[run.first] = (to_clip, viewport), pages
        return known[1]

    def draw(self, program: Program, first: int, count: int) -> None:
        array, stride = program.array, 4 * ATTRIB_FLOATS
        if program.bound != (self, first):  # GL 3.3 cannot start at another instance than the first
            program.bound = (self, first)
            array.bind(0, "f", self._corners, "2f", offset=8 * first, stride=8, divisor=1)
            for location, form, offset in _ATTRIBS:
                array.bind(location, "f", self._attribs, form, offset=stride * first + offset, stride=stride, divisor=1)
        array.render(_TRIANGLE_STRIP, vertices=4, instances=count)

    def release(self) -> None:
        self._corners.release()
        self._attribs.release()


def _send(values: NDArray[np.float32 | np.complex64], room: vec[float], buffer: "moderngl.Buffer") -> None:
    buffer.orphan(4 * len(room))  # so as not to wait for the last frame
    buffer.write(values)
