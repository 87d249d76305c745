"""Shader programs, which are compiled once and remember their uniforms."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from render.glsl import glsl_header
from render.shader_sources import Shader, ShaderError, Sources, error_in_users_terms, sources_of, standalone_sources

if TYPE_CHECKING:
    import moderngl

_ALWAYS = ("FLASH", "TRANSPOSED_TOO")
_HARMLESS = {
    "quads": (*_ALWAYS, "NEAREST_TOO", "FIGURES", "MIPMAPS"),
    "mesh": (*_ALWAYS, "NEAREST_TOO"),
    "particles": (*_ALWAYS, "NEAREST_TOO"),
    "pattern": _ALWAYS,
}
"""For each vertex shader, the branches that change no pixel of a draw call that has no need of them."""
_COMMON = (
    ("quads", ()),
    ("quads", ("UNIONS", "FIRST_PASS")),
    ("quads", ("UNIONS", "SECOND_PASS")),
    ("quads", ("UNIONS", "SECOND_PASS", "STROKES")),
    ("particles", ()),
    ("surface", ("SURFACE",)),
)


class Program:
    """A compiled program. It remembers the values of its uniforms, and sends only those that change."""

    def __init__(self, context: "moderngl.Context", sources: Sources) -> None:
        header = glsl_header(context)
        self.gl = gl = context.program(vertex_shader=header + sources.vertex, fragment_shader=header + sources.fragment)
        self.array: Any = context.vertex_array(gl, [])
        """The vertex array, whose buffers each caller binds."""
        self.bound: object = None
        """What the array was last bound to, for a caller that wants to skip binding it again."""
        self.uniforms: dict[str, Any] = {name: gl[name] for name in gl}
        self._indexed: Any = None
        self._values: dict[str, Any] = {}
        self._defaults: dict[str, Any] = {}
        for name, value in sources.initial_values.items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        """A uniform that the driver has dropped as unused is ignored."""
        if name in self.uniforms and self._values.get(name) != value:
            self.uniforms[name].value = self._values[name] = value

    def indexed(self, indices: "moderngl.Buffer") -> Any:
        """A second vertex array, which draws by 32-bit indices. It keeps the buffer that it is first given."""
        if self._indexed is None:
            self._indexed = self.gl.ctx.vertex_array(self.gl, [], indices)
        return self._indexed

    def release(self) -> None:
        for each in (self.array, self._indexed, self.gl):
            if each is not None:
                each.release()

    def set_own(self, shader: Shader, values: Mapping[str, Any]) -> None:
        """Set a material's uniforms, and put back the shader's own values of those that another material had set."""
        for name in values.keys() - self._defaults.keys():
            if name in self.uniforms:
                self._defaults[name] = self._initial_value(shader, name)
        for name, value in (self._defaults | dict(values)).items():
            try:
                self[name] = self._resized(name, value) if isinstance(value, list) else value
            except Exception:  # moderngl raises whatever `struct` or an index does
                raise ShaderError(f'{shader.file}: {value!r} does not fit the uniform "{name}"') from None

    def _initial_value(self, shader: Shader, name: str) -> Any:
        """GL is asked only for a value that the code works out, which only a desktop allows."""
        if name in self._values:
            return self._values[name]
        return self.uniforms[name].value if shader.gives_value(name) else []  # which `_resized` fills with zeros

    def _resized(self, name: str, items: list[Any]) -> Any:
        """Fit values to a uniform array, of which a driver drops the end that is not read. Missing values are 0."""
        if name not in self.uniforms:
            return items
        uniform = self.uniforms[name]
        zero = 0 if uniform.dimension == 1 else (0,) * uniform.dimension
        items = items[: uniform.array_length] + [zero] * (uniform.array_length - len(items))
        return items if len(items) > 1 else items[0]


class ProgramCache:
    """A software renderer pays for every branch, so each draw call gets a program with only those that it needs.

    A GPU does not, but its driver can take longer than a frame to compile. So there the programs are `general`: each
    has all the branches that it can have, and the common ones are compiled before the first frame.
    """

    def __init__(self, context: "moderngl.Context", *, general: bool) -> None:
        self._context, self._is_general = context, general
        self._made: dict[tuple[str, tuple[str, ...], Shader | None], Program] = {}
        for vertex, defines in _COMMON if general else ():
            self.get(vertex, defines)

    def get(self, vertex: str, defines: tuple[str, ...], shader: Shader | None = None) -> Program:
        """The program of `sources_of`."""
        key = (vertex, defines, shader)
        if key not in self._made:
            if self._is_general:
                defines = tuple(sorted({*defines, *_HARMLESS.get(vertex, ())} - {"ONLY_BOXES"}))
            own = (vertex, defines, shader)
            self._made[key] = self._made[own] = self._made.get(own) or self._compile(*own)
        return self._made[key]

    def standalone(self, name: str, defines: tuple[str, ...] = (), library: str | None = None) -> Program:
        """The program of `standalone_sources`."""
        key = (f"{name}.glsl", defines, None)
        if key not in self._made:
            self._made[key] = Program(self._context, standalone_sources(name, defines, library))
        return self._made[key]

    def release(self) -> None:
        for program in dict.fromkeys(self._made.values()):
            program.release()
        self._made.clear()

    def _compile(self, vertex: str, defines: tuple[str, ...], shader: Shader | None) -> Program:
        import moderngl

        try:
            return Program(self._context, sources_of(vertex, defines, shader))
        except moderngl.Error as error:
            if shader is None:
                raise
            raise ShaderError(error_in_users_terms(shader, str(error))) from None
