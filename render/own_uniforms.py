"""Turning a material's uniforms into inputs that each quad has for itself, as Godot's instance uniforms are."""

import re
from typing import NamedTuple

from render.glsl import UNIFORM, plain_variable, size_of, variables
from render.tree.uniforms import OWN_FLOATS

FIRST_LOCATION = 8
"""Of the vertex shader's inputs that hold the values, four to each."""


class OwnUniform(NamedTuple):
    first: int
    """Its place among a quad's own numbers."""
    default: tuple[float, ...]


class OwnUniforms:
    """The floats and vectors of a material's code, as far as they fit into `OWN_FLOATS` numbers."""

    def __init__(self, code: str) -> None:
        self.by_name: dict[str, OwnUniform] = {}
        self.floats = 0
        self.fragment = UNIFORM.sub(lambda found: self._as_input(found, code), code)
        """The code with those uniforms as inputs. Lines stay in place."""

    @property
    def columns(self) -> int:
        """How many inputs of the vertex shader they take."""
        return (self.floats + 3) // 4

    def vertex(self) -> str:
        """The end of the vertex shader, which passes the values on."""
        lines = [f"layout(location = {FIRST_LOCATION + n}) in vec4 r_own{n};" for n in range(self.columns)]
        copies = []
        for name, (first, default) in self.by_name.items():
            kind = f"vec{len(default)}" if len(default) > 1 else "float"
            parts = ", ".join(f"r_own{at // 4}[{at % 4}]" for at in range(first, first + len(default)))
            lines.append(f"flat out {kind} {name};")
            copies.append(f"{name} = {kind}({parts});")
        return "\n".join([*lines, "void r_pass_on_uniforms() {", *copies, "}\n"])

    def _as_input(self, declaration: re.Match[str], code: str) -> str:
        """A declaration stays as it is if it has an array or a value that is not plain numbers, or an alternative."""
        kind = declaration["kind"]
        if not kind.startswith(("float", "vec")):
            return declaration[0]
        size = size_of(kind)
        found: dict[str, OwnUniform] = {}
        for text in variables(declaration):
            if (variable := plain_variable(text, kind, code)) is None:
                return declaration[0]
            found[variable[0]] = OwnUniform(self.floats + size * len(found), variable[1])
        if self.floats + size * len(found) > OWN_FLOATS:
            return declaration[0]
        self.by_name |= found
        self.floats += size * len(found)
        return f"flat in{declaration['type']}{', '.join(found)};" + "\n" * declaration["list"].count("\n")
