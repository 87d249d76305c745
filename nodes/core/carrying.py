"""Nodes that are lent to a scene, and outlast it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from nodes.core import lifecycle
from nodes.core.node import Node
from reactor import Vector

if TYPE_CHECKING:
    from nodes.core.scene import Scene


class Carried:
    """The nodes of `game.play(scene, carry=...)`."""

    def __init__(self, scene: "Scene", nodes: Node | Iterable[Node]) -> None:
        self._scene = scene
        self._nodes = list(nodes) if isinstance(nodes, Iterable) else [nodes]
        self._homes: dict[Node, tuple[Node, Vector]] = {}  # the parent and the position of each that has been borrowed
        for node in self._nodes:
            if not isinstance(node, Node) or node._is_scene_:
                raise TypeError(f"carry takes a node that is not a scene, or a list of such nodes: not {node!r}")
            if node._ending_:
                raise RuntimeError(f"cannot carry {node._describe_()}, which has been destroyed: make a new one")

    def bring_in(self) -> None:
        """Before the scene begins, add the nodes that it has not placed itself."""
        for node in self._nodes:
            if self._scene not in (line := list(lifecycle.lineage(node))) and not any(map(self._is_root, line[1:])):
                if node._parent_ is not None and node._scene_ is not None:
                    self._homes[node] = node._parent_, node.position
                lifecycle.move(node, self._scene, keep_world=True)

    def cut_cameras(self) -> None:
        """A camera that has come along would otherwise glide from its place in the last scene."""
        for camera in self._scene._cameras_:
            if any(map(self._is_root, lifecycle.lineage(camera))):
                camera.catch_up()

    def within(self) -> set[Node]:
        """The carried nodes that are in the scene now, with all below them."""
        return {each for node in self._nodes if node._scene_ is self._scene for each in lifecycle.walk(node)}

    def take_out(self) -> None:
        for node in self._nodes:
            if node._scene_ is self._scene and not any(map(self._is_root, lifecycle.lineage(node._parent_))):
                lifecycle.move(node, None, keep_world=True)
                if node in self._homes and not (home := self._homes[node])[0]._ending_:
                    node.position = home[1]
                    lifecycle.move(node, home[0], keep_world=False)

    def _is_root(self, node: Node) -> bool:
        return node in self._nodes
