"""Finding and reading a scene file, and checking all of it that does not depend on the game's types."""

import functools
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nodes.core.construction import Table
from nodes.scene_files.coercion import fitted
from reactor import AssetError, AssetPath, Assets, current_runtime, did_you_mean, read_watched

VERSION = 1
VERSION_KEY = "reactor_scene"
LARGEST = 16 * 2**20
DEEPEST_VALUE = 32
FREE_TABLES, CHARACTERS_FOR_A_TABLE = 10_000, 16
"""Dotted keys and headers may make this many tables, and one more for each so many characters of the file."""
ROOT = "."
BOM = "\N{BYTE ORDER MARK}"
_SECTIONS = (VERSION_KEY, "root", "node", "shared")


class SceneFileError(AssetError):
    """A scene file cannot be loaded, or a tree cannot be saved as one."""


@dataclass(frozen=True)
class SceneDocument:
    """A parsed file. All its instances share it, so nothing may change it."""

    file: Path
    tables: dict[str, Table]
    """Each node's table, by its path from the root."""
    shared: dict[str, Table]
    weight: int
    """How many values loading it makes, without those of its instances."""


@contextmanager
def within(file: object, path: str | None = None, key: str | None = None) -> Iterator[None]:
    """Have an error say where in a file its cause is."""
    try:
        yield
    except Exception as error:
        if isinstance(error, SceneFileError):
            raise
        raise SceneFileError(f"{place(file, path, key)}: {error}") from error


def place(file: object, path: str | None = None, key: str | None = None) -> str:
    table = "" if path is None else ", [root]" if path == ROOT else f', [node."{path}"]'
    return f'the scene file "{file}"{table}{"" if key is None else f", {key}"}'


def joined(above: str, path: str) -> str:
    return path if above == ROOT else above if path == ROOT else f"{above}/{path}"


def parent_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def is_within(path: str, above: str) -> bool:
    """Whether a path is `above`, or is below that."""
    return above in (ROOT, path) or path.startswith(f"{above}/")


def name_in(path: str) -> str:
    return re.sub(r"(?<=.)\[\d+\]\Z", "", path.rpartition("/")[2])


def located(name: AssetPath, beside: Path | None = None) -> Path:
    """Find a scene file beside the file that names it, or else among the game's assets."""
    runtime = current_runtime()
    if beside is not None and Assets(beside.parent).has(name):
        name = Assets(beside.parent).find(name, "scene file")
    if runtime is not None:
        return runtime.assets.load(name, "scene file", Path.resolve)
    return Assets(Path.cwd() if beside is None else beside.parent).find(name, "scene file").resolve()


def _bytes_of(file: Path) -> bytes:
    if file.stat().st_size > LARGEST:
        raise ValueError(f"it is over the limit of {LARGEST // 2**20} MiB")
    return file.read_bytes()


def source_of(file: Path, read: Callable[[Path], bytes] = _bytes_of) -> str:
    """All of the file, with its byte order mark and its own line ends."""
    with within(file):
        try:
            return read(file).decode()
        except UnicodeDecodeError:
            raise ValueError("it is not UTF-8 text: save it with that encoding") from None


def plain(source: str) -> str:
    return source.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def read(file: Path) -> SceneDocument:
    """Under `--watch` this is the last version that worked."""
    return parsed(plain(source_of(file, lambda file: read_watched(file, _bytes_of))), file)


@functools.lru_cache(maxsize=64)
def parsed(text: str, file: Path) -> SceneDocument:
    import tomllib

    with within(file):
        _check_keys(text)
        try:
            sections = tomllib.loads(text)
        except RecursionError:
            raise ValueError(f"its values are nested more than {DEEPEST_VALUE} deep") from None
        except tomllib.TOMLDecodeError as error:
            raise ValueError(_not_toml(error, text)) from None
        _check_version(sections)
        for name, section in sections.items():
            if name not in _SECTIONS:
                hint = did_you_mean(name, _SECTIONS) or f': a node\'s table is [node."{name}"]'
                raise LookupError(f'it cannot have a "{name}" at the top{hint}')
            if name != VERSION_KEY and not isinstance(section, dict):
                raise TypeError(f'"{name}" has to be a table, in single brackets')
        shared = sections.get("shared", {})
        weights = {name: _weight(table, None) for name, table in shared.items()}
    tables, weight = {ROOT: sections.get("root", {})}, sum(weights.values())
    for path, table in sections.get("node", {}).items():
        with within(file, path):
            if any(step in ("", ".", "..") for step in path.split("/")):
                raise ValueError('a path goes down from the root, as in "Hud/Score"')
            tables[path] = table
    for path, table in tables.items():
        with within(file, path):
            _check_table(table, path)
            weight += _weight(table, weights)
    return SceneDocument(file, tables, shared, weight)


