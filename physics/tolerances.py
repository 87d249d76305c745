"""Every threshold of the simulation. They are written in metres and seconds, and scaled by the world's `unit`."""

from math import floor
from typing import Final

SECONDS_TO_SLEEP: Final = 0.5
GRACE_SECONDS: Final = 1e-9
# A few units in the last place of a float.
ROUNDING: Final = 1e-15


class Tolerances:
    """The thresholds of one world, in its own lengths."""

    def __init__(self, unit: float, tick_rate: float) -> None:
        self.unit = unit
        self.tick_rate = tick_rate
        self.tick = 1.0 / tick_rate
        # Shapes this close are touching.
        self.touch = 1e-9 * unit
        # Shapes that are deeper in each other than this overlap, rather than touch.
        self.slop = 1e-4 * unit
        # A lasting contact ends once its shapes are this far apart, so that a tremor does not end it.
        self.skin = 5e-3 * unit
        # A bounce that would rise less than this is not made, which ends a settling ball's infinite series.
        self.lowest_bounce = 5e-4 * unit
        # The solver treats a speed below this as zero.
        self.still_speed = 1e-8 * unit
        # An island that stays slower than this falls asleep.
        self.sleep_speed = 1e-2 * unit
        # Overlapping shapes are moved apart no faster than this.
        self.push_speed = 3.0 * unit
        # A joint that has been pulled apart is drawn together at about this speed at most.
        self.joint_speed = 30.0 * unit
        # Where that is no load's doing, it is drawn together at this speed.
        self.mending_speed = 0.3 * unit

    def is_tick(self, time: float) -> bool:
        return round(time * self.tick_rate) / self.tick_rate == time

    def snapped(self, time: float) -> float:
        """The tick that a time is just short of, or else that time."""
        tick = self.tick_after(time)
        return tick if tick - time < GRACE_SECONDS else time

    def tick_after(self, time: float) -> float:
        """The first tick that is later than `time`."""
        # The product may round to either side of a whole number.
        count = floor(time * self.tick_rate)
        while count / self.tick_rate <= time:
            count += 1
        return count / self.tick_rate
