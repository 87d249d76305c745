"""The two frame clocks that platforms choose from."""

import time
from collections.abc import Callable

DEFAULT_FPS = 60
LONGEST_FRAME = 0.1
"""After a stall the game goes on by at most this many seconds, or by two frames if that is more."""
LONGEST_CATCH_UP = 1.0
"""The same for a game with real sockets, since the other machines have gone on meanwhile."""
LEAST_BUDGET = 1 / 60
"""A frame's ticks may take this many seconds, or a frame's period, or as long as the last frame took to show."""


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

    def is_overdue(self) -> bool:
        return False

    def end_rules(self, seconds_short: float) -> None:
        pass


class WallClock:
    """Game time follows the wall clock. It limits the frame rate itself, because some drivers ignore vsync.

    A frame's ticks have a budget. What they leave out is owed to the next frame, up to the longest frame, so a game
    makes up for a stall, and one whose ticks stay too slow runs slower and still shows each of them.
    """

    def __init__(self, fps: float | None, screens_fps: Callable[[], float] = lambda: DEFAULT_FPS) -> None:
        """With no `fps`, it asks `screens_fps` on each frame."""
        self._fps, self._screens_fps = fps, screens_fps
        self._longest_frame, self._least_budget = LONGEST_FRAME, LEAST_BUDGET
        self._last = self._due = self._rules_end = self._budget_end = time.perf_counter()
        self._owed = 0.0

    def keep_up(self) -> None:
        """Put real time before the frame rate, as a game with other machines has to."""
        self._longest_frame, self._least_budget = LONGEST_CATCH_UP, LONGEST_FRAME

    def wait(self) -> None:
        if (wait := self._due - time.perf_counter()) > 0:  # even a sleep of 0 gives up the core on a busy machine
            time.sleep(wait)

    def next_time(self, now: float, speed: float) -> float:
        wall, period = time.perf_counter(), 1 / (self._fps or self._screens_fps())
        self._due = max(self._due + period, wall)
        self._budget_end = wall + max(self._least_budget, period, min(wall - self._rules_end, LONGEST_FRAME))
        passed, self._last, self._owed = wall - self._last + self._owed, wall, 0.0
        return now + min(passed, max(self._longest_frame, 2 * period)) * speed

    def is_overdue(self) -> bool:
        return time.perf_counter() > self._budget_end

    def end_rules(self, seconds_short: float) -> None:
        self._rules_end, self._owed = time.perf_counter(), seconds_short
