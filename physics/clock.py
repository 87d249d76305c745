"""Converts between the time that a world shows and the time that it simulates in."""

from math import inf, nextafter
from typing import Final


class Clock:
    """The two differ by a whole number of ticks once a snapshot has been restored at another time.

    Floats round differently at different sizes, so shifting the saved times would change the run that follows. The
    simulation therefore goes back to the snapshot's own time, and only the caller's time is shifted.
    """

    def __init__(self, tick_rate: float) -> None:
        # How far the caller's time is ahead, in ticks and in seconds.
        self.ticks = 0
        self.offset = 0.0
        self._rate: Final = tick_rate
        # The latest instant in both forms, so that converting the present there and back never rounds.
        self._simulated = inf
        self._shown = inf

    def set(self, ticks: int, simulated: float, shown: float) -> None:
        self.ticks, self.offset, self._simulated, self._shown = ticks, ticks / self._rate, simulated, shown

    def simulated(self, shown: float) -> float:
        """A tick becomes a tick exactly, and any other time stays on its side of the nearest tick."""
        if self.ticks == 0:
            return shown
        count = round(shown * self._rate)
        tick = (count - self.ticks) / self._rate
        if shown == count / self._rate:
            return tick
        if shown == self._shown:
            return self._simulated
        time = shown - self.offset
        return min(time, nextafter(tick, -inf)) if shown < count / self._rate else max(time, tick)

    def shown(self, simulated: float) -> float:
        """The result is rounded up, so that advancing to it is sure to reach the simulated time."""
        if self.ticks == 0 or simulated == inf:
            return simulated
        if simulated == self._simulated:
            return self._shown
        count = round(simulated * self._rate)
        if simulated == count / self._rate:
            return (count + self.ticks) / self._rate
        time, step = simulated + self.offset, 0.0
        while self.simulated(time) < simulated:
            step = max(2.0 * step, nextafter(time, inf) - time)
            time += step
        return time
