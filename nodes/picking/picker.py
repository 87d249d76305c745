"""Carrying the pointer to the sprites and bodies that are listened to."""

from functools import partial
from typing import TYPE_CHECKING

from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import scene_of
from nodes.picking.aim import Aim
from nodes.picking.pickable import Click, Pickable
from reactor import EVERYONE, Connection, Vector, is_destroyed, is_frozen

if TYPE_CHECKING:
    from nodes.core.context import GameContext


class Picker:
    """It hears what the game hears. The user interface passes on the rest, for the nodes inside its widgets."""

    def __init__(self, game: "GameContext") -> None:
        self._game = game
        self._nodes: dict[Pickable, None] = {}
        self._hovering: set[Pickable] = set()
        """Those for which it matters where the pointer is between clicks."""
        self._hovered: Pickable | None = None
        self._pressed: dict[str, Pickable] = {}
        self._ticking: Connection | None = None
        self._listening = False
        self.confined_to: Node | None = None
        """The widget or the dialog's scene that keeps the pointer from the game. Only nodes below it are picked."""

    def enlist(self, node: Pickable, hovers: bool) -> None:
        game, owner = self._game, self._game.runtime.owner
        if not self._listening:
            self._listening = True
            game.input.pointer.moved.connect(self.look, owner=owner)
            game.input.pressed.connect(self.press, owner=owner)
            game.input.released.connect(self.release, owner=owner)
        if node not in self._nodes:
            self._nodes[node] = None
            node.destroyed.connect(partial(self._forget, node), owner=node)
        if hovers:
            self._hovering.add(node)
            self._ticking = self._ticking or game.tick.connect(self.look, owner=owner)

    def look(self, _: object = None) -> None:
        """Bring the hover up to date."""
        if self._hovering:
            self._hover(self._top())

    def _forget(self, node: Pickable) -> None:
        del self._nodes[node]
        self._hovering.discard(node)
        if node is self._hovered:
            self._hover(None)
        if not self._hovering and self._ticking is not None:
            self._ticking.disconnect()
            self._ticking = self._hovered = None

    def _top(self) -> Pickable | None:
        pointer = self._game.input.pointer
        root, nodes = self.confined_to, list(self._nodes)
        if not pointer.last_move.inside or pointer.mode == "captured":
            return None
        if pointer.audience is not EVERYONE:
            nodes = [] if root is None else [node for node in nodes if root in lineage(node)]
        for scene in reversed(self._game.scenes):
            awake = [node for node in nodes if scene_of(node) is scene and not is_frozen(node) and node.takes_pointer]
            if awake and (top := Aim(scene).top(awake)) is not None:
                return top
        return None

    def _hover(self, node: Pickable | None) -> None:
        if node is not self._hovered:
            was, self._hovered = self._hovered, node
            if was is not None:
                was._tell_("pointer_exited")
            if node is not None and node is self._hovered:
                node._tell_("pointer_entered")

    def press(self, control: str) -> None:
        if control.startswith("mouse.") and (node := self._top()) is not None:
            self._pressed[control] = node
            click = _click_on(node, control)
            if self._hovering:
                self._hover(node)
            node._tell_("pointer_pressed", click)

    def release(self, control: str) -> None:
        if (node := self._pressed.pop(control, None)) is not None and not is_destroyed(node):
            click, is_on_it = _click_on(node, control), self._top() is node
            node._tell_("pointer_released", click)
            if is_on_it:
                node._tell_("pointer_clicked", click)


def _click_on(node: Pickable, button: str) -> Click:
    point = None if scene_of(node) is None else Aim(node.scene, clips=False).local(node)
    return Click(button, Vector(*point or (0, 0)))
