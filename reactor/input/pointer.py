"""The mouse's position and wheel."""

from collections.abc import Callable

from reactor.input.events import PointerMove, Scroll
from reactor.input.queue import InputQueue
from reactor.scripts.signal import Signal
from reactor.vectors import Pair, Vector, pair


class Pointer:
    """Where the mouse points. Its buttons are keys: `input.key("mouse.left")`."""

    moved = Signal[Vector](transient=True)
    """Its new `position`. Also emitted when the camera moves the world under it."""
    scrolled = Signal[Vector](transient=True)
    """Notches of the wheel: y is positive away from the player."""

    def __init__(self, queue: InputQueue, to_world: Callable[[tuple[float, float]], tuple[float, float]]) -> None:
        self._queue = queue
        self._to_world = to_world
        self._last = PointerMove(0.0, (0.0, 0.0), (0.0, 0.0), inside=False)

    @property
    def position(self) -> Vector:
        """In the game's picture, whatever the size of the window."""
        return Vector(*self._last.screen)

    @property
    def world(self) -> Vector:
        """Through the camera of the scene in front."""
        return Vector(*self._last.world)

    @property
    def inside(self) -> bool:
        """Whether it is over the window. False until it first moves."""
        return self._last.inside

    def move(self, to: Pair, *, world: Pair | None = None, at: float | None = None) -> None:
        """Move it to a point of the picture, as a person would. `world` defaults to what the camera shows there now."""
        screen = pair(to, "the pointer's position")
        in_world = self._to_world(screen) if world is None else pair(world, "world")
        self._queue.send(PointerMove(self._queue.stamp(at), screen, in_world))

    def scroll(self, by: Pair, *, at: float | None = None) -> None:
        self._queue.send(Scroll(self._queue.stamp(at), pair(by, "the scroll")))
