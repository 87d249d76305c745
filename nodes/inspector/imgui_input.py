"""Sharing a window's input with the game. What the inspector takes never becomes an event, so it is never recorded."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import glfw
from slimgui import imgui

_RENAMED = {"LEFT": "LEFT_ARROW", "RIGHT": "RIGHT_ARROW", "UP": "UP_ARROW", "DOWN": "DOWN_ARROW"}
_RENAMED |= {"KP_ENTER": "KEYPAD_ENTER"}
_EDITING = (
    "TAB",
    "HOME",
    "END",
    "DELETE",
    "BACKSPACE",
    "ENTER",
    "ESCAPE",
    "SPACE",
    "F2",
    "F5",
    *"ACDFGLSVXYZ",
    *_RENAMED,
)
_KEYS = {getattr(glfw, f"KEY_{name}"): imgui.Key[f"KEY_{_RENAMED.get(name, name)}"] for name in _EDITING}
_MODIFIERS = {
    getattr(glfw, f"KEY_{side}_{name}"): key
    for name, key in {
        "CONTROL": imgui.Key.MOD_CTRL,
        "SHIFT": imgui.Key.MOD_SHIFT,
        "ALT": imgui.Key.MOD_ALT,
        "SUPER": imgui.Key.MOD_SUPER,
    }.items()
    for side in ("LEFT", "RIGHT")
}
_NO_WINDOW: Any = None


class ImguiInput:
    """Routes a window's input to Dear ImGui or to the game, until `close`. A release goes where its press went.

    An event's route depends on what the last event did, which Dear ImGui finds out only as it draws. So the events
    after a key or a click of the inspector's wait for a frame, and input means the same however much comes at once.
    """

    def __init__(
        self,
        handle: Any,
        shortcuts: Mapping[int, Callable[[], None]],
        own_key: int,
        editing_code: Callable[[int, int], int],
    ) -> None:
        self.panel_left = 0.0
        """The x of the panel's left edge, in the framebuffer's pixels."""
        self.takes_the_view = False
        """The mouse picks and drags nodes, and does not play."""
        self.takes_the_keys = False
        """No game is playing, so every key is Dear ImGui's."""
        self.arrivals = 0
        """How many events have been routed."""
        self._handle = handle
        self._shortcuts = shortcuts
        self._own_key = own_key
        self._editing_code = editing_code
        self._pressed_as: dict[int, int] = {}  # so that a key is released as it was pressed, if Num Lock changes
        self._io = imgui.get_io()
        self._was_ours = self._is_copying = self._is_typing = self._has_popup = False
        self._waiting: deque[tuple[str, tuple[Any, ...]]] = deque()
        self._is_blocked = False  # events wait until the next frame
        self._has_unseen = False  # no frame has seen the last move or character, so a key or a click waits
        self._buttons: dict[int, bool] = {}  # the buttons that are down, and whether each is the inspector's
        self._cursor = glfw.CURSOR_NORMAL
        self._game_callbacks: dict[str, Any] = {}
        for name in ("key", "char", "mouse_button", "cursor_pos", "scroll", "cursor_enter"):
            self._game_callbacks[name] = getattr(glfw, f"set_{name}_callback")(handle, partial(self._arrive, name))
        self._mouse: tuple[float, float] = glfw.get_cursor_pos(handle)
        self._io.add_mouse_pos_event(*self._mouse_in_pixels)

    def close(self) -> None:
        """Give the window its callbacks back, and the game the events that are still waiting."""
        for name, callback in self._game_callbacks.items():
            getattr(glfw, f"set_{name}_callback")(self._handle, callback)
        self.panel_left, self._shortcuts = math.inf, {}
        self.takes_the_view = self._is_typing = self._has_popup = False
        while self._waiting:
            self._route_next()
        self._io.clear_events_queue()
        self._io.clear_input_keys()
        self._io.clear_input_mouse()

    def let_through(self) -> None:
        """Route the events that need not wait for another frame."""
        while self._waiting and not self._is_blocked:
            name, event = self._waiting[0]
            is_our_key = name == "key" and (self._is_typing or self.takes_the_keys) and not self._only_types(*event)
            if self._has_unseen and (is_our_key or (name == "mouse_button" and self._has_mouse)):
                return
            self._route_next()

    def after_frame(self, *, is_stepping: bool) -> None:
        """Note what the frame did, free a cursor that the game has hidden or captured, and share the clipboard."""
        self._is_blocked, self._has_unseen = is_stepping, False
        # Dear ImGui's own flags come a frame late, and a mouse can leave the panel and click within one frame.
        self._has_popup = imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP)
        is_dragging = imgui.is_mouse_down(imgui.MouseButton.LEFT) and not self._io.want_text_input
        self._is_typing = imgui.is_any_item_active() and not is_dragging
        if (cursor := glfw.get_input_mode(self._handle, glfw.CURSOR)) != glfw.CURSOR_NORMAL:
            self._cursor = cursor
            glfw.set_input_mode(self._handle, glfw.CURSOR, glfw.CURSOR_NORMAL)
        if self._is_copying and (text := imgui.get_clipboard_text()):
            glfw.set_clipboard_string(_NO_WINDOW, text)
            self._is_copying = False

    @property
    def _has_mouse(self) -> bool:
        if self._buttons:
            return any(self._buttons.values())
        return self._is_over_panel or self.takes_the_view or self._has_popup

    @property
    def _mouse_in_pixels(self) -> tuple[float, float]:
        ratio = glfw.get_framebuffer_size(self._handle)[0] / max(1, glfw.get_window_size(self._handle)[0])
        return self._mouse[0] * ratio, self._mouse[1] * ratio

    @property
    def _is_over_panel(self) -> bool:
        return self._mouse_in_pixels[0] >= self.panel_left

    def _only_types(self, key: int, scancode: int, action: int, modifiers: int) -> bool:
        """Whether a key does no more than add a letter to a box of text, so that nothing has to wait for it."""
        is_a_letter = glfw.KEY_A <= key <= glfw.KEY_Z and not modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER)
        return bool(is_a_letter and self._is_typing)

    def _arrive(self, name: str, _: object, *event: Any) -> None:
        self._waiting.append((name, event))
        self.let_through()

    def _route_next(self) -> None:
        name, event = self._waiting.popleft()
        self.arrivals += 1
        getattr(self, f"_on_{name}")(*event)

    def _to_game(self, name: str, *event: Any) -> None:
        if self._game_callbacks[name] is not None:
            self._game_callbacks[name](self._handle, *event)

    def _on_key(self, key: int, scancode: int, action: int, modifiers: int) -> None:
        is_down = action != glfw.RELEASE
        if key in self._shortcuts and key != self._own_key and is_down:
            if action == glfw.PRESS or key != glfw.KEY_F8:  # held down, a step repeats and a pause does not
                self._shortcuts[key]()
                self._is_blocked = action == glfw.PRESS
            return
        editing = self._pressed_as.setdefault(key, self._editing_code(key, modifiers))
        if not is_down:
            del self._pressed_as[key]
        is_undo = key in (glfw.KEY_Z, glfw.KEY_Y) and bool(modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER))
        has_key = self._is_typing or self.takes_the_keys or (is_undo and self._has_mouse)
        is_an_edit = has_key and editing in _KEYS and not self._only_types(key, scancode, action, modifiers)
        if key in _MODIFIERS:
            self._io.add_key_event(_MODIFIERS[key], is_down)
        elif editing in _KEYS and (is_an_edit or not is_down):
            if is_down and modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER):
                self._share_clipboard(key)
            self._io.add_key_event(_KEYS[editing], is_down)
        self._is_blocked = action != glfw.REPEAT and (key == self._own_key or is_an_edit)
        is_ours = has_key or (key in _MODIFIERS and self._is_over_panel)
        if not is_down or not is_ours or key == self._own_key:
            self._to_game("key", key, scancode, action, modifiers)

    def _share_clipboard(self, key: int) -> None:
        if key == glfw.KEY_V:
            content: Any = glfw.get_clipboard_string(_NO_WINDOW)
            imgui.set_clipboard_text(str(content or b"", errors="replace"))
        elif key in (glfw.KEY_C, glfw.KEY_X):
            imgui.set_clipboard_text("")
            self._is_copying = True

    def _on_char(self, code: int) -> None:
        if self._is_typing or self.takes_the_keys:
            self._io.add_input_character(code)
            self._has_unseen = True
        else:
            self._to_game("char", code)

    def _on_mouse_button(self, button: int, action: int, modifiers: int) -> None:
        if action == glfw.PRESS:
            self._buttons[button] = self._has_mouse or self._is_typing  # a click that only ends the typing
        is_ours = self._buttons.get(button, False) if action == glfw.PRESS else self._buttons.pop(button, False)
        if not is_ours:
            self._send_cursor_to_game()  # the mouse may have come here while it was the inspector's
            self._to_game("mouse_button", button, action, modifiers)
        elif button < 3:
            self._io.add_mouse_button_event(button, action == glfw.PRESS)
            self._is_blocked = True

    def _on_cursor_pos(self, x: float, y: float) -> None:
        self._mouse, self._has_unseen = (x, y), True
        self._io.add_mouse_pos_event(*self._mouse_in_pixels)
        is_ours = self._has_mouse
        if is_ours and not self._was_ours and not self.takes_the_view:
            self._to_game("cursor_enter", 0)
        elif not is_ours:
            self._send_cursor_to_game()
        self._was_ours = is_ours

    def _send_cursor_to_game(self) -> None:
        if self._cursor != glfw.CURSOR_DISABLED:
            self._to_game("cursor_pos", *self._mouse)

    def _on_scroll(self, x: float, y: float) -> None:
        if self._has_mouse:
            self._io.add_mouse_wheel_event(x, y)
        else:
            self._send_cursor_to_game()
            self._to_game("scroll", x, y)

    def _on_cursor_enter(self, entered: int) -> None:
        if not entered and not self._buttons:
            self._io.add_mouse_pos_event(-1e9, -1e9)
        if not self._has_mouse:
            self._to_game("cursor_enter", entered)


def copy(text: str) -> None:
    glfw.set_clipboard_string(_NO_WINDOW, text)
