"""Mixing for a device, which takes blocks at its own pace while commands arrive at the game's."""

import traceback
from collections import deque

from reactor.audio.commands import BeginFrame, Command
from reactor.audio.format import Samples
from reactor.audio.mixing.mixer import Mixer
from reactor.audio.mixing.voice import Voice
from reactor.audio.output.jitter_buffer import JitterBuffer


class LiveMixer(Mixer):
    def __init__(self) -> None:
        super().__init__()
        self._jitter_buffer = JitterBuffer()
        self._inbox: deque[tuple[int, Command | Voice]] = deque()

    def accept(self, stamp: int, command: Command) -> None:
        """This may be slow, and may run beside `mix` in one other thread."""
        self._inbox.append((stamp, self.prepare(command)))

    def mix(self) -> Samples:
        while self._inbox:
            stamp, command = entry = self._inbox.popleft()
            is_frame = isinstance(command, BeginFrame)
            if is_frame or isinstance(command, Voice):
                self.set_offset(self._jitter_buffer.offset_after(self.position, stamp, is_frame))
            if not is_frame:
                self.queue.append(entry)
        return super().mix()


def effect_traceback(error: Exception) -> str:
    """The traceback from an effect's own code on, or all of it if the fault is the mixer's."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith("reactor.")
    ]
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [  # code that came pickled has lost its file's name, but its globals have that
        traceback.FrameSummary(frame.f_globals.get("__file__", "?"), line, frame.f_code.co_name)
        for frame, line in frames
    ] or report.stack
    return "".join(report.format())
