"""Seeing where nodes are going."""

import math
from typing import Unpack

import numpy as np

from nodes.core import lifecycle
from nodes.core.checks import instance_of, optional
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.drawing.sketch import LiveSketch
from nodes.navigation.grid import NavGrid
from nodes.navigation.walk import walk_of

WALL, COSTLY, ROUTE = (1.0, 0.3, 0.3, 0.7), (0.35, 0.65, 1.0, 0.7), (1.0, 0.9, 0.3)


@register
class PathDebug(LiveSketch):
    """Draws what is left of each walk in its scene, and marks those of a grid's cells that are walls or cost extra."""

    cosmetic = True

    grid = Property(None, check=optional(instance_of(NavGrid)), doc="The grid whose walls and costly cells it marks.")

    def __init__(self, grid: NavGrid | None = None, **options: Unpack[NodeOptions]) -> None:
        options.setdefault("z", 1e6)
        options.setdefault("lit", False)
        super().__init__(**options)
        self.grid = grid

    def draw(self) -> None:
        camera = self.scene.active_camera
        pixel = 1 / (1 if camera is None else camera.zoom)
        if (grid := self.grid) is not None:
            cells = grid.cells_in((0, 0, *self.game.size) if camera is None else camera.area)
            if marked := [(grid.center_of(cell), cost) for cell in cells if (cost := grid.cost(cell)) > 1]:
                colors = [WALL if cost == math.inf else COSTLY for _, cost in marked]
                self.circle(np.array([(*point,) for point, _ in marked]), 3 * pixel, np.array(colors))
        for node in lifecycle.walk(self.scene):
            if (walk := walk_of(node)) is not None and (ahead := walk.remaining):
                self.polyline([node.world_position, *ahead], ROUTE, width=2 * pixel)
                self.circle(ahead[-1], 4 * pixel, ROUTE)
