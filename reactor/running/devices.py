"""What an application does with its platform's devices. They stay open when the game restarts."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar, cast

from reactor.audio.output.switch import OutputSwitch
from reactor.display.canvas import GlCanvas
from reactor.display.offscreen import offscreen_canvas
from reactor.input.events import ExternalEvent
from reactor.platforms.protocols import InputDevice, Platform
from reactor.running.playable import Description
from reactor.running.settings import Settings

T = TypeVar("T")


class Devices:
    def __init__(self, platform: Platform, description: Description, settings: Settings, closing: ExitStack) -> None:
        self.window = platform.window
        self.inputs: Sequence[InputDevice] = platform.input_devices if settings.replay is None else ()
        self.speaker = None if platform.sound_device is None else OutputSwitch(platform.sound_device)
        self.outputs = [] if self.speaker is None else [self.speaker]
        self._starting_sound_device = platform.sound_device
        self._canvas: GlCanvas | None = None
        self._kept: dict[object, Any] = {}
        self._canvas_closing = closing.enter_context(ExitStack())
        self._kept_closing = closing.enter_context(ExitStack())
        closing.callback(self.window.make_current)  # for those two, which free GL objects
        if settings.screenshot is not None:
            self.picture_canvas(description.size)  # find out now, rather than after the run, that there is no GL
        if settings.wav is not None:
            from reactor.audio.output.wav import WavFile

            wav = WavFile(settings.wav)
            closing.callback(wav.close)
            self.outputs.append(OutputSwitch(wav))

    def reshape(self, description: Description) -> None:
        """Suit a game whose new code may ask for another size."""
        self.window.reshape(description)

    def poll(self, now: float) -> list[ExternalEvent]:
        """The input of all devices from the last call to the window's latest `pump`, at game time `now`."""
        events: list[ExternalEvent] = []
        for device in self.inputs:
            events += device.poll(now)
        return events

    def wait_for_sound(self) -> None:
        """Only the first call waits."""
        if self._starting_sound_device is not None:
            self._starting_sound_device.wait()
            self._starting_sound_device = None

    def keep(self, make: Callable[[ExitStack], T]) -> T:
        if make not in self._kept:
            self._kept[make] = make(self._kept_closing)
        return cast(T, self._kept[make])

    def release_picture_canvas(self) -> None:
        """The window's GL context has been lost, and the canvas for screenshots with it."""
        self.window.context.screen.use()
        self._canvas_closing.close()
        self._canvas = None

    def picture_canvas(self, size: tuple[int, int]) -> GlCanvas:
        """Where a screenshot is drawn. The latest is kept, for the next of its size."""
        context = self.window.context
        if self._canvas is None or self._canvas.viewport[2:] != size:
            with ExitStack() as closing:
                self._canvas = closing.enter_context(offscreen_canvas(context, size))
                self._canvas.framebuffer.use()  # moderngl goes back to the last one used, which the old one must not be
                self._canvas_closing.close()
                self._canvas_closing.push(closing.pop_all())
        return self._canvas
