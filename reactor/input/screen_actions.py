"""Actions that on-screen controls hold, whatever keys those actions are bound to."""

from collections.abc import Callable, Mapping

from reactor.input.audience import Audience
from reactor.input.controls import ACTION_PREFIX, PRESS_AT, RELEASE_AT, Source
from reactor.input.events import Press, Release
from reactor.input.key_state import KeyState
from reactor.scripts.signal import Emits, emit_together

Tilts = dict[Source, tuple[float, Audience]]


class ScreenActions:
    """Each action has an analogue control of its own, which has the strength of the holder that pushes it hardest.

    Nothing here is recorded. A holder follows recorded fingers, so a replay derives it all again.
    """

    def __init__(
        self, state: KeyState, switch: Callable[[Press | Release], Emits], moved_axes: Callable[[], Emits]
    ) -> None:
        self._state, self._switch, self._moved_axes = state, switch, moved_axes
        self._holders: dict[object, Tilts] = {}
        self._applied: Tilts = {}

    def hold(self, holder: object, strengths: Mapping[str, float], player: int, audience: Audience) -> None:
        """Replace all that `holder` holds. Like other input, it arrives once the scripts of this instant have run."""
        tilts = {(ACTION_PREFIX + action, player): (tilt, audience) for action, tilt in strengths.items() if tilt}
        if tilts != self._holders.pop(holder, {}):
            self._state.queue.follow(self._apply)
        if tilts:
            self._holders[holder] = tilts

    def _apply(self) -> None:
        state, now, emits = self._state, self._state.queue.loop.now, Emits()
        all_tilts = (each for tilts in self._holders.values() for each in tilts.items())
        before, self._applied = self._applied, dict(sorted(all_tilts, key=lambda each: each[1][0]))
        for source in before:
            del state.tilts[source]
        state.tilts |= self._applied
        for source in before:
            if source not in self._applied or self._applied[source][0] < RELEASE_AT:
                emits += self._switch(Release(now, *source))
        for source, (tilt, _) in self._applied.items():
            if tilt >= PRESS_AT:
                state.tilted.add(source)
                emits += self._switch(Press(now, *source))
        emit_together(emits + self._moved_axes())
