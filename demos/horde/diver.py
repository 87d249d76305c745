"""The hero, who only walks."""

import math

from demos.horde.effects import glow
from demos.horde.progress import Progress
from demos.horde.style import AQUA, CORAL, GOLD
from nodes import Character, Particles, Sound, Sprite
from physics import Circle
from reactor import Signal

RADIUS = 5


def diver_sprite() -> Sprite:
    return Sprite("diver.json", pivot=(0.5, 0.6), filter="nearest")


class Diver(Character):
    hurt = Signal[None]()

    def __init__(self, progress: Progress) -> None:
        super().__init__(Circle(RADIUS), position=progress.position, layer="diver", sort_offset=8)
        self.progress = progress
        self.add(glow(GOLD, 110, opacity=0.4))
        self.sprite = self.add(diver_sprite())
        self.sprite.flash_color = CORAL
        breath = Particles(
            "bubble.png", position=(0, -20), rate=3, life=(0.8, 1.5), speed=(14, 28), angle=(-1.9, -1.3), size=(3, 5),
            turbulence=3, filter="nearest",
        )  # fmt: skip
        self.add(breath)

    @property
    def pace(self) -> float:
        return 72 + 9 * self.progress.rank("Fins")

    def start(self) -> None:
        self.moving = self.spawn(self.move)

    async def move(self) -> None:
        async for _ in self.game.tick:
            way = self.input.vector("left", "right", "up", "down")
            self.velocity = way * self.pace
            self.sprite.animate("walk" if way.length() else "idle")
            if way.x:
                self.sprite.flip_x = way.x < 0

    def collapse(self) -> None:
        self.moving.cancel()
        self.velocity, self.sprite.frame = (0, 0), 0
        self.sprite.tween("rotation", to=-math.pi / 2, seconds=0.5, ease="bounce_out")

    def breathe(self, air: int) -> None:
        self.progress.air = min(self.progress.air + air, self.progress.most_air)
        Sound("air.wav").play()
        Particles("bubble.png", speed=(30, 90), drag=3, life=0.7, palette=[AQUA], filter="nearest").explode(self, 16)

    def lose_air(self, air: int) -> None:
        self.progress.air = max(self.progress.air - air, 0)
        self.sprite.flash_amount = 1
        self.sprite.tween("flash_amount", to=0, seconds=0.4)
        Sound("hurt.wav").play()
        Particles("bubble.png", speed=(30, 110), drag=3, gravity=(0, -90), filter="nearest").explode(self, 20)
        self.hurt.emit()
