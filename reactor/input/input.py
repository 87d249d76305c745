"""`game.input`, which applies each event: first the filters, and then the switches, axes and signals."""

from functools import partial
from typing import Any, Literal

from reactor.input.actions import Actions, Table
from reactor.input.audience import EVERYONE, NOBODY, Audience
from reactor.input.axis import Axis
from reactor.input.clipboard import Clipboard
from reactor.input.controls import (
    ACTION_PREFIX,
    MOST_PLAYERS,
    PAD_CONTROLS,
    PRESS_AT,
    RELEASE_AT,
    Source,
    control_name,
    source_of,
)
from reactor.input.events import (
    ActionPress,
    ExternalEvent,
    LayoutChange,
    NumLockChange,
    PadChange,
    PointerMove,
    PointerNudge,
    Press,
    Release,
    Repeat,
    Scroll,
    StickMove,
    TextEntry,
    TouchDown,
    TouchMove,
    TouchUp,
    TriggerMove,
)
from reactor.input.filters import Filters, InputFilter
from reactor.input.key_state import KeyState
from reactor.input.keyboard import Keyboard
from reactor.input.player import Player
from reactor.input.pointer import Look, Pointer
from reactor.input.queue import InputQueue
from reactor.input.screen_actions import ScreenActions
from reactor.input.touch import TouchInput
from reactor.scripts.connection import Connection
from reactor.scripts.owner import Owner
from reactor.scripts.signal import Emits, Signal, emit_together
from reactor.vectors import number

FIRST_REPEAT, NEXT_REPEAT = 0.4, 0.1
"""Game seconds, for a gamepad. Keys repeat as the player's system is set."""

Device = Literal["keys", "pad"]


