"""One run of a game, from game time 0. A game that restarts has several, one after another."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from contextvars import Context, copy_context
from dataclasses import replace
from typing import TypeVar

from reactor.display.canvas import GlCanvas
from reactor.errors import writing
from reactor.hints import add_hint
from reactor.input.events import CloseRequest, ExternalEvent
from reactor.platforms.clocks import DEFAULT_FPS, WallClock
from reactor.platforms.protocols import FrameClock
from reactor.running.application import Application
from reactor.running.connections import attach_devices, connect_input, open_recorder
from reactor.running.garbage import COLLECTOR
from reactor.running.held_controls import HeldControls
from reactor.running.interrupts import DeferredInterrupt, ending_on_signals
from reactor.running.pacing import FramePacer
from reactor.running.playable import Playable
from reactor.running.recording import End
from reactor.running.runtime import Runtime, current
from reactor.running.settings import Result
from reactor.running.watchdog import Watchdog
from reactor.scripts.owner import destroy_all
from reactor.time.run_state import RunState
from reactor.time.trio_internals import TrioStepper, next_round

T = TypeVar("T")
Begin = Callable[[Runtime], None]

ATTENTION = 0.02
"""Wall seconds between two looks at the window while fast-forwarding or skipping."""
LONGEST_STRIDE = 60
"""Ticks that are played at once where there are no frames. Garbage is collected only between strides."""


class Run:
    """Plain code advances a run by calling `step`. With `resume_at` it first fast-forwards to that game time."""

    follows_the_wall = False
    """Whether it keeps to the wall clock on any platform."""
    keeps_history = False
    """The input's history grows with every frame, so it is kept only where a restart will need it."""

    def __init__(
        self, game: Playable, application: Application, resume_at: float | None = None, begin: Begin | None = None
    ) -> None:
        self.application, self.devices = application, application.devices
        self.devices.reshape(game.description)
        self.runtime = Runtime(game, application, RunState.PLAYING if resume_at is None else RunState.REPEATING)
        ends = application.settings.seconds, self.runtime.recording_end, math.inf
        self._end = next(end for end in ends if end is not None)
        self.resume_at = min(resume_at or 0.0, self._end)
        self.result: Result | None = None
        """How the run ended, unless it failed or asked for a restart."""
        self._begin = begin
        self._context: Context | None = None  # in which the window's callbacks find the game, once it has started
        self._frame_time: float | None = None
        self._has_frames, self._framed_at = True, 0.0
        self._held = HeldControls()
        self._attended_at = time.perf_counter()
        self._pacer = FramePacer(self.runtime, self._end)
        self._trio = TrioStepper(self._main, self.runtime.loop)
        self.runtime.loop.enter = self.call

    @property
    def has_ended(self) -> bool:
        return self._trio.is_done

    def step(self, to: float | None = None) -> bool:
        """Play one frame, and return whether the run goes on. The game's exception is raised here.

        The frame ends at game time `to`, or else when the platform's frame clock says. The first step of all plays no
        frame, and only starts the game.
        """
        loop = self.runtime.loop
        if to is not None and not loop.now <= to < math.inf:
            raise ValueError(f"a frame ends at a finite game time that is not before the present, {loop.now}, not {to}")
        if self._trio.is_done:
            return False
        self._frame_time, self._has_frames = to, True
        self._activate()
        return self._resume()

    def step_ticks(self, count: int, *, frames: bool) -> bool:
        """Play so many ticks, with a frame after each or with none, and return whether the run goes on.

        Ctrl-C is raised once the present tick or frame is over, and the run can go on from there.
        """
        if self._trio.is_done:
            return False
        ticks, in_window = self.runtime.loop.ticks, not self.runtime.settings.headless
        last, self._has_frames = ticks.count + count, frames
        stride = 1 if frames else LONGEST_STRIDE
        self._activate()
        with DeferredInterrupt() as interrupt, self._trio:
            while True:
                self._frame_time = min(ticks.count + stride, last) / ticks.rate
                if in_window:
                    self._clock.wait()
                    self._clock.next_time(0.0, 1.0)
                if not self._resume():
                    return False
                if ticks.count >= last or interrupt.has_come:
                    return True

    def catch_up_frame(self) -> None:
        """Play a frame at the present time, if ticks have been played without one. It stands for all of those."""
        loop = self.runtime.loop
        if self._framed_at < loop.now and (loop.frame.has_listeners or loop.late_frame.has_listeners):
            self.step_ticks(0, frames=True)

    def call(self, function: Callable[[], T]) -> T:
        """Call `function` between two steps as the game's own code, which may add nodes or take a picture."""
        if self._trio.is_done:
            raise RuntimeError("the run has ended")
        self._activate()
        return self._trio.call(function)

    def close(self) -> None:
        """End the run where it is, as if its time were up."""
        self.runtime.loop.change_state(RunState.FINISHED)
        while self.step():
            pass

    def play(self) -> Result | None:
        """Step at the platform's pace to the end, or until Ctrl-C. Return None if the run has asked for a restart."""
        with ending_on_signals(self.runtime), Watchdog(self.runtime, self.on_stall), self._trio, closing(self):
            goes_on = self.step()
            while goes_on:  # as `step` would, with no need to switch between runs
                self._clock.wait()
                goes_on = self._resume(self._play_during_drag)
        if self.result is not None:  # the signal may have come as the run was torn down
            self.result = replace(self.result, signal=self.application.signal)
        return self.result

    def draw(self, canvas: GlCanvas) -> None:
        """Draw a frame of the window."""
        self.runtime.adapter.draw(canvas)

    def attend(self) -> None:
        """Called after each frame, and now and then while fast-forwarding."""

    def on_stall(self, message: str) -> None:
        """Called in another thread, several times a second, while the game's own code keeps it from going on."""

    def _activate(self) -> None:
        self.runtime.adapter.activate()
        self.devices.window.make_current()

    def _play_during_drag(self) -> bool:
        """Play a frame from within the window's pump. A debug hook might wait there for input that cannot come."""
        if self.runtime.loop.debug_hook is not None:
            return False
        self._clock.wait()
        return self._resume_trio()

    def _resume(self, during_drag: Callable[[], bool] | None = None) -> bool:
        """The window is pumped here, between two frames, where more frames can be played if the pump is held up."""
        if self._context is not None:
            self._context.run(self.devices.window.pump, during_drag)
        return not self._trio.is_done and self._resume_trio()

    def _resume_trio(self) -> bool:
        self._trio.resume()
        if self._trio.is_done and self.runtime.loop.failure is not None:
            add_hint(self.runtime.loop.failure)
            raise self.runtime.loop.failure
        return not self._trio.is_done

    def _idle(self) -> None:
        self.devices.window.pump()
        self.devices.window.show(self.draw)
        self.attend()

    async def _main(self) -> None:
        runtime = self.runtime
        current.set(runtime)
        self._context = copy_context()
        runtime.idle = self._idle
        with ExitStack() as stack:
            stack.callback(runtime.saves.finish)
            attach_devices(runtime, self.keeps_history)
            self._checks = connect_input(runtime, open_recorder(runtime, stack))
            async with runtime.loop.running():
                try:
                    await self._play()
                except BaseException as error:
                    runtime.loop.fail(error)  # now, so that an error in a script's clean-up does not take its place
                finally:
                    await self._tear_down()
        if runtime.real_time:  # what other machines sent cannot be had again
            self.application.history.cut(0, 0.0)
            self.application.history.saves.clear()
            runtime.restart_at = 0.0

    async def _play(self) -> None:
        runtime, loop = self.runtime, self.runtime.loop
        runtime.owner._set_frozen_(False)
        runtime.adapter.prepare()
        if self._begin is None:
            runtime.adapter.start()
        else:
            self._begin(runtime)
        if runtime.settings.autopilot:
            runtime.adapter.start_autopilot()
        await loop.advance(0.0)
        if runtime.fast_forwarding:
            await self._fast_forward()
        await self._play_frames()
        if loop.state is RunState.RESTART_REQUESTED and runtime.asked_to_end:
            loop.change_state(RunState.CUT_OFF)
        if loop.failure is None and loop.state is not RunState.RESTART_REQUESTED:
            self.result = self._finish()

    async def _fast_forward(self) -> None:
        """Repeat the history's frames, and go on past its end if need be. The history is cut only on arrival."""
        runtime, loop, history = self.runtime, self.runtime.loop, self.application.history
        number = 0
        while loop.now < self.resume_at and not (loop.stopped or runtime.real_time):
            if number == len(history.frames):
                loop.change_state(RunState.SKIPPING)
                history.add_frame(self._unseen_frame_end, [])
            await self._advance(min(history.frames[number], self.resume_at), history.inputs.get(number, []))
            number += 1
            await self._between_unseen_frames()
        if not loop.stopped:
            history.cut(number, loop.now)
            loop.change_state(RunState.PLAYING)
            for output in self.devices.outputs:
                output.connect()
            self.devices.window.pump()
            for device in self.devices.inputs:
                device.resume(history.events())

    async def _skip(self) -> None:
        """Play frames without showing them, for as long as the game is skipping. The player's hands are taken off."""
        runtime, loop = self.runtime, self.runtime.loop
        while runtime.skipping and loop.now < self._end and not (loop.stopped or self.devices.window.closing):
            await self._play_frame(self._pacer.within_run(self._unseen_frame_end), self._held.let_go(loop.now))
            await self._between_unseen_frames()
        self._clock.next_time(loop.now, runtime.speed)  # so that the next frame does not make up for the time taken

    @property
    def _unseen_frame_end(self) -> float:
        loop = self.runtime.loop
        return loop.ticks.snap(loop.now + 1 / (self.runtime.settings.fps or DEFAULT_FPS))

    async def _between_unseen_frames(self) -> None:
        if time.perf_counter() > self._attended_at + ATTENTION:
            self.devices.window.pump()
            self.attend()
            self._attended_at = time.perf_counter()
        if self.runtime.asked_to_end:
            self.runtime.loop.change_state(RunState.FINISHED)
        COLLECTOR.between_frames(False)
        await next_round()

    async def _play_frames(self) -> None:
        runtime, loop, devices, window = self.runtime, self.runtime.loop, self.devices, self.devices.window
        self._clock = self.application.platform.frame_clock(runtime.settings.fps)
        while not loop.stopped:
            if runtime.real_time or self.follows_the_wall:
                self._follow_the_wall()
            runtime.between_frames.emit()
            COLLECTOR.between_frames(runtime.may_pause)
            runtime.may_pause = False
            await self._trio.suspend()  # until the next step, which trio begins with a look at sockets and threads
            start, target, paced = loop.now, self._frame_time, None
            if target is None:
                target = paced = self._clock.next_time(start, runtime.speed)
            if loop.debug_hook is not None and not loop.stopped:
                target = await loop.debug_hook.before_frame(target)
            if loop.stopped:
                return
            clock, target = self._clock if target == paced else None, self._pacer.within_run(target)
            inputs = devices.poll(start)
            if window.closing and runtime.has_close_request:
                window.stay_open()
                inputs.append(CloseRequest(start))
            self._held.follow(inputs)
            await self._play_frame(target, inputs, clock)
            if runtime.skipping and self._frame_time is None:
                await self._skip()
            if not loop.stopped:
                window.configure(runtime.window_settings)
                window.show(self.draw)
            if devices.outputs and runtime.audio.commands.playbacks:  # a silent frame does not wait
                devices.wait_for_sound()
            if self._pacer.target >= self._end or runtime.asked_to_end:
                loop.change_state(RunState.FINISHED)
            else:
                self.attend()

    async def _play_frame(self, target: float, inputs: list[ExternalEvent], clock: FrameClock | None = None) -> None:
        try:
            await self._advance(target, inputs, clock)
        finally:
            if self.keeps_history and not self.runtime.real_time:  # real sockets cannot come back to a moment
                self.application.history.add_frame(self._pacer.target, inputs)

    def _follow_the_wall(self) -> None:
        if not isinstance(self._clock, WallClock):
            self._clock = WallClock(self.runtime.settings.fps)
        if self.runtime.real_time:
            self._clock.keep_up()

    async def _advance(self, target: float, inputs: list[ExternalEvent], clock: FrameClock | None = None) -> None:
        """All of a frame but its drawing."""
        runtime, loop = self.runtime, self.runtime.loop
        for event in inputs:
            runtime.input_queue.send(event)
        if self.devices.outputs:
            runtime.audio.commands.begin_frame()
        await self._pacer.advance(target, clock)
        if self._has_frames:
            start, self._framed_at = self._framed_at, loop.now
            for signal in (loop.frame, loop.late_frame):
                if signal.has_listeners and not loop.stopped:
                    signal.emit_frame(start)
                    await loop.advance(loop.now)
        if self.devices.outputs:
            runtime.audio.commands.end_frame()

    def _finish(self) -> Result:
        runtime = self.runtime
        now, state, digest = runtime.loop.now, runtime.loop.state, runtime.digest()
        runtime.audio.commands.end_frame()
        if runtime.settings.screenshot is not None:
            from PIL import Image

            picture = Image.fromarray(runtime.last_picture())
            with writing("screenshot", runtime.settings.screenshot):
                picture.save(runtime.settings.screenshot, "PNG")
        self._checks.finish(End(now, None if state is RunState.CUT_OFF else digest), state is RunState.QUIT)
        return Result(now, runtime.seed, digest, runtime.value, self._checks.drift, self.application.signal)

    async def _tear_down(self) -> None:
        runtime, loop = self.runtime, self.runtime.loop
        if loop.state is RunState.RESTART_REQUESTED:
            loop.change_state(RunState.RESTARTING)
        if self.result is None:
            self._checks.finish(End(loop.now, None), False)
        try:
            runtime.owner._stop_()
            await loop.end_scripts()  # their `finally` blocks find the scenes whole
            destroy_all([runtime.owner], runtime.adapter.end)
        finally:
            runtime.audio.commands.send_removals()
            for output in self.devices.outputs:
                output.disconnect()
