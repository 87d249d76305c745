"""The scenes that several physics benchmarks share. Each returns its engine and its moving bodies; y points up."""

import itertools
import math
import random
import time
from collections.abc import Callable
from typing import Any, TypeVar

from tests.bench.physics_engines import Engine, Thing, Vector

E = TypeVar("E", bound=Engine)

SIDE = 45
"""The usual gas and pile start as a square lattice with this many bodies along a side."""
TICKS = 240


def milliseconds_a_tick(engine: Engine, ticks: int) -> float:
    start = time.process_time()
    for _ in range(ticks):
        engine.tick()
    return (time.process_time() - start) / ticks * 1e3


def make_pyramid(make: Callable[[Vector], E], base: int = 40) -> tuple[E, list[Any]]:
    """Unit boxes, row by row from the ground."""
    engine = make((0, -10))
    engine.add(Thing((4.0 * base, 1), (0, -0.5), static=True))
    places = [(i - (base - row - 1) / 2, row + 0.5) for row in range(base) for i in range(base - row)]
    return engine, [engine.add(Thing((1, 1), place)) for place in places]


def make_gas(make: Callable[[Vector], E], side: int) -> tuple[E, list[Any]]:
    """Elastic balls at 5 m/s in a closed room."""
    rng, engine, balls = random.Random(1), make((0, 0)), []
    _add_room(engine, side + 2, restitution=1, friction=0)
    for place in _lattice(side):
        heading = rng.uniform(0, math.tau)
        velocity = 5 * math.cos(heading), 5 * math.sin(heading)
        balls.append(engine.add(Thing(0.2, place, velocity, restitution=1, friction=0)))
    return engine, balls


def make_pile(make: Callable[[Vector], E], side: int) -> tuple[E, list[Any]]:
    """Boxes and balls in turn, which fall to the floor of a closed room."""
    rng, engine = random.Random(2), make((0, -10))
    _add_room(engine, side + 2)
    return engine, [
        engine.add(Thing(0.4 if i % 2 else (0.7, 0.7), (x + rng.uniform(-0.05, 0.05), y)))
        for i, (x, y) in enumerate(_lattice(side))
    ]


def _lattice(side: int) -> list[Vector]:
    return [(x, y) for y, x in itertools.product([i - (side - 1) / 2 for i in range(side)], repeat=2)]


def _add_room(engine: Engine, width: float, **surface: Any) -> None:
    wall = (width + 1) / 2
    for y in (-wall, wall):
        engine.add(Thing((width + 2, 1), (0, y), static=True, **surface))
    for x in (-wall, wall):
        engine.add(Thing((1, width), (x, 0), static=True, **surface))
