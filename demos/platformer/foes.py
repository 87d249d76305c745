"""Those who would put a candle out."""

import math
from typing import ClassVar

import trio

from demos.platformer.blocks import Block
from demos.platformer.effects import smoke, sparkle, splash
from demos.platformer.hero import Hero
from exactmath import cos
from nodes import Character, Sound, Sprite
from physics import Box
from reactor import Pair, script

SHELL_SPEED = 230
HALF = 6
"""Half of a foe's width and height."""


class Foe(Character):
    """Walks to and fro between walls and edges. It hurts to touch, unless the hero comes down on it."""

    sheet: ClassVar[str]
    speeds: ClassVar[tuple[float, float]] = (22, 36)
    points: ClassVar[int] = 100

    def __init__(self) -> None:
        super().__init__(
            Box(2 * HALF, 2 * HALF), layer="foes", blocked_by=["default"], groups=["foes", "sleepers"], z=3
        )
        self.sprite = self.add(Sprite(self.sheet, position=(0, HALF - 10), filter="nearest"))
        self.sprite.animate("walk")
        self.heading = -1

    @script
    async def move(self) -> None:
        speed = self.game.random.uniform(*self.speeds)
        async for _ in self.game.tick:
            toes = self.x + HALF * self.heading, self.y
            if self.wall or (self.on_floor and not self.scene.raycast(toes, (toes[0], self.y + 22), layers="default")):
                self.heading *= -1
            self.sprite.flip_x = self.heading < 0
            self.walk_at(speed * self.heading)

    def meet(self, hero: Hero) -> None:
        if hero.y < self.y + 1 and not hero.on_floor:
            self.stomped(hero)
        else:
            hero.hurt()

    def stomped(self, hero: Hero) -> None:
        hero.bounce()
        hero.earn(self.points, self.position - (0, 14))
        Sound("stomp.ogg").play()
        self.give_way()

    def give_way(self) -> None:
        sparkle(self)
        self.topple(0)

    def knock_out(self, hero: Hero, points: int = 0) -> None:
        """Be knocked out by fire, a shell, or a blow from below."""
        hero.earn(points or self.points, self.position - (0, 14))
        Sound("sizzle.ogg").play()
        smoke(self)
        self.topple(50 if self.x > hero.x else -50)

    def topple(self, drift: float) -> None:
        self.scene.add(Fallen(self.sheet, self.position, drift))
        self.destroy()


class Drip(Foe):
    sheet = "drip.json"

    def give_way(self) -> None:
        splash(self, 12)
        self.scene.add(Puddle((self.x, self.y + HALF)))
        self.destroy()


class Snail(Foe):
    sheet, speeds = "snail.json", (12, 20)

    def give_way(self) -> None:
        self.scene.add(Shell(self.position))
        self.destroy()


class Moth(Foe):
    """Flutters round a figure of eight."""

    sheet, points = "moth.json", 200

    async def move(self) -> None:
        self.gravity_scale, phase = 0, self.game.random.uniform(0, math.tau)
        async for _ in self.game.tick:
            angle = phase + self.time
            self.velocity = 18 * cos(angle), 20 * cos(2 * angle)


class Burr(Foe):
    """Sits still, and is all spines."""

    sheet, points = "burr.json", 200

    async def move(self) -> None:
        pass

    def stomped(self, hero: Hero) -> None:
        hero.hurt()


class Shell(Foe):
    """Lies still until it is kicked. Then it bowls over whatever it meets, until it is stomped on or wears out."""

    sheet = "snail.json"

    def __init__(self, position: Pair) -> None:
        super().__init__()
        self.position, self.heading, self.layer = position, 0, "bystanders"
        self.kicker: Hero | None = None
        self.remove_from_group("sleepers")
        self.sprite.animate("shell")

    async def move(self) -> None:
        async for hit in self.bumped:
            if self.heading * hit.normal.x < -0.8:
                self.slide(-self.heading)
                Sound("knock.ogg", reach=300).play()
                if self.kicker and isinstance(hit.other, Block):
                    hit.other.strike(self.kicker, hard=True)

    def slide(self, heading: int) -> None:
        self.heading = heading
        self.walk_at(SHELL_SPEED * heading)
        self.sprite.animate("spin" if heading else "shell")

    def meet(self, hero: Hero) -> None:
        if self.heading:
            super().meet(hero)
        else:
            self.kicker = hero
            self.slide(1 if self.x > hero.x else -1)
            Sound("kick.ogg").play()
            sparkle(self)

    def give_way(self) -> None:
        self.slide(0)

    @script
    async def bowl(self) -> None:
        points = 200
        async for hit in self.collision_entered:
            if self.heading and self.kicker and isinstance(hit.other, Foe) and hit.other.alive:
                hit.other.knock_out(self.kicker, points)
                points *= 2

    @script
    async def last(self) -> None:
        await trio.sleep(0.2)  # for the hero to bounce clear
        self.layer = "foes"
        await trio.sleep(12)
        smoke(self)
        self.destroy()


class Fallen(Sprite):
    """What is left of a foe: it turns over, and drops out of the picture."""

    def __init__(self, sheet: str, position: Pair, drift: float) -> None:
        super().__init__(sheet, position=position, filter="nearest", flip_y=True, z=6, cosmetic=True)
        self.drift = drift

    @script
    async def fall(self) -> None:
        self.tween("x", to=self.x + self.drift, seconds=1)
        await self.tween("y", to=self.y - 22, seconds=0.2, ease="quad_out")
        await self.tween("y", to=self.y + 300, seconds=0.8, ease="quad_in")
        self.destroy()


class Puddle(Sprite):
    def __init__(self, position: Pair) -> None:
        super().__init__("drip.json", position=position, pivot=(0.5, 1), filter="nearest", cosmetic=True)
        self.animate("flat")

    @script
    async def dry(self) -> None:
        await self.tween("opacity", to=0, seconds=0.8, ease="cubic_in")
        self.destroy()
