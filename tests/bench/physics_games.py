"""The physics of nine ordinary games, beside Box2D 3. Both have their default settings. Metres; y points up."""

import importlib.util
import itertools
import math
import random
import time

import physics
from tests.bench.physics_engines import TICK

RUNS = 3


class Reactor:
    def __init__(self, gravity=10):
        self.world, self.ticks = physics.World((0, -gravity)), 0

    def add(self, size, position, motion="dynamic", velocity=(0, 0), spin=0, restitution=0, mass=None):
        """`size` is a radius, a box's width and height, or a list of boxes, each with its middle."""
        if isinstance(size, list):
            shape = physics.Compound(*(physics.Box(*box).moved(middle) for box, middle in size))
        else:
            shape = physics.Box(*size) if isinstance(size, tuple) else physics.Circle(size)
        return self.world.add(
            shape,
            motion=physics.Motion[motion.upper()],
            position=position,
            velocity=velocity,
            angular_velocity=spin,
            restitution=restitution if motion == "dynamic" else None,
            mass=mass,
        )

    def hinge(self, a, b, anchor, limits=None):
        self.world.revolute_joint(a, b, anchor=anchor, limits=limits)

    def throw(self, body, velocity):
        body.velocity = velocity

    def tick(self):
        self.ticks += 1
        self.world.advance(self.ticks * TICK)


class Box2D:
    def __init__(self, gravity=10):
        self.box2d = importlib.import_module("pyb2d3")
        self.world = self.box2d.World(gravity=(0, -gravity))

    def add(self, size, position, motion="dynamic", velocity=(0, 0), spin=0, restitution=0, mass=None):
        box2d, make = self.box2d, getattr(self.world, f"create_{motion}_body")
        body = make(position=position, linear_velocity=velocity, angular_velocity=spin)
        if isinstance(size, list):
            parts = [box2d.box(width / 2, height / 2, center=middle, rotation=0.0) for (width, height), middle in size]
        else:
            parts = [box2d.box(size[0] / 2, size[1] / 2) if isinstance(size, tuple) else box2d.circle(radius=size)]
        material = box2d.surface_material(restitution=restitution, friction=0.6)
        for part in parts:
            body.create_shape(box2d.shape_def(density=mass / math.prod(size) if mass else 1, material=material), part)
        return body

    def hinge(self, a, b, anchor, limits=None):
        bounds = dict(zip(("lower_angle", "upper_angle"), limits or (), strict=False), enable_limit=bool(limits))
        on_a, on_b = a.local_point(anchor), b.local_point(anchor)
        self.world.create_revolute_joint(body_a=a, body_b=b, local_anchor_a=on_a, local_anchor_b=on_b, **bounds)

    def throw(self, body, velocity):
        body.linear_velocity, body.awake = velocity, True

    def tick(self):
        self.world.step(TICK, 4)


def room(engine, width, height):
    """Its floor is at y = 0."""
    for y in (-0.5, height + 0.5):
        engine.add((width + 2, 1), (0, y), "static")
    for x in (-(width + 1) / 2, (width + 1) / 2):
        engine.add((1, height), (x, height / 2), "static")
    return engine


def four_walls(side, thickness):
    ends = -side / 2, side / 2
    return [((thickness, side), (x, 0)) for x in ends] + [((side, thickness), (0, y)) for y in ends]


# A game yields its engine before each tick.


def fruit_jar(make, rng):
    """70 balls, one of them 74 times the mass of the smallest."""
    engine = room(make(), 6, 30)
    for tick in range(1500):
        if tick % 20 == 0 and tick < 1400:
            radius = 0.15 * 1.27 ** (9 if tick == 600 else rng.choice([0, 0, 0, 1, 1, 2, 2, 3, 4]))
            engine.add(radius, (rng.uniform(-2, 2) * (radius < 1), 9))
        yield engine


def dice_cup(make, rng):
    """30 dice in a kinematic cup that is shaken at 5 m/s."""
    engine = make()
    cup = engine.add(four_walls(3, 0.1), (0, 0), "kinematic")
    for row, column in itertools.product(range(5), range(6)):
        engine.add((0.3, 0.3), ((column - 2.5) * 0.4 + rng.uniform(-0.01, 0.01), (row - 2) * 0.4), restitution=0.3)
    for tick in range(900):
        engine.throw(cup, (5 * math.cos(0.4 * tick), 5 * math.cos(0.31 * tick)))
        yield engine


def bouncy_balls(make, rng, size=0.2, restitution=0.8):
    """200 balls that come to rest."""
    engine = room(make(), 8, 12)
    for row, column in (divmod(index, 15) for index in range(200)):
        position = (column - 7) * 0.5 + rng.uniform(-0.03, 0.03), 3 + row * 0.5
        engine.add(size, position, velocity=(rng.uniform(-2, 2), 0), restitution=restitution)
    yield from itertools.repeat(engine, 600)


