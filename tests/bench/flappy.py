"""Flappy under its autopilot: speed, memory, and the cost of idle nodes."""

import gc
import resource
import statistics
import sys
import time

import trio

import demos.flappy
from nodes import Node
from reactor import Signal, script
from tests.demos.kit import with_player
from tests.kit import python


class Idler(Node):
    poked = Signal[None]()

    @script
    async def wait_for_a_signal(self):
        await self.poked

    @script
    async def wait_for_a_timer(self):
        await trio.sleep(1e6)


def watch(watcher):
    """Play Flappy headless with the autopilot, and return what `watcher` does."""

    async def player(game):
        game.spawn(demos.flappy.autopilot, game)
        return await watcher(game)

    return with_player(demos.flappy, player)


def frame_seconds(idlers, drawn):
    frames = 300 if drawn else 6_000

    async def watcher(game):
        await trio.sleep(2)
        for _ in range(idlers):
            game.scenes[-1].add(Idler())
        await game.frame
        canvas = game.runtime._devices.picture_canvas(game.size) if drawn else None
        if canvas:
            game.runtime.adapter.draw(canvas)
        gc.collect()
        start = time.thread_time()  # which leaves out the threads in which llvmpipe rasterises
        for _ in range(frames):
            await game.frame
            if canvas:
                game.runtime.adapter.draw(canvas)
                canvas.context.finish()
        return (time.thread_time() - start) / frames

    return watch(watcher)


def memory():
    async def watcher(game):
        samples = []
        for minutes in (1, 29):
            await trio.sleep(60 * minutes)
            gc.collect()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            samples.append(f"{peak:.1f} MiB and {len(gc.get_objects()):,} objects")
        return samples

    return watch(watcher)


def rows():
    start = time.perf_counter()
    python(
        "-m", "reactor", "demos.flappy", "--headless", "--autopilot", "--seed", 1, "--seconds", 300
    ).check_returncode()
    yield "headless Flappy, 300 s, with start-up", f"{300 / (time.perf_counter() - start):.0f} times real time", ""
    early, late = python("-m", "tests.bench.flappy").stdout.splitlines()
    yield "its memory after 30 game minutes", late, f"after 1 minute: {early}"
    for drawn in (False, True):
        runs = [(frame_seconds(0, drawn), frame_seconds(10_000, drawn)) for _ in range(5)]
        plain, crowded = (statistics.median(column) * 1e6 for column in zip(*runs, strict=True))
        what = f"a {'drawn' if drawn else 'headless'} frame of it, with 10,000 idle nodes"
        yield what, f"{crowded:.0f} µs ({crowded / plain - 1:+.1%})", f"without them {plain:.0f} µs"


if __name__ == "__main__":
    print(*memory(), sep="\n")
