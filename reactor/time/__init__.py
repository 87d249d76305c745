"""Game time: the loop, ticks, timed activities, and the hooks into trio."""
