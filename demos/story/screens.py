"""The title, the pause menu and the last page."""

import trio

from demos.story.options import Options
from demos.story.scenery import Water, leaves
from demos.story.slots import Progress, Slots
from demos.story.style import GOLD, THEME, lettering
from nodes import Camera, Scene, Sprite, TileMap
from nodes.ui import Button, Canvas, Column, Dialog, Panel, Text
from reactor import Translatable, first, script, tr


class Backdrop(Scene):
    """The teahouse and those who live there, behind whatever there is to read."""

    theme = THEME

    def __init__(self) -> None:
        super().__init__()
        self.land = self.add(TileMap.load("teahouse.tmx", solid=False, filter="linear"))
        self.add(Sprite("gama@2x.png", frames=4, pivot=(0.5, 0.97), position=(570, 448))).animate(fps=3)
        self.add(Sprite("tomo@2x.png", frames=13, pivot=(0.5, 0.97), position=(500, 448))).animate((0, 1), fps=2)
        self.add(leaves(self.land))
        self.add(Water())
        self.add(Camera(limits=self.land.bounds))


class Title(Backdrop):
    """Finishes with the progress to start from, or None to quit."""

    @script
    async def choose(self) -> None:
        self.game.audio.play_music("dusk.ogg", fade=1)
        self.add(lettering(tr("The Borrowed Moon"), 68)).position = 480, 78
        new, saved, options, leave = map(Button, (tr("New game"), tr("Saved games"), tr("Options"), tr("Quit")))
        self.add(
            Canvas(Panel(Column(new, saved, options, leave), size=(240, None), anchor=(0.95, 0.62)), autofocus=True)
        )
        new.clicked.connect(lambda: self.finish(Progress()))
        leave.clicked.connect(self.finish)
        while True:
            if (await first(saved.clicked, options.clicked)).source is options.clicked:
                await Options().show(pause=False)
            elif progress := await Slots().show(pause=False):
                self.finish(progress)


class LastPage(Backdrop):
    def __init__(self, words: Translatable) -> None:
        super().__init__()
        self.words = words
        for name in ("Sky", "Far", "Near"):
            self.land.layer(name).tint = 0.35, 0.5, 0.85
        self.add(Sprite("moon@2x.png", position=(800, 110)))

    @script
    async def be_read(self) -> None:
        self.game.audio.play_music("dusk.ogg", fade=2)
        words = self.add(lettering(self.words, 27))
        words.width, words.position = 560, (340, 80)
        await words.reveal(per_second=25)
        end = self.add(lettering(tr("The End"), 48))
        end.position, end.color, end.opacity = (340, 180), GOLD, 0
        await end.tween("opacity", to=1, seconds=1)
        with trio.move_on_after(8):
            await first(self.input["talk"].pressed, self.input["jump"].pressed, self.input["pause"].pressed)
        self.finish()


class Paused(Dialog):
    """Closes with a saved game to load, with False for the title, or with None to go on."""

    def __init__(self, present: Progress) -> None:
        super().__init__(closed_by="pause")
        self.present = present

    @script
    async def choose(self) -> None:
        resume, saved, options, leave = map(
            Button, (tr("Resume"), tr("Saved games"), tr("Options"), tr("To the title"))
        )
        title = Text(tr("Paused"), text_size=30, color="accent")
        self.add(Column(title, resume, saved, options, leave, min_size=(240, 0)))
        resume.clicked.connect(self.close)
        leave.clicked.connect(lambda: self.close(False))
        while True:
            if (await first(saved.clicked, options.clicked)).source is options.clicked:
                await Options().show()
            elif progress := await Slots(self.present).show():
                self.close(progress)
