"""Drawing Dear ImGui's triangles with moderngl."""

import ctypes

import moderngl
import numpy as np
from slimgui import imgui

from render import glsl_header

_VERTEX = """
uniform vec2 size;
in vec2 place, texel;
in vec4 paint;
out vec2 uv;
out vec4 color;
void main() {
    uv = texel;
    color = paint;
    gl_Position = vec4(vec2(2, -2) * place / size + vec2(-1, 1), 0, 1);
}
"""
_FRAGMENT = """
uniform sampler2D image;
in vec2 uv;
in vec4 color;
out vec4 pixel;
void main() {
    vec4 straight = color * texture(image, uv);
    pixel = vec4(straight.rgb * straight.a, straight.a);
}
"""


class ImguiRenderer:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        header = glsl_header(context)
        self._program = context.program(vertex_shader=header + _VERTEX, fragment_shader=header + _FRAGMENT)
        self._vertices = context.buffer(reserve=imgui.VERTEX_SIZE, dynamic=True)
        self._array = context.vertex_array(self._program, [(self._vertices, "2f 2f 4f1", "place", "texel", "paint")])
        self._textures: dict[int, moderngl.Texture] = {}
        imgui.get_io().backend_flags |= (
            imgui.BackendFlags.RENDERER_HAS_TEXTURES | imgui.BackendFlags.RENDERER_HAS_VTX_OFFSET
        )

    def paint(self, data: imgui.DrawData, size: tuple[int, int]) -> None:
        for texture in data.textures or ():
            self._update(texture)
        context, screen, height = self._context, self._context.screen, size[1]
        screen.use()
        screen.viewport = (0, 0, *size)
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._program["size"] = size
        for commands in data.commands_lists:
            if not commands.idx_buffer_size:
                continue
            # moderngl cannot draw from a base vertex, so the vertices are laid out in the order of their indices.
            raw = ctypes.string_at(commands.vtx_buffer_data, commands.vtx_buffer_size * imgui.VERTEX_SIZE)
            vertices = np.frombuffer(raw, f"V{imgui.VERTEX_SIZE}")
            raw = ctypes.string_at(commands.idx_buffer_data, commands.idx_buffer_size * imgui.INDEX_SIZE)
            indices = np.frombuffer(raw, f"u{imgui.INDEX_SIZE}").astype(np.intp)
            for command in commands.commands:
                indices[command.idx_offset : command.idx_offset + command.elem_count] += command.vtx_offset
            self._vertices.orphan(len(indices) * imgui.VERTEX_SIZE)
            self._vertices.write(vertices[indices].tobytes())
            for command in commands.commands:
                left, top, right, bottom = map(round, command.clip_rect)
                if command.elem_count and right > left and bottom > top:
                    screen.scissor = left, height - bottom, right - left, bottom - top
                    self._textures[command.tex_ref.get_tex_id()].use(0)
                    self._array.render(vertices=command.elem_count, first=command.idx_offset)
        screen.scissor = (0, 0, *size)

    def release(self) -> None:
        self._array.release()
        self._vertices.release()
        self._program.release()
        for texture in self._textures.values():
            texture.release()

    def _update(self, wanted: imgui.TextureData) -> None:
        if wanted.status == imgui.TextureStatus.WANT_CREATE:
            texture = self._context.texture((wanted.width, wanted.height), 4)
            self._textures[texture.glo] = texture
            wanted.set_tex_id(texture.glo)
        if wanted.status in (imgui.TextureStatus.WANT_CREATE, imgui.TextureStatus.WANT_UPDATES):
            self._textures[wanted.get_tex_id()].write(bytes(wanted.get_pixels()))
            wanted.set_status(imgui.TextureStatus.OK)
        elif wanted.status == imgui.TextureStatus.WANT_DESTROY and wanted.unused_frames > 0:
            self._textures.pop(wanted.get_tex_id()).release()
            wanted.set_tex_id(0)
            wanted.set_status(imgui.TextureStatus.DESTROYED)
