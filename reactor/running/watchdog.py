"""Naming the code that keeps a game from going on."""

import logging
import re
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

from reactor.running.runtime import Runtime
from reactor.scripts.script import script_running_in
from reactor.source_files import is_users_own, line_of
from reactor.time.trio_internals import TrioStepper

log = logging.getLogger("reactor")

INTERVAL = 0.25
"""Seconds between two looks at the game's thread."""
PATIENCE = 3.0
"""Seconds for which a game's code may run without a wait, before that is reported."""

_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd", "debugpy")


class Watchdog:
    """Looks at a run's stack from another thread. It only reports, unless `on_stall` interrupts."""

    def __init__(self, runtime: Runtime, on_stall: Callable[[str], None]) -> None:
        """`on_stall` is called in the other thread, with a message, at each look that finds the game still held up."""
        self._loop, self._on_stall = runtime.loop, on_stall
        self._start_job = runtime.application.platform.start_job
        self._thread_id = threading.get_ident()
        self._over = threading.Event()
        self._reported: set[str] = set()

    def __enter__(self) -> None:
        self._job = self._start_job(self._keep_watch)

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._job.join(INTERVAL)

    def _keep_watch(self) -> None:
        progress, stalled_for, cpu = None, 0.0, time.process_time()
        while not self._over.wait(INTERVAL):
            before, progress = progress, self._loop.progress
            cpu_before, cpu = cpu, time.process_time()
            stack = _game_stack(sys._current_frames().get(self._thread_id))
            own = next((frame for frame in stack if is_users_own(frame.f_code.co_filename)), None)
            if own is None:
                stalled_for = 0.0
                continue
            # Time in the engine counts only as CPU time, so that a busy machine or a slow disk blames nobody.
            passed = INTERVAL if own is stack[0] else min(INTERVAL, cpu - cpu_before)
            stalled_for = stalled_for + passed if progress == before else 0.0
            is_sleeping = own is stack[0] and _calls_sleep(own)
            if is_sleeping or stalled_for >= PATIENCE:
                self._report(stack, own, is_sleeping)
            if progress == before and (is_sleeping or stalled_for >= 1):
                self._on_stall(f"{_culprit(stack, own)} was holding up the game, at line {own.f_lineno}")

    def _report(self, stack: list[FrameType], own: FrameType, is_sleeping: bool) -> None:
        if (culprit := _culprit(stack, own)) in self._reported:
            return
        self._reported.add(culprit)
        if is_sleeping:
            problem = "calls time.sleep, which stops the whole game. In a script, write `await trio.sleep(seconds)`."
        else:
            problem = (
                f"has held up the game for {PATIENCE:g} s. Nothing else happens until it waits: give a loop an "
                "`await self.game.tick`, and long work to `game.compute`."
            )
        log.warning(
            '%s %s\n  File "%s", line %d\n    %s', culprit, problem, own.f_code.co_filename, own.f_lineno, _line_of(own)
        )


def _game_stack(frame: FrameType | None) -> list[FrameType]:
    """The frames of the present step, the innermost first. There are none while it waits for a good reason."""
    stack: list[FrameType] = []
    while frame is not None:
        if frame.f_code is TrioStepper.resume.__code__:
            return stack
        if frame.f_code is Runtime.compute.__code__ or frame.f_globals.get("__name__", "").startswith(_DEBUGGERS):
            break
        stack.append(frame)
        frame = frame.f_back
    return []


def _culprit(stack: list[FrameType], own: FrameType) -> str:
    script = next(filter(None, map(script_running_in, stack)), None)
    return own.f_code.co_qualname if script is None else script.describe()


def _line_of(frame: FrameType) -> str:
    return line_of(frame.f_code.co_filename, frame.f_lineno or 0)


def _calls_sleep(frame: FrameType) -> bool:
    for module, name in re.findall(r"(?:(\w+)\.)?(\w+)\(", _line_of(frame).partition("#")[0]):
        named = frame.f_globals.get(module or name)
        if named is time.sleep or (named is time and name == "sleep"):
            return True
    return False
