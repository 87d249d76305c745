"""Naming the code that keeps a game from going on."""

import logging
import re
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FrameType
from typing import NamedTuple

from reactor.running.runtime import Runtime
from reactor.scripts.script import Script, script_running_in
from reactor.source_files import is_users_own, line_of
from reactor.time.trio_internals import TrioStepper

log = logging.getLogger("reactor")

INTERVAL = 0.25
"""Seconds between two looks at the game's thread."""
PATIENCE = 3.0
"""Seconds for which a game's code may run without a wait, before that is reported."""

_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd", "debugpy")


class _Call(NamedTuple):
    """What is kept of a frame. The frame itself would keep its variables alive."""

    code: CodeType
    line: int
    globals: dict[str, object]
    script: Script | None
    """The script, if this is its outermost call."""

    @property
    def text(self) -> str:
        return line_of(self.code.co_filename, self.line)


class Watchdog:
    """Looks at a run's stack from another thread. It only reports, unless `on_stall` interrupts."""

    def __init__(self, runtime: Runtime, on_stall: Callable[[str], None]) -> None:
        """`on_stall` is called in the other thread, with a message, at each look that finds the game still held up."""
        self._loop, self._on_stall = runtime.loop, on_stall
        self._start_job = runtime.application.platform.start_job
        self._thread_id = threading.get_ident()
        self._over = threading.Event()
        self._reported: set[str] = set()
        self._stalled_for = 0.0

    def __enter__(self) -> None:
        self._job = self._start_job(self._keep_watch)

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._job.join(INTERVAL)

    def _keep_watch(self) -> None:
        progress, cpu = None, time.process_time()
        while not self._over.wait(INTERVAL):
            before, progress = progress, self._loop.progress
            cpu_before, cpu = cpu, time.process_time()
            with suppress(RuntimeError):  # the game may change its tree while a node is being named
                self._look(progress == before, cpu - cpu_before)

    def _look(self, is_stalled: bool, cpu_seconds: float) -> None:
        stack = _game_stack(sys._current_frames().get(self._thread_id))
        if (own := next((call for call in stack if is_users_own(call.code.co_filename)), None)) is None:
            self._stalled_for = 0.0
            return
        # Time in the engine counts only as CPU time, so that a busy machine or a slow disk blames nobody.
        passed = INTERVAL if own is stack[0] else min(INTERVAL, cpu_seconds)
        self._stalled_for = self._stalled_for + passed if is_stalled else 0.0
        is_sleeping = own is stack[0] and _calls_sleep(own)
        if is_sleeping or self._stalled_for >= PATIENCE:
            self._report(stack, own, is_sleeping)
        if is_stalled and (is_sleeping or self._stalled_for >= 1):
            self._on_stall(f"{_culprit(stack, own)} was holding up the game, at line {own.line}")

    def _report(self, stack: list[_Call], own: _Call, is_sleeping: bool) -> None:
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
        log.warning('%s %s\n  File "%s", line %d\n    %s', culprit, problem, own.code.co_filename, own.line, own.text)


def _game_stack(frame: FrameType | None) -> list[_Call]:
    """The calls of the present step, the innermost first. There are none while it waits for a good reason."""
    stack: list[_Call] = []
    while frame is not None:
        if frame.f_code is TrioStepper.resume.__code__:
            return stack
        if frame.f_code is Runtime.compute.__code__ or frame.f_globals.get("__name__", "").startswith(_DEBUGGERS):
            break
        stack.append(_Call(frame.f_code, frame.f_lineno or 0, frame.f_globals, script_running_in(frame)))
        frame = frame.f_back
    return []


def _culprit(stack: list[_Call], own: _Call) -> str:
    return next((call.script.describe() for call in stack if call.script), own.code.co_qualname)


def _calls_sleep(call: _Call) -> bool:
    if not any(call.globals.get(name) is time.sleep or name == "sleep" for name in call.code.co_names):
        return False  # without reading the file
    for module, name in re.findall(r"(?:(\w+)\.)?(\w+)\(", call.text.partition("#")[0]):
        named = call.globals.get(module or name)
        if named is time.sleep or (named is time and name == "sleep"):
            return True
    return False
