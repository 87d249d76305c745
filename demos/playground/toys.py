"""The things to play with."""

import colorsys
import itertools
import math
from typing import Unpack

import numpy as np
import trio

from demos.playground.land import DARK_WOOD, GROUND, INK, LEFT_BANK, RIGHT_BANK, WOOD
from nodes import (
    Body,
    BodyOptions,
    Cloth,
    DistanceJoint,
    LiveSketch,
    Node,
    RevoluteJoint,
    Sketch,
    Sound,
    WheelJoint,
)
from physics import Box, Capsule, Circle, Compound, Field, Motion, Polygon, Shape, Weave
from reactor import Pair, Vector, polar, script

STEEL = (0.5, 0.55, 0.63)


class Toy(Body):
    """A body with a sketch of its own, which sounds as loud as it is struck."""

    def __init__(self, shape: Shape, sound: str, **options: Unpack[BodyOptions]) -> None:
        super().__init__(shape, **options)
        self.look = self.add(Sketch())
        self.sound = sound

    @script
    async def ring(self) -> None:
        while True:
            hit = await self.collision_entered
            if (speed := -hit.relative_velocity.dot(hit.normal)) > 70:
                Sound(self.sound, volume=min(0.6, speed / 1000)).play()
                await trio.sleep(0.1)


class Ball(Toy):
    def __init__(self, radius: float, color: tuple[float, ...], sound: str, **options: Unpack[BodyOptions]) -> None:
        super().__init__(Circle(radius), sound, **options)
        self.look.circle((0, 0), radius, INK)
        self.look.circle((0, 0), radius - 1.5, color)
        self.look.circle((-0.3 * radius, -0.3 * radius), 0.28 * radius, (1, 1, 1, 0.6))


class Pyramid(Node):
    SIDE = 28

    def start(self) -> None:
        random, side = self.game.random, self.SIDE
        base, hue = random.randint(8, 10), random.random()
        for row in range(base):
            color = colorsys.hsv_to_rgb((hue + 0.055 * row) % 1, 0.52, 0.96)
            for place in range(base - row):
                x = (place - (base - row - 1) / 2) * (side + 2)
                crate = self.add(
                    Toy(
                        Box(side, side),
                        "knock.wav",
                        mass=0.12,
                        friction=0.4,
                        position=(x, -(row + 0.5) * side),
                        groups="crates",
                    )
                )
                crate.look.rectangle((0, 0), (side, side), INK, radius=3)
                crate.look.rectangle((0, 0), (side - 3, side - 3), color, radius=2)
                crate.look.rectangle((0, 0), (side - 11, side - 11), (0, 0, 0, 0.14), radius=2, outline=2)


class Cannon(Node):
    """Lobs a ball so that it passes through the pointer."""

    SPEED = 1100

    def __init__(self, position: Pair) -> None:
        super().__init__(position=position, z=1)
        self.barrel = self.add(Sketch(rotation=-0.4, cosmetic=True))
        self.barrel.line((-12, 0), (40, 0), INK, width=27)
        self.barrel.rectangle((50, 0), (12, 32), INK, radius=4)
        self.barrel.line((-10, -7), (40, -7), (1, 1, 1, 0.22), width=4)
        wheel = self.add(Sketch(position=(0, 12)))
        spokes = np.array([polar(spoke * math.pi / 4, 16) for spoke in range(4)])
        wheel.line(spokes, -spokes, WOOD, width=3)
        wheel.circle((0, 0), 20, DARK_WOOD, outline=5)
        wheel.circle((0, 0), 5, DARK_WOOD)

    def launch_velocity(self) -> Vector:
        way = self.input.pointer.world - self.world_position
        seconds = max(0.1, way.length() / self.SPEED)
        return way / seconds - Vector(self.scene.gravity) * seconds / 2

    @script
    async def aim(self) -> None:
        async for _ in self.input.pointer.moved:
            self.barrel.rotation = self.launch_velocity().angle()

    @script
    async def shoot(self) -> None:
        async for _ in self.input["shoot"].pressed:
            ball = Ball(11, (0.25, 0.28, 0.36), "thud.wav", mass=1, restitution=0.3, angular_damping=1, groups="shots")
            ball.position, ball.velocity = self.world_position, self.launch_velocity()
            self.scene.add(ball)
            for oldest in self.scene.group("shots")[:-12]:
                oldest.destroy()
            Sound("boom.wav").play()
            self.barrel.scale = (0.75, 1.15)
            self.barrel.tween("scale", to=1, seconds=0.35, ease="back_out")


class Car(Node):
    CABIN = ((-30, -8), (-20, -28), (12, -28), (28, -8))

    def __init__(self, position: Pair) -> None:
        super().__init__(position=position)
        self.chassis = self.add(
            Toy(Compound(Capsule(108, 22), Polygon(self.CABIN)), "thud.wav", mass=6, angular_damping=2)
        )
        look, paint = self.chassis.look, (0.9, 0.3, 0.24)
        look.line(self.CABIN, np.roll(self.CABIN, 1, axis=0), INK, width=5)
        look.polygon(self.CABIN, (0.78, 0.92, 1))
        look.line([*self.CABIN[:3], (-4, -28)], [*self.CABIN[1:], (-4, -8)], paint, width=3)
        look.rectangle((0, 0), (109, 23), INK, radius=11)
        look.rectangle((0, 0), (106, 20), paint, radius=10)
        look.circle((47, -2), 4, (1, 0.93, 0.6))
        self.axles = []
        for x in (-31, 31):
            wheel = self.add(Toy(Circle(14), "thud.wav", position=(x, 10), mass=1, friction=2))
            wheel.look.circle((0, 0), 14, INK)
            wheel.look.circle((0, 0), 8, (0.85, 0.87, 0.9))
            wheel.look.line([(-6, 0), (0, -6)], [(6, 0), (0, 6)], STEEL, width=2.5)
            axle = WheelJoint(self.chassis, wheel, position=(x, 10), frequency=7, limits=(-4, 5))
            self.axles.append(self.add(axle))

    @script
    async def drive(self) -> None:
        async for _ in self.game.tick:
            pedal = self.input.axis("left", "right")
            for axle in self.axles:
                axle.motor_speed, axle.motor_strength = 24 * pedal, 27_000 if pedal else 16_000


