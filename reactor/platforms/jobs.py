"""The two ways to do the work of `game.compute`."""

import sys
import threading
from collections.abc import Callable

from reactor.platforms.protocols import Job


class DeferredJob:
    """Work that is done when its result is due, by a Python that has no threads."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work: Callable[[], None] | None = work

    def join(self, timeout: float) -> None:
        work, self._work = self._work, None
        if work is not None:
            work()

    def is_alive(self) -> bool:
        return self._work is not None


def start_job(work: Callable[[], None]) -> Job:
    """A thread is a daemon, so that work whose script has been cancelled cannot keep the program from ending."""
    if sys.platform == "emscripten":
        return DeferredJob(work)
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
