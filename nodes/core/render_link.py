"""How nodes tell the renderer of their changes, without knowing the renderer."""

from typing import TYPE_CHECKING

from render import RenderItem, Space, Style

if TYPE_CHECKING:
    from nodes.core.node import Node
    from nodes.core.scene import Scene
    from nodes.core.spatial import Spatial


class RenderLink:
    """The base of `RenderSync`, which mirrors a scene in a render tree. A scene that is never drawn has none.

    A write to a node's transform or colour goes straight to its render item. Other changes wait here for a frame.
    """

    def __init__(self, scene: "Scene") -> None:
        self.scene, scene._renderer_ = scene, self
        self.overlay = Space()
        self.unpainted: dict[Spatial, None] = {}
        self.unstyled: dict[Spatial, None] = {}
        self.unsynced: dict[Spatial, None] = {}
        """Nodes whose order, tweens or body have changed."""

    def forget(self, node: "Node") -> None:
        """Called before the node is moved or destroyed."""
        raise NotImplementedError

    def close(self) -> None:
        self.scene._renderer_ = None

    def link(self, node: "Node", item: RenderItem | None) -> None:
        node._render_item_, node._render_link_ = item, None if item is None else self

    def style_of(self, node: "Node") -> Style | None:
        return node._render_style_(self)

    def pose_source(self, node: "Node") -> tuple[int, bool]:
        """The physics slot from which the node's position is read, or -1, and whether its angle is read too."""
        return node._source_()
