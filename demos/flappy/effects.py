"""Small things that are just for looks."""

import math

from nodes import Node, Sprite
from reactor import Vector, all_of, polar, script


class Feather(Sprite):
    """Bursts out of a crash, and floats down."""

    def __init__(self, position: Vector) -> None:
        super().__init__("feather@2x.png", position=position, z=3, cosmetic=True)

    @script
    async def float_down(self) -> None:
        random = self.game.cosmetic_random
        angle, reach = random.uniform(0, math.tau), random.uniform(25, 75)
        self.rotation = angle
        self.tween("rotation", to=angle + random.uniform(-4, 4), seconds=1.4, ease="quad_out")
        burst = self.position + polar(angle, reach)
        await self.tween("position", to=burst, seconds=0.35, ease="cubic_out")
        await all_of(
            self.tween("y", to=self.y + 45, seconds=1, ease="quad_in"),
            self.tween("opacity", to=0, seconds=1, ease="quad_in"),
        )
        self.destroy()


class Sparkle(Node):
    """A ring of stars that opens where a point was won."""

    def __init__(self, position: Vector) -> None:
        super().__init__(position=position, z=3, cosmetic=True)

    @script
    async def open(self) -> None:
        for index in range(6):
            way = polar(index * math.tau / 6)
            star = self.add(Sprite("spark@2x.png", position=way * 16))
            star.tween("position", to=way * 46, seconds=0.45, ease="cubic_out")
            star.tween("scale", to=0, seconds=0.45, ease="cubic_in")
        await self.tween("rotation", to=0.8, seconds=0.45)
        self.destroy()
