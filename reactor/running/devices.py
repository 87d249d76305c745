"""The window, GL context, speaker and sound file of one run."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

from reactor.audio.clip import RATE
from reactor.audio.mixer import Sink
from reactor.audio.speaker import Speaker
from reactor.display.offscreen import create_context
from reactor.running.playable import Playable
from reactor.running.settings import Settings

if TYPE_CHECKING:
    import moderngl

    from reactor.display.window import Window


class Devices:
    """Opens what the settings ask for, and imports no more than that. `closing` closes it all."""

    def __init__(self, game: Playable, settings: Settings, closing: ExitStack) -> None:
        self.window: Window | None = None
        self.speaker: Speaker | None = None
        self.sinks: list[Sink] = []
        self._context: moderngl.Context | None = None
        self._closing = closing
        if not settings.headless:
            from reactor.display import window

            self.window = window.Window(game.description.title, game.description.size, game._to_world)
            closing.callback(self.window.close)
            self._context = self.window.context
            self.speaker = Speaker()
            closing.callback(self.speaker.close)
            self.sinks.append(self.speaker)
        if settings.screenshot is not None:
            self.context()  # find out now, rather than after the run, that there is no GL
        if settings.wav is not None:
            import soundfile

            self.sinks.append(closing.enter_context(soundfile.SoundFile(settings.wav, "w", RATE, 2, "PCM_16")))

    def context(self) -> "moderngl.Context":
        if self._context is None:
            self._context = create_context()
            self._closing.callback(self._context.release)
        return self._context
