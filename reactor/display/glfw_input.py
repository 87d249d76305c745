"""The keyboard, the mouse and the clipboard of a glfw window."""

from collections.abc import Callable
from typing import Any

import glfw

from reactor.display.input_buffer import InputBuffer, layout_of
from reactor.display.input_method import allow_input_method
from reactor.display.keypad import types_digits
from reactor.input.controls import KEYPAD_EDITING, KEYS, MOUSE_BUTTONS, US_LAYOUT
from reactor.input.events import (
    ExternalEvent,
    NumLockChange,
    Press,
    Repeat,
    Scroll,
    TextEntry,
)
from reactor.input.input import Input
from reactor.input.pointer import CursorMode, Point

_KEY_CODES = {name: getattr(glfw, f"KEY_{name.upper()}") for name in KEYS}
_KEY_NAMES = {code: name for name, code in _KEY_CODES.items()}
_NO_WINDOW: Any = None
_CURSORS = {"visible": glfw.CURSOR_NORMAL, "hidden": glfw.CURSOR_HIDDEN, "captured": glfw.CURSOR_DISABLED}


class GlfwInput(InputBuffer):
    def __init__(
        self, handle: Any, to_picture: Callable[[Point], Point | None], has_overlay: Callable[[], bool]
    ) -> None:
        super().__init__(_read_layout())
        self._handle = handle
        self._to_picture = to_picture
        self._has_overlay = has_overlay  # which has text fields of its own
        self._is_listening = False
        self._allows_input_method = True
        self._captured_at: Point | None = None

    def attach(self, game_input: Input) -> None:
        super().attach(game_input)
        if self._is_listening:  # the hotkey and an overlay may have wrapped the callbacks since
            return
        self._is_listening, handle = True, self._handle
        glfw.set_key_callback(handle, self._on_key)
        glfw.set_char_callback(handle, self._on_character)
        glfw.set_mouse_button_callback(handle, self._on_button)
        glfw.set_cursor_pos_callback(handle, self._on_move)
        glfw.set_cursor_enter_callback(handle, self._on_enter)
        glfw.set_scroll_callback(handle, self._on_scroll)
        glfw.set_window_focus_callback(handle, self._on_focus)

    def poll(self, now: float) -> list[ExternalEvent]:
        if (wanted := self._game_input.keyboard.wants_text or self._has_overlay()) != self._allows_input_method:
            self._allows_input_method = wanted
            allow_input_method(self._handle, wanted)
        return super().poll(now)

    @property
    def clipboard(self) -> str:
        content: Any = glfw.get_clipboard_string(_NO_WINDOW)  # bytes, whatever the stub says
        return str(content or b"", errors="replace")

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        glfw.set_clipboard_string(_NO_WINDOW, text)

    def set_cursor_mode(self, mode: CursorMode) -> None:
        self.cursor_mode, self._captured_at = mode, None
        if glfw.raw_mouse_motion_supported():  # first, or X would hear of it only with some later request
            glfw.set_input_mode(self._handle, glfw.RAW_MOUSE_MOTION, mode == "captured")
        glfw.set_input_mode(self._handle, glfw.CURSOR, _CURSORS[mode])
        if mode == "captured":
            self._captured_at = glfw.get_cursor_pos(self._handle)

    def _switch(self, control: str, action: int) -> None:
        {glfw.PRESS: self._press, glfw.REPEAT: self._repeat, glfw.RELEASE: self._release}[action](control)

    def _on_key(self, _: object, key: int, scancode: int, action: int, modifiers: int) -> None:
        if action == glfw.PRESS:
            self._set_layout(_read_layout())  # glfw does not say when it changes
        if (control := _KEY_NAMES.get(key)) is None:
            return
        if control in KEYPAD_EDITING and action != glfw.RELEASE:
            self._set_num_lock(types_digits(modifiers))
        self._switch(control, action)

    def _on_character(self, _: object, code: int) -> None:
        key = self._events[-1] if self._events else None
        if not self._num_lock and isinstance(key, Press | Repeat) and key.control in KEYPAD_EDITING:
            self._num_lock = True  # some layouts type digits whatever Num Lock says, and the key must not also edit
            self._events.insert(-1, NumLockChange(0, True))
        self._events.append(TextEntry(0, chr(code)))

    def _on_button(self, _: object, button: int, action: int, modifiers: int) -> None:
        if self._move is None:  # the window opened under a mouse that has not moved since
            self._on_move(None, *glfw.get_cursor_pos(self._handle))
        if button < len(MOUSE_BUTTONS):
            self._switch(MOUSE_BUTTONS[button], action)

    def _on_move(self, _: object, x: float, y: float) -> None:
        if self._captured_at is not None:
            (last_x, last_y), self._captured_at = self._captured_at, (x, y)
            if self.focused:
                self._nudge(x - last_x, y - last_y)
        elif (point := self._to_picture((x, y))) is not None:
            width, height = glfw.get_window_size(self._handle)
            self._point(point, 0 <= x < width and 0 <= y < height)

    def _on_enter(self, _: object, entered: int) -> None:
        if not entered:
            self._leave()

    def _on_scroll(self, _: object, x: float, y: float) -> None:
        self._events.append(Scroll(0, (x, y)))

    def _on_focus(self, _: object, focused: int) -> None:
        if focused:
            self._set_layout(_read_layout())
        self._set_focus(bool(focused))


def _read_layout() -> dict[str, str]:
    return layout_of({key: glfw.get_key_name(_KEY_CODES[key], 0) or "" for key in US_LAYOUT})
