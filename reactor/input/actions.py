"""Actions, axes and keys, either of one player or of all devices together."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Literal

from reactor.errors import did_you_mean
from reactor.input.audience import Audience, caller_hears
from reactor.input.axis import Axis, difference, direction
from reactor.input.controls import ACTION_PREFIX, CONTROLS, PAD_CONTROLS, Source, control_name, control_names
from reactor.input.events import InputEvent, Press, Release, Repeat, TouchDown
from reactor.input.filters import Filters
from reactor.input.key_state import KeyState
from reactor.input.switch import Switch
from reactor.scripts.awaited import Completion, waiting_for
from reactor.scripts.signal import Emits, Signal, emit_together
from reactor.vectors import Vector

Table = Mapping[str, tuple[str, ...]]


class Actions:
    """What `input` and each `input.player(n)` have in common."""

    pressed = Signal[str](transient=True)
    """The name of any key or button that goes down."""
    released = Signal[str]()
    repeated = Signal[str](transient=True)
    rebound = Signal[str]()
    """The name of an action whose controls have changed."""

    def __init__(self, state: KeyState, filters: Filters, defaults: Table, player: int | None) -> None:
        self.state = state
        self._filters = filters
        self._player = player
        self._defaults = defaults
        self._own_defaults: dict[str, tuple[str, ...]] = {}
        self._changes: dict[str, tuple[str, ...]] = {}
        self._actions = {
            name: Switch(state, name, controls, player, is_action=True) for name, controls in defaults.items()
        }
        self._keys: dict[str, Switch] = {}
        self._axes: dict[tuple[str, ...], Axis[Any]] = {}

    def __getitem__(self, action: str) -> Switch:
        try:
            return self._actions[action]
        except KeyError:
            if not isinstance(action, str):
                raise TypeError(f"an action is named by a string, not {action!r}: see input.player(n)") from None
            is_key = action.lower() in CONTROLS
            declare = f'declare it: Game(actions={{"{action}": ["{action if is_key else "space"}"]}})'
            hint = f' (the key is `input.key("{action}")`; or {declare})' if is_key else f" ({declare})"
            raise LookupError(f'no action "{action}"{did_you_mean(action, self._actions) or hint}') from None

    def __iter__(self) -> Iterator[str]:
        """The names of the actions."""
        return iter(self._actions)

    def key(self, name: str) -> Switch:
        name = self._key_name(name)
        if name not in self._keys:
            self._keys[name] = Switch(self.state, name, (name,), self._player)
        return self._keys[name]

    def axis(self, negative: str, positive: str) -> float:
        """From -1 to 1, from two actions."""
        return difference(self[negative], self[positive], caller_hears)

    def vector(self, left: str, right: str, up: str, down: str) -> Vector:
        """A direction no longer than 1, from four actions."""
        return direction(self[left], self[right], self[up], self[down], caller_hears)

    def axis_changed(self, negative: str, positive: str) -> Signal[float]:
        """The signal of each new value of that `axis`."""
        axis = Axis(self.state, partial(difference, self[negative], self[positive]))
        return self._axes.setdefault((negative, positive), axis).changed

    def vector_changed(self, left: str, right: str, up: str, down: str) -> Signal[Vector]:
        """The signal of each new value of that `vector`."""
        axis = Axis(self.state, partial(direction, self[left], self[right], self[up], self[down]))
        return self._axes.setdefault((left, right, up, down), axis).changed

    @property
    def bindings(self) -> dict[str, tuple[str, ...]]:
        """A copy of the table of actions and their controls."""
        return {name: action.controls for name, action in self._actions.items()}

    def bind(self, action: str, controls: str | Iterable[str], *, default: bool = False) -> None:
        """Give an action these controls in place of its own. It is released if no new control holds it.

        With `default` they are the game's choice and not the player's: they are not saved, and a reset returns to them.
        """
        (self._own_defaults if default else self._changes)[self[action]._name] = control_names(controls)
        emit_together(self._rebind())

    def reset_bindings(self) -> None:
        """Undo every `bind` that was called on this object, except those with `default`."""
        self._replace_changes({})

    async def next_control(
        self, device: Literal["keys", "pad"] | None = None, *, cancel: str | Iterable[str] = "escape"
    ) -> str | None:
        """Wait for a key, a button or a stick's direction, and return its name, or None for one of `cancel`.

        `device` limits it to the keyboard and the mouse, or to a gamepad. The game sees no press meanwhile. A finger
        cancels it too, since a phone has no Escape.
        """
        if device not in ("keys", "pad", None):
            raise ValueError(f'device is "keys", "pad" or None, not {device!r}')
        cancel, choice = control_names(cancel), Completion[str | None]()

        def choose(event: InputEvent) -> bool:
            if isinstance(event, TouchDown):
                choice.complete(None)
                return True
            if not isinstance(event, Press):
                return False
            on_pad = event.control in PAD_CONTROLS
            if on_pad and self._player not in (None, event.player):
                return False
            if event.control in cancel:
                choice.complete(None)
            elif device in (None, "pad" if on_pad else "keys"):
                choice.complete(event.control)
            return True

        connection = self._filters.add(choose, math.inf, None)
        try:
            with waiting_for("the player to press a control"):
                return await choice
        finally:
            connection.disconnect()

    def _signal_holders(self, own_name: str) -> dict[str, object]:
        return {
            own_name: self,
            **{f'{own_name}["{name}"]': switch for name, switch in self._actions.items()},
            **{f'{own_name}.key("{name}")': switch for name, switch in self._keys.items()},
            **{f"{own_name}: {', '.join(names)}": axis for names, axis in self._axes.items()},
        }

    def _key_name(self, name: str) -> str:
        if isinstance(name, str) and name in self._actions and name.lower() not in CONTROLS:
            raise ValueError(f'"{name}" is an action and not a key: write input["{name}"]')
        return control_name(name)

    def _replace_changes(self, changes: Table) -> None:
        self._changes = {action: controls for action, controls in changes.items() if action in self._actions}
        emit_together(self._rebind())

    def _rebind(self) -> Emits:
        emits: Emits = []
        table = {**self._defaults, **self._own_defaults, **self._changes}
        for name, action in self._actions.items():
            if (controls := table[name]) != action.controls:
                emits += [*action._rebind(controls), (self.rebound, name, None)]
        return emits + self._moved_axes()

    def _apply(self, event: Press | Release | Repeat, source: Source, audience: Audience) -> Emits:
        control, player = source
        emits: Emits = []
        switches = list(self._actions.values())
        if self._player in (None, player) and not control.startswith(ACTION_PREFIX):
            signal = {Press: self.pressed, Release: self.released, Repeat: self.repeated}[type(event)]
            emits.append((signal, control, audience.includes))
            switches.insert(0, Actions.key(self, control))
        return emits + [emit for switch in switches for emit in switch._apply(event, source, audience)]

    def _moved_axes(self) -> Emits:
        audiences = self.state.audiences_in_play()
        return [emit for axis in self._watched_axes() for emit in axis._pending_changes(audiences)]

    def _watched_axes(self) -> list[Axis[Any]]:
        return list(self._axes.values())
