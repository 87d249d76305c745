"""Triangles with a colour and a place in an image at each corner."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from render.images import Image
from render.quads import Floats
from render.shot import Shot
from render.tree.draw_run import DrawRun
from render.tree.layout import LINEAR, NEAREST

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
        page, left, top = shot.renderer.atlas.place(self.image)
        program = shot.program(run, "mesh", ("SMOOTH", "NEAREST_TOO") if self.filter == NEAREST else ("SMOOTH",))
        program["r_texels"] = left, top, left + self.image.width, top + self.image.height
        program["r_page_and_filter"] = page, self.filter
        for location in range(2):
            program.array.bind(location, "f", self._buffer, "4f", offset=16 * location, stride=32)
        program.array.render(shot.context.TRIANGLES, vertices=len(self._corners))
        shot.renderer.draw_calls += 1

    def release(self) -> None:
        if self._buffer is not None:
            self._buffer.release()
            self._buffer = None
