"""Turning the states of gamepads into events, and giving each gamepad a player's slot."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reactor.input.controls import PAD_BUTTONS
from reactor.input.events import ExternalEvent, PadChange, Press, Release, Side, StickMove, TriggerMove
from reactor.input.input import Input

_AXES: dict[Side, tuple[int, int, int]] = {"left": (0, 1, 4), "right": (2, 3, 5)}
_AT_REST = (0.0, 0.0, 0.0, 0.0, -1.0, -1.0)


class PadState(NamedTuple):
    """A gamepad with the standard mapping, as a platform reports it."""

    model: object
    name: str
    buttons: set[str]
    axes: Sequence[float]
    """From -1 to 1: the left stick's x and y, the right stick's, the left trigger and the right one."""


@dataclass
class _PadSlot:
    """The gamepad that a player has, or last had, and what has been reported of it."""

    player: int
    joystick: int
    model: object
    name: str
    connected: bool = True
    buttons: set[str] = field(default_factory=set)
    sticks: dict[Side, tuple[float, float]] = field(default_factory=dict)
    triggers: dict[Side, float] = field(default_factory=dict)
    live_triggers: set[Side] = field(default_factory=set)


class Gamepads:
    """An input device, whose `read` gives the gamepads that are plugged in, by the platform's numbers for them."""

    _game_input: Input

    def __init__(self, read: Callable[[], dict[int, PadState]], is_focused: Callable[[], bool]) -> None:
        self._read, self._is_focused = read, is_focused
        self._slots: dict[int, _PadSlot] = {}
        self._missed: list[tuple[str | None, int]] = []  # the plugging and unplugging that a restarted game lacks

    def attach(self, game_input: Input) -> None:
        self._game_input = game_input

    def poll(self, now: float) -> list[ExternalEvent]:
        """While the window lacks the focus, every gamepad counts as let go."""
        states = self._read()
        models = {joystick: state.model for joystick, state in states.items()}
        events: list[ExternalEvent] = [PadChange(now, name, player) for name, player in self._missed]
        self._missed, focused = [], self._is_focused()
        for slot in self._slots.values():
            if slot.connected and (slot.joystick not in models or models[slot.joystick] != slot.model):
                slot.connected = False
                events.append(PadChange(now, None, slot.player))
        by_joystick = {slot.joystick: slot for slot in self._slots.values() if slot.connected}
        known = {slot.model for slot in self._slots.values()}
        for joystick in sorted(states, key=lambda joystick: models[joystick] not in known):  # known models first
            if joystick not in by_joystick:
                player = self._free_slot(joystick, models[joystick])
                name = states[joystick].name
                by_joystick[joystick] = self._slots[player] = _PadSlot(player, joystick, models[joystick], name)
                events.append(PadChange(now, name, player))
            buttons, axes = states[joystick][2:] if focused else (set(), _AT_REST)
            slot = by_joystick[joystick]
            events += self._buttons(now, slot, buttons) + self._axes(now, slot, axes, focused)
        return events

    def resume(self, history: list[ExternalEvent]) -> None:
        self._missed = []
        for slot in self._slots.values():
            name, slot.buttons, slot.sticks, slot.triggers = None, set(), {}, {}
            for event in history:
                match event:
                    case PadChange(player=slot.player):
                        name, slot.buttons, slot.sticks, slot.triggers = event.name, set(), {}, {}
                    case Press(player=slot.player) if event.control in PAD_BUTTONS:
                        slot.buttons.add(event.control)
                    case Release(player=slot.player):
                        slot.buttons.discard(event.control)
                    case StickMove(player=slot.player):
                        slot.sticks[event.side] = event.to
                    case TriggerMove(player=slot.player):
                        slot.triggers[event.side] = event.to
            if name != (plugged := slot.name if slot.connected else None):
                self._missed.append((plugged, slot.player))

    def _free_slot(self, joystick: int, model: object) -> int:
        """The slot that this gamepad left, as far as can be told, or else the first that is empty."""
        vacant = [slot for slot in self._slots.values() if not slot.connected]
        likeliest = min(
            vacant,
            key=lambda slot: (slot.model != model, slot.model == model and slot.joystick != joystick, slot.player),
            default=None,
        )
        return len(self._slots) if likeliest is None else likeliest.player

    def _buttons(self, now: float, slot: _PadSlot, buttons: set[str]) -> list[ExternalEvent]:
        was, slot.buttons = slot.buttons, buttons
        return [
            *(Release(now, name, slot.player) for name in sorted(was - slot.buttons)),
            *(Press(now, name, slot.player) for name in sorted(slot.buttons - was)),
        ]

    def _axes(self, now: float, slot: _PadSlot, axes: Sequence[float], focused: bool) -> list[ExternalEvent]:
        """Values are rounded, and 0 within the dead zone, so that a gamepad at rest adds nothing to a recording."""
        pad = self._game_input.player(slot.player).pad
        events: list[ExternalEvent] = []
        for side, (x, y, trigger) in _AXES.items():
            stick = round(axes[x], 3), round(axes[y], 3)
            if math.hypot(*stick) <= pad.dead_zone:
                stick = 0.0, 0.0
            if stick != slot.sticks.get(side, (0, 0)):
                slot.sticks[side] = stick
                events.append(StickMove(now, side, stick, slot.player))
            # A trigger rests at -1, but one that is missing, or has yet to report, reads 0: half pulled.
            if axes[trigger] and focused:
                slot.live_triggers.add(side)
            pull = round((axes[trigger] + 1) / 2, 3) if side in slot.live_triggers else 0.0
            if pull <= pad.trigger_dead_zone:
                pull = 0.0
            if pull != slot.triggers.get(side, 0):
                slot.triggers[side] = pull
                events.append(TriggerMove(now, side, pull, slot.player))
        return events
