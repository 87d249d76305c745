"""The language and the volumes, which are kept from run to run."""

from dataclasses import dataclass, field
from functools import partial

import trio

from demos.story.style import THEME
from nodes import Game
from nodes.ui import Button, Column, Dialog, Grid, Row, Slider, Text
from reactor import language_name, script, tr

VOLUMES = {"music": tr("Music"), "sfx": tr("Effects")}


@dataclass
class Settings:
    language: str | None = None
    volumes: dict[str, float] = field(default_factory=dict)


def apply_settings(game: Game) -> None:
    settings = game.saves.open("settings", Settings).data
    if settings.language in game.languages:
        game.language = settings.language
    for bus in VOLUMES:
        game.audio[bus].volume = max(0, min(settings.volumes.get(bus, 1), 1))


class Options(Dialog):
    def __init__(self) -> None:
        super().__init__(closed_by="pause", theme=THEME)
        languages = Row(spacing=6)
        for tag in self.game.languages:
            languages.add(Button(language_name(tag), grow=1)).clicked.connect(
                partial(setattr, self.game, "language", tag)
            )
        settings = Grid(tr("Language"), languages, columns=2, spacing=14)
        for bus, name in VOLUMES.items():
            settings.add(Text(name))
            slider = settings.add(Slider(self.game.audio[bus].volume, step=0.1, grow=1))
            slider.changed.connect(partial(setattr, self.game.audio[bus], "volume"))
        notice = Text(tr("The Japanese translation was made by a language model."), text_size=15, color="muted")
        back = Button(tr("Back"))
        back.clicked.connect(self.close)
        self.add(Column(Text(tr("Options"), text_size=30, color="accent"), settings, notice, back, min_size=(440, 0)))

    @script
    async def store(self) -> None:
        game = self.game
        try:
            await trio.sleep_forever()
        finally:  # also if the window is closed meanwhile
            save = game.saves.open("settings", Settings)
            save.data = Settings(game.language, {bus: game.audio[bus].volume for bus in VOLUMES})
            save.write()
