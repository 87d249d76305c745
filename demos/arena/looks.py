"""What is seen and heard in the arena. It follows the rules' attributes and signals, and none of them reads it."""

from typing import TYPE_CHECKING

import numpy as np

from demos.arena import layout
from demos.arena.effects import MINT, WHITE, Beam, Color, Ripple, Sparks, Tracer, color_of, glow, shatter, sound
from exactmath import sin
from nodes import Label, Node, Scene, Sketch
from nodes.net import Replicated
from reactor import Vector, polar, script

if TYPE_CHECKING:
    from demos.arena.player import Player
    from demos.arena.weapons import Grenade

FLOOR, LINE, STEEL, EDGE = (0.085, 0.102, 0.16), (0.35, 0.5, 0.9), (0.16, 0.22, 0.4), (0.46, 0.66, 1)
VOID = (0.016, 0.02, 0.04)
AMBER, DARK, SHADOW = (0.93, 0.66, 0.22), (0.04, 0.05, 0.09), (0, 0, 0.02, 0.42)
TILE, DEPTH = 80, 280
SUN = Vector(0.45, 0.7)
"""How far a shadow falls for each pixel of height."""


class Ground(Node):
    """The floor is the game's background, and glows stand in for lights, so that it plays without a GPU."""

    cosmetic = True

    def __init__(self, arena: Scene) -> None:
        super().__init__()
        floor, (width, height) = self.add(Sketch(z=-10)), layout.REACH
        edge = width + height - layout.CORNER
        for x in np.arange(-(width // TILE), width // TILE + 1) * TILE:
            floor.line((x, -min(height, edge - abs(x))), (x, min(height, edge - abs(x))), (*LINE, 0.09))
        for y in np.arange(-(height // TILE), height // TILE + 1) * TILE:
            floor.line((-min(width, edge - abs(y)), y), (min(width, edge - abs(y)), y), (*LINE, 0.09))
        floor.circle((0, 0), 160, (*LINE, 0.16), outline=2)
        floor.circle(layout.PADS, 30, (*MINT, 0.07))
        floor.circle(layout.PADS, 30, (*MINT, 0.4), outline=1.5)

        low, high = self.add(Sketch(z=-3)), self.add(Sketch(z=5))
        for wall in (node for node in arena.children[len(layout.rim()) :] if isinstance(node, layout.Wall)):
            if wall.layer == "low":
                _draw_low_wall(floor, low, wall)
            else:
                _draw_high_wall(floor, high, wall)
        for side in arena.children[: len(layout.rim())]:  # the dark beyond the rim, as far as the camera sees
            assert isinstance(side, layout.Wall)
            beyond = side.to_world((0, (side.size[1] - DEPTH) / 2))
            low.rectangle(beyond, (side.size[0] + DEPTH, DEPTH), VOID, rotation=side.rotation)
        for thickness, alpha in ((12, 0.14), (3, 1)):
            high.polyline(layout.rim(), (*EDGE, alpha), width=thickness, closed=True)


def _draw_high_wall(floor: Sketch, top: Sketch, wall: layout.Wall) -> None:
    place, size, angle = wall.position, Vector(wall.size), wall.rotation
    floor.rectangle(
        [place + SUN * fall for fall in (6, 13, 20)], size + 2, (0, 0, 0.02, 0.22), rotation=angle, radius=4
    )
    top.rectangle(place, size + 8, (*EDGE, 0.1), rotation=angle, radius=7)
    top.rectangle(place, size, STEEL, rotation=angle, radius=3)
    top.rectangle(place, size - 14, (0.23, 0.31, 0.53), rotation=angle, radius=2)
    top.rectangle(place, size, EDGE, rotation=angle, radius=3, outline=2)


def _draw_low_wall(floor: Sketch, top: Sketch, wall: layout.Wall) -> None:
    place, (length, thickness), angle = wall.position, wall.size, wall.rotation
    floor.rectangle(place + SUN * 5, wall.size, SHADOW, rotation=angle, radius=3)
    top.rectangle(place, wall.size, (0.16, 0.13, 0.1), rotation=angle, radius=3)
    for along in np.linspace(14 - length / 2, length / 2 - 14, int(length / 17)):
        start, end = (wall.to_world((along + side * 4, side * (thickness / 2 - 5))) for side in (1, -1))
        top.line(start, end, (*AMBER, 0.55), width=4)
    top.rectangle(place, wall.size, (*AMBER, 0.9), rotation=angle, radius=3, outline=1.5)


class Hull(Node):
    cosmetic = True

    def __init__(self, player: "Player", bolt_speed: float) -> None:
        super().__init__()
        self.player, self.bolt_speed, self.color = player, bolt_speed, color_of(player.hue)
        self.add(glow(self.color, 300 if player.is_mine else 170, opacity=0.34, z=-2))
        self.gun = self.add(Sketch())
        self.gun.rectangle((16, 0), (18, 9), DARK, radius=3)
        self.gun.rectangle((16, 0), (15, 5.5), (0.86, 0.9, 1), radius=2)
        body = self.body = self.add(Sketch())
        body.circle((0, 0), [15.5, 14], [(*DARK, 1), (*self.color, 1)])
        body.circle((0, 0), 10, tuple(0.28 * part for part in self.color))
        body.polyline([(-2, -5), (4, 0), (-2, 5)], WHITE, width=2.5)
        self.tag = self.add(Node(z=8))
        self.bar = self.tag.add(Sketch())
        if not player.is_mine:
            self.tag.add(Label(player.title, size=12, color=self.color, position=(0, -29), anchor="bottom", outline=2))
        player.launched.connect(self.launch)
        player.railed.connect(self.rail)
        player.threw.connect(lambda: sound(self, "throw.wav", player.position))
        player.hurt.connect(self.flinch)
        player.spent.connect(lambda place: shatter(player, Vector(place)))

    @script
    async def keep_the_tag_up_to_date(self) -> None:
        shown = None
        async for _ in self.game.late_frame:
            self.tag.rotation = -self.player.rotation
            if (health := self.player.health) != shown:
                if shown == 0:
                    self.scene.add(Ripple(self.player.comeback, self.color, 44))
                shown = health
                self.bar.clear()
                self.bar.line((-15, -25), (15, -25), DARK, width=6)
                if health:
                    self.bar.line((-15, -25), (0.3 * health - 15, -25), MINT if health > 40 else (1, 0.4, 0.3), width=3)

    def launch(self, shot: tuple[int, int]) -> None:
        milliradians, flown = shot
        self.scene.add(Tracer(self.player, milliradians / 1_000, self.bolt_speed, flown, self.color))
        self.recoil(4)
        sound(self, "bolt.wav", self.player.position)

    def rail(self, end: tuple[int, int]) -> None:
        self.scene.add(Beam(self.player.position + polar(self.player.rotation, 22), Vector(end), self.color))
        self.recoil(9)
        sound(self, "rail.wav", self.player.position)
        if self.player.is_mine and (camera := self.scene.active_camera):
            camera.shake(4, 0.15)

    def recoil(self, pixels: float) -> None:
        self.gun.x = -pixels
        self.gun.tween("x", to=0, seconds=0.18)

    def flinch(self, by: int) -> None:
        self.body.flash_amount = 1
        self.body.tween("flash_amount", to=0, seconds=0.2 if self.player.health else 0.9)
        self.scene.add(Sparks(self.player.position, self.color, count=14, reach=42))
        attacker = next((other for other in self.scene.group("players", Replicated) if other.net_id == by), None)
        if self.player.is_mine:
            sound(self, "hurt.wav", self.player.position)
            if camera := self.scene.active_camera:
                camera.shake(7, 0.25)
        elif attacker is not None and attacker.is_mine:
            sound(self, "hit.wav", attacker.position)


class Shell(Node):
    """A grenade. Its shadow stays on the ground, where the body is."""

    cosmetic = True

    def __init__(self, grenade: "Grenade") -> None:
        super().__init__()
        self.grenade, color = grenade, color_of(grenade.hue)
        self.add(Sketch(z=-1)).ellipse((0, 0), (7, 5.5), (0, 0, 0, 0.6))
        self.ball = self.add(Sketch(z=4))
        self.ball.circle((0, 0), [7, 5.5, 2.2], [(*DARK, 1), (*color, 1), (*WHITE, 1)])
        self.blink = self.ball.add(glow((1, 0.45, 0.2), 54))

    @script
    async def rise_and_fall(self) -> None:
        async for _ in self.game.late_frame:
            self.ball.y, self.ball.scale = -0.55 * self.grenade.height, 1 + self.grenade.height / 130
            self.blink.opacity = 0.5 + 0.5 * sin(22 * self.time * self.time)


class Cross(Node):
    """A repair kit."""

    cosmetic = True

    def __init__(self, color: Color = MINT) -> None:
        super().__init__(scale=0, z=-1)
        self.add(glow(color, 100, opacity=0.5))
        self.add(Sketch()).rectangle((0, 0), [(22, 8), (8, 22)], color, radius=2.5)

    @script
    async def breathe(self) -> None:
        while True:
            await self.tween("scale", to=1.12, seconds=0.6, ease="sine_in_out")
            await self.tween("scale", to=0.92, seconds=0.6, ease="sine_in_out")
