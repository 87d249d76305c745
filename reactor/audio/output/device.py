"""The game's side of the sound process."""

import json
import logging
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from reactor.audio.commands import Command
from reactor.audio.output.pickling import pack
from reactor.audio.output.pipes import PipeWriter
from reactor.errors import AssetError, ReactorError

log = logging.getLogger("reactor")

ROLE = "REACTOR_SOUND_PROCESS"
PATIENCE_SECONDS = 3.0
RESTART_SECONDS = 2.0
"""The least time from one start of the process to the next."""
LONGEST_BACKLOG = 4_000_000
"""Bytes of commands. A process that is this far behind has hung."""

# The engine is imported before the game's folder is on the path, as it was here.
_PROGRAM = """
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path = [sys.argv[1], *sys.path, *sys.argv[2:]]
from reactor.audio.output.process import serve
sys.path = sys.argv[2:]
serve()
"""


def serve_if_asked() -> None:
    """A frozen game has no Python to start, so it starts itself again. This makes that copy the sound process."""
    if getattr(sys, "frozen", False) and os.environ.pop(ROLE, None):
        from reactor.audio.output.process import serve

        serve()


class DeviceOutput:
    """An output that listens while there is a device. It starts the sound process, and never blocks on it."""

    def __init__(self) -> None:
        self.listening = False
        self._process: subprocess.Popen[bytes] | None = None
        self._reports: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
        self._backlog = bytearray()
        self._warned = self._given_up = False
        self._start()

    def wait(self) -> None:
        """Wait for the first report of the device, so that the game's first sounds are heard from their start."""
        if self._process is not None and not self._has_reported:
            with suppress(queue.Empty):
                self._take(*self._reports.get(timeout=PATIENCE_SECONDS))

    def send(self, stamp: int, command: Command) -> None:
        self._backlog += pack(stamp, command)

    def flush(self) -> None:
        if self._backlog and self._process is not None:
            del self._backlog[: self._commands.write(self._backlog)]
            if len(self._backlog) > LONGEST_BACKLOG:
                self._process.kill()

    def reach(self, stamp: int) -> None:
        self.flush()
        if not self._reports.empty():  # one a frame, so that the game sees each change of `listening`
            self._take(*self._reports.get())
        elif self._process is None and not self._given_up and time.monotonic() > self._started + RESTART_SECONDS:
            self._start()

    def close(self) -> None:
        self.flush()
        process, self._process = self._process, None
        if process is not None:
            self._commands.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(1 if self.listening else 0)
            process.kill()
            process.wait()
        self.listening = False

    def _start(self) -> None:
        self._started, self._has_reported = time.monotonic(), False
        self._backlog.clear()
        engine = str(Path(__file__).resolve().parents[3])
        arguments = [] if getattr(sys, "frozen", False) else ["-P", "-c", _PROGRAM, engine, *map(str, sys.path)]
        try:
            self._process = process = subprocess.Popen(
                [sys.executable or "python", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {ROLE: "1", "OPENBLAS_NUM_THREADS": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            self._take("never", f"the sound process could not be started ({error})")
            return
        assert process.stdin is not None
        self._commands = PipeWriter(process.stdin)
        threading.Thread(target=self._listen, args=[process.stdout], name="sound reports", daemon=True).start()

    def _listen(self, reports: IO[bytes]) -> None:
        report = ["ended", ""]
        with reports:
            for line in reports:
                if line.startswith(b'["moved"'):  # its last words
                    report = json.loads(line)
                elif line.startswith(b'["'):  # and not something that was printed while it started
                    self._reports.put(json.loads(line))
        self._reports.put(report)

    def _take(self, status: str, detail: str) -> None:
        if status == "bad file":
            raise AssetError(detail)
        if status == "failed":
            raise ReactorError(f"mixing the sound failed:\n{detail.rstrip()}")
        if status == "moved":  # the next process takes the new default device, so there is nothing to warn of
            self.listening = False
            self.close()
            return
        if status == "ended":
            detail = "the sound device has stopped" if self._has_reported else "the sound process could not be started"
            self.close()
        self._given_up = self._given_up or status == "never" or (status == "ended" and not self._has_reported)
        self._has_reported = True
        self.listening = status == "ready"
        if not self.listening and not self._warned:
            log.warning("playing without sound: %s", detail)
        self._warned = not self.listening
