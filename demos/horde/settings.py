"""The settings screen, and what it keeps."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import trio
from msgspec import Meta

from demos.horde.style import GOLD
from nodes import Game
from nodes.ui import Button, Column, Dialog, Grid, Slider, Text, Toggle, menu
from reactor import Bus, Cursor, script

Volume = Annotated[float, Meta(ge=0, le=1)]


@dataclass
class Preferences:
    music: Volume = 0.7
    sounds: Volume = 1.0
    window_size: tuple[int, int] | None = None
    fullscreen: bool = False
    vsync: bool = True


def apply_settings(game: Game) -> None:
    saved = game.saves.open("settings", Preferences).data
    game.audio.music.volume, game.audio.sfx.volume = saved.music, saved.sounds
    game.window_size, game.fullscreen, game.vsync = saved.window_size, saved.fullscreen, saved.vsync
    game.cursor = Cursor("cursor.png", hotspot=(2, 2))


class Settings(Dialog):
    """Changes take effect at once, and are stored however the screen is left."""

    def __init__(self) -> None:
        super().__init__()
        self.resize, done = Button(_size_text(self.game.window_size or self.game.size)), Button("Done")
        done.clicked.connect(self.close)
        table = Grid(
            "Music", _volume(self.game.audio.music), "Sounds", _volume(self.game.audio.sfx), "Window", self.resize,
            "Fullscreen", self.switch("fullscreen"), "Vsync", self.switch("vsync"), columns=2, spacing=18,
        )  # fmt: skip
        self.add(Column(Text("Settings", text_size=32, color=GOLD, align="center"), table, done, spacing=24))

    def switch(self, setting: str) -> Toggle:
        toggle = Toggle(value=getattr(self.game, setting), name=setting)
        toggle.changed.connect(partial(setattr, self.game, setting))
        return toggle

    @script
    async def choose_a_size(self) -> None:
        sizes = {_size_text(size): size for size in self.game.window_sizes}
        async for _ in self.resize.clicked:
            if choice := await menu(*sizes, title="Window"):
                self.game.window_size, self.resize.text = sizes[choice], choice

    @script
    async def store(self) -> None:
        game = self.game
        try:
            await trio.sleep_forever()
        finally:  # also if the window is closed meanwhile
            save, audio = game.saves.open("settings", Preferences), game.audio
            save.data = Preferences(audio.music.volume, audio.sfx.volume, game.window_size, game.fullscreen, game.vsync)
            save.write()


def _size_text(size: tuple[int, int]) -> str:
    return f"{size[0]} x {size[1]}"


def _volume(bus: Bus) -> Slider:
    slider = Slider(bus.volume, step=0.1, size=(240, None), name=bus.name)
    slider.changed.connect(partial(setattr, bus, "volume"))
    return slider
