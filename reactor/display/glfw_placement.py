"""The size and the place of a glfw window, and whether it fills a screen."""

from typing import Any

import glfw

from reactor.display.canvas import Rectangle
from reactor.display.sizes import PLAIN_DESKTOP, Size, shrunk_to_fit


class GlfwPlacement:
    """Sizes are in the screen's pixels. glfw's own units are larger than those on a Retina screen."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._windowed: Rectangle | None = None  # where the window was, while it fills a screen
        self._first_size: Size = glfw.get_framebuffer_size(handle)

    @property
    def fullscreen(self) -> bool:
        return self._windowed is not None

    def set_fullscreen(self, fullscreen: bool) -> None:
        if fullscreen and self._windowed is None:
            place = self._place()
            if mode := _mode_of(monitor := _monitor_under(place)):
                self._windowed = place
                glfw.set_window_monitor(self._handle, monitor, 0, 0, mode.size[0], mode.size[1], mode.refresh_rate)
        elif not fullscreen and self._windowed is not None:
            glfw.set_window_monitor(self._handle, None, *self._windowed, glfw.DONT_CARE)  # type: ignore[arg-type]
            self._windowed = None

    def desktop_size(self) -> Size:
        """The room for a window on its monitor, without the desktop's bars and the window's own frame."""
        *_, width, height = self._room()
        density = self._density()
        return int(width * density), int(height * density)

    def refresh_rate(self) -> int:
        """That of the window's monitor, or 0. Wayland does not say where a window is, so there it is the highest."""
        is_wayland = glfw.get_platform() == glfw.PLATFORM_WAYLAND
        monitors = glfw.get_monitors() if is_wayland else [_monitor_under(self._place())]
        return max((int(mode.refresh_rate) for monitor in monitors if (mode := _mode_of(monitor))), default=0)

    def resize(self, size: Size | None, margin: int) -> None:
        """Take a size, or the first one, with `margin` more on the right. Shrink and move to stay on the monitor.

        A window that fills a screen gets the size when it stops doing so.
        """
        if self._windowed is None and glfw.get_window_attrib(self._handle, glfw.MAXIMIZED):
            glfw.restore_window(self._handle)
        (left, top, most_width, most_height), density = self._room(), self._density()
        width, height = size or self._first_size
        wanted = max(1, round((width + margin) / density)), max(1, round(height / density))
        width, height = shrunk_to_fit(wanted, (most_width, most_height))
        x, y, *_ = self._place()
        x, y = max(left, min(x, left + most_width - width)), max(top, min(y, top + most_height - height))
        if self._windowed is not None:
            self._windowed = x, y, width, height
            return
        glfw.set_window_size(self._handle, width, height)
        if glfw.get_platform() != glfw.PLATFORM_WAYLAND:  # where a window may not place itself
            glfw.set_window_pos(self._handle, x, y)

    def _place(self) -> Rectangle:
        return self._windowed or (*glfw.get_window_pos(self._handle), *glfw.get_window_size(self._handle))

    def _room(self) -> Rectangle:
        monitor = _monitor_under(self._place())
        x, y, width, height = glfw.get_monitor_workarea(monitor) if monitor else (0, 0, 0, 0)
        left, top, right, bottom = glfw.get_window_frame_size(self._handle)
        width, height = width - left - right, height - top - bottom
        return (x + left, y + top, width, height) if width > 0 < height else (0, 0, *PLAIN_DESKTOP)

    def _density(self) -> float:
        pixels, units = glfw.get_framebuffer_size(self._handle)[0], glfw.get_window_size(self._handle)[0]
        return float(pixels / units) if pixels and units else 1.0


def _mode_of(monitor: Any) -> Any:
    """None for no monitor, or for one that has been unplugged since glfw last looked."""
    try:
        return glfw.get_video_mode(monitor) if monitor else None
    except ValueError:  # the wrapper has followed a null pointer
        return None


def _monitor_under(place: Rectangle) -> Any:
    """The monitor that has the middle of a window, or else the main one."""
    x, y = place[0] + place[2] / 2, place[1] + place[3] / 2
    for monitor in glfw.get_monitors():
        (left, top), mode = glfw.get_monitor_pos(monitor), _mode_of(monitor)
        if mode and left <= x < left + mode.size[0] and top <= y < top + mode.size[1]:
            return monitor
    return glfw.get_primary_monitor()
