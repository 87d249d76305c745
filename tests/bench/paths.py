"""Path finding, beside arcade's A* on the same grids and the same pairs of cells, and routes across platforms."""

import json
import subprocess
import time
from functools import partial

import numpy as np

from nodes import NavGrid, PlatformGraph, TileMap
from tests.kit import ROOT, environment, play
from tests.nodes.navigation.platform_levels import build, random_plan, walker

CELL = 32

# Its list of barriers is made before the clock starts, as our grid is.
ARCADE = """
import json, sys, time
import arcade

cell, scenes = json.load(sys.stdin)
for side, walls, pairs, diagonal in scenes:
    blocks = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for row, column in walls:
        blocks.append(arcade.SpriteSolidColor(cell, cell, column * cell, row * cell))
    far = (side - 1) * cell
    barriers = arcade.AStarBarrierList(arcade.SpriteSolidColor(8, 8), blocks, cell, 0, far, 0, far)
    assert len(barriers.barrier_list) == len(walls)
    results = []
    for start, goal in pairs:
        times = []
        for _ in range(3):
            began = time.process_time()
            path = arcade.astar_calculate_path(start, goal, barriers, diagonal)
            times.append(time.process_time() - began)
        results.append(path and min(times))
    print(json.dumps(results))
"""


def scattered(side, share):
    return np.random.default_rng(1).random((side, side)) < share


def rooms(side):
    """Rooms of 7 by 7, with a door in each wall."""
    walls, random = np.zeros((side, side), bool), np.random.default_rng(1)
    walls[7::8] = walls[:, 7::8] = True
    for line in range(7, side, 8):
        for start in range(0, side - 6, 8):
            walls[line, start + random.integers(7)] = walls[start + random.integers(7), line] = False
    return walls


def pairs_in(walls, grid, reach, count=60):
    """Points that are joined, and at most `reach` cells apart along each axis."""
    random, free, pairs = np.random.default_rng(2), np.argwhere(~walls)[:, ::-1], []
    while len(pairs) < count:
        start = free[random.integers(len(free))]
        ends = [tuple(grid.center_of(cell)) for cell in (start, start + random.integers(-reach, reach + 1, 2))]
        if ends[0] != ends[1] and grid.find(*ends, max_cost=20 * reach * CELL):
            pairs.append(ends)
    return pairs


def best_of(count, function):
    times = []
    for _ in range(count):
        began = time.process_time()
        function()
        times.append(time.process_time() - began)
    return min(times)


def each_search(grid, pairs, **options):
    return best_of(5, lambda: [grid.find(*ends, **options).points for ends in pairs]) / len(pairs)


def beside_arcade():
    scenes = []
    for name, walls, moves, reach in [
        ("open ground, 40 by 40", scattered(40, 0), 8, 40),
        ("20% walls, 40 by 40", scattered(40, 0.2), 8, 40),
        ("20% walls, 40 by 40, four moves", scattered(40, 0.2), 4, 40),
        ("rooms, 47 by 47", rooms(47), 8, 47),
        ("rooms, 47 by 47, within 5 cells", rooms(47), 8, 5),
    ]:
        grid = NavGrid(walls, cell_size=CELL, moves=moves)
        scenes.append((name, walls, moves, grid, pairs_in(walls, grid, reach)))
    plans = [(len(walls), np.argwhere(walls).tolist(), pairs, moves == 8) for _, walls, moves, _, pairs in scenes]
    command = [ROOT / ".venv-arcade/bin/python", "-c", ARCADE]
    output = subprocess.check_output(command, input=json.dumps([CELL, plans]), env=environment(), text=True)
    for (name, _, _, grid, pairs), line in zip(scenes, output.splitlines(), strict=True):
        solved = [(ends, seconds) for ends, seconds in zip(pairs, json.loads(line), strict=True) if seconds]
        theirs, found = np.mean([seconds for _, seconds in solved]), [ends for ends, _ in solved]
        ours, smoothed = (each_search(grid, found, smooth=smooth) for smooth in (False, True))
        yield (
            f"A*, {name}",
            f"{ours * 1e6:.1f} µs, smoothed {smoothed * 1e6:.1f} µs",
            f"arcade: {theirs * 1e6:,.0f} µs ({theirs / ours:.0f} and {theirs / smoothed:.0f} times), "
            f"and gives up on {len(pairs) - len(solved)} of {len(pairs)}",
        )


async def platforms(scene):
    """A room of 60 by 34 cells. Its blocks are tiles, and its ramps, one-way platforms and ladders are bodies."""
    plan, tileset = random_plan(1, 60, 34), next(ROOT.glob("demos/**/valley.tsx"))
    scene.add(TileMap.from_array([[5 if mark == "#" else -1 for mark in line] for line in plan], tileset))
    build(scene, [line.replace("#", " ") for line in plan])
    character, random = walker(scene, (40, 516)), np.random.default_rng(4)

    def graph():
        return PlatformGraph(character, speed=120, jump_speed=320, climb_speed=80)

    def finding(graphs):
        times = [best_of(1, partial(each.find, *ends)) * 1e3 for each, ends in zip(graphs, pairs, strict=True)]
        return f"{np.mean(times):.1f} ms", f"worst {max(times):.1f} ms"

    prepared, slices = graph(), []
    floors = prepared.floors
    pairs = [[floors[index][0] for index in random.integers(len(floors), size=2)] for _ in range(60)]
    scene.game.tick.connect(lambda _: slices.append(time.process_time()))
    await prepared.prepare()
    slices = np.diff(slices) * 1e3
    size = f"{len(floors)} floors, {len(prepared.links)} links"
    return [
        ("platforms, 60 by 34: building the graph", f"{best_of(3, graph) * 1e3:.1f} ms", size),
        ("the first route on a new graph", *finding(graph() for _ in pairs)),
        ("a route on a prepared graph", *finding([prepared] * len(pairs))),
        ("a tick of preparing it", f"{slices.mean():.1f} ms", f"worst {slices.max():.1f} ms, {len(slices)} ticks"),
        ("an update that finds no change", f"{best_of(3, prepared.update) * 1e3:.2f} ms", ""),
    ]


def rows():
    yield from beside_arcade()
    yield from play(platforms)
    walls = rooms(999)
    walls = np.pad(walls, (0, 1), constant_values=True)
    large, small = NavGrid(walls, cell_size=CELL), NavGrid(walls[:47, :47], cell_size=CELL)
    pairs = pairs_in(walls[:47, :47], small, 5)
    near, alone = (each_search(grid, pairs) * 1e6 for grid in (large, small))
    yield "A*, rooms, 1,000 by 1,000, within 5 cells", f"{near:.0f} µs", f"on a corner of 47 by 47: {alone:.0f} µs"
    start, goal = large.center_of((0, 0)), large.center_of((998, 998))
    field, crowd = large.flow(goal), np.random.default_rng(3).uniform(0, 1000 * CELL, (10_000, 2))
    for name, work in {
        "making that grid": lambda: NavGrid(walls, cell_size=CELL),
        "A* from corner to corner of it": lambda: large.find(start, goal),
        "a flow field over it": lambda: large.flow(goal),
        "directions for 10,000 points": lambda: field.directions(crowd),
    }.items():
        yield name, f"{best_of(3, work) * 1e3:.1f} ms", ""
