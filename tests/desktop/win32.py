"""The desktop of Windows, worked through the system's own input queue, and its counterparts of signals."""

import contextlib
import ctypes
import inspect
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
from ctypes import byref, wintypes
from pathlib import Path

import numpy as np
import psutil
from filelock import FileLock
from PIL import ImageGrab

from tests.desktop.waiting import until

user32 = ctypes.WinDLL("user32")

INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NO_WINDOW}
"""What `Popen` needs for `press_ctrl_c` to work: a console of its own, since all on one console hear it."""

CTRL_C = """
import ctypes, sys
kernel32 = ctypes.windll.kernel32
kernel32.FreeConsole()
assert kernel32.AttachConsole(int(sys.argv[1]))
kernel32.SetConsoleCtrlHandler(None, True)
assert kernel32.GenerateConsoleCtrlEvent(0, 0)
"""

EXTENDED, RELEASED = 1, 2
# By X's names: the virtual key, and the scan code, which is above 255 for an extended key.
KEYS = {
    "Escape": (0x1B, 0x01),
    "BackSpace": (0x08, 0x0E),
    "Tab": (0x09, 0x0F),
    "Return": (0x0D, 0x1C),
    "ctrl": (0xA2, 0x1D),
    "shift": (0xA0, 0x2A),
    "alt": (0xA4, 0x38),
    "space": (0x20, 0x39),
    "Left": (0x25, 0x14B),
    "Up": (0x26, 0x148),
    "Right": (0x27, 0x14D),
    "Down": (0x28, 0x150),
    "Home": (0x24, 0x147),
    "End": (0x23, 0x14F),
    "Delete": (0x2E, 0x153),
    "KP_Home": (0x24, 0x47),
    "KP_Enter": (0x0D, 0x11C),
    "F11": (0x7A, 0x57),
    "F12": (0x7B, 0x58),
    **{f"F{number}": (0x6F + number, 0x3A + number) for number in range(1, 11)},
}
BUTTONS = {"1": (0x02, 0x04), "2": (0x20, 0x40), "3": (0x08, 0x10)}  # the flags that press and release each
WHEEL = {"4": 120, "5": -120}
MOVED, SCROLLED = 0x01, 0x800
KEEP_SIZE, KEEP_PLACE, KEEP_ORDER = 1, 2, 4
WM_NULL, WM_CLOSE = 0, 0x10
GET_ACCELERATION, SET_ACCELERATION = 3, 4

_to_release = set()


def press_ctrl_c(process):
    subprocess.run([sys.executable, "-S", "-c", CTRL_C, str(process.pid)], check=True, **INTERRUPTIBLE)


