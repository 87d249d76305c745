"""Draws docs/pictures/platform-routes.png."""

from pathlib import Path

import numpy as np
from PIL import Image

from nodes import Body, Character, Game, PlatformDebug, PlatformGraph, Scene, Sketch
from physics import Box, Motion, Polygon, Shape
from reactor import script

CELL = 24
PLAN = [
    "####################################",
    "#                                  #",
    "#                                  #",
    "#                                  #",
    "#                                  #",
    "#                      ####   ##T###",
    "#     #####    ----             H  #",
    "#                               H  #",
    "#                               H  #",
    "#----                           H  #",
    "#                               H  #",
    "#                   ###         H  #",
    "#                               H  #",
    "#        /####                  H  #",
    "#       /#####            ###   H  #",
    "################    ################",
]
BLOCK, PLANK, RAMP = Box(CELL, CELL), Box(CELL, 6).moved((0, -9)), Polygon([(-12, 12), (12, -12), (12, 12)])
SOLIDS: dict[str, Shape] = {"#": BLOCK, "/": RAMP, "-": PLANK, "T": PLANK}
STONE, WOOD = (0.3, 0.32, 0.38), (0.45, 0.35, 0.25)


class Room(Scene):
    gravity = (0, 900)

    @script
    async def run(self) -> None:
        for row, line in enumerate(PLAN):
            for column, mark in enumerate(line):
                self.lay(mark, ((column + 0.5) * CELL, (row + 0.5) * CELL))
        goblin = self.add(Character(Box(16, 28), position=(60, 15 * CELL - 14)))
        goblin.add(Sketch()).rectangle((0, 0), (16, 28), (0.9, 0.9, 0.9))
        graph = PlatformGraph(goblin, speed=170, jump_speed=390, climb_speed=120)
        route = graph.find(goblin.position, (600, 88))
        assert route is not None
        graph.follow(goblin, route)
        self.add(PlatformDebug(graph))
        await self.game.tick
        self.finish(self.game.screenshot())

    def lay(self, mark: str, position: tuple[float, float]) -> None:
        if mark in "HT":
            ladder = self.add(Body(BLOCK, motion=Motion.STATIC, position=position, trigger=True, groups=["ladders"]))
            starts, ends = [(-8, -12), (8, -12), (-8, -6), (-8, 6)], [(-8, 12), (8, 12), (8, -6), (8, 6)]
            ladder.add(Sketch()).line(starts, ends, WOOD, width=2)
        if shape := SOLIDS.get(mark):
            one_way = (0, -1) if shape is PLANK else None
            body = self.add(Body(shape, motion=Motion.STATIC, position=position, one_way=one_way))
            body.add(Sketch()).polygon(shape.parts[0][0], WOOD if one_way else STONE)


if __name__ == "__main__":
    game = Game(Room, size=(len(PLAN[0]) * CELL, len(PLAN) * CELL), background=(0.08, 0.09, 0.12))
    picture = np.asarray(game.simulate().value)
    Image.fromarray(picture[..., :3]).save(
        Path(__file__).parents[2] / "docs/pictures/platform-routes.png", optimize=True
    )