class Input(Actions):
    """`input["jump"]` is an action and `input.key("space")` a key or a button, on whichever device."""

    pad_connected = Signal[Player]()
    pad_disconnected = Signal[Player]()
    device_changed = Signal[Device]()

    def __init__(
        self, queue: InputQueue, actions: Table, look_at: Look, size: tuple[int, int], touch_screen: bool
    ) -> None:
        super().__init__(KeyState(queue), Filters(), actions, None)
        self.pointer = Pointer(queue, look_at)
        self.touch = TouchInput(self.state, self._filters, self.pointer, size, self._dispatch)
        self.touch._active = touch_screen
        self.screen_actions = ScreenActions(self.state, self._switch, self._moved_axes)
        self.keyboard = Keyboard(self.state)
        self.clipboard = Clipboard(queue)
        self.queue = queue
        self._players: list[Player] = []
        self._device: Device = "keys"
        self._confined_key: tuple[float, Audience] | None = None
        """The time and the audience of the last event, if that was a confined key whose character may follow."""

    @property
    def device(self) -> Device:
        """What was last used: a gamepad, or else the keyboard, the mouse or a finger."""
        return self._device

    def player(self, number: int) -> Player:
        """The actions and the gamepad of one local player, counted from 0."""
        if not isinstance(number, int) or not 0 <= number < MOST_PLAYERS:
            raise ValueError(f"players are numbered from 0 to {MOST_PLAYERS - 1}, not {number!r}")
        while len(self._players) <= number:
            self._players.append(Player(self, len(self._players)))
        return self._players[number]

    @property
    def players(self) -> list[Player]:
        """The players whose gamepad is connected."""
        return [player for player in self._players if player.pad.connected]

    def label(self, control: str) -> str:
        """What the player sees on a key or a button: "Z" for "w" on a French keyboard."""
        return self.state.label(control_name(control))

    def add_filter(self, function: InputFilter, *, priority: float = 0, owner: Owner | None = None) -> Connection:
        """Offer each event to `function` before the game sees it. It returns True to take the event.

        A higher priority comes first, and among equals the newest. It has an owner as a signal's listener does.
        """
        return self._filters.add(function, number(priority, "priority"), owner)

    def signal_holders(self) -> dict[str, object]:
        """The objects of input that exist so far and have signals, by the expressions that give them, for tools."""
        holders: dict[str, object] = {"input.pointer": self.pointer, "input.keyboard": self.keyboard}
        holders |= {"input.touch": self.touch, **self._signal_holders("input")}
        for player in self._players:
            holders |= player._signal_holders(name := f"input.player({player.number})")
            holders |= {f"{name}.pad.{key}": part for key, part in vars(player.pad).items() if isinstance(part, Axis)}
        return holders

    def _note_device(self, event: ExternalEvent) -> None:
        """Update `device`. A stick counts once it presses a direction, and the mouse if it moves in the picture."""
        device = self._device
        if isinstance(event, Press):
            device = "pad" if event.control in PAD_CONTROLS else "keys"
        elif isinstance(event, PointerMove) and event.inside and self.pointer.position != event.screen:
            device = "keys"
            self.touch._set_active(False)
        elif isinstance(event, TouchDown):
            device = "keys"
        if device == "pad":
            self.touch._set_active(False)
        if device != self._device:
            self._device = device
            self.device_changed.emit(device)

    def apply(self, event: ExternalEvent) -> None:
        """Take an event whose time has come."""
        self._note_device(event)
        self._dispatch(event)
        if isinstance(event, Press) and self.state.audiences.get(source_of(event.control, event.player)) is not NOBODY:
            self.touch._set_active(False)  # not for a key that a widget took, which a phone's own keyboard may send

    def _dispatch(self, event: ExternalEvent) -> None:
        key, self._confined_key = self._confined_key, None
        match event:
            case Press() | Release():
                emit_together(self._switch(event) + self._moved_axes())
            case Repeat():
                emit_together(self._switch(event))
            case StickMove() | TriggerMove():
                audience = self._filters.offer(event)
                self._tilt(event.player, self.player(event.player).pad._tilts(event), audience)
            case PointerMove() | PointerNudge() | Scroll():
                self.pointer._apply(event, self._filters.offer)
            case TouchDown() | TouchMove() | TouchUp():
                self.touch._apply(event)
            case TextEntry():
                audience = self._filters.offer(event)
                if key is not None and key[0] == event.time:  # or the key that closes a dialog would type in the game
                    audience &= key[1]
                if audience is not NOBODY:
                    self.keyboard._enter(event.text, audience)
            case LayoutChange():
                self.state.layout = event.labels
                self.keyboard.layout_changed.emit()
            case NumLockChange():
                self.keyboard._num_lock = event.on
            case PadChange():
                self._change_pad(self.player(event.player), event.name)

    def _switch(self, event: Press | Release | Repeat) -> Emits:
        state, source = self.state, source_of(event.control, event.player)
        if (source in state.down) == isinstance(event, Press):
            return []
        action = event.control.removeprefix(ACTION_PREFIX) if event.control.startswith(ACTION_PREFIX) else None
        if isinstance(event, Release):
            audience = state.audiences.pop(source)
            del state.down[source]
            state.tilted.discard(source)
            if action is None:
                self._filters.tell(event)
        elif isinstance(event, Repeat):
            audience = self._filters.offer(event) & state.audiences[source]
        else:
            state.down[source] = event
            if event.control in PAD_CONTROLS:
                self.queue.follow(partial(self._repeat, source, event), FIRST_REPEAT)
            offered = event if action is None else ActionPress(event.time, action, event.player)
            audience = state.audiences[source] = self._filters.offer(offered)
        if audience is NOBODY:
            return []
        if audience is not EVERYONE and not isinstance(event, Release):
            self._confined_key = event.time, audience
        self.player(source[1])
        return [emit for actions in (self, *self._players) for emit in actions._apply(event, source, audience)]

    def _repeat(self, source: Source, press: Press) -> None:
        if self.state.down.get(source) is press:
            self.queue.follow(partial(self._repeat, source, press), NEXT_REPEAT)
            self.apply(Repeat(self.queue.loop.now, *source))

    def _tilt(self, player: int, tilts: dict[str, float], audience: Audience) -> None:
        """Set the strengths of analogue controls, from 0 to 1, and press or release those that cross a threshold."""
        state, now = self.state, self.queue.loop.now
        presses: list[Press] = []
        for control, tilt in tilts.items():
            source = control, player
            state.tilts.pop(source, None)
            if tilt:
                state.tilts[source] = tilt, audience
            if source in state.tilted and tilt < RELEASE_AT:
                self.queue.follow(partial(self._cross_threshold, Release(now, *source)))
            elif source not in state.down and tilt >= PRESS_AT:
                presses.append(Press(now, *source))
        for press in presses:
            self.queue.follow(partial(self._cross_threshold, press))
        # Last, so that a direction which a filter takes never shows in an axis.
        self.queue.follow(lambda: emit_together(self._moved_axes()))

    def _cross_threshold(self, event: Press | Release) -> None:
        self._note_device(event)
        if isinstance(event, Press):
            self.state.tilted.add((event.control, event.player))
        emit_together(self._switch(event))

    def _change_pad(self, player: Player, name: str | None) -> None:
        state, was_connected = self.state, player.pad.connected
        player.pad._name = name
        if name is not None:
            if not was_connected:
                self.pad_connected.emit(player)
            return
        for control in PAD_CONTROLS:
            state.tilts.pop((control, player.number), None)
        for control, owner in state.down:
            if control in PAD_CONTROLS and owner == player.number:
                self.queue.follow(partial(self._cross_threshold, Release(self.queue.loop.now, control, owner)))
        self.queue.follow(lambda: emit_together(self._moved_axes()))
        if was_connected:
            self.queue.follow(lambda: self.pad_disconnected.emit(player))

    def _rebind(self) -> Emits:
        own = super()._rebind()
        return own + [emit for player in self._players for emit in player._rebind()]

    def _watched_axes(self) -> list[Axis[Any]]:
        return super()._watched_axes() + [axis for player in self._players for axis in player._watched_axes()]
