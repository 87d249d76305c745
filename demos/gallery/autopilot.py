"""A visitor who tours the pages with the mouse."""

from contextlib import suppress

import trio

from demos.gallery.lights import Lights
from demos.gallery.particles import Fireworks
from demos.gallery.shaders import Shaders
from demos.gallery.text import Lettering
from demos.gallery.widgets import Widgets
from nodes import Game, Scene
from nodes.ui import click, find, type_in
from reactor import ExactRandom, Pair, Vector


async def autopilot(game: Game) -> None:
    await Visitor(game).tour()


class Visitor:
    def __init__(self, game: Game) -> None:
        self.game, self.random = game, ExactRandom(game.seed)
        self.hand = Vector(300, 330)  # its own, so that a real mouse over the window does not change the tour

    async def tour(self) -> None:
        while True:
            await self.game.tick
            page = self.game.scenes[0]
            with suppress(LookupError, RuntimeError):  # a person has turned the page, or opened a dialog over it
                await self.visit(page)
            await trio.sleep(0.6)
            if page.alive:
                self.game.input["next"].tap()

    async def visit(self, page: Scene) -> None:
        match page:
            case Lights():
                await self.cast_about(2)
                await self.slide("Soft shadows")
                await self.cast_about(2)
            case Fireworks():
                await self.cast_about(2)
                await self.slide("Stars in a rocket")
                await self.slide("Wind")
                await self.cast_about(3)
            case Lettering():
                for point in (100, 220), (235, 220), (505, 220), (640, 274):
                    await self.glide(point, 0.7)
                await self.slide("Story's width")
                await self.press(self.random.choice(["Left", "Center", "Right"]))
                await self.slide("Headline's outline")
            case Shaders():
                await self.cast_about(2)
                await self.slide("Speed of the clips")
                await self.cast_about(2)
            case Widgets():
                await type_in("Name", self.random.choice(["Barnaby", "Tuft", "Minerva"]))
                for target in "Routes", "Send a letter", "Send", "Light theme", "Feed", "A fat moth":
                    await self.press(target)

    async def glide(self, to: Pair, seconds: float) -> None:
        pointer, ticks = self.game.input.pointer, round(seconds * 60)
        start, way = self.hand, Vector(*to) - self.hand
        self.hand = Vector(*to)
        for tick in range(1, ticks + 1):
            share = tick / ticks
            pointer.move(start + way * share * share * (3 - 2 * share))
            await self.game.tick

    async def cast_about(self, times: int) -> None:
        for _ in range(times):
            await self.glide((self.random.uniform(110, 640), self.random.uniform(150, 500)), 0.8)
            self.game.input["cast"].tap()

    async def press(self, name: str) -> None:
        await self.glide(find(name).world_position, 0.6)
        await click(name)
        await trio.sleep(0.2)

    async def slide(self, name: str) -> None:
        middle, button = find(name).world_position, self.game.input.key("mouse.left")
        await self.glide(middle, 0.3)
        button.press()
        await self.glide(middle + Vector(self.random.uniform(-70, 70), 0), 0.4)
        button.release()
