"""Sagi the heron, who has swallowed the moon."""

import trio

from demos.story.fixtures import Sensor
from demos.story.hero import Hero, Target
from demos.story.heron_figure import HEAD_UP, STEP_SECONDS, STRIDE, HeronFigure
from nodes import Node, Particles, Sound, Sprite, persistent
from physics import Box
from reactor import Signal, first, script

SIZE = 0.85
PACE = SIZE * STRIDE / STEP_SECONDS
NEAREST, FURTHEST = 110, 215
"""How far ahead the beak can strike."""
WEST, EAST = 190, 760


@persistent("health", "x")
class Heron(Node):
    health: int = 3
    aimed = Signal[float]()
    """The x at which the beak is about to strike."""
    stuck = Signal[None]()

    def __init__(self) -> None:
        super().__init__(z=4)
        self.facing = -1
        self.figure = self.add(HeronFigure())
        self.figure.scale = -SIZE, SIZE
        self.skull = self.figure.aim.add(Target(28))
        self.figure.stand.play()

    def face(self, x: float) -> None:
        self.facing = 1 if x > self.x else -1
        self.figure.scale = self.facing * SIZE, SIZE

    async def fight(self, hero: Hero) -> None:
        while self.health:
            await self.stalk(hero)
            await self.stab(hero)
            blow = await first(self.skull.struck, trio.sleep(1.2 + 0.3 * self.health))
            if blow.source is self.skull.struck:
                self.health -= 1
                self.figure.flash_amount = 1
                self.figure.tween("flash_amount", to=0, seconds=0.3)
                Sound("cry.ogg").play()
            await self.look_up(hero)
            if blow.source is self.skull.struck and self.health:
                await self.rage(hero)

    async def stride_to(self, x: float) -> None:
        x = max(WEST, min(x, EAST))
        self.figure.walk_cycle.play(speed=1 if (x - self.x) * self.facing > 0 else -1)
        await self.tween("x", to=x, seconds=abs(x - self.x) / PACE)
        self.figure.stand.play()

    async def stalk(self, hero: Hero) -> None:
        await trio.sleep(self.game.random.uniform(0.2, 0.8))
        self.face(hero.x)
        await self.stride_to(hero.x - self.facing * self.game.random.uniform(150, 190))

    async def stab(self, hero: Hero) -> None:
        figure = self.figure
        self.face(hero.x)
        ahead = max(NEAREST, min(abs(hero.x - self.x), FURTHEST))
        mark = self.add(Sprite("pip@2x.png", position=(self.facing * ahead, 0), scale=0, tint=(1, 0.3, 0.2), z=2))
        mark.tween("scale", to=(2.4, 0.45), seconds=0.3, ease="back_out")
        self.aimed.emit(mark.world_position.x)
        figure.gaze.target = mark
        await figure.aim.tween("position", to=(50, -345), seconds=0.35 + 0.1 * self.health, ease="quad_out")
        Sound("swing.ogg", pitch=0.6).play()
        figure.crouch.play()
        await figure.aim.tween("position", to=(ahead / SIZE - 32, -58), seconds=0.16, ease="quad_in")
        figure.gaze.target = mark.world_position
        Sound("thud.ogg").play()
        Particles(speed=(80, 260), angle=(3.4, 6), gravity=(0, 700), life=0.5, size=(5, 11)).explode(mark, 24)
        if hero.position.distance_to(mark.world_position) < 40:
            hero.hurt()
        mark.destroy()
        self.stuck.emit()

    async def look_up(self, hero: Hero) -> None:
        self.figure.stand.play()
        await self.figure.aim.tween("position", to=HEAD_UP, seconds=0.5, ease="back_out")
        self.figure.gaze.target = hero

    async def rage(self, hero: Hero) -> None:
        """Back away with beating wings, and send feathers along the ground."""
        self.figure.flap.play()
        await self.stride_to(EAST if hero.x < (WEST + EAST) / 2 else WEST)
        self.face(hero.x)
        for _ in range(4 - self.health):
            Sound("swing.ogg", pitch=0.8).play()
            self.scene.add(Feather(self))
            await trio.sleep(self.game.random.uniform(1, 1.3))
        self.figure.flap.stop()


class Feather(Sensor):
    def __init__(self, heron: Heron) -> None:
        super().__init__(Box(34, 10), heron.to_world((30 * heron.facing, -18)))
        self.add_to_group("feathers")
        self.way = heron.facing
        self.add(Sprite("feather@2x.png", flip_x=self.way < 0, z=6))

    @script
    async def fly(self) -> None:
        await self.tween("x", to=self.x + 900 * self.way, seconds=2.6)
        self.destroy()

    @script
    async def sting(self) -> None:
        (await self.visitor()).hurt()
        self.destroy()
