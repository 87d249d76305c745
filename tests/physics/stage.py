"""Scenery that the physics tests share. Lengths are metres and y points down."""

import math
import random

from physics import Body, Box, Capsule, Chain, Circle, Compound, Event, EventKind, Field, Motion, Polygon, Shape, World

ENTER, EXIT = EventKind.COLLISION_ENTER, EventKind.COLLISION_EXIT
TRIGGER_ENTER, TRIGGER_EXIT = EventKind.TRIGGER_ENTER, EventKind.TRIGGER_EXIT
STATIC, KINEMATIC, DYNAMIC = Motion.STATIC, Motion.KINEMATIC, Motion.DYNAMIC


def run(world: World, until: float) -> list[Event]:
    """Advance all the way, and return every event."""
    events = []
    while batch := world.advance(until):
        events += batch
    return events


def kinds(events: list[Event]) -> list[EventKind]:
    return [event.kind for event in events]


def add_floor(world: World, width: float = 100, **options) -> Body:
    """A floor whose top is at y = 0."""
    return world.add(Box(width, 1), position=(0, 0.5), **{"motion": STATIC, **options})


def add_room(world: World, half: float, thickness: float = 0.02, **options) -> None:
    """Thin walls round the square from -half to half."""
    middle, length = half + thickness / 2, 2 * (half + thickness)
    for side in (-middle, middle):
        world.add(Box(length, thickness), motion=STATIC, position=(0, side), **options)
        world.add(Box(thickness, length), motion=STATIC, position=(side, 0), **options)


def energy(bodies: list[Body]) -> float:
    """Of motion, in joules."""
    return sum(b.mass * math.hypot(*b.velocity) ** 2 + b.inertia * b.angular_velocity**2 for b in bodies) / 2


def momentum(bodies: list[Body]) -> list[float]:
    return [sum(body.mass * body.velocity[axis] for body in bodies) for axis in (0, 1)]


def random_shape(rng: random.Random, smallest: float = 0.1, largest: float = 0.5) -> Shape:
    """Any solid shape, which reaches about this far from its origin."""
    x, y = rng.uniform(smallest, largest), rng.uniform(smallest, largest)
    match rng.randrange(8):
        case 0 | 1:
            return Circle(x)
        case 2:
            return Capsule(2 * x, 2 * y)
        case 3:
            return Polygon([(x, y), (-x, y), (0, -y)])
        case 4:
            return Polygon([(x, y), (0, y / 3), (-x, y), (0, -y)])
        case 5:
            return Compound(Box(2 * x, y), Circle(y / 2).moved((x / 2, y / 2)))
    return Box(2 * x, 2 * y)


def busy_room(
    seed: int, count: int = 16, speed: float = 8, report: bool = False, **options
) -> tuple[World, list[Body]]:
    """A room 8 m wide with scenery, joints and spinning bodies of every kind, some of them overlapping."""
    rng = random.Random(seed)
    world = World((0, rng.choice([0, 10, 10])), sleep=rng.random() < 0.5, **options)
    add_room(world, 4)
    world.add(Circle(1), motion=STATIC, position=(1, 2), trigger=True, field=Field(wind=(0, -3), viscosity=1))
    world.add(Box(3, 0.2), motion=STATIC, position=(-2, 2), rotation=0.4, one_way=rng.choice([None, (0, -1)]))
    world.add(Chain([(1, 3.9), (2, 3.6), (3, 3.6), (3.9, 3)]), motion=STATIC)
    world.add(Box(1, 0.3), motion=KINEMATIC, position=(-2, 3.5), velocity=(1, 0), angular_velocity=rng.choice([0, 2]))
    bodies = [
        world.add(
            random_shape(rng),
            position=(rng.uniform(-3.2, 3.2), rng.uniform(-3.2, 3.2)),
            velocity=(rng.uniform(-speed, speed), rng.uniform(-speed, speed)),
            rotation=rng.choice([0, 0, rng.uniform(0, 3)]),
            angular_velocity=rng.choice([0, rng.uniform(-speed, speed)]),
            restitution=rng.choice([0, 0, 0.5, 1]),
            friction=rng.choice([0, 0.6]),
            damping=rng.choice([0, 0, 0, 0.5]),
            report=report,
        )
        for _ in range(count)
    ]
    world.spring_joint(bodies[0], bodies[1], frequency=1, break_force=rng.choice([math.inf, 5]))
    world.rope_joint(bodies[2], None, anchor_b=(0, 0))
    if count > 4:
        rng.choice([world.revolute_joint, world.weld_joint, world.distance_joint])(bodies[3], bodies[4])
    return world, bodies
