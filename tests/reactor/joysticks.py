"""A stand-in for glfw's joystick functions."""

from dataclasses import dataclass, field
from pathlib import Path

import glfw

from reactor import Assets
from reactor.display.gamepads import Gamepads
from reactor.display.glfw_gamepads import GlfwGamepads
from reactor.display.pad_table import PadTable


@dataclass
class FakePad:
    """A joystick that glfw has a mapping for, unless it has a `guid`. Then the lists are its raw controls."""

    model: str = "one"
    buttons: list = field(default_factory=lambda: [0] * 15)
    axes: list = field(default_factory=lambda: [0.0] * 4 + [-1.0] * 2)
    hats: list = field(default_factory=list)
    guid: str | None = None

    @property
    def buttons_and_hats(self):
        return self.buttons + [hat >> bit & 1 for hat in self.hats for bit in range(4)]


class Ports(dict):
    """The joysticks that glfw would report, by their numbers."""

    def __init__(self, monkeypatch, games_file=None, platform="linux"):
        def counted(name):
            return lambda number: (getattr(self[number], name), len(getattr(self[number], name)))

        functions = {
            "joystick_present": self.__contains__,
            "joystick_is_gamepad": lambda number: self[number].guid is None,
            "get_gamepad_state": lambda number: (self[number].buttons, self[number].axes),
            "get_gamepad_name": lambda number: self[number].model,
            "get_joystick_name": lambda number: self[number].model.encode(),
            "get_joystick_guid": lambda number: (
                self[number].guid or self[number].model.encode().hex().zfill(32)
            ).encode(),
            "get_joystick_axes": counted("axes"),
            "get_joystick_buttons": counted("buttons_and_hats"),
            "get_joystick_hats": counted("hats"),
        }
        for name, function in functions.items():
            monkeypatch.setattr(glfw, name, function)
        for name in ("SDL_GAMECONTROLLERCONFIG", "SDL_GAMECONTROLLERCONFIG_FILE"):
            monkeypatch.delenv(name, raising=False)
        self.read = GlfwGamepads(PadTable(games_file, Assets(Path()), platform)).read
        self.reader = Gamepads(self.read, lambda: self.focused)

    async def frame(self, scene, focused=True):
        self.focused = focused
        self.reader.attach(scene.input)
        events = self.reader.poll(scene.game.time)
        for event in events:
            scene.input.queue.send(event)
        await scene.game.tick
        return events
