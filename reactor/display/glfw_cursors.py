"""The cursor of a glfw window."""

from typing import Any

import glfw
from PIL import Image

from reactor.display.cursor import CursorImage


class GlfwCursors:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._shown: CursorImage | str = "arrow"
        self._cursor: Any = None

    def show(self, cursor: CursorImage | str) -> None:
        if cursor != self._shown:
            self._shown, old, self._cursor = cursor, self._cursor, _create(cursor)
            glfw.set_cursor(self._handle, self._cursor)
            if old is not None:
                glfw.destroy_cursor(old)


def _create(cursor: CursorImage | str) -> Any:
    """None is the arrow, which also stands in for a standard cursor that the desktop's theme lacks."""
    if isinstance(cursor, CursorImage):
        image: Any = Image.frombytes("RGBA", cursor.size, cursor.pixels)  # which glfw takes, whatever its stub says
        return glfw.create_cursor(image, *cursor.hotspot) or None
    return None if cursor == "arrow" else glfw.create_standard_cursor(getattr(glfw, f"{cursor.upper()}_CURSOR")) or None
