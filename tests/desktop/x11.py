"""The screen of Xvfb, worked by xdotool, and POSIX's signals."""

import contextlib
import os
import shutil
import signal
import subprocess

import numpy as np
from PIL import ImageGrab

from tests.kit import environment
from tests.xvfb import xvfb

INTERRUPTIBLE = {}
"""What `Popen` needs for `press_ctrl_c` to work."""


def press_ctrl_c(process):
    process.send_signal(signal.SIGINT)


@contextlib.contextmanager
def stopped(process):
    """Keep a program from running, so that all that is done meanwhile reaches it at once."""
    process.send_signal(signal.SIGSTOP)
    if process.returncode is None:
        os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


class Screen:
    @staticmethod
    def reserved():
        assert shutil.which("Xvfb") and shutil.which("xdotool"), "`python make.py test` installs Xvfb and xdotool"
        return xvfb()

    def carry_out(self, words):
        variables = environment(DISPLAY=self.display)
        return subprocess.run(["xdotool", *words], env=variables, capture_output=True, text=True, timeout=60).stdout

    def pixels(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def frame(self):
        """With no window manager, a window has none."""
        return 0, 0, 0, 0

    @contextlib.contextmanager
    def connection(self):
        from Xlib.display import Display

        with contextlib.closing(Display(self.display)) as connection:
            yield connection
            connection.sync()

    def repeat_held_keys(self, repeat):
        with self.connection() as connection:
            connection.change_keyboard_control(auto_repeat_mode=int(repeat))

    def take_focus_away(self):
        with self.connection() as connection:
            connection.set_input_focus(0, 0, 0)

    def ask_to_close(self):
        """Do what a window's close button does."""
        from Xlib.protocol.event import ClientMessage

        with self.connection() as connection:
            window = connection.create_resource_object("window", int(self.window))
            protocols, delete = map(connection.intern_atom, ("WM_PROTOCOLS", "WM_DELETE_WINDOW"))
            window.send_event(ClientMessage(window=window, client_type=protocols, data=(32, [delete, 0, 0, 0, 0])))
