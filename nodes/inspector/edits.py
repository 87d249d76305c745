"""The user's changes to nodes, and keeping them in scene files."""

import copy
import logging
from pathlib import Path
from typing import Any, NamedTuple

from nodes.core.construction import Table, Unsavable, construction_of
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.scene_files import writing
from nodes.scene_files.document import ROOT, SceneFileError, parsed, text_of
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.property_table import AnyProperty
from reactor import Runtime

log = logging.getLogger("reactor")


class EditTarget(NamedTuple):
    """Where a node's edits go."""

    file: Path
    path: str
    root: Node
    is_source: bool
    """The node was loaded from that file. Otherwise the file is for `apply_scene`."""


class Edits:
    """Only the edited values are saved, and nothing that the running game has changed."""

    def __init__(self) -> None:
        self.unsaved: dict[Path, dict[str, Table]] = {}
        self.runtime: Runtime
        self._targets: dict[Node, EditTarget] = {}
        self._tables_seen: dict[Path, set[str]] = {}  # in each file, at its first unsaved edit
        self._has_warned = False

    def attach(self, runtime: Runtime) -> None:
        self.runtime, self._targets, self._has_warned = runtime, {}, False

    @property
    def count(self) -> int:
        return sum(len(table) for tables in self.unsaved.values() for table in tables.values())

    @property
    def lock(self) -> str:
        """The reason why nothing can be edited, or an empty text."""
        is_recording = self.runtime.settings.record is not None
        return "Editing is off with --record: a recording holds only input, so it would not replay." * is_recording

    def change(self, node: Node, each: AnyProperty, value: Any, *, keep: bool = True) -> None:
        """Set a property. The setter's error is raised, and so is `Unsavable` once the value has been set."""
        if self.lock:
            raise RuntimeError(self.lock)
        target = self._targets.setdefault(node, self.target_of(node))  # before the edit may rename the node
        each.__set__(node, value)
        if self.runtime.recording_end is not None and not self._has_warned:
            self._has_warned = True
            warning = "%s has been edited in the inspector: the replay may now drift from its recording"
            log.warning(warning, path_of(node))
        if keep:
            encoder = ValueEncoder(lambda other: _path_in(target, other))
            encoded = encoder.encoded(each.value_to_save(node), each.given_type)
            if target.file not in self.unsaved:
                self._tables_seen[target.file] = _tables_in(target.file)
            self.unsaved.setdefault(target.file, {}).setdefault(target.path, {})[each.name] = copy.deepcopy(encoded)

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
            if file.is_file():
                present = parsed(old := text_of(file, to_rewrite=True), file).tables.keys()
                for gone in self._tables_seen[file] - present:
                    if any(f"{path}/".startswith(f"{gone}/") for path in tables):
                        raise SceneFileError(f'{file} has lost "{gone}" since it was edited here: put that name back')
            else:
                old = writing.as_text({}, {}) + f'\n# To use it: apply_scene(scene, "{file.name}")\n'
            try:
                text = writing.amended(old, tables)
                parsed(text, file)
            except SceneFileError as error:
                raise SceneFileError(f"cannot add the edits to {error}") from None
            writing.replace(file, text)
            saved.append(file)
            del self.unsaved[file]
        return saved

    def as_text(self) -> str:
        return "\n".join(f"# {file}\n{writing.as_text(tables, {})}" for file, tables in self.unsaved.items())


def _tables_in(file: Path) -> set[str]:
    try:
        return set(parsed(text_of(file), file).tables) if file.is_file() else set()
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
