"""The log of signals."""

from slimgui import imgui

from nodes.inspector import style
from nodes.inspector.signal_log import Emission
from nodes.inspector.state import InspectorState


class SignalsTab:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._search = ""
        self._found: list[Emission] = []
        self._found_for: object = None

    def show(self) -> None:
        state, log, line = self._state, self._state.debugger.log, style.line_height()
        self._search = style.search_box("signals", "Filter: hit -input", self._search, 112 * style.unit())
        imgui.same_line()
        tip = "Also log what never stops: ticks, frames, the pointer's moves and lasting contacts"
        log.with_constant = style.switch("Ticks", log.with_constant, tip)
        imgui.same_line()
        if imgui.button("Clear", (-1, 0)):
            log.entries.clear()
        if (inputs := (self._search, log.count, len(log.entries))) != self._found_for:
            names = {name for name in {entry.name for entry in log.entries} if style.matches(self._search, name)}
            self._found, self._found_for = [entry for entry in log.entries if entry.name in names], inputs
        imgui.begin_child("signals")
        is_at_the_end = imgui.get_scroll_y() >= imgui.get_scroll_max_y() - 1
        for index in style.in_view(len(self._found), line):
            entry, row = self._found[index], style.ListRow(index, line)
            row.write((style.FAINT, f"{entry.time:.3f}"))
            color = (style.BLUE if entry.node is None else style.GOLD) if entry.heard_by else style.FAINT
            heard = {0: "unheard", 1: ""}.get(entry.heard_by, f"heard by {entry.heard_by:,}")
            fits = row.write((color, entry.name), (style.TEXT, f"  {entry.value}"), x=62, aside=(style.FAINT, heard))
            if row.is_hovered and not fits:
                style.tooltip(f"{entry.name}\n{entry.value}")
            if row.is_hovered:
                state.hovered = entry.node
            if row.is_clicked and entry.node is not None:
                state.select(entry.node)
                state.wanted_tab = "Nodes"
        if is_at_the_end:
            imgui.set_scroll_here_y(1)
        imgui.end_child()
