"""The names of keys and buttons. A key is named for its place on a US keyboard, whatever the layout."""

import string
from collections.abc import Iterable, Mapping
from typing import cast

from reactor.errors import did_you_mean

PUNCTUATION = (
    *("apostrophe", "comma", "minus", "period", "slash", "semicolon", "equal", "backslash", "grave_accent"),
    *("left_bracket", "right_bracket", "world_1", "world_2"),
)
KEYS = (
    *string.ascii_lowercase,
    *string.digits,
    *(f"f{number}" for number in range(1, 26)),
    *("space", "enter", "escape", "tab", "backspace", "insert", "delete", "menu", "pause", "print_screen"),
    *("left", "right", "up", "down", "home", "end", "page_up", "page_down", "caps_lock", "num_lock", "scroll_lock"),
    *PUNCTUATION,
    *(f"{side}_{key}" for side in ("left", "right") for key in ("shift", "control", "alt", "super")),
    *(f"kp_{key}" for key in (*string.digits, "decimal", "divide", "multiply", "subtract", "add", "enter", "equal")),
)
KEYPAD_EDITING = {
    "kp_7": "home",
    "kp_8": "up",
    "kp_9": "page_up",
    "kp_4": "left",
    "kp_6": "right",
    "kp_1": "end",
    "kp_2": "down",
    "kp_3": "page_down",
    "kp_0": "insert",
    "kp_decimal": "delete",
}
"""What each key of the keypad stands for while Num Lock is off."""
MOUSE_BUTTONS = tuple(f"mouse.{button}" for button in ("left", "right", "middle", "back", "forward"))
PAD_BUTTONS = tuple(
    f"pad.{button}"
    for button in (
        *("a", "b", "x", "y", "back", "start", "guide", "up", "right", "down", "left"),
        *("left_bumper", "right_bumper", "left_thumb", "right_thumb"),
    )
)
STICK_DIRECTIONS = {
    side: tuple(f"pad.{side}_stick_{way}" for way in ("left", "right", "up", "down")) for side in ("left", "right")
}
TRIGGERS = {side: f"pad.{side}_trigger" for side in ("left", "right")}
PAD_CONTROLS = frozenset((*PAD_BUTTONS, *STICK_DIRECTIONS["left"], *STICK_DIRECTIONS["right"], *TRIGGERS.values()))
CONTROLS = frozenset(KEYS + MOUSE_BUTTONS) | PAD_CONTROLS

ACTION_PREFIX = "action."
"""With an action's name, the control by which on-screen controls hold that action. Games never see it."""

MOST_PLAYERS = 16
PRESS_AT, RELEASE_AT = 0.5, 0.4
"""The tilts at which a stick's direction or a trigger switches. They differ, so that a shaky thumb presses once."""

US_LAYOUT = {letter: letter.upper() for letter in string.ascii_lowercase} | dict(
    zip(PUNCTUATION, "',-./;=\\`[]<>", strict=True)
)
"""The labels that depend on the layout."""

_OTHER_NAMES = {label: key for key, label in US_LAYOUT.items() if key in PUNCTUATION} | {
    " ": "space",
    "return": "enter",
    "esc": "escape",
    "click": "mouse.left",
    "lmb": "mouse.left",
    **{name: f"left_{name}" for name in ("shift", "control", "alt", "super")},
    "ctrl": "left_control",
    "cmd": "left_super",
    "command": "left_super",
    "rmb": "mouse.right",
    **{form.format(way): way for way in ("left", "right", "up", "down") for form in ("arrow_{}", "{}_arrow")},
    **{f"numpad{digit}": f"kp_{digit}" for digit in string.digits},
    **{f"pad.{side[0]}b": f"pad.{side}_bumper" for side in TRIGGERS},
    **{f"pad.{side[0]}t": trigger for side, trigger in TRIGGERS.items()},
    "pad.select": "pad.back",
}
"""Names that people try first, for the hint in an error where the nearest spelling would be no help."""

Source = tuple[str, int]
"""A control, and the player on whose gamepad it is. The keyboard and the mouse count as player 0's."""


def control_name(name: str) -> str:
    """Return the name in its usual spelling, or raise with a near match."""
    if not isinstance(name, str):
        raise TypeError(f'a key is named by a string, such as "space" or "mouse.left", not {name!r}')
    if name.lower() not in CONTROLS:
        hint = did_you_mean(_OTHER_NAMES.get(name.lower(), name), CONTROLS)
        if "wheel" in name.lower():
            hint = " (the wheel is `input.pointer.scrolled`)"
        raise ValueError(f'no key or button "{name}"{hint}')
    return name.lower()


def control_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """Check one name or several with `control_name`, and drop repeats."""
    return tuple(dict.fromkeys(map(control_name, [names] if isinstance(names, str) else names)))


def checked_actions(actions: Mapping[str, str | Iterable[str]]) -> dict[str, tuple[str, ...]]:
    """Check a game's table of actions and the keys of each."""
    if not isinstance(cast(object, actions), Mapping):
        raise TypeError(f'actions is a dictionary of names and their keys, like {{"jump": ["space"]}}, not {actions!r}')
    table = {action: control_names(controls) for action, controls in actions.items()}
    for action, controls in table.items():
        if not controls:
            raise ValueError(f'the action "{action}" needs at least one key or button')
    return table


def source_of(control: str, player: int) -> Source:
    return control, player if control in PAD_CONTROLS or control.startswith(ACTION_PREFIX) else 0


def plain_label(control: str) -> str:
    """What a control is called on a US keyboard, a mouse or an Xbox pad: "W", "Left Shift", "Pad A"."""
    return US_LAYOUT.get(control) or control.replace("kp_", "keypad ").replace(".", " ").replace("_", " ").title()
