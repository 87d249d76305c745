"""500 characters, seen from above and from the side, in the units and over the ticks of the `crowds` benchmark."""

import importlib.util
import statistics
import tempfile
from pathlib import Path

from nodes import Character, TileMap
from physics import Box, Circle
from reactor import direction, script
from tests.bench import crowds
from tests.kit import save_image

COUNT, TILE = 500, 16
STOREYS, ROOMS, IN_A_ROOM = 10, 10, 5


class Horde(crowds.Level):
    """They make for a moving goal, and press together."""

    def populate(self):
        self.foes = [self.add(Character(Circle(crowds.RADIUS), position=at)) for at in crowds.spiral(self.count)]

    def act(self, tick):
        for foe in self.foes:
            foe.velocity = direction(foe.position, self.goal) * crowds.SPEED


class Walker(Character):
    @script
    async def patrol(self):
        speed = self.game.random.uniform(30, 90)
        async for _ in self.game.tick:
            if self.wall:
                speed = -speed
            self.walk_at(speed)


class Tower(crowds.Level):
    """Rooms of tiles, in which walkers turn at the walls and at each other."""

    gravity = (0, 900)

    def populate(self):
        storey = ["#" + ("." * 19 + "#") * ROOMS] * 3 + ["#" * (20 * ROOMS + 1)]
        with tempfile.TemporaryDirectory() as folder:
            save_image(tiles := Path(folder, "tiles.png"), [[(255, 255, 255, 255)] * TILE] * TILE)
            legend = {"#": 0, ".": None}
            self.add(TileMap.from_array(storey * STOREYS, tiles, tile_size=TILE, legend=legend, solid=True))
        for number in range(self.count):
            room, place = divmod(number, IN_A_ROOM)
            row, column = divmod(room, ROOMS)
            position = (20 * column + 3 + 3.5 * place) * TILE, (4 * row + 1) * TILE
            self.foes.append(self.add(Walker(Box(12, 20), position=position)))


def rows():
    unit, beside = None, "install pymunk to compare"
    if importlib.util.find_spec("pymunk"):
        ticks = crowds.pymunk(crowds.HORDE)[0]
        unit, beside = statistics.fmean(ticks), f"pymunk's 2,000 bodies {crowds.cost(ticks)}"
    for what, level in (
        ("500 characters from above, steered in one loop and pressing together, a tick", Horde),
        ("500 characters that walk on a tile map and turn at walls, with a script each", Tower),
    ):
        yield what, crowds.cost(crowds.reactor(level, COUNT)[0], unit), beside
