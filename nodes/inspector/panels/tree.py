"""The tree of nodes."""

from collections.abc import Hashable
from time import perf_counter

from slimgui import imgui

from nodes.core.lifecycle import lineage, walk
from nodes.core.node import Node
from nodes.core.state import children_of, is_active, is_paused_itself
from nodes.inspector import style
from nodes.inspector.editing import EditingState
from nodes.inspector.names import path_label, step
from reactor import is_destroyed

REFRESH_SECONDS = 0.25
"""Seconds after which the list of rows is made again. Only the rows that show are looked at in each frame."""
INDENT = 14


class TreePanel:
    def __init__(self, state: EditingState) -> None:
        self._state = state
        self._search = ""
        self._toggled: set[Hashable] = set()  # the keys of the nodes that are not as they started, open or shut
        self._rows: list[Node] = []
        self._made_at = 0.0
        self._made_for: object = None

    def show(self, height: float) -> None:
        state, line = self._state, style.line_height()
        search = style.search_box("nodes", "Find nodes by name, type or group", self._search)
        reveal, state.wants_reveal = state.selected if state.wants_reveal else None, False
        for above in lineage(reveal and reveal.parent):
            if not self._is_open(above):
                self._toggled ^= {state.key_of(above)}
        has_changed = state.version != self._made_for
        if reveal or has_changed or search != self._search or perf_counter() > self._made_at + REFRESH_SECONDS:
            self._search = search
            self._list()
        imgui.begin_child("tree", (0, height))
        if reveal in self._rows:
            top = self._rows.index(reveal) * line
            if not 0 <= top - imgui.get_scroll_y() <= height - line:
                imgui.set_scroll_y(top - height / 2)
        for index in style.in_view(len(self._rows), line):
            self._row(style.ListRow(index, line, self._rows[index] in state.selection), self._rows[index])
        imgui.end_child()

    def _is_open(self, node: Node) -> bool:
        return self._state.starts_open(node) != (self._state.key_of(node) in self._toggled)

    def _list(self) -> None:
        scenes, rows = self._state.roots, []
        self._toggled = {key for key in self._toggled if not (isinstance(key, Node) and is_destroyed(key))}
        if self._search.strip():
            verdicts: dict[tuple[str, type, tuple[str, ...]], bool] = {}
            for node in (node for scene in scenes for node in walk(scene)):
                if (key := (node.name, type(node), node.groups)) not in verdicts:
                    verdicts[key] = style.matches(
                        self._search, " ".join((node.name, type(node).__name__, *node.groups))
                    )
                if verdicts[key]:
                    rows.append(node)
        else:
            pending: list[Node] = [*reversed(scenes)]
            while pending:
                rows.append(node := pending.pop())
                if children_of(node) and self._is_open(node):
                    pending.extend(reversed(children_of(node)))
        self._rows, self._made_at, self._made_for = rows, perf_counter(), self._state.version

    def _row(self, row: style.ListRow, node: Node) -> None:
        state, unit, is_flat = self._state, style.unit(), bool(self._search.strip())
        x = 6 if is_flat else self._indent(node)
        has_arrow = bool(children_of(node)) and not is_flat
        if has_arrow:
            left, middle, r = row.left + (x - 10) * unit, (row.top + row.bottom) / 2, 4 * unit
            shut = (left - 0.6 * r, middle - r), (left + r, middle), (left - 0.6 * r, middle + r)
            opened = (left - r, middle - 0.6 * r), (left + r, middle - 0.6 * r), (left, middle + r)
            row.draw.add_triangle_filled(*(opened if self._is_open(node) else shut), style.u32(style.FAINT))
        color, status = self._look(node)
        kind = path_label(node.parent) if is_flat and node.parent else type(node).__name__
        count = f"{len(children_of(node)):,}" if has_arrow and not self._is_open(node) else ""
        row.write(
            (color, step(node)),
            (style.FAINT, "" if kind == node.name else f"  {kind}"),
            (style.GOLD, f"  {status}"),
            x=x,
            aside=(style.FAINT, count),
        )
        if row.is_hovered:
            state.hovered = node
        is_on_arrow = imgui.get_mouse_pos()[0] < row.left + x * unit
        is_double = row.is_hovered and not is_on_arrow and imgui.is_mouse_double_clicked(imgui.MouseButton.LEFT)
        if has_arrow and (is_double or (row.is_clicked and is_on_arrow)):
            self._toggled ^= {state.key_of(node)}
            self._made_at = 0.0
        elif row.is_clicked:
            io = imgui.get_io()
            state.select(node, reveal=False, toggle=io.key_ctrl or io.key_shift)

    def _indent(self, node: Node) -> float:
        return 20 + INDENT * min(16, sum(1 for _ in lineage(node.parent)))

    def _look(self, node: Node) -> tuple[style.Color, str]:
        """The colour of a node's name, and a word on its state."""
        states = {"gone": is_destroyed(node), "disabled": not node.enabled, "paused": is_paused_itself(node)}
        status = next((word for word, holds in states.items() if holds), "" if node.visible else "hidden")
        return style.TEXT if is_active(node) else style.FAINT, status
