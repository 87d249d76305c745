"""The kinds of node to which the router gives the pointer."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from typing import Generic, TypeVar

from nodes.core.node import Node
from nodes.picking.hit_tester import HitTester
from nodes.picking.order import frontmost
from reactor import Audience, Finger, Vector, is_frozen

N = TypeVar("N", bound=Node)
Presser = str | Finger
"""A button of the mouse, or a finger other than the one that works the pointer."""


class PointerTargets(ABC, Generic[N]):
    """One kind of target. It keeps the hover and the captures, and a subclass says what those mean for its nodes."""

    def __init__(self) -> None:
        self.hovered: N | None = None
        self.captures: dict[Presser, N] = {}
        """For each button or finger that is down, the node that got its press."""

    def top_of(self, tester: HitTester, nodes: Iterable[N]) -> N | None:
        """Of the nodes that cover the tester's point and take the pointer, the one that is drawn in front."""
        return frontmost([node for node in tester.hits(nodes) if not is_frozen(node) and self.takes_pointer(node)])

    def takes_pointer(self, node: N) -> bool:
        return True

    def hover(self, node: N | None) -> None:
        was, self.hovered = self.hovered, node
        if was is not None and was is not node:
            self.on_exit(was)
        if node is not None and node is self.hovered:
            self.on_hover(node, node is not was)

    def press(self, node: N | None, button: Presser) -> None:
        if node is not None and self.on_press(node, button):
            self.captures[button] = node

    def release(self, top: N | None, button: Presser) -> None:
        if (node := self.captures.pop(button, None)) is not None:
            self.on_release(node, button, node is top)

    @abstractmethod
    def on_hover(self, node: N, is_new: bool) -> None: ...

    @abstractmethod
    def on_exit(self, node: N) -> None: ...

    @abstractmethod
    def on_press(self, node: N, button: Presser) -> bool:
        """Return whether the node captures the button, and so gets its release."""

    @abstractmethod
    def on_release(self, node: N, button: Presser, is_click: bool) -> None: ...


class WorldTargets(PointerTargets[N]):
    """Targets that share the pointer with the game, as sprites and bodies do."""

    nodes: Collection[N]
    hover_listeners: Collection[N]
    """While there are any, the hover is worked out on every tick."""


class BlockingTargets(PointerTargets[N]):
    """Targets that keep the pointer from the game and from other nodes, as widgets do."""

    @property
    @abstractmethod
    def audience(self) -> Audience:
        """Who gets the input that no target takes."""

    @abstractmethod
    def top(self) -> N | None:
        """The target under the pointer."""

    @abstractmethod
    def top_for_finger(self) -> N | None:
        """The target under the pointer while that stands at a finger, whatever the mouse is doing."""

    @abstractmethod
    def may_move(self) -> bool:
        """Whether a target may move by the next tick without calling the router's `invalidate`."""

    @abstractmethod
    def is_usable(self, node: N) -> bool:
        """A node that is not usable loses its capture, and the nodes below it are not picked."""

    @abstractmethod
    def uses_pointer(self, node: N) -> bool:
        """Whether the node keeps the pointer even from a dialog's own scripts."""

    @abstractmethod
    def on_drag(self, node: N, button: Presser) -> None: ...

    @abstractmethod
    def on_scroll(self, node: N, by: Vector) -> bool:
        """Return whether the node has used the wheel."""