@contextlib.contextmanager
def stopped(process):
    """Keep a program from running. In a virtual environment, the real Python is a child of `process`."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(psutil.NoSuchProcess):
            for each in [parent := psutil.Process(process.pid), *parent.children()]:
                each.suspend()
                stack.callback(_resume, each)
        yield


def _resume(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.resume()


class Screen:
    """Each method `do_NAME` is xdotool's command of that name. A window's place and size leave out its frame."""

    @staticmethod
    @contextlib.contextmanager
    def reserved():
        """There is one desktop, so tests take turns. Each finds the pointer in the middle and nothing held."""
        user32.SetProcessDPIAware()
        with FileLock(Path(tempfile.gettempdir(), "reactor-tests-desktop.lock")), _without_acceleration():
            user32.SetCursorPos(user32.GetSystemMetrics(0) // 2, user32.GetSystemMetrics(1) // 2)
            try:
                yield os.environ.get("DISPLAY", "desktop")
            finally:
                while _to_release:
                    send, *event = _to_release.pop()
                    getattr(user32, send)(*event)

    def carry_out(self, words):
        words, said = [word for word in words if not word.startswith("--")], ""
        while words:
            command = getattr(self, f"do_{words.pop(0)}")
            parameters = inspect.signature(command).parameters
            if "keys" in parameters:
                count = len([*itertools.takewhile(lambda word: not hasattr(self, f"do_{word}"), words)])
            else:
                count = len(parameters)
            said += command(*words[:count]) or ""
            del words[:count]
        return said

    def pixels(self):
        return np.asarray(ImageGrab.grab())

    def frame(self):
        """How thick the window's frame is on the left, at the top, on the right and at the bottom."""
        outer, inner = _rectangles(self.window)
        return inner.left - outer.left, inner.top - outer.top, outer.right - inner.right, outer.bottom - inner.bottom

    def repeat_held_keys(self, repeat):
        assert not repeat, "on Windows it is the keyboard that repeats a key"

    def take_focus_away(self):
        user32.SetForegroundWindow(user32.GetDesktopWindow())

    def ask_to_close(self):
        user32.PostMessageW(int(self.window), WM_CLOSE, 0, 0)

    def do_search(self, title):
        window = 0
        while window := user32.FindWindowExW(None, window, "GLFW30", None):
            if user32.IsWindowVisible(window) and re.search(title, self.do_getwindowname(window)):
                return str(window)
        return None

    def do_getwindowname(self, window):
        user32.GetWindowTextW(int(window), title := ctypes.create_unicode_buffer(500), len(title))
        return title.value

    def do_getwindowgeometry(self, window):
        _, inner = _rectangles(window)
        return f"Position: {inner.left},{inner.top}\nGeometry: {inner.right - inner.left}x{inner.bottom - inner.top}\n"

    def do_windowmove(self, window, x, y):
        user32.SendMessageW(int(window), WM_NULL, 0, 0)  # a game that is still starting may yet drop its frame
        outer, inner = _rectangles(window)
        place = int(x) + outer.left - inner.left, int(y) + outer.top - inner.top
        user32.SetWindowPos(int(window), None, *place, 0, 0, KEEP_SIZE | KEEP_ORDER)

    def do_windowsize(self, window, width, height):
        outer, inner = _rectangles(window)
        wider = outer.right - outer.left - (inner.right - inner.left)
        higher = outer.bottom - outer.top - (inner.bottom - inner.top)
        user32.SetWindowPos(int(window), None, 0, 0, int(width) + wider, int(height) + higher, KEEP_PLACE | KEEP_ORDER)

    def do_windowfocus(self, window):
        user32.mouse_event(MOVED, 0, 0, 0, 0)  # only the program that sent the last input may choose
        user32.SetForegroundWindow(int(window))
        until(lambda: user32.GetForegroundWindow() == int(window), "the focus")

    def do_sleep(self, seconds):
        time.sleep(float(seconds))

    def do_keydown(self, *keys):
        for key, scan, flags in _key_events(keys):
            assert user32.GetForegroundWindow() == int(self.window), "the key would go to another program"
            user32.keybd_event(key, scan, flags, 0)
            _to_release.add(("keybd_event", key, scan, flags | RELEASED, 0))

    def do_keyup(self, *keys):
        for key, scan, flags in reversed(_key_events(keys)):
            _release("keybd_event", key, scan, flags | RELEASED, 0)

    def do_key(self, *keys):
        for chord in keys:
            self.do_keydown(chord)
            self.do_keyup(chord)

    def do_type(self, text):
        self.do_key(*text)

    def do_mousemove(self, x, y):
        user32.SetCursorPos(int(x), int(y))

    def do_mousemove_relative(self, x, y):
        user32.mouse_event(MOVED, int(x), int(y), 0, 0)

    def do_mousedown(self, button):
        user32.mouse_event(BUTTONS[button][0], 0, 0, 0, 0)
        _to_release.add(("mouse_event", BUTTONS[button][1], 0, 0, 0, 0))

    def do_mouseup(self, button):
        _release("mouse_event", BUTTONS[button][1], 0, 0, 0, 0)

    def do_click(self, button):
        if button in WHEEL:
            user32.mouse_event(SCROLLED, 0, 0, WHEEL[button], 0)
        else:
            self.do_mousedown(button)
            self.do_mouseup(button)


@contextlib.contextmanager
def _without_acceleration():
    """A fast move of the mouse is doubled by default, and by Wine even in the raw input."""
    user32.SystemParametersInfoW(GET_ACCELERATION, 0, before := (ctypes.c_int * 3)(), 0)
    user32.SystemParametersInfoW(SET_ACCELERATION, 0, (ctypes.c_int * 3)(), 0)
    try:
        yield
    finally:
        user32.SystemParametersInfoW(SET_ACCELERATION, 0, before, 0)


def _release(send, *event):
    getattr(user32, send)(*event)
    _to_release.discard((send, *event))


def _key_events(chords):
    """The virtual key, scan code and flags of each key in chords such as "ctrl+Left" or "H"."""
    keys = []
    for name in (name for chord in chords for name in chord.split("+")):
        if name in KEYS:
            keys.append(KEYS[name])
        else:
            shifted, key = divmod(user32.VkKeyScanW(ord(name)) & 0x1FF, 256)
            keys += [KEYS["shift"]] * shifted + [(key, user32.MapVirtualKeyW(key, 0))]
    return [(key, scan % 256, EXTENDED * (scan > 255)) for key, scan in keys]


def _rectangles(window):
    """Where a window is on the screen, with its frame and without."""
    outer, inner = wintypes.RECT(), wintypes.RECT()
    user32.GetWindowRect(int(window), byref(outer))
    user32.GetClientRect(int(window), byref(inner))
    user32.MapWindowPoints(int(window), None, byref(inner), 2)
    return outer, inner
