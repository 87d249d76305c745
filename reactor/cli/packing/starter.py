"""The first code that a packed game runs on a desktop. It keeps a log, and tells the player if the game fails.

The engine may be the very thing that cannot be imported, so this file is packed as a script of its own.
"""

import ctypes
import faulthandler
import html
import importlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections import deque
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import IO, Any, TextIO

LONGEST_LOG = 1_000_000
"""Bytes. A longer log is started again, and a run writes no more than that until it fails."""
MOST_LINES_SHOWN = 6


def main(name: str, title: str, version: str, sound_role: str, places: tuple[Any, ...]) -> int:
    """`places` are the arguments of `packed.start`. The variable `sound_role` marks a copy that only plays sound."""
    sys.dont_write_bytecode = True  # the folder stays as it was packed
    if sound_role in os.environ:
        return _play(places)
    _attach_console()
    log = _Log(name, sys.stderr)
    log.note(f"\n{time.strftime('%Y-%m-%d %H:%M:%S')} {title} {version}, {sys.platform} {sys.argv[1:]}\n")
    sys.stdout = sys.stdout or open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    sys.stderr = io.TextIOWrapper(io.BufferedWriter(log), "utf-8", "backslashreplace", "\n", line_buffering=True)
    try:
        status = _play(places)
    except SystemExit as end:
        if isinstance(end.code, int | None):
            return end.code or 0
        print(end.code, file=sys.stderr)
        status = 1
    except BaseException:
        traceback.print_exc()
        status = 1
    # 2 is a mistake in the options, which a terminal shows well enough. Above that, a signal has ended the game.
    if status == 1 or (status == 2 and not log.isatty()):
        log.finish()
        if not {"--headless", "--help"} & set(sys.argv):
            where = "" if log.path is None else f"\n\nPlease send its makers this file:\n{log.path}"
            show_message(title, f"{title} has stopped because of an error.\n\n{log.last_lines()}{where}")
    return status


def _play(places: tuple[Any, ...]) -> int:
    try:
        importlib.import_module("ssl")
    except ImportError:  # It was left out, as the game has no use for it. trio imports it all the same.
        if sys.platform == "win32":  # where trio imports asyncio, which has to find that there is no ssl
            importlib.import_module("asyncio")
        sys.modules["ssl"] = ModuleType("ssl")
        importlib.import_module("trio")
        del sys.modules["ssl"]
    from reactor.cli.packed import start

    return start(*places)


class _Log(io.RawIOBase):
    """Lies under `sys.stderr`, and copies it to a file. A crash in compiled code leaves its traceback there too."""

    def __init__(self, name: str, stream: TextIO | None) -> None:
        self.path: Path | None = None
        self._stream, self._room = stream, LONGEST_LOG
        self._recent = deque[str](maxlen=200)
        self._file: IO[str] | None = None
        for folder in (_log_folder, tempfile.gettempdir):
            with suppress(OSError, ImportError, RuntimeError):  # a game plays even if it can keep no log
                (path := Path(folder(), f"{name}.log")).parent.mkdir(parents=True, exist_ok=True)
                mode = "w" if path.exists() and path.stat().st_size > LONGEST_LOG else "a"
                self._file = file = path.open(mode, encoding="utf-8", errors="backslashreplace")
                self.path = path
                faulthandler.enable(file)
                break

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        text = bytes(data).decode(errors="replace")
        self._recent.append(text)
        if self._room > 0:
            self._room -= len(text)
            self.note(text)
        if self._stream is not None:
            with suppress(OSError):
                print(text, end="", file=self._stream, flush=True)
        return len(data)

    def note(self, text: str) -> None:
        if self._file is not None:
            with suppress(OSError):
                print(text, end="", file=self._file, flush=True)

    def finish(self) -> None:
        if self._room <= 0:
            self.note("\n[...]\n" + "".join(self._recent))

    def last_lines(self) -> str:
        """What went wrong, without the frames of a traceback."""
        lines = "".join(self._recent).rpartition("Traceback (most recent call last):")[2].splitlines()
        return "\n".join([line[:300] for line in lines if line[:1].strip()][-MOST_LINES_SHOWN:])

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def fileno(self) -> int:
        return super().fileno() if (stream := self._stream or self._file) is None else stream.fileno()


def _log_folder() -> str:
    from platformdirs import user_log_dir

    return user_log_dir("Reactor", appauthor=False)


def _attach_console() -> None:
    """A Windows program that has no console of its own may still write to the one from which it was started."""
    if sys.platform == "win32" and None in (sys.stdout, sys.stderr) and ctypes.windll.kernel32.AttachConsole(-1):
        console = open("CONOUT$", "w", buffering=1, encoding="utf-8")  # noqa: PTH123, SIM115
        sys.stdout, sys.stderr = sys.stdout or console, sys.stderr or console


def show_message(title: str, text: str) -> None:
    """Use the system's own dialog, since the game's window or its OpenGL may be what has failed."""
    title, text = (part.replace("\0", "").encode(errors="replace").decode() for part in (title, text))
    if sys.platform == "win32":
        error_icon, in_front = 0x10, 0x10000
        ctypes.windll.user32.MessageBoxW(None, text, title, error_icon | in_front)
        return
    alert = "on run argv\ndisplay alert (item 1 of argv) message (item 2 of argv) as critical\nend run"
    commands = [
        ["osascript", "-e", alert, "--", title, text],
        ["zenity", "--error", "--no-markup", f"--title={title}", f"--text={text}"],
        ["kdialog", f"--title={title}", f"--error=<pre>{html.escape(text)}</pre>"],
        ["xmessage", "-center", "-title", title, f" {text}"],
        ["notify-send", "--urgency=critical", "--", title, html.escape(text, quote=False)],
    ]
    # The launcher has put the game's libraries before the system's, which the system's programs need.
    variables = os.environ | {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    if command := next((command for command in commands if shutil.which(command[0])), None):
        subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
