"""The modules and the files that a game's code and data name."""

import ast
import glob
import itertools
import json
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reactor.errors import ReactorError
from reactor.map_patterns import MapPattern
from reactor.spelling import normal

LINKING = {".json", ".tmj", ".tmx", ".tsj", ".tsx", ".tj", ".tx", ".toml", ".xml", ".world"}
"""Kinds of data that name other files."""
LARGEST_READ = 64 * 2**20
LONGEST_NAME = 240

_PATH_FUNCTIONS = {
    *("Path", "PurePath", "PurePosixPath", "joinpath"),
    *("open", "listdir", "scandir", "walk", "chdir", "abspath", "realpath", "normpath", "isdir", "isfile", "with_name"),
    *("path.join", "assets.find", "assets.load"),
}
"""The functions whose arguments are paths, by the last one or two words of their names."""
_QUOTED_FILE = re.compile(rf"""["']([^"'\n]{{1,{LONGEST_NAME}}}\.\w{{1,8}})["']""")


@dataclass
class References:
    modules: set[str] = field(default_factory=set)
    """The imported modules. The name of a relative import starts with its dots."""
    whole_modules: set[str] = field(default_factory=set)
    """The imported modules whose every name the code can reach, as after `import a.b` or `from a import *`."""
    words: set[str] = field(default_factory=set)
    """The names that the code imports, those of the attributes that it uses, and `exec` and `eval`."""
    texts: set[str] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)
    """Names that are partly computed, as globs: f"level{n}.txt" gives "level*.txt"."""
    paths: set[str] = field(default_factory=set)
    """Texts that the code uses as paths, joined where it joins them: `here / "data" / "maps"` gives "data/maps"."""
    path_variables: set[str] = field(default_factory=set)
    """The names of the variables and attributes that the code uses as paths."""
    constants: set[tuple[str, str]] = field(default_factory=set)
    """The names to which a module or a class assigns a text, each with its text."""
    opened: set[str] = field(default_factory=set)
    """How the paths begin that go straight to the system, as globs: `open(f"rooms/{name}")` gives "rooms/*"."""


def references_in(path: Path) -> References:
    found, suffix = References(), path.suffix.lower()
    if suffix == ".py":
        _read_code(path, found)
    elif suffix in LINKING and path.stat().st_size <= LARGEST_READ:
        text = path.read_text("utf-8", errors="replace").replace("\\/", "/")
        found.texts.update(_QUOTED_FILE.findall(text))
        if suffix == ".world":
            with suppress(ValueError, TypeError, LookupError, RecursionError):  # the game says what is wrong with it
                for entry in json.loads(path.read_bytes())["patterns"]:
                    found.texts.update(MapPattern(entry["regexp"]).matches_in(path.parent))
    found.texts, found.paths = _as_names(found.texts), _as_names(found.paths)
    found.constants = {(variable, name) for variable, text in found.constants for name in _as_names({text})}
    found.patterns = set(map(normal, filter(_may_be_a_name, found.patterns)))
    return found


def with_parents(module: str) -> list[str]:
    """`a` and then `a.b`, for `a.b`."""
    return list(itertools.accumulate(module.split("."), "{}.{}".format))


def _as_names(texts: set[str]) -> set[str]:
    return {normal(text).replace("\\", "/") for text in texts if _may_be_a_name(text)}


def _may_be_a_name(text: str) -> bool:
    return len(text.encode(errors="replace")) <= LONGEST_NAME and text.isprintable() and bool(text.strip("./\\* "))


