"""Crowds that are written the natural way, with a node for each thing, beside pymunk and Godot 3 where installed.

A figure is taken over ticks 240 to 360, when the enemies have closed in and the bullets are at their full number. A
unit is a tick of pymunk's horde of 2,000 in the same run.
"""

import importlib.util
import itertools
import math
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import trio

from nodes import Body, BodyArray, Game, Node, Scene
from physics import Circle, Motion
from reactor import direction, polar, script

RADIUS, SPEED, SETTLED, TICKS = 10, 70, 240, 360
HORDE, THRONG, BULLETS = 2_000, 5_000, 3_060
CENTRE = 200
"""Distances are measured for this many enemies, those nearest the goal."""


def spiral(count):
    radii = [15 * math.sqrt(i + 20) for i in range(count)]
    return [(radius * math.cos(i * 2.399963), radius * math.sin(i * 2.399963)) for i, radius in enumerate(radii)]


def milliseconds(stamps):
    return [(end - start) * 1e3 for start, end in itertools.pairwise(stamps[SETTLED:])]


class Level(Scene):
    layers = ("bullet",)

    def __init__(self, count):
        super().__init__()
        self.count, self.stamps, self.foes = count, [], BodyArray()

    def populate(self):
        pass

    def act(self, tick):
        pass

    @script
    async def run(self):
        self.world.layers.set_collides("bullet", "bullet", False)
        self.populate()
        for tick in range(TICKS + 1):
            self.goal = polar(tick / 60, 60)
            self.act(tick)
            self.stamps.append(time.thread_time())
            await self.game.tick
        self.finish((milliseconds(self.stamps), [tuple(foe.position) for foe in self.foes]))


class Chaser(Body):
    @script
    async def chase(self):
        async for _ in self.game.tick:
            self.velocity = direction(self.position, self.scene.goal) * SPEED


class ScriptedHorde(Level):
    kind = Chaser

    def populate(self):
        for at in spiral(self.count):
            self.foes.append(self.add(self.kind(Circle(RADIUS), position=at, fixed_rotation=True, friction=0)))


class Horde(ScriptedHorde):
    kind = Body

    def act(self, tick):
        for foe in self.foes:
            foe.velocity = direction(foe.position, self.goal) * SPEED


class ArrayHorde(Horde):
    def act(self, tick):
        ways = np.array(self.goal) - self.foes.positions
        self.foes.velocities = ways / np.sqrt((ways * ways).sum(axis=1, keepdims=True)) * SPEED


class Bullet(Body):
    @script
    async def fly(self):
        with trio.move_on_after(3):
            await trio.sleep_forever()
        self.destroy()


class CurvingBullet(Body):
    @script
    async def fly(self):
        with trio.move_on_after(3):
            async for _ in self.game.tick:
                self.velocity = polar(self.heading + self.time, 150)
        self.destroy()


