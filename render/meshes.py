"""Triangles with a colour and a place in an image at each corner."""

import itertools
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from render.atlas import AtlasPlace
from render.images import Image
from render.programs import Program
from render.quads import Floats, as_array
from render.shot import Shot, Tint, tint_of
from render.tree.draw_run import DrawRun
from render.tree.items import RenderItem
from render.tree.layout import LINEAR, NEAREST
from render.tree.skinning import PosedPoints, SkinBinding

if TYPE_CHECKING:
    import moderngl


class Triangles:
    """The `CustomDraw` of a mesh. It keeps one buffer, however often its corners change."""

    def __init__(self) -> None:
        self.image = Image.WHITE
        self.filter = LINEAR
        self._corners: NDArray[np.float32] = np.empty((0, 8), np.float32)
        self._sent = False
        self._buffer: moderngl.Buffer | None = None

    def set_corners(self, corners: Floats) -> None:
        """x, y, u, v, red, green, blue and straight alpha, in three rows for each triangle."""
        self._corners, self._sent = np.ascontiguousarray(corners, np.float32), False

    def draw(self, shot: Shot, run: DrawRun) -> None:
        if self._buffer is None:
            self._buffer, self._sent = shot.context.buffer(reserve=32, dynamic=True), False
        if not self._sent:
            self._buffer.orphan(max(self._corners.nbytes, self._buffer.size))
            self._buffer.write(self._corners)
            self._sent = True
        place = shot.renderer.atlas.place(self.image)
        program = shot.program(run, "mesh", ("SMOOTH", "NEAREST_TOO") if self.filter == NEAREST else ("SMOOTH",))
        _show(program, place, self.image, self.filter)
        for location in range(2):
            program.array.bind(location, "f", self._buffer, "4f", offset=16 * location, stride=32)
        program.array.render(shot.context.TRIANGLES, vertices=len(self._corners))
        shot.renderer.draw_calls += 1

    def release(self) -> None:
        if self._buffer is not None:
            self._buffer.release()
            self._buffer = None


class SkinnedTriangles:
    """The `CustomDraw` of a skinned mesh. Neighbours share their buffers, and those that look alike a draw call."""

    batches = True

    def __init__(
        self, binding: SkinBinding, looks: Floats, indices: NDArray[np.intp], image: Image, filter: int
    ) -> None:
        """`looks` has u, v, red, green, blue and straight alpha for each vertex."""
        self._binding, self._image, self._filter = binding, image, filter
        self._looks, self._indices = looks.astype(np.float32), indices.astype(np.uint32).ravel()

    def draw(self, shot: Shot, run: DrawRun) -> None:
        view, renderer = shot.view_of(run), shot.renderer
        posed = PosedPoints(run.origin_x, run.origin_y, (*view.centre, *view.reach))
        meshes = ((item, cast(SkinnedTriangles, item.custom)) for item in run.custom_items)
        seen = [(item, mesh) for item, mesh in meshes if mesh._binding.pose(item, *shot.shift_of(item), posed)]
        if not seen:
            return
        for _, mesh in seen:  # before the program takes the atlas's texture, which may grow
            renderer.atlas.place(mesh._image)
        defines = ("SMOOTH", "SKINNED", *["NEAREST_TOO"] * any(mesh._filter == NEAREST for _, mesh in seen))
        defines += ("FLASH",) * any(item.total_flash for item, _ in seen)
        program = shot.program(run, "mesh", defines, ((run.origin_x, run.origin_y), (1.0, 0.0, 0.0, 1.0)))
        counts, sizes = zip(*((len(mesh._looks), len(mesh._indices)) for _, mesh in seen), strict=True)
        indices = np.concatenate([mesh._indices for _, mesh in seen])
        indices += np.repeat(np.cumsum((0, *counts[:-1]), dtype=np.uint32), sizes)
        array = program.indexed(renderer.stream("skins' indices", indices, np.uint32))
        looks = renderer.stream("skins' looks", np.concatenate([mesh._looks for _, mesh in seen]))
        array.bind(0, "f", renderer.stream("skins' points", as_array(posed.points)), "2f", stride=8)
        array.bind(1, "f", looks, "4f", offset=8, stride=24)
        array.bind(2, "f", looks, "2f", stride=24)
        first = 0
        for (image, filter, tint), alike in itertools.groupby(seen, _look):
            count = sum(len(mesh._indices) for _, mesh in alike)
            program["r_tint"], program["r_tint_flash"] = tint
            _show(program, renderer.atlas.place(image), image, filter)
            array.render(shot.context.TRIANGLES, vertices=count, first=first)
            renderer.draw_calls += 1
            first += count

    def release(self) -> None:
        """Its buffers are the renderer's."""


def _look(pair: tuple[RenderItem, SkinnedTriangles]) -> tuple[Image, int, Tint]:
    return pair[1]._image, pair[1]._filter, tint_of(pair[0])


def _show(program: Program, place: AtlasPlace, image: Image, filter: int) -> None:
    page, left, top = place
    program["r_texels"] = left, top, left + image.width, top + image.height
    program["r_page_and_filter"] = page, filter
