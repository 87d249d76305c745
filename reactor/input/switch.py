"""A key, a button or an action: something that is up or down."""

from reactor.input.events import Press, Release
from reactor.input.queue import InputQueue
from reactor.scripts.signal import Signal


class Switch:
    """Down while any of its controls is. It can be awaited, polled, and worked by a bot or a test."""

    pressed = Signal[None](transient=True)
    released = Signal[None]()

    def __init__(self, queue: InputQueue, controls: tuple[str, ...]) -> None:
        self.controls = controls
        self._queue = queue
        self._held = False
        # The ticks that have seen, or will see, the latest presses and releases.
        self._pressed_for = self._released_for = (-1, -1)

    @property
    def held(self) -> bool:
        return self._held

    @property
    def just_pressed(self) -> bool:
        """True during the one tick that follows a press, even if it has been released since."""
        return self._queue.loop.ticks.count in self._pressed_for

    @property
    def just_released(self) -> bool:
        """True during the one tick that follows a release."""
        return self._queue.loop.ticks.count in self._released_for

    def press(self, *, at: float | None = None) -> None:
        """Press its first control, as a person would: now, or at an exact game time."""
        self._queue.send(Press(self._queue.stamp(at), self.controls[0]))

    def release(self, *, at: float | None = None) -> None:
        self._queue.send(Release(self._queue.stamp(at), self.controls[0]))

    def tap(self, *, at: float | None = None) -> None:
        """Press and release."""
        self.press(at=at)
        self.release(at=at)

    def _set(self, held: bool) -> bool:
        """Take a new state, and say whether it is a change."""
        if held == self._held:
            return False
        self._held = held
        tick = self._queue.loop.ticks.count
        if held:
            self._pressed_for = (tick if self.just_pressed else -1, tick + 1)
        else:
            self._released_for = (tick if self.just_released else -1, tick + 1)
        return True
