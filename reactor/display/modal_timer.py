"""A timer of the window system's, which also fires while that system keeps the thread in a loop of its own.

Windows does so while a window is dragged or resized, or its menu is open, and macOS while one is resized. glfw's poll
does not return until then, and sends no event while the mouse rests.
"""

import ctypes
import sys
from collections.abc import Callable

DELAY = 0.01
"""Seconds from `start` to the call. It is the least that Windows allows, and longer than an ordinary poll."""


class ModalTimer:
    """Calls `fire` from within the window system's loop. This one is for a system that needs none."""

    def __init__(self, fire: Callable[[], None]) -> None:
        pass

    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass

    def close(self) -> None:
        pass


class MacTimer(ModalTimer):
    _NEVER = 1e9  # seconds. A timer that does not repeat could be used only once.

    def __init__(self, fire: Callable[[], None]) -> None:
        pointer, time = ctypes.c_void_p, ctypes.c_double
        procedure = ctypes.CFUNCTYPE(None, pointer, pointer)
        self._callback = procedure(lambda *_: fire())
        self._core = core = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
        core.CFAbsoluteTimeGetCurrent.restype = time
        core.CFRunLoopGetMain.restype = core.CFRunLoopTimerCreate.restype = pointer
        core.CFRunLoopTimerCreate.argtypes = pointer, time, time, ctypes.c_ulong, ctypes.c_long, procedure, pointer
        core.CFRunLoopTimerSetNextFireDate.argtypes = pointer, time
        first = core.CFAbsoluteTimeGetCurrent() + self._NEVER
        self._timer = pointer(core.CFRunLoopTimerCreate(None, first, self._NEVER, 0, 0, self._callback, None))
        # The common modes include the one in which AppKit tracks the mouse.
        core.CFRunLoopAddTimer(
            pointer(core.CFRunLoopGetMain()), self._timer, pointer.in_dll(core, "kCFRunLoopCommonModes")
        )

    def start(self) -> None:
        self._fire_in(DELAY)

    def stop(self) -> None:
        self._fire_in(self._NEVER)

    def close(self) -> None:
        self._core.CFRunLoopTimerInvalidate(self._timer)
        self._core.CFRelease(self._timer)

    def _fire_in(self, seconds: float) -> None:
        self._core.CFRunLoopTimerSetNextFireDate(self._timer, self._core.CFAbsoluteTimeGetCurrent() + seconds)


SystemTimer: type[ModalTimer] = MacTimer if sys.platform == "darwin" else ModalTimer

if sys.platform == "win32":
    from ctypes import wintypes

    class WindowsTimer(ModalTimer):
        def __init__(self, fire: Callable[[], None]) -> None:
            procedure = ctypes.WINFUNCTYPE(None, wintypes.HWND, wintypes.UINT, ctypes.c_size_t, wintypes.DWORD)
            self._callback, self._timer = procedure(lambda *_: fire()), 0
            self._user32 = user32 = ctypes.WinDLL("user32")
            user32.SetTimer.argtypes = wintypes.HWND, ctypes.c_size_t, wintypes.UINT, procedure
            user32.SetTimer.restype = ctypes.c_size_t
            user32.KillTimer.argtypes = wintypes.HWND, ctypes.c_size_t

        def start(self) -> None:
            self._timer = self._user32.SetTimer(None, self._timer, round(DELAY * 1_000), self._callback)

        def stop(self) -> None:
            if self._timer:
                self._user32.KillTimer(None, self._timer)
                self._timer = 0

    SystemTimer = WindowsTimer
