"""When a client shows each of the server's ticks."""

from collections import deque

SAMPLES = 120
MARGIN = 0.004
"""The seconds that are added to the least delay that would have been enough."""
MOST_EXTRA_DELAY = 0.2
"""The most seconds by which the delay exceeds the usual one, so that an outage is not taken for the norm."""
STRETCH = 0.1
"""The share by which the view may run fast or slow, to reach the right delay."""
SKIP_AFTER = 0.3
"""A view that is this many seconds behind skips ahead."""


class InterpolationClock:
    """Delays the view enough that the snapshot after the one being shown has nearly always arrived."""

    def __init__(self, tick_rate: int) -> None:
        self._rate = tick_rate
        self._delays: deque[float] = deque(maxlen=SAMPLES)
        self._lag = 0.0
        self._segment = 0, 0, 0.0, 1.0  # the first and the last tick, the start time, and the seconds

    def record_arrival(self, previous: int, time: float) -> None:
        """A new snapshot has arrived at `time`. Until then, the newest had the tick `previous`."""
        self._delays.append(time - previous / self._rate)
        delays = sorted(self._delays)
        self._lag = min(delays[-1], delays[len(delays) // 2] + MOST_EXTRA_DELAY) + MARGIN

    def is_far_behind(self, tick: int, now: float) -> bool:
        return bool(self._delays) and now - (tick / self._rate + self._lag) > SKIP_AFTER

    def start_segment(self, start: int, end: int, now: float) -> float:
        """Start moving the view from one tick to another, and return how many seconds that will take."""
        usual = (end - start) / self._rate
        wanted = end / self._rate + self._lag - now
        seconds = min(max(wanted, usual * (1 - STRETCH)), usual * (1 + STRETCH), SKIP_AFTER)
        self._segment = start, end, now, seconds
        return seconds

    def stand(self, tick: int) -> None:
        self._segment = tick, tick, 0.0, 1.0

    def at(self, now: float) -> float:
        """The tick that is being shown, with its fraction."""
        start, end, since, seconds = self._segment
        return start + (end - start) * min(1.0, (now - since) / seconds)
