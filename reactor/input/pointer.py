"""The mouse's position, wheel and cursor."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, get_args

from msgspec import UNSET
from msgspec.structs import replace

from reactor.errors import did_you_mean
from reactor.input.audience import EVERYONE, NOBODY, Audience, caller_hears
from reactor.input.events import InputEvent, PointerMove, PointerNudge, Scroll, Sighting
from reactor.input.queue import InputQueue
from reactor.input.recent import Recent
from reactor.scripts.signal import Emits, Signal, emit_together
from reactor.vectors import Pair, Vector, pair

CursorMode = Literal["visible", "hidden", "captured"]
Point = tuple[float, float]
Look = Callable[[Point, Point | None], tuple[Point, tuple[Sighting, ...]]]
"""The type of `GameAdapter.look_at`."""


class Pointer:
    """Where the mouse points. Its buttons are keys: `input.key("mouse.left")`."""

    moved = Signal[Vector](transient=True)
    """The pointer's new `position`. Also emitted when the camera moves the world under it."""
    nudged = Signal[Vector](transient=True)
    """How far the mouse has moved, also while it is captured."""
    scrolled = Signal[Vector](transient=True)
    """Notches of the wheel: y is positive away from the player."""

    def __init__(self, queue: InputQueue, look_at: Look) -> None:
        self._queue = queue
        self.look_at = look_at
        self.last_move = PointerMove(0.0, (0.0, 0.0), (0.0, 0.0), inside=False, sightings=())
        self.audience = EVERYONE
        """The owners that got the last move."""
        self._mode: CursorMode = "visible"
        self._nudges = Recent[Point](queue.loop)
        self._scrolls = Recent[Point](queue.loop)

    @property
    def position(self) -> Vector:
        """Where the pointer is in the game's picture, whatever the size of the window."""
        return Vector(*self.last_move.screen)

    @property
    def world(self) -> Vector:
        """Where the pointer is in the world, through the camera of the scene in front."""
        return Vector(*self.last_move.world)

    @property
    def inside(self) -> bool:
        """Whether the pointer is over the window, and no filter took its last move. False until it first moves."""
        return self.last_move.inside and caller_hears(self.audience)

    @property
    def just_nudged(self) -> Vector:
        """During a tick, how far the mouse has moved since the tick before."""
        return _total(self._nudges.seen())

    @property
    def just_scrolled(self) -> Vector:
        """During a tick, the notches since the tick before."""
        return _total(self._scrolls.seen())

    @property
    def mode(self) -> CursorMode:
        """A captured pointer is hidden and stays where it is, while the mouse's motion goes on without limit."""
        return self._mode

    @mode.setter
    def mode(self, mode: CursorMode) -> None:
        if mode not in (modes := get_args(CursorMode)):
            hint = did_you_mean(str(mode), modes)
            raise ValueError(f'the pointer\'s mode is "visible", "hidden" or "captured", not {mode!r}{hint}')
        self._mode = mode

    def move(self, to: Pair, *, world: Pair | None = None, inside: bool = True, at: float | None = None) -> None:
        """Move the pointer to a point of the picture. `world` defaults to what the camera shows there now."""
        screen = pair(to, "the pointer's position")
        in_world, sightings = self.look_at(screen, None if world is None else pair(world, "world"))
        self._queue.send(PointerMove(self._queue.stamp(at), screen, in_world, bool(inside), sightings))

    def nudge(self, by: Pair, *, at: float | None = None) -> None:
        """Move the mouse and not the pointer, as when it is captured."""
        self._queue.send(PointerNudge(self._queue.stamp(at), pair(by, "the nudge")))

    def scroll(self, by: Pair, *, at: float | None = None) -> None:
        self._queue.send(Scroll(self._queue.stamp(at), pair(by, "the scroll")))

    @contextmanager
    def standing_at(self, move: PointerMove) -> Iterator[None]:
        """Within this the pointer is at a finger, so that whatever picks by the pointer picks by that finger."""
        own, self.last_move = self.last_move, move
        try:
            yield
        finally:
            self.last_move = own

    def look_into_new_scenes(self) -> None:
        """Before any further input, locate the pointer in the scenes that had no camera at its last move."""

        def look() -> None:
            if (last := self.last_move).inside and last.sightings is not UNSET:
                known = {each.scene for each in last.sightings}
                if new := [each for each in self.look_at(last.screen, None)[1] if each.scene not in known]:
                    move = replace(last, time=self._queue.stamp(None), sightings=(*last.sightings, *new))
                    self._queue.send(move, ahead=True)

        if self.last_move.inside:
            self._queue.follow(look)

    def _apply(self, event: PointerMove | PointerNudge | Scroll, offer: Callable[[InputEvent], Audience]) -> None:
        if isinstance(event, PointerMove):
            last, self.last_move = self.last_move, event  # even if a filter takes it, the next click needs the place
            self.look_into_new_scenes()  # the move may have been sent before a scene began
            audience = self.audience = offer(event)
            if audience is NOBODY:
                return
            emits: Emits = [(self.moved, self.position, audience.includes)]
            by = event.screen[0] - last.screen[0], event.screen[1] - last.screen[1]
            if last.inside and any(by):
                self._nudges.add(by, audience.includes)
                emits.append((self.nudged, Vector(*by), audience.includes))
            emit_together(emits)
        elif (audience := offer(event)) is not NOBODY:
            recent, signal = (
                (self._scrolls, self.scrolled) if isinstance(event, Scroll) else (self._nudges, self.nudged)
            )
            recent.add(event.by, audience.includes)
            emit_together([(signal, Vector(*event.by), audience.includes)])


def _total(steps: list[Point]) -> Vector:
    return Vector(math.fsum(x for x, _ in steps), math.fsum(y for _, y in steps))
