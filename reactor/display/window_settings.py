"""What a game has asked of its window."""

from dataclasses import dataclass

from reactor.assets import AssetPath
from reactor.display.cursor import Cursor, CursorImage
from reactor.display.sizes import Size


@dataclass
class WindowSettings:
    """A window follows these and never changes them, so they read the same on every platform and in a replay."""

    title: str
    fullscreen: bool = False
    size: Size | None = None
    """In the screen's pixels. None is the size with which the window opened."""
    size_requests: int = 0
    """How often the game has set `size`. Asking for the same again undoes the player's own resizing."""
    vsync: bool = True
    cursor: Cursor | AssetPath = "arrow"
    """As the game gave it."""
    loaded_cursor: CursorImage | str = "arrow"
