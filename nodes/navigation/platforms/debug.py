"""Seeing a platform graph."""

from typing import Unpack

from nodes.core.checks import instance_of, optional
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.navigation.debug import PathDebug
from nodes.navigation.platforms.graph import PlatformGraph

COLORS = {
    "walk": (0.3, 0.9, 0.4, 1.0),
    "jump": (0.35, 0.65, 1.0, 0.7),
    "drop": (1.0, 0.4, 0.35, 0.7),
    "climb": (0.9, 0.5, 1.0, 0.9),
}


@register
class PlatformDebug(PathDebug):
    """Draws a graph's floors and links, and what is left of each walk in its scene."""

    graph = Property(None, check=optional(instance_of(PlatformGraph)), doc="The graph that it draws.")

    def __init__(self, graph: PlatformGraph | None = None, **options: Unpack[NodeOptions]) -> None:
        super().__init__(**options)
        self.graph = graph

    def draw(self) -> None:
        if (graph := self.graph) is not None:
            camera = self.scene.active_camera
            pixel = 1 / (1 if camera is None else camera.zoom)
            for step in graph.links:
                self.polyline([*step.points[:-1:2], step.end], COLORS[step.kind], width=pixel)
                self.circle(step.end, 2 * pixel, COLORS[step.kind])
            for points in graph.floors:
                self.polyline([points[0], *points[1:-1], points[-1]], COLORS["walk"], width=2 * pixel)
        super().draw()
