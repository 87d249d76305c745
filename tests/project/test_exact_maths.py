"""No code that can reach a game's state uses maths that differs between platforms. See docs/exact-results.md."""

import ast
import importlib
import re

import pytest

from tests.kit import ROOT
from tests.manual import PAGES, examples

PACKAGES = ("nodes", "reactor", "render", "physics", "exactmath", "pytest_reactor", "demos")
ONLY_SEEN_OR_HEARD = (
    "nodes/core/tweens/easing.py::_cos",  # for the renderer's arrays, as is the next
    "nodes/core/tweens/easing.py::_chords",
    "nodes/crowds/looks.py::_headings",
    "nodes/drawing/physics_debug.py",
    "nodes/editor/",
    "nodes/inspector/handles.py",
    "nodes/inspector/outlines.py",
    "nodes/particles/birth_log.py",  # particles with no collider, as are the next two
    "nodes/particles/emitter_settings.py::_rough_sines_and_cosines",
    "nodes/particles/gpu_particles.py",
    "reactor/audio/effects.py",
    "reactor/audio/mixing/",
    "render/effects.py",
    "render/images.py::with_normals",
    "render/instance_buffer.py",
    "render/lighting/",
    "render/particles.py",
    "render/particles_pool.py",
    "render/text/brush.py::raster_for",
    "render/text/glyph_quads.py",
    "render/tree/",
)
NOT_ARITHMETIC = (
    "demos/flappy/learning.py",  # a player, whose choices reach the game as input
    "reactor/randomness.py::",  # which extends `random.Random`
    "reactor/saves/codecs/numeric.py",  # which stores complex numbers and glm's types
    "reactor/time/trio_internals.py",  # which stands in for trio's generator
)

FUNCTIONS = r"(arc|a)?(sin|cos|tan)h?|(arc|a)tan2|exp(2|m1)?|log(1p|2|10)?|pow|cbrt"
INEXACT = re.compile(
    rf"""math\.({FUNCTIONS}|erfc?|l?gamma|fma|sumprod)
    | numpy\.({FUNCTIONS}|(float_)?power|hypot|angle|sinc|v?dot|inner|matmul|einsum|tensordot|convolve|interp|polyval
        |geomspace|logspace|complex\w*|linalg|fft|random)
    | pyglm\.glm\.(?![bdiu]?vec\d$)\w+
    | (cmath|statistics|random)\.\w+
    | complex | pow""",
    re.VERBOSE,
)


def imported_names(tree):
    names = {"complex": "complex", "pow": "pow"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.FunctionDef) and node.name == "pow":
            names["pow"] = ""
    return names


def full_name(node, names):
    if isinstance(node, ast.Attribute):
        return f"{full_name(node.value, names)}.{node.attr}"
    return names.get(node.id, "") if isinstance(node, ast.Name) else ""


def is_whole(node, module):
    """Whether it is an integer, written out or as a constant of the module."""
    if isinstance(node, ast.Name) and node.id.isupper():
        return type(getattr(importlib.import_module(module), node.id, None)) is int
    return isinstance(node, ast.Constant) and type(node.value) is int


def is_inexact(node, names, module):
    if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Pow):
        left, right = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
        if getattr(left, "value", None) == 2:  # every library gets the powers of two right
            return not is_whole(getattr(right, "operand", right), module)
        return not (is_whole(left, module) and is_whole(right, module))
    if isinstance(node, ast.Constant):
        return isinstance(node.value, complex)
    return isinstance(getattr(node, "op", None), ast.MatMult) or bool(INEXACT.fullmatch(full_name(node, names)))


def inexact_uses(source, module=""):
    """The name of the outermost function or class round each use, its line and its text."""
    tree = ast.parse(source)
    names = imported_names(tree)
    return [
        (getattr(statement, "name", ""), node.lineno, ast.unparse(node))
        for statement in tree.body
        for node in ast.walk(statement)
        if is_inexact(node, names, module)
    ]


def test_only_what_is_drawn_or_mixed_uses_inexact_maths():
    uses = [
        f"{path.relative_to(ROOT).as_posix()}::{scope}:{line} {text}"
        for package in PACKAGES
        for path in (ROOT / package).rglob("*.py")
        for module in [".".join(path.relative_to(ROOT).with_suffix("").parts)]
        for scope, line, text in inexact_uses(path.read_text("utf-8"), module)
    ]
    exempt = ONLY_SEEN_OR_HEARD + NOT_ARITHMETIC
    assert [use for use in uses if not use.startswith(exempt)] == []
    assert [place for place in exempt if not any(use.startswith(place) for use in uses)] == []


def test_the_manuals_examples_use_no_inexact_maths():
    uses = [
        f"{page.name}: {text}"
        for page in PAGES
        for example in examples(page)
        for _, _, text in inexact_uses(f"import math, numpy as np\n{example}")
    ]
    assert uses == []


@pytest.mark.parametrize(
    "source",
    [
        "import math; math.sin(x)",
        "from math import atan2 as bearing; bearing(y, x)",
        "import numpy as np; np.linalg.norm(x)",
        "import random; random.gauss(0, 1)",
        "from pyglm import glm; glm.length(x)",
        "from pyglm.glm import dmat2; dmat2()",
        *("x**2", "2**x", "10**-3", "0.5**3", "x **= 2", "pow(x, y)", "a @ b", "a * 1j", "abs(complex(x, y))"),
    ],
)
def test_the_search_finds_each_kind(source):
    assert len(inexact_uses(source)) == 1
