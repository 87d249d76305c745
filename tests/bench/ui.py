"""What widgets and picking cost."""

import statistics
import time

import numpy as np

from nodes import Sprite
from nodes.ui import Button, Canvas, Grid, ListView, Row, ScrollView, Text
from render import Image
from tests.kit import play

ROUNDS = 60


async def median(scene, step=lambda count: None):
    """Of a step and the tick after it, with no picture."""
    times = []
    for count in range(ROUNDS):
        start = time.thread_time()
        step(count)
        await scene.game.tick
        times.append(time.thread_time() - start)
    return f"{statistics.median(times) * 1e3:.2f} ms"


async def buttons(scene):
    empty, pointer = await median(scene), scene.input.pointer
    grid = Grid(*(Button(number, text_size=10) for number in range(200)), columns=20, spacing=2)
    scene.add(Canvas(grid))
    moving = await median(scene, lambda count: pointer.move((200 + 5 * count, 300)))
    still = await median(scene)
    changing = await median(scene, lambda count: setattr(grid.children[0], "text", "W" * (count % 3)))
    return [
        ("a tick with 200 still buttons", still, f"an empty scene {empty}"),
        ("a tick in which the pointer moves over them", moving, ""),
        ("a tick in which one changes its size", changing, ""),
    ]


async def scrolling(scene, count, row=str):
    view = scene.add(Canvas()).add(ListView(range(count), row=row, size=(300, 500)))
    return await median(scene, lambda step: setattr(view, "scroll", 36 * step))


async def scrolling_own_rows(scene, count):
    return await scrolling(scene, count, lambda item: Row(Text(item, grow=1), Button("Buy", text_size=14)))


def log_of(scene, count, line=Text):
    """With the pointer resting on it."""
    scene.input.pointer.move((400, 300))
    return scene.add(Canvas()).add(ScrollView(*(line(f"line {number}") for number in range(count)), size=(300, 400)))


async def scrolling_view(scene, count):
    view = log_of(scene, count, Button)
    await scene.game.tick
    return await median(scene, lambda step: setattr(view, "scroll", 36 * step))


async def logging(scene, count, drops_oldest=False):
    view = log_of(scene, count)
    oldest = iter(view.children)

    def add(step):
        view.add(Text(f"one more, {step}"))
        if drops_oldest:
            next(oldest).destroy()
        view.scroll = view.most_scroll

    view.scroll = view.most_scroll
    await scene.game.tick
    return await median(scene, add)


def long_and_short(what, measure, *options):
    long, short = (play(lambda scene, n=count: measure(scene, n, *options), size=(800, 600)) for count in (10_000, 100))
    return what, long, f"with 100 {short}"


async def sprites(scene):
    image = Image(np.full((16, 16, 4), 255, np.uint8))
    for number in range(1_000):
        scene.add(Sprite(image, position=(number % 40 * 20, number // 40 * 20))).pointer_entered.connect(lambda: None)
    scene.input.pointer.move((100, 100))
    return await median(scene)


def rows():
    return [
        *play(buttons, size=(800, 600)),
        long_and_short("a tick that scrolls a list of 10,000 by a row", scrolling),
        long_and_short("the same with rows of a text and a button", scrolling_own_rows),
        long_and_short("a tick that scrolls a ScrollView of 10,000 buttons", scrolling_view),
        long_and_short("a tick that adds a line to a log of 10,000, and scrolls to it", logging),
        long_and_short("the same, and destroys the oldest line", logging, True),
        ("a tick with 1,000 sprites listened to for hover", play(sprites, size=(800, 600)), ""),
    ]
