"""Reading glfw's joysticks as gamepads."""

import logging
from typing import Any, NamedTuple

import glfw

from reactor.display.gamepads import PadState
from reactor.display.pad_mapping import JoystickState, PadMapping
from reactor.display.pad_table import PadTable, players_file
from reactor.input.controls import MOST_PLAYERS, PAD_BUTTONS

log = logging.getLogger("reactor")

_BUTTONS = {
    name: getattr(glfw, f"GAMEPAD_BUTTON_{'DPAD_' * (button in ('UP', 'DOWN', 'LEFT', 'RIGHT'))}{button}")
    for name in PAD_BUTTONS
    for button in [name.removeprefix("pad.").upper()]
}


class _Model(NamedTuple):
    name: str
    mapping: PadMapping | None
    """None leaves it to glfw, which knows Windows' XInput and the gamepads of its own time."""


class GlfwGamepads:
    """The engine applies mappings itself. glfw refuses one that makes a stick of buttons, or names a missing button."""

    def __init__(self, table: PadTable) -> None:
        self._table = table
        self._models: dict[tuple[bytes, bytes], _Model | None] = {}

    def read(self) -> dict[int, PadState]:
        pads = {}
        for joystick in filter(glfw.joystick_present, range(MOST_PLAYERS)):
            key: tuple[Any, Any] = glfw.get_joystick_guid(joystick), glfw.get_joystick_name(joystick)
            if None in key:  # any call may be the one that finds it unplugged
                continue
            if key not in self._models:
                self._models[key] = self._identify(joystick, *key)
            if (model := self._models[key]) is not None and (state := _read(joystick, model.mapping)):
                buttons, axes = state
                held = {name for name, index in _BUTTONS.items() if buttons[index]}
                pads[joystick] = PadState(key[0], model.name, held, axes)
        return pads

    def _identify(self, joystick: int, guid: bytes, raw_name: bytes) -> _Model | None:
        match, name = self._table.find(guid.decode(), raw_name), raw_name.decode(errors="replace") or "Gamepad"
        if not (match and match.is_exact) and glfw.joystick_is_gamepad(joystick):
            return _Model(glfw.get_gamepad_name(joystick) or name, None)
        if match is not None:
            return _Model(match.mapping.name.strip("*") or name, match.mapping)
        log.warning(
            'the controller "%s" has no gamepad mapping, so the game cannot use it. Add a line for its GUID, %s, in '
            'the format of SDL\'s GameControllerDB, to "%s".',
            *(name, guid.decode(), players_file()),
        )
        return None


def _listed(pointer_and_count: Any) -> list[Any]:
    values, count = pointer_and_count
    return list(values[:count]) if count else []


def _read(joystick: int, mapping: PadMapping | None) -> Any:
    if mapping is None:
        return glfw.get_gamepad_state(joystick)
    axes, hats = _listed(glfw.get_joystick_axes(joystick)), _listed(glfw.get_joystick_hats(joystick))
    buttons = _listed(glfw.get_joystick_buttons(joystick))
    own_buttons = buttons[: len(buttons) - 4 * len(hats)]  # glfw repeats each hat there, as four buttons
    return mapping.read(JoystickState(axes, own_buttons, hats)) if axes or buttons else None
