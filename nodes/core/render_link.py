"""How nodes tell the renderer of their changes, without knowing it."""

from typing import TYPE_CHECKING

from render import RenderItem, Space

if TYPE_CHECKING:
    from nodes.core.node import Node
    from nodes.core.spatial import Spatial


class RenderLink:
    """The base of the service that mirrors a scene for drawing. A scene that is never drawn has none.

    A write to a node's transform or colour goes straight to its row. Other changes wait here for the next picture.
    """

    def __init__(self) -> None:
        self.overlay = Space()
        self.unpainted: dict[Spatial, None] = {}
        self.unstyled: dict[Spatial, None] = {}
        self.unsynced: dict[Spatial, None] = {}
        """Nodes whose order, tweens or body have changed."""

    def forget(self, node: "Node") -> None:
        """The node is about to be moved or destroyed."""
        raise NotImplementedError

    def link(self, node: "Node", row: RenderItem) -> None:
        node._render_item_, node._render_link_ = row, self

    def unlink(self, node: "Node") -> None:
        node._render_item_ = node._render_link_ = None


def render_item_of(node: "Spatial") -> RenderItem | None:
    """The node's row in the render tree, while it is mirrored there."""
    return node._render_item_
