"""Saving the mix as a WAV file."""

import copy
import os
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np

from reactor.audio.commands import AddEffect, BeginFrame, Command, Preload, Resync, TuneEffect
from reactor.audio.format import BLOCK, RATE
from reactor.audio.mixing.limiter import LAG
from reactor.audio.mixing.mixer import Mixer
from reactor.errors import writing

_FRAME_SIZE = 4
_UNKNOWN = 0xFFFF_FFFF
"""The size in the header of a file that is unfinished, or too long for a WAV. Players then go on to its end."""


class WavFile:
    """An output whose frames are exactly those of game time, however the game's frames fall.

    It writes the file itself, since libsndfile does not say why a write has failed.
    """

    listening = True

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = path
        with writing("sound", path):
            self._file = Path(path).open("wb")  # noqa: SIM115
            self._file.write(_header(_UNKNOWN))
        self._mixer = Mixer()
        self._end = 0
        self._failed = False

    def send(self, stamp: int, command: Command) -> None:
        if isinstance(command, AddEffect | TuneEffect):
            command = copy.deepcopy(command)
        if not isinstance(command, BeginFrame | Preload | Resync):
            self._mixer.queue.append((stamp, self._mixer.prepare(command)))

    def flush(self) -> None:
        """There is no buffer to flush: `reach` does the mixing."""

    def reach(self, stamp: int) -> None:
        self._end = stamp
        self._mix_to(stamp - BLOCK + 1)

    def close(self) -> None:
        try:
            if not self._failed:
                self._mix_to(self._end + LAG)
                with writing("sound", self._path):
                    if self._file.seekable():
                        self._file.seek(0)
                        self._file.write(_header(self._end * _FRAME_SIZE))
                    self._file.close()
        finally:
            with suppress(OSError):  # the first failure is the one to report
                self._file.close()

    def _mix_to(self, position: int) -> None:
        self._failed = True
        while self._mixer.position < position:
            first = self._mixer.position - LAG
            samples = self._mixer.mix()[max(0, -first) : self._end - first]
            whole = np.rint(samples * np.float64(2**31)) // 2**16  # rounded as libsndfile rounds
            with writing("sound", self._path):
                self._file.write(whole.clip(-32_768, 32_767).astype("<i2").tobytes())
        self._failed = False


def _header(size: int) -> bytes:
    """The header for `size` bytes of 16-bit stereo."""
    layout = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, 2, RATE, RATE * _FRAME_SIZE, _FRAME_SIZE, 16)
    riff = struct.pack("<4sI4s", b"RIFF", min(size + 36, _UNKNOWN), b"WAVE")
    return riff + layout + struct.pack("<4sI", b"data", min(size, _UNKNOWN))
