"""Finding the shaders that a game's code holds as strings, without running it."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

MATERIAL = re.compile(r"\bvec4\s+shade\s*\(")
PROGRAM = re.compile(r"\bvoid\s+main\s*\(\s*(?:void\s*)?\)")
_DEEPEST = 50
_LONGEST = 10_000
"""The most pieces of one text."""
_SAME_CODE = {"dedent", "cleandoc", "strip", "lstrip", "rstrip"}
"""Functions and methods that change only white space."""
_FIELDS = {"format": re.compile(r"(?<!\{)\{[^{}]*\}(?!\})"), "%": re.compile(r"%(?:\(\w+\))?[-+ #.\d]*[a-z]")}


class Piece(NamedTuple):
    text: str | None
    """None for what is known only when the game runs."""
    file: Path
    line: int
    spans_lines: bool = False
    """Whether each line break of the text is one of the file's, as in triple quotes."""


class ShaderText(NamedTuple):
    pieces: tuple[Piece, ...]
    is_whole: bool
    """Whether it is seen to be given to `Material`. Any other may be joined to more code first."""

    def filled(self, number: str) -> str:
        """The text, with `number` for each unknown piece."""
        return "".join(number if piece.text is None else piece.text for piece in self.pieces)

    def place_of(self, index: int) -> tuple[Path, int]:
        """The file and the line where the text's line of that index is written."""
        for piece in self.pieces:
            lines = (piece.text or "").split("\n")
            if index < len(lines) - 1 or (index == len(lines) - 1 and lines[index].strip()):
                return piece.file, piece.line + index * piece.spans_lines
            index -= len(lines) - 1
        return piece.file, piece.line + (len(lines) - 1) * piece.spans_lines


