"""A key, a button or an action: something that is up or down."""

from reactor.input.events import Press, Release
from reactor.input.queue import InputQueue
from reactor.scripts.owner import acting
from reactor.scripts.signal import Signal


class Switch:
    """Down while any of its controls is. It can be awaited, polled, and worked by a bot or a test."""

    pressed = Signal[None](transient=True)
    released = Signal[None]()

    def __init__(self, queue: InputQueue, controls: tuple[str, ...]) -> None:
        self.controls = controls
        self._queue = queue
        self._held = False
        # By the tick that sees them: the latest presses, each with the loop's count of thaws then, and releases.
        self._presses: dict[int, int] = {}
        self._releases: dict[int, int] = {}

    @property
    def held(self) -> bool:
        return self._held

    @property
    def just_pressed(self) -> bool:
        """True during the one tick that follows a press, even if it has been released since.

        A node that was paused, or had yet to start, when the key went down does not see it.
        """
        thaws, owner = self._presses.get(self._queue.loop.ticks.count), acting.get()
        return thaws is not None and (owner is None or owner._thaw_number_ <= thaws)

    @property
    def just_released(self) -> bool:
        """True during the one tick that follows a release."""
        return self._queue.loop.ticks.count in self._releases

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
        loop, changes = self._queue.loop, self._presses if held else self._releases
        for past in [tick for tick in changes if tick < loop.ticks.count]:
            del changes[past]
        changes[loop.ticks.count + 1] = loop.thaws
        return True
