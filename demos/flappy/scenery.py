"""The landscape behind the game."""

from nodes import Node, Sprite
from reactor import script

WIDTH, HEIGHT = 432, 640
GROUND = 560
STRIP = 864


class Scenery(Node):
    """Further layers go by more slowly. Everything reaches a little past the picture, for when the camera shakes."""

    def __init__(self, speed: float) -> None:
        super().__init__()
        self.add(Sprite("sky@2x.png", position=(WIDTH / 2, HEIGHT / 2), scale=1.04))
        self.add(Strip("clouds@2x.png", y=150, speed=0.06 * speed))
        self.add(Strip("far@2x.png", y=420, speed=0.14 * speed))
        self.add(Strip("near@2x.png", y=480, speed=0.4 * speed))
        ground = self.add(Strip("ground@2x.png", y=GROUND + 36, speed=speed))
        ground.z, ground.scale = 1, (1, 1.12)


class Strip(Node):
    """A picture that repeats sideways, and slides to the left for ever."""

    def __init__(self, image: str, *, y: float, speed: float) -> None:
        super().__init__(position=(0, y))
        self.speed = speed
        for copy in range(2):
            self.add(Sprite(image, position=(WIDTH / 2 + copy * STRIP, 0)))

    @script
    async def slide(self) -> None:
        while True:
            self.x = 0
            await self.tween("x", to=-STRIP, seconds=STRIP / self.speed)
