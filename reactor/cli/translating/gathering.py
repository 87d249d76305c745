"""Finding the texts that a game's code and scene files mark with `tr`."""

import ast
import logging
import re
import tomllib
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reactor.errors import TranslationError
from reactor.translation.catalog import Key, Place, key_of
from reactor.translation.placeholders import quoted
from reactor.translation.text import Translatable

log = logging.getLogger("reactor")

SOURCES = (".py", ".toml")
_NOTE = re.compile(r"\s*#\s*translators:(.*)", re.IGNORECASE)


@dataclass
class SourceText:
    key: Key
    plural: str | None
    places: list[Place] = field(default_factory=list)
    """A scene file's line is 0, since TOML's parser keeps none."""
    notes: list[str] = field(default_factory=list)


def gather(paths: Iterable[Path]) -> list[SourceText]:
    """In the order of the files' names, and of the lines in each."""
    texts: dict[Key, SourceText] = {}
    for path in sorted(paths, key=lambda path: path.parts):
        if (suffix := path.suffix.lower()) not in SOURCES:
            continue
        for place, arguments, note in _in_code(path) if suffix == ".py" else _in_scene_file(path):
            try:
                found = Translatable(**arguments)
            except (TypeError, ValueError) as error:
                raise TranslationError(f"{place if place.line else path}: {error}") from None
            if not found.text.strip():
                continue
            text = texts.setdefault(key := key_of(found.text, found.context), SourceText(key, found.plural))
            if found.plural and text.plural not in (None, found.plural):
                raise place.error(f"{quoted(key.text)} has another plural in {text.places[0]}. Give each a context.")
            text.plural = text.plural or found.plural
            text.places.append(place)
            text.notes += [note] if note and note not in text.notes else []
    return list(texts.values())


def _in_code(path: Path) -> Iterator[tuple[Place, dict[str, Any], str]]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(content := path.read_bytes())
    lines = content.splitlines()
    aliases = (alias for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names)
    names = {"tr", *(alias.asname for alias in aliases if alias.name == "tr" and alias.asname)}
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _name(node.func) in names and node.args]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        place = Place(path, call.lineno)
        given = {"text": call.args[0]} | {
            each.arg: each.value for each in call.keywords if each.arg in ("plural", "context")
        }
        arguments = {str(name): _literal(node) for name, node in given.items()}
        if ... in arguments.values():
            log.warning(
                "%s: this call of tr is left out, as its text is computed. Use a plain text with {placeholders}.",
                place,
            )
            continue
        note = _NOTE.match(lines[call.lineno - 2].decode(errors="replace")) if call.lineno > 1 else None
        yield place, arguments, note[1].strip() if note else ""


def _name(function: ast.expr) -> str:
    return getattr(function, "id", None) or getattr(function, "attr", "")


def _literal(node: ast.expr) -> object:
    """A constant's value, also within `Markup(...)`, and otherwise `...`."""
    if isinstance(node, ast.Call) and _name(node.func) == "Markup" and len(node.args) == 1:
        node = node.args[0]
    return node.value if isinstance(node, ast.Constant) else ...


def _in_scene_file(path: Path) -> Iterator[tuple[Place, dict[str, Any], str]]:
    try:
        waiting: list[Any] = [tomllib.loads(path.read_text("utf-8-sig"))]
    except (ValueError, RecursionError) as error:
        raise TranslationError(f'cannot read "{path}": {error}. Mend it, or leave it out with --exclude.') from None
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict) and value.get("type") == "tr":
            yield Place(path, 0), {name: value.get(name) for name in ("text", "plural", "context")}, ""
        if isinstance(value, dict | list):
            waiting += reversed(value.values() if isinstance(value, dict) else value)
