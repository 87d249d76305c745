"""Checking a game's shaders as a browser would, with glslang, Khronos's reference compiler."""

import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from reactor.cli.packing.web.shader_texts import MATERIAL, PROGRAM, Piece, ShaderFinder, ShaderText
from reactor.errors import ReactorError
from render.glsl import DESKTOP_HEADER, WEB_HEADER
from render.shader_sources import Shader, first_complaint, load_shader, numbered, sources_of

_SUFFIXES = {".glsl", ".vert", ".frag"}
_HINTS = {
    r"wrong operand types|cannot convert|no matching overloaded": (
        "A browser never turns an int into a float by itself: write 2.0 for 2, and float(i) for i."
    ),
    r"cannot initialize this type of qualifier": (
        "In a browser a uniform's initial value has to be plain numbers. Give any other in Material(..., name=value)."
    ),
    r"non-constant global initializer": "Work the value out inside a function.",
}
_INSTALL = (
    "Install glslang to have them checked: `apt install glslang-tools`, `brew install glslang`, "
    "`conda install -c conda-forge glslang`, or on Windows the Vulkan SDK."
)


def check_shaders(files: Iterable[Path]) -> list[str]:
    """Raise `ReactorError` for the shaders in a game's files that a browser would refuse. Return any warnings."""
    texts = list(_shaders_in(sorted(files)))
    if not texts:
        return []
    if (compiler := shutil.which("glslangValidator") or shutil.which("glslang")) is None:
        return [f"The game has shaders, and a browser refuses some that a desktop takes. {_INSTALL}"]
    refusals, doubts = [], []
    for text in texts:
        is_known = all(piece.text is not None for piece in text.pieces)
        # What is filled in as the game runs is mostly a number, and a fault is certain if either kind gives it.
        codes = [text.filled(number) for number in (("",) if is_known else ("1.0", "1"))]
        faults = [_fault(compiler, code, WEB_HEADER) for code in codes]
        if None in faults or (fault := faults[0]) is None:
            if not is_known:
                file, line = text.place_of(0)
                doubts.append(f"{file}, line {line}: this shader is finished as the game runs, so try it in a browser.")
        elif len(set(faults)) == 1 and (
            (text.is_whole and is_known) or any(_fault(compiler, code, DESKTOP_HEADER) is None for code in codes)
        ):
            refusals.append(_described(text, *fault))
        else:
            doubts.append(f"This may be only a part of a shader, so try it in a browser. {_described(text, *fault)}")
    if refusals:
        count = "this shader" if len(refusals) == 1 else f"these {len(refusals)} shaders"
        raise ReactorError("\n".join([f"a browser would refuse {count}.", *refusals]))
    return doubts


def _shaders_in(files: list[Path]) -> Iterator[ShaderText]:
    finder = ShaderFinder(path for path in files if path.suffix.lower() == ".py")
    yield from finder.find()
    for path in files:
        is_whole = path.name in finder.material_files
        if is_whole or path.suffix.lower() in _SUFFIXES:
            try:
                code = load_shader(path).source
            except ValueError as error:
                raise ReactorError(f'cannot read the shader "{path}": {error}') from None
            if MATERIAL.search(code) or PROGRAM.search(code):
                yield ShaderText((Piece(code, path, 1, spans_lines=True),), is_whole)


def _fault(compiler: str, code: str, header: str) -> tuple[int, str] | None:
    """The index of the first line that does not compile after this header, and the cause."""
    shader = Shader(code, "")
    if MATERIAL.search(shader.code):
        stage, source = "frag", sources_of("quads", (), shader).fragment
    else:
        version = re.search(r"^[ \t]*#[ \t]*version[ \t]+(?!300[ \t]+es)", code, re.MULTILINE)
        if version and header == WEB_HEADER:
            cause = "a browser has no such version. Put render.glsl_header(context) in place of this line."
            return code.count("\n", 0, version.start()), cause
        stage, source = "vert" if "gl_Position" in shader.code else "frag", numbered(shader.code)
    command = [compiler, "--stdin", "-S", stage]
    run = subprocess.run(command, input=(header + source).encode(), capture_output=True, check=False)
    log = (run.stdout + run.stderr).decode(errors="replace")
    if header == WEB_HEADER:  # WebGL makes an error of this
        log = re.sub(r"WARNING(?=.*consecutive underscores)", "ERROR", log)
    return first_complaint(log) or (None if run.returncode == 0 else (0, log.strip()))


def _described(text: ShaderText, index: int, cause: str) -> str:
    lines = text.filled("...").split("\n")
    index = min(index, len(lines) - 1)
    file, line = text.place_of(index)
    cause = re.sub(r"' (?:(?:temp|global|in|const|uniform|highp) )+", "'", cause)  # the qualifiers of a type
    hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, cause)]
    return "\n    ".join([f"{file}, line {line}: {' '.join(cause.split())}", lines[index].strip(), *hints])
