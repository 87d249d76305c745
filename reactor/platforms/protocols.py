"""The parts of a platform. A run knows its window, devices, storage, threads and frame rate only through these."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from reactor.audio.commands import AudioOutput
from reactor.display.canvas import GlCanvas, Rectangle
from reactor.display.sizes import PLAIN_DESKTOP, Size
from reactor.display.window_settings import WindowSettings
from reactor.input.events import ExternalEvent
from reactor.input.input import Input
from reactor.running.playable import Description

if TYPE_CHECKING:
    import moderngl

    from reactor.running.runtime import Runtime


class WindowOverlay(Protocol):
    """A tool, such as the inspector, that shares the window with the game."""

    margin: int
    """The pixels on the right that the overlay keeps for itself."""

    def follow(self, runtime: "Runtime", /) -> None:
        """The game has started again."""

    def draw(self, draw_game: Callable[[], None], picture: Rectangle, /) -> None: ...


class Window:
    """Where frames are shown. A platform's window gives a GL context, and overrides whatever else it can do."""

    overlay: WindowOverlay | None = None
    closing = False
    """Whether the player has asked to close the window."""
    player_insists = False
    """Whether the player has kept asking, so that the game may no longer refuse."""

    @property
    def context(self) -> "moderngl.Context":
        raise NotImplementedError

    def make_current(self) -> None:
        """Send GL calls to this window's context. Several runs may take turns in one thread."""

    def reshape(self, description: Description) -> None:
        """Suit a game that has started again, perhaps with another size."""

    def picture_size(self) -> tuple[int, int] | None:
        """The pixels with which the game's picture is shown, without the bars, or None if it is not shown."""
        return None

    def pump(self, meanwhile: Callable[[], bool] | None = None) -> None:
        """Answer the window system. Input devices keep what arrives for their next `poll`.

        While that system keeps the thread, as for a drag of the window, `meanwhile` is called again and again until
        it returns False.
        """

    def desktop_size(self) -> Size:
        """The most pixels that the window can have without filling the screen."""
        return PLAIN_DESKTOP

    def configure(self, settings: WindowSettings) -> None:
        """Follow what has changed in the settings. It is called before each frame is shown."""

    def show(self, draw: Callable[[GlCanvas], None]) -> None:
        """Have `draw` draw a frame, and present it."""

    def stay_open(self) -> None:
        """Clear `closing`, because the game is going to answer the request."""

    def set_hotkey(self, key: str | None, action: Callable[[], None]) -> None:
        """Call `action` when `key` is pressed, and keep that key from the game."""


class InputDevice(Protocol):
    """A source of input events. The docstring of `reactor.input` says how to add one."""

    def attach(self, game_input: Input, /) -> None:
        """A run is beginning. A replay takes all input from its recording, and never uses a device."""

    def poll(self, now: float, /) -> Sequence[ExternalEvent]:
        """Return the events since the last frame, each with the game time `now`."""

    def resume(self, history: list[ExternalEvent], /) -> None:
        """The game has restarted and has had `history`. The next `poll` has to bring it into line with the device."""


class SoundDevice(AudioOutput, Protocol):
    def wait(self) -> None:
        """Wait until the device is ready or known to be missing, so that the first sound is heard from its start."""


class Storage(Protocol):
    def __call__(self, save_name: str, /) -> Path | None:
        """Return the folder for the player's own saves of a game, or None if they are not to be kept."""


class Job(Protocol):
    """Work for `game.compute`, such as a thread. A platform with no threads does the work in `join`."""

    def join(self, timeout: float, /) -> None: ...

    def is_alive(self) -> bool: ...


class FrameClock(Protocol):
    def wait(self) -> None:
        """Block until the next frame is due. A host that steps the run itself, as a browser does, never calls this."""

    def next_time(self, now: float, speed: float, /) -> float:
        """Return the game time of the frame that is about to be played."""

    def is_overdue(self) -> bool:
        """Whether the frame's ticks have taken so long that it should be drawn now, short of its time."""

    def end_rules(self, seconds_short: float, /) -> None:
        """The frame's ticks are over, and have left out so many seconds of the wall clock."""


@dataclass(frozen=True, kw_only=True)
class Platform:
    window: Window
    input_devices: Sequence[InputDevice] = ()
    sound_device: SoundDevice | None = None
    storage: Storage
    system_language: Callable[[], str | None] = lambda: None
    touch_screen: bool = False
    """Whether the player's main way of pointing is a finger, as on a phone. Fingers come from a `TouchDevice`."""
    start_job: Callable[[Callable[[], None]], Job]
    frame_clock: Callable[[float | None], FrameClock]
    """Makes a clock for the value of `--fps`."""


OpenPlatform = Callable[[Description, ExitStack], Platform]
"""Opens a platform for a game, and puts what has to be closed on the stack."""
