"""The place: a Tiled map under moving water."""

import numpy as np
from numpy.typing import NDArray

from demos.horde.progress import START
from demos.horde.style import AQUA, INK, THEME, ZOOM
from nodes import Camera, Clip, Node, Overlay, Particles, Pattern, Scene, Sprite, TileMap
from reactor import Pair

CELL = 32
Points = NDArray[np.float64]


def distances(points: Points, point: Pair) -> NDArray[np.float64]:
    x, y = point
    across, down = points[..., 0] - x, points[..., 1] - y
    return np.asarray(np.sqrt(across * across + down * down))


class Lagoon(Scene):
    layers = {"diver": ("walls",), "anchors": ()}  # noqa: RUF012
    theme = THEME

    def __init__(self) -> None:
        super().__init__()
        self.map = self.add(TileMap.load("lagoon.tmx"))
        self.map.layer("Walls").visibility_layers = "chart"
        self.grid = self.map.nav_grid()
        self.open_cells = (np.argwhere(~self.grid.walls)[:, ::-1] + 0.5) * CELL
        self.seabed = self.map.layer("Reef").add(Node())
        self.standing = self.map.sort_together("Uprights")
        self.water = self.add(Node())
        limits = (CELL, CELL, (self.map.columns - 2) * CELL, (self.map.rows - 2) * CELL)  # the outermost cells are bare
        self.camera = self.add(Camera(position=START, zoom=ZOOM, limits=limits, snap=True, ignore_time_scale=True))
        self.overlay = self.add(Overlay(cosmetic=True, ignore_time_scale=True))
        self.fill_with_water()
        curtain = self.overlay.add(Sprite("dot.png", pivot=(0, 0), scale=self.game.size, tint=INK, z=1))
        Clip(curtain, {"opacity": {0: 0.8, 0.3: 0}, "visible": {0: True, 0.3: False}}).play()

    def fill_with_water(self) -> None:
        light = self.seabed.add(Pattern("caustics.png", tint=AQUA, opacity=0.1, blend="add", cosmetic=True))
        Clip(light, {"position": {0: (0, 0), 40: (256, 256)}}, at_end="loop").play()
        bubbles = Particles(
            "bubble.png", shape="box", extent=(900, 600), rate=14, life=(3, 5), speed=(8, 24), angle=(-1.7, -1.4),
            size=(2, 5), turbulence=(2, 8), opacities=(0, 0.6, 0.6, 0), prewarm=4, filter="nearest",
        )  # fmt: skip
        self.camera.add(bubbles)
        self.camera.add(Sprite("depths.png", scale=4.2, z=1))

    def places_around(self, point: Pair, distance: float, count: int) -> Points:
        """Random places in open water, a little over `distance` away, or else as far away as the lagoon has any."""
        gaps, luck = distances(self.open_cells, point), self.game.random
        nearest = min(distance, gaps.max() - 20 * CELL)
        ring = self.open_cells[(gaps > nearest) & (gaps < nearest + 4 * CELL)]
        return np.asarray(ring[luck.choices(range(len(ring)), k=count)] + luck.uniforms(-5, 5, (count, 2)))

    def places_near(self, point: Pair, count: int) -> Points:
        """The nearest places that leave a clearing round the point, at nine to a cell."""
        ninths = (np.indices((3, 3)).reshape(2, -1).T - 1) * CELL / 3
        places = (self.open_cells[:, None] + ninths).reshape(-1, 2)
        places = places[distances(places, point) > 2 * CELL]
        if not 0 <= count <= len(places):
            raise ValueError(f"the lagoon has room for 0 to {len(places):,} foes, not {count:,}")
        return np.asarray(places[np.argsort(distances(places, point), kind="stable")[:count]])