def _read_code(path: Path, found: References) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError) as error:
        raise ReactorError(f'cannot pack "{path}": {error}. Mend it, or leave it out with --exclude.') from None
    joined: set[ast.AST] = set()  # the beginnings of longer paths, which come later in the walk
    for node in ast.walk(tree):
        if node not in joined and (parts := _path_parts(node, joined)) != [node]:
            _note_path(parts, found)
        if (opened := _opened_by(node)) is not None:
            found.opened.add(normal(_as_glob(_first_part(opened))))
        match node:
            case ast.Module(body=body) | ast.ClassDef(body=body):
                found.constants.update(constant for statement in body for constant in _constants(statement))
            case ast.Import(names=names):
                found.modules.update(alias.name for alias in names)
                found.whole_modules.update(name for alias in names for name in with_parents(alias.name))
            case ast.ImportFrom(module=module, names=names, level=level):
                dots, package = "." * level, [module] if module else []
                found.modules.add(dots + ".".join(package))
                found.modules.update(dots + ".".join([*package, alias.name]) for alias in names if alias.name != "*")
                found.words.update(alias.name for alias in names)
                if names[0].name == "*":
                    found.whole_modules.add(dots + ".".join(package))
            case ast.Attribute(attr=word):
                found.words.add(word)
            case ast.Name(id="exec" | "eval" as word):
                found.words.add(word)
            case ast.Name(id="__import__"):
                found.modules.add("importlib")
            case ast.Constant(value=str(text)):
                found.texts.add(text)
                if (pattern := re.sub(r"\{[^{}]*\}|%\d*[ds]|\*+", "*", text)) != text or "*" in text:
                    found.patterns.add(pattern)
            case ast.JoinedStr() | ast.BinOp(op=ast.Add()):
                found.patterns.add(pattern := re.sub(r"\*+", "*", _as_glob(node)))
                if "/" in pattern and " " not in pattern:  # a path, and not a label such as f"{name} {n}/{total}"
                    found.path_variables.update(filter(None, map(_variable, ast.walk(node))))


def _path_parts(node: ast.AST, joined: set[ast.AST]) -> list[ast.AST]:
    """The operands of a chain of `/` and of functions of paths, in order. Any other node is its own only part.

    The links of the chain are added to `joined`.
    """
    match node:
        case ast.BinOp(op=ast.Div(), left=left, right=right):
            operands = [left, right]
        case ast.Call(func=function, args=arguments) if _is_path_function(function):
            # `open` and the assets' methods take one path, and then a mode or a kind.
            count = 1 if _variable(function) in ("open", "find", "load") else None
            owner = [function.value] if isinstance(function, ast.Attribute) else []
            is_method_open = owner and _variable(function) == "open"  # as of a `Path`, which takes only a mode
            operands = [*owner, *([] if is_method_open else arguments[:count])]
        case _:
            return [node]
    joined.add(node)
    return [part for operand in operands for part in _path_parts(operand, joined)]


def _opened_by(node: ast.AST) -> ast.expr | None:
    """The path that a call of Python's own reads, as opposed to one of the engine's, which looks among the assets."""
    match node:
        case ast.Call(func=ast.Name(id="open") | ast.Attribute(attr="listdir" | "scandir"), args=[path, *_]):
            return path
        case ast.Call(func=ast.Attribute(attr="open" | "read_text" | "read_bytes" | "iterdir" | "glob", value=path)):
            return path
    return None


def _first_part(path: ast.expr) -> ast.expr:
    match path:
        case ast.BinOp(op=ast.Div(), left=first):
            return _first_part(first)
        case ast.Call(func=function, args=[first, *_]) if _variable(function) in ("Path", "join"):
            return _first_part(first)
    return path


def _is_path_function(function: ast.expr) -> bool:
    name, owner = _variable(function), _variable(function.value) if isinstance(function, ast.Attribute) else ""
    return name in _PATH_FUNCTIONS or f"{owner}.{name}" in _PATH_FUNCTIONS


def _note_path(parts: list[ast.AST], found: References) -> None:
    for is_text, run in itertools.groupby(parts, key=lambda part: _text(part) is not None):
        if is_text:
            found.paths.add("/".join(str(_text(part)) for part in run))
        else:
            found.path_variables.update(filter(None, map(_variable, run)))


def _constants(statement: ast.stmt) -> list[tuple[str, str]]:
    match statement:
        case ast.Assign(targets=targets, value=ast.Constant(value=str(text))):
            return [(_variable(target), text) for target in targets]
        case ast.AnnAssign(target=target, value=ast.Constant(value=str(text))):
            return [(_variable(target), text)]
    return []


def _text(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _variable(node: ast.AST) -> str:
    """The last word of a variable's or an attribute's name, or "" for any other node."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _as_glob(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=str(text)):
            return glob.escape(text)
        case ast.JoinedStr(values=parts):
            return "".join(map(_as_glob, parts))
        case ast.BinOp(op=ast.Add(), left=left, right=right):
            return _as_glob(left) + _as_glob(right)
    return "*"


def imports_by_name(code: References) -> bool:
    """Whether the code may import a module that none of its import statements names."""
    importers = {"importlib", "pkgutil", "runpy"}.intersection(name.partition(".")[0] for name in code.modules)
    return bool(importers) or not code.words.isdisjoint(("exec", "eval"))
