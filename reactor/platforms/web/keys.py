"""The engine's names for a browser's keys and buttons."""

import string

_SIDED = {"Shift": "shift", "Control": "control", "Alt": "alt", "Meta": "super"}
_PLAIN = ("Space", "Enter", "Escape", "Tab", "Backspace", "Insert", "Delete", "Pause", "Home", "End")
_PUNCTUATION = ("Comma", "Minus", "Period", "Slash", "Semicolon", "Equal", "Backslash")
_KEYPAD = (*string.digits, "Decimal", "Divide", "Multiply", "Subtract", "Add", "Enter", "Equal")

KEY_NAMES = {
    **{f"Key{letter.upper()}": letter for letter in string.ascii_lowercase},
    **{f"Digit{digit}": digit for digit in string.digits},
    **{f"F{number}": f"f{number}" for number in range(1, 26)},
    **{code: code.lower() for code in (*_PLAIN, *_PUNCTUATION)},
    **{f"Arrow{way}": way.lower() for way in ("Left", "Right", "Up", "Down")},
    **{f"{code}{side}": f"{side.lower()}_{key}" for code, key in _SIDED.items() for side in ("Left", "Right")},
    **{f"Numpad{key}": f"kp_{key.lower()}" for key in _KEYPAD},
    "ContextMenu": "menu",
    "PrintScreen": "print_screen",
    "PageUp": "page_up",
    "PageDown": "page_down",
    "CapsLock": "caps_lock",
    "NumLock": "num_lock",
    "ScrollLock": "scroll_lock",
    "Quote": "apostrophe",
    "Backquote": "grave_accent",
    "BracketLeft": "left_bracket",
    "BracketRight": "right_bracket",
    "IntlBackslash": "world_1",
    "IntlRo": "world_2",
}
"""By `KeyboardEvent.code`, which is a key's place."""

PAD_BUTTON_NAMES = {
    index: f"pad.{name}"
    for index, name in enumerate(
        (
            *("a", "b", "x", "y", "left_bumper", "right_bumper", None, None, "back", "start"),
            *("left_thumb", "right_thumb", "up", "down", "left", "right", "guide"),
        )
    )
    if name is not None
}
"""By their places in the Gamepad API's standard mapping. The two that are left out are the triggers."""
PAD_TRIGGERS = 6, 7
