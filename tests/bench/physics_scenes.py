"""Physics benchmarks, beside pymunk and Box2D where they are installed. Times are CPU time; y points up."""

import importlib.util
import itertools
import math
import random
import time

from tests.bench.physics_engines import PEERS, TICK, Engine, Reactor, Thing

SIDE = 45
"""The gas and the rays' targets are a square lattice with this many bodies along a side."""

Figures = dict[str, str]


def seconds_for(engine: Engine, ticks: int) -> float:
    start = time.process_time()
    for _ in range(ticks):
        engine.tick()
    return time.process_time() - start


def misses(make: type[Engine]) -> Figures:
    """Shots at 10 to 3,000 m/s, each in its own lane: at a thin wall, through a thin trigger, at an oncoming shot."""
    rng = random.Random(4)
    speeds = [10 * 300 ** rng.random() for _ in range(300)]
    counts = []
    for obstacle in ("wall", "trigger", "shot"):
        engine, lanes = make((0, 0)), []
        for lane, speed in enumerate(speeds):
            place = rng.uniform(3, 5), 3.0 * lane
            if obstacle == "shot":
                target = engine.add(Thing(0.05, place, (-speed, 0), bullet=True))
            else:
                target = engine.add(Thing((0.1, 1), place, static=True, trigger=obstacle == "trigger"))
            lanes.append((engine.add(Thing(0.05, (0, place[1]), (speed, 0), bullet=True)), target))
        seconds_for(engine, 60)
        if obstacle == "trigger":
            counts.append(len(lanes) - engine.trigger_enters)
        else:
            counts.append(sum(shot.position[0] > target.position[0] for shot, target in lanes))
    return {"misses of 300 shots at up to 3,000 m/s (wall, trigger, head-on)": ", ".join(map(str, counts))}


def bounce(make: type[Engine]) -> Figures:
    """A perfectly elastic ball, dropped from 5 m, against the closed form."""
    gravity, drop, radius, ticks = 9.81, 5.0, 0.5, 600
    engine = make((0, -gravity))
    engine.add(Thing((10, 1), (0, -0.5), static=True, restitution=1, friction=0))
    ball = engine.add(Thing(radius, (0, radius + drop), restitution=1, friction=0))
    seconds_for(engine, ticks)
    since_apex = math.remainder(ticks * TICK, 2 * math.sqrt(2 * drop / gravity))
    error = ball.position[1] - (radius + drop - gravity * since_apex**2 / 2)
    return {"bouncing ball, error after 10 s": f"{abs(error):.2g} m"}


def gas(make: type[Engine]) -> Figures:
    """Elastic balls at 5 m/s in a closed room."""
    rng, engine, speed, ticks = random.Random(1), make((0, 0)), 5, 240
    room = SIDE + 2
    wall = (room + 1) / 2
    for y in (-wall, wall):
        engine.add(Thing((room + 2, 1), (0, y), static=True, restitution=1, friction=0))
    for x in (-wall, wall):
        engine.add(Thing((1, room), (x, 0), static=True, restitution=1, friction=0))
    balls = []
    for y, x in itertools.product([i - (SIDE - 1) / 2 for i in range(SIDE)], repeat=2):
        heading = rng.uniform(0, math.tau)
        velocity = speed * math.cos(heading), speed * math.sin(heading)
        balls.append(engine.add(Thing(0.2, (x, y), velocity, restitution=1, friction=0)))
    seconds = seconds_for(engine, ticks)
    mean_square_speed = math.fsum(vx * vx + vy * vy for vx, vy in map(engine.velocity, balls)) / len(balls)
    return {
        "gas of 2,025 balls, a tick": f"{seconds / ticks * 1e3:.2f} ms",
        "gas, relative energy error after 4 s": f"{abs(mean_square_speed / speed**2 - 1):.1g}",
    }


def rays(make: type[Engine]) -> Figures:
    """Rays 20 m long, cast from Python, from the gaps in a lattice of static boxes and circles."""
    rng, engine = random.Random(3), make((0, 0))
    for index, (row, column) in enumerate(itertools.product(range(SIDE), repeat=2)):
        engine.add(Thing(0.3 if index % 2 else (0.6, 0.6), (2.0 * column, 2.0 * row), static=True))
    engine.tick()
    segments = []
    for _ in range(20_000):
        x, y = 2.0 * rng.randrange(SIDE) + 1, 2.0 * rng.randrange(SIDE) + 1
        heading = rng.uniform(0, math.tau)
        segments.append(((x, y), (x + 20 * math.cos(heading), y + 20 * math.sin(heading))))
    start = time.process_time()
    hits = sum(itertools.starmap(engine.ray_hits, segments))
    seconds = time.process_time() - start
    return {
        "ray cast among 2,025 bodies": f"{seconds / len(segments) * 1e6:.2f} µs",
        "rays that hit, of 20,000": str(hits),
    }


def rows() -> list[tuple[str, str, str]]:
    """What was measured, our figure, and the peers' figures."""
    peers = [peer for module, peer in PEERS.items() if importlib.util.find_spec(module)]
    table = []
    for scene in (misses, bounce, gas, rays):
        ours = scene(Reactor)
        theirs = [(peer.name, scene(peer)) for peer in peers]
        for what, figure in ours.items():
            beside = "; ".join(f"{name} {figures[what]}" for name, figures in theirs)
            table.append((what, figure, beside or "install pymunk and pyb2d3 to compare"))
    return table