# A string may lack its end, so that no match is ever given up and tried again further on.
_STRING_OR_COMMENT = re.compile(
    r"""\"{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|'{3}(?:[^']++|'(?!''))*+'{0,5}|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_DOTTED = re.compile(r"(?<![^=,\[\]{}\n])[^=,\[\]{}\n.]*+\.[^=,\[\]{}\n]*+")


def _check_keys(text: str) -> None:
    """Refuse keys that would swell tomllib, which takes a kilobyte for a table and the square of a key's steps."""
    code, tables = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text), 0
    for found in _DOTTED.finditer(code):
        steps = found[0].count(".")
        if steps > DEEPEST_VALUE + 2:
            line = code.count("\n", 0, found.start()) + 1
            raise ValueError(f"its values are nested more than {DEEPEST_VALUE} deep, in line {line}")
        if steps > 1 or code.startswith("=", found.end()):  # or else it may be a number
            tables += steps - found[0].lstrip().startswith(("node.", "shared.", "connect.", "set."))
    if tables > (most := FREE_TABLES + len(text) // CHARACTERS_FOR_A_TABLE):
        raise ValueError(f"its dotted keys make {tables:,} tables, over the limit of {most:,} for a file of its size")


_TOML_SLIPS = (  # found in the line, or in the error below it
    (r"^\[node\.[^\"'\n]*[/ ]", ' A path goes in quotes, as in [node."Hud/Score"].'),
    (r"\n.*twice", ' A second node of one name is "Name[2]".'),
    (r"=\s*\(.*\nInvalid value", " A pair goes in square brackets, as in [10, 20]."),
    (r"=\s*(True|False)\b.*\nInvalid value", " Write true and false in lower case."),
    (r"=\s*[A-Za-z].*\nInvalid value", " A text or a name goes in quotes."),
)


def _not_toml(error: Exception, text: str) -> str:
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
    hint = next((hint for pattern, hint in _TOML_SLIPS if re.search(pattern, f"{line}\n{error}")), "")
    return f"it is not valid TOML. {error}.{hint}" + (f"\n  {line[:120]}" if line else "")


def _check_version(sections: Table) -> None:
    version = sections.get(VERSION_KEY)
    if type(version) is not int or version < 1:
        raise ValueError(f"it has to begin with `{VERSION_KEY} = {VERSION}`, as every scene file does")
    if version > VERSION:
        raise ValueError(f"it is of version {version}, and this Reactor reads up to {VERSION}: update Reactor")


def _check_table(table: Any, path: str) -> None:
    if not isinstance(table, dict):
        raise TypeError("a node has to be a table, in single brackets")
    for key, kind in {"type": str, "instance": str, "remove": bool, "connect": dict, "set": dict}.items():
        if key in table:
            try:
                fitted(table[key], kind)
            except TypeError as error:
                raise TypeError(f"{key}: {error}") from None
    for key, value in table.items():
        if key[:1].isupper() and isinstance(value, dict) and path != ROOT:
            raise ValueError(f'for a child, write [node."{path}/{key}"]')
    if sum(key in table for key in ("type", "instance", "remove")) > 1:
        raise ValueError("a node has only one of type, instance and remove")
    if "remove" in table and path == ROOT:
        raise ValueError("the root cannot be removed")
    if "\0" in os.fspath(table.get("instance", "")):
        raise ValueError("instance is not the name of a file")


def _weight(value: Any, shared: dict[str, int] | None, depth: int = 0) -> int:
    if depth > DEEPEST_VALUE:
        raise ValueError(f"its values are nested more than {DEEPEST_VALUE} deep")
    if isinstance(value, dict):
        if "type" not in value and isinstance(name := value.get("shared"), str):
            if shared is None:
                raise ValueError("a shared value cannot use another")
            return shared.get(name, 1)
        value = list(value.values())
    if isinstance(value, list):
        return 1 + sum(_weight(item, shared, depth + 1) for item in value)
    return 1 + len(value) // 16 if isinstance(value, str) else 1
