"""What moves in the background."""

from nodes import Layer, Particles, Pattern, TileMap
from reactor import script


class Water(Layer):
    def __init__(self) -> None:
        super().__init__(cosmetic=True, z=8)
        self.waves = self.add(Pattern("waves@2x.png", repeat="x", position=(0, 486)))

    @script
    async def lap(self) -> None:
        while True:
            for position in ((22, 491), (0, 486)):
                await self.waves.tween("position", to=position, seconds=2.2, ease="sine_in_out")


def leaves(land: TileMap) -> Particles:
    width = land.bounds[2]
    return Particles(
        "petal@2x.png",
        shape="line",
        extent=(width + 400, 0),
        position=(width / 2 + 150, -20),
        rate=width / 300,
        life=13,
        prewarm=13,
        speed=(40, 65),
        angle=(1.9, 2.4),
        spin=(-3, 3),
        size=(8, 14),
        turbulence=20,
        opacities=1,
        tint=land.properties["petals"],
        cosmetic=True,
    )
