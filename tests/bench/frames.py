"""Timing drawn frames, with the engine's own work apart from the driver's."""

import gc
import statistics
import time
from contextlib import ExitStack
from typing import NamedTuple
from unittest import mock

import moderngl

from nodes.drawing.game_renderer import GameRenderer


class Cost(NamedTuple):
    """Milliseconds a frame."""

    own: float
    """CPU time of the game's thread, less what it spends inside GL's calls that draw."""
    drawing: float
    """The part of `own` that goes into making the picture, uploads included."""
    whole: float
    """Wall time, until GL has finished."""
    calls: int


async def frame_cost(game, frames=120, each_frame=lambda: None, average=statistics.median):
    """Draw a headless game's next frames, as a window would."""
    canvas, driver = game.runtime._devices.picture_canvas(game.size), [0.0]

    def timed(call):
        def wrapper(*arguments, **keywords):
            start = time.thread_time()
            call(*arguments, **keywords)
            driver[0] += time.thread_time() - start

        return wrapper

    samples = []
    with ExitStack() as stack:
        for kind, name in (
            (moderngl.VertexArray, "render"),
            (moderngl.Framebuffer, "clear"),
            (moderngl.Framebuffer, "use"),
        ):
            stack.enter_context(mock.patch.object(kind, name, timed(getattr(kind, name))))
        gc.collect()
        for _ in range(frames + 5):
            driver[0], start, wall = 0.0, time.thread_time(), time.perf_counter()
            await game.frame
            each_frame()
            middle = time.thread_time()
            game.runtime.adapter.draw(canvas)
            end = time.thread_time() - driver[0]
            canvas.context.finish()
            samples.append((end - start, end - middle, time.perf_counter() - wall))
    own, drawing, whole = (average(column) * 1e3 for column in zip(*samples[5:], strict=True))
    return Cost(own, drawing, whole, game.services[GameRenderer]._renderer.draw_calls)
