"""What tests share: playing a test as a game's script, and running the command line."""

import functools
import inspect
import os
import struct
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import trio
from PIL import Image

from nodes import Game, Scene

ROOT = Path(__file__).resolve().parents[1]
TICK = 1 / 60
ACTIONS = {"fire": ["space", "mouse.left"], "left": ["a"], "right": ["d"]}


def linux_only(reason):
    return pytest.mark.skipif(sys.platform != "linux", reason=reason)


def posix_only(reason):
    return pytest.mark.skipif(sys.platform == "win32", reason=reason)


MAKES_LINKS = posix_only("on Windows a symbolic link needs a privilege")


def play(body, *, size=(64, 64), folder=None, background=(0, 0, 0), **settings):
    """Run `await body(scene)` beside an empty scene, as the game's own script, which no pause or destroy reaches."""

    async def main(game):
        scene = Scene(name="Level")
        game.spawn(game.play, scene)
        await settled()
        return await body(scene), "finished"

    game = Game(main, size=size, actions=ACTIONS, folder=folder, background=background)
    result = game.simulate(**{"seed": 1, "seconds": 600} | settings)
    assert result.value is not None, "the test was still waiting when its time ran out"
    return result.value[0]


def in_game(test):
    """Make a test of an `async def test(scene, ...)`. It has the files of the `assets` fixture."""
    others = [parameter for name, parameter in inspect.signature(test).parameters.items() if name != "scene"]

    @functools.wraps(test)
    def run(*, assets, **fixtures):
        play(lambda scene: test(scene, **fixtures), folder=assets)

    del run.__wrapped__
    run.__signature__ = inspect.Signature([*others, inspect.Parameter("assets", inspect.Parameter.KEYWORD_ONLY)])
    return run


async def settled():
    """Let the scripts that are awake at this instant run."""
    for _ in range(10):
        await trio.sleep(0)


async def ticks(scene, count):
    for _ in range(count):
        await scene.game.tick


def collect(signal, stamp=None):
    """The list to which the signal's values, or else the results of `stamp()`, are added from now on."""
    values = []
    signal.connect(lambda value: values.append(value if stamp is None else stamp()))
    return values


def save_image(path, pixels):
    Image.fromarray(np.array(pixels, np.uint8)).save(path)


def save_sound(path, samples, rate=48_000):
    """As a WAV file of floats. It needs no libsndfile, so that tests run under Node too."""
    frames = np.asarray(samples, "<f4")
    channels, data = frames.shape[1] if frames.ndim > 1 else 1, frames.tobytes()
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, 3, channels, rate, 4 * channels * rate, 4 * channels, 32)
    body = b"WAVE" + form + struct.pack("<4sI", b"data", len(data)) + data
    Path(path).write_bytes(struct.pack("<4sI", b"RIFF", len(body)) + body)


def environment(**changes):
    """This process's environment with the project on the path and no display. A value of None removes a variable."""
    merged = os.environ | {"PYTHONPATH": str(ROOT), "DISPLAY": None, "WAYLAND_DISPLAY": None}
    merged |= {"OPENBLAS_NUM_THREADS": "1"} | changes  # whose idle threads spin at each start
    return {name: value for name, value in merged.items() if value is not None}


def python(*arguments, cwd=ROOT, timeout=120, **variables):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=environment(**variables), capture_output=True, text=True, timeout=timeout
    )


def reactor(*arguments, **options):
    return python("-m", "reactor", *arguments, **options)


def write_game(folder, source, name="my_game.py"):
    header = "import trio\nfrom nodes import *\nfrom physics import Box, Circle, Motion\nfrom reactor import *\n"
    (folder / name).write_text(header + textwrap.dedent(source), "utf-8")
    return folder / name
