"""One run of a game from game time 0. There is more than one if it restarts."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import trio

from reactor.display.canvas import GlCanvas
from reactor.errors import writing
from reactor.input.events import CloseRequest, ExternalEvent
from reactor.running.application import Application
from reactor.running.checks import Checks
from reactor.running.input_history import HistoryClipboard
from reactor.running.interrupts import ending_on_signals
from reactor.running.pace import LONGEST_CATCH_UP, Pace, SteadyPace, WallPace
from reactor.running.playable import Playable
from reactor.running.recording import End, Recorder
from reactor.running.runtime import Runtime, current
from reactor.running.settings import Result
from reactor.scripts.owner import destroy_all
from reactor.time.systems import Phase

ATTENTION = 0.02
"""Wall seconds between two looks at the window while fast-forwarding."""


class Run:
    """With `resume_at`, it follows an earlier run, and first fast-forwards to that game time."""

    follows_the_wall = False
    """Whether it keeps to the wall clock even with no window."""
    keeps_history = False
    """The history grows with every frame, so it is kept only where a restart will need it."""

    def __init__(self, game: Playable, application: Application, resume_at: float | None = None) -> None:
        self.game = game
        self.application = application
        self.devices, self.replay, settings = application.devices, application.replay, application.settings
        self.devices.suit(game.description)
        self.runtime = Runtime(game, settings, application.seed, application.options(game.description), self.devices)
        self.runtime.signal = application.signal
        self.runtime.restarted = self.runtime.fast_forwarding = resume_at is not None
        self.runtime.recording_end = None if self.replay is None else self.replay.end.time
        last = math.inf if self.replay is None else self.replay.end.time
        self._end = last if settings.seconds is None else settings.seconds
        self.resume_at = min(resume_at or 0.0, self._end)
        self._clipboard: HistoryClipboard | None = None

    def play(self, begin: Callable[[Runtime], None] | None = None) -> Result | None:
        """Return how it ended, or None if it has asked for a restart. The game's exception is raised."""
        runtime, application = self.runtime, self.application
        with ExitStack() as stack:
            stack.enter_context(ending_on_signals(runtime))
            stack.callback(runtime.saves._finish)
            runtime.input._state.layout = layout = self._serve_devices()
            recorder, title = None, self.game.description.title
            if (path := runtime.settings.record) is not None:  # from its start again, to match this take
                secrets = {option.name for option in self.game.description.options if option.is_secret}
                options = {name: value for name, value in runtime.options.items() if name not in secrets}
                recorder = Recorder(Path(path), title, runtime.seed, options, layout)
                stack.enter_context(closing(recorder))
            self.checks = Checks(runtime.digest, title, recorder, self.replay)
            result = trio.run(self._play, begin, recorder, clock=runtime.loop)
        application.signal = runtime.signal
        if runtime.real_time:  # what other machines sent cannot be had again
            application.history.cut(0, 0.0)
            application.history.saves.clear()
            runtime.restart_at = 0.0
        if runtime.loop.failure is not None:
            raise runtime.loop.failure
        return result

    def draw(self, canvas: GlCanvas) -> None:
        """Draw a frame of the window."""
        self.runtime.adapter.draw(canvas)

    def attend(self) -> None:
        """Called after each frame, and now and then while fast-forwarding."""

    def _idle(self) -> None:
        if (window := self.devices.window) is not None:
            window.pump()
            window.show(self.draw)
        self.attend()

    def _serve_devices(self) -> dict[str, str]:
        """Return the keyboard's layout."""
        application, game_input, window = self.application, self.runtime.input, self.devices.window
        layout = {}
        if self.replay is None and window is not None:
            layout = window.serve(game_input)
            if self.keeps_history:
                holder = HistoryClipboard(game_input.clipboard._holder, application.history)
                self._clipboard = game_input.clipboard._holder = holder
                holder.live = not self.runtime.fast_forwarding
        if application.layout is None:
            application.layout = layout
        return application.layout

    async def _play(self, begin: Callable[[Runtime], None] | None, recorder: Recorder | None) -> Result | None:
        runtime, loop = self.runtime, self.runtime.loop
        current.set(runtime)
        runtime.idle = self._idle
        result = None
        async with loop.running():
            self._connect_input(recorder)
            runtime.owner._loop_ = loop
            runtime.owner._set_frozen_(False)
            try:
                runtime.adapter.activate()
                runtime.adapter.prepare()
                runtime.adapter.start() if begin is None else begin(runtime)
                if runtime.settings.autopilot:
                    runtime.adapter.start_autopilot()
                await loop.advance(0.0)
                if runtime.fast_forwarding:
                    await self._fast_forward()
                if not runtime.fast_forwarding:
                    await self._frames()
                loop.stopped = True
                if loop.failure is None and (runtime.restart_at is None or runtime.asked_to_end):
                    result = self._finish()
            except BaseException as error:
                loop.fail(error)  # now, so that an error in a script's clean-up is not reported in its place
            finally:
                loop.stopped = True
                if result is None:
                    self.checks.finish(End(loop.now, None), False)
                    runtime.saves._writing = runtime.saves._writing and runtime.restart_at is None
                try:
                    runtime.owner._stop_()
                    await loop.end_scripts()  # their `finally` blocks find the scenes whole
                    destroy_all([runtime.owner], runtime.adapter.end)
                finally:
                    runtime.audio.feed.send_removals()
                    for output in self.devices.outputs:
                        output.disconnect()
        return result

    def _connect_input(self, recorder: Recorder | None) -> None:
        queue, saves, history = self.runtime.input_queue, self.runtime.saves, self.application.history
        if recorder is not None or self.replay is not None:
            self.runtime.loop.add_system(self.checks, Phase.CHECKS)
        self.runtime.loop.add_system(queue, Phase.INPUT)
        if recorder is not None:
            queue.due.connect(recorder.write)
            saves._record = recorder.write
        queue.due.connect(self.runtime.input._apply)
        queue.due.connect(self.runtime.window_input.apply)
        queue.due.connect(saves._hear)
        saves._first_found, saves._failures = history.saves, history.save_failures
        saves._writing = not self.runtime.fast_forwarding
        if self.replay is not None:
            saves._recorded = self.replay.saves
            for event in self.replay.inputs:
                queue.send(event)
            queue.sealed = True

    async def _fast_forward(self) -> None:
        """Go through the history's frames, and on past its end if need be. It stays whole unless this gets there."""
        runtime, loop, history, window = self.runtime, self.runtime.loop, self.application.history, self.devices.window
        period, number, looked = 1 / (runtime.settings.fps or 60), 0, time.perf_counter()
        while loop.now < self.resume_at and not (loop.stopped or runtime.real_time):
            if number == len(history.frames):
                runtime.saves._writing = True  # nothing from here on has happened before
                history.add_frame(loop.ticks.snap(loop.now + period), [])
            await self._frame(min(history.frames[number], self.resume_at), history.inputs.get(number, []))
            number += 1
            if time.perf_counter() > looked + ATTENTION:
                if window is not None:
                    window.pump()
                self.attend()
                looked = time.perf_counter()
            if runtime.asked_to_end:
                return
            await trio.lowlevel.cancel_shielded_checkpoint()
        if not loop.stopped:
            history.cut(number, loop.now)
            self._go_live()

    def _go_live(self) -> None:
        runtime = self.runtime
        runtime.fast_forwarding, runtime.saves._writing = False, True
        for output in self.devices.outputs:
            output.connect()
        if self._clipboard is not None:
            self._clipboard.live = True
        if self.devices.window is not None:
            self.devices.window.resume(self.application.history.events(), runtime.input._state.layout)

    async def _frames(self) -> None:
        runtime, loop, settings = self.runtime, self.runtime.loop, self.runtime.settings
        window, speaker = self.devices.window, None if runtime.restarted else self.devices.speaker
        # Slightly above the screen's rate, so that where vsync works it alone sets the pace.
        pace: Pace = WallPace(settings.fps or window.refresh_rate + 1) if window else SteadyPace(settings.fps or 60)
        while not loop.stopped:
            if runtime.real_time or self.follows_the_wall:
                pace = pace if isinstance(pace, WallPace) else WallPace(settings.fps or 60)
                pace.longest = LONGEST_CATCH_UP if runtime.real_time else pace.longest
            runtime.between_frames.emit()
            start = loop.now
            target = pace.next_frame(start, runtime.speed)
            if loop.debug_hook is not None:
                target = await loop.debug_hook.before_frame(target)
                if loop.stopped:
                    return
            target = max(start, min(loop.ticks.snap(target), self._end))
            inputs = [] if window is None else window.poll(start)
            if window is not None and runtime.has_close_request:
                window.stay_open()
                inputs.append(CloseRequest(start))
            if self.keeps_history and not runtime.real_time:  # real sockets cannot come back to a moment
                self.application.history.add_frame(target, inputs)
            await self._frame(target, inputs)
            if window is not None and not loop.stopped:
                window.dress(runtime.title, runtime.fullscreen)
                window.show(self.draw)
            if speaker is not None and runtime.audio.feed.playbacks:  # a frame that is silent does not wait for it
                speaker.wait()
                speaker = None
            if target >= self._end or runtime.asked_to_end:
                return
            self.attend()
            await trio.lowlevel.cancel_shielded_checkpoint()  # so that trio looks at sockets and threads

    async def _frame(self, target: float, inputs: list[ExternalEvent]) -> None:
        runtime, loop = self.runtime, self.runtime.loop
        start = loop.now
        for event in inputs:
            runtime.input_queue.send(event)
        runtime.audio.feed.begin_frame()
        await loop.advance(target)
        for phase in (runtime.frame, runtime.late_frame):
            if phase.has_listeners and not loop.stopped:
                phase.emit(target - start)
                await loop.advance(target)
        runtime.audio.feed.end_frame()

    def _finish(self) -> Result:
        runtime = self.runtime
        now, digest = runtime.loop.now, runtime.digest()
        runtime.audio.feed.end_frame()
        if runtime.settings.screenshot is not None:
            from PIL import Image

            picture = Image.fromarray(runtime.last_picture())
            with writing("screenshot", runtime.settings.screenshot):
                picture.save(runtime.settings.screenshot, "PNG")
        cut_off = runtime.cut_off or runtime.restart_at is not None
        self.checks.finish(End(now, None if cut_off else digest), runtime.has_quit)
        return Result(now, runtime.seed, digest, runtime.value, self.checks.drift, runtime.signal)
