"""The options screen, and the settings that it keeps."""

from dataclasses import dataclass, field
from functools import partial

import trio

from demos.platformer.style import GOLD, caption
from nodes import Game
from nodes.ui import Button, Column, Dialog, Grid, Rebinder, Row, Slider, Text, Toggle
from reactor import script

VOLUMES = {"music": "Music", "sfx": "Effects"}


@dataclass
class Settings:
    volumes: dict[str, float] = field(default_factory=lambda: {"music": 0.8, "sfx": 1.0})
    fullscreen: bool = False


def apply_settings(game: Game) -> None:
    settings = game.saves.open("settings", Settings).data
    for bus in VOLUMES:
        game.audio[bus].volume = max(0, min(settings.volumes.get(bus, 1), 1))
    game.fullscreen = settings.fullscreen
    game.saves.load_bindings()


class Options(Dialog):
    """Changes take effect at once, and are stored however the screen is left."""

    def __init__(self) -> None:
        super().__init__()
        sliders = Grid(columns=2)
        for bus, name in VOLUMES.items():
            sliders.add(Text(name))
            slider = sliders.add(Slider(self.game.audio[bus].volume, step=0.1, grow=1, name=name))
            slider.changed.connect(partial(setattr, self.game.audio[bus], "volume"))
        fullscreen = Toggle("Fullscreen", self.game.fullscreen, grow=1)
        fullscreen.changed.connect(partial(setattr, self.game, "fullscreen"))
        reset, done = Button("Reset keys"), Button("Done")
        reset.clicked.connect(self.input.reset_bindings)
        done.clicked.connect(self.close)
        keys = Column(*map(Rebinder, self.input.bindings), spacing=5)
        keys.visible = reset.visible = not self.input.touch.active
        self.add(Column(caption("Options", 24, GOLD), sliders, keys, Row(fullscreen, reset, done), min_size=(480, 0)))

    @script
    async def store(self) -> None:
        game = self.game
        try:
            await trio.sleep_forever()
        finally:  # also if the window is closed meanwhile
            save = game.saves.open("settings", Settings)
            save.data = Settings({bus: game.audio[bus].volume for bus in VOLUMES}, game.fullscreen)
            save.write()
            game.saves.write_bindings()
