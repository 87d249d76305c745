"""From starting Python to the first frame in a window."""

import statistics
import subprocess
import sys
import time

from tests.kit import ROOT, environment
from tests.xvfb import xvfb

FLAPPY = """
import glfw, os, reactor

def swap(window, swap=glfw.swap_buffers):
    swap(window)
    print("shown", flush=True)
    os._exit(0)

glfw.swap_buffers = swap
reactor.main(["demos.flappy"])
"""

ARCADE = """
import arcade, os

window = arcade.Window(432, 640)
sprites = arcade.SpriteList()
sprites.append(arcade.Sprite("demos/flappy/assets/logo@2x.png"))
window.clear()
sprites.draw()
window.flip()
print("shown", flush=True)
os._exit(0)
"""


def first_frame(python, source, display):
    start = time.perf_counter()
    command = [python, "-c", source]
    with subprocess.Popen(command, cwd=ROOT, env=environment(DISPLAY=display), stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"shown\n"
        return time.perf_counter() - start


def rows():
    programs = [(sys.executable, FLAPPY), (ROOT / ".venv-arcade/bin/python", ARCADE)]
    with xvfb() as display:
        runs = [[first_frame(*program, display) for program in programs] for _ in range(8)][1:]
    ours, arcade = (statistics.median(column) * 1e3 for column in zip(*runs, strict=True))
    return [("first frame of Flappy, in a window", f"{ours:.0f} ms", f"arcade, with one sprite: {arcade:.0f} ms")]
