"""Things that flare up and are gone."""

import math
from typing import TYPE_CHECKING, Unpack

import trio

from demos.arena.layout import SOLID
from nodes import Node, NodeOptions, Particles, Sketch, Sound, Sprite
from reactor import Vector, polar, script

if TYPE_CHECKING:
    from demos.arena.player import Player

Color = tuple[float, ...]
WHITE, MINT, FIRE = (1, 1, 1), (0.35, 1, 0.68), (1, 0.55, 0.2)
HUES = [
    (1, 0.42, 0.42),
    (1, 0.78, 0.25),
    (0.62, 0.92, 0.3),
    (0.82, 0.52, 1),
    (1, 0.5, 0.8),
    (0.25, 0.88, 1),
    (1, 0.58, 0.25),
    (0.3, 0.95, 0.75),
    (0.52, 0.62, 1),
    (0.92, 0.92, 0.86),
]
EARSHOT = 950


def color_of(hue: int) -> Color:
    return HUES[hue % len(HUES)]


def glow(color: Color, diameter: float, **options: Unpack[NodeOptions]) -> Sprite:
    sprite = Sprite("glow.png", **options)
    sprite.tint, sprite.scale, sprite.blend = color, diameter / sprite.size[0], "add"
    return sprite


def sound(beside: Node, file: str, place: Vector) -> None:
    """Play it to its end, whatever becomes of the node."""
    beside.scene.add(Noise(file, place))


class Noise(Sound):
    def __init__(self, file: str, place: Vector) -> None:
        super().__init__(file, position=place, reach=EARSHOT)

    @script
    async def ring_out(self) -> None:
        self.pitch = self.game.cosmetic_random.uniform(0.93, 1.07)
        await self.play()
        self.destroy()


class Fleeting(Node):
    """It fades away in `seconds`."""

    cosmetic = True
    seconds = 0.3

    @script
    async def fade(self) -> None:
        await self.tween("opacity", to=0, seconds=self.seconds, ease="quad_in")
        self.destroy()


class Sparks(Particles):
    def __init__(self, place: Vector, color: Color, *, count: int, reach: float, seconds: float = 0.35) -> None:
        super().__init__(position=place, rate=0, limit=count, angle=(0, math.tau), size=(4, 9), z=6, blend="add")
        self.life, self.speed, self.drag = (seconds / 2, seconds), (reach / seconds, 3 * reach / seconds), 3 / seconds
        self.colors, self.scales, self.how_many = [WHITE, color, color], [1, 0.9, 0.3], count

    @script
    async def scatter(self) -> None:
        await self.burst(self.how_many)
        self.destroy()


class Ripple(Fleeting):
    seconds = 0.45

    def __init__(self, place: Vector, color: Color, radius: float) -> None:
        super().__init__(position=place, scale=0.2, z=6, blend="add")
        self.add(Sketch()).circle((0, 0), radius, color, outline=3)
        self.add(glow(color, 3 * radius, opacity=0.6))
        self.tween("scale", to=1, seconds=self.seconds, ease="cubic_out")


class Beam(Fleeting):
    seconds = 0.4

    def __init__(self, start: Vector, end: Vector, color: Color) -> None:
        super().__init__(z=3, blend="add")
        self.add(Sketch()).line(start, end, [(*color, 0.13), (*color, 0.6), (*WHITE, 1)], width=[15, 5, 1.8])
        self.add(glow(color, 70, position=start))
        self.add(glow(color, 90, position=end))
        self.add(Sparks(end, color, count=16, reach=46))


class Tracer(Node):
    """A bolt as this screen sees it. It stops at whatever it meets here, and the server says who was hurt."""

    cosmetic = True

    def __init__(self, shooter: "Player", angle: float, speed: float, flown: float, color: Color) -> None:
        super().__init__(position=shooter.position, rotation=angle, z=-1, blend="add")
        self.shooter, self.speed, self.flown, self.color = shooter, speed, flown, color
        self.add(glow(color, 52, opacity=0.8))
        self.add(Sketch()).line([(-24, 0), (-9, 0)], (2, 0), [(*color, 0.55), (*WHITE, 1)], width=[6, 3.5])

    @script
    async def fly(self) -> None:
        stride = self.flown
        while True:
            end = self.position + polar(self.rotation, stride)
            ignore = self.shooter if self.shooter.alive else None
            if stride and (hit := self.scene.circle_cast(4, self.position, end, layers=SOLID, ignore=ignore)):
                self.scene.add(Sparks(hit.point, self.color, count=8, reach=24, seconds=0.2))
                self.destroy()
            self.position = end
            stride = self.speed * await self.game.frame


def explode(beside: Node, place: Vector, radius: float) -> None:
    scene = beside.scene
    scene.add(Ripple(place, FIRE, radius))
    scene.add(Ripple(place, (1, 0.9, 0.6), radius / 2))
    scene.add(Sparks(place, (1, 0.8, 0.4), count=110, reach=1.2 * radius, seconds=0.55))
    scene.add(Scorch(place))
    sound(scene, "blast.wav", place)
    if camera := scene.active_camera:
        camera.shake(12 * max(0, 1 - place.distance_to(camera.position) / 600), 0.35)


def shatter(player: "Player", place: Vector) -> None:
    scene, color = player.scene, color_of(player.hue)
    scene.add(Ripple(place, color, 60))
    scene.add(Sparks(place, color, count=70, reach=105, seconds=0.6))
    sound(scene, "shatter.wav", place)


class Scorch(Node):
    cosmetic = True

    def __init__(self, place: Vector) -> None:
        super().__init__(position=place, opacity=0.5, z=-8)
        self.add(Sprite("glow.png", tint=(0, 0, 0), scale=1.3))

    @script
    async def cool(self) -> None:
        await trio.sleep(3)
        await self.tween("opacity", to=0, seconds=4)
        self.destroy()
