"""The sound device."""

import logging
from collections import deque
from typing import Any

import numpy as np

from reactor.audio.clip import RATE, Samples

log = logging.getLogger("reactor")

CUSHION = int(0.045 * RATE)
"""Frames gathered before playing starts, so that an uneven frame rate leaves no gaps."""
BACKLOG = int(0.25 * RATE)
"""Past this many waiting frames the oldest are skipped, so that sound cannot lag further and further."""


class Speaker:
    """Plays what the game's thread has mixed.

    The device's callback only copies: one that mixed would starve whenever the game holds the interpreter lock.
    """

    def __init__(self) -> None:
        self._stream: Any = None
        self._silent = False
        self._blocks: deque[Samples] = deque()
        # Each count has one writer, the game's thread and the device's, so they need no lock.
        self._written = 0
        self._taken = 0
        self._playing = False

    def open(self) -> None:
        """Start the device, or warn once and stay silent."""
        try:
            import sounddevice
        except OSError:
            self._give_up("the PortAudio library is missing (on Debian or Ubuntu: apt install libportaudio2)")
            return
        try:
            self._stream = sounddevice.OutputStream(
                RATE, channels=2, dtype="float32", latency=0.03, callback=self._fill
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            self._give_up(f"no sound device could be opened ({error})")

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()  # which ignores the errors of a device that has gone
            self._stream = None

    def write(self, samples: Samples) -> None:
        if self._silent:
            return
        self._blocks.append(samples)
        self._written += len(samples)
        if self._written - self._taken > 20 * BACKLOG:
            self._give_up("the sound device has stopped")

    def _give_up(self, reason: str) -> None:
        self.close()
        self._silent = True
        self._blocks.clear()
        log.warning("playing without sound: %s", reason)

    def _fill(self, out: Samples, count: int, *_: object) -> None:
        waiting = self._written - self._taken
        if waiting > BACKLOG:
            self._take(np.empty((waiting - CUSHION - count, 2), np.float32) if waiting > CUSHION + count else out[:0])
        self._playing = self._playing or waiting >= CUSHION + count
        filled = self._take(out) if self._playing else 0
        if filled < count:
            out[filled:] = 0
            self._playing = False

    def _take(self, out: Samples) -> int:
        filled = 0
        while filled < len(out) and self._blocks:
            block = self._blocks.popleft()
            used = min(len(block), len(out) - filled)
            out[filled : filled + used] = block[:used]
            filled += used
            if used < len(block):
                self._blocks.appendleft(block[used:])
        self._taken += filled
        return filled
