"""What differs between the two dialects that shaders are compiled in: GLSL 3.30, and WebGL 2's GLSL ES 3.00."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import moderngl

HIGH_PRECISION = "precision highp float; precision highp int;\n"
DESKTOP_HEADER = "#version 330 core\n"
WEB_HEADER = f"#version 300 es\nprecision highp sampler2D; precision highp sampler2DArray; {HIGH_PRECISION}"

UNIFORM = re.compile(
    r"\buniform(?P<type>\s+(?:(?:lowp|mediump|highp)\s+)?(?P<kind>float|u?int|bool|[iub]?vec[234])\s+)(?P<list>[^;{]*);"
)
"""Finds the declarations of scalars and vectors."""
_LITERAL = re.compile(r"\s*(?:(true|false)|([-+]?(?!0\d+\b(?!\.))(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[fFuU]?)\s*")


def is_webgl(context: "moderngl.Context") -> bool:
    return bool(context.info["GL_VERSION"].startswith("OpenGL ES"))


def glsl_header(context: "moderngl.Context") -> str:
    """The lines that every shader for this context begins with."""
    return WEB_HEADER if is_webgl(context) else DESKTOP_HEADER


def size_of(kind: str) -> int:
    """How many numbers a scalar or a vector has."""
    return int(kind[-1]) if "vec" in kind else 1


def variables(declaration: re.Match[str]) -> list[str]:
    """The text of each variable of a match of `UNIFORM`, with any initial value."""
    return re.split(r",(?![^(]*\))", declaration["list"])


def plain_variable(text: str, kind: str, code: str) -> tuple[str, tuple[float, ...]] | None:
    """A uniform's name and initial value, unless it is an array, is declared twice, or that is not plain numbers."""
    found = re.fullmatch(rf"\s*(\w+)\s*(?:=\s*(?:{kind}\s*\((.*)\)|([^(]*)))?\s*", text, re.DOTALL)
    if found is None or len(re.findall(rf"\buniform\b[^;]*\b{found[1]}\b", code)) > 1:
        return None
    size, numbers = size_of(kind), []
    for part in (found[2] or found[3] or "0").split(","):
        if (literal := _LITERAL.fullmatch(part)) is None:
            return None
        numbers.append(float(literal[2] or literal[1] == "true"))
    return (found[1], tuple(numbers * size)[:size]) if len(numbers) in (1, size) else None


def without_initial_values(code: str) -> tuple[str, dict[str, Any]]:
    """Take the plain initial values, which GLSL ES forbids, out of the uniforms' declarations. Lines stay in place."""
    values: dict[str, Any] = {}

    def bare(text: str, kind: str) -> str:
        if "=" not in text or (variable := plain_variable(text, kind, code)) is None:
            return text
        name, numbers = variable
        convert = float if kind.startswith(("float", "vec")) else bool if kind.startswith("b") else int
        values[name] = tuple(map(convert, numbers)) if len(numbers) > 1 else convert(numbers[0])
        return name + "\n" * text.count("\n")

    def declare(found: re.Match[str]) -> str:
        return f"uniform{found['type']}{','.join(bare(text, found['kind']) for text in variables(found))};"

    return UNIFORM.sub(declare, code), values
