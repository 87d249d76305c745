"""Reading glfw's gamepads."""

import glfw

from reactor.display.gamepads import PadState
from reactor.input.controls import MOST_PLAYERS, PAD_BUTTONS

_BUTTONS = {
    name: getattr(glfw, f"GAMEPAD_BUTTON_{'DPAD_' * (button in ('UP', 'DOWN', 'LEFT', 'RIGHT'))}{button}")
    for name in PAD_BUTTONS
    for button in [name.removeprefix("pad.").upper()]
}


def read_gamepads() -> dict[int, PadState]:
    pads = {}
    for joystick in range(MOST_PLAYERS):
        if glfw.joystick_is_gamepad(joystick) and (state := glfw.get_gamepad_state(joystick)):
            buttons, axes = state
            held = {name for name, index in _BUTTONS.items() if buttons[index]}
            name = glfw.get_gamepad_name(joystick) or "Gamepad"
            pads[joystick] = PadState(glfw.get_joystick_guid(joystick), name, held, axes)
    return pads
