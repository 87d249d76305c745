"""Drawing stages with OpenGL 3.3, each in one instanced call."""

from importlib import resources
from typing import TYPE_CHECKING, Any

import numpy as np

from render.atlas import Atlas
from render.stage import INSTANCE_FLOATS, Stage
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
        shaders = resources.files("render")
        self._program: Any = context.program(
            vertex_shader=shaders.joinpath("sprite.vert.glsl").read_text("utf-8"),
            fragment_shader=shaders.joinpath("sprite.frag.glsl").read_text("utf-8"),
        )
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
            self._batches[stage] = _Batch(self._context, self._program, self._square)
        batch = self._batches[stage]
        x, y = (float(round(value / REBASE_EVERY) * REBASE_EVERY) for value in view.centre)
        if (instances := stage.pack((x, y))) is not None:
            batch.upload(instances)
        if not batch.count:
            return
        texture = self.atlas.texture()
        texture.use(0)
        self._program["texel_size"] = 1 / texture.width
        self._program["world_to_clip"] = view.to_clip((x, y))
        self._program["screen_to_clip"] = View.plain(view.size).to_clip((0, 0))
        batch.array.render(self._context.TRIANGLE_STRIP, vertices=4, instances=batch.count)
        self.draw_calls += 1

    def forget(self, stage: Stage) -> None:
        """Free the buffer of a stage that will not be drawn again."""
        if batch := self._batches.pop(stage, None):
            batch.array.release()
            batch.buffer.release()

    def release(self) -> None:
        for stage in list(self._batches):
            self.forget(stage)
        self.atlas.release()
        self._square.release()
        self._program.release()


class _Batch:
    def __init__(self, context: "moderngl.Context", program: "moderngl.Program", square: "moderngl.Buffer") -> None:
        self.count = 0
        self.buffer = context.buffer(reserve=4 * INSTANCE_FLOATS, dynamic=True)
        instance = (self.buffer, "2f 4f 4f 4f 3f/i", "corner", "sides", "tint", "fill", "flags")
        self.array = context.vertex_array(program, [(square, "2f", "unit"), instance])

    def upload(self, instances: np.ndarray[Any, Any]) -> None:
        self.count = len(instances)
        if self.count:
            self.buffer.orphan(max(instances.nbytes, self.buffer.size))  # so as not to wait for the last frame
            self.buffer.write(instances)
