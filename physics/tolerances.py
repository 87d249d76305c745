"""Every threshold of the simulation. They are written in metres and seconds, and scaled by the world's `unit`."""

from typing import Final

SECONDS_TO_SLEEP: Final = 0.5


class Tolerances:
    """The thresholds of one world, in its own lengths."""

    def __init__(self, unit: float, tick_rate: float) -> None:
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
