"""What changing text costs, beside arcade and pygame-ce."""

import itertools
import statistics
import subprocess
import time

from nodes import Label
from render.text import TextStyle, default_font, lay_out
from tests.bench.frames import frame_cost
from tests.kit import ROOT, environment, play
from tests.xvfb import xvfb

COUNTERS, FRAMES = 100, 40
STORY = "The lighthouse keeper counted the steps, and found that somebody had already lit the lamp. " * 11
FONT = ROOT / "render/fonts/NotoSans-Regular.ttf"

TIMED = f"""
times = []
for frame in range({FRAMES}):
    start = time.thread_time()
    show([f"Score {{frame * {COUNTERS} + n}}" for n in range({COUNTERS})])
    times.append(time.thread_time() - start)
print(statistics.median(times))
"""
ARCADE = f"""
import arcade, pyglet, statistics, time
window, batch = arcade.Window(640, 360), pyglet.graphics.Batch()
arcade.load_font({str(FONT)!r})
labels = [
    arcade.Text("", n % 5 * 128, n // 5 * 18, font_size=12, font_name="Noto Sans", batch=batch)
    for n in range({COUNTERS})
]
def show(texts):
    for label, text in zip(labels, texts):
        label.text = text
    window.clear()
    batch.draw()
    window.ctx.screen.read(components=4)
"""
PYGAME = f"""
import pygame, statistics, time
pygame.font.init()
screen, font = pygame.Surface((640, 360)), pygame.font.Font({str(FONT)!r}, 16)
def show(texts):
    screen.fill("black")
    for n, text in enumerate(texts):
        screen.blit(font.render(text, True, "white"), (n % 5 * 128, n // 5 * 18))
"""


def median_time(step):
    times = []
    for frame in range(FRAMES):
        start = time.thread_time()
        step(frame)
        times.append(time.thread_time() - start)
    return statistics.median(times) * 1e3


def peer(source, display):
    command = [ROOT / ".venv-arcade/bin/python", "-c", source + TIMED]
    output = subprocess.run(command, env=environment(DISPLAY=display), capture_output=True, check=True, timeout=120)
    return float(output.stdout.split()[-1]) * 1e3


async def counters(scene, form="Score {}", **looks):
    labels = [scene.add(Label(size=16, position=(n % 5 * 128, n // 5 * 18), **looks)) for n in range(COUNTERS)]
    numbers = itertools.count()

    def count():
        for label in labels:
            label.text = form.format(next(numbers))

    def step(_):
        count()
        scene.game.screenshot()

    whole, unchanged = median_time(step), median_time(lambda _: scene.game.screenshot())
    costs = [(await frame_cost(scene.game, FRAMES, each_frame)).own for each_frame in (count, lambda: None)]
    return f"{whole:.1f} ms", f"unchanged {unchanged:.1f} ms", *costs


async def dialogue(scene):
    label = scene.add(Label(STORY, size=16, width=640, outline=1))

    def step(frame):
        label.shown = len(STORY) - FRAMES + frame
        scene.game.screenshot()

    return median_time(step), median_time(lambda _: scene.game.screenshot())


async def waving(scene):
    scene.add(Label(f"[wave]{STORY}[/wave]", markup=True, size=16, width=640, outline=1))
    times = []
    for _ in range(FRAMES):
        await scene.game.tick
        start = time.thread_time()
        scene.game.screenshot()
        times.append(time.thread_time() - start)
    return statistics.median(times) * 1e3, median_time(lambda _: scene.game.screenshot())


def rows():
    with xvfb() as display:
        arcade, pygame = f"arcade {peer(ARCADE, display):.1f} ms", f"pygame-ce {peer(PYGAME, display):.1f} ms"
    changing, still, own, own_still = play(counters, size=(640, 360))
    revealing, revealed = play(dialogue, size=(640, 360))
    fading, *_ = play(lambda scene: counters(scene, outline=1, opacity=0.5), size=(640, 360))
    rich, *_ = play(lambda scene: counters(scene, "[b]Score[/b] [color=gold]{}[/color]", markup=True), size=(640, 360))
    wave, waved = play(waving, size=(640, 360))
    style = TextStyle((default_font(),), 16, width=640)
    wrapping = median_time(lambda frame: lay_out(f"{frame} {STORY}", style))
    return [
        (f"a frame in which {COUNTERS} counters change", changing, f"{arcade}, {pygame}; {still}"),
        ("the engine's own CPU time for that", f"{own:.1f} ms", f"{pygame}; unchanged {own_still:.1f} ms"),
        ("the whole frame, outlined and translucent", fading, ""),
        ("the whole frame, with a bold and a coloured span", rich, ""),
        ("a frame of revealing 1,000 outlined characters", f"{revealing:.1f} ms", f"unchanged {revealed:.1f} ms"),
        ("a frame of those in a wave", f"{wave:.1f} ms", f"unchanged {waved:.1f} ms"),
        ("shaping and wrapping 1,000 characters", f"{wrapping:.1f} ms", ""),
    ]
