"""A resizable, letterboxed window."""

import math
import time
from collections.abc import Callable
from typing import Any

from reactor.assets import Assets
from reactor.display.canvas import GL_ADVICE, GlCanvas, letterbox, to_picture
from reactor.display.icon import load_icon
from reactor.display.sizes import Size
from reactor.display.window_settings import WindowSettings
from reactor.errors import DisplayError
from reactor.input.pointer import Point
from reactor.platforms.clocks import DEFAULT_FPS
from reactor.platforms.protocols import Window
from reactor.running.playable import Description

try:
    import glfw
    from moderngl_window.context.glfw.window import Window as GlfwWindow

    from reactor.display.event_pump import EventPump
    from reactor.display.glfw_cursors import GlfwCursors
    from reactor.display.glfw_input import GlfwInput
    from reactor.display.glfw_placement import GlfwPlacement
    from reactor.display.keypad import editing_code
except (ImportError, OSError) as error:
    raise DisplayError(
        f"cannot load the window library ({error}). On Debian or Ubuntu: apt install libx11-6 libxcursor1 libxi6 "
        "libxinerama1 libxrandr2 libgl1. To run without a window, add --headless."
    ) from None

ROOMY = 0.8
"""The part of the desktop that a window with integer scaling may fill when it opens."""
INSISTENCE, LONGEST_GAP = 3.0, 1.0
"""A game cannot refuse requests to close that go on for `INSISTENCE` wall seconds with no gap above `LONGEST_GAP`."""


class DesktopWindow(Window):
    editing_code = staticmethod(editing_code)
    """For an overlay that has text fields."""

    def __init__(self, description: Description) -> None:
        self._size, self._whole = description.size, description.integer_scaling
        self._title = description.title
        self.hotkey: tuple[str, Callable[[], None]] | None = None
        """A key that the game never hears of, and what it does."""
        self._has_hotkey = False
        self._refresh_rate: tuple[int, bool] | None = None
        self._vsync = True
        self._size_request: tuple[Size | None, int] = None, 0
        icon: Any = () if description.icon is None else load_icon(description.icon, Assets(description.folder))
        self._window = _open(self._title, self._size, self._whole)
        self.handle = self._window._window
        if icon:  # macOS and Wayland ignore it, and show the application's
            glfw.set_window_icon(self.handle, len(icon), icon)
        self._placement, self._cursors = GlfwPlacement(self.handle), GlfwCursors(self.handle)
        self.input = GlfwInput(self.handle, self._to_picture, lambda: self.overlay is not None)
        self._first_request = self._last_request = -math.inf  # of the latest series of requests to close
        glfw.set_input_mode(self.handle, glfw.LOCK_KEY_MODS, True)
        glfw.set_window_close_callback(self.handle, self._on_close)
        glfw.set_window_pos_callback(self.handle, self._forget_refresh_rate)
        glfw.set_framebuffer_size_callback(self.handle, self._forget_refresh_rate)
        glfw.set_monitor_callback(self._forget_refresh_rate)
        self._pump = EventPump()
        self.configure(WindowSettings(self._title, description.fullscreen))

    @property
    def context(self) -> Any:
        return self._window.ctx

    def make_current(self) -> None:
        glfw.make_context_current(self.handle)

    @property
    def refresh_rate(self) -> int:
        """Asking the system takes long, so the answer is kept until the window, the monitors or the focus change."""
        if self._refresh_rate is None or self._refresh_rate[1] != self.input.focused:
            self._refresh_rate = self._placement.refresh_rate() or DEFAULT_FPS, self.input.focused
        return self._refresh_rate[0]

    @property
    def closing(self) -> bool:  # type: ignore[override]
        return bool(glfw.window_should_close(self.handle))

    @property
    def player_insists(self) -> bool:  # type: ignore[override]
        return self._last_request >= self._first_request + INSISTENCE > -math.inf

    def stay_open(self) -> None:
        """A minimised window is restored too, so that the player sees the game's question."""
        glfw.set_window_should_close(self.handle, False)
        if glfw.get_window_attrib(self.handle, glfw.ICONIFIED):
            glfw.restore_window(self.handle)

    def picture_size(self) -> tuple[int, int] | None:
        room = self._room()
        return letterbox(self._size, room, whole=self._whole)[2:] if all(room) else None

    def set_hotkey(self, key: str | None, action: Callable[[], None]) -> None:
        """Call this after `input.attach`: it wraps the callback that `attach` installs."""

        def on_key(handle: Any, code: int, scancode: int, change: int, modifiers: int) -> None:
            if self.hotkey is None or code != getattr(glfw, f"KEY_{self.hotkey[0].upper()}"):
                game_callback(handle, code, scancode, change, modifiers)
            elif change == glfw.PRESS:
                self.hotkey[1]()

        self.hotkey = None if key is None else (key, action)
        if not self._has_hotkey:
            self._has_hotkey = True
            game_callback: Any = glfw.set_key_callback(self.handle, on_key)

    def restore_cursor(self) -> None:
        """Hide or capture the cursor again, if the game wants that and an overlay has freed it."""
        self.input.set_cursor_mode(self.input.cursor_mode)

    def pump(self, meanwhile: Callable[[], bool] | None = None) -> None:
        self._pump.pump(meanwhile)

    def reshape(self, description: Description) -> None:
        """A picture of a new size is shown at the same scale as the last."""
        if (size := description.size) != self._size and not self._placement.fullscreen:
            scale = min(side / old for side, old in zip(glfw.get_window_size(self.handle), self._size, strict=True))
            glfw.set_window_size(self.handle, *(max(1, round(side * scale)) for side in size))
        self._size, self._whole = size, description.integer_scaling

    def desktop_size(self) -> Size:
        return self._placement.desktop_size()

    def configure(self, settings: WindowSettings) -> None:
        if settings.title != self._title:
            self._title = settings.title
            glfw.set_window_title(self.handle, settings.title)
        if (request := (settings.size, settings.size_requests)) != self._size_request:
            self._size_request = request
            self._placement.resize(settings.size, 0 if self.overlay is None else self.overlay.margin)
        if (settings.fullscreen, settings.vsync) != (self._placement.fullscreen, self._vsync):
            self._placement.set_fullscreen(settings.fullscreen)
            self._vsync = settings.vsync
            glfw.swap_interval(int(self._vsync))  # which some systems forget as the window changes its monitor
        self._cursors.show(settings.loaded_cursor)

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
        self._pump.close()
        self.context.release()
        glfw.terminate()

    def _forget_refresh_rate(self, *_: object) -> None:
        self._refresh_rate = None

    def _on_close(self, _: object) -> None:
        now = time.monotonic()
        if now > self._last_request + LONGEST_GAP and not self.player_insists:
            self._first_request = now
        self._last_request = now

    def _room(self) -> tuple[int, int]:
        """The size of the framebuffer, less the overlay's margin."""
        width, height = glfw.get_framebuffer_size(self.handle)
        return max(min(width, 1), width - (0 if self.overlay is None else self.overlay.margin)), height

    def _to_picture(self, point: Point) -> Point | None:
        window, pixels = glfw.get_window_size(self.handle), glfw.get_framebuffer_size(self.handle)
        if not all(window) or not all(pixels):
            return None
        room = self._room()
        return to_picture(point, self._size, (window[0] * room[0] / pixels[0], window[1]), room, whole=self._whole)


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
