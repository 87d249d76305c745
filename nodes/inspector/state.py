"""What the panels share while they inspect a running game."""

from collections.abc import Hashable, Sequence
from typing import Any

from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.inspector.debugger import Debugger
from nodes.inspector.editing import EditingState
from nodes.inspector.edits import Edits
from nodes.inspector.history import History
from nodes.inspector.waits import WaitReader
from nodes.scene_files.property_table import AnyProperty
from reactor import Script, loop_of


class InspectorState(EditingState):
    def __init__(self, debugger: Debugger) -> None:
        super().__init__()
        self.debugger = debugger
        self.edits = Edits()
        self.reader: WaitReader
        self.script: Script | None = None
        self.wanted_tab = ""
        self.picks = self.shows_physics = False
        self._selected_path = ""

    def attach(self, game: GameContext) -> None:
        self.game, self.reader, self.script = game, WaitReader(game), None
        if getattr(self.edits, "runtime", None) is not game.runtime:  # a restart leaves no node to undo an edit of
            self.history = History()
            self.edits.attach(game.runtime)

    def select(self, *nodes: Node | None, reveal: bool = True, toggle: bool = False) -> None:
        super().select(*nodes, reveal=reveal, toggle=toggle)
        self._selected_path = "" if self.selected is None else path_of(self.selected)

    def find_selected_again(self) -> None:
        """After a restart, select the new node that has the old one's path."""
        if self.selected is not None and loop_of(self.selected).loop is not self.game.runtime.loop:
            path, self.selection = self._selected_path, []
            for scene in self.roots:
                try:
                    self.select(Node.find(scene, path))
                except LookupError:
                    continue

    @property
    def is_picking(self) -> bool:
        """Whether the mouse selects nodes, as it always does while the game cannot use it."""
        return self.picks or self.debugger.is_paused or self.game.runtime.recording_end is not None

    @property
    def lock(self) -> str:
        return self.edits.lock

    @property
    def roots(self) -> Sequence[Node]:
        return self.game.services[SceneStack].scenes

    @property
    def version(self) -> object:
        return self.game.time if self.debugger.is_holding else None

    def key_of(self, node: Node) -> Hashable:
        return node

    def starts_open(self, node: Node) -> bool:
        return isinstance(node, Scene)

    def reference_to(self, node: Node) -> str:
        return path_of(node)

    def find(self, asker: Node, path: str) -> Node:
        return Node.find(asker, path)

    def is_edited(self, node: Node, name: str) -> bool:
        return self.edits.is_edited(node, name)

    def finish_edit(self) -> None:
        if (command := self.edits.take_command()) is not None:
            self.history.push(command)

    def _change(self, node: Node, each: AnyProperty, value: Any, keep: bool, written: Any) -> None:
        self.edits.change(node, each, value, keep=keep, written=written)
