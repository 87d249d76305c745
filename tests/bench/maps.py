"""A map of 1,000 by 1,000 tiles, beside arcade and beside a map that just fills the screen."""

import json
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import trio

from nodes import Camera, TileMap
from tests.bench.frames import frame_cost
from tests.kit import ROOT, environment, play, python
from tests.nodes.maps.kit import csv, save_sheet

SIDE, SCREEN = 1_000, (1280, 720)

ARCADE = """
import json, os, resource, sys, time
os.environ["ARCADE_HEADLESS"] = "1"
import arcade

window = arcade.Window(1280, 720, antialiasing=False)
start = time.process_time()
tiles = arcade.load_tilemap(sys.argv[1]).sprite_lists["Ground"]
tiles.draw()
window.ctx.finish()
loaded, frames = time.process_time() - start, []
for _ in range(5):
    start = time.perf_counter()
    window.clear()
    tiles.draw()
    window.ctx.finish()
    frames.append(time.perf_counter() - start)
print(json.dumps([loaded, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, sorted(frames)[2]]))
"""

REACTOR = """
import json, resource, sys, time
from nodes import TileMap
from tests.kit import play

async def load(scene):
    scene.game.screenshot()
    start = time.process_time()
    scene.add(TileMap.load(sys.argv[1]))
    scene.game.screenshot()
    return time.process_time() - start

print(json.dumps([play(load, size=(1280, 720)), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss]))
"""


def save_map(path, gids):
    size, tile = f'width="{gids.shape[1]}" height="{gids.shape[0]}"', 'tilewidth="16" tileheight="16"'
    path.write_text(
        f'<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" renderorder="right-down" {size} {tile} '
        f'infinite="0" nextlayerid="2" nextobjectid="1"><tileset firstgid="1" name="sheet" {tile} tilecount="36" '
        f'columns="6"><image source="sheet.png" width="96" height="96"/></tileset>'
        f'<layer id="1" name="Ground" {size}><data encoding="csv">{csv(gids.tolist())}</data></layer></map>'
    )
    return path


def frames(path, speed):
    """The mean, so that the frames in which new cells come into view count."""

    async def watch(scene):
        level = scene.add(TileMap.load(path))
        camera = scene.add(Camera(position=np.array(level.bounds[2:]) / 2))
        if speed:
            camera.tween("x", to=camera.x + 5 * speed, seconds=5)
        return await frame_cost(scene.game, 240, average=statistics.mean)

    return play(watch, size=SCREEN)


def colliders(path):
    """In a process of its own: the bodies' number, the seconds to make, change, pause and destroy, and their KiB."""
    solid = np.load(path)

    async def build(scene):
        marks, before = [time.process_time()], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        level = scene.add(TileMap.from_array(solid - 1, "sheet.png", tile_size=16, solid=True))
        await scene.game.tick
        marks.append(time.process_time())
        ground, count = level.layer("Tiles"), len(scene.world.bodies)
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
        for cell in ((column, len(solid) // 2) for column in range(200)):
            ground[cell] = None if ground[cell] else 1
        for deed in (level.pause, level.destroy):
            marks.append(time.process_time())
            deed()
        await trio.sleep(3)  # in which the engine frees what has been destroyed
        return count, *np.diff([*marks, time.process_time()]) / (1, 200, 1, 1), memory

    print(json.dumps(play(build, folder=Path(path).parent)))


def outlines(folder, solid):
    """The seconds for the first call, and for one after a cell has changed."""
    ground = TileMap.from_array(solid - 1, folder / "sheet.png", tile_size=16, solid=True).layer("Tiles")
    start = time.process_time()
    ground.outlines()
    first = time.process_time()
    ground[500, 500] = None if ground[500, 500] else 1
    ground.outlines()
    return first - start, time.process_time() - first


def rows():
    random = np.random.default_rng(1)
    gids = random.integers(1, 37, (SIDE, SIDE))
    with tempfile.TemporaryDirectory() as name:
        save_sheet(folder := Path(name))
        large = save_map(folder / "large.tmx", gids)
        command = [ROOT / ".venv-arcade/bin/python", "-c", ARCADE, large]
        theirs = json.loads(subprocess.run(command, env=environment(), check=True, stdout=subprocess.PIPE).stdout)
        ours = json.loads(python("-c", REACTOR, large).stdout)
        yield (
            "1,000 by 1,000 tiles: loading and the first picture",
            f"{ours[0]:.2f} s ({theirs[0] / ours[0]:.0f} times as fast), {ours[1] / 1024:.0f} MiB",
            f"arcade {theirs[0]:.1f} s, {theirs[1] / 1024:.0f} MiB",
        )
        small = frames(save_map(folder / "small.tmx", gids[:45, :80]), 0)
        beside = f"80 by 45 tiles: {small.own:.2f} ms; {small.whole:.1f} ms"
        for what, speed in (("a frame of it: own CPU time; the whole", 0), ("the same, scrolling at 300 px/s", 300)):
            cost = frames(large, speed)
            yield what, f"{cost.own:.2f} ms; {cost.whole:.1f} ms", f"{beside}. arcade's whole: {theirs[2] * 1e3:.0f} ms"
        y, x = np.mgrid[:SIDE, :SIDE]
        caves = (np.sin(x / 17 + np.sin(y / 23)) * np.sin(y / 13 + np.sin(x / 29)) < 0.5) & (
            y > 200 + 30 * np.sin(x / 40)
        )
        for what, solid in (("1,000 by 1,000 tiles of caves", caves.astype(int)), ("the same of noise", gids % 2)):
            np.save(file := folder / "solid.npy", solid)
            done = python("-c", "import sys; from tests.bench.maps import colliders; colliders(sys.argv[1])", file)
            count, seconds, change, pause, destroy, size = json.loads(done.stdout)
            yield f"colliders for {what}", f"{seconds:.2f} s for {count:,} bodies; a change {change * 1e3:.2f} ms", ""
            yield "pausing them; destroying them; their memory", f"{pause:.3f} s; {destroy:.2f} s; {size >> 10} MiB", ""
            first, again = outlines(folder, solid)
            yield "its outlines", f"{first:.2f} s; after a change {again:.3f} s", ""
