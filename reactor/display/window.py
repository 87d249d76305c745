"""A resizable, letterboxed window, and the input that it receives."""

from collections.abc import Callable
from typing import Any

from reactor.display.canvas import GL_ADVICE, Canvas, letterbox, to_picture
from reactor.errors import DisplayError
from reactor.input.controls import KEYS, MOUSE_BUTTONS
from reactor.input.events import InputEvent, PointerMove, Press, Release, Scroll

try:
    import glfw
    from moderngl_window.context.glfw.window import Window as GlfwWindow
except (ImportError, OSError) as error:
    raise DisplayError(
        f"cannot load the window library ({error}). On Debian or Ubuntu: apt install libx11-6 libxcursor1 libxi6 "
        "libxinerama1 libxrandr2 libgl1. To run without a window, add --headless."
    ) from None

Point = tuple[float, float]

_KEY_NAMES = {getattr(glfw, f"KEY_{name.upper()}"): name for name in KEYS}


class Window:
    def __init__(self, title: str, size: tuple[int, int], to_world: Callable[[Point], Point]) -> None:
        self._size = size
        self._to_world = to_world
        self._events: list[Callable[[float], InputEvent]] = []  # each waits for its game time
        self._held: dict[str, None] = {}
        self._pointer: tuple[Point, Point, bool] | None = None
        self._window = _open(title, size)
        self._handle = self._window._window
        self.context = self._window.ctx
        glfw.set_key_callback(self._handle, self._on_key)
        glfw.set_mouse_button_callback(self._handle, self._on_button)
        glfw.set_cursor_pos_callback(self._handle, self._on_move)
        glfw.set_cursor_enter_callback(self._handle, self._on_enter)
        glfw.set_scroll_callback(self._handle, self._on_scroll)
        glfw.set_window_focus_callback(self._handle, self._on_focus)

    @property
    def refresh_rate(self) -> int:
        monitor = glfw.get_primary_monitor()
        return (glfw.get_video_mode(monitor).refresh_rate if monitor else 0) or 60

    @property
    def closing(self) -> bool:
        return bool(glfw.window_should_close(self._handle))

    def pump(self) -> None:
        """Answer the window system, and keep the input for `poll`."""
        glfw.poll_events()

    def poll(self, now: float) -> list[InputEvent]:
        """The input since the last call, stamped with `now`."""
        self.pump()
        if self._pointer is not None:
            self._point(self._pointer[0], self._pointer[2])  # the camera may have moved
        events = [stamp(now) for stamp in self._events]
        self._events.clear()
        # Of several moves in a row only the last matters: they all get the same time.
        return [
            event
            for event, following in zip(events, [*events[1:], None], strict=False)
            if not (isinstance(event, PointerMove) and isinstance(following, PointerMove))
        ]

    def show(self, draw: Callable[[Canvas], None]) -> None:
        pixels = glfw.get_framebuffer_size(self._handle)  # moderngl's own idea of it goes stale
        if not all(pixels):  # minimised
            return
        screen = self.context.screen
        viewport = letterbox(self._size, pixels)
        screen.use()
        if viewport[2:] != pixels:
            screen.clear(0, 0, 0, 1, viewport=(0, 0, *pixels))
        draw(Canvas(self.context, screen, viewport))
        glfw.swap_buffers(self._handle)

    def close(self) -> None:
        self.context.release()
        glfw.terminate()

    def _switch(self, control: str, down: bool) -> None:
        if down:
            self._held[control] = None
            self._events.append(lambda now: Press(now, control))
        elif control in self._held:
            del self._held[control]
            self._events.append(lambda now: Release(now, control))

    def _point(self, screen: Point, inside: bool) -> None:
        pointer = (screen, self._to_world(screen), inside)
        if pointer != self._pointer:
            self._pointer = pointer
            self._events.append(lambda now: PointerMove(now, *pointer))

    def _on_key(self, _: object, key: int, scancode: int, action: int, modifiers: int) -> None:
        if key in _KEY_NAMES and action != glfw.REPEAT:
            self._switch(_KEY_NAMES[key], action == glfw.PRESS)

    def _on_button(self, _: object, button: int, action: int, modifiers: int) -> None:
        if self._pointer is None:  # the window opened under a mouse that has not moved since
            self._on_move(None, *glfw.get_cursor_pos(self._handle))
        if button < len(MOUSE_BUTTONS):
            self._switch(MOUSE_BUTTONS[button], action == glfw.PRESS)

    def _on_move(self, _: object, x: float, y: float) -> None:
        window, pixels = glfw.get_window_size(self._handle), glfw.get_framebuffer_size(self._handle)
        if all(window) and all(pixels):
            self._point(to_picture((x, y), self._size, window, pixels), 0 <= x < window[0] and 0 <= y < window[1])

    def _on_enter(self, _: object, entered: int) -> None:
        if self._pointer is not None and not entered:
            self._point(self._pointer[0], False)

    def _on_scroll(self, _: object, x: float, y: float) -> None:
        self._events.append(lambda now: Scroll(now, (x, y)))

    def _on_focus(self, _: object, focused: int) -> None:
        if not focused:  # their releases will go to another window
            for control in tuple(self._held):
                self._switch(control, False)


def _open(title: str, size: tuple[int, int]) -> Any:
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
        if 0 < width < size[0] or 0 < height < size[1]:
            size = letterbox(size, (int(width * 0.95), int(height * 0.95)))[2:]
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
