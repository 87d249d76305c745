"""The garbage collector's pauses: the median tick beside the worst, in CPU time."""

import itertools
import statistics
import time

import trio

from nodes import Body, Game, Node, Scene
from physics import Circle, Motion
from reactor import polar, script


class Bullet(Body):
    @script
    async def fly(self):
        await trio.sleep(3)
        self.destroy()


class Knot:
    def __init__(self):
        self.own = self


def bullets(scene):
    scene.world.layers.add("bullet")
    scene.world.layers.set_collides("bullet", "bullet", False)
    for turn in itertools.count():
        for number in range(17):
            velocity = polar(number + turn, 150)
            scene.add(Bullet(Circle(4), velocity=velocity, motion=Motion.KINEMATIC, trigger=True, layer="bullet"))
        yield


def still_nodes(scene, cycles):
    for _ in range(50_000):
        scene.add(Node())
    knots = []
    while True:
        knots = [*knots[-60:], [Knot() for _ in range(cycles)]]
        yield


def measure(seconds, work, *args):
    stamps = []

    class Level(Scene):
        @script
        async def run(self):
            for _ in work(self, *args):
                await self.game.tick
                stamps.append(time.thread_time())

    Game(Level).simulate(seed=1, seconds=seconds)
    ticks = [(after - before) * 1e3 for before, after in itertools.pairwise(stamps)]
    return f"median {statistics.median(ticks):.2f} ms, worst {max(ticks):.1f} ms"


def rows():
    yield "a tick with 3,000 bullets, each living 3 s, over 30 s", measure(30, bullets), ""
    yield "a tick with 50,000 still nodes, over 10 minutes", measure(600, still_nodes, 0), ""
    yield "the same, making 100 cycles a tick that live for 1 s", measure(600, still_nodes, 100), ""
