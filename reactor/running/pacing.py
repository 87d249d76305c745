"""Where a frame ends in game time, which can change while it is being played."""

from reactor.platforms.protocols import FrameClock
from reactor.running.runtime import Runtime


class FramePacer:
    """A frame whose time a frame clock chose stands for a span of the wall clock. Any other ends where it was told."""

    def __init__(self, runtime: Runtime, end_of_run: float) -> None:
        self.target = 0.0
        """The game time at which the present frame ends."""
        self._runtime, self._loop, self._end = runtime, runtime.loop, end_of_run
        self._is_paced = False
        runtime.on_speed_change = self._stretch

    def within_run(self, time: float) -> float:
        return max(self._loop.now, min(self._loop.ticks.snap(time), self._end))

    async def advance(self, target: float, clock: FrameClock | None) -> None:
        """With the clock that chose `target`, go a tick at a time, and stop short once that says so."""
        loop, self.target, self._is_paced = self._loop, target, clock is not None
        if clock is None:
            await loop.advance(target)
            return
        while True:
            await loop.advance(min(self.target, loop.ticks.next_time))
            if loop.stopped or loop.now >= self.target or clock.is_overdue():
                break
        clock.end_rules((self.target - loop.now) / self._runtime.speed)
        self._is_paced = False
        if not loop.stopped:
            self.target = loop.now

    def _stretch(self, ratio: float) -> None:
        """The game's speed has changed, so what is left of the frame takes that much more game time, or less."""
        if self._is_paced:
            loop = self._loop
            self.target = self.within_run(loop.now + (self.target - loop.now) * ratio)
            loop.target = min(loop.target, self.target)
