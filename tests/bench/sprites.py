"""10,000 sprites of 16 by 16 pixels, beside arcade and pygame-ce."""

import collections
import copy
import json
import statistics
import subprocess
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path
from unittest import mock

import moderngl
import numpy as np
import trio

from nodes import Body, Camera, Line, Material, Node, Sprite, SpriteBatch
from physics import Circle
from tests.bench import sprite_peers
from tests.bench.frames import frame_cost
from tests.bench.sprite_peers import COUNT, FRAMES, SIZE, move
from tests.kit import ROOT, environment, play, save_image

FADE = "uniform float amount; vec4 shade(vec4 color, vec2 uv) { return color * (1.0 - amount); }"


def peer(name, image):
    command = [ROOT / ".venv-arcade/bin/python", sprite_peers.__file__, name, image]
    return json.loads(subprocess.run(command, env=environment(), check=True, stdout=subprocess.PIPE).stdout)


def save_dot(folder):
    distance = np.hypot(*np.mgrid[-7.5:8, -7.5:8])
    dot = np.dstack([np.full((16, 16, 3), 200), np.clip(8 - distance, 0, 1) * 255])
    save_image(Path(folder, "dot.png"), dot)
    save_image(Path(folder, "dots.png"), np.tile(dot, (1, 8, 1)))
    return Path(folder, "dot.png")


def sprites(scene, image="dot.png", count=COUNT, **options):
    places = sprite_peers.scene()[:count]
    return [(scene.add(Sprite(image, position=(x, y), **options)), *speed) for x, y, *speed in places]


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


async def batched(scene):
    scene.y_sort, table = True, np.array(sprite_peers.scene())
    batch = scene.add(SpriteBatch("dots.png", table[:, :2], frames=8, frame_numbers=np.arange(COUNT) % 8))
    sprites(scene, count=50)

    def step():
        batch.positions += table[:, 2:]

    return await frame_cost(scene.game, FRAMES, step)


async def shaded(material_for, scene, is_tweened=False):
    material = Material(FADE)
    for index, (sprite, *_) in enumerate(sprites(scene, count=2_000)):
        sprite.material = material_for(material)
        sprite.material.amount = index / 4_000
        if is_tweened:
            sprite.tween("material.amount", to=1, seconds=2)
    return await frame_cost(scene.game, FRAMES)


async def flashing(scene):
    for index, (sprite, *_) in enumerate(sprites(scene, count=2_000)):
        sprite.tween("flash_amount", to=1, seconds=2 + index / 1_000)
    return await frame_cost(scene.game, FRAMES)


async def trails(scene):
    for x, y, *_ in sprite_peers.scene()[:50]:
        arm = scene.add(Node(position=(x, y)))
        arm.add(Line(trail=0.5, width=8, position=(50, 0)))
        arm.tween("rotation", to=12, seconds=3)
    await trio.sleep(0.5)
    return await frame_cost(scene.game, FRAMES)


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
    places, canvas = sprite_peers.scene(), scene.game.runtime._devices.picture_canvas(scene.game.size)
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
    canvas = scene.game.runtime._devices.picture_canvas(scene.game.size)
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

        def undrawn(body):
            with mock.patch.object(moderngl.VertexArray, "render", lambda *_, **__: None):
                return run(body)

        cost, spared = run(by_hand), undrawn(by_hand).own
        yield (
            "10,000 sprites moved by one Python loop, and sent to a driver that draws nothing",
            f"{spared:.2f} ms ({spared / arcade['own']:.2f} of arcade's)",
            f"arcade {arcade['own']:.2f} ms, of which the loop is {arcade['update']:.2f}",
        )
        wholes = f"arcade {arcade['whole']:.0f} ms; pygame-ce, with a loop over rectangles, {pygame['whole']:.0f} ms"
        yield "the whole frame, drawn", f"{cost.whole:.0f} ms, {cost.calls} call", wholes
        for what, body, part in (
            ("with no loop: moved by tweens", tweened, 0),
            ("moved by bodies, without the simulation", simulated, 1),
            ("in a SpriteBatch, moved by numpy and y-sorted among 50 nodes", batched, 0),
            ("2,000 that share a material", partial(shaded, lambda material: material), 0),
            ("2,000 with a copy of it each", partial(shaded, copy.copy), 0),
            ("the same, with a uniform of each tweened", partial(shaded, copy.copy, is_tweened=True), 0),
            ("2,000 with a tweened flash each", flashing, 0),
            ("50 trails of half a second", trails, 0),
        ):
            cost, spared = run(body), undrawn(body)[part]
            yield f"{what}, own CPU time", f"{cost[part]:.2f} ms, {cost.calls} calls; undrawn {spared:.2f} ms", ""
        yield "10,000, each playing a sheet at 12 frames a second, own CPU time", f"{run(animated).own:.2f} ms", ""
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
