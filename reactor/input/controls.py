"""The names of keys and buttons. A key is named for its place on a US keyboard, whatever the layout."""

import string

from reactor.errors import did_you_mean

KEYS = (
    *string.ascii_lowercase,
    *string.digits,
    *(f"f{number}" for number in range(1, 26)),
    *("space", "enter", "escape", "tab", "backspace", "insert", "delete", "menu", "pause", "print_screen"),
    *("left", "right", "up", "down", "home", "end", "page_up", "page_down", "caps_lock", "num_lock", "scroll_lock"),
    *("apostrophe", "comma", "minus", "period", "slash", "semicolon", "equal", "backslash", "grave_accent"),
    *("left_bracket", "right_bracket", "world_1", "world_2"),
    *(f"{side}_{key}" for side in ("left", "right") for key in ("shift", "control", "alt", "super")),
    *(f"kp_{key}" for key in (*string.digits, "decimal", "divide", "multiply", "subtract", "add", "enter", "equal")),
)
MOUSE_BUTTONS = tuple(f"mouse.{button}" for button in ("left", "right", "middle", "back", "forward"))
PAD_BUTTONS = tuple(
    f"pad.{button}"
    for button in (
        *("a", "b", "x", "y", "back", "start", "guide", "up", "right", "down", "left"),
        *("left_bumper", "right_bumper", "left_thumb", "right_thumb"),
    )
)
CONTROLS = frozenset(KEYS + MOUSE_BUTTONS + PAD_BUTTONS)


def control_name(name: str) -> str:
    """Return the name in its usual spelling, or raise with a near match."""
    if not isinstance(name, str):
        raise TypeError(f'a key is named by a string, such as "space" or "mouse.left", not {name!r}')
    if name.lower() not in CONTROLS:
        raise ValueError(f'no key or button "{name}"{did_you_mean(name, CONTROLS)}')
    return name.lower()
