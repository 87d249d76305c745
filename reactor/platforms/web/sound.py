"""The game's side of the sound in a page. `page/sound.js` passes its commands on to the mixer's worker."""

import linecache
import logging
import re
from typing import Any

from reactor.audio.commands import Command, Preload, StartVoice
from reactor.audio.files.decoding import AudioFile
from reactor.audio.format import RATE
from reactor.audio.output.pickling import pack
from reactor.errors import AssetError, ReactorError

log = logging.getLogger("reactor")

LONGEST_WAIT = RATE // 4
"""Frames of game time for which commands are kept for an output that is not running, as just after a pause."""


def _with_code(traceback: str) -> str:
    """Add each frame's line of code, since the worker does not have the game's files."""

    def with_line(frame: re.Match[str]) -> str:
        return f"{frame[0]}\n    {linecache.getline(frame[1], int(frame[2])).strip()}".rstrip()

    return re.sub(r'(?m)^  File "(.*)", line (\d+), in .*$', with_line, traceback)


class WebSound:
    """An output that listens while the page's sound runs. When that comes back, it starts a new mixer."""

    def __init__(self, sound: Any) -> None:
        self.listening = True
        self._sound = sound
        self._backlog = bytearray()
        self._files: set[AudioFile] = set()
        self._last_running = 0

    def wait(self) -> None:
        """A page cannot block. It starts the mixer before the first click, unless the game has no sound files."""
        self._sound.start()

    def send(self, stamp: int, command: Command) -> None:
        if isinstance(command, Preload | StartVoice):
            for file in {command.track.body, command.track.intro or command.track.body} - self._files:
                self._files.add(file)
                self._sound.sendFile(str(file.path))
        self._backlog += pack(stamp, command)

    def flush(self) -> None:
        if self._backlog:
            self._sound.sendCommands(self._backlog)
            self._backlog.clear()

    def reach(self, stamp: int) -> None:
        self.flush()
        if report := self._sound.takeReport():
            if report.status == "bad file":
                raise AssetError(report.detail)
            if report.status == "failed":
                raise ReactorError(f"mixing the sound failed:\n{_with_code(report.detail.rstrip())}")
            log.warning("playing without sound: %s", report.detail)
        if self._sound.running:
            if not self.listening:
                self._sound.restartMixer()
            self.listening, self._last_running = True, stamp
        elif stamp > self._last_running + LONGEST_WAIT:
            self.listening = False

    def close(self) -> None:
        self.flush()
        self.listening = False
        self._sound.close()
