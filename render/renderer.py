"""What a game keeps in one OpenGL 3.3 context."""

import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from render.atlas import Atlas
from render.glsl import is_webgl
from render.images import Image
from render.programs import Program, ProgramCache
from render.quads import Floats
from render.shader_sources import Shader
from render.surfaces import Surface, TexturePool
from render.tree.layout import ADD_BLEND, LINEAR, NORMAL_BLEND

if TYPE_CHECKING:
    import moderngl

Viewport = tuple[int, int, int, int]
"""Left, bottom, width and height, in a framebuffer's pixels."""

BLENDS = {"normal": NORMAL_BLEND, "add": ADD_BLEND, "multiply": 2, "screen": 3, "erase": 4}
FIRST_FREE_UNIT = 4
"""The texture units below this one are the engine's own."""
TABLE_WIDTH = 2_048

_ZERO, _ONE, _INVERSE_COLOUR, _INVERSE_ALPHA, _OLD_COLOUR = 0, 1, 0x301, 0x303, 0x306  # as GL numbers them
_FACTORS = {
    NORMAL_BLEND: (_ONE, _INVERSE_ALPHA),
    ADD_BLEND: (_ONE, _INVERSE_ALPHA),
    BLENDS["multiply"]: (_OLD_COLOUR, _INVERSE_ALPHA, _ZERO, _ONE),
    BLENDS["screen"]: (_ONE, _INVERSE_COLOUR),
    BLENDS["erase"]: (_ZERO, _INVERSE_ALPHA),
}
_SOFTWARE = re.compile("llvmpipe|softpipe|swiftshader|software|basic render", re.IGNORECASE)
_WHOLE = (2, 0, 0, 0, -2, 0, -1, 1, 1)  # from the unit square to clip space


class Renderer:
    """Owns the atlas, the programs and the pooled textures. Call `begin` for each frame, and `release` at the end."""

    def __init__(self, context: "moderngl.Context") -> None:
        self.context = context
        self.atlas = Atlas(context)
        self.textures = TexturePool(context)
        self.draw_calls = 0
        """The count since the last `begin`."""
        self.time = 0.0
        """What materials get as `TIME`."""
        self.light_resolution = 1.0
        """The light map's resolution, for a scene that asks for none."""
        self.is_software = bool(_SOFTWARE.search(context.info["GL_RENDERER"]))
        self.programs = ProgramCache(context, general=not self.is_software)
        self.is_webgl = is_webgl(context)
        self.blends_floats = not self.is_webgl or "GL_EXT_float_blend" in context.extensions
        """Whether it can blend into 32-bit floats, as unions need. Many phones cannot."""
        self._streams: dict[str, moderngl.Buffer] = {}

    @property
    def square(self) -> "moderngl.Buffer":
        """The corners of the unit square, as a strip."""
        return self._streams.get("square") or self.stream("square", (0, 0, 1, 0, 0, 1, 1, 1))

    def begin(self) -> None:
        self.draw_calls = 0
        self.textures.next_frame()
        self.atlas.trim()

    def bind(self, framebuffer: "moderngl.Framebuffer", viewport: Viewport) -> None:
        """Draw into this viewport from now on, with the GL state that the engine needs."""
        framebuffer.use()
        framebuffer.viewport = framebuffer.scissor = viewport
        self.context.enable_only(self.context.BLEND)

    def blend(self, mode: int) -> None:
        self.context.blend_func = _FACTORS[mode]  # type: ignore[assignment]  # it takes four too

    def stream(self, name: str, values: ArrayLike, kind: type[np.generic] = np.float32) -> "moderngl.Buffer":
        """A buffer that holds these numbers, until that name is given others."""
        data = np.ascontiguousarray(values, kind)
        if name not in self._streams:
            self._streams[name] = self.context.buffer(reserve=data.nbytes, dynamic=True)
        buffer = self._streams[name]
        buffer.orphan(data.nbytes)
        buffer.write(data)
        return buffer

    def table(self, values: Floats) -> "moderngl.Texture":
        """A texture of these numbers, four to a texel and `TABLE_WIDTH` texels to a row, until the next call."""
        rows = math.ceil(len(values) / (4 * TABLE_WIDTH))
        data = np.zeros(4 * TABLE_WIDTH * rows, np.float32)
        data[: len(values)] = values
        texture = self.textures.scratch((TABLE_WIDTH, rows), 4).texture
        texture.write(data, viewport=(0, 0, TABLE_WIDTH, rows))
        return texture

    def program(
        self, vertex: str, defines: tuple[str, ...], shader: Shader | None, uniforms: Mapping[str, Any]
    ) -> Program:
        """A program with a material's uniforms set, and its textures bound."""
        program = self.programs.get(vertex, defines, shader)
        if shader is not None:
            values, unit = dict(uniforms), FIRST_FREE_UNIT
            for name, kind in shader.uniforms.items():
                if kind == "sampler2D":  # one with no value still needs a unit that the atlas does not have
                    value = values.get(name) or Image.WHITE
                    (value.texture if isinstance(value, Surface) else self.textures.of_image(value)).use(unit)
                    values[name], unit = unit, unit + 1
            program.set_own(shader, values)
            program["TIME"] = self.time
        return program

    def draw_surface(self, program: Program, surface: Surface, filter: int = LINEAR) -> None:
        """Draw with a program of the vertex shader "surface", whose `r_to_clip` and `r_tint` have been set."""
        surface.texture.use(1)
        program["r_surface"], program["r_filter"] = 1, filter
        program["r_surface_size"] = surface.size
        program["r_texel_size"] = 1 / surface.size[0], 1 / surface.size[1]
        self.draw_square(program)

    def draw_square(self, program: Program) -> None:
        """Draw the unit square, whose corners are the program's first input."""
        if program.bound is not self.square:
            program.bound = self.square
            program.array.bind(0, "f", self.square, "2f")
        program.array.render(self.context.TRIANGLE_STRIP, vertices=4)
        self.draw_calls += 1

    def copy(
        self,
        source: Surface,
        target: "Surface | moderngl.Framebuffer",
        viewport: Viewport | None = None,
        shader: Shader | None = None,
        uniforms: Mapping[str, Any] | None = None,
        density: float = 1.0,
        over: bool = False,
    ) -> None:
        """Stretch `source` over a target, or over its `viewport`, through any shader. `over` blends it."""
        viewport = viewport or (0, 0, *target.size)
        self.bind(target.framebuffer if isinstance(target, Surface) else target, viewport)
        if over:
            self.blend(NORMAL_BLEND)
        else:
            self.context.disable(self.context.BLEND)
        program = self.program("surface", ("SURFACE",), shader, uniforms or {})
        program["r_to_clip"], program["r_tint"] = _WHOLE, (1, 1, 1, 1)
        program["r_to_world"] = (viewport[2] / density, 0, 0, 0, viewport[3] / density, 0, 0, 0, 1)
        self.draw_surface(program, source)

    def release(self) -> None:
        """Free all that it has in GL. It makes that again if it is used afterwards."""
        self.atlas.release()
        self.programs.release()
        self.textures.release()
        while self._streams:
            self._streams.popitem()[1].release()
