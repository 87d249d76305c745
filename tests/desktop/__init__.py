"""Driving a game in a real window, as a person would."""

import contextlib
import os
import subprocess
import sys
import threading

from tests.desktop.waiting import until
from tests.kit import ROOT, environment

if sys.platform == "win32":
    from tests.desktop.win32 import INTERRUPTIBLE, Screen, press_ctrl_c, stopped
else:
    from tests.desktop.x11 import INTERRUPTIBLE, Screen, press_ctrl_c, stopped

__all__ = ["INTERRUPTIBLE", "Desktop", "Screen", "on_desktop", "press_ctrl_c", "stopped", "until"]


class Desktop(Screen):
    """A screen with a game's window in its corner."""

    def __init__(self, display, process, title):
        self.display, self.process = display, process
        self.window = until(lambda: self.xdotool("search", "--onlyvisible", "--name", title), "a window").split()[0]
        self.xdotool("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)
        self.repeat_held_keys(False)  # or one would repeat whenever xdotool is slow to let go

    def xdotool(self, *words):
        """Carry out a chain of xdotool's commands. On Windows, `win32.Screen` has those that the tests use."""
        assert self.process.poll() is None, self.process.stderr.read()
        return self.carry_out([str(word) for word in words])

    def read(self):
        """The next line that it prints. What follows stays in the pipe, where `close` looks for it."""
        line, pipe = b"", self.process.stdout.fileno()
        (deadline := threading.Timer(60, self.process.kill)).start()
        try:
            while not line.endswith(b"\n"):
                byte = os.read(pipe, 1)
                assert byte, f"it has ended, or printed no line for a minute:\n{self.process.stderr.read()}"
                line += byte
        finally:
            deadline.cancel()
        return line.decode(self.process.stdout.encoding).strip()

    def close(self):
        """Close the window, and return the program's status, output and errors."""
        self.ask_to_close()
        out, err = self.process.communicate(timeout=60)
        return self.process.returncode, out, err


@contextlib.contextmanager
def on_desktop(display, title, *arguments):
    command = [sys.executable, "-u", "-m", "reactor", *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **INTERRUPTIBLE}
    with subprocess.Popen(command, cwd=ROOT, env=environment(DISPLAY=display), **options) as process:
        try:
            yield Desktop(display, process, title)
        finally:
            process.kill()
