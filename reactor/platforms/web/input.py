"""The page's keyboard, mouse, fingers, clipboard and gamepads. `page/input.js` gathers what they do."""

import json
from collections.abc import Callable
from typing import Any

from reactor.display.gamepads import PadState
from reactor.display.input_buffer import InputBuffer, layout_of
from reactor.input.controls import KEYPAD_EDITING, MOUSE_BUTTONS, US_LAYOUT
from reactor.input.events import ExternalEvent, Scroll, TextEntry
from reactor.input.pointer import CursorMode, Point
from reactor.input.touch_device import TouchDevice
from reactor.platforms.web.keys import KEY_NAMES, PAD_BUTTON_NAMES, PAD_TRIGGERS


class WebInput(InputBuffer):
    """It also feeds `touch`, which therefore has to be polled after it."""

    def __init__(self, page_input: Any, to_picture: Callable[[float, float], Point]) -> None:
        self._page_input, self._to_picture = page_input, to_picture
        self._characters: dict[str, str] = {}
        self._pasted = ""
        self._wants_text = False
        self.hotkey: tuple[str, Callable[[], None]] | None = None
        self.touch = TouchDevice()
        super().__init__(self._learn_layout(json.loads(page_input.layout())))

    @property
    def clipboard(self) -> str:
        """A page may not read the clipboard, so this is what was last pasted into the page or copied from it."""
        return self._pasted

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._pasted = text
        self._page_input.copy(text)

    def poll(self, now: float) -> list[ExternalEvent]:
        for event in json.loads(self._page_input.take()):
            self._follow(event)
        if (wants_text := self._game_input.keyboard.wants_text) != self._wants_text:
            self._wants_text = wants_text
            self._page_input.wantText(wants_text)
        return super().poll(now)

    def set_cursor_mode(self, mode: CursorMode) -> None:
        super().set_cursor_mode(mode)
        self._page_input.setCursorMode(mode)

    def _follow(self, event: list[Any]) -> None:
        match event:
            case ["down", code, key, repeats, is_plain] if code in KEY_NAMES:
                self._on_key(KEY_NAMES[code], key, repeats)
                if is_plain and len(key) == 1:  # a browser tells of a new layout only by what its keys type
                    self._set_layout(self._learn_layout({code: key}))
            case ["up", code] if code in KEY_NAMES:
                self._release(KEY_NAMES[code])
            case ["text", text]:
                self._events += [TextEntry(0, character) for character in _whole(text)]
            case ["paste", text, by_shortcut]:
                self._pasted = _whole(text)
                if not by_shortcut:  # the game answers the shortcut itself, as on the desktop
                    self._game_input.clipboard.paste()
            case ["move", x, y, inside]:
                self._point(self._to_picture(x, y), inside)
            case ["leave"]:
                self._leave()
            case ["nudge", x, y]:
                self._nudge(float(x), float(y))
            case ["button", number, is_down]:
                (self._press if is_down else self._release)(MOUSE_BUTTONS[number])
            case ["scroll", x, y]:
                self._events.append(Scroll(0, (float(x), float(y))))
            case ["touch", change, finger, x, y]:
                self._on_touch(change, finger, self._to_picture(x, y))
            case ["focus", focused]:
                self._set_focus(focused)
                if not focused:
                    self.touch.cancel_all()

    def _on_key(self, control: str, key: str, repeats: bool) -> None:
        if control in KEYPAD_EDITING:
            self._set_num_lock(len(key) == 1)
        if self.hotkey is not None and control == self.hotkey[0]:
            self.hotkey[1]()
        elif repeats:
            self._repeat(control)
        else:
            self._release(control)  # in case the browser has kept its release to itself
            self._press(control)

    def _on_touch(self, change: str, finger: int, point: Point) -> None:
        if change == "down":
            self._move = None  # the pointer is the finger's now, and must not go back to the mouse as the camera moves
            self.touch.down(finger, point)
        elif change == "move":
            self.touch.move(finger, point)
        else:
            self.touch.up(finger, cancelled=change == "cancel")

    def _learn_layout(self, characters: dict[str, str]) -> dict[str, str]:
        named = {KEY_NAMES.get(code, ""): character for code, character in characters.items()}
        self._characters |= {key: character.lower() for key, character in named.items() if key in US_LAYOUT}
        return layout_of(self._characters)


def read_gamepads(page_input: Any) -> dict[int, PadState]:
    pads = {}
    for index, name, buttons, axes in json.loads(page_input.gamepads()):
        values = dict(enumerate(buttons))
        held = {button for place, button in PAD_BUTTON_NAMES.items() if values.get(place, 0) > 0.5}
        triggers = [2 * values.get(place, 0) - 1 for place in PAD_TRIGGERS]
        sticks = [max(-1.0, min(float(axis), 1.0)) for axis in (*axes, 0, 0, 0, 0)[:4]]
        pads[index] = PadState(name, _whole(name).partition(" (")[0] or "Gamepad", held, [*sticks, *triggers])
    return pads


def _whole(text: str) -> str:
    """JavaScript's text may have half of a surrogate pair, which no recording could hold."""
    return text.encode(errors="replace").decode()
