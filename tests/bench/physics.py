"""Physics benchmarks, beside pymunk and Box2D where they are installed. Times are CPU time; y points up."""

import importlib.util
import itertools
import math
import random
import time
from typing import Any

from tests.bench import physics_costs
from tests.bench.physics_engines import PEERS, TICK, Engine, Reactor, Thing
from tests.bench.physics_stages import SIDE, TICKS, make_gas, make_pile, make_pyramid, milliseconds_a_tick

Figures = dict[str, str]


def pyramid(make: type[Engine]) -> Figures:
    engine, boxes = make_pyramid(make)
    milliseconds = milliseconds_a_tick(engine, TICKS)
    return {
        "pyramid of 820 boxes, a tick": f"{milliseconds:.2f} ms",
        "pyramid, how far the top moves in 4 s": f"{math.dist(_position(boxes[-1]), (0, 39.5)):.3f} m",
    }


def pile(make: type[Engine]) -> Figures:
    engine, bodies = make_pile(make, SIDE)
    milliseconds = milliseconds_a_tick(engine, TICKS)
    escaped = sum(max(map(abs, _position(body))) > SIDE / 2 + 1 for body in bodies)
    return {"pile of 2,025 boxes and balls, a tick": f"{milliseconds:.2f} ms", "pile, bodies that escape": str(escaped)}


def gas(make: type[Engine]) -> Figures:
    engine, balls = make_gas(make, SIDE)
    milliseconds = milliseconds_a_tick(engine, TICKS)
    mean_square_speed = math.fsum(vx * vx + vy * vy for vx, vy in map(engine.velocity, balls)) / len(balls)
    return {
        "gas of 2,025 balls, a tick": f"{milliseconds:.2f} ms",
        "gas, relative energy error after 4 s": f"{abs(mean_square_speed / 25 - 1):.1g}",
    }


def growth(make: type[Engine]) -> Figures:
    """The same scenes with a tenth as many bodies, and with ten times as many."""
    figures = {}
    for name, build in ("gas", make_gas), ("pile", make_pile):
        small, usual, large = (milliseconds_a_tick(build(make, side)[0], TICKS) for side in (14, SIDE, 142))
        figures[f"{name}, time for 2,025 bodies over that for 196"] = f"{usual / small:.1f}"
        figures[f"{name}, time for 20,164 bodies over that for 2,025"] = f"{large / usual:.1f}"
    return figures


def misses(make: type[Engine]) -> Figures:
    return {
        "misses of 300 shots at up to 400 m/s (wall, trigger, head-on)": _misses(make, 400, 0.05, 0),
        "the same at up to 3,000 m/s": _misses(make, 3000, 0.05, 0),
        "the same for boxes that spin at 40 rad/s": _misses(make, 3000, (0.1, 0.1), 40),
    }


def _misses(make: type[Engine], top: float, size: float | tuple[float, float], spin: float) -> str:
    """Shots from 10 m/s up, each in its own lane: at a thin wall, through a thin trigger, at an oncoming shot."""
    rng = random.Random(4)
    speeds = [10 * (top / 10) ** rng.random() for _ in range(300)]
    counts = []
    for obstacle in ("wall", "trigger", "shot"):
        engine, lanes = make((0, 0)), []
        for lane, speed in enumerate(speeds):
            place = rng.uniform(3, 5), 3.0 * lane
            if obstacle == "shot":
                target = engine.add(Thing(size, place, (-speed, 0), spin=spin, bullet=True))
            else:
                target = engine.add(Thing((0.1, 1), place, static=True, trigger=obstacle == "trigger"))
            lanes.append((engine.add(Thing(size, (0, place[1]), (speed, 0), spin=spin, bullet=True)), target))
        milliseconds_a_tick(engine, 60)
        if obstacle == "trigger":
            counts.append(len(lanes) - engine.trigger_enters)
        elif spin:
            # A spinning box may glance off and fly on past its target, or into another lane. So a miss is a pair of
            # which neither was turned from its course.
            courses = ((engine.velocity(shot), engine.velocity(target)) for shot, target in lanes)
            counts.append(
                sum(own[0] > 0.999 * v and other[1] == 0 for (own, other), v in zip(courses, speeds, strict=True))
            )
        else:
            counts.append(sum(shot.position[0] > target.position[0] for shot, target in lanes))
    return ", ".join(map(str, counts))


def bounce(make: type[Engine]) -> Figures:
    """A perfectly elastic ball, dropped from 5 m, against the closed form."""
    gravity, drop, radius, ticks = 9.81, 5.0, 0.5, 600
    engine = make((0, -gravity))
    engine.add(Thing((10, 1), (0, -0.5), static=True, restitution=1, friction=0))
    ball = engine.add(Thing(radius, (0, radius + drop), restitution=1, friction=0))
    milliseconds_a_tick(engine, ticks)
    since_apex = math.remainder(ticks * TICK, 2 * math.sqrt(2 * drop / gravity))
    error = ball.position[1] - (radius + drop - gravity * since_apex**2 / 2)
    return {"bouncing ball, error after 10 s": f"{abs(error):.2g} m"}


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


def _position(body: Any) -> tuple[float, float]:
    return body.position[0], body.position[1]


def rows() -> list[tuple[str, str, str]]:
    """What was measured, our figure, and the peers' figures."""
    peers = [peer for module, peer in PEERS.items() if importlib.util.find_spec(module)]
    table = []
    for scene in (pyramid, pile, gas, rays, misses, bounce, growth):
        ours = scene(Reactor)
        theirs = [(peer.name, scene(peer)) for peer in peers]
        for what, figure in ours.items():
            beside = "; ".join(f"{name} {figures[what]}" for name, figures in theirs)
            table.append((what, figure, beside or "install pymunk and pyb2d3 to compare"))
    return table + physics_costs.cost_rows()
