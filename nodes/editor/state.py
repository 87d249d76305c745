"""A scene file that is open in the editor.

The file's text is the document. A command is the text before and after, and the nodes are made anew from each text.
So nothing that code does to a node can reach the file.
"""

import functools
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from nodes.core.construction import Unsavable
from nodes.core.context import GameContext
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.properties import is_the_engines
from nodes.editor.catalog import collision_layers
from nodes.editor.keyframes import OpenClip
from nodes.editor.preview import Preview
from nodes.editor.source import SceneSource
from nodes.inspector.editing import EditingState
from nodes.inspector.history import Command
from nodes.scene_files.document import ROOT, SceneFileError
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.equality import same
from nodes.scene_files.patching import Patch
from nodes.scene_files.property_table import AnyProperty, value_of
from nodes.scene_files.schema import schema_of
from reactor import muted

Step = Callable[[Patch, Preview], Sequence[str] | None]
"""Changes the tables, given the nodes that they make so far. It may return the paths to select."""


class EditorState(EditingState):
    """Use it as the game's own code, in a game that stands still: see `Session.call`."""

    def __init__(self, game: GameContext, file: Path) -> None:
        super().__init__()
        self.game, self.source = game, SceneSource(file)
        self.grid = 8.0 if min(game.size) < 300 else 16.0 if min(game.size) < 1000 else 32.0
        self.clip = OpenClip(self)
        self.locked: set[Hashable] = set()
        """The keys of the nodes that clicks in the picture pass through, such as a backdrop's."""
        self._layers = functools.cache(partial(collision_layers, game.description.folder, file))
        self._pending: dict[tuple[Node, AnyProperty], tuple[Any, Any]] = {}  # each value, and as it is written
        self._is_stale = False  # the nodes have been set to something that the text does not say
        if (unsaved := self.source.recover()) is None:
            self.preview = self._build(self.source.text)
            return
        try:
            self.preview = self._build(unsaved)
        except SceneFileError as error:
            raise SceneFileError(f'"{self.source.recovery}" has unsaved changes that do not load: {error}') from error
        self.source.text = unsaved
        self.history.push(self._command("Recover", self.source.saved, [], []))
        self.say("The changes that were unsaved when the editor last ended are back. Undo drops them.")

    # Commands

    def edit(self, label: str, *steps: Step) -> None:
        """Make one command of the steps. If the result would not load, it raises, and nothing has changed."""
        self.finish_edit()
        before, selection = self.source.text, self._selected_paths()
        text, preview, chosen, clip = before, self.preview, selection, self.clip.path
        try:
            for step in steps:
                patch = Patch(text, self.source.file)
                chosen = list(wanted) if (wanted := step(patch, preview)) is not None else chosen
                if clip not in patch.tables:
                    clip = next((new for new, old in patch.origins.items() if old == clip), clip)
                if (new_text := patch.source()) != text or (self._is_stale and preview is self.preview):
                    text, spare, preview = new_text, preview, self._build(new_text)
                    if spare is not self.preview:
                        spare.close()
        except BaseException:
            if preview is not self.preview:
                preview.close()
            raise
        if text != before:
            self.history.push(self._command(label, before, selection, chosen, text))
        self.clip.path = clip
        self._adopt(text, preview, chosen)

    def finish_edit(self) -> None:
        pending, self._pending, live = self._pending, {}, self.preview

        def write(patch: Patch, preview: Preview) -> None:
            for (node, each), (_, written) in pending.items():
                patch.set(live.paths[node], each.name, written)

        def set_afterwards(patch: Patch, preview: Preview) -> None:
            """A game's constructor may take a keyword, and then overwrite it."""
            for (node, each), (_, written) in pending.items():
                path, name = live.paths[node], each.name
                if is_the_engines(type(node)) or each.fixed or name not in schema_of(node).arguments:
                    continue
                if not same(value_of(each, node), value_of(each, preview.nodes[path]), partial(twin, preview)):
                    patch.unset(path, name)
                    table = patch.tables.setdefault(path, {})
                    table |= {key: given for key, given in live.table_of(node).items() if key == name}
                    table.setdefault("set", {})[name] = written

        def twin(preview: Preview, node: Node) -> Node | None:
            return preview.nodes.get(live.paths.get(node, ""))

        if pending:
            with self.reporting():
                try:
                    self.edit(f"Set {next(iter(pending))[1].name}", write, set_afterwards)
                finally:
                    if self.preview is live:
                        self.rebuild()

    def at_rest(self) -> AbstractContextManager[Preview]:
        """The nodes as the file has them, whatever the timeline shows."""
        self.finish_edit()
        return nullcontext(self.preview) if self.clip.player is None else closing(self._build(self.source.text))

    def rebuild(self) -> None:
        self._show(self.source.text, self._selected_paths())

    def save(self, *, overwrite: bool = False) -> None:
        self.finish_edit()
        self.source.save(overwrite=overwrite)
        self.say(f"Saved {self.source.file}")

    def reload(self) -> None:
        """Take the file as it is on disk, in a step that can be undone."""
        self.finish_edit()
        before, selection, text = self.source.text, self._selected_paths(), self.source.on_disk()
        preview = self._build(text)
        self.history.push(self._command("Load from disk", before, selection, selection, text))
        self._adopt(text, preview, selection)
        self.source.take_as_saved(text)

    def follow_disk(self) -> None:
        """Take in what another program has saved, unless there are unsaved changes here."""
        with self.reporting():
            if not self._pending and self.source.has_changed_on_disk():
                if self.source.is_dirty:
                    raise SceneFileError(f"{self.source.file.name} has changed on disk. Save will ask which to keep.")
                self.reload()
                self.say(f"{self.source.file.name} has changed on disk, and has been loaded again.")

    def _command(self, label: str, before: str, was: list[str], now: list[str], after: str | None = None) -> Command:
        return Command(label, partial(self._show, before, was), partial(self._show, after or self.source.text, now))

    def _build(self, text: str) -> Preview:
        return Preview(self.game, text, self.source.file, self._layers)

    def _show(self, text: str, selection: list[str]) -> None:
        self._adopt(text, self._build(text), selection)

    def _adopt(self, text: str, preview: Preview, selection: list[str]) -> None:
        old, self.preview, self.source.text, self._is_stale = self.preview, preview, text, False
        self.select(*map(preview.nodes.get, selection))
        self.hovered = None
        with self.reporting():
            self.source.keep_safe()
        with self.reporting():
            if old is not preview:
                old.close()
        self.clip.pose()

    def _selected_paths(self) -> list[str]:
        return [self.preview.paths[node] for node in self.selection if node in self.preview.paths]

    # Properties

    def _change(self, node: Node, each: AnyProperty, value: Any, keep: bool, written: Any) -> None:
        if not keep:
            return
        self.path_of(node)
        if written is None:
            written = ValueEncoder(self.path_of).encoded(value, each.given_type)
        if each.fixed is None:  # or else only a new node can show it
            self._is_stale = True
            with muted():
                each.__set__(node, value)
        if not self.clip.takes(node, each):
            self._pending[node, each] = value, written
        if node is self.clip.player:
            self.clip.pose()

    def value(self, node: Node, each: AnyProperty) -> Any:
        return self._pending[node, each][0] if (node, each) in self._pending else each.value_to_save(node)

    def written(self, node: Node, each: AnyProperty) -> Any:
        if (node, each) in self._pending:
            return self._pending[node, each][1]
        return self.preview.written(node, each.name) or super().written(node, each)

    def is_edited(self, node: Node, name: str) -> bool:
        table = self.preview.table_of(node)
        return name in table or name in table.get("set", ())

    # The tree

    def path_of(self, node: Node) -> str:
        if node not in self.preview.paths:
            raise Unsavable(f"belongs to {node.name}, which code makes once the file has been loaded")
        return self.preview.paths[node]

    def lock_selection(self) -> None:
        """Lock the selected nodes, or unlock those that are locked."""
        self.locked ^= set(map(self.key_of, self.selection))

    def is_locked(self, node: Node) -> bool:
        return bool(self.locked) and any(self.key_of(each) in self.locked for each in lineage(node))

    @property
    def roots(self) -> Sequence[Node]:
        return [self.preview.root]

    @property
    def version(self) -> object:
        return self.preview

    def key_of(self, node: Node) -> Hashable:
        return self.preview.paths.get(node, node)

    def starts_open(self, node: Node) -> bool:
        return self.preview.paths.get(node) == ROOT or "type" in self.preview.table_of(node)

    def reference_to(self, node: Node) -> str:
        return self.preview.paths.get(node, "")

    def find(self, asker: Node, path: str) -> Node:
        if path not in self.preview.nodes:
            raise LookupError(f'there is no node "{path}" (a path starts at the file\'s root)')
        return self.preview.nodes[path]
