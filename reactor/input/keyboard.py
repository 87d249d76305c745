"""Text, modifiers and the layout."""

from collections.abc import Callable, Mapping

from reactor.input.audience import Audience
from reactor.input.controls import KEYPAD_EDITING, control_name
from reactor.input.events import LayoutChange, NumLockChange, TextEntry
from reactor.input.key_state import KeyState
from reactor.input.recent import Recent
from reactor.scripts.signal import Signal, emit_together

MODIFIERS = ("shift", "control", "alt", "super")


class Keyboard:
    """What the keys mean. The keys themselves are `input.key("w")`."""

    typed = Signal[str](transient=True)
    """A character as the player's layout makes it, or the whole of a pasted text."""
    layout_changed = Signal[None]()

    def __init__(self, state: KeyState) -> None:
        self._state = state
        self._num_lock = True
        self._typed = Recent[str](state.queue.loop)
        self._in_text_field: Callable[[], bool] = lambda: False

    @property
    def wants_text(self) -> bool:
        """Whether a text field has the focus, or something listens to `typed`. Input methods are on only then."""
        return self.typed.has_listeners or self._in_text_field()

    def follow_text_fields(self, has_focus: Callable[[], bool]) -> None:
        """For a system of widgets: `has_focus` says whether one that takes text has the focus."""
        self._in_text_field = has_focus

    @property
    def just_typed(self) -> str:
        """During a tick, the text that came since the tick before."""
        return "".join(self._typed.seen())

    @property
    def modifiers(self) -> frozenset[str]:
        """Which of "shift", "control", "alt" and "super" are down, even if a filter took their keys."""
        down = self._state.down
        return frozenset(name for name in MODIFIERS if (f"left_{name}", 0) in down or (f"right_{name}", 0) in down)

    def shortcut(self, key: str) -> str | None:
        """The letter on a key if Control or Command is down: "c" for copy, wherever the layout has its C."""
        key, modifiers = control_name(key), self.modifiers
        if "alt" in modifiers or modifiers.isdisjoint(("control", "super")):  # Windows sends AltGr as Control and Alt
            return None
        label = self._state.label(key)
        letter = label.lower() if label.isascii() else key  # other alphabets keep their shortcuts in the US places
        return letter if len(letter) == 1 and letter.isalpha() else None

    def editing_key(self, key: str) -> str:
        """The key that a press stands for in a text field or a menu: "home" for "kp_7" while Num Lock is off."""
        key = control_name(key)
        return "enter" if key == "kp_enter" else key if self._num_lock else KEYPAD_EDITING.get(key, key)

    def set_num_lock(self, on: bool, *, at: float | None = None) -> None:
        """Act as if the player turned Num Lock on or off. It is on at the start."""
        queue = self._state.queue
        queue.send(NumLockChange(queue.stamp(at), bool(on)))

    def type(self, text: str, *, at: float | None = None) -> None:
        """Enter text a character at a time, as a person would, but without pressing keys."""
        queue = self._state.queue
        for character in checked_text(text):
            queue.send(TextEntry(queue.stamp(at), character))

    def change_layout(self, labels: Mapping[str, str], *, at: float | None = None) -> None:
        """Act as if the player chose a layout that differs from the US one in `labels`: `{"w": "Z", "z": "W"}`."""
        queue = self._state.queue
        checked = {control_name(key): checked_text(label) for key, label in labels.items()}
        queue.send(LayoutChange(queue.stamp(at), checked))

    def _enter(self, text: str, audience: Audience) -> None:
        self._typed.add(text, audience.includes)
        emit_together([(self.typed, text, audience.includes)])


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, not {text!r}")
    text.encode()  # half of a surrogate pair fails here, and not later in a recording or the clipboard
    return text
