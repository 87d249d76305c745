"""What the keyboard and the mouse of any window have in common."""

from msgspec.structs import replace

from reactor.input.controls import KEYS, MOUSE_BUTTONS, US_LAYOUT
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
)
from reactor.input.input import Input
from reactor.input.pointer import CursorMode, Point


class InputBuffer:
    """An input device. A subclass tells it what happens between frames, and `poll` gives that its game time."""

    _game_input: Input
    clipboard: str

    def __init__(self, layout: dict[str, str]) -> None:
        self.layout = layout
        self.cursor_mode: CursorMode = "visible"
        self.focused = self._num_lock = True
        self._events: list[ExternalEvent] = []
        self._held: dict[str, None] = {}
        self._move: PointerMove | None = None

    def attach(self, game_input: Input) -> None:
        self._game_input, game_input.clipboard.holder, game_input.state.layout = game_input, self, self.layout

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
        self.cursor_mode = mode

    def _press(self, control: str) -> None:
        self._held[control] = None
        self._events.append(Press(0, control))

    def _repeat(self, control: str) -> None:
        if control in self._held:
            self._events.append(Repeat(0, control))

    def _release(self, control: str) -> None:
        if control in self._held:
            del self._held[control]
            self._events.append(Release(0, control))

    def _point(self, screen: Point, inside: bool) -> None:
        world, sightings = self._game_input.pointer.look_at(screen, None)
        move = PointerMove(0, screen, world, inside, sightings)
        if move != self._move:
            self._move = move
            if self._events and isinstance(self._events[-1], PointerMove):  # they would all get the same time
                self._events.pop()
            self._events.append(move)

    def _leave(self) -> None:
        if self._move is not None:
            self._point(self._move.screen, False)

    def _nudge(self, x: float, y: float) -> None:
        if self._events and isinstance(last := self._events[-1], PointerNudge):
            self._events.pop()
            x, y = x + last.by[0], y + last.by[1]
        if x or y:
            self._events.append(PointerNudge(0, (x, y)))

    def _set_layout(self, layout: dict[str, str]) -> None:
        if layout != self.layout:
            self.layout = layout
            self._events.append(LayoutChange(0, layout))

    def _set_num_lock(self, on: bool) -> None:
        if on != self._num_lock:
            self._num_lock = on
            self._events.append(NumLockChange(0, on))

    def _set_focus(self, focused: bool) -> None:
        if not focused:  # their releases will go to another window
            for control in tuple(self._held):
                self._release(control)
        if focused != self.focused:
            self.focused = focused
            if (undone := FocusChange(0, not focused)) in self._events:  # within one frame, as when a window opens
                self._events.remove(undone)
            else:
                self._events.append(FocusChange(0, focused))


def layout_of(characters: dict[str, str]) -> dict[str, str]:
    """The labels that differ from a US keyboard's, from the character that each key types."""
    labels = {}
    for key, character in characters.items():
        capital = character.upper()
        label = capital if capital.lower() == character else character  # ß is not SS
        if label and label != US_LAYOUT.get(key, label):
            labels[key] = label
    return labels
