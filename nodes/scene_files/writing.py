"""Tables as TOML text, in a new file or in one that keeps its comments and its order."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from nodes.core.construction import Table
from nodes.scene_files.comments import with_comments
from nodes.scene_files.document import (
    BOM,
    LARGEST,
    ROOT,
    VERSION,
    VERSION_KEY,
    SceneFileError,
    parsed,
    plain,
    source_of,
    within,
)
from reactor import write_atomically

_WIDEST = 100


def as_text(tables: Mapping[str, Table], shared: Mapping[str, Table]) -> str:
    parts = [f"{VERSION_KEY} = {VERSION}\n"]
    parts += [_section(f"shared.{key_text(name)}", table) for name, table in shared.items()]
    parts += [_section("root" if path == ROOT else f"node.{key_text(path)}", table) for path, table in tables.items()]
    return "\n".join(parts)


def replace(file: Path, text: str) -> None:
    """Write the text with the old file's comments, but never over a file of another kind or of a later version."""
    source = source_of(file) if file.is_file() else ""
    if (old := plain(source)).strip():
        try:
            parsed(old, file)
        except SceneFileError as error:
            raise SceneFileError(f"will not overwrite {error}") from None
        text = with_comments(old, text)
    write(file, styled_as(source, text))


def styled_as(source: str, text: str) -> str:
    """The text with the byte order mark and the line ends of `source`, or a diff would show every line."""
    return BOM * source.startswith(BOM) + (text.replace("\n", "\r\n") if "\r\n" in source else text)


def write(file: Path, text: str) -> None:
    if len(text.encode(errors="replace")) > LARGEST:
        raise SceneFileError(f'cannot save "{file}": it would be over the limit of {LARGEST // 2**20} MiB')
    with within(file):
        write_atomically(file, text)


def _section(header: str, table: Table) -> str:
    lines = [f"[{header}]"]
    for key, value in table.items():
        items = (
            {f"{key}.{key_text(k)}": v for k, v in value.items()}
            if key in ("connect", "set")
            else {key_text(key): value}
        )
        lines += [f"{name} = {value_text(item)}" for name, item in items.items()]
    return "\n".join(lines) + "\n"


def inline(value: Any) -> str:
    return value_text(value, outermost=False)


def key_text(name: str) -> str:
    return tomlkit.key(name).as_string()


def value_text(value: Any, *, outermost: bool = True) -> str:
    """A long array has an item to a line, for the sake of diffs."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{key_text(key)} = {value_text(item, outermost=False)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        items = [value_text(item, outermost=False) for item in value]
        if outermost and sum(len(item) + 2 for item in items) > _WIDEST:
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    return str(tomlkit.item(value).as_string())
