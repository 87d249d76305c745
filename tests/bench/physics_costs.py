"""What memory, sleep, history and snapshots cost in Reactor, each beside a plainer case."""

import functools
import gc
import math
import random
import time
import tracemalloc

import physics
from tests.bench.physics_engines import Reactor
from tests.bench.physics_stages import SIDE, TICKS, make_gas, make_pile, make_pyramid, milliseconds_a_tick

Row = tuple[str, str, str]


def memory() -> Row:
    def megabytes(side: int) -> float:
        tracemalloc.start()
        engine, _ = make_gas(Reactor, side)
        milliseconds_a_tick(engine, 30)
        size, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size / 1e6

    usual, large = megabytes(SIDE), megabytes(142)
    return "memory for a gas of 20,164 balls", f"{large:.0f} MB ({large / usual:.1f} times)", f"2,025: {usual:.1f} MB"


def sleep() -> Row:
    def microseconds(sleeps: bool) -> float:
        engine, _ = make_pyramid(functools.partial(Reactor, sleep=sleeps))
        milliseconds_a_tick(engine, 600)
        return milliseconds_a_tick(engine, TICKS) * 1e3

    return "pyramid of 820 boxes asleep, a tick", f"{microseconds(True):.1f} µs", f"awake {microseconds(False):.0f} µs"


def past_rays() -> list[Row]:
    """Rays 20 m long, each at its own time within the last second. Indexing the past is part of their cost."""
    rows = []
    for name, build in ("gas", make_gas), ("pile", make_pile):
        rng, (engine, _) = random.Random(3), build(functools.partial(Reactor, history=1), SIDE)
        milliseconds_a_tick(engine, TICKS)
        casts = []
        # The casts are made in the order of their times, so that both runs read them from memory in the same order.
        for at in sorted(rng.uniform(3, 4) for _ in range(20_000)):
            x, y, heading = rng.uniform(-22, 22), rng.uniform(-22, 22), rng.uniform(0, math.tau)
            casts.append(((x, y), (x + 20 * math.cos(heading), y + 20 * math.sin(heading)), at))
        present = _microseconds_a_ray(engine.world, [(start, end, None) for start, end, _ in casts])
        past = _microseconds_a_ray(engine.world, casts)
        figure = f"{past:.2f} µs ({past / present:.1f} times)"
        rows.append((f"ray cast into the {name}'s past", figure, f"into the present {present:.2f} µs"))
    return rows


def _microseconds_a_ray(world: physics.World, casts: list) -> float:
    began = time.process_time()
    for start, end, at in casts:
        world.raycast(start, end, at=at)
    return (time.process_time() - began) / len(casts) * 1e6


def snapshots() -> Row:
    engine, _ = make_pile(Reactor, 22)
    milliseconds_a_tick(engine, TICKS)
    gc.collect()  # or the garbage of the scenes before would be collected on this one's time
    began = time.process_time()
    saved = [engine.world.snapshot() for _ in range(100)]
    midway = time.process_time()
    for snapshot in saved:
        engine.world.restore(snapshot)
    taking, restoring = (midway - began) * 10, (time.process_time() - midway) * 10
    return "snapshot of a pile of 484 bodies", f"{taking:.2f} ms", f"restoring it {restoring:.2f} ms"


def cost_rows() -> list[Row]:
    return [memory(), sleep(), *past_rays(), snapshots()]
