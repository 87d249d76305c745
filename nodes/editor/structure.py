"""Adding, moving and removing the tables of nodes, with every reference and connection following."""

import copy
import itertools
import re
from collections.abc import Callable, Collection
from typing import Any

from nodes.core.construction import Table
from nodes.scene_files.document import ROOT, is_within, joined, parent_of
from nodes.scene_files.patching import Patch

NewPath = Callable[[str], str | None]
"""Gives a path's successor, or None if its node has gone."""
_GONE = object()


def makes_a_node(table: Table) -> bool:
    """Any other table changes a node that an instance or a constructor makes."""
    return "type" in table or "instance" in table


def free_path(parent: str, name: str, taken: Collection[str]) -> str:
    """The path of a new child, numbered if that name is taken."""
    if not name.strip(". ") or "/" in name or name.endswith("]"):
        raise ValueError(f'a node cannot be named "{name}": a name has no slash, and does not end with a bracket')
    stem = re.sub(r"(?<=\D)\d+\Z", "", name)
    names = itertools.chain([name], (f"{stem}{number}" for number in itertools.count(2)))
    return next(path for each in names if (path := joined(parent, each)) not in taken)


def insert(patch: Patch, tables: dict[str, Table], before: str | None = None) -> None:
    """Put in a node's table and those below it, before a sibling or else as the last child."""
    items, parent = list(patch.tables.items()), parent_of(next(iter(tables), ROOT))
    if before is None:
        above = [index for index, (path, _) in enumerate(items) if is_within(parent, path) or is_within(path, parent)]
        at = above[-1] + 1
    else:
        at = list(patch.tables).index(before)
    patch.tables = dict([*items[:at], *tables.items(), *items[at:]])


def relocate(patch: Patch, path: str, to: str, before: str | None = None) -> None:
    """Give a node another path, or another place among its siblings."""
    new_path = _replacing(path, to)
    moved = {old: patch.tables.pop(old) for old in list(patch.tables) if is_within(old, path)}
    insert(patch, {new_path(old): table for old, table in moved.items()}, before)
    _note_move(patch, new_path)


def rename(patch: Patch, path: str, to: str) -> None:
    new_path = _replacing(path, to)
    patch.unset(path, "name")
    patch.tables = {new_path(old): table for old, table in patch.tables.items()}
    _note_move(patch, new_path)


def duplicate(patch: Patch, paths: dict[str, str]) -> None:
    """Copy nodes to new paths, each after its original. References among the copies lead to the copies."""

    def new_path(old: str) -> str:
        return next((to + old.removeprefix(path) for path, to in paths.items() if is_within(old, path)), old)

    for path in paths:
        olds, every = [old for old in patch.tables if is_within(old, path)], list(patch.tables)
        copies = {new_path(old): copy.deepcopy(patch.tables[old]) for old in olds}
        for table in copies.values():
            _follow(table, new_path)
        copies[paths[path]].pop("name", None)
        later = (other for other in every[every.index(path) + 1 :] if parent_of(other) == parent_of(path))
        insert(patch, copies, next((other for other in later if makes_a_node(patch.tables[other])), None))
        patch.origins |= {new_path(old): patch.origins.get(old, old) for old in olds}


def delete(patch: Patch, path: str, needs: Callable[[str, str], bool]) -> None:
    """Remove a node and all references to it. A node that `needs` such a key goes too, as a joint does."""
    is_a_part = not makes_a_node(patch.tables.get(path, {}))
    patch.tables = {other: table for other, table in patch.tables.items() if not is_within(other, path)}
    if is_a_part:
        insert(patch, {path: {"remove": True}})
    lost = [
        (other, key)
        for other, table in (*patch.tables.items(), *((ROOT, table) for table in patch.shared.values()))
        for key in _follow(table, lambda old: None if is_within(old, path) else old)
    ]
    for other, key in lost:
        if other != ROOT and other in patch.tables and needs(other, key):
            delete(patch, other, needs)


def _replacing(path: str, to: str) -> Callable[[str], str]:
    return lambda old: to + old.removeprefix(path) if is_within(old, path) else old


def _note_move(patch: Patch, new_path: Callable[[str], str]) -> None:
    patch.origins = {new_path(path): origin for path, origin in patch.origins.items()}
    for table in (*patch.tables.values(), *patch.shared.values()):
        _follow(table, new_path)


def _follow(table: Table, new_path: NewPath) -> list[str]:
    """Change the paths in a table, and return the keys that have gone with their nodes."""
    lost = []
    for key, value in list(table.items()):
        if key == "connect":
            new = {signal: _targets(targets, new_path) for signal, targets in value.items()}
            table[key] = {signal: targets for signal, targets in new.items() if targets or not value[signal]} or _GONE
        elif key == "set":
            _follow(value, new_path)
            table[key] = value or _GONE
        else:
            table[key] = _value(value, new_path)
        if table[key] is _GONE:
            del table[key]
            lost.append(key)
    return lost


def _targets(targets: Any, new_path: NewPath) -> Any:
    if isinstance(targets, list):
        return [new for target in targets if (new := _targets(target, new_path))]
    path, _, name = targets.rpartition(".")
    return targets if not path else None if (new := new_path(path)) is None else f"{new}.{name}"


def _value(value: Any, new_path: NewPath) -> Any:
    """An array loses the items that refer to a node that has gone, and a table goes whole."""
    if isinstance(value, list):
        return [new for item in value if (new := _value(item, new_path)) is not _GONE]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"node"}:
        return _GONE if (path := new_path(value["node"])) is None else {"node": path}
    table = {key: _value(item, new_path) for key, item in value.items()}
    return _GONE if any(item is _GONE for item in table.values()) else table
