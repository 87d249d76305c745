"""Scenes for the parts of `nodes` whose last bits a demo's digest may not show."""

import hashlib

import numpy as np
import trio

from nodes import (
    Bezier,
    Body,
    Camera,
    Character,
    Clip,
    NavGrid,
    Node,
    ParticleCollider,
    Particles,
    PrismaticJoint,
    RevoluteJoint,
    Scene,
)
from nodes.core.tweens.easing import EASES
from nodes.ui import Row, Text
from physics import Box, Capsule, Motion
from reactor import Vector, script
from render.figures import boxes, lines


class Noting(Scene):
    """Its digest covers every number that it has noted."""

    def __init__(self):
        super().__init__()
        self.notes = hashlib.sha256()

    def note(self, *values):
        for value in values:
            self.notes.update(np.asarray(value, "<f8").tobytes())

    def digest_state(self):
        return self.notes.hexdigest()


class Transforms(Noting):
    @script
    async def turn(self):
        tip = self
        for number, ease in enumerate([*EASES, Bezier(0.3, -0.2, 0.4, 1.3)]):
            tip = tip.add(Node(position=(20, number), scale=(1.01, 0.99)))
            tip.tween("rotation", to=0.4 * number, seconds=2.9, ease=ease)
        Clip(tip, {"position": {0: (0, 0), 1: (9, 3), 3: (-4, 8)}}, ease="sine_in_out").play()
        camera = self.add(Camera(rotation=0.3, zoom=1.7))
        camera.follow(tip, smoothing=0.2)
        camera.shake(5, 2)
        async for _ in self.game.tick:
            self.note(tip.world_position, tip.world_rotation, tip.to_local((3, 4)), camera.screen_to_world((10, 20)))


class Numbers(Noting):
    @script
    async def draw(self):
        luck = self.game.random
        async for _ in self.game.tick:
            self.note(luck.gauss(), luck.normalvariate(), luck.lognormvariate(0, 1), luck.expovariate())
            self.note(luck.gammavariate(0.7, 1), luck.betavariate(2, 3), luck.vonmisesvariate(1, 2), luck.triangular())
            self.note(luck.paretovariate(2), luck.weibullvariate(1, 3), luck.binomialvariate(500, 0.3))
            self.note(luck.sample(range(99), 3), luck.choices(range(3), (0.1, 0.2, 0.7), k=2))
            a, b = (Vector(luck.uniform(-9, 9), luck.uniform(-9, 9)) for _ in range(2))
            self.note(a.length(), a.normalized(), a.distance_to(b), a.dot(b), a.cross(b), a.angle_to(b), a @ b)
            self.note(a.rotated(b.x), a.lerp(b, 0.3), a.move_toward(b, 1), a.bounce(b), a % b, abs(a) ** b)
            self.note(boxes(a, abs(b), b.x, 1, 0, (1, 1, 1, 1)), lines(a, b, 2, (1, 1, 1, 1)))


class Layouts(Noting):
    @script
    async def measure(self):
        words = ("Seven", "waves of", "jam, fifty", "kites")
        row = self.add(Row(*(Text(word, text_size=13.7, grow=0.1 * len(word)) for word in words), spacing=3.3))
        luck = self.game.random
        for orientation in "orthogonal", "isometric", "hexagonal":
            costs = [[luck.uniform(1, 3) for _ in range(16)] for _ in range(16)]
            grid = NavGrid(costs=costs, cell_size=(30, 17), orientation=orientation)
            route = grid.find(grid.center_of((2, 1)), grid.center_of((13, 14)), radius=3)
            self.note(route.points, route.cost, route.length)
        await trio.sleep(0.5)
        self.note(row.size)


class Collisions(Noting):
    gravity = (0, 500)

    @script
    async def spray(self):
        self.add(Body(Box(2000, 20), position=(0, 150), rotation=0.1, motion=Motion.STATIC))
        paddle = self.add(Body(Capsule(120, 12), position=(30, 70)))
        self.add(RevoluteJoint(paddle, None, position=(30, 70), motor_speed=2, motor_strength=1e9))
        self.add(PrismaticJoint(self.add(Body(Box(20, 20), position=(-90, 0))), None, axis=(1, 2), rotation=0.3))
        for response in "bounce", "stick":
            settings = {"shape": "circle", "extent": (30, 20), "outward": True, "angle": (-0.3, 0.3), "inherit": 0.5}
            sparks = Particles(collider=ParticleCollider(response), rate=30, gravity=(0, 400), drag=0.4, **settings)
            self.add(sparks).tween("rotation", to=4, seconds=3)
            sparks.hit.connect(lambda hit: self.note(self.time, hit.point, hit.normal, hit.relative_velocity))
        walker = self.add(Character(Capsule(16, 30), position=(-200, 80)))
        async for _ in self.game.tick:
            walker.velocity = (150, walker.velocity.y)


ALL = (Transforms, Numbers, Layouts, Collisions)
