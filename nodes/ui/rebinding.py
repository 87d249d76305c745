"""A row of an options screen, with which the player changes an action's controls."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Literal, Unpack

import trio

from nodes.core.lifecycle import walk
from nodes.core.properties import MAKE_ANEW, Property
from nodes.core.registry import register
from nodes.ui.button import Button
from nodes.ui.column import Column
from nodes.ui.containers import Row
from nodes.ui.displays import Text
from nodes.ui.layout import LayoutNode
from nodes.ui.widget import WidgetOptions, managed
from reactor import Actions, Script, Signal, is_destroyed

Device = Literal["keys", "pad"]

PATIENCE = 5
"""The seconds that a row waits for a press. Any button of a gamepad may be wanted, so none can mean "cancel"."""


@register
class Rebinder(Row):
    """The action's name, and a button for each of `devices` that shows its first control there.

    After a click, the next press takes that control's place. Another rebinder's action that had it gets the old one:
    any player's for a key, and only the same player's for a gamepad.
    """

    action = Property[str, str](
        get=lambda row: row._action_, fixed=MAKE_ANEW, doc="The name of the action whose controls the row changes."
    )
    text = Property[object, object](
        get=lambda row: row._text_, fixed=MAKE_ANEW, doc="The row's caption. None makes one from the action's name."
    )
    player = Property[int | None, int | None](
        get=lambda row: row._player_,
        fixed=MAKE_ANEW,
        doc="The number of the player whose controls change. None is for anyone.",
    )
    devices = Property[tuple[Device, ...], tuple[Device, ...]](
        get=lambda row: row._devices_, fixed=MAKE_ANEW, doc="The devices for each of which the row has a button."
    )
    waiting = Property[object, object](
        get=lambda row: row._waiting_text_, fixed=MAKE_ANEW, doc="What a button shows while it waits for a press."
    )
    buttons: "dict[Device, Button]"

    changed = Signal[str]()
    """Emitted with the control that the player has chosen."""

    _capture_: Script | None = None
    _awaited_device_: Device | None = None

    def __init__(
        self,
        action: str,
        text: object = None,
        *,
        player: int | None = None,
        devices: tuple[Device, ...] = ("keys", "pad"),
        waiting: object = "Press…",
        **options: Unpack[WidgetOptions],
    ) -> None:
        super().__init__(Text(action.replace("_", " ").capitalize() if text is None else text, grow=1), **options)
        if not devices or not {*devices} <= {"keys", "pad"}:
            raise ValueError(f'devices is ("keys",), ("pad",) or both, not {devices!r}')
        self._action_, self._text_, self._player_ = action, text, player
        self._devices_, self._waiting_text_ = devices, waiting
        self.buttons = {device: self.add(managed(_Slot())) for device in devices}
        for device, button in self.buttons.items():
            button.clicked.connect(partial(self._ask_, device), owner=self)

    @property
    def _actions_(self) -> Actions:
        return self.input if self._player_ is None else self.input.player(self._player_)

    def _widths_(self, columns: list[list[LayoutNode]], room: float) -> list[float]:
        """Short of room, the buttons narrow as far as their texts allow, and alike in neighbouring rows."""
        widths = {member: member._wanted_width_() for (member,) in columns}
        slots = [member for member in widths if isinstance(member, _Slot)]
        room -= self._width_without_slots_in_any_row_()
        if math.fsum(widths[slot] for slot in slots) > room:
            for done, slot in enumerate(sorted(slots, key=lambda slot: -slot._natural_narrowest_())):
                widths[slot] = min(widths[slot], max(room // (len(slots) - done), slot._natural_narrowest_()))
                room -= widths[slot]
        return list(widths.values())

    def _content_width_(self, members: list[LayoutNode]) -> float:
        slots = math.fsum(member._wanted_width_() for member in members if isinstance(member, _Slot))
        return self._width_without_slots_in_any_row_() + slots

    def _aligned_rows_(self) -> "list[Rebinder]":
        """This row, and the rows that it lines up with."""
        rows = self._parent_._laid_out_() if isinstance(self._parent_, Column) else []
        return [self, *(row for row in rows if isinstance(row, Rebinder) and len(row.buttons) == len(self.buttons))]

    def _width_without_slots_in_any_row_(self) -> float:
        return max(row._width_without_slots_() for row in self._aligned_rows_())

    def _width_without_slots_(self) -> float:
        return self._total_([0 if isinstance(each, _Slot) else each._wanted_width_() for each in self._laid_out_()])

    def _attach_(self) -> None:
        super()._attach_()
        if self._scene_ is not None and not hasattr(self, "_watch_"):
            self._watch_ = self._actions_.rebound.connect(self._show_)
            self.input.keyboard.layout_changed.connect(self._show_)
            self._show_()

    def _activity_changed_(self) -> None:
        super()._activity_changed_()
        if self._frozen_ and self._capture_ is not None:
            self._capture_.cancel()

    def _first_(self, device: Device) -> str | None:
        controls = self._actions_[self._action_].controls
        return next((control for control in controls if control.startswith("pad.") == (device == "pad")), None)

    def _show_(self, _: object = None) -> None:
        for device, button in self.buttons.items():
            control = self._first_(device)
            label = "—" if control is None else self.input.label(control)
            if (text := self._waiting_text_ if device == self._awaited_device_ else label) != button.text:
                button.text = text
                for slot in (slot for row in self._aligned_rows_() for slot in row.buttons.values()):
                    slot._relayout_()

    def _ask_(self, device: Device) -> None:
        if self._awaited_device_ is None:
            self._capture_ = Script(self, self._rebind_, device)

    async def _rebind_(self, device: Device) -> None:
        control, self._awaited_device_ = None, device
        self._show_()
        try:
            with trio.move_on_after(PATIENCE):
                cancel = ("escape", "pad.b") if device == "keys" else ("escape", "mouse.left")
                control = await self._actions_.next_control(device, cancel=cancel)
        finally:
            self._awaited_device_ = None
            if not is_destroyed(self) and self._scene_ is not None:
                self._show_()
        if control is not None and control != (old := self._first_(device)):
            # Rows with no player come first, since player 0 inherits their keys unless it has its own.
            for row in sorted(self._rival_rows_(device), key=lambda row: row._player_ is not None):
                row._swap_({control: old})
            self._swap_({control: old, old: control}, control)
            self.changed.emit(control)

    def _rival_rows_(self, device: Device) -> "Iterator[Rebinder]":
        """The rows whose controls could clash with its own. All players share the keyboard, and none a gamepad."""
        rows = (row for row in walk(self.scene) if isinstance(row, Rebinder))
        others = (row for row in rows if (row._action_, row._player_ or 0) != (self._action_, self._player_ or 0))
        return (row for row in others if device == "keys" or row._player_ == self._player_)

    def _swap_(self, swaps: dict[str | None, str | None], *wanted: str) -> None:
        present = self._actions_[self._action_].controls
        controls = tuple(dict.fromkeys(filter(None, (*(swaps.get(each, each) for each in present), *wanted))))
        if controls != present:
            self._actions_.bind(self._action_, controls)


class _Slot(Button):
    """A button that is wide enough for most controls' names, so that the rows line up.

    The name of this class is a step of paths in scene files.
    """

    def _natural_width_(self) -> float:
        return max(9.5 * self.label.size, math.ceil(self._longest_text_() + self.label.size))

    def _natural_narrowest_(self) -> float:
        return math.ceil(self._longest_text_() + self.label.size / 2)

    def _longest_text_(self) -> float:
        """The width of the longest text in this button's column."""
        row = self._parent_
        if not isinstance(row, Rebinder) or self not in (slots := list(row.buttons.values())):
            return self.label._uncut_.width
        return max(
            list(other.buttons.values())[slots.index(self)].label._uncut_.width for other in row._aligned_rows_()
        )
