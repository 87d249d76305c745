"""The file's tree, in which a drag reorders and reparents."""

from slimgui import imgui

from nodes.core.node import Node
from nodes.core.state import children_of
from nodes.editor import commands
from nodes.editor.state import EditorState
from nodes.inspector import style
from nodes.inspector.panels.tree import TreePanel

_LEFT = imgui.MouseButton.LEFT


class FileTreePanel(TreePanel):
    _state: EditorState
    _dragged: tuple[Node, ...] = ()
    _drop: tuple[Node, Node | None] | None = None
    """The parent, and the child before which the dragged nodes would go."""

    def show(self, height: float) -> None:
        self._drop = None
        super().show(height)
        if self._dragged and not imgui.is_mouse_down(_LEFT):
            dragged, self._dragged = self._dragged, ()
            if self._drop is not None:
                with self._state.reporting():
                    commands.reparent(self._state, dragged, *self._drop)

    def _row(self, row: style.ListRow, node: Node) -> None:
        state = self._state
        if imgui.is_item_active() and imgui.is_mouse_dragging(_LEFT) and not self._dragged:
            self._dragged = tuple(state.selection) if node in state.selection else (node,)
        x, y = imgui.get_mouse_pos()
        if self._dragged and node not in self._dragged and row.left <= x < row.right and row.top <= y < row.bottom:
            self._aim(row, node, (y - row.top) / (row.bottom - row.top))
        super()._row(row, node)

    def _aim(self, row: style.ListRow, node: Node, share: float) -> None:
        """The middle of a row drops into its node, and the edges drop beside it."""
        color, children = style.u32(style.GOLD), node.children
        if node is self._state.preview.root or node.parent is None or 0.25 <= share <= 0.75:
            self._drop = node, None
            row.draw.add_rect((row.left, row.top), (row.right, row.bottom), color)
            return
        siblings = [*children_of(node.parent), None]
        if share < 0.25:
            self._drop = node.parent, node
        elif children and self._is_open(node):
            self._drop = node, children[0]
        else:
            self._drop = node.parent, siblings[siblings.index(node) + 1]
        y = row.top + 1 if share < 0.25 else row.bottom - 1
        row.draw.add_line((row.left + self._indent(self._drop[1] or node) * style.unit(), y), (row.right, y), color, 2)

    def _indent(self, node: Node) -> float:
        return super()._indent(node) - super()._indent(self._state.preview.root) + 20

    def _look(self, node: Node) -> tuple[style.Color, str]:
        table = self._state.preview.table_of(node)
        color = style.BLUE if "instance" in table else style.TEXT if "type" in table else style.FAINT
        is_locked = self._state.key_of(node) in self._state.locked
        states = {"locked": is_locked, "disabled": not node.enabled, "hidden": not node.visible}
        return color, " ".join(word for word, holds in states.items() if holds)
