"""A player who knows the way, reads every line, and has the same keys and mouse as anyone."""

from collections.abc import Callable

import trio

from demos.story import talks
from demos.story.folk import Umbrella
from demos.story.hero import HEARTS, PAW
from demos.story.heron import Feather, Heron
from demos.story.room import Room
from demos.story.screens import LastPage
from demos.story.speech import Speech
from nodes import Game
from nodes.ui import click, drag
from reactor import first

FAVOURITES = talks.WHO, talks.PAY, talks.GOING, talks.OFFER, talks.COMFORT


async def autopilot(game: Game) -> None:
    await game.tick
    game.input.key("enter").tap()
    await game.tick
    pilot = Pilot(game)
    await first(pilot.read(), pilot.play())


class Pilot:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.hero = self.room.hero
        self.held: set[str] = set()

    @property
    def room(self) -> Room:
        return next(scene for scene in self.game.scenes if isinstance(scene, Room))

    async def play(self) -> None:
        await self.teahouse()
        await self.grove()
        await self.mere()
        await self.until(lambda: any(isinstance(scene, LastPage) for scene in self.game.scenes))

    async def read(self) -> None:
        while await self.game.tick:
            for speech in [
                node for dialog in self.game.scenes[1:] for node in dialog.walk() if isinstance(node, Speech)
            ]:
                await first(self.answer(speech), speech.destroyed)

    async def answer(self, speech: Speech) -> None:
        await self.until(lambda: bool(speech.footer.children))
        await trio.sleep(0.9)
        if speech.answers:
            await click(str(next(answer for answer in FAVOURITES if answer in speech.answers)))
        else:
            self.game.input["talk"].tap()

    async def teahouse(self) -> None:
        await self.go(520)
        await self.until(lambda: "mallet" in self.hero.pockets and len(self.game.scenes) == 1)
        await self.from_the_bag("mallet", f"Pocket {PAW}")
        for start, end in ((690, 790), (840, 944), (1110, 1250)):
            await self.leap(start, end)
        await self.go(1384)
        await trio.sleep(0.5)
        self.game.input["talk"].tap()
        await self.until(lambda: self.hero.y < 300)
        await self.leave()

    async def grove(self) -> None:
        hero = self.hero
        await self.go(436)
        self.hold("jump", True)
        self.steer(2000)
        await self.until(lambda: hero.rope is not None)
        self.hold("jump", False)
        await self.until(lambda: hero.x > 715)
        await self.leap(hero.x, 880)
        for start, end in ((1010, 1136), (1200, 1310), (1400, 1590)):
            await self.leap(start, end)
        for foe in hero.scene.group("foes", Umbrella):
            await self.fend_off(foe)
        await self.go(1650)
        await self.until(lambda: hero.on_floor)
        await self.leap(1650, 1810)
        await self.leave()

    async def fend_off(self, foe: Umbrella) -> None:
        hero = self.hero
        while await self.game.tick and foe.alive:
            self.steer(hero.x if (foe.x - hero.x) * hero.facing > 0 else foe.x)
            if foe.position.distance_to((hero.x + 26 * hero.facing, hero.y)) < 58:
                self.game.input["swing"].tap()
                await trio.sleep(0.32)

    async def mere(self) -> None:
        hero, heron = self.hero, self.room.map.find("Things/Heron", Heron)
        self.steer(2000)
        await self.until(lambda: not hero.controls.enabled)
        self.steer(hero.x)
        await self.until(lambda: hero.controls.enabled)
        if hero.hearts < HEARTS and "dumplings" in hero.pockets:
            await self.from_the_bag("dumplings", "Mouth")
        await first(self.duel(heron), self.hop_over_feathers())

    async def duel(self, heron: Heron) -> None:
        while heron.health:
            mark = await heron.aimed
            await first(self.go(mark + 75 * heron.facing), heron.stuck)
            await trio.sleep(0.8)
            await self.go(mark + 25 * heron.facing)
            self.game.input["swing"].tap()
            await trio.sleep(0.2)

    async def hop_over_feathers(self) -> None:
        while await self.game.tick:
            gaps = [(self.hero.x - feather.x) * feather.way for feather in self.hero.scene.group("feathers", Feather)]
            self.hold("jump", any(0 < gap < 130 for gap in gaps))

    async def from_the_bag(self, item: str, target: str) -> None:
        self.game.input["bag"].tap()
        await trio.sleep(0.8)
        await drag(f"Pocket {self.hero.pockets.index(item)}", target)
        await trio.sleep(0.8)
        self.game.input["bag"].tap()
        await self.game.tick

    async def leave(self) -> None:
        room = self.room
        self.steer(self.hero.x + 1000)
        await room.destroyed
        await self.game.tick

    async def leap(self, start: float, end: float) -> None:
        await self.go(start)
        self.hold("jump", True)
        await self.go(end)
        await self.until(lambda: self.hero.on_floor)
        self.hold("jump", False)

    async def go(self, x: float) -> None:
        while self.steer(x):
            await self.game.tick

    def steer(self, x: float) -> bool:
        """Return whether there is still a way to go."""
        self.hold("left", x < self.hero.x - 4)
        self.hold("right", x > self.hero.x + 4)
        return abs(x - self.hero.x) > 4

    def hold(self, name: str, down: bool) -> None:
        action = self.game.input[name]
        if down != (name in self.held):
            self.held ^= {name}
            action.press() if down else action.release()

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            await self.game.tick