class _Module:
    def __init__(self, path: Path) -> None:
        self.path = path
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(source := path.read_bytes())
        self._lines = source.splitlines()
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self.bindings: dict[tuple[ast.AST, str], list[ast.AST]] = {}
        """For each scope and name, the nodes that give it a value."""
        for node in ast.walk(self.tree):
            match node:
                case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.ClassDef(name=name):
                    self.bindings.setdefault((next(self.scopes(node)), name), []).append(node)
                case ast.alias():
                    self.bindings.setdefault((next(self.scopes(node)), node.asname or node.name), []).append(node)

    def first_line(self, literal: ast.expr) -> int:
        """Where a string's text begins, which is one line down if a backslash follows its opening quotes."""
        return literal.lineno + self._lines[literal.lineno - 1].endswith((b'"""\\', b"'''\\"))

    def scopes(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
                yield node


class ShaderFinder:
    """Works out strings from literals, f-strings, `+`, `join`, `format` and names that are given one value."""

    def __init__(self, sources: Iterable[Path]) -> None:
        self._modules = [_Module(path) for path in sources]
        self._known: dict[ast.AST, list[Piece]] = {}  # the parts of longer texts, and the values of names
        self.material_files: set[str] = set()
        """The names of the files that are seen to be given to `Material`."""

    def find(self) -> list[ShaderText]:
        found: list[tuple[ast.AST, ShaderText]] = []
        for module in self._modules:
            for node in ast.walk(module.tree):
                parent = module.parents.get(node)
                if not isinstance(node, ast.expr) or isinstance(parent, ast.Expr):  # which a docstring's is
                    continue
                is_whole = isinstance(parent, ast.Call) and _last_word(parent.func) == "Material"
                text = ShaderText(tuple(self._pieces(module, node, 0)), is_whole)
                code = text.filled("*")
                if "{" in code and (MATERIAL.search(code) or PROGRAM.search(code)):
                    found.append((node, text))
                elif is_whole:
                    self.material_files.add(code.replace("\\", "/").rpartition("/")[2])
        texts: dict[tuple[Piece, ...], ShaderText] = {}
        for node, text in sorted(found, key=lambda each: each[1].is_whole):
            if node not in self._known:
                texts[text.pieces] = text
        return list(texts.values())

    def _pieces(self, module: _Module, node: ast.AST, depth: int) -> list[Piece]:
        def of(part: ast.AST, home: _Module = module) -> list[Piece]:
            if part not in self._known:
                self._known[part] = self._pieces(home, part, depth + 1)
            return self._known[part]

        unknown = [Piece(None, module.path, getattr(node, "lineno", 1))]
        if depth > _DEEPEST:
            return unknown
        match node:
            case ast.Constant(value=str() | int() | float() as value):
                return [Piece(str(value), module.path, module.first_line(node), node.end_lineno != node.lineno)]
            case ast.JoinedStr(values=parts):
                # Python 3.11 gives each part the place of the whole, so the lines are counted here.
                pieces, line, spans_lines = [], module.first_line(node), node.end_lineno != node.lineno
                for part in parts:
                    found = of(part)
                    if isinstance(part, ast.Constant):
                        found = [found[0]._replace(line=line, spans_lines=spans_lines)]
                        line += str(part.value).count("\n") * spans_lines
                    pieces += found
                return pieces if 0 < len(pieces) <= _LONGEST else unknown
            case ast.FormattedValue(value=value, format_spec=None):
                return of(value)
            case ast.BinOp(op=ast.Add(), left=left, right=right):
                pieces = of(left) + of(right)
                return pieces if len(pieces) <= _LONGEST and not _is_sum(pieces) else unknown
            case ast.BinOp(op=ast.Mod(), left=template):
                return _with_fields(of(template), _FIELDS["%"], "%")
            case ast.Call(func=ast.Attribute(value=template, attr="format")):
                return _with_fields(of(template), _FIELDS["format"], "{}")
            case ast.Call(func=ast.Attribute(value=glue, attr="join"), args=[ast.List(parts) | ast.Tuple(parts)]):
                return [piece for part in parts for piece in (*of(part), *of(glue))] or unknown
            case ast.Call(func=function, args=arguments) if _last_word(function) in _SAME_CODE:
                return of(arguments[0] if arguments else getattr(function, "value", function))
            case ast.Call(func=function) if _last_word(function) == "glsl_header":
                return [Piece("", module.path, node.lineno)]
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
                home, target = self._resolve(module, node, depth)
                match home.parents.get(target) if target else None:
                    case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                        return of(value, home)
        return unknown

    def _resolve(self, module: _Module, node: ast.AST, depth: int) -> tuple[_Module, ast.AST | None]:
        """The module, the class or the assigned name that a name or an attribute stands for, if it has only one."""
        if isinstance(node, ast.Name):
            scopes = [scope for scope in module.scopes(node) if (scope, node.id) in module.bindings]
            if node.id in ("self", "cls"):
                return module, next((scope for scope in module.scopes(node) if isinstance(scope, ast.ClassDef)), None)
            return self._member(module, scopes[0] if scopes else None, node.id, depth)
        if isinstance(node, ast.Attribute):
            return self._member(*self._resolve(module, node.value, depth), node.attr, depth)
        return module, None

    def _member(self, module: _Module, scope: ast.AST | None, name: str, depth: int) -> tuple[_Module, ast.AST | None]:
        bindings = module.bindings.get((scope, name), []) if scope and depth <= _DEEPEST else []
        if len(bindings) != 1 or not isinstance(alias := bindings[0], ast.alias):
            return module, bindings[0] if len(bindings) == 1 else None
        package = getattr(module.parents[alias], "module", None) or ""
        if imported := self._named(f"{package}.{alias.name}", module):
            return imported, imported.tree
        if imported := self._named(package, module):
            return self._member(imported, imported.tree, alias.name, depth + 1)
        return module, None

    def _named(self, dotted: str, importer: _Module) -> _Module | None:
        """The game's module whose path ends in that name. Of several, the nearest to the importer."""
        words = tuple(filter(None, dotted.split(".")))
        fitting = [module for module in self._modules if words and _words(module.path)[-len(words) :] == words]
        return max(fitting, key=lambda module: len({*module.path.parents} & {*importer.path.parents}), default=None)


def _words(path: Path) -> tuple[str, ...]:
    return path.parent.parts if path.stem == "__init__" else path.with_suffix("").parts


def _last_word(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _is_sum(pieces: list[Piece]) -> bool:
    """Whether these are numbers that are added, and not texts that are joined."""
    return all(re.fullmatch(r"[-+.\de]+", piece.text or "0") for piece in pieces)


def _with_fields(pieces: list[Piece], fields: re.Pattern[str], doubled: str) -> list[Piece]:
    """A template, with an unknown piece for each field. `doubled` has the letters that it writes twice."""
    result = []
    for piece in pieces:
        line = piece.line
        for index, text in enumerate(fields.split(piece.text) if piece.text else ()):
            for letter in doubled:
                text = text.replace(2 * letter, letter)
            result += [piece._replace(text=None, line=line)] * bool(index) + [piece._replace(text=text, line=line)]
            line += text.count("\n") * piece.spans_lines
        result += [piece] * (piece.text is None)
    return result
