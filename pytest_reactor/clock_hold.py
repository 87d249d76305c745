"""Keeping game time still while a test needs it to be."""

import math
import time

import trio

from reactor import Loop, Phase, Signal

PATIENCE = 10.0
"""Seconds of the wall clock for which game time waits for a thread, a process or a socket."""


class ClockHold:
    """A system that comes after all of the game's own in a tie, and so knows when an instant is over.

    Headless, minutes of game time pass while a thread starts. So it also holds the clock while trio waits for a
    thread and, until the game begins, while a fixture waits for a socket or a process.
    """

    def __init__(self, loop: Loop) -> None:
        self.settled = Signal[None]()
        self.begun = False
        self._loop = loop
        self._threads = trio.to_thread.current_default_thread_limiter()
        self._nudge = Signal[None]()
        self._held_since: float | None = None
        self._free_until = 0.0
        self._endless_threads = 0
        loop.add_system(self, Phase.TEST)

    def next_event(self, limit: float) -> float:
        if self.settled.has_listeners or self._must_wait():
            return self._loop.now
        self._held_since = None
        return math.inf

    def emit(self, now: float) -> None:
        if self.settled.has_listeners:
            self.settled.emit()
            return
        if self._held_since is None:
            self._held_since = time.monotonic()
        held = time.monotonic() - self._held_since
        if self._threads.borrowed_tokens > self._endless_threads:
            if held > PATIENCE:
                self._endless_threads = self._threads.borrowed_tokens
        elif held > min(PATIENCE, (timer := self._loop.timers.next_deadline()) - now):
            self._free_until = timer
        time.sleep(0.0005)
        self._nudge.emit()

    async def keep_trio_turning(self) -> None:
        """The loop lets trio look at threads and sockets only when some script is awake."""
        while True:
            await self._nudge

    def _must_wait(self) -> bool:
        threads = self._threads.borrowed_tokens
        if threads > self._endless_threads:
            return True
        self._endless_threads = threads
        return not self.begun and self._loop.now >= self._free_until and _waiting_for_io()


def _waiting_for_io() -> bool:
    counts = trio.lowlevel.current_statistics().io_statistics
    # Each system names its counts differently. One task is trio's own.
    return sum(getattr(counts, name) for name in dir(counts) if name.startswith("tasks_waiting")) > 1
