"""Gloamwick under its autopilot: the cost of a frame, and its speed with no window."""

import statistics
import time
from unittest import mock

import moderngl
import trio

import demos.archer
from nodes import Game
from tests.bench.frames import frame_cost

STARTS = (4, 12, 20, 28, 36)  # game seconds, from each of which 40 frames are drawn


def watch(watcher):
    """Play it with the autopilot, and return what `watcher` does."""

    async def main(game):
        game.spawn(demos.archer.main, game)
        game.spawn(demos.archer.autopilot, game)
        return await watcher(game)

    like = demos.archer.game.description
    game = Game(main, size=like.size, actions=like.actions, folder=like.folder, options=like.options)
    return game.simulate(seed=1).value


async def drawn(game):
    costs = []
    for start in STARTS:
        await trio.sleep(start - game.time)
        costs.append(await frame_cost(game, 40, average=statistics.mean))
    return costs


async def headless(game):
    start = time.thread_time()
    await trio.sleep(40)
    return 40 / (time.thread_time() - start)


def rows():
    own, drawing, whole, calls = zip(*watch(drawn), strict=True)
    mean = statistics.mean
    figure = f"{mean(own):.1f} ms, of which drawing {mean(drawing):.1f}; in the worst stretch {max(own):.1f}"
    yield "a frame of Gloamwick: the engine's own CPU time", figure, ""
    with mock.patch.object(moderngl.VertexArray, "render", lambda *_, **__: None):
        spared = mean(cost.own for cost in watch(drawn))
    yield "the same when the driver draws nothing, and so leaves the CPU's caches alone", f"{spared:.1f} ms", ""
    yield "the whole frame, with the driver", f"{mean(whole):.0f} ms, in up to {max(calls)} draw calls", ""
    yield "headless Gloamwick, 40 s", f"{watch(headless):.0f} times real time", ""
