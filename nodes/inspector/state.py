"""What the inspector's panels share."""

from typing import Any

from nodes.core.construction import Unsavable
from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.scene_stack import SceneStack
from nodes.inspector.debugger import Debugger
from nodes.inspector.edits import Edits
from nodes.inspector.waits import WaitReader
from nodes.scene_files.property_table import AnyProperty
from reactor import Script, loop_of


class InspectorState:
    def __init__(self, debugger: Debugger) -> None:
        self.debugger = debugger
        self.edits = Edits()
        self.game: GameContext
        self.reader: WaitReader
        self.selected: Node | None = None
        self.hovered: Node | None = None
        """The node that the mouse is over in a panel, in this frame."""
        self.script: Script | None = None
        self.wanted_tab = ""
        self.wants_reveal = False
        self.picks = self.shows_physics = False
        self.message, self.is_error = "", False
        self._selected_path = ""

    def attach(self, game: GameContext) -> None:
        self.game, self.reader, self.script = game, WaitReader(game), None
        self.edits.attach(game.runtime)

    def select(self, node: Node | None, *, reveal: bool = True) -> None:
        self.selected, self.wants_reveal = node, reveal
        self._selected_path = "" if node is None else path_of(node)

    def find_selected_again(self) -> None:
        """After a restart, select the new node that has the old one's path."""
        if self.selected is not None and loop_of(self.selected).loop is not self.game.runtime.loop:
            path, self.selected = self._selected_path, None
            for scene in self.game.services[SceneStack].scenes:
                try:
                    self.select(Node.find(scene, path))
                except LookupError:
                    continue

    @property
    def is_picking(self) -> bool:
        """Whether the mouse selects nodes, as it always does while the game cannot use it."""
        return self.picks or self.debugger.is_paused or self.game.runtime.recording_end is not None

    def say(self, message: str, *, is_error: bool = False) -> None:
        self.message, self.is_error = message[:600].encode(errors="replace").decode(), is_error

    def change(self, node: Node, each: AnyProperty, value: Any, *, keep: bool = True) -> None:
        """Edit a property. If the node refuses the value, the panel shows why, and the game goes on."""
        try:
            self.edits.change(node, each, value, keep=keep)
            self.say("")
        except Unsavable as error:
            self.say(f"It is set, and cannot be saved: {each.name} {error}", is_error=True)
        except Exception as error:
            self.say(str(error), is_error=True)
