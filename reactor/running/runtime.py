"""What a running game can use: time, input, sound, assets, randomness."""

import hashlib
import math
import struct
from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from functools import cached_property
from typing import Literal, TypeVar

import outcome
import trio

from reactor.assets import Assets
from reactor.audio.audio import Audio
from reactor.display.offscreen import Picture, read_picture, scaled_size
from reactor.display.sizes import checked_size
from reactor.display.window_settings import WindowSettings
from reactor.input.input import Input
from reactor.input.queue import InputQueue
from reactor.input.window import WindowInput
from reactor.randomness import ExactRandom
from reactor.running.application import Application
from reactor.running.playable import Playable
from reactor.saves.saves import Saves
from reactor.scripts.awaited import waiting_for
from reactor.scripts.owner import Owner
from reactor.scripts.script import Script, running
from reactor.scripts.signal import Signal
from reactor.time.loop import Loop
from reactor.time.run_state import RunState
from reactor.translation.translator import Translator
from reactor.vectors import Pair

T = TypeVar("T")

SLOWEST, FASTEST = 0.001, 1_000.0

current: "ContextVar[Runtime | None]" = ContextVar("runtime", default=None)


def current_runtime() -> "Runtime | None":
    """The runtime of the game whose code is running."""
    return current.get()


class Runtime:
    """The services of one run. `nodes.Game` offers them to users."""

    def __init__(self, game: Playable, application: Application, state: RunState) -> None:
        self.game, self.application = game, application
        self.settings = application.settings
        self.seed = seed = application.seed
        self.options = application.options(game.description)
        self.window = application.devices.window
        self.random = ExactRandom(f"game {seed}")
        self.cosmetic_random = ExactRandom(f"looks {seed}")
        self.loop = Loop(game.description.tick_rate, state)
        self.owner = Owner()
        """Owns what belongs to no node."""
        self.owner._loop_ = self.owner._clock_ = self.loop
        self.between_frames = Signal[None]()
        """One frame is complete, or the first instant has settled, and the next frame has yet to begin."""
        self.adapter = game.description.make_adapter(self)
        self.input_queue = InputQueue(self.loop)
        self.input = Input(
            self.input_queue,
            game.description.actions,
            self.adapter.look_at,
            game.description.size,
            application.touch_screen,
        )
        self.window_input = WindowInput(self.input_queue, self._close)
        self.saves = Saves(game.description.save_name, self.settings, self.input, application.platform.storage)
        self.assets = application.assets or Assets(game.description.folder)
        self.audio = Audio(self.loop, application.devices.outputs, self.assets, self.owner)
        self.window_settings = WindowSettings(game.description.title, game.description.fullscreen)
        self.value: object = None
        self.real_time = False
        """Once set, game time follows the wall clock on any platform, as other machines need it to."""
        self.autopilot: Script | None = None
        self.instead_of_quitting: Callable[[object], None] | None = None
        """Set by a test, which outlives the game that it plays."""
        self.restart_at: float | None = None
        """The game time that `restart` has asked for."""
        self.restarted = state is RunState.REPEATING
        """Whether this run follows an earlier one, in the same window."""
        self.recording_end = None if application.replay is None else application.replay.end.time
        """In a replay, the game time at which the recording ends."""
        self.may_pause = True
        """Set it when a pause before the next frame would do no harm, as at a change of scene."""
        self.idle: Callable[[], None] = lambda: None
        """For a debug hook that holds the loop: answer the window, and draw the present instant again."""
        self.on_speed_change: Callable[[float], None] = lambda ratio: None
        """Called with the new speed over the old."""
        self._devices = application.devices
        self._speed = 1.0
        self._is_closed = self._skipping = False
        self._parting_picture: tuple[float, Picture] | None = None

    @cached_property
    def translator(self) -> Translator:
        return Translator(self.game.description.languages, self.assets, self.application.locale)

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        if not SLOWEST <= speed <= FASTEST:
            raise ValueError(
                f"speed must be from {SLOWEST} to {FASTEST:g}, not {speed}. To stop time, pause or hit_stop."
            )
        if speed != self._speed:
            self.audio.commands.set_speed(speed)
            ratio, self._speed = speed / self._speed, float(speed)
            self.loop.real.set_scale(1 / self._speed)
            self.on_speed_change(ratio)

    @property
    def fast_forwarding(self) -> bool:
        return self.loop.fast_forwarding

    @property
    def skipping(self) -> bool:
        """While it is set, the game goes on as fast as it can, with no picture, no sound and no input from devices."""
        return self._skipping

    @skipping.setter
    def skipping(self, skipping: bool) -> None:
        self._skipping = skipping
        self.audio.commands.set_cut(skipping)

    def silence(self, silenced: bool) -> None:
        """Stop what the speaker plays while time stands still, or take that up again."""
        if (switch := self._devices.speaker) is not None:
            switch.disconnect()
            switch.connect()  # which stops every sound
            if silenced:
                switch.disconnect()
            self.audio.commands.update_listeners()

    @property
    def has_close_request(self) -> bool:
        """Whether the player has asked to close the window, and the game is to hear that in its next frame."""
        if not self.window.closing or self.window.player_insists:
            return False
        return self._takes_live_input and not self.loop.stopped and self.window_input.close_requested.has_listeners

    @property
    def asked_to_end(self) -> bool:
        """Whether a signal has come, or a request to close that the game does not answer."""
        is_closing = self.window.closing and not self.has_close_request
        return is_closing or self._is_closed or self.application.signal is not None

    @property
    def _takes_live_input(self) -> bool:
        return self.recording_end is None and not self.fast_forwarding

    def _close(self) -> None:
        """End the game for a request to close that nothing listens to, unless it is a replayed or repeated one."""
        if self._takes_live_input:
            self._is_closed = self.instead_of_quitting is None
            self.quit()

    def quit(self, value: object = None) -> None:
        """End the game once the scripts that are awake have had their turn.

        For the autopilot it waits for the end of the instant, which is where a replay, having no autopilot, stops.
        """
        if self.instead_of_quitting is not None:
            self.instead_of_quitting(value)
        elif self.autopilot is not None and running.get(None) is self.autopilot:
            self.loop.settled.connect(lambda: self._quit_now(value), owner=self.owner)
        else:
            self._quit_now(value)

    def _quit_now(self, value: object) -> None:
        if not self.loop.stopped:
            self.value = value
            self.loop.change_state(RunState.QUIT)

    def restart(self, at: float | None = None) -> None:
        """End this run as `quit` does, and start the game again with a new runtime, which fast-forwards to `at`.

        That is any game time, by default the present. The window, the GL context, the sound device, the seed, the
        options and the saves as they were first found all stay. Under `--watch` the devices' input up to `at` is
        given again, and what came after is forgotten. A replay goes on with its recording. A game on real sockets
        starts at 0.
        """
        if at is not None and not 0 <= at < math.inf:
            raise ValueError(f"a game restarts at a game time that is 0 or more, and finite, not {at}")
        self.restart_at = self.loop.now if at is None else float(at)
        self.loop.change_state(RunState.RESTART_REQUESTED)

    def keep(self, make: Callable[[ExitStack], T]) -> T:
        """Return `make(closing)`, which is called only once, however often the game restarts.

        Use it for what lasts as long as the window. `closing` is unwound at the very end, while GL is still there.
        """
        return self._devices.keep(make)

    def digest(self) -> str:
        _, generator, gauss = self.random.getstate()
        own = struct.pack(f"<2d{len(generator)}I", self.loop.now, gauss or 0.0, *generator)
        return hashlib.sha256(own + self.adapter.state()).hexdigest()[:32]

    def screenshot(self, scale: float | Literal["full"] = 1, size: Pair | None = None) -> Picture:
        own = self.game.description.size
        if size is not None:
            if scale != 1:
                raise ValueError("a screenshot takes a scale or a size, and not both")
            pixels = checked_size(size, "a screenshot's size")
        else:
            pixels = (self.window.picture_size() or own) if scale == "full" else scaled_size(own, scale)
        canvas = self._devices.picture_canvas(pixels)
        self.adapter.draw(canvas)
        return read_picture(canvas)

    def keep_parting_picture(self) -> None:
        """The last scene is about to go. If the game ends with it, this is the frame that `--screenshot` wants."""
        if self.settings.screenshot is not None:
            self._parting_picture = self.loop.now, self.screenshot()

    def last_picture(self) -> Picture:
        parting = self._parting_picture
        if self.loop.state is RunState.QUIT and parting is not None and parting[0] == self.loop.now:
            return parting[1]
        return self.screenshot()

    async def compute(self, function: Callable[[], T], seconds: float) -> T:
        """Run `function` beside the game, and hand over its result after exactly `seconds` of the caller's time."""
        if not 0 <= seconds < math.inf:
            raise ValueError(f"seconds must be 0 or more, and finite, not {seconds}")
        await trio.lowlevel.checkpoint_if_cancelled()
        results: list[outcome.Outcome[T]] = []
        job = self.application.platform.start_job(lambda: results.append(outcome.capture(function)))
        with waiting_for("a computation"):
            await trio.sleep(seconds)
        # If the job is late the whole game waits: letting other scripts run first would change their order.
        while job.is_alive():
            job.join(0.02)
            self.window.pump()
            if self.asked_to_end:
                self.loop.change_state(RunState.CUT_OFF)
                await trio.sleep_forever()
        return results[0].unwrap()
