"""Shader programs: put together from parts, compiled once, and with errors at the user's own file and line."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from render import figures
from render.own_uniforms import OwnUniforms
from render.tree import layout
from render.view import ROUNDING_BIAS

if TYPE_CHECKING:
    import moderngl

LONGEST_SHADER = 2**20
_USERS_FIRST_LINE = 1_000_001
"""Drivers write a line's number in different ways, but each writes the number."""
LIGHT_RANGE = 8.0
"""The most light that a pixel can get, where 1 shows a colour as it is."""
_CONSTANTS = {
    "LIGHT_RANGE": LIGHT_RANGE,
    "ROUNDING_BIAS": ROUNDING_BIAS,
    **{name: getattr(figures, name) for name in ("BOX", "TRIANGLE", "ELLIPSE", "FRINGE", "MARGIN")},
    **{name: getattr(layout, name) for name in ("NEAREST", "MIPMAP", "MARK_STEP")},
}
_SWITCHES = ("FIGURES", "FIRST_PASS", "FLASH", "LIT", "NORMALS", "ONLY_BOXES", "REPEATS", "SECOND_PASS", "SURFACE")
"""What main.frag.glsl tests for, after a material's code."""
_VERTEX_NAMES = re.compile(r"^(?:layout\(.*\) in )?\w+ (\w+)[;(]", re.MULTILINE)
"""Finds the inputs and the functions of a vertex shader."""
_own_uniforms = functools.lru_cache(maxsize=256)(OwnUniforms)  # each material with inline code has a `Shader`


class ShaderError(Exception):
    """A material's GLSL does not compile, or does not fit its uniforms."""


@dataclass(frozen=True)
class Shader:
    """GLSL that defines `vec4 shade(vec4 color, vec2 uv)`. It starts at `first_line` of `file`."""

    source: str
    file: str
    first_line: int = 1

    @functools.cached_property
    def code(self) -> str:
        """The source without comments, whose letters a driver may refuse, or `#version`. Lines stay in place."""
        blank = r"//[^\n]*|/\*.*?\*/|#[ \t]*version[^\n]*"
        source = self.source.replace("\N{NO-BREAK SPACE}", " ")  # as in code that is pasted from a web page
        return re.sub(blank, lambda found: " " + "\n" * found[0].count("\n"), source, flags=re.DOTALL)

    @functools.cached_property
    def uniforms(self) -> dict[str, str]:
        """The GLSL type of each declared uniform, with an array's length in brackets after it."""
        declared = re.findall(r"\buniform\s+(?:(?:lowp|mediump|highp)\s+)?(\w+)\s*(\[[^\]]*\])?([^;{]*);", self.code)
        return {
            name: kind + (f"[{self._array_length((many or own)[1:-1].strip())}]" if many or own else "")
            for kind, many, names in declared
            for name, own in re.findall(
                r"(?:^|,)\s*(\w+)\s*(\[[^\]]*\])?", re.sub(r"\(.*?\)(?=\s*(,|$))", "", names, flags=re.DOTALL)
            )
        }

    @functools.cached_property
    def own_uniforms(self) -> OwnUniforms:
        return _own_uniforms(self.code)

    def _array_length(self, length: str) -> str:
        """The number that a constant or a macro plainly stands for."""
        found = re.search(rf"(?:#\s*define|\bconst\s+int)\s+{re.escape(length)}[\s=]+(\d+)\s*?(?:;|\n)", self.code)
        return found[1] if found else length


class Shading(Protocol):
    """A shader, and the values of its uniforms: numbers, sequences of them, images and surfaces."""

    def _shading(self) -> tuple[Shader, Mapping[str, Any]]: ...


def load_shader(path: Path) -> Shader:
    if path.stat().st_size > LONGEST_SHADER:
        raise ValueError(f"it is larger than the limit of {LONGEST_SHADER // 2**20} MiB")
    return Shader(path.read_text("utf-8-sig"), str(path))


@functools.cache
def builtin(name: str) -> str:
    """The text of one of the engine's shaders. Some drivers refuse other letters than ASCII, even in a comment."""
    return resources.files("render").joinpath("shaders", f"{name}.glsl").read_text("ascii")


