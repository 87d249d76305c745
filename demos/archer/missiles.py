"""Arrows, and what hexers throw."""

from typing import Protocol, runtime_checkable

import trio

from demos.archer.effects import Puff, glow, noise, pixels, specks
from demos.archer.pickups import SpentArrow
from demos.archer.style import CHEST, FIRE, GOLD, HEX
from nodes import Body, Clip, Node, PointLight, Sprite
from physics import Circle
from reactor import Pair, Vector, angle_of, direction, script

ARROW_SPEED, WISP_SPEED = 720, 95


@runtime_checkable
class Target(Protocol):
    """A body to which it matters that it is hit."""

    def wound(self, blow: Vector) -> None: ...


class Shaft(Sprite):
    """The picture of an arrow, with its tip at its position."""

    def __init__(self, angle: float) -> None:
        super().__init__("arrow.png", pivot=(0.8, 0.5), position=(0, -CHEST), rotation=angle, filter="nearest")

    def quiver(self) -> None:
        swings = {0: 0, 0.04: 0.3, 0.09: -0.22, 0.14: 0.14, 0.19: -0.07, 0.25: 0}
        Clip(self, {"rotation": {time: self.rotation + swing for time, swing in swings.items()}}).play()

    def fall(self) -> None:
        self.tween("y", to=self.y + CHEST, seconds=0.45, ease="bounce_out")


class Arrow(Body):
    """It crosses the picture in half a second, and stays in the first thing that it meets."""

    def __init__(self, start: Pair, way: Vector) -> None:
        super().__init__(Circle(2.5), position=start, velocity=way * ARROW_SPEED, layer="arrows", fixed_rotation=True)
        self.way = way
        self.shaft = self.add(Shaft(angle_of(way)))
        self.add(PointLight(FIRE, radius=46, shadows=False))
        streak = self.add(Sprite("streak.png", pivot=(1, 0.5), position=(0, -CHEST), rotation=angle_of(way)))
        streak.blend, streak.tint, streak.scale = "add", GOLD, (0, 1.5)
        streak.tween("scale.x", to=2, seconds=2 * streak.size.x / ARROW_SPEED)

    @script
    async def fly(self) -> None:
        hit = await self.collision_entered
        assert self.parent is not None
        noise(self, "thunk")
        if hit.other.layer == "foes":
            self.shaft.reparent(hit.other)
        else:
            self.shaft.reparent(self.parent.add(SpentArrow(position=hit.point)))
            hit.other.destroyed.connect(self.shaft.fall)
        self.shaft.position += self.way * 4
        self.shaft.quiver()
        if isinstance(hit.other, Target):
            hit.other.wound(self.way)
        else:
            specks(self, 7, GOLD, FIRE)
        self.destroy()


def shed_arrows(foe: Node) -> None:
    """The arrows that stuck in it fall to the floor, so that none is ever lost."""
    assert foe.parent is not None
    for shaft in [child for child in foe.children if isinstance(child, Shaft)]:
        shaft.reparent(foe.parent.add(SpentArrow(position=foe.position)))
        shaft.fall()


class Wisp(Body):
    """A slow ball of witchfire."""

    def __init__(self, start: Pair, target: Pair) -> None:
        way = direction(start, target)
        super().__init__(Circle(3), position=start, velocity=way * WISP_SPEED, layer="wisps", groups=["wisps"])
        ball = self.add(pixels("wisp", (0, -CHEST), frames=4))
        ball.lit, ball.z = False, 4
        ball.animate(fps=16)
        ball.add(glow(HEX, 28, opacity=0.5))
        light = self.add(PointLight(HEX, radius=56, energy=0.1, height=20, shadows=False))
        light.tween("energy", to=0.8, seconds=0.5, ease="quad_in")

    @script
    async def fly(self) -> None:
        with trio.move_on_after(3):
            hit = await self.collision_entered
            if hit.other.layer == "archer" and isinstance(hit.other, Target):
                hit.other.wound(direction((0, 0), self.velocity))
        self.scene.add(Puff(HEX, self.world_position))
        self.destroy()
