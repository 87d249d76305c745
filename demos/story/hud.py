"""Hearts, the controls, and news."""

from collections.abc import Iterator
from contextlib import contextmanager

import trio

from demos.story.bag import Hearts
from demos.story.hero import Hero
from demos.story.items import ITEMS
from demos.story.style import HEIGHT, INK, THEME, WIDTH, lettering, tag
from nodes import Sketch
from nodes.ui import Canvas, Row
from reactor import Translatable, script, tr

CONTROLS = tr(
    "[action=left,right] Walk    [action=jump] Jump    [action=swing] Swing    [action=bag] Bag    [action=pause] Menu"
)


class Hud(Canvas):
    def __init__(self, hero: Hero) -> None:
        self.strip = Row(tag(Hearts(hero, 25)), tag(CONTROLS), anchor=("fill", 1), justify="between", margin=(10, 6))
        super().__init__(self.strip, theme=THEME)
        self.hero = hero
        self.news = self.add(lettering(tr("Tomo"), 25))
        self.news.position, self.news.opacity = (0, 198), 0
        self.announcement = self.spawn(trio.sleep, 0)

    def announce(self, text: Translatable) -> None:
        self.announcement.cancel()
        self.announcement = self.spawn(self.show_news, text)

    async def show_news(self, text: Translatable) -> None:
        self.news.text = text
        await self.news.tween("opacity", to=1, seconds=0.3)
        await trio.sleep(3)
        await self.news.tween("opacity", to=0, seconds=0.5)

    @contextmanager
    def letterbox(self) -> Iterator[None]:
        """Bars at the top and the bottom, with the key that skips, for as long as the block lasts."""
        bars = self.add(Sketch(z=1, opacity=0))
        bars.rectangle([(0, -HEIGHT / 2), (0, HEIGHT / 2)], (WIDTH + 4, 92), INK)
        bars.add(tag(tr("[action=skip] Skip"))).position = WIDTH / 2 - 110, HEIGHT / 2 - 23
        bars.tween("opacity", to=1, seconds=0.4)
        try:
            yield
        finally:
            bars.destroy()

    @script
    async def report_finds(self) -> None:
        async for item in self.hero.found:
            self.announce(tr("In the bag: [color=#ffd470]{item}[/color]", item=ITEMS[item].name))