class Bridge(LiveSketch):
    """Planks on hinges, with a hand rope that is just for show."""

    PLANKS = 14

    def __init__(self) -> None:
        super().__init__(z=-1)
        sag = 16
        spans = np.linspace(0, 1, self.PLANKS + 1)
        hinges = [Vector(LEFT_BANK + (RIGHT_BANK - LEFT_BANK) * t, GROUND + 4 + 4 * sag * t * (1 - t)) for t in spans]
        self.planks = []
        for start, end in itertools.pairwise(hinges):
            length, angle = start.distance_to(end), start.angle_to_point(end)
            plank = Body(Capsule(length + 8, 8), position=(start + end) / 2, rotation=angle, mass=0.8, friction=0.9)
            plank.layer, plank.damping = "bridge", 0.4
            look = plank.add(Sketch())
            look.rectangle((0, 0), (length - 1, 9), DARK_WOOD, radius=2)
            look.rectangle((0, -1), (length - 4, 4), WOOD, radius=1)
            self.planks.append(self.add(plank))
        self.add(RevoluteJoint(self.planks[0], None, position=hinges[0]))
        for plank, after, hinge in zip(self.planks, [*self.planks[1:], None], hinges[1:], strict=True):
            self.add(RevoluteJoint(plank, after, position=hinge))

    def draw(self) -> None:
        deck = np.array([(LEFT_BANK - 4, GROUND), *(plank.position for plank in self.planks), (RIGHT_BANK + 4, GROUND)])
        rail = deck - (0, 40)
        self.line(deck[1:-1], rail[1:-1], DARK_WOOD, width=1.2)
        self.line(rail[:-1], rail[1:], DARK_WOOD, width=2.5)
        self.line(deck[[0, -1]], rail[[0, -1]] - (0, 6), DARK_WOOD, width=8)


class Cradle(LiveSketch):
    """Five steel balls, the first of them drawn back."""

    RADIUS, LENGTH = 17, 130

    def __init__(self, position: Pair) -> None:
        super().__init__(position=position)
        self.balls, self.strings = [], []
        for place in range(5):
            hook = Vector((place - 2) * (2 * self.RADIUS + 0.6), 0)
            swing = 0.9 if place == 0 else 0
            hang = hook + Vector(0, self.LENGTH).rotated(swing)
            ball = Ball(self.RADIUS, STEEL, "clack.wav", position=hang, restitution=1, friction=0, damping=0.03)
            self.balls.append(self.add(ball))
            self.strings.append(self.add(DistanceJoint(ball, None, anchor_b=hook)))

    def draw(self) -> None:
        ends = np.array([string.anchors for string in self.strings])
        self.line(ends[:, 0], ends[:, 1], INK, width=1.3)
        hang_rail(self, self.to_world((-95, 0)), self.to_world((95, 0)))


class Banner(LiveSketch):
    """Striped cloth that hangs from a rail, in gusts of wind. It tears if it is pulled too hard."""

    COLUMNS, ROWS, SPACING = 19, 13, 13

    def __init__(self, position: Pair) -> None:
        super().__init__(position=position)
        weave = Weave(self.COLUMNS, self.ROWS, self.SPACING, mass=0.6, stiffness=14, tears_at=2.3)
        self.cloth = self.add(Cloth(weave, color=(1, 0.97, 0.9), z=-1))
        cells = np.arange(len(weave.triangles)) // 2
        self.cloth.colors[cells % (self.COLUMNS - 1) // 2 % 2 == 0, :3] = (0.93, 0.36, 0.3)
        for column in range(self.COLUMNS):
            self.cloth.pin(column, 0)
        self.air = self.add(Body(Box(420, 260), position=(117, 110), motion=Motion.STATIC, trigger=True, layer="air"))

    @script
    async def blow(self) -> None:
        while True:
            self.air.field = Field(wind=(self.game.random.uniform(-70, 110), 0), viscosity=1.2)
            await trio.sleep(self.game.random.uniform(0.6, 1.6))

    @script
    async def rip(self) -> None:
        while True:
            await self.cloth.tore
            Sound("rip.wav").play()
            await trio.sleep(0.07)

    def draw(self) -> None:
        hang_rail(self, self.to_world((-14, 0)), self.to_world(((self.COLUMNS - 1) * self.SPACING + 14, 0)))


def hang_rail(sketch: Sketch, left: Vector, right: Vector) -> None:
    """A wooden rail on two cords that go up out of the picture."""
    for x in (left.x + 6, right.x - 6):
        sketch.line((x, 0), (x, left.y), DARK_WOOD, width=2)
    sketch.line(left, right, DARK_WOOD, width=10)
    sketch.line(left - (0, 1.5), right - (0, 1.5), WOOD, width=4)
