"""What the editor asks before a version of the file would be lost."""

from collections.abc import Callable
from functools import partial

from slimgui import imgui

from nodes.editor.source import ChangedOnDisk
from nodes.editor.state import EditorState
from nodes.inspector import style

TITLE = "question"


class Questions:
    def __init__(self, state: EditorState) -> None:
        self.may_close = False
        self._state = state
        self._question = ""
        self._answers: dict[str, Callable[[], None]] = {}

    def save(self, *, overwrite: bool = False, closes: bool = False) -> None:
        with self._state.reporting():
            try:
                self._state.save(overwrite=overwrite)
                self.may_close = closes
            except ChangedOnDisk as error:
                self._question = f"{error}. Which version do you keep? If you load the other, Undo brings yours back."
                keep = partial(self.save, overwrite=True, closes=closes)
                self._answers = {"Overwrite it with mine": keep, "Load the other": self._state.reload}

    def close(self) -> None:
        self._state.finish_edit()
        self.may_close = not self._state.source.is_dirty
        self._question = "" if self.may_close else f"Save the changes to {self._state.source.file.name}?"
        self._answers = {"Save": partial(self.save, closes=True), "Discard": self._discard}

    def _discard(self) -> None:
        self._state.source.discard()
        self.may_close = True

    def show(self) -> None:
        if self._question and not imgui.is_popup_open(TITLE):
            imgui.open_popup(TITLE)
        (width, height), flags = imgui.get_io().display_size, style.FIXED | imgui.WindowFlags.ALWAYS_AUTO_RESIZE
        imgui.set_next_window_pos((width / 2, height / 2), pivot=(0.5, 0.5))
        imgui.set_next_window_size((420 * style.unit(), 0))
        if not imgui.begin_popup_modal(TITLE, flags=flags)[0]:
            return
        style.wrapped(style.TEXT, self._question)
        imgui.spacing()
        chosen = None
        for label, answer in self._answers.items():
            chosen = answer if imgui.button(label) else chosen
            imgui.same_line()
        if imgui.button("Cancel") or imgui.is_key_pressed(imgui.Key.KEY_ESCAPE) or chosen:
            self._question = ""
            imgui.close_current_popup()
        imgui.end_popup()
        if chosen is not None:
            with self._state.reporting():
                chosen()
