"""The panel beside the picture: the controls of time, the tabs, and saving."""

from slimgui import imgui

from nodes.inspector import style
from nodes.inspector.debugger import RunMode
from nodes.inspector.panels.frames import FramesTab
from nodes.inspector.panels.running_node import RunningNodePanel
from nodes.inspector.panels.scripts import ScriptsTab
from nodes.inspector.panels.signals import SignalsTab
from nodes.inspector.panels.tree import TreePanel
from nodes.inspector.panels.undo import finish_and_undo, undo_buttons
from nodes.inspector.state import InspectorState
from nodes.scene_files.document import SceneFileError


class InspectorPanel:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._tree, self._properties = TreePanel(state), RunningNodePanel(state)
        self._tabs = {
            "Scripts": ScriptsTab(state).show,
            "Nodes": self._nodes,
            "Signals": SignalsTab(state).show,
            "Frames": FramesTab(state).show,
        }
        self._aim: float | None = None  # the time to jump to, while the timeline is dragged

    def show(self, left: float, width: float, height: float) -> None:
        state = self._state
        state.hovered = None
        finish_and_undo(state)
        imgui.set_next_window_pos((left, 0))
        imgui.set_next_window_size((width, height))
        imgui.begin("Inspector", flags=style.FIXED)
        self._toolbar()
        self._timeline()
        wanted, state.wanted_tab = state.wanted_tab, ""
        if imgui.begin_tab_bar("tabs"):
            for name, show in self._tabs.items():
                flags = imgui.TabItemFlags.SET_SELECTED if name == wanted else imgui.TabItemFlags.NONE
                if imgui.begin_tab_item(name, flags=flags)[0]:
                    imgui.push_style_color(imgui.Col.CHILD_BG, style.BACK)
                    imgui.begin_child("tab", (0, -self._footer_height()), window_flags=imgui.WindowFlags.NO_SCROLLBAR)
                    imgui.pop_style_color()
                    show()
                    imgui.end_child()
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        self._footer()
        imgui.end()

    def _nodes(self) -> None:
        self._tree.show(round(imgui.get_io().display_size[1] * 0.28))
        self._properties.show()

    def _toolbar(self) -> None:
        state, debugger, unit = self._state, self._state.debugger, style.unit()
        steps = (
            ("Resume" if debugger.is_paused else "Pause", debugger.pause_or_resume, "F8"),
            ("Frame", debugger.step_frame, "Go on by one frame (F9)"),
            ("Event", debugger.step_event, "Go on until a signal is heard or a timer wakes a script (F10)"),
        )
        for index, (label, step, tip) in enumerate(steps):
            if imgui.button(f"{label}###{index}", (62 * unit, 0)):
                step()
            imgui.set_item_tooltip(tip)
            imgui.same_line()
        right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail()[0]
        needed = sum(imgui.calc_text_size(label)[0] + 14 * unit for label in ("Pick", "Physics")) + 6 * unit
        imgui.set_cursor_pos_x(max(imgui.get_cursor_pos_x(), right - needed))
        tip = "The mouse selects and drags nodes, and does not play. It always does while paused."
        if style.switch("Pick", state.is_picking, tip) != state.is_picking:
            state.picks = not state.picks
        imgui.same_line()
        state.shows_physics = style.switch("Physics", state.shows_physics, "Draw shapes, contacts and joints")

    def _timeline(self) -> None:
        debugger = self._state.debugger
        runtime = debugger.runtime
        now, end = runtime.loop.now, runtime.recording_end
        if end is not None:
            imgui.set_next_item_width(-1)
            aim = now if self._aim is None else self._aim
            changed, aim = imgui.slider_float("##time", aim, 0, max(end, 1e-3), f"%.3f s of {end:.1f}")
            imgui.set_item_tooltip("Jump to any time of the recording. Ctrl-click to type one.")
            self._aim = aim if changed else self._aim
            if imgui.is_item_deactivated():
                if self._aim is not None:
                    debugger.jump(self._aim)
                self._aim = None
        status = "Running" if debugger.mode is RunMode.RUNNING else "Running to the next event"
        row = style.ListRow(0, style.line_height())
        color = style.GOLD if debugger.is_paused else style.FAINT
        pieces = (
            (style.TEXT, f"{now:.3f} s   "),
            (color, debugger.stopped_by or ("Paused" if debugger.is_paused else status)),
        )
        if not row.write(*pieces, x=2) and row.is_hovered:
            style.tooltip(debugger.stopped_by)

    @property
    def _has_edits(self) -> bool:
        state = self._state
        return bool(state.edits.unsaved or state.history.done or state.history.undone)

    def _footer_height(self) -> float:
        state, spacing = self._state, imgui.get_style().item_spacing[1]
        height = imgui.get_frame_height() + spacing if self._has_edits else 0
        if state.message:
            _, lines = imgui.calc_text_size(state.message, wrap_width=imgui.get_content_region_avail()[0])
            height += lines + spacing
        return height

    def _footer(self) -> None:
        state = self._state
        if state.message:
            style.wrapped(style.RED if state.is_error else style.GREEN, state.message)
            if imgui.is_item_clicked():
                state.say("")
        if self._has_edits:
            undo_buttons(state)
        if count := state.edits.count:
            imgui.same_line()
            files = ", ".join(file.name for file in state.edits.unsaved)
            if imgui.button(f"Save {count} edit{'s' * (count > 1)} to {files}###save", (-1, 0)):
                try:
                    state.say("Saved " + ", ".join(map(str, state.edits.save())))
                except SceneFileError as error:
                    state.say(str(error), is_error=True)
