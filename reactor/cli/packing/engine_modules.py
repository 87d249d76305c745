"""The engine's modules and what each imports, read from their sources, which lie beside the compiled ones too."""

import ast
import functools
import importlib.util
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES


@dataclass
class EngineModule:
    source: Path
    imports: set[str] = field(default_factory=set)
    """All that it can import, in functions too. `from a import b` gives `a` and `a.b`."""
    held: set[str] = field(default_factory=set)
    """What it has a name for. Of a module among these, it can ask for any attribute."""
    lazy_exports: dict[str, str] = field(default_factory=dict)
    """The names that a package imports only once they are asked for, each with its module."""


@functools.cache
def engine_sources() -> dict[str, Path]:
    paths = (path for package in ENGINE_PACKAGES for path in sorted((ENGINE_FOLDER / package).rglob("*.py")))
    return {module_name(path.relative_to(ENGINE_FOLDER).as_posix()): path for path in paths}


def module_name(place: str) -> str:
    """The dotted name of a module's source or binary, or of any other file as if it were one."""
    folder, _, name = place.rpartition("/")
    return ".".join(filter(None, [*folder.split("/"), name.partition(".")[0]])).removesuffix(".__init__")


@functools.cache
def engine_module(name: str) -> EngineModule:
    module = EngineModule(engine_sources()[name])
    is_package = module.source.name == "__init__.py"
    for statement, is_for_types in _imports(ast.parse(module.source.read_bytes()), False):
        names, homes = [alias.name for alias in statement.names], []
        if isinstance(statement, ast.ImportFrom):
            package = name if is_package else name.rpartition(".")[0]
            home = importlib.util.resolve_name("." * statement.level + (statement.module or ""), package)
            if is_for_types and is_package:
                module.lazy_exports |= dict.fromkeys(names, home)
            names, homes = [f"{home}.{each}" for each in names], [home]
        if not is_for_types:
            module.imports.update(names, homes)
            module.held.update(names)
    return module


def _imports(node: ast.AST, is_for_types: bool) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    """Each import, and whether it is under `if TYPE_CHECKING:`."""
    guarded = node.body if isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING" else []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import | ast.ImportFrom):
            yield child, is_for_types or child in guarded
        elif not isinstance(child, ast.expr):
            yield from _imports(child, is_for_types or child in guarded)
