"""The title, the cards between levels, and the pause menu."""

import trio

from demos.platformer.effects import weather
from demos.platformer.hero import Figure
from demos.platformer.options import Options
from demos.platformer.style import GOLD, HEIGHT, NIGHT, THEME, WIDTH, ZOOM, caption
from demos.platformer.tally import Form
from nodes import Camera, Overlay, Scene, Sketch, Sound, Sprite, TileMap
from nodes.ui import Button, Canvas, Column, Dialog, Widget
from reactor import first, script


class Curtain(Overlay):
    """A scene fades in from behind it, and out again."""

    def __init__(self) -> None:
        super().__init__(z=100, cosmetic=True)
        self.add(Sketch()).rectangle((WIDTH / 2, HEIGHT / 2), (WIDTH + 4, HEIGHT + 4), NIGHT)
        self.tween("opacity", to=0, seconds=0.3)

    async def close(self) -> None:
        await self.tween("opacity", to=1, seconds=0.25)


class Outdoors(Scene):
    """A hillside at sunset, with Tallow on it, behind whatever there is to read."""

    theme = THEME

    def __init__(self, form: Form) -> None:
        super().__init__()
        self.land = self.add(TileMap.load("title.tmx", solid=False))
        self.land.add(weather(self.land))
        self.add(Camera(zoom=ZOOM, position=(200, 176)))
        self.figure = self.add(Figure(form))
        self.figure.position = 88, 224


class Title(Outdoors):
    """Finishes with whether the player wants to play."""

    def __init__(self, best: int) -> None:
        super().__init__(Form.TAPER)
        self.logo = self.add(Sprite("logo.png", position=(202, 112), filter="nearest", z=9))
        self.play, self.options, self.quit = Button("Play"), Button("Options"), Button("Quit")
        self.menu = Column(self.play, self.options, self.quit, size=(180, None), anchor=(0.5, 0.62))
        record = Column(caption(f"Best {best:06}", color=GOLD), anchor="bottom", margin=20, visible=best > 0)
        self.add(Canvas(self.menu, record, autofocus=True))

    @script
    async def choose(self) -> None:
        self.game.audio.play_music("lullaby.ogg")
        while (choice := await first(self.play.clicked, self.options.clicked, self.quit.clicked)).index == 1:
            await Options().show(pause=False)
        self.game.audio.stop_music(fade=0.4)
        self.finish(choice.source is self.play.clicked)

    @script
    async def sway(self) -> None:
        while True:
            for y in (109, 112):
                await self.logo.tween("y", to=y, seconds=1.4, ease="sine_in_out")


class Card(Outdoors):
    """A heading and a few lines. It ends after `seconds`, or when the player has had enough."""

    def __init__(self, heading: str, *lines: str, form: Form, pose: str, sound: str, seconds: float) -> None:
        super().__init__(form)
        self.heading, self.sound, self.seconds = heading, sound, seconds
        self.figure.sprite.animate(pose)
        if pose == "out":
            self.figure.flame.destroy()
            self.land.tint = 0.35, 0.35, 0.6
        self.text = Column(caption(heading, 48, GOLD), Widget(size=(0, 4)), *map(caption, lines), anchor=(0.5, 0.3))
        self.add(Canvas(self.text))
        self.curtain = self.add(Curtain())

    @script
    async def wait(self) -> None:
        Sound(self.sound, bus="music").play()
        await self.text.slide_from((0, -60))
        with trio.move_on_after(self.seconds):
            keys = self.input
            await first(keys["jump"].pressed, keys["pause"].pressed, keys.key("enter").pressed, keys.touch.tapped)
        await self.curtain.close()
        self.finish()


class Paused(Dialog):
    """The level stands still behind it. It closes with True if the player gives up."""

    def __init__(self) -> None:
        super().__init__(closed_by="pause")
        go_on, self.options, give_up = Button("Resume"), Button("Options"), Button("Give up")
        go_on.clicked.connect(self.close)
        give_up.clicked.connect(lambda: self.close(True))
        self.add(Column(caption("Paused", 24, GOLD), go_on, self.options, give_up, min_size=(200, 0)))

    @script
    async def hum(self) -> None:
        await Sound("lullaby.ogg", loop=True, bus="music").play(fade=1)

    @script
    async def offer_options(self) -> None:
        while True:
            await self.options.clicked
            await Options().show(pause=False)
