"""The text of shader programs: put together from parts, and with errors at the user's own file and line."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from render import figures
from render.glsl import HIGH_PRECISION, without_initial_values
from render.own_uniforms import OwnUniforms
from render.tree import layout
from render.view import ROUNDING_BIAS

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

    names_its_place = True  # so its report leaves out the engine's frames, as a `SyntaxError`'s does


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

    def gives_value(self, uniform: str) -> bool:
        """Whether the code gives a uniform an initial value."""
        return re.search(rf"\buniform\b[^;]*\b{uniform}\s*(\[[^\]]*\]\s*)?=", self.code) is not None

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


class Sources(NamedTuple):
    """The two stages of a program, without their header."""

    vertex: str
    fragment: str
    initial_values: Mapping[str, Any]
    """Of the uniforms, to be set once the program is linked."""


def sources_of(vertex: str, defines: tuple[str, ...], shader: Shader | None = None) -> Sources:
    """The vertex shader `shaders/<vertex>.vert.glsl`, with the fragment shader and any material's code."""
    macros: dict[str, object] = dict.fromkeys((*defines, *(["MATERIAL"] if shader else [])), "")
    macros |= {name: float(value) for name, value in _CONSTANTS.items()}
    macros["COLOUR"] = "smooth" if "SMOOTH" in defines else "flat"
    defined = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    first_stage, own = builtin("prelude.vert") + builtin(f"{vertex}.vert"), ""
    initial_values: dict[str, Any] = {}
    if shader is not None:  # the engine's names are free again for the user's code, and back after it
        freed = "".join(f"#undef {name}\n" for name in dict.fromkeys((*macros, *_SWITCHES)))
        for name in shader.uniforms.keys() & _VERTEX_NAMES.findall(first_stage):
            first_stage = re.sub(rf"\b{name}\b", f"r_{name}_", first_stage)
        code = shader.code
        if "OWN_UNIFORMS" in defines:
            code, first_stage = shader.own_uniforms.fragment, first_stage + freed + shader.own_uniforms.vertex()
        code, initial_values = without_initial_values(code)
        own = f"{freed}{numbered(code)}{freed}{defined}{HIGH_PRECISION}"
    fragment = builtin("paint.frag") + builtin("unions.frag") + own + builtin("main.frag")
    return Sources(defined + first_stage, defined + fragment, initial_values)


def standalone_sources(name: str, defines: tuple[str, ...], library: str | None) -> Sources:
    """`shaders/<name>.glsl`, which has both stages and tells them apart by `VERTEX`.

    `library` names a shader whose functions the fragment stage calls.
    """
    head = "".join(f"#define {each}\n" for each in (*defines, f"LIGHT_RANGE {LIGHT_RANGE}"))
    stages = "#define VERTEX\n", builtin(library) if library else ""
    vertex, fragment = (head + own + builtin(name) for own in stages)
    return Sources(vertex, fragment, {})


def numbered(code: str) -> str:
    """A user's code, with its lines numbered as `first_complaint` expects."""
    return f"#line {_USERS_FIRST_LINE}\n{code}\n"


def first_complaint(log: str) -> tuple[int, str] | None:
    """A compiler's first error in or after the user's code: the index of its line there, and its text."""
    for complaint in log.splitlines():
        found = re.search(r"\b(1\d{6})\b\)?(?:\(\d+\))?\s*:?\s*(.*)", complaint)
        if found and "warning" not in complaint.lower():
            return int(found[1]) - _USERS_FIRST_LINE, found[2].strip()
    return None


def error_in_users_terms(shader: Shader, log: str) -> str:
    """The driver's first complaint, in terms of the user's file."""
    if (complaint := first_complaint(log)) is None:
        return f"{shader.file} does not compile:\n{log.strip()}"
    (index, cause), lines = complaint, shader.source.splitlines() or [""]
    hint = "" if index < len(lines) else "\nCheck its braces, and that it has `vec4 shade(vec4 color, vec2 uv)`."
    index = max(0, min(index, len(lines) - 1))
    return f"{shader.file}, line {shader.first_line + index}: {cause}\n    {lines[index].strip()}{hint}"
