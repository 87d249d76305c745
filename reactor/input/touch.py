"""`input.touch`: the fingers on the screen, of which one also works the pointer."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from reactor.input.audience import NOBODY, Audience, caller_hears
from reactor.input.events import MOST_FINGERS, PointerMove, Press, Release, TouchDown, TouchMove, TouchUp
from reactor.input.filters import Filters
from reactor.input.finger import SLOP, TAP_SECONDS, Finger, Pinch, pinch_between
from reactor.input.key_state import KeyState
from reactor.input.pointer import Pointer
from reactor.scripts.signal import Emits, Signal, emit_together
from reactor.vectors import Pair, pair

LEFT_BUTTON = "mouse.left"
POINTER_ONLY = Audience(lambda owner: False)
"""The audience of a finger on a widget. The game does not get the finger, but it may still work the pointer."""


class TouchInput:
    """The touch screen. A finger that goes down while the pointer is free also moves that, and holds "mouse.left"."""

    began = Signal[Finger](transient=True)
    moved = Signal[Finger](transient=True)
    """Also emitted when the camera moves the world under a finger."""
    ended = Signal[Finger]()
    """A finger has lifted, or has been cancelled."""
    tapped = Signal[Finger](transient=True)
    """A finger has lifted within half a second, and was not `dragged`."""
    pinched = Signal[Pinch](transient=True)
    """One of the first two fingers has moved."""
    active_changed = Signal[bool]()

    def __init__(
        self,
        state: KeyState,
        filters: Filters,
        pointer: Pointer,
        size: tuple[int, int],
        work_pointer: Callable[[PointerMove | Press | Release], None],
    ) -> None:
        self._state, self._queue, self._filters = state, state.queue, filters
        self._pointer, self._work_pointer = pointer, work_pointer
        self._slop = SLOP * min(size)
        self._active = False
        self.all_fingers: dict[int, Finger] = {}
        """The fingers that are down, by their numbers, whoever has them."""
        self.pointer_finger: Finger | None = None
        """The finger that works the pointer."""

    @property
    def active(self) -> bool:
        """Whether the player is playing by touch: from the start on a phone, and otherwise from the first finger.

        A key, a gamepad or a mouse ends it until the next finger.
        """
        return self._active

    @property
    def fingers(self) -> list[Finger]:
        """The fingers that are down, oldest first, except those that widgets or filters have taken."""
        return [finger for finger in self.all_fingers.values() if caller_hears(finger.audience)]

    def press(self, point: Pair, *, finger: int = 0, at: float | None = None) -> None:
        """Put a finger down at a point of the picture, as a person would: now, or at an exact game time."""
        self._send(TouchDown, point, finger, at)

    def move(self, to: Pair, *, finger: int = 0, at: float | None = None) -> None:
        self._send(TouchMove, to, finger, at)

    def release(self, *, finger: int = 0, at: float | None = None) -> None:
        self._queue.send(TouchUp(self._queue.stamp(at), _checked(finger)))

    def cancel(self, *, finger: int = 0, at: float | None = None) -> None:
        """Take a finger away as the system does, which is no tap and no click."""
        self._queue.send(TouchUp(self._queue.stamp(at), _checked(finger), cancelled=True))

    def tap(self, point: Pair, *, finger: int = 0, at: float | None = None) -> None:
        """Press and release."""
        self.press(point, finger=finger, at=at)
        self.release(finger=finger, at=at)

    def _send(self, kind: type[TouchDown | TouchMove], point: Pair, finger: int, at: float | None) -> None:
        screen = pair(point, "a finger's position")
        self._queue.send(kind(self._queue.stamp(at), _checked(finger), screen, *self._pointer.look_at(screen, None)))

    def _set_active(self, active: bool) -> None:
        if active != self._active and not self.all_fingers:
            self._active = active
            self.active_changed.emit(active)

    def _apply(self, event: TouchDown | TouchMove | TouchUp) -> None:
        if (finger := self.all_fingers.get(event.finger)) is None:
            if isinstance(event, TouchDown):
                self._begin(event)
        elif isinstance(event, TouchMove):
            self._move(finger, event)
        elif isinstance(event, TouchUp):
            self._end(finger, event)

    def _begin(self, event: TouchDown) -> None:
        self._set_active(True)
        finger = self.all_fingers[event.finger] = Finger(event, self._slop)
        if takes_pointer := (LEFT_BUTTON, 0) not in self._state.down:
            self.pointer_finger = finger
        finger.audience = self._filters.offer(event)
        if takes_pointer and finger.audience is NOBODY:
            self.pointer_finger = None
        elif takes_pointer:
            self._follow(finger.last_move)
            self._follow(Press(event.time, LEFT_BUTTON))
        emit_together([(self.began, finger, finger.audience.includes)])

    def _move(self, finger: Finger, event: TouchMove) -> None:
        before, audience = finger.position, finger.audience
        finger._move(event)
        self._filters.tell(event)
        if finger is self.pointer_finger:
            self._follow(finger.last_move)
        emits: Emits = [(finger._changed, None, None), (self.moved, finger, audience.includes)]
        two = [each for each in self.all_fingers.values() if each.audience is audience][:2]
        if len(two) == 2 and finger in two:
            two.remove(finger)
            if (pinch := pinch_between(two[0].position, before, finger.position)) is not None:
                emits.append((self.pinched, pinch, audience.includes))
        emit_together(emits)

    def _end(self, finger: Finger, event: TouchUp) -> None:
        finger.cancelled = event.cancelled
        self._filters.tell(event)
        del self.all_fingers[finger.number]
        if finger is self.pointer_finger:
            if event.cancelled:  # so that the release is over nothing
                self._follow(replace(finger.last_move, time=event.time, inside=False))
            self._follow(Release(event.time, LEFT_BUTTON))
            self._queue.follow(partial(self._free_pointer, finger))
        finger.ended.complete(None)
        emits: Emits = [(finger._changed, None, None), (self.ended, finger, finger.audience.includes)]
        if not (finger.cancelled or finger.dragged) and event.time - finger.start_time <= TAP_SECONDS:
            emits.append((self.tapped, finger, finger.audience.includes))
        emit_together(emits)

    def _follow(self, event: PointerMove | Press | Release) -> None:
        self._queue.follow(partial(self._work_pointer, event))

    def _free_pointer(self, finger: Finger) -> None:
        """The pointer leaves a tick later, so that a game which polls finds it where the button came up."""

        def leave() -> None:
            last = self._pointer.last_move
            if self.pointer_finger is None and last.inside and last.screen == finger.last_move.screen:
                self._work_pointer(replace(last, time=self._queue.loop.now, inside=False))

        self.pointer_finger = None
        self._queue.follow(leave, 1 / self._queue.loop.ticks.rate)


def _checked(finger: int) -> int:
    if type(finger) is not int or not 0 <= finger < MOST_FINGERS:
        raise ValueError(f"fingers are numbered from 0 to {MOST_FINGERS - 1}, not {finger!r}")
    return finger
