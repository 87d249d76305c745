"""Whether the keypad types digits. glfw names its keys by their digits, whatever the state of Num Lock."""

import glfw

from reactor.input.controls import KEYPAD_EDITING

_EDITING_CODES: dict[int, int] = {
    getattr(glfw, f"KEY_{key.upper()}"): getattr(glfw, f"KEY_{editing.upper()}")
    for key, editing in KEYPAD_EDITING.items()
}


def types_digits(modifiers: int) -> bool:
    """`modifiers` are those of a key's event, in a window that has `LOCK_KEY_MODS` on.

    macOS has no Num Lock, and glfw never reports one there. Elsewhere Shift suspends Num Lock.
    """
    if glfw.get_platform() == glfw.PLATFORM_COCOA:
        return True
    return bool(modifiers & glfw.MOD_NUM_LOCK) and not modifiers & glfw.MOD_SHIFT


def editing_code(code: int, modifiers: int) -> int:
    """glfw's code of the key that a key stands for in a text field."""
    return code if types_digits(modifiers) else _EDITING_CODES.get(code, code)
