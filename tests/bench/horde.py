"""Brinebell with `--foes`: the cost of a tick, beside pymunk's horde of 1,000, and the cost of a drawn frame."""

import importlib.util
import itertools
import statistics
import time

import trio

import demos.horde
from tests.bench.crowds import pymunk
from tests.bench.frames import frame_cost
from tests.demos.kit import with_player

SETTLED, TICKS = 8, 300  # the seconds in which the crowd closes in, and the ticks in which every weapon then fires


async def ticks(game):
    await trio.sleep(SETTLED)
    stamps = [time.thread_time()]
    for _ in range(TICKS):
        await game.tick
        stamps.append(time.thread_time())
    return [(end - start) * 1e3 for start, end in itertools.pairwise(stamps)]


async def frames(game):
    await trio.sleep(SETTLED)
    return await frame_cost(game, 60, average=statistics.mean)


def cost(milliseconds):
    return f"{statistics.fmean(milliseconds):.1f} ms, and at worst {max(milliseconds):.1f}"


def rows():
    peer = "install pymunk to compare"
    if importlib.util.find_spec("pymunk"):
        peer = f"pymunk's horde of 1,000: {cost(pymunk(1_000)[0])}"
    means = []
    for foes in 1_000, 10_000, 100_000:
        milliseconds = with_player(demos.horde, ticks, options={"foes": foes})
        means.append(statistics.fmean(milliseconds))
        beside = f"{means[-1] / means[-2]:.1f} times the row above" if means[1:] else peer
        yield f"a headless tick of Brinebell with {foes:,} foes", cost(milliseconds), beside
    frame = with_player(demos.horde, frames, options={"foes": 10_000})
    own = f"{frame.own:.1f} ms, of which drawing {frame.drawing:.1f}"
    yield "a frame with 10,000: the engine's own CPU time", own, ""
    yield "the whole frame, with the driver", f"{frame.whole:.0f} ms, in {frame.calls} draw calls", ""
