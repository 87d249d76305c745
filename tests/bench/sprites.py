"""10,000 sprites of 16 by 16 pixels, beside arcade and pygame-ce."""

import collections
import json
import statistics
import subprocess
import tempfile
import time
import tracemalloc
from pathlib import Path
from unittest import mock

import moderngl
import numpy as np
import trio

from nodes import Body, Camera, Sprite
from physics import Circle
from tests.bench import sprite_peers
from tests.bench.frames import frame_cost
from tests.bench.sprite_peers import COUNT, FRAMES, SIZE, move
from tests.kit import ROOT, environment, play, save_image


def peer(name, image):
    command = [ROOT / ".venv-arcade/bin/python", sprite_peers.__file__, name, image]
    return json.loads(subprocess.run(command, env=environment(), check=True, stdout=subprocess.PIPE).stdout)


def save_dot(folder):
    distance = np.hypot(*np.mgrid[-7.5:8, -7.5:8])
    dot = np.dstack([np.full((16, 16, 3), 200), np.clip(8 - distance, 0, 1) * 255])
    save_image(Path(folder, "dot.png"), dot)
    save_image(Path(folder, "dots.png"), np.tile(dot, (1, 8, 1)))
    return Path(folder, "dot.png")


def sprites(scene, image="dot.png", **options):
    return [(scene.add(Sprite(image, position=(x, y), **options)), *speed) for x, y, *speed in sprite_peers.scene()]


async def tweened(scene):
    for sprite, across, down in sprites(scene):
        sprite.tween("position", to=(sprite.x + 120 * across, sprite.y + 120 * down), seconds=2)
    return await frame_cost(scene.game, FRAMES)


async def simulated(scene):
    scene.world.layers.set_collides("default", "default", False)  # they pass through each other, as the peers' do
    for x, y, across, down in sprite_peers.scene():
        body = Body(Circle(8), position=(x, y), velocity=(60 * across, 60 * down))
        scene.add(body).add(Sprite("dot.png"))
    return await frame_cost(scene.game, FRAMES)


async def by_hand(scene):
    moving = sprites(scene)
    return await frame_cost(scene.game, FRAMES, lambda: move(moving))


async def animated(scene):
    """Eight frames at 12 a second, out of step."""
    for index, (sprite, *_) in enumerate(sprites(scene, "dots.png", frames=8)):
        sprite.animate().seek(index % 64 / 96)
    await trio.sleep(1)
    return await frame_cost(scene.game, FRAMES, average=statistics.mean)


async def still(scene):
    sprites(scene)
    return await frame_cost(scene.game, 20)


async def off_screen(scene):
    sprites(scene)
    scene.add(Camera(position=(9_000, 0))).tween("x", to=9_600, seconds=2)
    return await frame_cost(scene.game, FRAMES)


async def created(scene):
    """Microseconds to make and add one, and for its share of the first picture."""
    places, canvas = sprite_peers.scene(), scene.game.runtime._devices.picture_canvas()
    scene.add(Sprite("dot.png"))
    scene.game.runtime.adapter.draw(canvas)
    scene.add(Camera(position=(9_000, 0)))  # so that the driver's time stays out
    start = time.thread_time()
    for x, y, *_ in places:
        scene.add(Sprite("dot.png", position=(x, y)))
    made = time.thread_time()
    scene.game.runtime.adapter.draw(canvas)
    return (made - start) / COUNT * 1e6, (time.thread_time() - made) / COUNT * 1e6


async def bullets(scene):
    """1,000 a second, each for a second. The memory that Python holds, after 10 seconds and after 40."""

    async def fire():
        live = collections.deque()
        while True:
            await trio.sleep(0.01)
            for index in range(10):
                live.append(scene.add(Sprite("dot.png", position=(0, 70 * index))))
                live[-1].tween("x", to=SIZE[0], seconds=1.5)
            while len(live) > 1_000:
                live.popleft().destroy()

    scene.spawn(fire)
    await trio.sleep(1)
    cost, sizes = await frame_cost(scene.game, average=statistics.mean), []
    canvas = scene.game.runtime._devices.picture_canvas()
    tracemalloc.start()
    for seconds in (10, 30):
        for _ in range(10 * seconds):
            await trio.sleep(0.1)
            scene.game.runtime.adapter.draw(canvas)
        sizes.append(tracemalloc.get_traced_memory()[0] / 2**20)
    tracemalloc.stop()
    return cost, sizes


def rows():
    with tempfile.TemporaryDirectory() as folder:
        arcade, pygame = (peer(name, save_dot(folder)) for name in ("arcade", "pygame"))

        def run(body):
            return play(body, size=SIZE, folder=folder)

        beside = f"arcade's update {arcade['update']:.1f} ms; pygame-ce's {pygame['update']:.1f} ms"
        wholes = f"arcade {arcade['whole']:.0f} ms; pygame-ce {pygame['whole']:.0f} ms"
        for what, body, part in ("tweens", tweened, 0), ("physics", simulated, 1), ("a Python loop", by_hand, 0):
            cost = run(body)
            share = f"{cost[part]:.2f} ms ({cost[part] / arcade['update']:.2f} of arcade's), {cost.calls} call"
            yield f"10,000 sprites moved by {what}, own CPU time", share, beside
            with mock.patch.object(moderngl.VertexArray, "render", lambda *_, **__: None):
                spared = run(body)[part]
            yield "the same when the driver draws nothing", f"{spared:.2f} ms ({spared / arcade['update']:.2f})", ""
            yield "the whole frame", f"{cost.whole:.0f} ms", wholes
        yield "each playing a sheet at 12 frames a second, own CPU time", f"{run(animated).own:.2f} ms", ""
        yield "standing still, own CPU time", f"{run(still).own:.2f} ms", ""
        yield "off screen, as the camera moves", f"{run(off_screen).own:.2f} ms", ""
        made, shown = run(created)
        yield (
            "making a sprite",
            f"{made:.1f} µs, and {shown:.1f} when first drawn",
            f"arcade {arcade['creation']:.1f} µs",
        )
        cost, (early, late) = run(bullets)
        yield "1,000 bullets a second", f"{cost.own:.2f} ms; {late:.2f} MiB after 40 s", f"after 10 s {early:.2f} MiB"
