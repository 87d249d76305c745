"""Scenery that the physics tests share. Lengths are metres and y points down."""

import random

from physics import Body, Box, Circle, Event, EventKind, Motion, World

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


def random_shape(rng: random.Random, smallest: float = 0.1, largest: float = 0.5) -> Circle | Box:
    if rng.random() < 0.5:
        return Circle(rng.uniform(smallest, largest))
    return Box(2 * rng.uniform(smallest, largest), 2 * rng.uniform(smallest, largest))


def busy_room(seed: int, count: int = 16, speed: float = 8, report: bool = False) -> tuple[World, list[Body]]:
    """A room 8 m wide with a trigger, a slope, a slow paddle and bodies of every kind, some of them overlapping."""
    rng = random.Random(seed)
    world = World((0, rng.choice([0, 10, 10])), sleep=rng.random() < 0.5)
    add_room(world, 4)
    world.add(Circle(1), motion=STATIC, position=(1, 2), trigger=True)
    world.add(Box(3, 0.2), motion=STATIC, position=(-2, 2), rotation=0.4)
    world.add(Box(1, 0.3), motion=KINEMATIC, position=(-2, 3.5), velocity=(1, 0))
    bodies = [
        world.add(
            random_shape(rng),
            position=(rng.uniform(-3.2, 3.2), rng.uniform(-3.2, 3.2)),
            velocity=(rng.uniform(-speed, speed), rng.uniform(-speed, speed)),
            rotation=rng.choice([0, 0, rng.uniform(0, 3)]),
            restitution=rng.choice([0, 0, 0.5, 1]),
            friction=rng.choice([0, 0.6]),
            report=report,
        )
        for _ in range(count)
    ]
    return world, bodies
