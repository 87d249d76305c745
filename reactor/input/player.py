"""One of the people who share the screen."""

from typing import Any

from reactor.input.actions import Actions, Table
from reactor.input.axis import Axis
from reactor.input.controls import PAD_CONTROLS
from reactor.input.pad import Pad
from reactor.input.switch import Switch
from reactor.scripts.signal import Emits


class Player(Actions):
    """The game's actions, from one gamepad. Player 0 also has their keys, and `bind` gives keys to any player."""

    def __init__(self, anyone: Actions, number: int) -> None:
        self.number = number
        self._anyone = anyone
        super().__init__(anyone.state, anyone._filters, self._inherited(), number)
        self.pad = Pad(self.state, number, self.key)

    def key(self, name: str) -> Switch:
        """A control of this player's gamepad, or of the keyboard and the mouse that all share."""
        return super().key(name) if self._key_name(name) in PAD_CONTROLS else self._anyone.key(name)

    def _inherited(self) -> Table:
        return {
            action: tuple(control for control in controls if self.number == 0 or control in PAD_CONTROLS)
            for action, controls in self._anyone.bindings.items()
        }

    def _rebind(self) -> Emits:
        self._defaults = self._inherited()
        return super()._rebind()

    def _watched_axes(self) -> list[Axis[Any]]:
        pad = self.pad
        return [pad.left_stick, pad.right_stick, pad.left_trigger, pad.right_trigger, *super()._watched_axes()]
