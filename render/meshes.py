"""Triangles with a colour and a place in an image at each corner."""

import itertools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from render.atlas import AtlasPlace
from render.images import Image
from render.programs import Program
from render.quads import Floats, as_array
from render.shot import Shot, Tint, tint_of
from render.tree.draw_run import DrawRun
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
        self, binding: SkinBinding, attributes: Floats, indices: NDArray[np.intp], image: Image, filter: int
    ) -> None:
        """`attributes` has u, v, red, green, blue and straight alpha for each vertex."""
        self._binding, self._image, self._filter = binding, image, filter
        self._attributes, self._indices = attributes.astype(np.float32), indices.astype(np.uint32).ravel()
        self._joined: tuple[list[SkinnedTriangles], NDArray[np.float32], NDArray[np.uint32]] | None = None

    def draw(self, shot: Shot, run: DrawRun) -> None:
        view, renderer = shot.view_of(run), shot.renderer
        posed = PosedPoints(run.origin_x, run.origin_y, (*view.centre, *view.reach))
        seen: list[SkinnedTriangles] = []
        looks: list[tuple[Image, int, Tint]] = []
        firsts, count = [], 0  # where in the indices each look starts
        for item in run.custom_items:
            mesh: Any = item.custom
            if mesh._binding.pose(item, *shot.shift_of(item), posed):
                if (look := (mesh._image, mesh._filter, tint_of(item))) not in looks[-1:]:
                    looks.append(look)
                    firsts.append(count)
                seen.append(mesh)
                count += mesh._indices.size
        if not seen:
            return
        places = [renderer.atlas.place(image) for image, _, _ in looks]  # before the program takes the atlas's texture
        defines = ("SMOOTH", "SKINNED", *["NEAREST_TOO"] * any(filter == NEAREST for _, filter, _ in looks))
        defines += ("FLASH",) * any(flash[3] for _, _, (_, flash) in looks)
        program = shot.program(run, "mesh", defines, ((run.origin_x, run.origin_y), (1.0, 0.0, 0.0, 1.0)))
        attributes, indices = self._join(seen)
        array = program.indexed(renderer.stream("skins' indices", indices, np.uint32))
        buffer = renderer.stream("skins' attributes", attributes)
        array.bind(0, "f", renderer.stream("skins' points", as_array(posed.points)), "2f", stride=8)
        array.bind(1, "f", buffer, "4f", offset=8, stride=24)
        array.bind(2, "f", buffer, "2f", stride=24)
        for (image, filter, tint), place, first, end in zip(looks, places, firsts, [*firsts[1:], count], strict=True):
            program["r_tint"], program["r_tint_flash"] = tint
            _show(program, place, image, filter)
            array.render(shot.context.TRIANGLES, vertices=end - first, first=first)
            renderer.draw_calls += 1

    def release(self) -> None:
        """Its buffers are the renderer's."""
        self._joined = None

    def _join(self, meshes: "list[SkinnedTriangles]") -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
        """The attributes and the indices of several meshes, as those of one."""
        if self._joined is None or self._joined[0] != meshes:
            starts = itertools.accumulate((len(mesh._attributes) for mesh in meshes), initial=0)
            indices = [mesh._indices + start for mesh, start in zip(meshes, starts, strict=False)]
            for mesh in meshes:  # only the first of a run keeps these
                mesh._joined = None
            self._joined = meshes, np.concatenate([mesh._attributes for mesh in meshes]), np.concatenate(indices)
        return self._joined[1:]


def _show(program: Program, place: AtlasPlace, image: Image, filter: int) -> None:
    page, left, top = place
    program["r_texels"] = left, top, left + image.width, top + image.height
    program["r_page_and_filter"] = page, filter
