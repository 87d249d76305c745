"""The walls. Every machine builds the same ones from the server's seed."""

import math

from nodes import Body, Scene
from physics import Box, Circle, Motion
from reactor import ExactRandom, Vector

REACH = Vector(760, 520)
"""From the middle to the rim."""
CORNER = 190
LOW = 16
"""The height of a low wall. A high one has no top."""
WALLS = ["high", "low"]
SOLID = [*WALLS, "players"]
PASSAGE = 78
PADS = [(0, 0), (-600, 0), (600, 0)]


class Wall(Body):
    """A low one stops players and bolts. A high one also stops the rail, grenades and their blasts."""

    def __init__(self, layer: str, size: tuple[float, float], position: Vector, rotation: float) -> None:
        super().__init__(
            Box(*size), position=position, rotation=rotation, motion=Motion.STATIC, layer=layer, friction=0
        )
        self.size = size


def rim() -> list[Vector]:
    """The corners of the floor: a rectangle with its own cut off."""
    x, y = REACH
    half = [(x, CORNER - y), (x, y - CORNER), (x - CORNER, y), (CORNER - x, y)]
    return [Vector(corner) * side for side in (1, -1) for corner in half]


def build(arena: Scene, seed: int) -> None:
    corners = rim()
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        angle = start.angle_to_point(end)
        outside = (start + end) / 2 + 20 * start.direction_to(end).orthogonal()
        arena.add(Wall("high", (start.distance_to(end) + 16.5, 40), outside, angle))

    # In pairs about the middle, with a way round each and the pads left clear.
    luck, wanted = ExactRandom(seed), ["high", "low"] * 3 + ["high"] * 3
    for _ in range(600):
        size = (luck.uniform(110, 230), 20) if wanted[-1] == "low" else (luck.uniform(70, 210), luck.choice([30, 44]))
        place, angle = Vector(luck.uniform(0, 1), luck.uniform(-1, 1)) * REACH, luck.randrange(12) * math.pi / 12
        room = Box(size[0] + 2 * PASSAGE, size[1] + 2 * PASSAGE)
        off_the_pads = all(place.distance_to(pad) > size[0] / 2 + PASSAGE for pad in PADS)
        if off_the_pads and _is_inside(place) and not arena.overlap(room, place, angle, layers=WALLS):
            layer = wanted.pop()
            arena.add(Wall(layer, size, place, angle))
            arena.add(Wall(layer, size, -place, angle))
            if not wanted:
                return


def open_place(arena: Scene, luck: ExactRandom) -> Vector:
    while True:
        place = Vector(luck.uniform(-1, 1), luck.uniform(-1, 1)) * REACH
        if _is_inside(place) and not arena.overlap(Circle(36), place, layers=WALLS):
            return place


def _is_inside(place: Vector) -> bool:
    return abs(place.x) + abs(place.y) < REACH.x + REACH.y - CORNER
