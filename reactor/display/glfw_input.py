"""The keyboard, the mouse and the clipboard of a glfw window."""

from collections.abc import Callable
from typing import Any

import glfw
from msgspec.structs import replace

from reactor.display.keypad import types_digits
from reactor.input.controls import KEYPAD_EDITING, KEYS, MOUSE_BUTTONS, US_LAYOUT
from reactor.input.events import (
    ExternalEvent,
    FocusChange,
    LayoutChange,
    NumLockChange,
    PointerMove,
    PointerNudge,
    Press,
    Release,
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


class GlfwInput:
    """An input device. Its callbacks gather events between frames, and `poll` gives them their game time."""

    _game_input: Input

    def __init__(self, handle: Any, to_picture: Callable[[Point], Point | None]) -> None:
        self._handle = handle
        self._to_picture = to_picture
        self._is_listening = False
        self._events: list[ExternalEvent] = []
        self._held: dict[str, None] = {}
        self._move: PointerMove | None = None
        self.cursor_mode: CursorMode = "visible"
        self._captured_at: Point | None = None
        self.focused = self._num_lock = True
        self.layout = _read_layout()

    def attach(self, game_input: Input) -> None:
        self._game_input, game_input.clipboard.holder, game_input.state.layout = game_input, self, self.layout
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

    @property
    def clipboard(self) -> str:
        content: Any = glfw.get_clipboard_string(_NO_WINDOW)  # bytes, whatever the stub says
        return str(content or b"", errors="replace")

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        glfw.set_clipboard_string(_NO_WINDOW, text)

    def resume(self, history: list[ExternalEvent]) -> None:
        """Drop what was gathered meanwhile. Release each key that is not down both in `history` and in fact."""
        down: dict[str, None] = {}
        move, focused, self._num_lock = None, True, True
        for event in history:
            if isinstance(event, Press) and event.control in KEYS + MOUSE_BUTTONS:
                down[event.control] = None
            elif isinstance(event, Release):
                down.pop(event.control, None)
            elif isinstance(event, PointerMove):
                move = replace(event, time=0)
            elif isinstance(event, FocusChange):
                focused = event.focused
            elif isinstance(event, NumLockChange):
                self._num_lock = event.on
        self._held = {control: None for control in self._held if control in down}
        self._events = [Release(0, control) for control in down if control not in self._held]
        if focused != self.focused:
            self._events.append(FocusChange(0, self.focused))
        if self._game_input.state.layout != self.layout:
            self._events.append(LayoutChange(0, self.layout))
        if self._move is not None:
            now_at, self._move = self._move, move
            self._point(now_at.screen, now_at.inside)

    def poll(self, now: float) -> list[ExternalEvent]:
        if (mode := self._game_input.pointer.mode) != self.cursor_mode:
            self.set_cursor_mode(mode)
        if self._move is not None:
            self._point(self._move.screen, self._move.inside)  # the camera may have moved
        events, self._events = self._events, []
        return [replace(event, time=now) for event in events]

    def set_cursor_mode(self, mode: CursorMode) -> None:
        self.cursor_mode, self._captured_at = mode, None
        if glfw.raw_mouse_motion_supported():  # first, or X would hear of it only with some later request
            glfw.set_input_mode(self._handle, glfw.RAW_MOUSE_MOTION, mode == "captured")
        glfw.set_input_mode(self._handle, glfw.CURSOR, _CURSORS[mode])
        if mode == "captured":
            self._captured_at = glfw.get_cursor_pos(self._handle)

    def _switch(self, control: str, action: int) -> None:
        if action == glfw.PRESS:
            self._held[control] = None
            self._events.append(Press(0, control))
        elif control in self._held:
            self._events.append(Repeat(0, control) if action == glfw.REPEAT else Release(0, control))
            if action == glfw.RELEASE:
                del self._held[control]

    def _point(self, screen: Point, inside: bool) -> None:
        world, sightings = self._game_input.pointer.look_at(screen, None)
        move = PointerMove(0, screen, world, inside, sightings)
        if move != self._move:
            self._move = move
            if self._events and isinstance(self._events[-1], PointerMove):  # they would all get the same time
                self._events.pop()
            self._events.append(move)

    def _nudge(self, x: float, y: float) -> None:
        if self._events and isinstance(last := self._events[-1], PointerNudge):
            self._events.pop()
            x, y = x + last.by[0], y + last.by[1]
        if x or y:
            self._events.append(PointerNudge(0, (x, y)))

    def _check_layout(self) -> None:
        """glfw does not say when the layout changes."""
        if (layout := _read_layout()) != self.layout:
            self.layout = layout
            self._events.append(LayoutChange(0, layout))

    def _on_key(self, _: object, key: int, scancode: int, action: int, modifiers: int) -> None:
        if action == glfw.PRESS:
            self._check_layout()
        if (control := _KEY_NAMES.get(key)) is None:
            return
        if control in KEYPAD_EDITING and action != glfw.RELEASE and types_digits(modifiers) != self._num_lock:
            self._num_lock = not self._num_lock
            self._events.append(NumLockChange(0, self._num_lock))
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
        if self._move is not None and not entered:
            self._point(self._move.screen, False)

    def _on_scroll(self, _: object, x: float, y: float) -> None:
        self._events.append(Scroll(0, (x, y)))

    def _on_focus(self, _: object, focused: int) -> None:
        if focused:
            self._check_layout()
        else:  # their releases will go to another window
            for control in tuple(self._held):
                self._switch(control, glfw.RELEASE)
        if bool(focused) != self.focused:
            self.focused = bool(focused)
            if (undone := FocusChange(0, not focused)) in self._events:  # within one frame, as when a window opens
                self._events.remove(undone)
            else:
                self._events.append(FocusChange(0, self.focused))


def _read_layout() -> dict[str, str]:
    """The labels that differ from a US keyboard's."""
    labels = {}
    for key, usual in US_LAYOUT.items():
        if character := glfw.get_key_name(_KEY_CODES[key], 0):
            capital = character.upper()
            label = capital if capital.lower() == character else character  # ß is not SS
            if label != usual:
                labels[key] = label
    return labels
