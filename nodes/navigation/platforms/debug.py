"""Seeing a platform graph."""

from itertools import pairwise
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from nodes.core.checks import instance_of, optional
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.navigation.debug import PathDebug
from nodes.navigation.platforms.graph import PlatformGraph
from nodes.navigation.platforms.links import Links

COLORS = {
    "walk": (0.3, 0.9, 0.4),
    "jump": (0.3, 0.55, 0.9),
    "drop": (0.8, 0.33, 0.3),
    "climb": (0.8, 0.45, 0.9),
}

Lines = dict[str, NDArray[np.float64]]
"""The two ends of each line, by the kind of step."""


@register
class PlatformDebug(PathDebug):
    """Draws a graph's floors and links, and what is left of each walk in its scene."""

    graph = Property(None, check=optional(instance_of(PlatformGraph)), doc="The graph that it draws.")

    _lines_: tuple[Links, Lines] | None = None  # and what they were made of

    def __init__(self, graph: PlatformGraph | None = None, **options: Unpack[NodeOptions]) -> None:
        super().__init__(**options)
        self.graph = graph

    def draw(self) -> None:
        if (graph := self.graph) is not None:
            camera = self.scene.active_camera
            pixel = 1 / (1 if camera is None else camera.zoom)
            if self._lines_ is None or self._lines_[0] is not graph._links:
                self._lines_ = graph._links, _lines_of(graph)
            for kind, lines in self._lines_[1].items():
                self.line(lines[:, 0], lines[:, 1], COLORS[kind], width=pixel * (2 if kind == "walk" else 1))
        super().draw()


def _lines_of(graph: PlatformGraph) -> Lines:
    paths = [*((step.kind, step.points) for step in graph.links), *(("walk", points) for points in graph.floors)]
    lines: dict[str, list[object]] = {}
    for kind, points in paths:
        lines.setdefault(kind, []).extend(((*a,), (*b,)) for a, b in pairwise(points))
    return {kind: np.array(each) for kind, each in lines.items() if each}
