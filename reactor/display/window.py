"""A resizable, letterboxed window."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from reactor.display.canvas import GL_ADVICE, GlCanvas, Rectangle, letterbox, to_picture
from reactor.errors import DisplayError
from reactor.input.events import ExternalEvent
from reactor.input.input import Input
from reactor.input.pointer import Point

try:
    import glfw
    from moderngl_window.context.glfw.window import Window as GlfwWindow

    from reactor.display.glfw_input import GlfwInput
    from reactor.display.keypad import editing_code
except (ImportError, OSError) as error:
    raise DisplayError(
        f"cannot load the window library ({error}). On Debian or Ubuntu: apt install libx11-6 libxcursor1 libxi6 "
        "libxinerama1 libxrandr2 libgl1. To run without a window, add --headless."
    ) from None

if TYPE_CHECKING:
    from reactor.running.runtime import Runtime

ROOMY = 0.8
"""The part of the desktop that a window with integer scaling may fill when it opens."""
INSISTENCE, LONGEST_GAP = 3.0, 1.0
"""Requests to close that go on for the first many wall seconds, with no gap above the second, cannot be refused."""


class WindowOverlay(Protocol):
    """A tool that shares the window with the game."""

    margin: int
    """The pixels on the right that it keeps for itself."""

    def follow(self, runtime: "Runtime", /) -> None:
        """The game has started again."""

    def draw(self, draw_game: Callable[[], None], picture: Rectangle, /) -> None: ...


class Window:
    editing_code = staticmethod(editing_code)
    """For an overlay that has text fields."""

    def __init__(self, title: str, size: tuple[int, int], *, integer_scaling: bool, fullscreen: bool) -> None:
        self._size = size
        self._whole = integer_scaling
        self._title = title
        self.overlay: WindowOverlay | None = None
        self.hotkey: tuple[str, Callable[[], None]] | None = None
        """A key that the game never hears of, and what it does."""
        self._has_hotkey = False
        self._input: GlfwInput | None = None
        self._windowed: Rectangle | None = None  # where it was, while it fills a screen
        self._window = _open(title, size, integer_scaling)
        self.handle = self._window._window
        self.context = self._window.ctx
        self._first_request = self._last_request = -math.inf  # of the latest series of requests to close
        glfw.set_input_mode(self.handle, glfw.LOCK_KEY_MODS, True)
        glfw.set_window_close_callback(self.handle, self._on_close)
        self.dress(title, fullscreen)

    @property
    def refresh_rate(self) -> int:
        monitor = glfw.get_primary_monitor()
        return (glfw.get_video_mode(monitor).refresh_rate if monitor else 0) or 60

    @property
    def closing(self) -> bool:
        return bool(glfw.window_should_close(self.handle))

    @property
    def player_insists(self) -> bool:
        """Whether the player has kept asking to close it."""
        return self._last_request >= self._first_request + INSISTENCE > -math.inf

    def stay_open(self) -> None:
        """Leave a request to close for the game to answer, and show the window, where its question will be."""
        glfw.set_window_should_close(self.handle, False)
        if glfw.get_window_attrib(self.handle, glfw.ICONIFIED):
            glfw.restore_window(self.handle)

    @property
    def picture_size(self) -> tuple[int, int]:
        """In the framebuffer's pixels, without the bars."""
        room = self._room()
        return letterbox(self._size, room, whole=self._whole)[2:] if all(room) else self._size

    def set_hotkey(self, key: str | None, action: Callable[[], None]) -> None:
        """It comes after `serve`, whose callback it stands before."""

        def on_key(handle: Any, code: int, scancode: int, change: int, modifiers: int) -> None:
            if self.hotkey is None or code != getattr(glfw, f"KEY_{self.hotkey[0].upper()}"):
                games(handle, code, scancode, change, modifiers)
            elif change == glfw.PRESS:
                self.hotkey[1]()

        self.hotkey = None if key is None else (key, action)
        if not self._has_hotkey:
            self._has_hotkey = True
            games: Any = glfw.set_key_callback(self.handle, on_key)

    def restore_cursor(self) -> None:
        """Hide or capture it again, if the game wants that and an overlay has freed it."""
        if self._input is not None:
            self._input._set_mode(self._input._mode)

    def pump(self) -> None:
        """Answer the window system, and keep the input for `poll`."""
        glfw.poll_events()

    def serve(self, game_input: Input) -> dict[str, str]:
        """Read the devices and lend the clipboard from now on. Return the keyboard's layout."""
        if self._input is None:
            self._input = GlfwInput(self.handle, game_input, self._to_picture)
        else:
            self._input.serve(game_input)
        game_input.clipboard._holder = self._input
        return self._input.layout

    def resume(self, history: list[ExternalEvent], layout: dict[str, str]) -> None:
        """Have the next `poll` bring a game that has had `history` into line with the devices as they are now."""
        self.pump()
        if self._input is not None:
            self._input.resume(history, layout)

    def reshape(self, size: tuple[int, int], *, integer_scaling: bool) -> None:
        """Show a picture of this size from now on, at the same scale as the last."""
        if size != self._size and self._windowed is None:
            scale = min(side / old for side, old in zip(glfw.get_window_size(self.handle), self._size, strict=True))
            glfw.set_window_size(self.handle, *(max(1, round(side * scale)) for side in size))
        self._size, self._whole = size, integer_scaling

    def poll(self, now: float) -> list[ExternalEvent]:
        """The input since the last call, stamped with `now`."""
        self.pump()
        return [] if self._input is None else self._input.poll(now)

    def dress(self, title: str, fullscreen: bool) -> None:
        """Take this title, and fill the screen or stop doing so."""
        if title != self._title:
            self._title = title
            glfw.set_window_title(self.handle, title)
        if fullscreen and self._windowed is None:
            place = (*glfw.get_window_pos(self.handle), *glfw.get_window_size(self.handle))
            if monitor := _monitor_under(place):
                self._windowed, mode = place, glfw.get_video_mode(monitor)
                glfw.set_window_monitor(self.handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
                glfw.swap_interval(1)  # which some systems forget here
        elif not fullscreen and self._windowed is not None:
            glfw.set_window_monitor(self.handle, None, *self._windowed, glfw.DONT_CARE)  # type: ignore[arg-type]
            glfw.swap_interval(1)
            self._windowed = None

    def show(self, draw: Callable[[GlCanvas], None]) -> None:
        pixels = glfw.get_framebuffer_size(self.handle)  # moderngl's own idea of it goes stale
        if not all(pixels):  # minimised
            return
        screen = self.context.screen
        viewport = letterbox(self._size, self._room(), whole=self._whole)
        screen.use()
        if viewport[2:] != pixels:
            screen.clear(0, 0, 0, 1, viewport=(0, 0, *pixels))
        canvas = GlCanvas(self.context, screen, viewport)
        if self.overlay is None:
            draw(canvas)
        else:
            self.overlay.draw(lambda: draw(canvas), viewport)
        glfw.swap_buffers(self.handle)

    def close(self) -> None:
        self.context.release()
        glfw.terminate()

    def _on_close(self, _: object) -> None:
        now = time.monotonic()
        if now > self._last_request + LONGEST_GAP and not self.player_insists:
            self._first_request = now
        self._last_request = now

    def _room(self) -> tuple[int, int]:
        """The framebuffer's pixels that are the game's."""
        width, height = glfw.get_framebuffer_size(self.handle)
        return max(min(width, 1), width - (0 if self.overlay is None else self.overlay.margin)), height

    def _to_picture(self, point: Point) -> Point | None:
        window, pixels = glfw.get_window_size(self.handle), glfw.get_framebuffer_size(self.handle)
        if not all(window) or not all(pixels):
            return None
        room = self._room()
        return to_picture(point, self._size, (window[0] * room[0] / pixels[0], window[1]), room, whole=self._whole)


def _monitor_under(place: Rectangle) -> Any:
    """The one that has the middle of a window, or else the main one."""
    x, y = place[0] + place[2] / 2, place[1] + place[3] / 2
    for monitor in glfw.get_monitors():
        (left, top), (width, height) = glfw.get_monitor_pos(monitor), glfw.get_video_mode(monitor).size
        if left <= x < left + width and top <= y < top + height:
            return monitor
    return glfw.get_primary_monitor()


def _open(title: str, size: tuple[int, int], enlarge: bool) -> Any:
    complaints: list[str] = []

    def complain(_: int, message: Any) -> None:
        complaints[:] = complaints or [message.decode(errors="replace")]

    glfw.set_error_callback(complain)
    if not glfw.init():
        raise DisplayError(
            f"cannot open a window, because there is no display ({''.join(complaints)}). "
            "Run the game on a desktop, or add --headless."
        )
    complaints.clear()
    if monitor := glfw.get_primary_monitor():
        *_, width, height = glfw.get_monitor_workarea(monitor)
        if glfw.get_platform() in (glfw.PLATFORM_WIN32, glfw.PLATFORM_X11):  # where glfw will scale the size up
            scale = max(1, *glfw.get_monitor_content_scale(monitor))
            width, height = int(width / scale), int(height / scale)
        if 0 < width < size[0] or 0 < height < size[1]:
            size = letterbox(size, (int(width * 0.95), int(height * 0.95)))[2:]
        elif enlarge:
            times = max(1, int(ROOMY * min(width / size[0], height / size[1])))
            size = size[0] * times, size[1] * times
    try:
        window = GlfwWindow(title=title, size=size, gl_version=(3, 3), resizable=True, vsync=True)
    except Exception as error:  # neither the wrapper nor glcontext raises anything more specific
        glfw.terminate()
        raise DisplayError(
            f"a window needs OpenGL 3.3, which is not available ({''.join(complaints) or error}). "
            f"{GL_ADVICE}, or add --headless."
        ) from None
    window.exit_key = window.fullscreen_key = None
    return window
