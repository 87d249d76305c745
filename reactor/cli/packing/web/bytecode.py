"""A program for Python of Pyodide's version: `bytecode.py JOB FOLDER` compiles the sources that a JSON file lists.

It writes `NAME.pyc` for each, and `imports.json`, which has what each module imports at once and what in its functions.
"""

import ast
import importlib.util
import json
import marshal
import sys
from collections.abc import Iterator
from pathlib import Path

IMPORTS = "imports.json"
_DOCSTRINGS_ARE_READ = ("_pyodide/", *(f"numpy/_core/{name}.py" for name in ("fromnumeric", "multiarray", "numeric")))
"""Pyodide reads its own, and `numpy.ma`, which `numpy.median` imports, checks those of the functions that it wraps."""


def main(job: Path, folder: Path) -> None:
    settings, imports = json.loads(job.read_bytes()), {}
    for place, source in settings["sources"].items():
        tree = ast.parse(Path(source).read_bytes(), place)
        found = list(_imports(tree, place.rpartition("/")[0].replace("/", "."), False))
        imports[place] = [sorted({name for name, is_late in found if is_late == late}) for late in (False, True)]
        if not settings["keep_docstrings"] and not place.startswith(_DOCSTRINGS_ARE_READ):
            _drop_docstrings(tree)
        code = compile(tree, f"{settings['root']}/{place}", "exec", dont_inherit=True)
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{place}c").write_bytes(importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
    (folder / IMPORTS).write_text(json.dumps(imports))


def _imports(node: ast.AST, package: str, is_late: bool) -> Iterator[tuple[str, bool]]:
    """`from a import b` gives `a` and `a.b`. What only a type checker or a module's own command imports is left out."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, is_late) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        home = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        yield from ((name, is_late) for name in (home, *(f"{home}.{alias.name}" for alias in node.names)))
    elif not isinstance(node, ast.expr):
        is_dead = isinstance(node, ast.If) and ast.unparse(node.test).removeprefix("typing.") in _NEVER_TRUE
        for child in node.orelse if is_dead and isinstance(node, ast.If) else ast.iter_child_nodes(node):
            yield from _imports(child, package, is_late or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))


_NEVER_TRUE = ("TYPE_CHECKING", "__name__ == '__main__'")


def _drop_docstrings(node: ast.AST) -> None:
    """Empty each docstring. Python's own way, -OO, also drops assertions, and leaves None where code may add text."""
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) and node.body:
        match node.body[0]:
            case ast.Expr(ast.Constant(str()) as text):
                text.value = ""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            _drop_docstrings(child)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
