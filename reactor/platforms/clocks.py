"""The two frame clocks that platforms choose from."""

import time

DEFAULT_FPS = 60
LONGEST_FRAME = 0.1
"""After a stall the game goes on by at most this many seconds, or by two frames if that is more."""
LONGEST_CATCH_UP = 1.0
"""The same for a game with real sockets, since the other machines have gone on meanwhile."""


class SteadyClock:
    """Frames exactly 1/fps apart, with no waiting."""

    def __init__(self, fps: float | None) -> None:
        self._fps = fps or DEFAULT_FPS
        self._start = self._last = self._speed = 0.0  # no speed, so that the first frame sets the start
        self._frames = 0

    def wait(self) -> None:
        pass

    def next_time(self, now: float, speed: float) -> float:
        if speed != self._speed or not -1e-6 < now - self._last < 1e-6:  # the last frame may have been given its time
            self._start, self._speed, self._frames = now, speed, 0
        self._frames += 1
        self._last = self._start + self._frames * speed / self._fps  # counted, not summed, so that no error builds up
        return self._last


class WallClock:
    """Game time follows the wall clock. It limits the frame rate itself, because some drivers ignore vsync."""

    def __init__(self, fps: float | None) -> None:
        self.longest_frame = LONGEST_FRAME
        self._period = 1 / (fps or DEFAULT_FPS)
        self._last = self._due = time.perf_counter()

    def wait(self) -> None:
        if (wait := self._due - time.perf_counter()) > 0:  # even a sleep of 0 gives up the core on a busy machine
            time.sleep(wait)

    def next_time(self, now: float, speed: float) -> float:
        wall = time.perf_counter()
        self._due = max(self._due + self._period, wall)
        passed, self._last = wall - self._last, wall
        return now + min(passed, max(self.longest_frame, 2 * self._period)) * speed
