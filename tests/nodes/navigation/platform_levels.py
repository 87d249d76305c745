"""Levels for platform routes, from plans of letters. A cell is 16 pixels wide."""

import random

from nodes import Body, Character
from physics import Box, Circle, Motion, Polygon

CELL, GRAVITY = 16, 900
SHAPES = {
    "#": (Box(16, 16), {}),
    "-": (Box(16, 4).moved((0, -6)), {"one_way": (0, -1)}),
    "/": (Polygon([(-8, 8), (8, -8), (8, 8)]), {}),
    "\\": (Polygon([(-8, -8), (8, 8), (-8, 8)]), {}),
    "H": (Box(16, 16), {"trigger": True, "groups": ["ladders"]}),
}
PARTS = {"T": "-H"}  # the top of a ladder


def build(scene, plan):
    """Gives each body by its column and row."""
    scene.gravity, bodies = (0, GRAVITY), {}
    for row, line in enumerate(plan):
        for column, mark in enumerate(line):
            for shape, options in (SHAPES[part] for part in PARTS.get(mark, mark) if part in SHAPES):
                position = (column + 0.5) * CELL, (row + 0.5) * CELL
                bodies[column, row] = scene.add(Body(shape, motion=Motion.STATIC, position=position, **options))
    return bodies


def spot(column, row):
    """Where the origin of a character 24 high is when it stands in a cell."""
    return (column + 0.5) * CELL, (row + 1) * CELL - 12


def walker(scene, position, shape=None, **options):
    return scene.add(Character(shape or Box(14, 24), position=position, **options))


def strew(scene, seed):
    """Boulders and planks at any angle, which overlap, and of which some are one-way."""
    chance, scene.gravity = random.Random(seed), (0, GRAVITY)
    scene.add(Body(Box(500, 20), motion=Motion.STATIC, position=(250, 310)))
    for _ in range(16):
        kind = chance.random()
        shape = Circle(chance.uniform(8, 40)) if kind < 0.2 else Box(chance.uniform(20, 120), chance.uniform(4, 30))
        position, rotation = (
            (chance.uniform(0, 500), chance.uniform(60, 300)),
            chance.choice([0, chance.uniform(-1, 1)]),
        )
        one_way = (0, -1) if kind > 0.75 else None
        scene.add(Body(shape, motion=Motion.STATIC, position=position, rotation=rotation, one_way=one_way))


def random_plan(seed, columns=30, rows=18):
    """A closed room with blocks, one-way platforms, hills and ladders."""
    chance = random.Random(seed)
    cells = [["#" if c in (0, columns - 1) or r in (0, rows - 1) else " " for c in range(columns)] for r in range(rows)]
    for _ in range(columns * rows // 45):
        length, row = chance.randint(2, 7), chance.randrange(3, rows - 2)
        left, mark = chance.randrange(1, columns - length), chance.choice("##-")
        cells[row][left : left + length] = mark * length
        if mark == "#" and length > 4 and chance.random() < 0.5:
            cells[row - 1][left + 1 : left + 4] = "/#\\"
        elif chance.random() < 0.3:
            column = left + chance.randrange(length)
            cells[row][column] = "T"
            while cells[row := row + 1][column] == " ":
                cells[row][column] = "H"
    return ["".join(line) for line in cells]