class Barrage(Level):
    kind = Bullet

    def act(self, tick):
        for i in range(self.count // 180):
            velocity = polar(i + tick, 150)
            bullet = self.kind(Circle(4), velocity=velocity, motion=Motion.KINEMATIC, trigger=True, layer="bullet")
            bullet.heading = i + tick
            self.add(bullet).add(Node())


class CurvingBarrage(Barrage):
    kind = CurvingBullet


def reactor(level, count):
    """The milliseconds of each tick, and where the enemies are in the end."""

    async def main(game):
        return await game.play(level(count))

    return Game(main).simulate(seed=1).value


def pymunk(count):
    pm = importlib.import_module("pymunk")
    space, foes, stamps = pm.Space(), [], []
    for at in spiral(count):
        foes.append(foe := pm.Body(1, math.inf))
        foe.position = at
        space.add(foe, pm.Circle(foe, RADIUS))
    for tick in range(TICKS + 1):
        goal = pm.Vec2d(60, 0).rotated(tick / 60)
        for foe in foes:
            foe.velocity = (goal - foe.position).normalized() * SPEED
        stamps.append(time.thread_time())
        space.step(1 / 60)
    return milliseconds(stamps), [tuple(foe.position) for foe in foes]


GDSCRIPT = """extends SceneTree
class Chaser extends RigidBody2D:
    func _physics_process(_dt):
        linear_velocity = position.direction_to(get_tree().goal) * {speed}
var goal = Vector2()
var foes = []
var tick = 0
func shaped(node, radius):
    var collider = CollisionShape2D.new()
    collider.shape = CircleShape2D.new()
    collider.shape.radius = radius
    node.add_child(collider)
    return node
func _initialize():
    for i in {count}:
        var foe = shaped(Chaser.new() if {scripts} else RigidBody2D.new(), {radius})
        foe.mode = RigidBody2D.MODE_CHARACTER
        foe.gravity_scale = 0
        foe.friction = 0
        foe.position = Vector2(15 * sqrt(i + 20), 0).rotated(i * 2.399963)
        root.add_child(foe)
        foes.append(foe)
func _iteration(_dt):
    goal = Vector2(60, 0).rotated(tick / 60.0)
    if not {scripts}:
        for foe in foes: foe.linear_velocity = foe.position.direction_to(goal) * {speed}
    print("stamp ", OS.get_ticks_usec())
    tick += 1
    if tick > {ticks}: quit()
"""


def godot(scripts):
    """Godot is timed by the wall clock, so it needs a quiet machine."""
    if not shutil.which("godot3-server"):
        return "install godot3-server to compare"
    source = GDSCRIPT.format(scripts=str(scripts).lower(), count=HORDE, speed=SPEED, radius=RADIUS, ticks=TICKS)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "crowd.gd").write_text(source)
        command = ["godot3-server", "--fixed-fps", "60", "-s", "crowd.gd"]
        output = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, check=True).stdout
    return "Godot " + cost(milliseconds([int(stamp) / 1e6 for stamp in re.findall(r"stamp (\d+)", output)]))


def cost(ticks, unit=None):
    mean = statistics.fmean(ticks)
    return f"{mean:.1f} ms" + (f" ({mean / unit:.2f} units)" if unit else "") + f", at worst {max(ticks):.1f}"


def spacing(places):
    """From each enemy at the centre to its nearest neighbour. They touch at 20 px."""
    goal = tuple(polar(TICKS / 60, 60))
    near = sorted(places, key=lambda place: math.dist(place, goal))
    gaps = [min(math.dist(one, other) for other in near if other is not one) for one in near[:CENTRE]]
    return f"median {statistics.median(gaps):.1f} px, least {min(gaps):.1f}"


def rows():
    unit, beside, squeezed = None, "install pymunk to compare", "install pymunk to compare"
    if importlib.util.find_spec("pymunk"):
        ticks = pymunk(HORDE)[0]
        unit, beside = statistics.fmean(ticks), f"pymunk {cost(ticks)}"
        squeezed = f"pymunk {spacing(pymunk(THRONG)[1])}"
    yield "2,000 bodies steered in one loop, a tick", cost(reactor(Horde, HORDE)[0], unit), f"{beside}; {godot(False)}"
    yield "the same through a `BodyArray`", cost(reactor(ArrayHorde, HORDE)[0], unit), ""
    yield "the same with a script each", cost(reactor(ScriptedHorde, HORDE)[0], unit), godot(True)
    yield "3,060 curving bullets with a script each", cost(reactor(CurvingBarrage, BULLETS)[0], unit), ""
    ticks = reactor(Barrage, BULLETS)[0]
    spike = f"{max(ticks) / statistics.median(ticks):.1f} times the median"
    yield "3,060 straight bullets that come and go", f"{cost(ticks, unit)} ({spike})", ""
    yield "neighbours 20 px wide, at the centre of 5,000", spacing(reactor(Horde, THRONG)[1]), squeezed
