"""What it costs to touch, make, pause, destroy and find nodes."""

import gc
import itertools
import time
import timeit

import trio

from nodes import Body, Game, Node, Scene
from physics import Circle, Motion, World
from reactor import polar, script

BULLETS, SIBLINGS, REPEATS = 3_000, 10_000, 5


class Level(Scene):
    layers = ("bullet",)

    def start(self):
        self.world.layers.set_collides("bullet", "bullet", False)


class Bullet(Body):
    def __init__(self, number):
        velocity = polar(number, 150)
        super().__init__(
            Circle(4), position=velocity * 9, velocity=velocity, motion=Motion.KINEMATIC, trigger=True, layer="bullet"
        )


class ScriptedBullet(Bullet):
    def __init__(self, number):
        super().__init__(number)
        self.look = self.add(Node())

    @script
    async def fly(self):
        await trio.sleep(3)
        self.destroy()


def in_level(body):
    async def main(game):
        game.spawn(game.play, level := Level())
        await game.tick
        return await body(level)

    return Game(main).simulate(seed=1).value


def nanoseconds(statement, **names):
    return min(timeit.repeat(statement, globals=names, number=20_000, repeat=REPEATS, timer=time.thread_time)) * 5e4


def touching(motion):
    async def body(level):
        node = level.add(Body(Circle(4), motion=motion, velocity=(1, 2)))
        bare = World().add(Circle(4), motion=motion, velocity=(1, 2))
        await level.game.tick
        turn = itertools.cycle([(3.0, 4.0), (5.0, 6.0)]).__next__  # the physics skips a write that changes nothing
        return [
            [nanoseconds(statement, body=each, turn=turn) - nanoseconds(idle, turn=turn) for each in (node, bare)]
            for statement, idle in (("body.position", "pass"), ("body.velocity = turn()", "turn()"))
        ]

    return in_level(body)


def life(kind):
    """Milliseconds for each stage of the bullets' life, until all that it causes has happened, and the garbage."""

    async def body(level):
        async def timed(step):
            start = time.thread_time()
            step()
            await trio.sleep(1e-4)
            return (time.thread_time() - start) * 1e3

        swarm = level.add(Node())
        gc.collect()
        gc.disable()
        try:
            steps = (
                lambda: [swarm.add(kind(number)) for number in range(BULLETS)],
                swarm.pause,
                swarm.resume,
                lambda: [bullet.destroy() for bullet in swarm.children],
            )
            costs = [await timed(step) for step in steps]
            await trio.sleep(2)
            return [*costs, gc.collect() / BULLETS]
        finally:
            gc.enable()

    return [min(column) for column in zip(*(in_level(body) for _ in range(REPEATS)), strict=True)]


def finding(siblings):
    parent = Node()
    for number in range(siblings):
        parent.add(Node(name=f"Foe{number}"))
    timer = timeit.Timer(lambda: parent.find(f"Foe{siblings - 1}"), timer=time.thread_time)
    return min(timer.repeat(REPEATS, 20)) / 20 * 1e6


def rows():
    for motion in (Motion.DYNAMIC, Motion.KINEMATIC):
        for what, (ours, bare) in zip(("read `position`", "write `velocity`"), touching(motion), strict=True):
            name = f"{what} of a {motion.name.lower()} body"
            yield name, f"{ours:.0f} ns ({ours / bare:.1f} times)", f"`physics.Body` {bare:.0f} ns"
    for name, kind in (("bullets", Bullet), ("bullets with a script and a child", ScriptedBullet)):
        make, pause, resume, destroy, garbage = life(kind)
        yield f"make and destroy one of 3,000 {name}", f"{(make + destroy) / BULLETS * 1e3:.0f} µs", ""
        yield "pause; resume; destroy them all", f"{pause:.0f}; {resume:.0f}; {destroy:.0f} ms", ""
        yield "objects that each leaves to the garbage collector", f"{garbage:.1f}", ""
    yield "`find` the last of 10,000 siblings", f"{finding(SIBLINGS):.1f} µs", f"of 10: {finding(10):.1f} µs"
