"""The loop that jumps from one event to the next."""

import functools
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NoReturn

import trio

from reactor.errors import Unsettled
from reactor.scripts.owner import acting, blame
from reactor.scripts.script import Script, script_of
from reactor.scripts.signal import Signal
from reactor.time import trio_internals
from reactor.time.clock import TOGETHER, Clock, ScaledClock
from reactor.time.clock_signals import ClockSignal, FrameSignal
from reactor.time.run_state import RunState
from reactor.time.systems import DebugHook, Phase, System

STEPS_IN_AN_INSTANT = 200_000
"""Script steps allowed while time stands still, on top of `STEPS_FOR_EACH_SCRIPT` for each running script."""
STEPS_FOR_EACH_SCRIPT = 20
EVENTS_IN_AN_INSTANT = 1_000_000
INSTANT = 1e-6
"""Time has to move by this many seconds to count as having moved."""
GRACE_GAME_SECONDS = 60.0
GRACE_WALL_SECONDS = 5.0
"""How long shielded clean-up may take once the game has ended."""


class Loop(Clock, trio.abc.Clock):
    """Game time, which moves only in `advance`. To trio it shows the clock of the owner whose code is running."""

    nursery: trio.Nursery
    scheduler: trio_internals.Scheduler
    enter: Callable[[Callable[[], None]], None]
    """Calls a function as the game's own code. A change that needs trio does that if it comes between two steps."""

    def __init__(self, tick_rate: int, state: RunState = RunState.PLAYING) -> None:
        self.now = self.target = 0.0
        """`advance` is on its way to `target`, which may be brought nearer meanwhile."""
        self.loop = self
        self.tick, self.frame, self.late_frame = ClockSignal(self), FrameSignal(self), FrameSignal(self)
        self.clock_signals = self.tick, self.frame, self.late_frame
        self.moves = 0
        """How often the clocks have moved."""
        self.lags = False
        """Whether a clock has to move for the next event, even if game time does not."""
        self.moved = Signal[float]()
        """The clock has moved, and nothing at the new time has been emitted yet."""
        self.moving = False
        """True while `moved` is emitted."""
        self.settled = Signal[None]()
        """All that was due at the present time has happened. It repeats if more happens before the clock moves."""
        self.scripts: dict[Script, None] = {}
        self.moments = 0
        """Counts input, and each start or resumption of an owner, to put those and the ticks in order."""
        self.state = self.last_running_state = state
        self.stopped = False
        """Whether `state` is past `PLAYING`. Both are set by `change_state` alone."""
        self.debug_hook: DebugHook | None = None
        self.failure: BaseException | None = None
        self._phases: dict[Phase, list[System]] = {phase: [] for phase in Phase}
        self._systems: list[System] = []  # last to first, the order of asking
        self._frozen = 0
        self._freezing: dict[Script, None] = {}
        self._deferred: deque[Callable[[], None]] = deque()
        self._steps = self._events = 0
        self._instant = 0.0
        self._eventful = False  # whether a script or a listener may have run since `settled`
        super().__init__(tick_rate)

    @functools.cached_property
    def real(self) -> ScaledClock:
        """The clock that undoes the game's speed."""
        return ScaledClock(self, self)

    def acting_clock(self) -> Clock:
        """The clock of the owner whose code is running."""
        owner = acting.get()
        return self if owner is None else owner._clock_ or self

    def sort_subscribers(self) -> None:
        """Call this when an owner may have changed its clock."""
        for signal in self.clock_signals:
            signal.split()

    def start_clock(self) -> None:
        """Game time starts at 0."""

    def current_time(self) -> float:
        return self.acting_clock().now

    def deadline_to_sleep_time(self, deadline: float) -> float:
        return 0.0 if deadline <= self.now else math.inf

    def change_state(self, state: RunState) -> None:
        """Move on to `state`, unless the run is past it already."""
        self.state = max(self.state, state)
        self.stopped = self.state > RunState.PLAYING
        if not self.stopped:
            self.last_running_state = self.state

    @property
    def fast_forwarding(self) -> bool:
        """Whether the run is on its way to the time that a restart asked for, or has stopped short of that."""
        return self.last_running_state is not RunState.PLAYING

    @property
    def progress(self) -> object:
        """A value that changes with each event, and with each round of scripts."""
        return self.moves, self._events, self._steps

    def add_system(self, system: System, phase: Phase) -> None:
        peers = self._phases[phase]
        peers.insert(0 if phase is Phase.NETWORK else len(peers), system)
        self._list_systems()

    def phase_of(self, system: System) -> Phase:
        if system is self.inner:
            return self.inner.first()[1]
        for phase, peers in self._phases.items():
            if system in peers:
                return phase
        raise ValueError(f"{system!r} is not among the game's systems")

    def remove_system(self, system: System) -> None:
        self._phases[self.phase_of(system)].remove(system)
        self._list_systems()

    def _list_systems(self) -> None:
        self._systems = [system for peers in self._phases.values() for system in peers][::-1]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Take over trio's scheduling. On the way out, cancel all scripts and let their clean-up run."""
        with trio_internals.Scheduler(self._hold, self._timers_of) as self.scheduler:
            async with trio.open_nursery() as self.nursery:
                try:
                    yield
                except BaseException as error:
                    self.fail(error)
                await self._wind_down()

    async def advance(self, target: float) -> None:
        """Emit every event up to and at `target`, each followed by the scripts that it wakes."""
        self.target, inner = target, self.inner
        while True:
            if self.scheduler.runnable or self._deferred:
                await self._settle()
            if self.debug_hook is not None:
                await self.debug_hook.after_event()
            if self.stopped:
                return
            if self._freezing:
                self._freeze_timers()
            settling = self._eventful and self.settled.has_listeners
            when, source, hook = self.now if settling else self.target, None, self.debug_hook
            if (has_inner := bool(inner.stale or inner.heap)) and (due := inner.next_event(when)) <= when:
                when = due
            for system in self._systems:
                due = system.next_event(when) if hook is None else hook.next_event(system, when)
                if due <= when:
                    when, source = float(due) if due > self.now else self.now, system  # `due` may be numpy's
            if has_inner and self._is_inner_first(when, source):
                source = inner
                self.lags |= inner.lags
            if when > self.now or self.lags:
                self._move_to(when)
            if source is not None:
                self._eventful = True
                phase = self.phase_of(source) if has_inner else None
                if hook is None:
                    source.emit(when)
                else:
                    hook.emit(source, when)
                while phase in TOGETHER and inner.first() == (when, phase) and not inner.lags:
                    inner.emit(when)
                self._events += 1
                if self._events > EVENTS_IN_AN_INSTANT:
                    self._refuse_to_spin()
            elif settling:
                self._eventful = False
                self.settled.emit()
            elif not (self.scheduler.runnable or self._deferred):
                return

    async def settle(self) -> None:
        """For a debug hook that holds the loop: let the scripts that are awake run, however often it is asked."""
        self._steps = 0
        await self._settle()

    def fail(self, error: BaseException) -> None:
        """Stop the game at once. The first error is the one that is reported."""
        if self.failure is None:
            self.failure = blame(error, None, self.now)
        self.change_state(RunState.FAILED)
        self._cancel_scripts()

    def after_clean_up(self, step: Callable[[], None]) -> None:
        """Call `step` at this instant, once every cancelled script has ended or is waiting in a shielded scope."""
        self._deferred.append(step)

    async def end_scripts(self) -> None:
        """Stop the game, cancel all scripts, and let their clean-up run as far as it can at this instant."""
        self._cancel_scripts()
        try:
            await self.settle()
        except Unsettled as error:
            self.fail(error)
        while self._deferred:
            self._run_deferred_step()

    def froze(self, script: Script) -> None:
        """Hold a script's tasks from now on. It may still be running, so its timers stop once the instant settles."""
        self._frozen += 1
        self._freezing[script] = None
        self.scheduler.holding = True
        self.scheduler.hold_rest_of_batch(script.scope)

    def thawed(self, script: Script) -> None:
        self._frozen -= 1
        self._freezing.pop(script, None)
        self.scheduler.holding = self._frozen > 0

    def _freeze_timers(self) -> None:
        for script in self._freezing:
            script.freeze_timers()
        self._freezing.clear()

    def _is_inner_first(self, when: float, rival: System | None) -> bool:
        """Whether an inner clock has the next event. It reads the heap as it stood before the physics was asked."""
        if not self.inner.heap or (entry := self.inner.heap[0])[0] > when:
            return False
        return rival is None or entry[1] < self.phase_of(rival)

    def _move_to(self, when: float) -> None:
        self.now, self.moves, self.lags = when, self.moves + 1, False
        if when - self._instant > INSTANT:
            self._instant, self._steps, self._events = when, 0, 0
        self.moving = True
        self.moved.emit(when)
        self.moving = False

    async def _settle(self) -> None:
        self._eventful = True
        while True:
            while self._deferred and not self._is_cleaning_up():
                self._run_deferred_step()
            if not (waiting := len(self.scheduler.runnable)):
                return
            self._steps += waiting
            if self._steps > STEPS_IN_AN_INSTANT + STEPS_FOR_EACH_SCRIPT * len(self.scripts):
                self._refuse_to_spin()
            await trio_internals.next_round()

    def _is_cleaning_up(self) -> bool:
        return any(
            script is not None and script.scope.cancel_called for script in map(script_of, self.scheduler.runnable)
        )

    def _run_deferred_step(self) -> None:
        try:
            self._deferred.popleft()()
        except BaseException as error:
            self.fail(error)

    def _cancel_scripts(self) -> None:
        self.change_state(RunState.FINISHED)
        for script in tuple(self.scripts):
            script.cancel()

    def _refuse_to_spin(self) -> NoReturn:
        self._steps = 0
        spinning = dict.fromkeys(filter(None, map(script_of, self.scheduler.runnable)))
        culprits = ", ".join(script.describe() for script in list(spinning)[:3])
        raise Unsettled(
            f"time cannot move on, because {culprits or 'a listener or a system'} never waits for "
            "a later moment. A loop has to await something that takes time, such as game.tick or trio.sleep(0.1), "
            "and must not catch trio.Cancelled (as a bare `except:` does)."
        )

    @staticmethod
    def _hold(task: trio.lowlevel.Task) -> bool:
        script = script_of(task)
        return script is not None and script.hold(task)

    def _timers_of(self, task: trio.lowlevel.Task) -> trio_internals.Timers:
        script = script_of(task)
        return self.timers if script is None else script.owner._running_clock_.timers

    async def _wind_down(self) -> None:
        self._cancel_scripts()
        clocks = {script: script.owner._running_clock_ for script in self.scripts}
        for script, old in clocks.items():  # only the game's clock moves from here on
            script.owner._clock_ = self
            script._change_clock(old)
        game_limit, wall_limit = self.now + GRACE_GAME_SECONDS, time.monotonic() + GRACE_WALL_SECONDS
        try:
            while self.nursery.child_tasks and time.monotonic() < wall_limit:
                await self._settle()
                if (deadline := self.timers.next_deadline()) <= game_limit:
                    self.now = max(self.now, deadline)
                    self.timers.expire(deadline)
                elif self.nursery.child_tasks:  # waiting for a thread, perhaps
                    time.sleep(0.001)
                    await trio_internals.next_round()
        except Unsettled as error:
            self.fail(error)
        for script in tuple(self.scripts):
            self.fail(Unsettled(f"{script.describe()} did not end when it was cancelled"))
            while tasks := trio_internals.tasks_under(script.scope):
                trio_internals.abandon(tasks[-1])
                await trio_internals.next_round()


def game_time() -> float:
    """`trio.current_time()`, but the same for all callers, whatever their rates of time are."""
    clock = trio.lowlevel.current_clock()
    return clock.now if isinstance(clock, Loop) else clock.current_time()
