"""One finger, from the moment that it touches the screen until it lifts."""

import math
from collections.abc import AsyncIterator
from typing import NamedTuple

from reactor.input.audience import EVERYONE
from reactor.input.events import PointerMove, TouchDown, TouchMove
from reactor.scripts.awaited import Completion
from reactor.scripts.signal import Signal
from reactor.vectors import Vector

TAP_SECONDS = 0.5
SLOP = 1 / 50
"""How far a finger may stray and still count as resting, as a share of the picture's shorter side."""


class Finger:
    """A finger on the screen. `async for position in finger` follows it, and ends when it lifts."""

    def __init__(self, event: TouchDown, slop: float) -> None:
        self.number = event.finger
        """Tells apart the fingers that are down together. A later finger may have the same."""
        self.start = Vector(*event.screen)
        """Where it went down, in the picture."""
        self.start_time = event.time
        self.dragged = False
        """Whether it has ever been further from `start` than a resting finger strays."""
        self.cancelled = False
        """Whether it was taken away and not lifted, as when a call comes in."""
        self.ended = Completion[None]()
        """Await it to wait until the finger has lifted or been cancelled."""
        self.audience = EVERYONE
        self.last_move = _as_pointer(event)
        self._slop = slop
        self._changed = Signal[None]()

    def __repr__(self) -> str:
        return f"<Finger {self.number} at {self.last_move.screen}>"

    def __aiter__(self) -> AsyncIterator[Vector]:
        return _Path(self)

    @property
    def position(self) -> Vector:
        """Where it is in the game's picture, or where it was last."""
        return Vector(*self.last_move.screen)

    @property
    def world(self) -> Vector:
        """Where it is in the world, through the camera of the scene in front."""
        return Vector(*self.last_move.world)

    @property
    def down(self) -> bool:
        return not self.ended.done

    def _move(self, event: TouchMove) -> None:
        self.last_move = _as_pointer(event)
        self.dragged = self.dragged or math.dist(self.start, event.screen) > self._slop


class _Path:
    """Gives a finger's newest position. A script that has been busy or paused skips the older ones."""

    def __init__(self, finger: Finger) -> None:
        self._finger, self._given = finger, finger.last_move

    def __aiter__(self) -> "_Path":
        return self

    async def __anext__(self) -> Vector:
        finger = self._finger
        while finger.last_move is self._given:
            if not finger.down:
                raise StopAsyncIteration
            await finger._changed
        self._given = finger.last_move
        return finger.position


class Pinch(NamedTuple):
    """How two fingers have moved since the last `pinched`, in the picture."""

    scale: float
    """The new distance between them over the old one."""
    centre: Vector
    """The point that is now halfway between them."""
    shift: Vector
    """How far that point has moved."""
    turn: float
    """How far the line between them has turned, in radians clockwise."""


def pinch_between(still: Vector, before: Vector, after: Vector) -> Pinch | None:
    """The pinch of one finger's move, or None if there is no move or the two fingers are at one point."""
    old, new = before - still, after - still
    if before == after or not (any(old) and any(new)):
        return None
    turn = Vector(old.x * new.x + old.y * new.y, old.x * new.y - old.y * new.x).angle()
    return Pinch(math.hypot(*new) / math.hypot(*old), (still + after) / 2, (after - before) / 2, turn)


def _as_pointer(event: TouchDown | TouchMove) -> PointerMove:
    return PointerMove(event.time, event.screen, event.world, True, event.sightings)
