"""Turning the system's input method, as for Chinese, Japanese or Korean, off and on.

On Windows one that is on takes the letter keys, and glfw then reports no press. Elsewhere the presses still come.
"""

import ctypes
import sys
from typing import Any

import glfw

_IACE_DEFAULT = 0x10


def allow_input_method(handle: Any, allowed: bool) -> None:
    if sys.platform == "win32":
        window = ctypes.c_void_p(glfw.get_win32_window(handle))
        ctypes.WinDLL("imm32").ImmAssociateContextEx(window, None, _IACE_DEFAULT if allowed else 0)
