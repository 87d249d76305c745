"""The editor's panels in their places, with the toolbar and the keys."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from slimgui import imgui

from nodes.animation.clip_player import ClipPlayer
from nodes.editor import commands
from nodes.editor.panels.chooser import TypeChooser
from nodes.editor.panels.node import FileNodePanel
from nodes.editor.panels.questions import Questions
from nodes.editor.panels.timeline import TimelinePanel
from nodes.editor.panels.tree import FileTreePanel
from nodes.editor.state import EditorState
from nodes.editor.viewport import Viewport
from nodes.inspector import style
from nodes.inspector.gizmos import has_a_place
from nodes.inspector.moving import move
from nodes.inspector.panels.undo import finish_and_undo, is_busy, is_pressed, undo_buttons

BAR, TREE, PROPERTIES, TIMELINE = 40, 240, 340, 170
"""Heights and widths, in the units of `style.unit`."""
HELP = "The wheel zooms, the right button pans, and F frames. Shift adds to the selection, and Ctrl inverts snapping."
_ARROWS = {"LEFT_ARROW": (-1, 0), "RIGHT_ARROW": (1, 0), "UP_ARROW": (0, -1), "DOWN_ARROW": (0, 1)}


class EditorLayout:
    def __init__(self, state: EditorState, play: Callable[[], None]) -> None:
        self.viewport, self.timeline, self.questions = Viewport(state), TimelinePanel(state), Questions(state)
        self._state, self._play = state, play
        self._tree, self._node, self._chooser = FileTreePanel(state), FileNodePanel(state), TypeChooser(state)
        self._is_first = True
        self._wants_node = False
        self.settling = 0
        """The frames that a box of text needs to take the focus. Input has to wait for them."""

    def show(self) -> None:
        state, unit, (width, height) = self._state, style.unit(), imgui.get_io().display_size
        state.hovered = None
        has_popup = imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP)
        if not has_popup:
            finish_and_undo(state)
        if not is_busy() and not has_popup:
            state.follow_disk()
            with state.reporting():
                self._keys()
                if isinstance(state.selected, ClipPlayer) and state.selected is not state.clip.player:
                    state.clip.open(state.selected)
        left, right = round(min(TREE * unit, width / 4)), round(width - min(PROPERTIES * unit, width / 3))
        top, foot = round(BAR * unit), round(max(height / 2, height - self._status_height(width)))
        bottom = foot - round(min(TIMELINE * unit, (foot - top) / 2)) * (state.clip.player is not None)
        self.viewport.resize((left, top, max(right, left + 1), max(bottom, top + 1)))
        if self._is_first:
            self._is_first = False
            self.viewport.frame([] if state.preview.root is state.preview.scene else [state.preview.root])
        wanted_focus = self._wants_focus
        with _panel("toolbar", 0, 0, width, top):
            self._toolbar()
            self._popups()
        with _panel("tree", 0, top, left, foot):
            self._tree_buttons()
            self._tree.show(imgui.get_content_region_avail()[1] - imgui.get_frame_height_with_spacing())
        with _panel("node", right, top, width, foot):
            self._node.show()
        if state.clip.player is not None and bottom < foot:
            with _panel("timeline", left, bottom, right, foot):
                self.timeline.show()
        with _panel("status", 0, foot, width, height):
            color = style.RED if state.is_error else style.GREEN
            style.wrapped(*((color, state.message) if state.message else (style.FAINT, HELP)))
            if imgui.is_item_clicked():
                state.say("")
        self.settling = 3 if wanted_focus or self._wants_focus else max(0, self.settling - 1)
        self.viewport.navigate()
        self.viewport.show()

    @property
    def _wants_focus(self) -> bool:
        return self._wants_node or self._node.wants_name or self._node.wants_type or self._chooser.wants_focus

    def _status_height(self, width: float) -> float:
        text = self._state.message or HELP
        return imgui.calc_text_size(text, wrap_width=width - 20 * style.unit())[1] + 16 * style.unit()

    def _toolbar(self) -> None:
        state, viewport, gap = self._state, self.viewport, 18 * style.unit()
        if style.button("Save", f"{state.source.file} (Ctrl+S)"):
            self.questions.save()
        imgui.same_line()
        if style.button("Play", "Play the level as it is here, in a window of its own (F5)"):
            with state.reporting():
                self._play()
        imgui.same_line(0, gap)
        undo_buttons(state)
        imgui.same_line(0, gap)
        state.snaps = style.switch("Snap", state.snaps, "Snap to the grid, to 15° and to quarters of a scale (G)")
        imgui.same_line()
        viewport.shows_grid = style.switch("Grid", viewport.shows_grid, "Draw the grid")
        imgui.same_line()
        imgui.set_next_item_width(60 * style.unit())
        state.grid = max(1.0, imgui.drag_float("##grid", state.grid, 0.2, 1, 4096, "%.0f px")[1])
        imgui.same_line()
        viewport.shows_physics = style.switch("Physics", viewport.shows_physics, "Draw shapes and joints")
        imgui.same_line(0, gap)
        if style.button("Frame", "Show the selection, or the game's whole picture (F)"):
            viewport.frame(state.selection)
        imgui.same_line()
        if style.button(f"{viewport.zoom:.0%}###zoom", "Zoom to 100%"):
            viewport.zoom = 1.0
        imgui.same_line(0, gap)
        imgui.text_colored(style.FAINT, style.printable(state.source.file.name))
        if state.source.is_dirty:
            imgui.same_line()
            imgui.text_colored(style.GOLD, "unsaved")

    def _popups(self) -> None:
        if self._wants_node or self._node.wants_type:
            self._chooser.open(self.viewport.centre, changes_type=self._node.wants_type)
        self._wants_node = self._node.wants_type = False
        self._chooser.show()
        self.questions.show()

    def _tree_buttons(self) -> None:
        state = self._state
        self._wants_node |= style.button("Add…", "Add a node or an instance below the selected node (Ctrl+A)")
        for label, tip, command in ("Duplicate", "Ctrl+D", commands.duplicate), ("Delete", "Delete", commands.delete):
            imgui.same_line()
            if style.button(label, tip, enabled=bool(state.selection)):
                with state.reporting():
                    command(state, state.selection)

    def _keys(self) -> None:
        state, timeline = self._state, self.timeline
        if state.clip.player is None or (
            imgui.is_mouse_released(imgui.MouseButton.LEFT) and not self._is_on_timeline()
        ):
            timeline.key = None
        remove = timeline.remove_key if timeline.key else partial(commands.delete, state, state.selection)
        actions: dict[tuple[str, ...], Callable[[], object]] = {
            ("S", "CTRL"): self.questions.save,
            ("D", "CTRL"): partial(commands.duplicate, state, state.selection),
            ("DELETE",): remove,
            ("BACKSPACE",): remove,
            ("F",): partial(self.viewport.frame, state.selection),
            ("L",): state.lock_selection,
            ("F5",): self._play,
            ("ESCAPE",): state.select,
        }
        for chord, action in actions.items():
            if is_pressed(*chord):
                state.say("")
                action()
        self._wants_node |= is_pressed("A", "CTRL")
        self._node.wants_name |= is_pressed("F2") and state.selected is not None
        state.snaps ^= is_pressed("G")
        for name, (x, y) in _ARROWS.items():
            if imgui.is_key_pressed(imgui.Key[f"KEY_{name}"]):
                step = state.grid if state.snaps != imgui.get_io().key_shift else 1
                move(state, filter(has_a_place, state.selection), (x * step, y * step))

    def _is_on_timeline(self) -> bool:
        (x, y), (left, _, right, bottom) = imgui.get_mouse_pos(), self.viewport.area
        return left <= x < right and y >= bottom


@contextmanager
def _panel(name: str, left: float, top: float, right: float, bottom: float) -> Iterator[None]:
    imgui.set_next_window_pos((left, top))
    imgui.set_next_window_size((right - left, bottom - top))
    imgui.begin(name, flags=style.FIXED | imgui.WindowFlags.NO_FOCUS_ON_APPEARING)
    yield
    imgui.end()
