"""The pointer's signals on sprites, bodies, widgets and a game's own node types."""

from functools import partial
from typing import Any, NamedTuple, TypeVar

from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.properties import class_default
from nodes.core.registry import register
from nodes.picking.hit_tester import pointer_in
from nodes.picking.router import PointerRouter
from nodes.picking.targets import Presser, WorldTargets
from reactor import Signal, Vector, current_runtime, is_destroyed

T = TypeVar("T")


class Click(NamedTuple):
    """The value of `pointer_pressed`, `pointer_released` and `pointer_clicked`."""

    button: str
    """Such as "mouse.left", which is also what any finger gives."""
    point: Vector
    """In the node's own coordinates."""


class _PointerSignal(Signal[T]):
    """Tells the engine's signal from one that a subclass has declared under the same name."""


def _register(node: "Pickable", *, for_hover: bool = False) -> None:
    async def once_in_a_game() -> None:
        _register(node, for_hover=for_hover)

    if (kind := type(node)).local_bounds is Node.local_bounds and kind.hit_test is Node.hit_test:
        raise TypeError(f"the pointer can never be over a {kind.__name__}: give its class `local_bounds` or `hit_test`")
    node._pointer_listened_to_()
    if current_runtime() is None:
        Node.spawn(node, once_in_a_game)
    elif not is_destroyed(node):
        node.game.services[PickableTargets].add(node, for_hover)


@register
class Pickable(Node):
    """The base that gives a node type the pointer's signals. The type says where it is by `local_bounds` or `hit_test`.

    Of the nodes whose pointer signals have ever been listened to, the one that is drawn in front gets them.
    """

    pointer_entered: Signal[None] = _PointerSignal[None](on_listen=partial(_register, for_hover=True), replaceable=True)
    pointer_exited: Signal[None] = _PointerSignal[None](on_listen=partial(_register, for_hover=True), replaceable=True)
    pointer_pressed: Signal[Click] = _PointerSignal[Click](on_listen=_register, replaceable=True)
    pointer_released: Signal[Click] = _PointerSignal[Click](on_listen=_register, replaceable=True)
    """Emitted after each press on the node, wherever the pointer has gone."""
    pointer_clicked: Signal[Click] = _PointerSignal[Click](on_listen=_register, replaceable=True)
    """Emitted for a press and then a release that are both on the node."""

    takes_pointer: bool = class_default(True, doc="False lets the pointer through to the nodes behind this one.")

    def _arguments_(self) -> dict[str, Any]:
        return {}

    def _pointer_listened_to_(self) -> None:
        """Called whenever something connects to one of its pointer signals, or waits for one."""


class PickableTargets(WorldTargets[Pickable]):
    """The nodes of a run whose pointer signals have been listened to."""

    nodes: dict[Pickable, None]
    hover_listeners: set[Pickable]

    def __init__(self, game: GameContext) -> None:
        super().__init__()
        self.nodes, self.hover_listeners, self._router = {}, set(), game.services[PointerRouter]
        self._router.serve(self)

    def add(self, node: Pickable, for_hover: bool) -> None:
        if node not in self.nodes:
            self.nodes[node] = None
            node.destroyed.connect(partial(self._remove, node), owner=node)
        if for_hover:
            self.hover_listeners.add(node)
            self._router.start_ticking()

    def _remove(self, node: Pickable) -> None:
        del self.nodes[node]
        self.hover_listeners.discard(node)
        if node is self.hovered or not self.hover_listeners:
            self.hover(None)

    def takes_pointer(self, node: Pickable) -> bool:
        return node.takes_pointer

    def on_hover(self, node: Pickable, is_new: bool) -> None:
        if is_new:
            _emit(node, "pointer_entered")

    def on_exit(self, node: Pickable) -> None:
        _emit(node, "pointer_exited")

    def on_press(self, node: Pickable, button: Presser) -> bool:
        _emit(node, "pointer_pressed", _click_on(node, button))
        return True

    def on_release(self, node: Pickable, button: Presser, is_click: bool) -> None:
        if not is_destroyed(node):
            _emit(node, "pointer_released", click := _click_on(node, button))
            if is_click:
                _emit(node, "pointer_clicked", click)


def _click_on(node: Node, button: Presser) -> Click:
    return Click(button if isinstance(button, str) else "mouse.left", Vector(*pointer_in(node) or (0, 0)))


def _emit(node: Node, name: str, value: Click | None = None) -> None:
    if isinstance(signal := vars(node).get(name), _PointerSignal):
        signal.emit(value)
