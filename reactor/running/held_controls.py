"""What the player's hands are holding."""

from collections.abc import Iterable

from reactor.input.events import ExternalEvent, Press, Release, StickMove, TouchDown, TouchUp, TriggerMove

Hold = Press | StickMove | TriggerMove | TouchDown


class HeldControls:
    """Follows the devices' events. Unlike the game's input, it knows nothing of what scripts press."""

    def __init__(self) -> None:
        self._last: dict[object, Hold] = {}

    def follow(self, events: Iterable[ExternalEvent]) -> None:
        for event in events:
            if isinstance(event, Press):
                self._last[event.control, event.player] = event
            elif isinstance(event, Release):
                self._last.pop((event.control, event.player), None)
            elif isinstance(event, StickMove | TriggerMove):
                self._last[type(event), event.side, event.player] = event
            elif isinstance(event, TouchDown):
                self._last[event.finger] = event
            elif isinstance(event, TouchUp):
                self._last.pop(event.finger, None)

    def let_go(self, now: float) -> list[ExternalEvent]:
        """The events of taking the hands off the controls."""
        held, self._last = self._last.values(), {}
        return [_undoing(event, now) for event in held]


def _undoing(event: Hold, now: float) -> ExternalEvent:
    if isinstance(event, Press):
        return Release(now, event.control, event.player)
    if isinstance(event, TouchDown):
        return TouchUp(now, event.finger, cancelled=True)
    if isinstance(event, StickMove):
        return StickMove(now, event.side, (0.0, 0.0), event.player)
    return TriggerMove(now, event.side, 0.0, event.player)
