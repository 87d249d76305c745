"""The sky, the ground and the pond."""

import math

import numpy as np

from exactmath import sin
from nodes import Body, Node, Sketch, Sound, Sprite
from physics import Box, Chain, Field, Motion, Polygon
from reactor import script
from render import Image

WIDTH, HEIGHT = 1280, 720
GRAVITY = 700
GROUND = 570
LEFT_BANK, RIGHT_BANK = 450, 790
WATER, BED = 622, 676

SKY = (0.6, 0.8, 0.96)
INK = (0.13, 0.17, 0.25)
WOOD, DARK_WOOD = (0.72, 0.5, 0.3), (0.42, 0.28, 0.19)
EARTH, GRASS = (0.27, 0.22, 0.25), (0.42, 0.68, 0.33)


class Backdrop(Sketch):
    def __init__(self) -> None:
        super().__init__(z=-9, cosmetic=True)

    def start(self) -> None:
        random = self.game.cosmetic_random
        sky = np.linspace((*np.multiply(SKY, 255), 255), (240, 235, 215, 255), 64).astype(np.uint8)[:, None]
        self.add(Sprite(Image(sky), position=(WIDTH / 2, 340), scale=(WIDTH, 5), z=-1))
        for x in (70, 560, 720, 1190):
            y, size = random.uniform(90, 300), random.uniform(0.7, 1.1)
            puffs = np.array([(-42, 6), (-14, -8), (20, -2), (48, 9)]) * size + (x, y)
            self.circle(puffs, np.array([18, 30, 25, 15]) * size, (0.96, 0.97, 0.99))
            self.line(
                (x - 50 * size, y + 14 * size), (x + 55 * size, y + 14 * size), (0.96, 0.97, 0.99), width=20 * size
            )
        for height, bottom, color in ((430, 540, (0.72, 0.82, 0.84)), (490, BED, (0.62, 0.77, 0.7))):
            phase = random.uniform(0, math.tau)
            xs = np.arange(-20, WIDTH + 40, 20)
            ridge = np.array([(x, height + 34 * sin(x / 170 + phase) + 14 * sin(x / 63 + 2 * phase)) for x in xs])
            foot = np.column_stack([xs, np.full(len(xs), height + 50)])
            self.triangles(np.stack([ridge[:-1], ridge[1:], foot[1:], ridge[:-1], foot[1:], foot[:-1]], axis=1), color)
            self.rectangle((WIDTH / 2, (height + 49 + bottom) / 2), (WIDTH + 4, bottom - height - 49), color)
            self.line(ridge[:-1], ridge[1:], color, width=2)


class Land(Node):
    """Two banks with a pond between, and a fence just outside the picture."""

    def __init__(self) -> None:
        super().__init__()
        left = [(-9, GROUND - 90), (120, GROUND - 90), (132, GROUND), (LEFT_BANK, GROUND)]
        right = [(RIGHT_BANK, GROUND), (WIDTH + 9, GROUND)]
        outline = [
            *left,
            (LEFT_BANK + 24, BED),
            (RIGHT_BANK - 24, BED),
            *right,
            (WIDTH + 9, HEIGHT + 9),
            (-9, HEIGHT + 9),
        ]
        ground = self.add(Body(Polygon(outline), name="Ground", motion=Motion.STATIC, friction=0.9, layer="land", z=2))
        look = ground.add(Sketch())
        look.shape(ground.shape, EARTH)
        for start, end in (left[:2], left[2:], right):
            look.line(np.add(start, (0, 5)), np.add(end, (0, 5)), GRASS, width=11)
        fence = [(0, GROUND), (0, -600), (WIDTH, -600), (WIDTH, GROUND)]
        self.add(Body(Chain(fence), name="Fence", motion=Motion.STATIC))
        self.add(Pond())


class Pond(Body):
    """Whatever is in it sinks slowly."""

    def __init__(self) -> None:
        size, middle = (RIGHT_BANK - LEFT_BANK, BED - WATER), ((LEFT_BANK + RIGHT_BANK) / 2, (WATER + BED) / 2)
        water = Field(gravity=(0, GRAVITY / 4), viscosity=5)
        super().__init__(Box(*size), position=middle, motion=Motion.STATIC, trigger=True, field=water, z=1)
        self.add(Sketch()).rectangle((0, 4), np.add(size, 8), (0.2, 0.55, 0.8, 0.65))

    @script
    async def splash(self) -> None:
        async for entry in self.trigger_entered:
            if entry.relative_velocity.y < -150:
                Sound("splash.wav").play()
