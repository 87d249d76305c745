"""Spreading a search over game time, so that it ends at the same instant on every run."""

import operator
import threading
import time
from collections.abc import Callable

import trio

from physics.paths.finder import ALL_STEPS
from reactor import Runtime, current_runtime

Advance = Callable[[int], bool]
"""Does that many steps of the work, and says whether it is finished."""

STEPS_BETWEEN_YIELDS = 1_000


async def in_slices(advance: Advance, steps: int) -> None:
    """One slice now, and one on each tick."""
    if operator.index(steps) < 1:
        raise ValueError(f"steps must be 1 or more, not {steps}")
    tick = _runtime().loop.tick
    await trio.lowlevel.checkpoint()
    while not advance(min(int(steps), ALL_STEPS)):
        await tick


async def in_thread(advance: Advance, seconds: float) -> None:
    abandoned = threading.Event()

    def work() -> None:
        while not abandoned.is_set() and not advance(STEPS_BETWEEN_YIELDS):
            time.sleep(0)  # compiled code never lets go of the interpreter lock by itself

    try:
        await _runtime().compute(work, seconds)
    finally:
        abandoned.set()


def _runtime() -> Runtime:
    if (runtime := current_runtime()) is None:
        raise RuntimeError("no game is running: await this in a script, or use `find` or `flow`")
    return runtime
