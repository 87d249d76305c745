"""The platform with no window, input devices, sound or saves, which runs as fast as it can."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

from reactor.display.offscreen import create_context, has_inherited_gl
from reactor.platforms.clocks import SteadyClock
from reactor.platforms.jobs import start_job
from reactor.platforms.protocols import Platform, Window
from reactor.running.playable import Description

if TYPE_CHECKING:
    import moderngl


class HeadlessWindow(Window):
    """Shows nothing, and makes a GL context only when a picture is taken."""

    _context: "moderngl.Context | None" = None

    @property
    def context(self) -> "moderngl.Context":
        if self._context is None or has_inherited_gl():
            self._context = create_context()
        return self._context

    def make_current(self) -> None:
        if self._context is not None:
            self._context.__enter__()  # type: ignore[no-untyped-call]

    def close(self) -> None:
        if self._context is not None:
            self._context.release()


def open_headless(description: Description, closing: ExitStack) -> Platform:
    window = HeadlessWindow()
    closing.callback(window.close)
    return Platform(window=window, storage=lambda _: None, start_job=start_job, frame_clock=SteadyClock)
