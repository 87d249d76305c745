"""What the inspector's panels share."""

import logging
from typing import TYPE_CHECKING, Any

from nodes.core.construction import Unsavable
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.scene_stack import SceneStack
from nodes.inspector.debugger import Debugger
from nodes.inspector.edits import Edits
from nodes.inspector.waits import WaitReader
from nodes.scene_files.property_table import AnyProperty
from reactor import Script

if TYPE_CHECKING:
    from nodes.core.context import GameContext

log = logging.getLogger("reactor")


class InspectorState:
    def __init__(self, debugger: Debugger) -> None:
        self.debugger = debugger
        self.edits = Edits()
        self.game: GameContext
        self.reader: WaitReader
        self.selected: Node | None = None
        self.hovered: Node | None = None
        """In a panel, this frame."""
        self.script: Script | None = None
        self.wanted_tab = ""
        self.wants_reveal = False
        self.picks = self.shows_physics = False
        self.message, self.is_error = "", False
        self._lost: str | None = None

    def attach(self, game: "GameContext") -> None:
        self._lost = None if self.selected is None else self._lost
        self.game, self.reader, self.script = game, WaitReader(game), None
        self.edits.attach(game.runtime)

    def select(self, node: Node | None, *, reveal: bool = True) -> None:
        self.selected, self.wants_reveal = node, reveal
        self._lost = None if node is None else path_of(node)

    def find_selected_again(self) -> None:
        """After a restart it is another object, at the same path."""
        if self.selected is not None and self.selected._loop_ is not self.game.runtime.loop and self._lost:
            path, self.selected = self._lost, None
            for scene in self.game.services[SceneStack].scenes:
                try:
                    self.select(Node.find(scene, path))
                except LookupError:
                    continue

    @property
    def is_picking(self) -> bool:
        """While the game cannot use the mouse, it always picks."""
        return self.picks or self.debugger.is_paused or self.game.runtime.recording_end is not None

    def say(self, message: str, *, is_error: bool = False) -> None:
        self.message, self.is_error = message.encode(errors="replace").decode(), is_error

    def change(self, node: Node, name: str, each: AnyProperty, value: Any, *, keep: bool = True) -> None:
        """A value that the node refuses is shown, and the game goes on."""
        try:
            self.edits.change(node, name, each, value, keep=keep)
            self.say("")
        except Unsavable as error:
            self.say(f"It is set, and cannot be saved: {name} {error}", is_error=True)
        except Exception as error:
            self.say(str(error), is_error=True)