class Program:
    """A compiled program. It remembers the values of its uniforms, and sends only those that change."""

    def __init__(self, context: "moderngl.Context", vertex: str, fragment: str) -> None:
        self.gl = gl = context.program(vertex_shader=vertex, fragment_shader=fragment)
        self.array: Any = context.vertex_array(gl, [])
        """The vertex array, whose buffers each caller binds."""
        self.bound: object = None
        """What the array was last bound to, for a caller that wants to skip binding it again."""
        self.uniforms: dict[str, Any] = {name: gl[name] for name in gl}
        self._indexed: Any = None
        self._values: dict[str, Any] = {}
        self._defaults: dict[str, Any] = {}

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
                self._defaults[name] = self.uniforms[name].value
        for name, value in (self._defaults | dict(values)).items():
            try:
                self[name] = self._resized(name, value) if isinstance(value, list) else value
            except Exception:  # moderngl raises whatever `struct` or an index does
                raise ShaderError(f'{shader.file}: {value!r} does not fit the uniform "{name}"') from None

    def _resized(self, name: str, items: list[Any]) -> Any:
        """Fit values to a uniform array, of which a driver drops the end that is not read. Missing values are 0."""
        if name not in self.uniforms:
            return items
        uniform = self.uniforms[name]
        zero = 0 if uniform.dimension == 1 else (0,) * uniform.dimension
        items = items[: uniform.array_length] + [zero] * (uniform.array_length - len(items))
        return items if len(items) > 1 else items[0]


class ProgramCache:
    def __init__(self, context: "moderngl.Context") -> None:
        self._context = context
        self._made: dict[tuple[str, tuple[str, ...], Shader | None], Program] = {}

    def get(self, vertex: str, defines: tuple[str, ...], shader: Shader | None = None) -> Program:
        """The vertex shader `shaders/<vertex>.vert.glsl`, with the fragment shader and any material's code."""
        key = (vertex, defines, shader)
        if key not in self._made:
            self._made[key] = self._compile(*key)
        return self._made[key]

    def standalone(self, name: str, defines: tuple[str, ...] = (), library: str | None = None) -> Program:
        """`shaders/<name>.glsl`, which has both stages and tells them apart by `VERTEX`.

        `library` names a shader whose functions the fragment stage calls.
        """
        key = (f"{name}.glsl", defines, None)
        if key not in self._made:
            head = "".join(f"#define {each}\n" for each in (*defines, f"LIGHT_RANGE {LIGHT_RANGE}"))
            stages = "#define VERTEX\n", builtin(library) if library else ""
            vertex, fragment = (f"#version 330 core\n{head}{own}{builtin(name)}" for own in stages)
            self._made[key] = Program(self._context, vertex, fragment)
        return self._made[key]

    def release(self) -> None:
        for program in self._made.values():
            program.release()
        self._made.clear()

    def _compile(self, vertex: str, defines: tuple[str, ...], shader: Shader | None) -> Program:
        import moderngl

        macros: dict[str, object] = dict.fromkeys((*defines, *(["MATERIAL"] if shader else [])), "")
        macros |= {name: float(value) for name, value in _CONSTANTS.items()}
        macros["COLOUR"] = "smooth" if "SMOOTH" in defines else "flat"
        defined = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        head, own = f"#version 330 core\n{defined}", ""
        first_stage = builtin("prelude.vert") + builtin(f"{vertex}.vert")
        if shader is not None:  # the engine's names are free again for the user's code, and back after it
            freed = "".join(f"#undef {name}\n" for name in dict.fromkeys((*macros, *_SWITCHES)))
            for name in shader.uniforms.keys() & _VERTEX_NAMES.findall(first_stage):
                first_stage = re.sub(rf"\b{name}\b", f"r_{name}_", first_stage)
            code = shader.code
            if "OWN_UNIFORMS" in defines:
                code, first_stage = shader.own_uniforms.fragment, first_stage + freed + shader.own_uniforms.vertex()
            own = f"{freed}#line {_USERS_FIRST_LINE}\n{code}\n{freed}{defined}"
        fragment = head + builtin("paint.frag") + builtin("unions.frag") + own + builtin("main.frag")
        try:
            return Program(self._context, head + first_stage, fragment)
        except moderngl.Error as error:
            if shader is None:
                raise
            raise ShaderError(_error_in_users_terms(shader, str(error))) from None


def _error_in_users_terms(shader: Shader, log: str) -> str:
    """The driver's first complaint, in terms of the user's file."""
    lines = shader.source.splitlines() or [""]
    for complaint in log.splitlines():
        found = re.search(r"\b(1\d{6})\b\)?(?:\(\d+\))?\s*:?\s*(.*)", complaint)
        if found and "warning" not in complaint.lower():
            index = int(found[1]) - _USERS_FIRST_LINE
            hint = (
                "" if index < len(lines) else "\nCheck its braces, and that it has `vec4 shade(vec4 color, vec2 uv)`."
            )
            index = max(0, min(index, len(lines) - 1))
            return f"{shader.file}, line {shader.first_line + index}: {found[2]}\n    {lines[index].strip()}{hint}"
    return f"{shader.file} does not compile:\n{log.strip()}"
