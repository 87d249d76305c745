"""A scene file with its instances expanded: one entry for each node, with all that the files say of that node."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from nodes.scene_files.document import ROOT, SceneDocument, SceneFileError, joined, located, place, read, within

MOST_NODES = 200_000
MOST_VALUES = 5_000_000
DEEPEST_INSTANCE = 32


@dataclass(eq=False)
class InstanceScope:
    """One use of a file. The file's paths start at `root`, and the use has its own shared values."""

    document: SceneDocument
    root: str
    name: str = ""
    shared: dict[str, Any] = field(default_factory=dict)


class FileValue(NamedTuple):
    value: Any
    scope: InstanceScope
    path: str
    """The path of the value's table in the value's own file, for errors."""
    is_ready: bool = False
    """The value came from Python, and needs no decoding."""


@dataclass(eq=False)
class NodeEntry:
    source: FileValue
    """The node's `type`. The value is None if a constructor makes the node."""
    values: dict[str, FileValue] = field(default_factory=dict)
    afterwards: dict[str, FileValue] = field(default_factory=dict)
    connections: list[tuple[str, FileValue]] = field(default_factory=list)
    scopes: list[InstanceScope] = field(default_factory=list)
    """The uses of files whose root this node is, the innermost first."""
    removed: bool = False

    def take(self, table: Mapping[str, Any], scope: InstanceScope, path: str, *, is_ready: bool = False) -> None:
        for key, value in table.items():
            if key == "connect":
                self.connections += [(signal, FileValue(targets, scope, path)) for signal, targets in value.items()]
            elif key == "set":
                self.afterwards |= {name: FileValue(item, scope, path, is_ready) for name, item in value.items()}
            elif key == "remove":
                self.removed = value
            elif is_ready or key not in ("type", "instance"):
                self.afterwards.pop(key, None)
                self.values.pop(key, None)  # so that it is set after what it overrides
                self.values[key] = FileValue(value, scope, path, is_ready)


class PackedScene:
    def __init__(self, document: SceneDocument, name: str) -> None:
        self.entries: dict[str, NodeEntry] = {}
        self.scope = InstanceScope(document, ROOT, name)
        self._instances: dict[tuple[Path, str], SceneDocument] = {}
        self._sizes: dict[Path, tuple[int, int, int]] = {}
        self._measure(document, ())
        self._expand(self.scope)

    def override(self, path: str, values: Mapping[str, Any]) -> None:
        entry = self.entries.setdefault(path, NodeEntry(FileValue(None, self.scope, path)))
        entry.take(values, self.scope, path, is_ready=True)

    def _measure(self, document: SceneDocument, above: tuple[Path, ...]) -> tuple[int, int, int]:
        """Count a file's nodes, values and depth of instances without making any, and refuse it past the limits."""
        file = document.file
        if file in above:
            circle = " -> ".join(each.name for each in (*above[above.index(file) :], file))
            raise SceneFileError(f"{place(file)} is an instance inside itself: {circle}")
        if file not in self._sizes:
            nodes, values, depth = len(document.tables), document.weight, 0
            for path, table in document.tables.items():
                if "instance" in table and len(above) <= DEEPEST_INSTANCE:
                    if (key := (file, table["instance"])) not in self._instances:
                        with within(file, path):
                            self._instances[key] = read(located(table["instance"], file))
                    inner = self._measure(self._instances[key], (*above, file))
                    nodes, values, depth = nodes + inner[0] - 1, values + inner[1], max(depth, inner[2] + 1)
            for count, most, what in (nodes, MOST_NODES, "nodes"), (values, MOST_VALUES, "values"):
                if count > most:
                    raise SceneFileError(f"{place(file)} comes to {count:,} {what}, over the limit of {most:,}")
            if depth > DEEPEST_INSTANCE:
                raise SceneFileError(f"{place(file)} has instances nested more than {DEEPEST_INSTANCE} deep")
            self._sizes[file] = nodes, values, depth
        return self._sizes[file]

    def _expand(self, scope: InstanceScope) -> None:
        file = scope.document.file
        for path, table in scope.document.tables.items():
            whole = joined(scope.root, path)
            earlier = self.entries.get(whole)
            if "type" in table or "instance" in table:
                if earlier is not None and earlier.source.value is not None:
                    raise SceneFileError(f"{place(file, path)}: {already_there(path)}")
                if "instance" in table:
                    self._expand(InstanceScope(self._instances[file, table["instance"]], whole, table["instance"]))
            entry = self.entries.setdefault(whole, NodeEntry(FileValue(None, scope, path)))
            if "type" in table:
                entry.source = FileValue(table["type"], scope, path)
            if "instance" in table and path != ROOT:
                entry.values.pop("name", None)  # an instance is named by its path
            entry.take(table, scope, path)
        self.entries[scope.root].scopes.append(scope)


def already_there(path: str) -> str:
    return f'there is such a node already. To change it, leave out the type. To add another, call that "{path}[2]".'
