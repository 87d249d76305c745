"""Tables as TOML text, in a new file or in one that keeps its comments and its order."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from nodes.core.construction import Table
from nodes.scene_files.comments import with_comments
from nodes.scene_files.document import LARGEST, ROOT, VERSION, VERSION_KEY, SceneFileError, parsed, text_of, within
from reactor import write_atomically

_WIDEST = 100


def as_text(tables: Mapping[str, Table], shared: Mapping[str, Table]) -> str:
    parts = [f"{VERSION_KEY} = {VERSION}\n"]
    parts += [_section(f"shared.{_key(name)}", table) for name, table in shared.items()]
    parts += [_section("root" if path == ROOT else f"node.{_key(path)}", table) for path, table in tables.items()]
    return "\n".join(parts)


def amended(text: str, tables: Mapping[str, Table]) -> str:
    """A file's text with the values of `tables` put in, and all else as it was."""
    document: Any = tomlkit.parse(text)
    new = {}
    for path, table in tables.items():
        section = document.get("root") if path == ROOT else document.get("node", {}).get(path)
        if section is None:
            new[path] = table
            continue
        for view in ("x", "y", "world_position") if "position" in table and "position" in section else ():
            section.pop(view, None)  # which would otherwise overrule the new position
        for key, value in table.items():
            (section["set"] if key in section.get("set", ()) else section)[key] = tomlkit.value(_value(value))
    return tomlkit.dumps(document).rstrip("\n") + "\n" + as_text(new, {}).partition("\n")[2]


def replace(file: Path, text: str) -> None:
    """Write the text with the old file's comments, but never over a file of another kind or of a later version."""
    if file.is_file() and (old := text_of(file, to_rewrite=True)).strip():
        try:
            parsed(old, file)
        except SceneFileError as error:
            raise SceneFileError(f"will not overwrite {error}") from None
        text = with_comments(old, text)
    if len(text.encode(errors="replace")) > LARGEST:
        raise SceneFileError(f'cannot save "{file}": it would be over the limit of {LARGEST // 2**20} MiB')
    with within(file):
        if file.is_file() and b"\r\n" in file.read_bytes():  # or a diff would show every line
            text = text.replace("\n", "\r\n")
        write_atomically(file, text)


def _section(header: str, table: Table) -> str:
    lines = [f"[{header}]"]
    for key, value in table.items():
        items = {f"{key}.{_key(k)}": v for k, v in value.items()} if key in ("connect", "set") else {_key(key): value}
        lines += [f"{name} = {_value(item)}" for name, item in items.items()]
    return "\n".join(lines) + "\n"


def inline(value: Any) -> str:
    return _value(value, outermost=False)


def _key(name: str) -> str:
    return tomlkit.key(name).as_string()


def _value(value: Any, *, outermost: bool = True) -> str:
    """A long array has an item to a line, for the sake of diffs."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_value(item, outermost=False)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        items = [_value(item, outermost=False) for item in value]
        if outermost and sum(len(item) + 2 for item in items) > _WIDEST:
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    return str(tomlkit.item(value).as_string())
