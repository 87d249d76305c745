"""The pointer's signals on sprites and bodies."""

from typing import Any, NamedTuple

from nodes.core.node import Node
from reactor import Signal, Vector, current_runtime, is_destroyed


class Click(NamedTuple):
    """The value of `pointer_pressed`, `pointer_released` and `pointer_clicked`."""

    button: str
    """Such as "mouse.left"."""
    point: Vector
    """In the node's own coordinates."""


def _enlist(node: "Pickable", *, hovers: bool = False) -> None:
    async def once_in_a_game() -> None:
        _enlist(node, hovers=hovers)

    from nodes.picking.picker import Picker  # which imports this module

    if current_runtime() is None:
        Node.spawn(node, once_in_a_game)
    elif not is_destroyed(node):
        node.game.services[Picker].enlist(node, hovers)


def _enlist_for_hover(node: "Pickable") -> None:
    _enlist(node, hovers=True)


class Pickable(Node):
    """The base that gives a node type the pointer's signals. The type says where it is by `local_bounds` or `hit_test`.

    Of the nodes whose pointer signals have ever been listened to, the one that is drawn in front gets them.
    """

    pointer_entered = Signal[None](on_listen=_enlist_for_hover, replaceable=True)
    pointer_exited = Signal[None](on_listen=_enlist_for_hover, replaceable=True)
    pointer_pressed = Signal[Click](on_listen=_enlist, replaceable=True)
    pointer_released = Signal[Click](on_listen=_enlist, replaceable=True)
    """After each press on it, wherever the pointer has gone."""
    pointer_clicked = Signal[Click](on_listen=_enlist, replaceable=True)
    """A press and then a release, both on it."""

    takes_pointer = True
    """False lets the pointer through to what is behind."""

    def _tell_(self, name: str, value: Any = None) -> None:
        signal = vars(self).get(name)
        # A subclass may have something of its own by that name.
        if isinstance(signal, Signal) and signal._on_listen in (_enlist, _enlist_for_hover):
            signal.emit(value)
