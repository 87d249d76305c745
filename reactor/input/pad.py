"""A player's gamepad."""

import math
from collections.abc import Callable

from reactor.input.axis import Axis, direction
from reactor.input.controls import STICK_DIRECTIONS, TRIGGERS
from reactor.input.events import PadChange, Side, StickMove, TriggerMove
from reactor.input.key_state import KeyState
from reactor.input.switch import Switch
from reactor.vectors import Pair, Vector, number, pair


class Stick(Axis[Vector]):
    """A stick of a gamepad. Its value is no longer than 1, with y down."""

    def __init__(self, state: KeyState, player: int, side: Side, key: Callable[[str], Switch]) -> None:
        left, right, up, down = map(key, STICK_DIRECTIONS[side])
        super().__init__(state, lambda hears: direction(left, right, up, down, hears))
        self._queue, self._player, self._side = state.queue, player, side

    def move(self, to: Pair, *, at: float | None = None) -> None:
        """Tilt the stick as a thumb would. The dead zone comes off `to`."""
        x, y = pair(to, "a stick's position")
        if max(abs(x), abs(y)) > 1:
            raise ValueError(f"a stick goes from -1 to 1 each way, not to ({x}, {y})")
        self._queue.send(StickMove(self._queue.stamp(at), self._side, (x, y), self._player))


class Trigger(Axis[float]):
    """A trigger of a gamepad. Its value is from 0 to 1."""

    def __init__(self, state: KeyState, player: int, side: Side, key: Callable[[str], Switch]) -> None:
        super().__init__(state, key(TRIGGERS[side])._strength)
        self._queue, self._player, self._side = state.queue, player, side

    def move(self, to: float, *, at: float | None = None) -> None:
        """Pull the trigger as a finger would. The dead zone comes off `to`."""
        if not 0 <= number(to, "a trigger's position") <= 1:
            raise ValueError(f"a trigger goes from 0 to 1, not to {to}")
        self._queue.send(TriggerMove(self._queue.stamp(at), self._side, float(to), self._player))


class Pad:
    """The gamepad in a player's slot. Its buttons are keys: `player.key("pad.a")`."""

    def __init__(self, state: KeyState, player: int, key: Callable[[str], Switch]) -> None:
        self.left_stick = Stick(state, player, "left", key)
        self.right_stick = Stick(state, player, "right", key)
        self.left_trigger = Trigger(state, player, "left", key)
        self.right_trigger = Trigger(state, player, "right", key)
        self._queue = state.queue
        self._player = player
        self._name: str | None = None
        self._dead_zone = 0.2
        self._trigger_dead_zone = 0.05

    @property
    def connected(self) -> bool:
        return self._name is not None

    @property
    def name(self) -> str | None:
        """The gamepad's model, while it is connected."""
        return self._name

    @property
    def dead_zone(self) -> float:
        """The radius within which a stick counts as centred. From there its value grows from 0."""
        return self._dead_zone

    @dead_zone.setter
    def dead_zone(self, radius: float) -> None:
        self._dead_zone = _checked_zone(radius)

    @property
    def trigger_dead_zone(self) -> float:
        return self._trigger_dead_zone

    @trigger_dead_zone.setter
    def trigger_dead_zone(self, depth: float) -> None:
        self._trigger_dead_zone = _checked_zone(depth)

    def plug(self, name: str = "Gamepad", *, at: float | None = None) -> None:
        """Plug in a gamepad, as a person would."""
        self._queue.send(PadChange(self._queue.stamp(at), str(name), self._player))

    def unplug(self, *, at: float | None = None) -> None:
        self._queue.send(PadChange(self._queue.stamp(at), None, self._player))

    def _tilts(self, event: StickMove | TriggerMove) -> dict[str, float]:
        """How far each control that the event moves is pushed, beyond the dead zone."""
        if isinstance(event, TriggerMove):
            return {TRIGGERS[event.side]: _beyond(event.to, self._trigger_dead_zone)}
        length = math.hypot(*event.to)
        x, y = (part / (length or 1) * _beyond(length, self._dead_zone) for part in event.to)
        return {way: max(0.0, tilt) for way, tilt in zip(STICK_DIRECTIONS[event.side], (-x, x, -y, y), strict=True)}


def _beyond(distance: float, zone: float) -> float:
    return min(1.0, max(0.0, (distance - zone) / (1 - zone)))


def _checked_zone(size: float) -> float:
    if not 0 <= number(size, "a dead zone") < 1:
        raise ValueError(f"a dead zone is at least 0 and less than 1, not {size}")
    return float(size)
