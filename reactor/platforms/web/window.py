"""The page's canvas as a window."""

import logging
from collections.abc import Callable
from typing import Any

import moderngl

from reactor.display.canvas import GlCanvas, letterbox, to_picture
from reactor.display.cursor import CursorImage
from reactor.display.sizes import Size
from reactor.display.window_settings import WindowSettings
from reactor.input.pointer import Point
from reactor.platforms.protocols import Window
from reactor.platforms.web.input import WebInput
from reactor.platforms.web.keys import KEY_NAMES
from reactor.running.playable import Description

log = logging.getLogger("reactor")

_CSS_CURSORS = {
    "arrow": "default",
    "ibeam": "text",
    "crosshair": "crosshair",
    "hand": "pointer",
    "resize_ew": "ew-resize",
    "resize_ns": "ns-resize",
    "resize_nwse": "nwse-resize",
    "resize_nesw": "nesw-resize",
    "resize_all": "move",
    "not_allowed": "not-allowed",
}


class _Loader:
    """What moderngl asks of a context: the address of each GL function."""

    def __init__(self, graphics: Any) -> None:
        self.load_opengl_function = graphics.addressOf

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        pass

    def release(self) -> None:
        pass


class WebWindow(Window):
    """The page gives the canvas its size, so the settings `size` and `vsync` have no effect."""

    def __init__(self, page: Any, description: Description) -> None:
        self._display = page.display
        self._shown = WindowSettings("")
        self.input = WebInput(page.input, self._to_picture)
        self._page_input = page.input
        moderngl.init_context(_Loader(page.graphics))
        self._context = moderngl.get_context()
        self.reshape(description)

    @property
    def context(self) -> moderngl.Context:
        return self._context

    def reshape(self, description: Description) -> None:
        self._size, self._whole = description.size, description.integer_scaling
        bound = {control for controls in description.actions.values() for control in controls}
        self._page_input.claim(" ".join(code for code, key in KEY_NAMES.items() if key in bound))

    def picture_size(self) -> Size:
        return letterbox(self._size, self._pixels(), whole=self._whole)[2:]

    def desktop_size(self) -> Size:
        return self._display.screenWidth, self._display.screenHeight

    def configure(self, settings: WindowSettings) -> None:
        shown = self._shown
        if settings.title != shown.title:
            shown.title = settings.title
            self._display.setTitle(settings.title)
        if settings.fullscreen != shown.fullscreen:
            shown.fullscreen = settings.fullscreen
            self._display.setFullscreen(settings.fullscreen)
        if (cursor := settings.loaded_cursor) != shown.loaded_cursor:
            shown.loaded_cursor = cursor
            if isinstance(cursor, CursorImage):
                self._display.setCursorImage(cursor.pixels, *cursor.size, *cursor.hotspot)
            else:
                self._display.setCursor(_CSS_CURSORS[cursor])

    def show(self, draw: Callable[[GlCanvas], None]) -> None:
        """The browser has cleared the bars, and presents the frame once the step returns."""
        screen = self._context.screen
        screen.use()
        draw(GlCanvas(self._context, screen, letterbox(self._size, self._pixels(), whole=self._whole)))

    def set_hotkey(self, key: str | None, action: Callable[[], None]) -> None:
        """The only hotkey is the inspector's."""
        message = "the inspector does not work in a browser: run the game from its source on the desktop"
        self.input.hotkey = None if key is None else (key, lambda: log.warning(message))

    def _pixels(self) -> Size:
        return self._display.width, self._display.height

    def _to_picture(self, across: float, down: float) -> Point:
        """The page gives a point as shares of the canvas's width and height."""
        return to_picture((across, down), self._size, (1, 1), self._pixels(), whole=self._whole)
