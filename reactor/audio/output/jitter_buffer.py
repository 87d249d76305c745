"""Fitting game time to the device's time."""

from collections import deque

from reactor.audio.format import RATE

MEMORY = RATE
"""Frames for which a late arrival is remembered."""
SPARE = RATE // 1_000
SLACK = 3 * SPARE
MOST_BUFFERED = 20 * SPARE
"""The most by which sound is delayed to even out frames that come unevenly."""


class JitterBuffer:
    """Finds the least offset from a stamp to the mixer's position at which commands still come in time.

    While that holds, sounds are spaced exactly as in game time. It changes after a stall, or as the clocks drift.
    That moves only what is yet to start: what is playing goes on without a break.
    """

    def __init__(self) -> None:
        self._needs: deque[tuple[int, int]] = deque()  # when, and the offset needed: each lower than the one before
        self._offset: int | None = None

    def offset_after(self, position: int, stamp: int, is_frame: bool) -> int:
        """Return the offset, now that a command has arrived with the mixer at `position`."""
        need, needs = position - stamp, self._needs
        while needs and needs[-1][1] <= need:
            needs.pop()
        needs.append((position, need))
        if is_frame:  # forget old arrivals, and any that a stall made far later than this one
            while needs[0][0] < position - MEMORY or needs[0][1] > need + 2 * MOST_BUFFERED:
                needs.popleft()
        wanted = min(needs[0][1], need + MOST_BUFFERED) if is_frame else need
        if self._offset is None or wanted > self._offset or (is_frame and wanted < self._offset - SLACK):
            self._offset = wanted + SPARE
        return self._offset
