"""What stands in a level: rafts, signs, glimmers, the lamp and the beacon."""

import re

import trio

from demos.platformer.effects import FIRE, Firelight, Notice, Rocket, sparkle
from demos.platformer.hero import Hero
from nodes import Body, MapObject, Markup, Node, Particles, PointLight, Sound, Sprite, escape
from physics import Box, Motion
from reactor import script


class Raft(Body):
    """Floats `across` and `up` by so many pixels, and back."""

    def __init__(self, across: int = 0, up: int = 0) -> None:
        super().__init__(Box(48, 6).moved((0, -3)), motion=Motion.KINEMATIC, one_way=(0, -1), groups=["sleepers"], z=2)
        self.add(Sprite("raft.png", filter="nearest"))
        self.trip = across, -up

    @script
    async def ferry(self) -> None:
        seconds = self.game.random.uniform(2.4, 2.9)
        stops = self.position + self.trip, self.position
        while True:
            for stop in stops:
                await self.tween("position", to=stop, seconds=seconds, ease="sine_in_out")


class Sign(Body):
    """It is read in passing. In its text, an action's name in braces stands for the player's own button."""

    def __init__(self, source: MapObject, text: str) -> None:
        super().__init__(Box(60, 150), motion=Motion.STATIC, trigger=True, layer="pickups")
        self.add(source.sprite())
        self.text = text

    def read(self) -> Markup:
        return Markup(re.sub(r"{(\w+)}", r"[action=\1]", escape(self.text)))


class Glimmer(Node):
    """Scenery that gives light."""

    def __init__(self, source: MapObject, glow: tuple[float, float, float, float]) -> None:
        super().__init__()
        self.add(source.sprite(lit=False))
        self.add(PointLight(glow[:3], radius=85, energy=1.5, shadows=False))


class Lamp(Body):
    """Once it is lit, the next life starts here."""

    def __init__(self) -> None:
        super().__init__(Box(8, 600), motion=Motion.STATIC, trigger=True, layer="pickups")
        self.sprite = self.add(Sprite("lamp.png", frames=2, filter="nearest"))

    @script
    async def be_lit(self) -> None:
        hero = (await self.trigger_entered).other
        assert isinstance(hero, Hero)
        hero.tally.checkpoint = self.x, self.y + 22
        self.sprite.frame, self.sprite.lit = 1, False
        sparkle(self.add(Firelight(80, position=(0, -12))), 16)
        self.scene.add(Notice("Checkpoint", self.position - (0, 30)))
        Sound("kindle.ogg").play()


class Beacon(Body):
    """The end of a level."""

    def __init__(self) -> None:
        super().__init__(Box(110, 600), motion=Motion.STATIC, trigger=True, layer="pickups")
        self.add(Sprite("beacon.png", filter="nearest"))

    def kindle(self) -> None:
        fire = self.add(Sprite("bonfire.json", pivot=(0.5, 1), position=(0, -22), filter="nearest", scale=0, lit=False))
        fire.animate("warm")
        fire.tween("scale", to=1, seconds=0.5, ease="back_out")
        fire.add(Firelight(170, position=(0, -14)))
        fire.add(
            Particles("spark.png", rate=25, size=(2, 5), angle=(-2, -1.1), turbulence=8, colors=FIRE, position=(0, -14))
        )

    async def celebrate(self) -> None:
        while True:
            self.scene.add(Rocket(self.position - (0, 40)))
            await trio.sleep(0.4)