def bouncy_boxes(make, rng):
    """200 boxes that come to rest."""
    return bouncy_balls(make, rng, (0.3, 0.3), 0.6)


def explosion(make, rng):
    """A wall of 500 boxes that is blown apart."""
    engine, grid = room(make(), 20, 20), itertools.product(range(20), range(25))
    places = [((column - 12) * 0.55 + rng.uniform(-0.02, 0.02), 0.25 + row * 0.5) for row, column in grid]
    boxes = {place: engine.add((0.5, 0.5), place) for place in places}
    yield from itertools.repeat(engine, 20)
    for (x, y), box in boxes.items():
        if (distance := math.hypot(x, y - 1)) < 4:
            engine.throw(box, (x / distance * 10 * (4 - distance), (y - 1) / distance * 10 * (4 - distance)))
    yield from itertools.repeat(engine, 300)


def tumbler(make, rng):
    """900 boxes in a turning drum."""
    engine = make()
    engine.add(four_walls(20, 1), (0, 0), "kinematic", spin=0.436)
    for row, column in itertools.product(range(30), repeat=2):
        engine.add((0.25, 0.25), (column * 0.4 - 6 + rng.uniform(-0.01, 0.01), row * 0.4 - 6))
    yield from itertools.repeat(engine, 400)


def smash(make, rng):
    """A block of 512 kg that hits 1,200 boxes at 40 m/s."""
    engine = make(gravity=0)
    engine.add((8, 8), (-8, rng.uniform(-0.1, 0.1)), velocity=(40, 0), mass=512)
    for column, row in itertools.product(range(40), range(30)):
        engine.add((0.4, 0.4), (2 + column * 0.4, (row - 15) * 0.4))
    yield from itertools.repeat(engine, 120)


def net(make, rng):
    """900 hinged knots that hang from seven."""
    engine, knots = make(), {}
    fixed = {(x, 0) for x in range(12, 19)}
    for x, y in itertools.product(range(30), repeat=2):
        knots[x, y] = engine.add(0.4, (x, -y), "static" if (x, y) in fixed else "dynamic")
        for other in ((x, y - 1), (x - 1, y)):
            if other in knots and not {other, (x, y)} <= fixed:
                engine.hinge(knots[other], knots[x, y], ((x + other[0]) / 2, -(y + other[1]) / 2))
    yield from itertools.repeat(engine, 300)


# Each limb's size, its middle, the number of the limb that it hangs from, and the hinge.
DOLL = [((0.2, 0.2), (0, 0.95), None, None), ((0.2, 0.4), (0, 1.25), 0, (0, 1.05)), (0.1, (0, 1.58), 1, (0, 1.47))]
for side in (-1, 1):
    DOLL += [
        ((0.1, 0.4), (side * 0.07, 0.65), 0, (side * 0.07, 0.85)),
        ((0.09, 0.4), (side * 0.07, 0.25), len(DOLL), (side * 0.07, 0.45)),
        ((0.3, 0.08), (side * 0.26, 1.38), 1, (side * 0.11, 1.38)),
        ((0.3, 0.07), (side * 0.56, 1.38), len(DOLL) + 2, (side * 0.41, 1.38)),
    ]


def ragdolls(make, rng):
    """40 dolls of 11 limbs that are thrown on a heap."""
    engine = room(make(), 8, 40)
    for tick in range(800):
        if tick % 12 == 0 and tick < 480:
            left, limbs = rng.uniform(-3, 3), []
            for size, (x, y), parent, hinge in DOLL:
                limbs.append(engine.add(size, (left + x, 10 + y), velocity=(0, -10)))
                if parent is not None:
                    engine.hinge(limbs[parent], limbs[-1], (left + hinge[0], 10 + hinge[1]), (-1, 1))
        yield engine


GAMES = [fruit_jar, dice_cup, bouncy_balls, bouncy_boxes, explosion, tumbler, smash, net, ragdolls]


def milliseconds(game, make):
    for engine in game(make, random.Random(1)):
        start = time.thread_time()
        engine.tick()
        yield (time.thread_time() - start) * 1e3


def figures(game, make):
    """A run repeats, so each tick counts with the least of its times."""
    ticks = [min(times) for times in zip(*(list(milliseconds(game, make)) for _ in range(RUNS)), strict=True)]
    return f"{sum(ticks) / len(ticks):.2f} ms, at worst {max(ticks):.2f}"


def rows():
    compared = importlib.util.find_spec("pyb2d3")
    for game in GAMES:
        beside = f"Box2D {figures(game, Box2D)}" if compared else "install pyb2d3 to compare"
        yield f"{game.__name__.replace('_', ' ')}, a tick", figures(game, Reactor), beside
