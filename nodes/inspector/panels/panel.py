"""The panel beside the picture: the controls of time, the tabs, and saving."""

from slimgui import imgui

from nodes.inspector import look
from nodes.inspector.desk import Desk
from nodes.inspector.panels.frames import FramesTab
from nodes.inspector.panels.properties import Properties
from nodes.inspector.panels.scripts import ScriptsTab
from nodes.inspector.panels.signals import SignalsTab
from nodes.inspector.panels.tree import Tree
from nodes.inspector.transport import Mode
from nodes.scene_files.document import SceneFileError

_FIXED = imgui.WindowFlags.NO_DECORATION | imgui.WindowFlags.NO_MOVE | imgui.WindowFlags.NO_SCROLL_WITH_MOUSE


class Panel:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._tree, self._properties = Tree(desk), Properties(desk)
        self._tabs = {
            "Scripts": ScriptsTab(desk).show,
            "Nodes": self._nodes,
            "Signals": SignalsTab(desk).show,
            "Frames": FramesTab(desk).show,
        }
        self._aim: float | None = None  # while the timeline is dragged

    def show(self, left: float, width: float, height: float) -> None:
        desk = self._desk
        desk.hovered = None
        imgui.set_next_window_pos((left, 0))
        imgui.set_next_window_size((width, height))
        imgui.begin("Inspector", flags=_FIXED)
        self._transport()
        self._timeline()
        wanted, desk.wanted_tab = desk.wanted_tab, ""
        if imgui.begin_tab_bar("tabs"):
            for name, show in self._tabs.items():
                flags = imgui.TabItemFlags.SET_SELECTED if name == wanted else imgui.TabItemFlags.NONE
                if imgui.begin_tab_item(name, flags=flags)[0]:
                    imgui.push_style_color(imgui.Col.CHILD_BG, look.BACK)
                    imgui.begin_child(
                        "tab", (0, -self._footer_height() or 0), window_flags=imgui.WindowFlags.NO_SCROLLBAR
                    )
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

    def _transport(self) -> None:
        desk, transport, unit = self._desk, self._desk.transport, look.unit()
        steps = (
            ("Resume" if transport.is_paused else "Pause", transport.pause_or_resume, "F8"),
            ("Frame", transport.step_frame, "Go on by one frame (F9)"),
            ("Event", transport.step_event, "Go on until a signal is heard or a timer wakes a script (F10)"),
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
        if look.switch("Pick", desk.is_picking, tip) != desk.is_picking:
            desk.picks = not desk.picks
        imgui.same_line()
        desk.shows_physics = look.switch("Physics", desk.shows_physics, "Draw shapes, contacts and joints")

    def _timeline(self) -> None:
        transport = self._desk.transport
        runtime = transport.runtime
        now, end = runtime.loop.now, runtime.recording_end
        if end is not None:
            imgui.set_next_item_width(-1)
            aim = now if self._aim is None else self._aim
            changed, aim = imgui.slider_float("##time", aim, 0, max(end, 1e-3), f"%.3f s of {end:.1f}")
            imgui.set_item_tooltip("Jump to any time of the recording. Ctrl-click to type one.")
            self._aim = aim if changed else self._aim
            if imgui.is_item_deactivated():
                if self._aim is not None:
                    transport.jump(self._aim)
                self._aim = None
        state = {Mode.RUNNING: "Running", Mode.TO_NEXT_EVENT: "Running to the next event"}.get(transport.mode, "Paused")
        row = look.Row(0, look.line_height())
        color = look.GOLD if transport.is_paused else look.FAINT
        pieces = (look.TEXT, f"{now:.3f} s   "), (color, transport.stopped_by or state)
        if not row.write(*pieces, x=2) and row.is_hovered:
            look.tooltip(transport.stopped_by)

    def _footer_height(self) -> float:
        desk, spacing = self._desk, imgui.get_style().item_spacing[1]
        height = imgui.get_frame_height() + spacing if desk.edits.unsaved else 0
        if desk.message:
            height += (
                imgui.calc_text_size(desk.message[:600], wrap_width=imgui.get_content_region_avail()[0])[1] + spacing
            )
        return height

    def _footer(self) -> None:
        desk = self._desk
        if desk.message:
            look.wrapped(look.RED if desk.is_error else look.GREEN, desk.message[:600])
            if imgui.is_item_clicked():
                desk.say("")
        if count := desk.edits.count:
            files = ", ".join(file.name for file in desk.edits.unsaved)
            if imgui.button(f"Save {count} edit{'s' * (count > 1)} to {files}###save", (-1, 0)):
                try:
                    desk.say("Saved " + ", ".join(map(str, desk.edits.save())))
                except SceneFileError as error:
                    desk.say(str(error), is_error=True)
