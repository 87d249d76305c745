"""Granny Gama, and her umbrella."""

import trio

from demos.story import talks
from demos.story.fixtures import Prompt, Sensor
from demos.story.hero import Hero, Target
from nodes import Character, Node, Particles, PlatformGraph, Sound, Sprite, persistent
from physics import Box
from reactor import first, script, tr

SIGHT = 900
"""How near the hero has to come for the umbrella to give chase."""


class Gama(Node):
    def __init__(self) -> None:
        super().__init__()
        self.add(Sprite("gama@2x.png", frames=4, pivot=(0.5, 0.97), cosmetic=True)).animate(fps=3)
        self.earshot = self.add(Sensor(Box(120, 900)))

    @script
    async def chat(self) -> None:
        hero = await self.earshot.visitor()
        if "mallet" not in hero.pockets:
            with hero.hands_off():
                await talks.errand(hero)
        prompt = self.add(Prompt(tr("[action=talk] Talk"), 150))
        while True:
            await prompt.answered()
            with hero.hands_off():
                await talks.advice(hero)


@persistent("position", "health")
class Umbrella(Character):
    """It hops after the hero from plank to plank, and folds at the second blow."""

    health: int = 2

    def __init__(self) -> None:
        super().__init__(Box(22, 44).moved((0, -22)), layer="foes", blocked_by=["default"], groups=["foes"], z=4)
        self.sprite = self.add(Sprite("umbrella@2x.png", frames=4, pivot=(0.5, 0.97), cosmetic=True))
        self.sprite.animate(fps=9)
        self.target = self.add(Target(24, (0, -26)))

    @script
    async def haunt(self) -> None:
        hero = self.scene.find("Hero", Hero)
        graph = PlatformGraph(self, speed=135, jump_speed=620)
        while self.position.distance_to(hero.position) > SIGHT:
            await self.game.tick
        while self.health:
            await first(self.pester(graph, hero), self.target.struck)
            self.health -= 1
            self.sprite.flash_amount = 1
            self.sprite.tween("flash_amount", to=0, seconds=0.3)
            self.velocity = 220 * hero.facing, -300
            await trio.sleep(0.4)
        Sound("cry.ogg", pitch=1.8).play(owner=self.scene)
        Particles("petal@2x.png", speed=(60, 240), drag=3, spin=(-6, 6), tint=(0.6, 0.35, 0.6)).explode(self.target, 40)
        self.destroy()

    async def pester(self, graph: PlatformGraph, hero: Hero) -> None:
        while True:
            with graph.chase(self, hero) as chase:
                if await chase:
                    hero.hurt()
                elif not self.on_floor:  # it has been knocked into the gorge
                    self.destroy()
            await trio.sleep(self.game.random.uniform(0.8, 1.2))

    @script
    async def face_ahead(self) -> None:
        async for _ in self.game.tick:
            if self.velocity.x:
                self.sprite.flip_x = self.velocity.x < 0
