"""Drawing stages with OpenGL 3.3, each in one instanced call."""

from importlib import resources
from typing import TYPE_CHECKING, Any

import numpy as np

from render.atlas import Atlas
from render.stage import INSTANCE_FLOATS, INSTANCE_PAGE, Stage
from render.view import View

if TYPE_CHECKING:
    import moderngl

REBASE_EVERY = 4_096
"""Instances are relative to a point on a grid this wide, near the camera."""


class Renderer:
    """Owns the shader, the atlas, and a buffer for each stage. Call `release` while the context still lives."""

    def __init__(self, context: "moderngl.Context") -> None:
        self.atlas = Atlas(context)
        self.draw_calls = 0
        """Since the last `begin`."""
        self._context = context
        self._programs: dict[bool, Any] = {}
        self._square = context.buffer(np.array([0, 0, 1, 0, 0, 1, 1, 1], np.float32))
        self._batches: dict[Stage, _Batch] = {}

    def begin(
        self,
        framebuffer: "moderngl.Framebuffer",
        viewport: tuple[int, int, int, int],
        background: tuple[float, float, float, float],
    ) -> None:
        """Start a frame in `viewport`, filled with a colour that has straight alpha."""
        context = self._context
        framebuffer.use()
        framebuffer.viewport = framebuffer.scissor = viewport
        red, green, blue, alpha = background
        framebuffer.clear(red * alpha, green * alpha, blue * alpha, alpha, viewport=viewport)
        context.enable_only(context.BLEND)
        context.blend_func = context.ONE, context.ONE_MINUS_SRC_ALPHA
        self.draw_calls = 0

    def draw(self, stage: Stage, view: View) -> None:
        if stage not in self._batches:
            self._batches[stage] = _Batch(self._context, self._square)
        batch = self._batches[stage]
        x, y = (float(round(value / REBASE_EVERY) * REBASE_EVERY) for value in view.centre)
        if (instances := stage.pack((x, y))) is not None:
            batch.upload(instances)
        if not batch.count:
            return
        texture, program = self.atlas.texture(), self._program(batch.has_figures)
        texture.use(0)
        program["texel_size"] = 1 / texture.width
        program["world_to_clip"] = view.to_clip((x, y))
        program["screen_to_clip"] = View.plain(view.size).to_clip((0, 0))
        batch.draw(program)
        self.draw_calls += 1

    def forget(self, stage: Stage) -> None:
        """Free the buffer of a stage that will not be drawn again."""
        if batch := self._batches.pop(stage, None):
            batch.release()

    def release(self) -> None:
        for stage in list(self._batches):
            self.forget(stage)
        self.atlas.release()
        self._square.release()
        for program in self._programs.values():
            program.release()

    def _program(self, figures: bool) -> Any:
        if figures not in self._programs:
            vertex, fragment = (
                resources.files("render").joinpath(f"sprite.{stage}.glsl").read_text("utf-8")
                for stage in ("vert", "frag")
            )
            fragment = fragment if figures else fragment.replace("FIGURES = true", "FIGURES = false")
            self._programs[figures] = self._context.program(vertex_shader=vertex, fragment_shader=fragment)
        return self._programs[figures]


class _Batch:
    def __init__(self, context: "moderngl.Context", square: "moderngl.Buffer") -> None:
        self.count = 0
        self.has_figures = False
        self._context = context
        self._square = square
        self._buffer = context.buffer(reserve=4 * INSTANCE_FLOATS, dynamic=True)
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}

    def upload(self, instances: np.ndarray[Any, Any]) -> None:
        self.count = len(instances)
        if self.count:
            self.has_figures = instances[:, INSTANCE_PAGE].min() < 0
            self._buffer.orphan(max(instances.nbytes, self._buffer.size))  # so as not to wait for the last frame
            self._buffer.write(instances)

    def draw(self, program: "moderngl.Program") -> None:
        if program not in self._arrays:
            instance = (self._buffer, "2f 4f 4f 4f 3f/i", "corner", "sides", "tint", "fill", "flags")
            self._arrays[program] = self._context.vertex_array(program, [(self._square, "2f", "unit"), instance])
        self._arrays[program].render(self._context.TRIANGLE_STRIP, vertices=4, instances=self.count)

    def release(self) -> None:
        for array in self._arrays.values():
            array.release()
        self._buffer.release()
