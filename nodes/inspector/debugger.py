"""Pausing, stepping and jumping.

The game is held inside its loop, as a debugger holds a program, and later goes on as if it had never stopped. So no
pause or step can change what happens.
"""

import enum
import math
from collections.abc import Callable, Iterable
from time import perf_counter, sleep

import trio

from nodes.bodies.system import PhysicsSystem
from nodes.core.context import GameContext
from nodes.inspector.profiler import LISTENERS, PHYSICS, Profiler
from nodes.inspector.signal_log import SignalLog
from reactor import Phase, Runtime, System, introspection

HELD_FRAME = 1 / 60
SHORT_OF_THE_END = 1e-6
"""A replay is held this many seconds before its end, which would close the window."""
_CAUSES = {Phase.TIMERS: "A timer", Phase.ENDINGS: "The end of a tween, a sound or an animation"}
_LISTENERS = {Phase.TICK: "of ticks", Phase.PHYSICS: "of contacts", Phase.INPUT: "of input", Phase.TIMERS: "of timers"}
_LISTENERS |= {Phase.ENDINGS: "of tweens and sounds", Phase.CHECKS: "the recording's digest"}


class RunMode(enum.Enum):
    RUNNING = enum.auto()
    PAUSED = enum.auto()
    TO_NEXT_FRAME = enum.auto()
    TO_NEXT_EVENT = enum.auto()


class Debugger:
    """The loop's `DebugHook`. It outlasts a restart of the game, and is then attached to the new run."""

    def __init__(self, each_frame: Callable[[], None] = lambda: None) -> None:
        self.mode = RunMode.RUNNING
        self.stopped_by = ""
        """The event at which the last step stopped, in words."""
        self.profiler = Profiler()
        self.log = SignalLog()
        self.is_holding = False
        self.runtime: Runtime
        self._each_frame = each_frame
        self._game: GameContext | None = None
        self._cause = ""  # of the present event
        self._was_held = self._is_silenced = self._is_timing = False

    def attach(self, game: GameContext) -> None:
        self._game, self.runtime, self._is_timing, self._is_silenced = game, game.runtime, False, False
        self.runtime.loop.debug_hook = self
        self.log.entries.clear()
        self.log.start(game)

    def detach(self) -> None:
        self.mode = RunMode.RUNNING
        self.log.stop()
        if self._game is not None:
            self.runtime.loop.debug_hook = None
            if self._is_timing and trio.lowlevel.in_trio_run():
                trio.lowlevel.remove_instrument(self.profiler)
                self._silence(False)
        self._game = None

    # What the user can ask for

    @property
    def is_paused(self) -> bool:
        return self.mode in (RunMode.PAUSED, RunMode.TO_NEXT_FRAME)

    def pause_or_resume(self) -> None:
        self.mode, self.stopped_by = RunMode.RUNNING if self.is_paused else RunMode.PAUSED, ""

    def step_frame(self) -> None:
        self.mode, self.stopped_by = RunMode.TO_NEXT_FRAME, ""

    def step_event(self) -> None:
        self.mode, self.stopped_by = RunMode.TO_NEXT_EVENT, ""

    @property
    def last_moment(self) -> float:
        end = self.runtime.recording_end
        return math.inf if end is None else max(0.0, end - SHORT_OF_THE_END)

    def jump(self, time: float) -> None:
        """Run the game again from its start up to `time`, and pause there."""
        self.mode, self.stopped_by = RunMode.PAUSED, ""
        self.runtime.restart(min(max(time, 0.0), self.last_moment))

    # What the loop asks

    async def before_frame(self, target: float) -> float:
        loop = self.runtime.loop
        self._each_frame()
        if self._game is None:
            return target
        if not self._is_timing:
            trio.lowlevel.add_instrument(self.profiler)
            self._is_timing = True
        if self._was_held and self.mode is RunMode.TO_NEXT_FRAME:
            self.mode = RunMode.PAUSED
        is_at_end = loop.now >= self.last_moment
        is_late, self._was_held = self._was_held, self.mode is RunMode.TO_NEXT_FRAME
        await (self._hold_at_the_end() if is_at_end else self._hold())
        if is_late or self._was_held:  # the wall clock has run on meanwhile
            target = loop.now + self.runtime.speed / (self.runtime.settings.fps or 60)
        self.profiler.begin_frame()
        self._forget_event()
        return target if is_at_end or self._game is None else min(target, self.last_moment)

    def next_event(self, system: System, limit: float) -> float:
        if not isinstance(system, PhysicsSystem):
            return system.next_event(limit)
        began, due = perf_counter(), system.next_event(limit)  # which is when the world is stepped
        self.profiler.add(PHYSICS, "", perf_counter() - began)
        return due

    def emit(self, source: System, now: float) -> None:
        phase = self.runtime.loop.phase_of(source)
        self._cause = "" if phase is Phase.TICK else _CAUSES.get(phase, type(source).__name__)
        began = perf_counter()
        source.emit(now)
        self.profiler.add(LISTENERS, _LISTENERS.get(phase, type(source).__name__), perf_counter() - began)

    async def after_event(self) -> None:
        if self.mode is RunMode.TO_NEXT_EVENT and self._is_timing and (event := self._event()):
            self.mode, self.stopped_by = RunMode.PAUSED, event
            with self.profiler.suspended():
                await self._hold()
        self._forget_event()

    def _event(self) -> str:
        """Say what has just happened. A tick or a frame is no event, unless it leads to a signal that is heard."""
        heard, woken = _listed(self.log.heard), _listed(map(introspection.name_of, self.profiler.woken))
        cause = heard or self._cause
        return f"{cause} woke {woken}" if cause and woken else heard

    def _forget_event(self) -> None:
        self._cause = ""
        self.log.heard.clear()
        self.profiler.woken.clear()

    async def _hold(self) -> None:
        runtime = self.runtime
        self._silence(self.is_paused)
        while self.mode is RunMode.PAUSED and not (runtime.loop.stopped or runtime.asked_to_end):
            self.is_holding = self._was_held = True
            due = perf_counter() + HELD_FRAME
            try:
                runtime.idle()
            finally:
                self.is_holding = False
            if runtime.has_close_request:  # only a game that runs can answer it
                self.mode, self.stopped_by = RunMode.RUNNING, ""
            self._each_frame()
            await runtime.loop.settle()  # an edit may have woken or cancelled scripts
            sleep(max(0.0, due - perf_counter()))
        self._silence(self.is_paused)

    async def _hold_at_the_end(self) -> None:
        """Hold a replay at its end, which no step goes past."""
        while True:
            self.mode, self.stopped_by = RunMode.PAUSED, "The recording ends here. Resume closes it."
            await self._hold()
            if self.mode in (RunMode.RUNNING, RunMode.PAUSED):
                return

    def _silence(self, is_silenced: bool) -> None:
        if is_silenced != self._is_silenced:
            self._is_silenced = is_silenced
            self.runtime.silence(is_silenced)


def _listed(every: Iterable[str]) -> str:
    names = list(dict.fromkeys(every))
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
