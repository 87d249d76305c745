"""The user's changes to nodes, and keeping them in scene files."""

import logging
from collections.abc import Container
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from nodes.core.construction import Table, Unsavable, construction_of
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.inspector.history import Command
from nodes.scene_files import writing
from nodes.scene_files.document import ROOT, SceneFileError, is_within, parsed, plain, source_of
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.patching import Patch
from nodes.scene_files.property_table import UNSET, AnyProperty, value_of
from reactor import Runtime, is_destroyed

log = logging.getLogger("reactor")


class EditTarget(NamedTuple):
    """Where a node's edits go."""

    file: Path
    path: str
    root: Node
    is_source: bool
    """The node was loaded from that file. Otherwise the file is for `apply_scene`."""


class _Snapshot(NamedTuple):
    value: Any
    unsaved: Any
    """What was waiting to be saved for the property, or None."""
    saves: int


_Snapshots = dict[tuple[Node, AnyProperty], _Snapshot]


class Edits:
    """Only the edited values are saved, and nothing that the running game has changed."""

    def __init__(self) -> None:
        self.unsaved: dict[Path, dict[str, Table]] = {}
        self.runtime: Runtime
        self._targets: dict[Node, EditTarget] = {}
        self._tables_seen: dict[Path, set[str]] = {}  # in each file, at its first unsaved edit
        self._has_warned = False
        self._saves = 0
        self._before: _Snapshots = {}
        self._after: _Snapshots = {}

    def attach(self, runtime: Runtime) -> None:
        self.runtime, self._targets, self._has_warned = runtime, {}, False
        self._before, self._after = {}, {}

    @property
    def count(self) -> int:
        return sum(len(table) for tables in self.unsaved.values() for table in tables.values())

    @property
    def lock(self) -> str:
        """The reason why nothing can be edited, or an empty text."""
        is_recording = self.runtime.settings.record is not None
        return "Editing is off with --record: a recording holds only input, so it would not replay." * is_recording

    def change(self, node: Node, each: AnyProperty, value: Any, *, keep: bool = True, written: Any = None) -> None:
        """Set a property. The setter's error is raised, and so is `Unsavable` once the value has been set.

        `written` is the value as the file is to spell it, if the caller knows that.
        """
        if self.lock:
            raise RuntimeError(self.lock)
        target = self._targets.setdefault(node, self.target_of(node))  # before the edit may rename the node
        before = self._before.get((node, each)) or self._snapshot(node, each, value_of(each, node))
        each.__set__(node, value)
        self._before[node, each], self._after[node, each] = before, self._snapshot(node, each, value)
        if self.runtime.recording_end is not None and not self._has_warned:
            self._has_warned = True
            warning = "%s has been edited in the inspector: the replay may now drift from its recording"
            log.warning(warning, path_of(node))
        if keep:
            self._note(target, each.name, _encoded(target, each, value) if written is None else written)
            self._after[node, each] = self._snapshot(node, each, value)

    def take_command(self) -> Command | None:
        """All the changes since the last call, as one step to undo."""
        before, after, self._before, self._after = self._before, self._after, {}, {}
        if not after:
            return None
        kept = {key for key, snapshot in after.items() if snapshot.unsaved is not None}
        label = f"Set {next(iter(after))[1].name}"
        return Command(label, partial(self._restore, before, kept), partial(self._restore, after, kept))

    def _snapshot(self, node: Node, each: AnyProperty, value: Any) -> _Snapshot:
        target = self._targets[node]
        return _Snapshot(value, self.unsaved.get(target.file, {}).get(target.path, {}).get(each.name), self._saves)

    def _restore(self, snapshots: _Snapshots, kept: Container[tuple[Node, AnyProperty]]) -> None:
        for (node, each), (value, unsaved, saves) in snapshots.items():
            if value is not UNSET and not is_destroyed(node):
                each.__set__(node, value)
            if (node, each) in kept:
                target = self._targets[node]
                is_as_on_disk = unsaved is None and (saves == self._saves or value is UNSET)
                spelt = unsaved if unsaved is not None or is_as_on_disk else _encoded(target, each, value)
                self._note(target, each.name, spelt)

    def _note(self, target: EditTarget, name: str, written: Any) -> None:
        """Keep a value for saving. None takes it off the list."""
        if target.file not in self.unsaved:
            self._tables_seen[target.file] = _tables_in(target.file)
        tables = self.unsaved.setdefault(target.file, {})
        tables.setdefault(target.path, {})[name] = written
        if written is None:
            del tables[target.path][name]
        if not tables[target.path]:
            del tables[target.path]
        if not tables:
            del self.unsaved[target.file]

    def is_edited(self, node: Node, name: str) -> bool:
        target = self._targets.get(node)
        return target is not None and name in self.unsaved.get(target.file, {}).get(target.path, ())

    def target_of(self, node: Node) -> EditTarget:
        """The outermost scene file that has the node, or else a file of edits for its scene."""
        if node in self._targets:
            return self._targets[node]
        line = list(lineage(node))
        for above in reversed(line):
            if (origin := construction_of(above).origin) is not None and (path := _member(above, node)) is not None:
                return EditTarget(origin.file, path, above, True)
        name = "".join(letter if letter.isalnum() else "_" for letter in line[-1].name.lower())
        file = self.runtime.game.description.folder / f"{name}.edits.toml"
        return EditTarget(file, _path_below(line[-1], node), line[-1], False)

    def save(self) -> list[Path]:
        """Write the edits into their files, which keep all else. Edits that cannot be written stay unsaved."""
        saved = []
        for file, tables in list(self.unsaved.items()):
            fresh = writing.as_text({}, {}) + f'\n# To use it: apply_scene(scene, "{file.name}")\n'
            try:
                patch = Patch(source_of(file) if file.is_file() else fresh, file)
            except SceneFileError as error:
                raise SceneFileError(f"cannot add the edits to {error}") from None
            for gone in self._tables_seen[file] - patch.tables.keys() if file.is_file() else ():
                if any(is_within(path, gone) for path in tables):
                    raise SceneFileError(f'{file} has lost "{gone}" since it was edited here: put that name back')
            for path, table in tables.items():
                for name, value in table.items():
                    patch.set(path, name, value)
            parsed(plain(source := patch.source()), file)
            writing.write(file, source)
            self._saves += 1
            saved.append(file)
            del self.unsaved[file]
        return saved

    def as_text(self) -> str:
        return "\n".join(f"# {file}\n{writing.as_text(tables, {})}" for file, tables in self.unsaved.items())


def _encoded(target: EditTarget, each: AnyProperty, value: Any) -> Any:
    return ValueEncoder(lambda other: _path_in(target, other)).encoded(value, each.given_type)


def _tables_in(file: Path) -> set[str]:
    try:
        return set(parsed(plain(source_of(file)), file).tables) if file.is_file() else set()
    except SceneFileError:  # which saving will report
        return set()


def _member(root: Node, node: Node) -> str | None:
    members = {} if (origin := construction_of(root).origin) is None else origin.members
    return next((path for path, member in members.items() if member is node), None)


def _path_below(root: Node, node: Node) -> str:
    return path_of(node).removeprefix(path_of(root)).lstrip("/") or ROOT


def _path_in(target: EditTarget, node: Node) -> str:
    if target.is_source and (path := _member(target.root, node)) is not None:
        return path
    if not target.is_source and target.root in lineage(node):
        return _path_below(target.root, node)
    raise Unsavable(f"refers to {path_of(node)}, which is not in {target.file.name}")
